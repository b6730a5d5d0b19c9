// Splits a ROM word into the fields of docs/instruction-set.md. The positions and codes all come
// from isovp_pkg. Without valid_i, and for an illegal word, nothing is written or started.
// With shared ports, the datapath words are left to isovp_transfer_decoder.
module isovp_decoder (
  input  logic                              valid_i,
  input  logic [isovp_pkg::WordBits-1:0]    word_i,

  output logic [isovp_pkg::OpcodeBits-1:0]  opcode_o,      // Of a control or bytes word.
  output logic                              illegal_o,
  output logic                              calls_o,
  output logic                              returns_o,
  output logic                              single_cycle_o,
  output logic [isovp_pkg::PhaseBits-1:0]   last_phase_o,  // The word's cycles less one.

  output logic                              stores_o,      // Lane 0 reads A for the byte unit.
  output logic                              convert_start_o,
  output logic                              convert_reset_o,

  output logic [isovp_pkg::RomBits-1:0]     target_o,
  output logic [isovp_pkg::RepeatsBits-1:0] repeats_o,     // The count less one.
  output logic [isovp_pkg::OperandBits-1:0] operand_o,
  output logic [isovp_pkg::BufferBits-1:0]  byte_address_o,
  output logic [isovp_pkg::RamBits-1:0]     named_o,       // The N of `store rN` and its like.

  // From isovp_number_unit: addresses that take the place of lane 0's.
  input  logic                              reads_at_i,
  input  logic [isovp_pkg::RamBits-1:0]     read_at_i,
  input  logic                              writes_at_i,
  input  logic [isovp_pkg::RamBits-1:0]     write_at_i,

  // With lane 0 lowest. Its read_a_o is named_o in a sequencer word.
  output logic [isovp_pkg::Lanes-1:0]                       issues_o,
  output logic [isovp_pkg::Lanes-1:0]                       writes_o,
  output logic [isovp_pkg::Lanes*isovp_pkg::MostUnits-1:0]  mul_starts_o,
  output logic [isovp_pkg::Lanes*isovp_pkg::ResultBits-1:0] selects_o,
  output logic [isovp_pkg::Lanes*isovp_pkg::RamBits-1:0]    read_a_o,
  output logic [isovp_pkg::Lanes*isovp_pkg::RamBits-1:0]    read_b_o,
  output logic [isovp_pkg::Lanes*isovp_pkg::RamBits-1:0]    write_o
);

  localparam int Lanes      = isovp_pkg::Lanes;
  localparam int RamBits    = isovp_pkg::RamBits;
  localparam int PhaseBits  = isovp_pkg::PhaseBits;
  localparam int ResultBits = isovp_pkg::ResultBits;
  localparam int MostUnits  = isovp_pkg::MostUnits;

  logic [isovp_pkg::SelectBits-1:0]    select;
  logic [isovp_pkg::PayloadBits-1:0]   payload;
  logic [isovp_pkg::OpBits-1:0]        op;
  logic [isovp_pkg::OpcodeBits-1:0]    opcode;
  logic [isovp_pkg::BufferBits-1:0]    length;
  logic [isovp_pkg::ConverterBits-1:0] converter;
  logic                                is_datapath, is_store, is_load, is_test, is_indexing;

  assign select    = word_i[isovp_pkg::SelectAt +: isovp_pkg::SelectBits];
  assign converter = word_i[isovp_pkg::ConverterAt +: isovp_pkg::ConverterBits];

  if (isovp_pkg::SelectAt == 0) begin : g_above_select
    assign payload = word_i[isovp_pkg::SelectBits +: isovp_pkg::PayloadBits];
  end else begin : g_around_select
    assign payload = {word_i[isovp_pkg::PayloadBits+isovp_pkg::SelectBits-1:
                             isovp_pkg::SelectAt+isovp_pkg::SelectBits],
                      word_i[0 +: isovp_pkg::ConverterBits]};
  end

  assign op             = payload[isovp_pkg::OpAt +: isovp_pkg::OpBits];
  assign operand_o      = payload[isovp_pkg::OperandAt +: isovp_pkg::OperandBits];
  assign length         = payload[isovp_pkg::LengthAt +: isovp_pkg::BufferBits];
  assign target_o       = payload[isovp_pkg::TargetAt +: isovp_pkg::RomBits];
  assign repeats_o      = payload[isovp_pkg::RepeatsAt +: isovp_pkg::RepeatsBits];
  assign byte_address_o = payload[isovp_pkg::AddressAt +: isovp_pkg::BufferBits];
  assign named_o        = payload[isovp_pkg::AddressAt +: RamBits];

  assign is_datapath = select < isovp_pkg::ClassCall;
  assign opcode      = is_datapath ? isovp_pkg::OpDatapath :
                       select == isovp_pkg::ClassCall ? isovp_pkg::OpCall : {select, op};
  assign is_store    = opcode == isovp_pkg::OpStore;
  assign is_load     = isovp_pkg::HasLoad && opcode == isovp_pkg::OpLoad;
  assign is_test     = isovp_pkg::HasBranches && opcode == isovp_pkg::OpTestZero;
  assign is_indexing = isovp_pkg::HasBranches &&
                       (opcode == isovp_pkg::OpReadAt || opcode == isovp_pkg::OpWriteAt);

  // Lane 0 has this many results for each value of its own select bits.
  localparam logic [ResultBits-1:0] LowResults = ResultBits'(isovp_pkg::ClassCall);

  logic [Lanes-1:0] is_bad;
  logic             needs_named, lacks_named, in_datapath, drives_datapath;

  // Only a `store` may name word 0.
  assign needs_named = is_load || is_test || is_indexing;
  assign lacks_named = (is_store || needs_named) && 32'(named_o) >= isovp_pkg::RamWords ||
                       needs_named && named_o == '0;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    localparam int SelectAt   = isovp_pkg::LaneSelectAt[32*l +: 32];
    localparam int SelectBits = isovp_pkg::LaneSelectBits[32*l +: 32];
    localparam int WriteAt    = isovp_pkg::LaneWriteAt[32*l +: 32];
    localparam int Results    = isovp_pkg::LaneResults[32*l +: 32];

    // The three addresses lie side by side.
    logic [RamBits-1:0]    read_a, read_b, write;
    logic [ResultBits-1:0] own_select, code;
    logic                  write_enable, reads_at, writes_at;

    assign {read_b, read_a, write} = word_i[WriteAt +: 3*RamBits];
    assign own_select   = ResultBits'(word_i >> SelectAt) & ResultBits'(2 ** SelectBits - 1);
    assign code         = l > 0 ? own_select : ResultBits'(select) + own_select * LowResults;
    assign write_enable = l > 0 || word_i[isovp_pkg::WriteEnableAt];
    assign reads_at     = l == 0 && isovp_pkg::HasBranches && reads_at_i;
    assign writes_at    = l == 0 && isovp_pkg::HasBranches && writes_at_i;

    // The tests of addresses are constant when the RAM's size is a power of two.
    assign is_bad[l] = 32'(read_a) >= isovp_pkg::RamWords || 32'(read_b) >= isovp_pkg::RamWords ||
                       write_enable && (32'(write) >= isovp_pkg::RamWords ||
                                        write != '0 && 32'(code) >= Results);

    assign issues_o[l] = in_datapath && read_a != '0;
    assign writes_o[l] = drives_datapath && write_enable && write != '0;

    assign selects_o[l*ResultBits +: ResultBits] = code;
    assign read_a_o[l*RamBits +: RamBits] = l == 0 && !is_datapath ? named_o :
                                            reads_at ? read_at_i : read_a;
    assign read_b_o[l*RamBits +: RamBits] = reads_at ? read_at_i : read_b;
    assign write_o[l*RamBits +: RamBits]  = writes_at ? write_at_i : write;

    for (genvar k = 0; k < MostUnits; k++) begin : g_start
      localparam int At = isovp_pkg::MulStartAt[32*(l*MostUnits+k) +: 32];  // 0 if there is none.
      assign mul_starts_o[l*MostUnits+k] = At != 0 && drives_datapath && word_i[At];
    end
  end

  assign illegal_o = is_datapath ? !isovp_pkg::SharedPorts && is_bad != '0
                                 : !isovp_pkg::LegalOps[opcode] || lacks_named;

  // Judging a word takes long, so only writes and starts wait for that. An illegal word ends the
  // run with its first cycle, in which an unknown opcode matches nothing and a known one reads.
  assign in_datapath     = valid_i && is_datapath && !isovp_pkg::SharedPorts;
  assign drives_datapath = in_datapath && is_bad == '0;
  assign opcode_o        = {select & {isovp_pkg::SelectBits{valid_i}}, op};
  assign stores_o        = valid_i && (is_store || is_test);
  assign convert_start_o = drives_datapath && converter == isovp_pkg::ConverterStart;
  assign convert_reset_o = drives_datapath && converter == isovp_pkg::ConverterReset;
  assign calls_o         = valid_i && select == isovp_pkg::ClassCall;
  assign returns_o       = in_datapath && converter == isovp_pkg::ConverterReturn;

  // The next fetch waits for single_cycle_o, so that does not go through last_phase_o.
  logic is_wait;

  assign is_wait        = opcode == isovp_pkg::OpWait;
  assign single_cycle_o = is_wait ? operand_o == '0 : isovp_pkg::SingleCycleOps[opcode];
  assign last_phase_o   = is_wait ? PhaseBits'(operand_o) :
                          isovp_pkg::BytewiseOps[opcode] ? PhaseBits'({length, 1'b1})
                                                         : isovp_pkg::fixed_last_phase(opcode);

endmodule

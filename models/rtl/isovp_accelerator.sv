// The accelerator behind its AXI4-Lite slave. docs/register-map.md is the host's view, and
// docs/rtl.md describes the trace port. isovp_pkg is generated from the design file.
module isovp_accelerator #(
  parameter RomFile = ""  // The ROM's first content, for $readmemh. The host can load it too.
) (
  input  logic                             clk_i,
  input  logic                             rst_ni,  // Synchronous; one cycle is enough.
  output logic                             irq_o,

  input  logic                             axi_awvalid_i,
  output logic                             axi_awready_o,
  input  logic [31:0]                      axi_awaddr_i,
  input  logic                             axi_wvalid_i,
  output logic                             axi_wready_o,
  input  logic [31:0]                      axi_wdata_i,
  input  logic [3:0]                       axi_wstrb_i,
  output logic                             axi_bvalid_o,
  input  logic                             axi_bready_i,
  output logic [1:0]                       axi_bresp_o,
  input  logic                             axi_arvalid_i,
  output logic                             axi_arready_o,
  input  logic [31:0]                      axi_araddr_i,
  output logic                             axi_rvalid_o,
  input  logic                             axi_rready_i,
  output logic [31:0]                      axi_rdata_o,
  output logic [1:0]                       axi_rresp_o,

`ifdef ISOVP_ROCC
  // The coprocessor's port, which docs/cgrha.md describes. isovp_pkg defines the macro if there is
  // one.
  input  logic                             rocc_valid_i,
  output logic                             rocc_ready_o,
  input  logic [6:0]                       rocc_funct7_i,
  input  logic [63:0]                      rocc_rs1_i,
  input  logic [63:0]                      rocc_rs2_i,
  output logic                             memory_read_o,
  output logic                             memory_write_o,
  output logic [31:0]                      memory_address_o,
  output logic [3:0]                       memory_bytes_o,
  output logic [63:0]                      memory_data_o,
  input  logic [63:0]                      memory_data_i,
  output logic                             trace_launch_o,   // A request's routine runs next.
`endif

  // The trace port. In hardware, tie the inputs low and leave the outputs open.
  input  logic                             trace_halt_i,     // Ends the run with this cycle.
  output logic                             trace_busy_o,
  output logic                             trace_done_o,
  output logic [2:0]                       trace_fault_o,
  output logic                             trace_running_o,  // The rest counts only with this.
  output logic                             trace_first_o,    // The word is in its first cycle.
  output logic [isovp_pkg::RomBits-1:0]    trace_pc_o,
  output logic [isovp_pkg::WordBits-1:0]   trace_word_o,
  output logic                             trace_flag_o,
  output logic                             trace_byte_write_o,
  output logic [isovp_pkg::BufferBits-1:0] trace_byte_address_o,
  output logic [7:0]                       trace_byte_data_o,

  // Its write-backs, with lane 0 lowest.
  input  logic [isovp_pkg::WriteLanes-1:0]                      trace_flip_i,  // Spoils one.
  output logic [isovp_pkg::WriteLanes-1:0]                      trace_ram_write_o,
  output logic [isovp_pkg::WriteLanes*isovp_pkg::RamBits-1:0]   trace_ram_address_o,
  output logic [isovp_pkg::WriteLanes*isovp_pkg::ValueBits-1:0] trace_ram_data_o
);

  logic        host_read, host_write, host_partial, host_unmapped, host_refused;
  logic [31:0] host_address, host_data;

  isovp_axi_slave u_axi (
    .clk_i,
    .rst_ni,
    .awvalid_i (axi_awvalid_i),
    .awready_o (axi_awready_o),
    .awaddr_i  (axi_awaddr_i),
    .wvalid_i  (axi_wvalid_i),
    .wready_o  (axi_wready_o),
    .wdata_i   (axi_wdata_i),
    .wstrb_i   (axi_wstrb_i),
    .bvalid_o  (axi_bvalid_o),
    .bready_i  (axi_bready_i),
    .arvalid_i (axi_arvalid_i),
    .arready_o (axi_arready_o),
    .araddr_i  (axi_araddr_i),
    .rvalid_o  (axi_rvalid_o),
    .rready_i  (axi_rready_i),
    .resp_o    (axi_bresp_o),
    .read_o    (host_read),
    .write_o   (host_write),
    .address_o (host_address),
    .data_o    (host_data),
    .partial_o (host_partial),
    .unmapped_i(host_unmapped),
    .refused_i (host_refused)
  );

  assign axi_rresp_o = axi_bresp_o;

  logic                          host_fetch, host_store;
  logic                          buffer_selected, ram_selected, rom_selected;
  logic [31:0]                   store_data, buffer_data, ram_data, rom_data;
  logic                          start, starting, running, at_limit, finish;
  logic [2:0]                    fault;
  logic [isovp_pkg::RomBits-1:0] pc;

  // From and to isovp_rocc_front_end.
  logic [isovp_pkg::PrimeIndexBits-1:0] prime;
  logic [isovp_pkg::RomBits-1:0]        launch_entry;
  logic [isovp_pkg::RamBits-1:0]        side_word;
  logic [isovp_pkg::BufferBits-1:0]     side_address;
  logic [63:0]                          input_limb, output_limb, side_data, side_bytes;
  logic [3:0]                           limb_index, side_write_bytes;
  logic                                 launch, side_read, output_start, output_read;
  logic                                 input_clear, input_valid, input_start, input_write;

`ifdef ISOVP_ROCC
  isovp_rocc_front_end u_rocc (
    .clk_i,
    .rst_ni,
    .valid_i             (rocc_valid_i),
    .ready_o             (rocc_ready_o),
    .funct7_i            (rocc_funct7_i),
    .rs1_i               (rocc_rs1_i),
    .rs2_i               (rocc_rs2_i),
    .memory_read_o,
    .memory_write_o,
    .memory_address_o,
    .memory_bytes_o,
    .memory_data_o,
    .memory_data_i,
    .prime_o             (prime),
    .launch_o            (launch),
    .entry_o             (launch_entry),
    .finish_i            (finish),
    .fault_i             (fault),
    .pc_i                (pc),
    .word_o              (side_word),
    .limb_index_o        (limb_index),
    .input_clear_o       (input_clear),
    .input_valid_o       (input_valid),
    .input_limb_o        (input_limb),
    .input_start_o       (input_start),
    .input_write_o       (input_write),
    .output_start_o      (output_start),
    .output_read_o       (output_read),
    .output_limb_i       (output_limb),
    .buffer_read_o       (side_read),
    .buffer_write_bytes_o(side_write_bytes),
    .buffer_address_o    (side_address),
    .buffer_data_o       (side_data),
    .buffer_data_i       (side_bytes)
  );

  assign trace_launch_o = launch;
`else
  logic unused_side;

  assign prime = (isovp_pkg::PrimeIndexBits)'(isovp_pkg::FirstPrime);
  assign {launch, launch_entry, side_word, limb_index, output_start, output_read} = '0;
  assign {input_clear, input_valid, input_limb, input_start, input_write}         = '0;
  assign {side_read, side_write_bytes, side_address, side_data}                   = '0;
  assign unused_side = ^{output_limb, side_bytes, side_word, limb_index, output_start, output_read,
                         input_clear, input_valid, input_limb, input_start, input_write};
`endif

  isovp_registers u_registers (
    .clk_i,
    .rst_ni,
    .read_i           (host_read),
    .write_i          (host_write),
    .address_i        (host_address),
    .data_i           (host_data),
    .partial_i        (host_partial),
    .unmapped_o       (host_unmapped),
    .refused_o        (host_refused),
    .data_o           (axi_rdata_o),
    .fetch_o          (host_fetch),
    .store_o          (host_store),
    .store_data_o     (store_data),
    .buffer_selected_o(buffer_selected),
    .ram_selected_o   (ram_selected),
    .rom_selected_o   (rom_selected),
    .memory_data_i    (buffer_data | ram_data | rom_data),
    .start_o          (start),
    .launch_i         (launch),
    .at_limit_o       (at_limit),
    .running_i        (running),
    .finish_i         (finish),
    .fault_i          (fault),
    .pc_i             (pc),
    .prime_i          (prime),
    .busy_o           (trace_busy_o),
    .done_o           (trace_done_o),
    .fault_o          (trace_fault_o),
    .irq_o
  );

  logic                           fetch;
  logic [isovp_pkg::RomBits-1:0]  fetch_address;
  logic [isovp_pkg::WordBits-1:0] word;

  isovp_program_rom #(.InitFile(RomFile)) u_rom (
    .clk_i,
    .fetch_i        (fetch),
    .address_i      (fetch_address),
    .word_o         (word),
    .host_fetch_i   (host_fetch),
    .host_beat_i    (host_address[isovp_pkg::RomStrideBits-1:2]),
    .host_selected_i(rom_selected),
    .host_store_i   (host_store),
    .host_data_i    (store_data),
    .host_data_o    (rom_data)
  );

  logic [isovp_pkg::OpcodeBits-1:0]  opcode;
  logic                              is_illegal, calls, ends_routine, single_cycle;
  logic [isovp_pkg::PhaseBits-1:0]   last_phase;
  logic                              stores, convert_start, convert_reset;
  logic [isovp_pkg::RomBits-1:0]     target;
  logic [isovp_pkg::RepeatsBits-1:0] repeats;
  logic [isovp_pkg::OperandBits-1:0] operand;
  logic [isovp_pkg::BufferBits-1:0]  byte_address;
  logic [isovp_pkg::RamBits-1:0]     named, read_at, write_at;
  logic                              reads_at, writes_at;

  logic [isovp_pkg::Lanes-1:0]                       issues, write_backs;
  logic [isovp_pkg::Lanes*isovp_pkg::MostUnits-1:0]  mul_starts;
  logic [isovp_pkg::Lanes*isovp_pkg::ResultBits-1:0] selects;
  logic [isovp_pkg::Lanes*isovp_pkg::RamBits-1:0]    read_a, read_b, write;

  isovp_decoder u_decoder (
    .valid_i        (running),
    .word_i         (word),
    .opcode_o       (opcode),
    .illegal_o      (is_illegal),
    .calls_o        (calls),
    .returns_o      (ends_routine),
    .single_cycle_o (single_cycle),
    .last_phase_o   (last_phase),
    .issues_o       (issues),
    .stores_o       (stores),
    .writes_o       (write_backs),
    .convert_start_o(convert_start),
    .convert_reset_o(convert_reset),
    .mul_starts_o   (mul_starts),
    .selects_o      (selects),
    .read_a_o       (read_a),
    .read_b_o       (read_b),
    .write_o        (write),
    .target_o       (target),
    .repeats_o      (repeats),
    .operand_o      (operand),
    .byte_address_o (byte_address),
    .named_o        (named),
    .reads_at_i     (reads_at),
    .read_at_i      (read_at),
    .writes_at_i    (writes_at),
    .write_at_i     (write_at)
  );

  logic [isovp_pkg::BufferBits+1:0] phase;
  logic [31:0]                      number;
  logic                             illegal, returns, ending, flag, bad_index;

  isovp_control_unit u_control (
    .clk_i,
    .rst_ni,
    .start_i        (start),
    .launch_i       (launch),
    .entry_i        (launch ? launch_entry : host_data[isovp_pkg::RomBits-1:0]),
    .at_limit_i     (at_limit),
    .halt_i         (trace_halt_i),
    .calls_i        (calls),
    .returns_i      (returns),
    .illegal_i      (illegal),
    .single_cycle_i (single_cycle),
    .last_phase_i   (last_phase),
    .target_i       (target),
    .repeats_i      (repeats),
    .opcode_i       (opcode),
    .branch_target_i(operand[isovp_pkg::RomBits-1:0]),
    .flag_i         (flag),
    .number_i       (number),
    .bad_index_i    (bad_index),
    .host_address_i (host_address[isovp_pkg::RomStrideBits +: isovp_pkg::RomBits]),
    .fetch_o        (fetch),
    .fetch_address_o(fetch_address),
    .starting_o     (starting),
    .running_o      (running),
    .pc_o           (pc),
    .first_o        (trace_first_o),
    .phase_o        (phase),
    .ending_o       (ending),
    .finish_o       (finish),
    .fault_o        (fault)
  );

  logic [isovp_pkg::ValueBits-1:0] operand_a, loaded;
  logic                            loads;

  logic [isovp_pkg::RamBits-1:0]  host_word;
  logic [isovp_pkg::BeatBits-1:0] host_beat;

  assign host_word = host_address[isovp_pkg::RamStrideBits +: isovp_pkg::RamBits];
  assign host_beat = host_address[2 +: isovp_pkg::BeatBits];

  if (isovp_pkg::SharedPorts) begin : g_rows
    logic [2*isovp_pkg::RowAddressBits-1:0] rows;
    logic [2:0]                             add, unit;
    logic [1:0]                             mul, outlet;
    logic                                   is_bad, is_last, moves_in, starts, invert, unused_lanes;

    isovp_transfer_decoder u_transfer (
      .valid_i  (running),
      .word_i   (word),
      .illegal_o(is_bad),
      .returns_o(is_last),
      .loads_o  (moves_in),
      .starts_o (starts),
      .stores_o (trace_ram_write_o),
      .rows_o   (rows),
      .words_o  (trace_ram_address_o),
      .add_o    (add),
      .mul_o    (mul),
      .invert_o (invert),
      .outlet_o (outlet),
      .unit_o   (unit)
    );

    assign {illegal, returns} = {is_illegal || is_bad, is_last};
    assign output_limb        = '0;
    assign unused_lanes = ^{ends_routine, convert_start, convert_reset, mul_starts, selects, read_a,
                            read_b, write, loads, loaded};

    isovp_qmm_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .running_i      (running),
      .loads_i        (moves_in),
      .starts_i       (starts),
      .stores_i       (trace_ram_write_o),
      .rows_i         (rows),
      .add_i          (add),
      .mul_i          (mul),
      .invert_i       (invert),
      .outlet_i       (outlet),
      .unit_i         (unit),
      .flag_i         (flag),
      .flip_i         (trace_flip_i),
      .written_o      (trace_ram_data_o),
      .shows_i        (stores),
      .named_i        (named),
      .phase_i        (phase),
      .shown_o        (operand_a),
      .host_fetch_i   (host_fetch),
      .host_address_i (host_word),
      .host_beat_i    (host_beat),
      .host_selected_i(ram_selected),
      .host_store_i   (host_store),
      .host_data_i    (store_data),
      .host_data_o    (ram_data)
    );
  end else if (isovp_pkg::Reconfigurable) begin : g_primes
    logic unused_lanes;

    assign {illegal, returns} = {is_illegal, ends_routine};
    assign trace_ram_write_o  = write_backs || input_write;
    assign unused_lanes       = ^{convert_reset, mul_starts, selects, loads, loaded};

    isovp_cgrha_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .prime_i          (prime),
      .running_i        (running),
      .issues_i         (issues),
      .writes_i         (write_backs),
      .mul_start_i      (mul_starts[0]),
      .convert_start_i  (convert_start),
      .select_i         (selects[2:0]),
      .read_a_i         (read_a),
      .read_b_i         (read_b),
      .write_i          (write),
      .flag_i           (flag),
      .flip_i           (trace_flip_i),
      .written_address_o(trace_ram_address_o),
      .written_o        (trace_ram_data_o),
      .stores_i         (stores),
      .operand_a_o      (operand_a),
      .word_i           (side_word),
      .limb_index_i     (limb_index),
      .input_clear_i    (input_clear),
      .input_valid_i    (input_valid),
      .input_limb_i     (input_limb),
      .input_start_i    (input_start),
      .input_write_i    (input_write),
      .output_start_i   (output_start),
      .output_read_i    (output_read),
      .output_limb_o    (output_limb),
      .host_fetch_i     (host_fetch),
      .host_address_i   (host_word),
      .host_beat_i      (host_beat),
      .host_selected_i  (ram_selected),
      .host_store_i     (host_store),
      .host_data_i      (store_data),
      .host_data_o      (ram_data)
    );
  end else begin : g_words
    assign {illegal, returns} = {is_illegal, ends_routine};
    assign output_limb        = '0;
    assign trace_ram_write_o  = write_backs | (isovp_pkg::Lanes)'(loads);

    isovp_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .issues_i         (issues),
      .stores_i         (stores),
      .writes_i         (trace_ram_write_o),
      .convert_start_i  (convert_start),
      .convert_reset_i  (convert_reset),
      .mul_starts_i     (mul_starts),
      .selects_i        (selects),
      .read_a_i         (read_a),
      .read_b_i         (read_b),
      .write_i          (write),
      .flag_i           (flag),
      .flip_i           (trace_flip_i),
      .operand_a_o      (operand_a),
      .loads_i          (loads),
      .loaded_i         (loaded),
      .written_address_o(trace_ram_address_o),
      .written_o        (trace_ram_data_o),
      .host_fetch_i     (host_fetch),
      .host_address_i   (host_word),
      .host_beat_i      (host_beat),
      .host_selected_i  (ram_selected),
      .host_store_i     (host_store),
      .host_data_i      (store_data),
      .host_data_o      (ram_data)
    );
  end

  logic [isovp_pkg::BufferBits+2:0] offset;
  logic [7:0]                       source_byte, number_byte;
  logic                             borrow;

  if (isovp_pkg::HasBranches) begin : g_branches
    isovp_number_unit u_number (
      .clk_i,
      .restart_i  (starting),
      .opcode_i   (opcode),
      .phase_i    (phase),
      .ending_i   (ending),
      .fetch_i    (fetch),
      .operand_i  (operand),
      .base_i     (named),
      .number_o   (number),
      .bad_index_o(bad_index),
      .byte_i     (source_byte),
      .byte_o     (number_byte),
      .borrow_o   (borrow),
      .offset_o   (offset),
      .issues_i   (issues[0]),
      .writes_i   (write_backs[0]),
      .reads_at_o (reads_at),
      .read_at_o  (read_at),
      .writes_at_o(writes_at),
      .write_at_o (write_at)
    );
  end else begin : g_no_branches
    logic unused_fields;

    assign unused_fields = ^{operand, named, source_byte, issues, write_backs};
    assign {number, bad_index, number_byte, borrow, offset} = '0;
    assign {reads_at, read_at, writes_at, write_at}         = '0;
  end

  isovp_byte_unit u_bytes (
    .clk_i,
    .restart_i         (starting),
    .running_i         (running),
    .opcode_i          (opcode),
    .phase_i           (phase),
    .ending_i          (ending),
    .bit_address_i     (operand[isovp_pkg::BufferBits+2:0]),
    .byte_address_i    (byte_address),
    .ram_word_i        (operand_a),
    .loads_o           (loads),
    .loaded_o          (loaded),
    .flag_o            (flag),
    .offset_i          (offset),
    .number_byte_i     (number_byte),
    .borrow_i          (borrow),
    .source_o          (source_byte),
    .write_o           (trace_byte_write_o),
    .write_address_o   (trace_byte_address_o),
    .write_data_o      (trace_byte_data_o),
    .side_read_i       (side_read),
    .side_write_bytes_i(side_write_bytes),
    .side_address_i    (side_address),
    .side_data_i       (side_data),
    .side_data_o       (side_bytes),
    .host_fetch_i      (host_fetch),
    .host_address_i    (host_address[isovp_pkg::BufferBits-1:2]),
    .host_selected_i   (buffer_selected),
    .host_store_i      (host_store),
    .host_data_i       (store_data),
    .host_data_o       (buffer_data)
  );

  assign trace_running_o = running;
  assign trace_pc_o      = pc;
  assign trace_word_o    = word;
  assign trace_flag_o    = flag;

endmodule

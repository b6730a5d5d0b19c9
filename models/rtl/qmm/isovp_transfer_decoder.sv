// The datapath words of a machine with shared ports: each is one transfer, and names an operation.
// Without valid_i, for a sequencer word and for an illegal one, nothing is moved or started.
module isovp_transfer_decoder #(
  localparam int RowAddressBits = isovp_pkg::RowAddressBits,
  localparam int RamBits        = isovp_pkg::RamBits
) (
  input  logic                           valid_i,
  input  logic [isovp_pkg::WordBits-1:0] word_i,

  output logic                           illegal_o,
  output logic                           returns_o,
  output logic                           loads_o,
  output logic                           starts_o,
  output logic [1:0]                     stores_o,  // Port A is lowest, here and below.
  output logic [2*RowAddressBits-1:0]    rows_o,    // The first of each value.
  output logic [2*RamBits-1:0]           words_o,   // The same as RAM words.

  output logic [2:0]                     add_o,
  output logic [1:0]                     mul_o,
  output logic                           invert_o,
  output logic [1:0]                     outlet_o,
  output logic [2:0]                     unit_o
);

  localparam logic [RowAddressBits-1:0] Rows = RowAddressBits'(isovp_pkg::TransferCycles);

  logic [2:0] transfer;
  logic [1:0] flow;
  logic       in_datapath, moves, unused_payload;

  assign transfer       = word_i[isovp_pkg::TransferAt +: 3];
  assign add_o          = word_i[isovp_pkg::AddAt +: 3];
  assign mul_o          = word_i[isovp_pkg::MulAt +: 2];
  assign invert_o       = word_i[isovp_pkg::InvertAt];
  assign outlet_o       = word_i[isovp_pkg::OutletAt +: 2];
  assign rows_o         = {word_i[isovp_pkg::PortBAt +: RowAddressBits],
                           word_i[isovp_pkg::PortAAt +: RowAddressBits]};
  assign unit_o         = 3'(word_i >> isovp_pkg::UnitAt) &
                          3'(2 ** (isovp_pkg::FlowAt - isovp_pkg::UnitAt) - 1);
  assign flow           = word_i[isovp_pkg::FlowAt +: 2];
  assign unused_payload = ^word_i;

  assign in_datapath = valid_i && transfer <= isovp_qmm_pkg::StoreTwo;
  assign moves       = transfer != '0 && !word_i[isovp_pkg::NoOpAt];

  logic [1:0] is_word;

  for (genvar p = 0; p < 2; p++) begin : g_port
    logic [RowAddressBits-1:0] row, word;

    assign row        = rows_o[p*RowAddressBits +: RowAddressBits];
    assign word       = row / Rows;
    assign is_word[p] = row % Rows == '0 && 32'(word) < isovp_pkg::RamWords;

    assign words_o[p*RamBits +: RamBits] = RamBits'(word);
  end

  // How many units have the operation. A code that names nothing has none.
  logic [3:0] units;
  logic       is_whole, is_bad;

  always_comb begin
    units = '0;
    if (outlet_o == isovp_qmm_pkg::Adder) begin
      if (mul_o == '0 && !invert_o && add_o != '0) begin
        units = add_o <= isovp_qmm_pkg::Difference ? 4'(isovp_pkg::Adders) :
                4'(add_o <= isovp_qmm_pkg::ButterflyDifference && isovp_pkg::Adders > 1);
      end
    end else if (add_o == '0 && mul_o == '0) begin
      units[0] = outlet_o == isovp_qmm_pkg::Multiplier ? invert_o && isovp_pkg::HasInverter
                                                       : !invert_o;
    end else if (add_o == '0 && !invert_o && outlet_o == isovp_qmm_pkg::Multiplier) begin
      units = 4'(isovp_pkg::Multipliers);
    end
  end

  assign is_whole = add_o != '0 ? add_o != isovp_qmm_pkg::Sum && add_o != isovp_qmm_pkg::Difference
                                : mul_o != '0 && mul_o != isovp_qmm_pkg::Product;

  assign is_bad = flow == isovp_qmm_pkg::NoFlow || moves && (
      is_word != 2'b11 || rows_o[0 +: RowAddressBits] == '0 ||
      transfer != isovp_qmm_pkg::Load && 4'(unit_o) >= units ||
      transfer == isovp_qmm_pkg::StoreTwo &&
          (!is_whole || rows_o[RowAddressBits +: RowAddressBits] == '0));

  logic acts;

  assign acts      = in_datapath && moves && !is_bad;
  assign illegal_o = in_datapath && is_bad;
  assign returns_o = in_datapath && flow == isovp_qmm_pkg::Return;
  assign loads_o   = acts && transfer <= isovp_qmm_pkg::Load;
  assign starts_o  = acts && transfer == isovp_qmm_pkg::LoadAndStart;
  assign stores_o  = {acts && transfer == isovp_qmm_pkg::StoreTwo,
                      acts && transfer >= isovp_qmm_pkg::StoreOne};

endmodule

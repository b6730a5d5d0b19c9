// The quadratic modular adder of Su and Bai. One half takes the real parts, and the other the
// imaginary parts of the next transfer. The inverter may borrow both.
module isovp_qma #(
  parameter bit  EndsButterfly = 1'b0,  // It has a butterfly's difference, which is stored last.
  localparam int RowBits       = isovp_pkg::RowBits,
  localparam int ValueBits     = isovp_pkg::ValueBits
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  logic                   first_i,     // Row 0 of the real parts is here.
  input  logic                   subtract_i,  // Counts with first_i.
  input  logic [RowBits-1:0]     a_i,
  input  logic [RowBits-1:0]     b_i,

  input  logic [2:0]             stored_i,    // The `add` code of a store in this cycle.
  output logic [2*ValueBits-1:0] result_o,    // The real part is lowest.

  // While lent, it forms a difference and a sum side by side.
  input  logic                   lent_i,
  input  logic                   lent_first_i,
  input  logic [2*RowBits-1:0]   lent_a_i,    // Those of the difference are lowest.
  input  logic [2*RowBits-1:0]   lent_b_i,
  output logic [2*ValueBits-1:0] lent_o,
  output logic                   borrows_o
);

  localparam int Transfer = isovp_pkg::TransferCycles;

  logic [Transfer:0] live;
  logic              subtracts_q, unused_live;

  isovp_valid_chain #(.Stages(Transfer + 1)) u_valid (
    .clk_i, .rst_ni, .valid_i(first_i), .live_o(live)
  );

  always_ff @(posedge clk_i) if (first_i) subtracts_q <= subtract_i;

  assign unused_live = ^live;

  for (genvar part = 0; part < 2; part++) begin : g_part
    localparam bit IsReal = part == 0;
    // From the top row of this part's operands to its store.
    localparam int Whole = isovp_pkg::WholeSumDelay - part * Transfer - isovp_pkg::DataRows;

    logic [ValueBits-1:0] result;
    logic                 valid, corrects;

    isovp_row_add u_half (
      .clk_i,
      .rst_ni,
      .first_i   (lent_i ? lent_first_i : live[part*Transfer]),
      .subtract_i(IsReal ? lent_i || subtract_i : !lent_i && subtracts_q),
      .a_i       (lent_i ? lent_a_i[part*RowBits +: RowBits] : a_i),
      .b_i       (lent_i ? lent_b_i[part*RowBits +: RowBits] : b_i),
      .valid_o   (valid),
      .corrects_o(corrects),
      .result_o  (result)
    );

    isovp_result_line #(
      .Early (IsReal ? isovp_pkg::SumDelay - isovp_pkg::DataRows : Whole),
      .Middle(Whole),
      .Late  (Whole + (EndsButterfly ? Transfer : 0))
    ) u_line (
      .clk_i,
      .rst_ni,
      .valid_i(valid),
      .data_i (result),
      .early_i(stored_i == isovp_qmm_pkg::Sum || stored_i == isovp_qmm_pkg::Difference),
      .late_i (stored_i == isovp_qmm_pkg::ButterflyDifference),
      .data_o (result_o[part*ValueBits +: ValueBits])
    );

    assign lent_o[part*ValueBits +: ValueBits] = result;
  end

  logic unused_correction;

  assign borrows_o         = g_part[0].corrects;
  assign unused_correction = g_part[1].corrects;

endmodule

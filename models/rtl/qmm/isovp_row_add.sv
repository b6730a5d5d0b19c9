// A sum or difference modulo 2p, a row in each cycle: one half of Figure 6 of Su and Bai. One adder
// forms the plain result and a second the corrected one, and the top row's carries choose.
module isovp_row_add #(
  localparam int RowBits   = isovp_pkg::RowBits,
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  logic                 first_i,     // Row 0 is here, and the others follow.
  input  logic                 subtract_i,  // Counts with first_i.
  input  logic [RowBits-1:0]   a_i,
  input  logic [RowBits-1:0]   b_i,

  // In the cycle of the top row.
  output logic                 valid_o,
  output logic                 corrects_o,  // Of a difference: it has borrowed.
  output logic [ValueBits-1:0] result_o
);

  localparam int Rows       = isovp_pkg::DataRows;
  localparam int PaddedBits = Rows * RowBits;

  localparam logic [PaddedBits-1:0] Modulus = PaddedBits'(isovp_pkg::Prime) << 1;

  logic [Rows-1:0] live;

  isovp_valid_chain #(.Stages(Rows)) u_valid (.clk_i, .rst_ni, .valid_i(first_i), .live_o(live));

  logic               subtracts, subtracts_q, carry, carry_q, moved_carry, moved_carry_q;
  logic [RowBits-1:0] modulus, plain, moved;

  always_comb begin
    modulus = '0;
    for (int k = 0; k < Rows; k = k + 1) if (live[k]) modulus = Modulus[k*RowBits +: RowBits];
  end

  logic carry_in, moved_carry_in;

  assign subtracts      = first_i ? subtract_i : subtracts_q;
  assign carry_in       = first_i ? subtracts : carry_q;
  assign moved_carry_in = first_i ? !subtracts : moved_carry_q;

  assign {carry, plain}       = {1'b0, a_i} + {1'b0, subtracts ? ~b_i : b_i} +
                                (RowBits + 1)'(carry_in);
  assign {moved_carry, moved} = {1'b0, plain} + {1'b0, subtracts ? modulus : ~modulus} +
                                (RowBits + 1)'(moved_carry_in);

  always_ff @(posedge clk_i) begin
    {subtracts_q, carry_q, moved_carry_q} <= {subtracts, carry, moved_carry};
  end

  logic [PaddedBits-1:0] rows;
  logic                  unused_padding;

  for (genvar k = 0; k < Rows; k++) begin : g_row
    if (k == Rows - 1) begin : g_top
      assign rows[k*RowBits +: RowBits] = corrects_o ? moved : plain;
    end else begin : g_kept
      logic [RowBits-1:0] plain_q, moved_q;

      always_ff @(posedge clk_i) if (live[k]) {plain_q, moved_q} <= {plain, moved};

      assign rows[k*RowBits +: RowBits] = corrects_o ? moved_q : plain_q;
    end
  end

  assign valid_o        = live[Rows-1];
  assign corrects_o     = subtracts ? !carry : carry || moved_carry;
  assign result_o       = rows[ValueBits-1:0];
  assign unused_padding = ^rows;

endmodule

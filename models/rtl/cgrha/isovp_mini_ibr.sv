// The second level of reduction for one lane, whose quotient is short: M3 and M4 in Figure 7 of
// Tian, Wu, Feng, Zhang and Wang. The results follow live_i[0] by three cycles, for which s_i must
// stay.
module isovp_mini_ibr #(
  parameter int  Bits       = 63,  // Of the lane.
  parameter int  MergedBits = 71,
  localparam int HeadBits   = isovp_pkg::SmallHeadBits
) (
  input  logic                                 clk_i,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic [2:0]                           live_i,
  input  logic [MergedBits-1:0]                s_i,
  input  logic [Bits-1:0]                      modulus_i,
  input  logic [HeadBits-1:0]                  lambda_i,  // See isovp_pair_ibr.
  output logic [HeadBits-2:0]                  quotient_o,
  output logic [Bits-1:0]                      remainder_o
);

  localparam int Twos     = isovp_pkg::CommonTwos;
  localparam int RestBits = Bits - Twos + 1;

  logic [HeadBits-1:0]   head;
  logic [2*HeadBits-1:0] scaled_q;
  logic [HeadBits-2:0]   estimate;
  logic [RestBits-1:0]   multiple;
  logic                  unused_fraction;

  isovp_barrett_head #(.Bits(MergedBits), .HeadBits(HeadBits)) u_head (
    .prime_i, .s_i, .head_o(head)
  );

  always_ff @(posedge clk_i) if (live_i[0]) scaled_q <= head * lambda_i;

  assign estimate        = scaled_q[HeadBits+1 +: HeadBits-1];
  assign unused_fraction = ^scaled_q;

  isovp_tiled_product #(
    .XBits(RestBits - 1), .YBits(HeadBits - 1), .ProductBits(RestBits)
  ) u_multiple (
    .clk_i, .enable_i(live_i[1]), .x_i(modulus_i[Bits-1:Twos]), .y_i(estimate), .product_o(multiple)
  );

  isovp_barrett_finish #(.Bits(Bits), .QuotientBits(HeadBits - 1)) u_finish (
    .clk_i,
    .enable_i   (live_i[2]),
    .is_narrow_i(1'b0),
    .modulus_i,
    .s_i        (s_i[Bits:0]),
    .estimate_i (estimate),
    .multiple_i (multiple),
    .quotient_o,
    .remainder_o
  );

endmodule

// x_i * y_i, three cycles after live_i[0]: a fast convolution-like multiplier (FCM) on limbs, with
// one DSP48 for each pair of them. isovp_karatsuba_join explains the terms.
module isovp_fcm_product #(
  parameter int Bits = 66
) (
  input  logic              clk_i,
  input  logic [2:0]        live_i,  // Bit k: operands came k cycles ago.
  input  logic [Bits-1:0]   x_i,
  input  logic [Bits-1:0]   y_i,
  output logic [2*Bits-1:0] product_o
);

  localparam int Limbs    = isovp_falu_pkg::ceil_div(Bits, isovp_falu_pkg::DspShortBits);
  localparam int LimbBits = isovp_falu_pkg::ceil_div(Bits, Limbs);
  localparam int Terms    = isovp_falu_pkg::pair_count(Limbs);
  localparam int TermBits = 2 * LimbBits + 2;

  logic [Limbs*LimbBits-1:0] x, y;
  wire  [Terms*TermBits-1:0] terms;

  assign x = (Limbs * LimbBits)'(x_i);
  assign y = (Limbs * LimbBits)'(y_i);

  for (genvar j = 0; j < Limbs; j++) begin : g_high_limb
    for (genvar i = 0; i <= j; i++) begin : g_low_limb
      localparam int Term = isovp_falu_pkg::pair_index(i, j);

      logic signed [LimbBits:0]   h, v;
      logic signed [TermBits-1:0] term_q;

      assign h = {1'b0, x[i*LimbBits +: LimbBits]} -
                 (i == j ? '0 : {1'b0, x[j*LimbBits +: LimbBits]});
      assign v = {1'b0, y[j*LimbBits +: LimbBits]} -
                 (i == j ? '0 : {1'b0, y[i*LimbBits +: LimbBits]});

      always_ff @(posedge clk_i) if (live_i[0]) term_q <= h * v;

      assign terms[Term*TermBits +: TermBits] = term_q;
    end
  end

  isovp_karatsuba_join #(
    .Limbs(Limbs), .LimbBits(LimbBits), .TermBits(TermBits), .RawBits(2 * Bits)
  ) u_join (
    .clk_i, .live_i(live_i[2:1]), .terms_i(terms), .raw_o(product_o)
  );

endmodule

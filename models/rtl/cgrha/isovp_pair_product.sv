// Two products of Bits by Bits, or the three coefficients of one that is twice as long, on one
// multiplier. They are there for one cycle, seven after live_i[0].
module isovp_pair_product #(
  parameter int Bits = 72
) (
  input  logic              clk_i,
  input  logic [6:0]        live_i,  // Bit k: operands came k cycles ago.
  input  logic [Bits-1:0]   x_even_i,
  input  logic [Bits-1:0]   x_odd_i,
  input  logic [Bits-1:0]   y_even_i,
  input  logic [Bits-1:0]   y_odd_i,
  output logic [2*Bits+1:0] even_o,
  output logic [2*Bits+1:0] cross_o,
  output logic [2*Bits+1:0] odd_o
);

  logic [Bits:0]     x, y;
  logic [2*Bits+1:0] product;

  isovp_serial_split #(.Bits(Bits)) u_x (
    .clk_i, .live_i(live_i[2:0]), .even_i(x_even_i), .odd_i(x_odd_i), .operand_o(x)
  );

  isovp_serial_split #(.Bits(Bits)) u_y (
    .clk_i, .live_i(live_i[2:0]), .even_i(y_even_i), .odd_i(y_odd_i), .operand_o(y)
  );

  isovp_fcm_product #(.Bits(Bits + 1)) u_product (
    .clk_i, .live_i(live_i[3:1] | live_i[4:2] | live_i[5:3]), .x_i(x), .y_i(y), .product_o(product)
  );

  isovp_serial_join #(.Bits(2 * Bits + 2)) u_join (
    .clk_i, .live_i(live_i[6:4]), .product_i(product), .even_o, .cross_o, .odd_o
  );

endmodule

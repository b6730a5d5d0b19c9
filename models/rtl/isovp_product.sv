// x_i * y_i, a cycle after enable_i. How it is built is left to synthesis, which maps this module
// once for all copies of a size.
module isovp_product #(
  parameter int XBits = 128,
  parameter int YBits = 64
) (
  input  logic                   clk_i,
  input  logic                   enable_i,
  input  logic [XBits-1:0]       x_i,
  input  logic [YBits-1:0]       y_i,
  output logic [XBits+YBits-1:0] product_o
);

  always_ff @(posedge clk_i) if (enable_i) product_o <= x_i * y_i;

endmodule

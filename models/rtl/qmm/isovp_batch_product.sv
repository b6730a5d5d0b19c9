// A batch of a multiplicand times a digit of 64 bits, a cycle later. The paper's Booth encoder and
// Wallace tree are left to synthesis, which maps this module once for all its copies.
module isovp_batch_product #(
  localparam int BatchBits = isovp_pkg::BatchBits
) (
  input  logic                  clk_i,
  input  logic                  enable_i,
  input  logic [BatchBits-1:0]  batch_i,
  input  logic [63:0]           digit_i,
  output logic [BatchBits+63:0] product_o
);

  always_ff @(posedge clk_i) if (enable_i) product_o <= batch_i * digit_i;

endmodule

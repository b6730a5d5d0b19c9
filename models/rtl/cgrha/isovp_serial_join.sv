// The back of a serial two-point FCM. From the three products of isovp_serial_split's operands, it
// gives the three coefficients, in the cycle after the last.
module isovp_serial_join #(
  parameter int Bits = 128
) (
  input  logic            clk_i,
  input  logic [2:0]      live_i,  // Bit k: product k is here.
  input  logic [Bits-1:0] product_i,
  output logic [Bits-1:0] even_o,
  output logic [Bits-1:0] cross_o,
  output logic [Bits-1:0] odd_o
);

  always_ff @(posedge clk_i) begin
    if (live_i[0]) even_o <= product_i;
    if (live_i[1]) odd_o <= product_i;
    if (live_i[2]) cross_o <= product_i - even_o - odd_o;
  end

endmodule

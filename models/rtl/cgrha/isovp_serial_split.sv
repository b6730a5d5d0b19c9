// The front of a two-point FCM that has one multiplier for its three products: Figure 5a of Tian,
// Wu, Feng, Zhang and Wang. In the three cycles after live_i[0] it gives the even half of an
// operand, the odd half, and their sum.
module isovp_serial_split #(
  parameter int Bits = 63
) (
  input  logic            clk_i,
  input  logic [2:0]      live_i,  // Bit k: the halves came k cycles ago.
  input  logic [Bits-1:0] even_i,
  input  logic [Bits-1:0] odd_i,
  output logic [Bits:0]   operand_o
);

  logic [Bits:0] next_q;

  always_ff @(posedge clk_i) begin
    if (live_i[0]) {operand_o, next_q} <= {1'b0, even_i, 1'b0, odd_i};
    else if (live_i[1] || live_i[2]) {operand_o, next_q} <= {next_q, operand_o + next_q};
  end

endmodule

// Receives 8N1 bytes, sampling each bit in its middle. A byte without its stop bit is dropped.
module isovp_uart_rx #(
  parameter int ClocksPerBit = 16  // At least 4.
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       line_i,   // Asynchronous.
  output logic       valid_o,  // For one cycle.
  output logic [7:0] data_o
);

  localparam int TimerBits = $clog2(ClocksPerBit);

  (* ASYNC_REG = "TRUE" *) logic [1:0] synchronizer_q;
  logic                 line;
  logic [TimerBits-1:0] timer_q;
  logic [3:0]           bits_left_q;  // 10 in the start bit, 1 in the stop bit.

  always_ff @(posedge clk_i) synchronizer_q <= rst_ni ? {synchronizer_q[0], line_i} : 2'b11;

  assign line = synchronizer_q[1];

  always_ff @(posedge clk_i) begin
    valid_o <= 1'b0;
    if (!rst_ni) begin
      bits_left_q <= 4'd0;
    end else if (bits_left_q == 4'd0) begin
      timer_q <= TimerBits'(ClocksPerBit / 2 - 1);
      if (!line) bits_left_q <= 4'd10;
    end else if (timer_q != '0) begin
      timer_q <= timer_q - 1'b1;
    end else begin
      timer_q <= TimerBits'(ClocksPerBit - 1);
      // A start bit that has not lasted to its middle was a glitch.
      bits_left_q <= bits_left_q == 4'd10 && line ? 4'd0 : bits_left_q - 1'b1;
      if (bits_left_q == 4'd1) valid_o <= line;
      else data_o <= {line, data_o[7:1]};
    end
  end

endmodule

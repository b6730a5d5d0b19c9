// Sends 8N1 bytes. It takes data_i in a cycle with valid_i and ready_o.
module isovp_uart_tx #(
  parameter int ClocksPerBit = 16
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       valid_i,
  output logic       ready_o,
  input  logic [7:0] data_i,
  output logic       line_o
);

  localparam int TimerBits = $clog2(ClocksPerBit);

  logic [TimerBits-1:0] timer_q;
  logic [3:0]           bits_left_q;
  logic [7:0]           waiting_q;  // Ones move in behind the data: the stop bit and the idle line.

  assign ready_o = bits_left_q == 4'd0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      bits_left_q <= 4'd0;
      line_o      <= 1'b1;
    end else if (ready_o) begin
      timer_q <= TimerBits'(ClocksPerBit - 1);
      if (valid_i) begin
        bits_left_q         <= 4'd10;
        {waiting_q, line_o} <= {data_i, 1'b0};
      end
    end else if (timer_q != '0) begin
      timer_q <= timer_q - 1'b1;
    end else begin
      timer_q             <= TimerBits'(ClocksPerBit - 1);
      bits_left_q         <= bits_left_q - 1'b1;
      {waiting_q, line_o} <= {1'b1, waiting_q};
    end
  end

endmodule

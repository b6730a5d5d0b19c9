// The top level for Xilinx's VC709, which carries an xc7vx690t: clock, reset and pins.
// isovp_board_pkg is generated from the design's clock and the baud rate.
module isovp_vc709 (
  input  logic       clk_200mhz_pi,
  input  logic       clk_200mhz_ni,
  input  logic       reset_button_i,
  input  logic       uart_rx_i,
  output logic       uart_tx_o,
  output logic [3:0] led_o  // From 0: clock running, busy, done, fault.
);

  logic reference, feedback, unbuffered, clk, locked;

  IBUFDS u_reference (.I(clk_200mhz_pi), .IB(clk_200mhz_ni), .O(reference));

  // The oscillator runs at 1,000 MHz.
  MMCME2_BASE #(
    .CLKIN1_PERIOD   (5.0),
    .CLKFBOUT_MULT_F (5.0),
    .CLKOUT0_DIVIDE_F(isovp_board_pkg::ClockPeriodPs / 1000.0)
  ) u_mmcm (
    .CLKIN1  (reference),
    .RST     (reset_button_i),
    .PWRDWN  (1'b0),
    .CLKFBOUT(feedback),
    .CLKFBIN (feedback),
    .CLKOUT0 (unbuffered),
    .LOCKED  (locked)
  );

  BUFG u_clock (.I(unbuffered), .O(clk));

  // The clock stops when the lock is lost, so the reset begins without it and ends with it.
  (* ASYNC_REG = "TRUE" *) logic [3:0] locked_q;
  logic rst_nq;

  always_ff @(posedge clk or negedge locked) begin
    if (!locked) locked_q <= '0;
    else locked_q <= {locked_q[2:0], 1'b1};
  end

  always_ff @(posedge clk) rst_nq <= locked_q[3];

  assign led_o[0] = rst_nq;

  isovp_board #(.ClocksPerBit(isovp_board_pkg::ClocksPerBit), .RomFile("rom.hex")) u_board (
    .clk_i  (clk),
    .rst_ni (rst_nq),
    .uart_rx_i,
    .uart_tx_o,
    .busy_o (led_o[1]),
    .done_o (led_o[2]),
    .fault_o(led_o[3])
  );

endmodule

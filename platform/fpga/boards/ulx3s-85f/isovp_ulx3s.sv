// The top level for the ULX3S, which carries a Lattice ECP5: clock, reset and pins.
// isovp_board_pkg is generated from the design's clock and the baud rate.
module isovp_ulx3s (
  input  logic       clk_25mhz_i,
  input  logic       reset_button_i,
  input  logic       uart_rx_i,
  output logic       uart_tx_o,
  output logic [3:0] led_o  // From 0: clock running, busy, done, fault.
);

  logic clk, locked;

  // The feedback is the output itself, which so runs at 25 MHz * CLKFB_DIV / CLKI_DIV.
  // The attributes are the loop filter that Project Trellis's ecppll gives every PLL.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV    (isovp_board_pkg::ReferenceDivider),
    .CLKFB_DIV   (isovp_board_pkg::FeedbackDivider),
    .CLKOP_DIV   (isovp_board_pkg::OutputDivider),
    .CLKOP_CPHASE(isovp_board_pkg::OutputDivider / 2),
    .CLKOP_ENABLE("ENABLED"),
    .FEEDBK_PATH ("CLKOP")
  ) u_pll (
    .CLKI        (clk_25mhz_i),
    .CLKFB       (clk),
    .RST         (1'b0),
    .STDBY       (1'b0),
    .PHASESEL0   (1'b0),
    .PHASESEL1   (1'b0),
    .PHASEDIR    (1'b1),
    .PHASESTEP   (1'b1),
    .PHASELOADREG(1'b1),
    .PLLWAKESYNC (1'b0),
    .ENCLKOP     (1'b0),
    .CLKOP       (clk),
    .LOCK        (locked)
  );

  // The reset begins without the clock, and ends with it.
  logic       may_run, rst_nq;
  logic [3:0] may_run_q;

  assign may_run = locked && !reset_button_i;

  always_ff @(posedge clk or negedge may_run) begin
    if (!may_run) may_run_q <= '0;
    else may_run_q <= {may_run_q[2:0], 1'b1};
  end

  always_ff @(posedge clk) rst_nq <= may_run_q[3];

  assign led_o[0] = rst_nq;

  // The host loads the ROM, so one bitstream serves every program.
  isovp_board #(.ClocksPerBit(isovp_board_pkg::ClocksPerBit)) u_board (
    .clk_i  (clk),
    .rst_ni (rst_nq),
    .uart_rx_i,
    .uart_tx_o,
    .busy_o (led_o[1]),
    .done_o (led_o[2]),
    .fault_o(led_o[3])
  );

endmodule

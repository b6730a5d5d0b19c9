// The accelerator behind a serial line. Nothing in it belongs to one FPGA family.
module isovp_board #(
  parameter int ClocksPerBit = 16,
  parameter     RomFile      = ""
) (
  input  logic clk_i,
  input  logic rst_ni,  // Synchronous; at least two cycles.
  input  logic uart_rx_i,
  output logic uart_tx_o,
  output logic busy_o,
  output logic done_o,
  output logic fault_o
);

  // What decides whether an image runs here, and is in none of the accelerator's registers.
  localparam logic [31:0] Magic = 32'h4256_5349;  // "ISVB", low byte first.
  localparam logic [31:0] ProtocolVersion = 32'd1;
  localparam logic [31:0] FurtherLanes = isovp_pkg::Lanes - 1;
  localparam logic [511:0] Greeting = 512'(Magic) |
                                      512'(ProtocolVersion)          << 32 * 1 |
                                      512'(isovp_pkg::Radix)         << 32 * 2 |
                                      512'(isovp_pkg::WrapWeight)    << 32 * 6 |
                                      512'(isovp_pkg::MulLatency)    << 32 * 7 |
                                      512'(isovp_pkg::AddLatency)    << 32 * 8 |
                                      512'(isovp_pkg::SelectLatency) << 32 * 9 |
                                      512'(isovp_pkg::CallDepth)     << 32 * 10 |
                                      512'(FurtherLanes)             << 32 * 11 |
                                      512'(isovp_pkg::Bypass)        << 32 * 12 |
                                      512'(isovp_pkg::PrimeDigest)   << 32 * 13 |
                                      512'(isovp_pkg::UnitSummary)   << 32 * 14;

  logic       rx_valid, tx_valid, tx_ready;
  logic [7:0] rx_data, tx_data;

  isovp_uart_rx #(.ClocksPerBit(ClocksPerBit)) u_rx (
    .clk_i, .rst_ni, .line_i(uart_rx_i), .valid_o(rx_valid), .data_o(rx_data)
  );

  isovp_uart_tx #(.ClocksPerBit(ClocksPerBit)) u_tx (
    .clk_i, .rst_ni, .valid_i(tx_valid), .ready_o(tx_ready), .data_i(tx_data), .line_o(uart_tx_o)
  );

  logic        accelerator_rst_n, irq;
  logic        awvalid, awready, wvalid, wready, bvalid, arvalid, arready, rvalid;
  logic [31:0] address, wdata, rdata;
  logic [1:0]  bresp, rresp;

  isovp_uart_bridge #(.Greeting(Greeting)) u_bridge (
    .clk_i,
    .rst_ni,
    .rx_valid_i   (rx_valid),
    .rx_data_i    (rx_data),
    .tx_valid_o   (tx_valid),
    .tx_ready_i   (tx_ready),
    .tx_data_o    (tx_data),
    .target_rst_no(accelerator_rst_n),
    .irq_i        (irq),
    .address_o    (address),
    .awvalid_o    (awvalid),
    .awready_i    (awready),
    .wvalid_o     (wvalid),
    .wready_i     (wready),
    .wdata_o      (wdata),
    .bvalid_i     (bvalid),
    .bresp_i      (bresp),
    .arvalid_o    (arvalid),
    .arready_i    (arready),
    .rvalid_i     (rvalid),
    .rdata_i      (rdata),
    .rresp_i      (rresp)
  );

  logic [2:0] fault;

  // verilator lint_off PINMISSING
  // The rest of the trace port stays open.
  isovp_accelerator #(.RomFile(RomFile)) u_accelerator (
    .clk_i,
    .rst_ni       (accelerator_rst_n),
    .irq_o        (irq),
    .axi_awvalid_i(awvalid),
    .axi_awready_o(awready),
    .axi_awaddr_i (address),
    .axi_wvalid_i (wvalid),
    .axi_wready_o (wready),
    .axi_wdata_i  (wdata),
    .axi_wstrb_i  (4'hf),
    .axi_bvalid_o (bvalid),
    .axi_bready_i (1'b1),
    .axi_bresp_o  (bresp),
    .axi_arvalid_i(arvalid),
    .axi_arready_o(arready),
    .axi_araddr_i (address),
    .axi_rvalid_o (rvalid),
    .axi_rready_i (1'b1),
    .axi_rdata_o  (rdata),
    .axi_rresp_o  (rresp),
`ifdef ISOVP_ROCC
    .rocc_valid_i (1'b0),
    .rocc_funct7_i(7'd0),
    .rocc_rs1_i   (64'd0),
    .rocc_rs2_i   (64'd0),
    .memory_data_i(64'd0),
`endif
    .trace_flip_i ({isovp_pkg::WriteLanes{1'b0}}),
    .trace_halt_i (1'b0),
    .trace_busy_o (busy_o),
    .trace_done_o (done_o),
    .trace_fault_o(fault)
  );
  // verilator lint_on PINMISSING

  assign fault_o = fault != isovp_pkg::FaultNone;

endmodule

// Plays script.hex on the accelerator's bus and compares all that it reads. It prints PASS, or
// ends with $fatal. The ROM starts as rom.hex; both files are looked for in the working directory.
module isovp_tb;

  localparam int Steps = isovp_tb_pkg::Steps;

  localparam logic [3:0] Write = 4'd1;  // The data, to the address.
  localparam logic [3:0] Read  = 4'd2;  // Expects the data, in the bits of the mask.
  localparam logic [3:0] Await = 4'd3;  // The interrupt, within {mask, data} cycles.

  localparam logic [63:0] BusPatience = 64'd100;  // Cycles.

  logic clk = 1'b0, rst_n = 1'b0;

  initial forever #1 clk = !clk;

  logic [99:0] script[0:Steps-1];
  int          step = 0, comparisons = 0;
  logic [3:0]  kind;
  logic [31:0] address, data, mask;

  initial $readmemh("script.hex", script);

  assign {kind, address, data, mask} = script[step];

  logic        awvalid = 1'b0, wvalid = 1'b0, arvalid = 1'b0;
  logic        awready, wready, arready, bvalid, rvalid, irq;
  logic [1:0]  bresp, rresp;
  logic [31:0] rdata;

  // verilator lint_off PINMISSING
  // The trace port's outputs stay open.
  isovp_accelerator #(.RomFile("rom.hex")) u_accelerator (
    .clk_i        (clk),
    .rst_ni       (rst_n),
    .irq_o        (irq),
    .axi_awvalid_i(awvalid),
    .axi_awready_o(awready),
    .axi_awaddr_i (address),
    .axi_wvalid_i (wvalid),
    .axi_wready_o (wready),
    .axi_wdata_i  (data),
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
    .trace_halt_i (1'b0)
  );
  // verilator lint_on PINMISSING

  logic [63:0] age = '0;  // Of the step, in cycles.
  logic        answered;

  assign answered = kind == Write ? bvalid : kind == Read ? rvalid : irq;

  // Each test is written so that an unknown bit fails it.
  always @(posedge clk) begin
    rst_n <= 1'b1;
    if (rst_n) age <= age + 64'd1;
    if (awready) awvalid <= 1'b0;
    if (wready) wvalid <= 1'b0;
    if (arready) arvalid <= 1'b0;

    if (!rst_n) begin
      if (kind !== Write) $fatal(1, "FAIL: script.hex is not in the working directory");
    end else if (age == '0) begin
      if (kind !== Write && kind !== Read && kind !== Await) begin
        $fatal(1, "FAIL: script.hex has no step %0d", step);
      end
      awvalid <= kind == Write;
      wvalid  <= kind == Write;
      arvalid <= kind == Read;
    end else if (answered === 1'b1) begin
      if (kind != Await && (kind == Write ? bresp : rresp) !== 2'b00) begin
        $fatal(1, "FAIL: step %0d: the access to %h was refused", step, address);
      end
      if (kind == Read && ((rdata ^ data) & mask) !== '0) begin
        $fatal(1, "FAIL: step %0d: address %h holds %h, expected %h", step, address,
               rdata & mask, data & mask);
      end
      if (step == Steps - 1) begin
        $display("PASS: %0d reads gave what was expected", comparisons + (kind == Read ? 1 : 0));
        $finish;
      end else begin
        if (kind == Read) comparisons <= comparisons + 1;
        step <= step + 1;
        age  <= '0;
      end
    end else if (age > (kind == Await ? {mask, data} : 64'd0) + BusPatience) begin
      $fatal(1, "FAIL: step %0d: no answer after %0d cycles", step, age);
    end
  end

endmodule

// Plays script.hex on the accelerator's bus and compares all that it reads. It prints PASS, or
// ends with $fatal. The ROM starts as rom.hex; both files are looked for in the working directory.
module isovp_tb;

  localparam int Steps = isovp_tb_pkg::Steps;

  localparam logic [3:0] Write = 4'd1;  // The data, to the address.
  localparam logic [3:0] Read  = 4'd2;  // Expects the data, in the bits of the mask.
  localparam logic [3:0] Await = 4'd3;  // The interrupt, within {mask, data} cycles.

  // Only with a RoCC port:
  localparam logic [3:0] Put     = 4'd4;  // The data to the host's memory, in the bits of the mask.
  localparam logic [3:0] Find    = 4'd5;  // Expects it there.
  localparam logic [3:0] Request = 4'd7;  // Of the address as funct7, in {mask, data} cycles.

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

  logic [63:0] age = '0;  // Of the step, in cycles.
  logic        answered, is_done;

`ifdef ISOVP_ROCC
  localparam logic [3:0] Operand = 4'd6;  // {mask, data} becomes rs1 or rs2, as the address says.

  localparam int MemoryBits = isovp_tb_pkg::MemoryBits;

  logic [7:0]  memory[0:2**MemoryBits-1];
  logic        rocc_valid = 1'b0, rocc_ready, memory_read, memory_write;
  logic [31:0] memory_address;
  logic [3:0]  memory_bytes;
  logic [63:0] rs1, rs2, written, coming, arriving;

  assign is_done = kind != Request || !rocc_valid && rocc_ready;

  always @(posedge clk) begin
    arriving <= coming;
    for (int k = 0; k < 8; k = k + 1) begin
      if (memory_read) coming[8*k +: 8] <= memory[MemoryBits'(memory_address + k)];
      if (memory_write && 4'(k) < memory_bytes) begin
        memory[MemoryBits'(memory_address + k)] <= written[8*k +: 8];
      end
    end
    for (int k = 0; k < 4; k = k + 1) begin
      if (kind == Put && mask[8*k]) memory[MemoryBits'(address + k)] <= data[8*k +: 8];
      if (kind == Find && mask[8*k] && memory[MemoryBits'(address + k)] !== data[8*k +: 8]) begin
        $fatal(1, "FAIL: step %0d: the host's memory at %h lacks %h", step, address, data & mask);
      end
    end
    if (kind == Operand && address == 1) rs1 <= {mask, data};
    if (kind == Operand && address == 2) rs2 <= {mask, data};
    rocc_valid <= kind == Request && age == '0;
    if (kind == Request && age != '0 && is_done !== (age == {mask, data} + 64'd1)) begin
      $fatal(1, "FAIL: step %0d: the request does not take %0d cycles", step, {mask, data});
    end
  end
`else
  assign is_done = 1'b0;
`endif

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
    .rocc_valid_i    (rocc_valid),
    .rocc_ready_o    (rocc_ready),
    .rocc_funct7_i   (address[6:0]),
    .rocc_rs1_i      (rs1),
    .rocc_rs2_i      (rs2),
    .memory_read_o   (memory_read),
    .memory_write_o  (memory_write),
    .memory_address_o(memory_address),
    .memory_bytes_o  (memory_bytes),
    .memory_data_o   (written),
    .memory_data_i   (arriving),
`endif
    .trace_flip_i ({isovp_pkg::WriteLanes{1'b0}}),
    .trace_halt_i (1'b0)
  );
  // verilator lint_on PINMISSING

  logic compares;

  assign answered = kind == Write ? bvalid : kind == Read ? rvalid : kind == Await ? irq : is_done;
  assign compares = kind == Read || kind == Find;

  // Each test is written so that an unknown bit fails it.
  always @(posedge clk) begin
    rst_n <= 1'b1;
    if (rst_n) age <= age + 64'd1;
    if (awready) awvalid <= 1'b0;
    if (wready) wvalid <= 1'b0;
    if (arready) arvalid <= 1'b0;

    if (!rst_n) begin
      if (kind !== Write && kind !== Put) begin
        $fatal(1, "FAIL: script.hex is not in the working directory");
      end
    end else if (age == '0) begin
      if ((kind >= Write && kind <= Request) !== 1'b1) begin
        $fatal(1, "FAIL: script.hex has no step %0d", step);
      end
      awvalid <= kind == Write;
      wvalid  <= kind == Write;
      arvalid <= kind == Read;
    end else if (answered === 1'b1) begin
      if (kind < Await && (kind == Write ? bresp : rresp) !== 2'b00) begin
        $fatal(1, "FAIL: step %0d: the access to %h was refused", step, address);
      end
      if (kind == Read && ((rdata ^ data) & mask) !== '0) begin
        $fatal(1, "FAIL: step %0d: address %h holds %h, expected %h", step, address,
               rdata & mask, data & mask);
      end
      if (step == Steps - 1) begin
        $display("PASS: %0d reads gave what was expected", comparisons + (compares ? 1 : 0));
        $finish;
      end else begin
        if (compares) comparisons <= comparisons + 1;
        step <= step + 1;
        age  <= '0;
      end
    end else if (kind != Request &&
                 age > (kind == Await ? {mask, data} : 64'd0) + BusPatience) begin
      $fatal(1, "FAIL: step %0d: no answer after %0d cycles", step, age);
    end
  end

endmodule

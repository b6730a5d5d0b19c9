// Runs the program in rom.hex on a four-state simulator: it replays the host's writes in
// writes.hex, waits for the interrupt, and prints what the addresses in reads.hex hold.
module icarus_bench #(
  parameter int Writes = 1,
  parameter int Reads  = 1
);

  logic        clk = 1'b0, rst_n = 1'b0, write = 1'b0, read = 1'b0, irq;
  logic [31:0] address = '0, data = '0, answer;
  logic [63:0] writes[0:Writes-1];
  logic [31:0] reads[0:Reads-1];

  isovp_accelerator #(.RomFile("rom.hex")) u_accelerator (
    .clk_i(clk), .rst_ni(rst_n), .irq_o(irq),
    .axi_awvalid_i(write), .axi_awaddr_i(address), .axi_bready_i(1'b1),
    .axi_wvalid_i(write), .axi_wdata_i(data), .axi_wstrb_i(4'hf),
    .axi_arvalid_i(read), .axi_araddr_i(address), .axi_rready_i(1'b1), .axi_rdata_o(answer),
    .trace_flip_i(1'b0), .trace_halt_i(1'b0)
  );

  always #1 clk = !clk;

  initial begin
    $readmemh("writes.hex", writes);
    $readmemh("reads.hex", reads);
    @(posedge clk);
    @(negedge clk) rst_n = 1'b1;
    for (int i = 0; i < Writes; i++) begin
      @(negedge clk) {write, address, data} = {1'b1, writes[i]};
      @(negedge clk) write = 1'b0;
    end
    for (int cycle = 0; cycle < 1000 && irq !== 1'b1; cycle++) @(negedge clk);
    for (int i = 0; i < Reads; i++) begin
      @(negedge clk) {read, address} = {1'b1, reads[i]};
      @(negedge clk) read = 1'b0;
      $display("read %h", answer);
    end
    $finish;
  end

endmodule

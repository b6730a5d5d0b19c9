// Plays script.hex on the lone multiplier's port, and compares all that it reads and the cycles of
// every access. It prints PASS, or ends with $fatal.
module isovp_tb;

  localparam int Steps = isovp_tb_pkg::Steps;

  localparam logic [3:0] Write = 4'd1, Read = 4'd2;

  logic clk = 1'b0, rst_n = 1'b0;

  initial forever #1 clk = !clk;

  logic [131:0] script[0:Steps-1];
  int           step = 0, comparisons = 0;
  logic [3:0]   kind;
  logic [31:0]  address, cycles, age = 32'd1;
  logic [63:0]  data, answer;
  logic         ready, error;

  initial $readmemh("script.hex", script);

  assign {kind, address, data, cycles} = script[step];

  // verilator lint_off PINMISSING
  // The trace port's outputs stay open.
  isovp_multiplier u_multiplier (
    .clk_i       (clk),
    .rst_ni      (rst_n),
    .valid_i     (rst_n),
    .write_i     (kind == Write),
    .address_i   (address),
    .data_i      (data),
    .ready_o     (ready),
    .error_o     (error),
    .data_o      (answer),
    .trace_flip_i(1'b0)
  );
  // verilator lint_on PINMISSING

  // Each test is written so that an unknown bit fails it.
  always @(posedge clk) begin
    rst_n <= 1'b1;
    if (kind !== Write && kind !== Read) begin
      $fatal(1, "FAIL: script.hex is not in the working directory, or has no step %0d", step);
    end else if (rst_n && ready !== (age == cycles)) begin
      $fatal(1, "FAIL: step %0d: the access does not take %0d cycles", step, cycles);
    end else if (rst_n && ready) begin
      if (error !== 1'b0) $fatal(1, "FAIL: step %0d: the access to %h was refused", step, address);
      if (kind == Read && answer !== data) begin
        $fatal(1, "FAIL: step %0d: address %h holds %h, expected %h", step, address, answer, data);
      end
      if (step == Steps - 1) begin
        $display("PASS: %0d reads gave what was expected", comparisons + 1);
        $finish;
      end else begin
        if (kind == Read) comparisons <= comparisons + 1;
        step <= step + 1;
        age  <= 32'd1;
      end
    end else if (rst_n) begin
      age <= age + 32'd1;
    end
  end

endmodule

// A plain multiplier to stand in for the built-in one. It reduces fully, so its digits often differ
// from the model's lazy ones. The result follows valid_i by Latency cycles.
module isovp_field_mul #(
  parameter int           Digits     = 12,
  parameter int           DigitBits  = 63,
  parameter logic [127:0] Radix      = isovp_falu_pkg::DefaultRadix,
  parameter int           WrapWeight = 3,
  parameter int           Latency    = 8  // At least 5.
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic                        valid_i,
  input  logic [Digits*DigitBits-1:0] a_i,      // Digit k is [k*DigitBits +: DigitBits].
  input  logic [Digits*DigitBits-1:0] b_i,
  output logic [Digits*DigitBits-1:0] result_o
);

  localparam int Width = Digits * DigitBits;
  localparam int Long  = 2 * DigitBits + $clog2(Digits * WrapWeight) + 1;  // Of a coefficient.

  function automatic logic [Long-1:0] radix_of(input int k);
    radix_of = Long'(k == Digits - 1 ? Radix / 128'(WrapWeight) : Radix);
  endfunction

  // Radix^Digits is WrapWeight modulo p, so the upper half of the product wraps round.
  function automatic logic [Digits*Long-1:0] convolved(input logic [Width-1:0] a, b);
    convolved = '0;
    for (int i = 0; i < Digits; i = i + 1) begin
      for (int j = 0; j < Digits; j = j + 1) begin
        convolved[(i+j)%Digits*Long +: Long] +=
            Long'(a[i*DigitBits +: DigitBits]) * Long'(b[j*DigitBits +: DigitBits]) *
            Long'(i + j < Digits ? 1 : 32'(WrapWeight));
      end
    end
  endfunction

  // The top digit's carry counts units of p + 1, and so goes into digit 0.
  function automatic logic [Digits*Long-1:0] carried(input logic [Digits*Long-1:0] coefficients);
    logic [Long-1:0] sum;
    sum = '0;
    for (int k = 0; k < Digits; k = k + 1) begin
      sum                     = sum + coefficients[k*Long +: Long];
      carried[k*Long +: Long] = sum % radix_of(k);
      sum                     = sum / radix_of(k);
    end
    carried[Long-1:0] = carried[Long-1:0] + sum;
  endfunction

  // With every digit below its radix, only p itself is left to reduce.
  function automatic logic [Width-1:0] reduced(input logic [Digits*Long-1:0] digits);
    logic is_p;
    is_p = 1'b1;
    for (int k = 0; k < Digits; k = k + 1) begin
      reduced[k*DigitBits +: DigitBits] = digits[k*Long +: DigitBits];
      is_p = is_p && digits[k*Long +: Long] == radix_of(k) - 1'b1;
    end
    if (is_p) reduced = '0;
  endfunction

  logic [Latency-1:0]     live;
  logic [Digits*Long-1:0] raw_q, once_q, twice_q, thrice_q;

  isovp_valid_chain #(.Stages(Latency)) u_valid (.clk_i, .rst_ni, .valid_i, .live_o(live));

  // The second pass wraps at most 1, and the third nothing.
  always_ff @(posedge clk_i) begin
    if (live[0]) raw_q <= convolved(a_i, b_i);
    if (live[1]) once_q <= carried(raw_q);
    if (live[2]) twice_q <= carried(once_q);
    if (live[3]) thrice_q <= carried(twice_q);
  end

  isovp_delay #(.Width(Width), .Cycles(Latency - 4)) u_result (
    .clk_i, .enable_i(|live[Latency-1:4]), .data_i(reduced(thrice_q)), .data_o(result_o)
  );

endmodule

// EFFM and FFM1, Algorithms 1 and 4 of Liu, Ni, Liu, Liu and O'Neill, for digits {top, middle, low}
// of p = 2 R^2 - 1. Since R^2 is 1/2, the product's upper coefficients fold down:
//
//   squares = x.middle y.middle + x.top y.low + y.top x.low
//   cubes   = x.top y.middle + y.top x.middle
//   middle  = x.middle y.low + x.low y.middle + cubes / 2
//   low     = x.low y.low + squares / 2 + (cubes mod 2) R / 2 + x.top y.top R^2 / 2
//
// Two divisions by R turn those into digits. FFM1 first negates an operand that has a top digit,
// which spares it every term with one.
//
// The result is there within isovp_pkg::MulLatency cycles of valid_i, and stays until the next.
module isovp_root_mul #(
  parameter bit  Negates = 1'b1,  // Set for FFM1.
  localparam int Bits    = isovp_pkg::FfmDivisorBits
) (
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic            valid_i,
  input  logic [2*Bits:0] a_i,
  input  logic [2*Bits:0] b_i,
  output logic [2*Bits:0] result_o
);

  localparam int Long         = isovp_pkg::FfmTwos + isovp_pkg::FfmPlaces;  // As long as p.
  localparam int QuotientBits = Long - Bits + 1;

  localparam logic [Long-1:0] HalfRoot = Long'(isovp_pkg::FfmDivisor) >> 1;
  localparam logic [Long-1:0] Quarter  = Long'(isovp_pkg::Prime >> 2) + 1'b1;  // R^2 / 2.

  // One bit for each step. The last three are the carries, the wrap and the result's negation.
  localparam int Squares = 0, FirstMiddle = 1, SecondMiddle = 2, Low = 3;
  localparam int DivideLow = 4, DivideMiddle = 5, Carry = 6, Finish = 8;

  logic [Finish:0] step_q;
  logic            done;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) step_q <= '0;
    else if (valid_i) step_q <= 1 << Squares;
    else if (done || step_q[Finish:Carry] != '0) step_q <= step_q << 1;
  end

  logic [2*Bits:0] a, b, x_q, y_q;
  logic            is_negative_q, x_top, y_top;
  logic [Bits-1:0] x_middle, x_low, y_middle, y_low;

  isovp_root_negate u_a (.negate_i(Negates && a_i[2*Bits]), .value_i(a_i), .value_o(a));
  isovp_root_negate u_b (.negate_i(Negates && b_i[2*Bits]), .value_i(b_i), .value_o(b));

  always_ff @(posedge clk_i) begin
    if (valid_i) {x_q, y_q, is_negative_q} <= {a, b, Negates && a_i[2*Bits] != b_i[2*Bits]};
  end

  assign {x_middle, x_low} = x_q[2*Bits-1:0];
  assign {y_middle, y_low} = y_q[2*Bits-1:0];
  assign {x_top, y_top}    = Negates ? 2'b00 : {x_q[2*Bits], y_q[2*Bits]};

  // One adder gives the top digits' share of the squares, and from then on the cubes.
  logic [Bits:0] top_terms;

  assign top_terms = {1'b0, (step_q[Squares] ? y_low : y_middle) & {Bits{x_top}}} +
                     {1'b0, (step_q[Squares] ? x_low : x_middle) & {Bits{y_top}}};

  logic [Long-1:0]         sum, middle_q, low_q;
  logic [QuotientBits-1:0] quotient;
  logic [Bits-1:0]         remainder;
  logic                    top_q;

  isovp_ffm_core #(.FactorBits(Bits)) u_core (
    .clk_i,
    .clear_i    (!rst_ni || valid_i),
    .multiply_i (step_q[Low:Squares] != '0),
    .divide_i   (step_q[DivideLow] || step_q[DivideMiddle]),
    .x_i        (step_q[Squares] || step_q[FirstMiddle] ? x_middle : x_low),
    .y_i        (step_q[Squares] || step_q[SecondMiddle] ? y_middle : y_low),
    .number_i   (step_q[Squares]                  ? Long'(top_terms) :
                 step_q[FirstMiddle]              ? Long'(top_terms[Bits:1]) :
                 step_q[Low] || step_q[DivideLow] ? low_q : middle_q),
    .done_o     (done),
    .sum_o      (sum),
    .quotient_o (quotient),
    .remainder_o(remainder)
  );

  // The two constant terms join the low coefficient while the middle one is multiplied.
  logic [Long-1:0] constant;

  assign constant = step_q[FirstMiddle] ? HalfRoot & {Long{top_terms[0]}}
                                        : Quarter & {Long{x_top && y_top}};

  // The top coefficient is the last quotient and the squares' lowest bit. Its upper bits count
  // units of 2 R^2, which is 1.
  logic [Bits+1:0] top;

  assign top = (Bits + 2)'(quotient) + (Bits + 2)'(top_q);

  always_ff @(posedge clk_i) begin
    if (done) begin
      if (step_q[Squares]) {low_q, top_q} <= {1'b0, sum};
      if (step_q[FirstMiddle] || step_q[SecondMiddle]) {middle_q, low_q} <= {sum, low_q + constant};
      if (step_q[Low]) low_q <= sum;
      if (step_q[DivideLow]) {middle_q, low_q} <= {middle_q + Long'(quotient), Long'(remainder)};
      if (step_q[DivideMiddle]) begin
        {top_q, middle_q} <= {top[0], Long'(remainder)};
        low_q[Bits:0]     <= low_q[Bits:0] + top[Bits+1:1];
      end
    end
  end

  logic [2*Bits:0] digits, signed_digits;

  isovp_root_carry #(.Latency(Finish - Carry)) u_carry (
    .clk_i,
    .rst_ni,
    .valid_i (step_q[Carry]),
    .top_i   ({1'b0, top_q}),
    .middle_i(middle_q[Bits:0]),
    .low_i   (low_q[Bits:0]),
    .result_o(digits)
  );

  isovp_root_negate u_sign (.negate_i(is_negative_q), .value_i(digits), .value_o(signed_digits));

  always_ff @(posedge clk_i) if (step_q[Finish]) result_o <= signed_digits;

endmodule

// FFM2, Algorithm 5 of Liu, Ni, Liu, Liu and O'Neill, for binary values below p. It divides the
// product by p + 1 or p - 1. That is 1 or -1 modulo p, so the quotient is added or subtracted.
//
// The result is there within isovp_pkg::MulLatency cycles of valid_i, and stays until the next.
module isovp_ffm2_mul #(
  localparam int Bits = isovp_pkg::PrimeBits
) (
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic            valid_i,
  input  logic [Bits-1:0] a_i,
  input  logic [Bits-1:0] b_i,
  output logic [Bits-1:0] result_o
);

  localparam int DivisorBits  = isovp_pkg::FfmDivisorBits;
  localparam int NumberBits   = isovp_pkg::FfmTwos + isovp_pkg::FfmPlaces;
  localparam int QuotientBits = NumberBits - DivisorBits + 1;

  localparam logic [Bits:0] Prime = (Bits + 1)'(isovp_pkg::Prime);
  localparam bit            Adds  = (Bits + 1)'(isovp_pkg::FfmDivisor) > Prime;

  // One bit for each step.
  localparam int Multiply = 0, Divide = 1, Join = 2, Correct = 3;

  logic [Correct:0]        step_q;
  logic                    done, corrects;
  logic [Bits-1:0]         a_q, b_q;
  logic [NumberBits-1:0]   product, product_q;
  logic [QuotientBits-1:0] quotient;
  logic [DivisorBits-1:0]  remainder;
  logic [Bits:0]           quotient_q, value_q, corrected;

  isovp_ffm_core #(.FactorBits(Bits)) u_core (
    .clk_i,
    .clear_i    (!rst_ni || valid_i),
    .multiply_i (step_q[Multiply]),
    .divide_i   (step_q[Divide]),
    .x_i        (a_q),
    .y_i        (b_q),
    .number_i   (product_q),
    .done_o     (done),
    .sum_o      (product),
    .quotient_o (quotient),
    .remainder_o(remainder)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) step_q <= '0;
    else if (valid_i) step_q <= 1 << Multiply;
    else if (done || step_q[Join] || step_q[Correct]) step_q <= step_q << 1;
  end

  // The top bit of a difference is its sign.
  assign corrected = Adds ? value_q - Prime : value_q + Prime;
  assign corrects  = Adds ? !corrected[Bits] : value_q[Bits];

  always_ff @(posedge clk_i) begin
    if (valid_i) {a_q, b_q, product_q} <= {a_i, b_i, NumberBits'(0)};
    else if (step_q[Multiply] && done) product_q <= product;

    if (step_q[Divide] && done) begin
      quotient_q <= (Bits + 1)'(quotient);
      value_q    <= (Bits + 1)'(remainder);
    end else if (step_q[Join]) begin
      value_q <= Adds ? value_q + quotient_q : value_q - quotient_q;
    end

    if (step_q[Correct]) result_o <= corrects ? corrected[Bits-1:0] : value_q[Bits-1:0];
  end

endmodule

// What the three multipliers of Liu, Ni, Liu, Liu and O'Neill share: products and Barrett's
// division (their Algorithm 3), both on the one multiplier of isovp_piece_product.
//
// With the divisor 2^Twos * Odd, and upper = the dividend >> Twos:
//
//   estimate = upper * Reciprocal >> Places      the quotient, or one less
//   rest     = upper - estimate * Odd            below 2 * Odd, so only low bits are computed
//
// A request and its inputs stay until done_o, and the outputs count only in that cycle.
module isovp_ffm_core #(
  parameter int  FactorBits   = 385,
  localparam int DivisorBits  = isovp_pkg::FfmDivisorBits,
  localparam int NumberBits   = isovp_pkg::FfmTwos + isovp_pkg::FfmPlaces,
  localparam int QuotientBits = NumberBits - DivisorBits + 1
) (
  input  logic                    clk_i,
  input  logic                    clear_i,     // Abandons a request.

  input  logic                    multiply_i,  // Gives x_i * y_i + number_i.
  input  logic                    divide_i,    // Divides number_i.
  input  logic [FactorBits-1:0]   x_i,
  input  logic [FactorBits-1:0]   y_i,
  input  logic [NumberBits-1:0]   number_i,

  output logic                    done_o,
  output logic [NumberBits-1:0]   sum_o,
  output logic [QuotientBits-1:0] quotient_o,
  output logic [DivisorBits-1:0]  remainder_o
);

  localparam int Piece          = isovp_pkg::FfmPieceBits;
  localparam int Twos           = isovp_pkg::FfmTwos;
  localparam int Places         = isovp_pkg::FfmPlaces;
  localparam int ReciprocalBits = isovp_pkg::FfmReciprocalBits;
  localparam int OddBits        = DivisorBits - Twos;
  localparam int RestBits       = OddBits + 1;
  localparam int LowBits        = isovp_falu_pkg::min(QuotientBits, RestBits);  // Of the estimate.

  localparam logic [RestBits-1:0] Odd = RestBits'(isovp_pkg::FfmDivisor >> Twos);

  localparam int FactorPieces     = isovp_falu_pkg::ceil_div(FactorBits, Piece);
  localparam int UpperPieces      = isovp_falu_pkg::ceil_div(Places, Piece);
  localparam int ReciprocalPieces = isovp_falu_pkg::ceil_div(ReciprocalBits, Piece);
  localparam int LowPieces        = isovp_falu_pkg::ceil_div(LowBits, Piece);
  localparam int OddPieces        = isovp_falu_pkg::ceil_div(OddBits, Piece);

  localparam int XPieces   = isovp_falu_pkg::max(FactorPieces, UpperPieces);
  localparam int YPieces   = isovp_falu_pkg::max(FactorPieces, ReciprocalPieces);
  localparam int XBits     = XPieces * Piece;
  localparam int YBits     = YPieces * Piece;
  localparam int IndexBits = $clog2(XPieces + YPieces);
  localparam int SumBits   = isovp_falu_pkg::max(NumberBits, Places + QuotientBits);

  // The steps of a division.
  logic                    has_estimate_q, has_rest_q, estimates, has_product;
  logic [QuotientBits-1:0] estimate_q;
  logic [RestBits-1:0]     rest_q;
  logic [SumBits-1:0]      sum;

  assign estimates = divide_i && !has_estimate_q;

  isovp_piece_product #(
    .PieceBits(Piece), .XPieces(XPieces), .YPieces(YPieces), .SumBits(SumBits),
    .UsesDsp(isovp_pkg::FfmUsesDsp)
  ) u_product (
    .clk_i,
    .clear_i,
    .run_i   (multiply_i || divide_i && !has_rest_q),
    .x_i     (multiply_i ? XBits'(x_i) :
              estimates  ? XBits'(number_i[NumberBits-1:Twos]) : XBits'(estimate_q[LowBits-1:0])),
    .y_i     (multiply_i ? YBits'(y_i) :
              estimates  ? YBits'(isovp_pkg::FfmReciprocal) : YBits'(Odd)),
    .x_last_i(multiply_i ? IndexBits'(FactorPieces - 1) :
              estimates  ? IndexBits'(UpperPieces - 1) : IndexBits'(LowPieces - 1)),
    .y_last_i(multiply_i ? IndexBits'(FactorPieces - 1) :
              estimates  ? IndexBits'(ReciprocalPieces - 1) : IndexBits'(OddPieces - 1)),
    .addend_i(multiply_i ? SumBits'(number_i) : '0),
    .done_o  (has_product),
    .sum_o   (sum)
  );

  always_ff @(posedge clk_i) begin
    has_estimate_q <= !clear_i && !has_rest_q && (has_estimate_q || estimates && has_product);
    has_rest_q     <= !clear_i && has_estimate_q && has_product;
    if (estimates && has_product) estimate_q <= sum[Places +: QuotientBits];
    if (has_estimate_q && has_product) rest_q <= RestBits'(number_i >> Twos) - sum[RestBits-1:0];
  end

  logic [RestBits-1:0] excess;
  logic                is_exact;

  assign excess      = rest_q - Odd;
  assign is_exact    = excess[OddBits];
  assign quotient_o  = is_exact ? estimate_q : estimate_q + 1'b1;
  assign remainder_o = {is_exact ? rest_q[OddBits-1:0] : excess[OddBits-1:0], number_i[Twos-1:0]};
  assign sum_o       = sum[NumberBits-1:0];
  assign done_o      = multiply_i ? has_product : has_rest_q;

  logic unused_bits;

  assign unused_bits = ^sum;

endmodule

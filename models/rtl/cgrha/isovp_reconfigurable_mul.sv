// The modular multiplier of Tian, Wu, Feng, Zhang and Wang, for the prime that prime_i chooses. It
// takes operands every third cycle. MulLatency cycles later it gives a sum that only lacks
// isovp_lane_correction.
//
//   Stages 1-12   the partial MAC
//          13-27  first level of reduction
//          28-30  each remainder takes the quotient from below; second level
//          31     each remainder takes a quotient again, and the carries are settled
module isovp_reconfigurable_mul #(
  localparam int Lanes     = isovp_cgrha_pkg::Lanes,
  localparam int LanesBits = isovp_cgrha_pkg::LanesBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 valid_i,
  input  logic [LanesBits-1:0]                 a_i,
  input  logic [LanesBits-1:0]                 b_i,
  output logic [LanesBits-1:0]                 plain_o,
  output logic [2*Lanes-1:0]                   carries_o
);

  localparam int Slot       = isovp_cgrha_pkg::Slot;
  localparam int TableRow   = isovp_cgrha_pkg::TableRow;
  localparam int WideLanes  = isovp_cgrha_pkg::WideLanes;
  localparam int RawSlot    = isovp_pkg::RawSlot;
  localparam int WideHead   = isovp_pkg::WideHeadBits;
  localparam int NarrowHead = isovp_pkg::NarrowHeadBits;
  localparam int SmallHead  = isovp_pkg::SmallHeadBits;

  // The cycle in which each part receives its input.
  localparam int FirstAt = 12, SecondAt = 27, PostAt = 30;

  logic [PostAt:0]          live;
  logic [Lanes*RawSlot-1:0] raw;
  logic [LanesBits-1:0]     moduli, first_lambdas, second_lambdas;
  logic                     unused_bits;

  isovp_valid_chain #(.Stages(PostAt + 1)) u_valid (.clk_i, .rst_ni, .valid_i, .live_o(live));

  assign moduli         = isovp_pkg::LaneModuli[prime_i*TableRow +: LanesBits];
  assign first_lambdas  = isovp_pkg::FirstLambdas[prime_i*TableRow +: LanesBits];
  assign second_lambdas = isovp_pkg::SecondLambdas[prime_i*TableRow +: LanesBits];
  assign unused_bits    = ^{live, raw, moduli, first_lambdas, second_lambdas};

  isovp_partial_mac u_mac (.clk_i, .prime_i, .live_i(live[FirstAt-1:0]), .a_i, .b_i, .raw_o(raw));

  // What the two levels leave in each lane.
  wire [WideHead-2:0]  first_quotients[Lanes], first_remainders[Lanes];
  wire [SmallHead-2:0] second_quotients[Lanes];
  wire [LanesBits-1:0] second_remainders, passed_quotients;

  for (genvar k = 0; k < WideLanes; k++) begin : g_pair
    localparam int High = k + WideLanes;

    logic [WideHead-2:0]              low_quotient;
    logic [NarrowHead-2:0]            high_quotient;
    logic [isovp_pkg::WideBits-1:0]   low_remainder;
    logic [isovp_pkg::NarrowBits-1:0] high_remainder;

    isovp_pair_ibr u_first (
      .clk_i,
      .rst_ni,
      .prime_i,
      .valid_i         (live[FirstAt]),
      .low_i           (raw[k*RawSlot +: isovp_pkg::WideRawBits]),
      .high_i          (raw[High*RawSlot +: isovp_pkg::NarrowRawBits]),
      .low_modulus_i   (moduli[k*Slot +: isovp_pkg::WideBits]),
      .high_modulus_i  (moduli[High*Slot +: isovp_pkg::NarrowBits]),
      .low_lambda_i    (first_lambdas[k*Slot +: NarrowHead]),
      .high_lambda_i   (first_lambdas[High*Slot +: NarrowHead]),
      .low_quotient_o  (low_quotient),
      .high_quotient_o (high_quotient),
      .low_remainder_o (low_remainder),
      .high_remainder_o(high_remainder)
    );

    assign first_quotients[k]     = low_quotient;
    assign first_quotients[High]  = (WideHead - 1)'(high_quotient);
    assign first_remainders[k]    = (WideHead - 1)'(low_remainder);
    assign first_remainders[High] = (WideHead - 1)'(high_remainder);
  end

  // The top lane's quotients count units of p + 1, and so go to lane 0.
  wire [WideHead-2:0]  first_tops[isovp_pkg::PrimeSlots];
  wire [SmallHead-2:0] second_tops[isovp_pkg::PrimeSlots];

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    localparam int Top = isovp_pkg::PrimeDigits[32*m +: 32] - 1;

    assign first_tops[m]  = first_quotients[Top];
    assign second_tops[m] = second_quotients[Top];
  end

  for (genvar k = 0; k < Lanes; k++) begin : g_lane
    localparam int Bits       = k < WideLanes ? isovp_pkg::WideBits : isovp_pkg::NarrowBits;
    localparam int MergedBits = Bits + isovp_pkg::GuardBits + 2;
    localparam int Below      = isovp_falu_pkg::max(k - 1, 0);

    logic [WideHead-2:0]  received;
    logic [SmallHead-2:0] quotient, passed;
    logic [Bits-1:0]      remainder;
    logic                 unused_top;

    assign received   = k == 0 ? first_tops[prime_i] : first_quotients[Below];
    assign passed     = k == 0 ? second_tops[prime_i] : second_quotients[Below];
    assign unused_top = ^received;

    isovp_mini_ibr #(.Bits(Bits), .MergedBits(MergedBits)) u_second (
      .clk_i,
      .prime_i,
      .live_i     (live[PostAt-1:SecondAt]),
      .s_i        (MergedBits'(first_remainders[k]) + MergedBits'(received)),
      .modulus_i  (moduli[k*Slot +: Bits]),
      .lambda_i   (second_lambdas[k*Slot +: SmallHead]),
      .quotient_o (quotient),
      .remainder_o(remainder)
    );

    assign second_quotients[k]               = quotient;
    assign second_remainders[k*Slot +: Slot] = Slot'(remainder);
    assign passed_quotients[k*Slot +: Slot]  = Slot'(passed);
  end

  isovp_lane_sums #(
    .Latency(isovp_pkg::MulLatency - PostAt), .Interval(isovp_cgrha_pkg::Interval),
    .DoubleCarry(1'b0)
  ) u_post (
    .clk_i, .rst_ni, .prime_i, .valid_i(live[PostAt]), .a_i(second_remainders),
    .b_i(passed_quotients), .plain_o, .carries_o
  );

endmodule

// The first level of reduction, the improved Barrett reduction (IBR), for one lane of a wide prime
// or two of a narrow one: M1 and M2 in Figure 7 of Tian, Wu, Feng, Zhang and Wang. Each is one
// multiplier that runs three times. The results follow valid_i by 15 cycles, and stay for three.
//
// With H bits of head, lambda = floor((2^(shift + H + 1) - 1) / modulus), and the estimate is
// head * lambda >> (H + 1).
module isovp_pair_ibr #(
  localparam int WideBits   = isovp_pkg::WideBits,
  localparam int NarrowBits = isovp_pkg::NarrowBits,
  localparam int WideHead   = isovp_pkg::WideHeadBits,
  localparam int NarrowHead = isovp_pkg::NarrowHeadBits,
  localparam int HalfRest   = isovp_pkg::HalfRestBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 valid_i,

  // The low lane is wide, and the high one narrow. For a wide prime, the high lane's lambda is the
  // upper part of the low one's.
  input  logic [isovp_pkg::WideRawBits-1:0]    low_i,
  input  logic [isovp_pkg::NarrowRawBits-1:0]  high_i,
  input  logic [WideBits-1:0]                  low_modulus_i,
  input  logic [NarrowBits-1:0]                high_modulus_i,
  input  logic [NarrowHead-1:0]                low_lambda_i,
  input  logic [NarrowHead-1:0]                high_lambda_i,

  output logic [WideHead-2:0]                  low_quotient_o,
  output logic [NarrowHead-2:0]                high_quotient_o,
  output logic [WideBits-1:0]                  low_remainder_o,
  output logic [NarrowBits-1:0]                high_remainder_o
);

  localparam int Twos       = isovp_pkg::CommonTwos;
  localparam int WideRest   = WideBits - Twos + 1;
  localparam int NarrowRest = NarrowBits - Twos + 1;

  // The cycles in which the estimates and their multiples are there.
  localparam int EstimateAt = 7, MultipleAt = 14;

  logic [MultipleAt:0] live;
  logic                is_wide;

  isovp_valid_chain #(.Stages(MultipleAt + 1)) u_valid (.clk_i, .rst_ni, .valid_i, .live_o(live));

  assign is_wide = isovp_pkg::WidePrimes[prime_i];

  logic [WideHead-1:0]     low_head;
  logic [NarrowHead-1:0]   high_head;
  logic [2*NarrowHead+1:0] scaled_even, scaled_cross, scaled_odd;

  isovp_barrett_head #(.Bits(isovp_pkg::WideRawBits), .HeadBits(WideHead)) u_low_head (
    .prime_i, .s_i(low_i), .head_o(low_head)
  );

  isovp_barrett_head #(.Bits(isovp_pkg::NarrowRawBits), .HeadBits(NarrowHead)) u_high_head (
    .prime_i, .s_i(high_i), .head_o(high_head)
  );

  isovp_pair_product #(.Bits(NarrowHead)) u_scale (
    .clk_i,
    .live_i  (live[EstimateAt-1:0]),
    .x_even_i(low_head[NarrowHead-1:0]),
    .x_odd_i (is_wide ? NarrowHead'(low_head[WideHead-1:NarrowHead]) : high_head),
    .y_even_i(low_lambda_i),
    .y_odd_i (high_lambda_i),
    .even_o  (scaled_even),
    .cross_o (scaled_cross),
    .odd_o   (scaled_odd)
  );

  logic [2*WideHead-1:0] scaled;
  logic [WideHead-2:0]   low_estimate;
  logic [NarrowHead-2:0] high_estimate;
  logic [2*HalfRest-1:0] low_factor, low_odd;

  assign scaled        = (2 * WideHead)'({scaled_odd, scaled_even[2*NarrowHead-1:0]}) +
                         (2 * WideHead)'({scaled_cross, {NarrowHead{1'b0}}});
  assign low_estimate  = is_wide ? scaled[WideHead+1 +: WideHead-1]
                                 : (WideHead - 1)'(scaled_even[NarrowHead+1 +: NarrowHead-1]);
  assign high_estimate = scaled_odd[NarrowHead+1 +: NarrowHead-1];
  assign low_factor    = (2 * HalfRest)'(low_estimate);
  assign low_odd       = (2 * HalfRest)'(low_modulus_i[WideBits-1:Twos]);

  logic [2*HalfRest+1:0] multiple_even, multiple_cross, multiple_odd;

  isovp_pair_product #(.Bits(HalfRest)) u_multiple (
    .clk_i,
    .live_i  (live[MultipleAt-1:EstimateAt]),
    .x_even_i(low_factor[0 +: HalfRest]),
    .x_odd_i (is_wide ? low_factor[HalfRest +: HalfRest] : HalfRest'(high_estimate)),
    .y_even_i(low_odd[0 +: HalfRest]),
    .y_odd_i (is_wide ? low_odd[HalfRest +: HalfRest]
                      : HalfRest'(high_modulus_i[NarrowBits-1:Twos])),
    .even_o  (multiple_even),
    .cross_o (multiple_cross),
    .odd_o   (multiple_odd)
  );

  logic [WideBits:0]     low_s;
  logic [NarrowBits:0]   high_s;
  logic [WideHead-2:0]   low_held;
  logic [NarrowHead-2:0] high_held;
  logic [1:0]            unused_valid;
  logic                  unused_bits;

  isovp_hold #(
    .Width(WideBits + NarrowBits + 2), .Cycles(MultipleAt), .Interval(isovp_cgrha_pkg::Interval)
  ) u_dividends (
    .clk_i,
    .rst_ni,
    .valid_i,
    .data_i ({high_i[NarrowBits:0], low_i[WideBits:0]}),
    .valid_o(unused_valid[0]),
    .data_o ({high_s, low_s})
  );

  isovp_hold #(
    .Width(WideHead + NarrowHead - 2), .Cycles(MultipleAt - EstimateAt),
    .Interval(isovp_cgrha_pkg::Interval)
  ) u_estimates (
    .clk_i,
    .rst_ni,
    .valid_i(live[EstimateAt]),
    .data_i ({high_estimate, low_estimate}),
    .valid_o(unused_valid[1]),
    .data_o ({high_held, low_held})
  );

  isovp_barrett_finish #(.Bits(WideBits), .QuotientBits(WideHead - 1)) u_low (
    .clk_i,
    .enable_i   (live[MultipleAt]),
    .is_narrow_i(!is_wide),
    .modulus_i  (low_modulus_i),
    .s_i        (low_s),
    .estimate_i (low_held),
    .multiple_i (multiple_even[WideRest-1:0] + (multiple_cross[WideRest-1:0] << HalfRest)),
    .quotient_o (low_quotient_o),
    .remainder_o(low_remainder_o)
  );

  isovp_barrett_finish #(.Bits(NarrowBits), .QuotientBits(NarrowHead - 1)) u_high (
    .clk_i,
    .enable_i   (live[MultipleAt]),
    .is_narrow_i(1'b0),
    .modulus_i  (high_modulus_i),
    .s_i        (high_s),
    .estimate_i (high_held),
    .multiple_i (multiple_odd[NarrowRest-1:0]),
    .quotient_o (high_quotient_o),
    .remainder_o(high_remainder_o)
  );

  assign unused_bits = ^{scaled, scaled_even, multiple_even, multiple_cross, multiple_odd};

endmodule

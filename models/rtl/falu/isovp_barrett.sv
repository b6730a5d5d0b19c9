// Improved Barrett reduction: the exact quotient and remainder of s by a constant, in Latency
// cycles. With W = Width, and a modulus 2^x * odd of v bits:
//
//   lambda   = floor(2^(W+1) / modulus)
//   estimate = ((s >> (v-2)) * lambda) >> (W-v+3)    the quotient, or one less
//   rest     = (s >> x) - estimate * odd             below 2 * odd, so only low bits are computed
//
// One correction follows. The low x bits of s pass straight to the remainder.
module isovp_barrett #(
  parameter int           Width         = 132,
  parameter logic [127:0] Modulus       = isovp_falu_pkg::DefaultRadix,
  parameter int           QuotientBits  = 70,  // W-v+1 is always enough; no more than that.
  parameter int           RemainderBits = 63,  // At least v.
  parameter int           Latency       = 4    // 3 or 4. A short quotient's estimate needs only 3.
) (
  input  logic                     clk_i,
  input  logic [Latency-1:0]       live_i,  // Bit k: s_i was valid k cycles ago.
  input  logic [Width-1:0]         s_i,
  output logic [QuotientBits-1:0]  quotient_o,
  output logic [RemainderBits-1:0] remainder_o
);

  localparam int ModulusBits = isovp_falu_pkg::bit_length(Modulus);
  localparam int Twos        = isovp_falu_pkg::trailing_zeros(Modulus);
  localparam int RestBits    = ModulusBits - Twos + 1;
  localparam int HeadBits    = Width - ModulusBits + 2;
  localparam int ScaleBits   = Width - ModulusBits + 3;
  localparam int FactorBits  = isovp_falu_pkg::min(QuotientBits, RestBits);

  localparam logic [127:0]        Lambda = 128'((256'd1 << (Width + 1)) / 256'(Modulus));
  localparam logic [RestBits-1:0] Odd    = RestBits'(Modulus >> Twos);

  // Stage 1 and, if Latency allows, a stage for summing its tiles: the estimate.
  logic [ScaleBits+QuotientBits-1:0] scaled;
  logic [QuotientBits-1:0]           estimate;

  isovp_constant_product #(
    .Width(HeadBits), .Constant(Lambda), .ProductBits(ScaleBits + QuotientBits)
  ) u_scale (
    .clk_i, .enable_i(live_i[0]), .x_i(s_i[Width-1 -: HeadBits]), .product_o(scaled)
  );

  isovp_delay #(.Width(QuotientBits), .Cycles(Latency - 3)) u_estimate (
    .clk_i, .enable_i(live_i[1]), .data_i(QuotientBits'(scaled >> ScaleBits)), .data_o(estimate)
  );

  // The last stage but one: the low bits of estimate * odd.
  logic [RestBits-1:0]     multiple;
  logic [QuotientBits-1:0] estimate_q;
  logic [ModulusBits:0]    s_low;

  isovp_constant_product #(
    .Width(FactorBits), .Constant(128'(Odd)), .ProductBits(RestBits)
  ) u_multiple (
    .clk_i, .enable_i(live_i[Latency-2]), .x_i(estimate[FactorBits-1:0]), .product_o(multiple)
  );

  always_ff @(posedge clk_i) if (live_i[Latency-2]) estimate_q <= estimate;

  isovp_delay #(.Width(ModulusBits + 1), .Cycles(Latency - 1)) u_s_low (
    .clk_i, .enable_i(|live_i[Latency-2:0]), .data_i(s_i[ModulusBits:0]), .data_o(s_low)
  );

  // The last stage: subtract, and correct. The sign of the excess selects among finished results.
  localparam logic [RemainderBits-1:0] BypassMask = ~({RemainderBits{1'b1}} << Twos);

  logic [RestBits-1:0] rest, excess;
  logic [RestBits-2:0] reduced;
  logic                exact;

  assign rest    = s_low[ModulusBits:Twos] - multiple;
  assign excess  = rest - Odd;
  assign exact   = excess[RestBits-1];
  assign reduced = exact ? rest[RestBits-2:0] : excess[RestBits-2:0];

  always_ff @(posedge clk_i) begin
    if (live_i[Latency-1]) begin
      quotient_o  <= exact ? estimate_q : estimate_q + 1'b1;
      remainder_o <= (RemainderBits'(reduced) << Twos) | (RemainderBits'(s_low) & BypassMask);
    end
  end

endmodule

// The partial MAC unit, Figure 6 of Tian, Wu, Feng, Zhang and Wang: the raw coefficients of a
// product, with the upper ones folded down. They follow live_i[0] by twelve cycles, and stay for
// three.
//
// A six-point FCM runs three times, inside a serial two-point one. For a narrow prime the two
// points are the even and the odd digits. For a wide one they are the low and the high half of each
// digit.
module isovp_partial_mac #(
  localparam int LanesBits = isovp_cgrha_pkg::LanesBits,
  localparam int RawSlot   = isovp_pkg::RawSlot
) (
  input  logic                                      clk_i,
  input  logic [isovp_pkg::PrimeIndexBits-1:0]      prime_i,
  input  logic [11:0]                               live_i,  // Bit k: operands came k cycles ago.
  input  logic [LanesBits-1:0]                      a_i,     // Zero beyond the prime's digits.
  input  logic [LanesBits-1:0]                      b_i,
  output logic [isovp_cgrha_pkg::Lanes*RawSlot-1:0] raw_o    // Void beyond them.
);

  localparam int Slot       = isovp_cgrha_pkg::Slot;
  localparam int NarrowBits = isovp_pkg::NarrowBits;
  localparam int PointBits  = NarrowBits + 1;
  localparam int SumBits    = 2 * PointBits + 3;

  logic                   is_wide, unused_padding;
  logic [6*PointBits-1:0] x, y;
  logic [11*SumBits-1:0]  z;

  assign is_wide        = isovp_pkg::WidePrimes[prime_i];
  assign unused_padding = ^{a_i, b_i};

  for (genvar k = 0; k < 6; k++) begin : g_point
    localparam int HighBits = isovp_pkg::WideBits - NarrowBits;

    isovp_serial_split #(.Bits(NarrowBits)) u_x (
      .clk_i,
      .live_i   (live_i[2:0]),
      .even_i   (is_wide ? a_i[k*Slot +: NarrowBits] : a_i[2*k*Slot +: NarrowBits]),
      .odd_i    (is_wide ? NarrowBits'(a_i[k*Slot+NarrowBits +: HighBits])
                         : a_i[(2*k+1)*Slot +: NarrowBits]),
      .operand_o(x[k*PointBits +: PointBits])
    );

    isovp_serial_split #(.Bits(NarrowBits)) u_y (
      .clk_i,
      .live_i   (live_i[2:0]),
      .even_i   (is_wide ? b_i[k*Slot +: NarrowBits] : b_i[2*k*Slot +: NarrowBits]),
      .odd_i    (is_wide ? NarrowBits'(b_i[k*Slot+NarrowBits +: HighBits])
                         : b_i[(2*k+1)*Slot +: NarrowBits]),
      .operand_o(y[k*PointBits +: PointBits])
    );
  end

  isovp_fcm6 #(.Bits(PointBits)) u_fcm (
    .clk_i, .live_i(live_i[6:1] | live_i[7:2] | live_i[8:3]), .x_i(x), .y_i(y), .z_o(z)
  );

  for (genvar k = 0; k < 11; k++) begin : g_join
    logic [SumBits-1:0] even, middle, odd;

    isovp_serial_join #(.Bits(SumBits)) u_join (
      .clk_i,
      .live_i   (live_i[9:7]),
      .product_i(z[k*SumBits +: SumBits]),
      .even_o   (even),
      .cross_o  (middle),
      .odd_o    (odd)
    );
  end

  // The plain product's 23 coefficients, of which a wide prime has 11, and a zero behind them.
  for (genvar k = 0; k < 24; k++) begin : g_plain
    localparam int Bits   = k < 11 ? isovp_pkg::WideRawBits : isovp_pkg::NarrowRawBits;
    localparam int Own    = isovp_falu_pkg::min(k, 10);
    localparam int Half   = isovp_falu_pkg::min(k / 2, 10);
    localparam int Before = isovp_falu_pkg::max(k / 2 - 1, 0);

    logic [Bits-1:0] value;

    if (k == 23) begin : g_zero
      assign value = '0;
    end else begin : g_sum
      always_ff @(posedge clk_i) begin
        if (live_i[10]) begin
          value <= k < 11 && is_wide ?
                       Bits'(g_join[Own].even) + (Bits'(g_join[Own].middle) << NarrowBits) +
                       (Bits'(g_join[Own].odd) << 2 * NarrowBits) :
                   k % 2 == 1 ? Bits'(g_join[Half].middle) :
                   (k < 22 ? Bits'(g_join[Half].even) : '0) +
                   (k > 0 ? Bits'(g_join[Before].odd) : '0);
        end
      end
    end
  end

  // Coefficient k + n wraps round to k, times the prime's weight.
  logic [isovp_pkg::WeightBits-1:0] weight;

  assign weight = isovp_pkg::PrimeWeights[32*prime_i +: isovp_pkg::WeightBits];

  for (genvar k = 0; k < isovp_cgrha_pkg::Lanes; k++) begin : g_lane
    localparam int Bits =
        k < isovp_cgrha_pkg::WideLanes ? isovp_pkg::WideRawBits : isovp_pkg::NarrowRawBits;

    wire [Bits-1:0] wrapped[isovp_pkg::PrimeSlots];

    for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
      localparam int Digits = isovp_pkg::PrimeDigits[32*m +: 32];
      localparam int Source = k < Digits - 1 ? k + Digits : 23;

      assign wrapped[m] = Bits'(g_plain[Source].value);
    end

    // Shifts and additions, because a product would be given DSP48s.
    function automatic logic [Bits-1:0] folded(
      input logic [Bits-1:0] own, input logic [Bits-1:0] upper,
      input logic [isovp_pkg::WeightBits-1:0] times
    );
      folded = own;
      for (int s = 0; s < isovp_pkg::WeightBits; s = s + 1) begin
        folded = folded + (times[s] ? upper << s : '0);
      end
    endfunction

    logic [Bits-1:0] raw_q;

    always_ff @(posedge clk_i) begin
      if (live_i[11]) raw_q <= folded(Bits'(g_plain[k].value), wrapped[prime_i], weight);
    end

    assign raw_o[k*RawSlot +: RawSlot] = RawSlot'(raw_q);
  end

  // No prime need use them all.
  for (genvar k = 0; k < 24; k++) begin : g_unused
    logic unused_value;

    assign unused_value = ^g_plain[k].value;
  end

endmodule

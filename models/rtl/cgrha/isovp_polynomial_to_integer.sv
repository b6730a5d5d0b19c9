// P2I: isovp_converter for a prime that is chosen at run time. Its result is there n(n-1) + 3
// cycles after start_i for n digits, and stays until the cycle after the next start_i.
module isovp_polynomial_to_integer #(
  localparam int LanesBits = isovp_cgrha_pkg::LanesBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 start_i,
  input  logic [LanesBits-1:0]                 a_i,
  output logic [LanesBits-1:0]                 result_o  // In digits as long as the radix.
);

  localparam int Lanes = isovp_cgrha_pkg::Lanes;
  localparam int Slot  = isovp_cgrha_pkg::Slot;
  localparam int Bits  = isovp_pkg::WideBits;
  localparam int Twos  = isovp_pkg::CommonTwos;

  // One bit for each state.
  localparam int Begin = 0, Multiply = 1, Accumulate = 2, Reduce = 3;

  logic [Reduce:0] state_q;
  logic [3:0]      round_q, step_q, next_q;  // The last is the digit to take in next.
  logic            last_step, takes, is_last_round_q;

  assign last_step = step_q + 1'b1 == round_q;
  assign takes     = state_q[Begin] || state_q[Multiply] && step_q == '0;

  always_ff @(posedge clk_i) begin
    state_q[Begin]      <= start_i;
    state_q[Multiply]   <= state_q[Begin] || state_q[Accumulate] && !(last_step && is_last_round_q);
    state_q[Accumulate] <= state_q[Multiply];
    state_q[Reduce]     <= state_q[Accumulate] && last_step && is_last_round_q;
    if (!rst_ni || start_i) state_q[Reduce:Multiply] <= '0;

    if (start_i) next_q <= isovp_pkg::PrimeDigits[32*prime_i +: 4] - 1'b1;
    else if (takes) next_q <= next_q - 1'b1;
    if (takes) is_last_round_q <= next_q == '0;

    if (state_q[Begin]) {round_q, step_q} <= {4'd1, 4'd0};
    else if (state_q[Accumulate]) begin
      round_q <= round_q + 4'(last_step);
      step_q  <= last_step ? '0 : step_q + 1'b1;
    end
  end

  wire  [Bits-1:0]        digits[Lanes], sums[Lanes];
  logic [Bits-1:0]        digit, radix, modulus, carried_q;
  logic [2*Bits-Twos-1:0] product;
  logic [2*Bits-1:0]      total;
  logic                   is_p_q, unused_bits;  // Every digit so far was that of p.

  assign digit       = digits[next_q];
  assign radix       = isovp_pkg::LaneModuli[prime_i*isovp_cgrha_pkg::TableRow +: Bits];
  assign modulus     = state_q[Begin] ? isovp_pkg::TopRadixes[prime_i*Slot +: Bits] : radix;
  assign unused_bits = ^a_i;

  isovp_tiled_product #(
    .XBits(Bits), .YBits(Bits - Twos), .ProductBits(2 * Bits - Twos)
  ) u_product (
    .clk_i,
    .enable_i (state_q[Multiply]),
    .x_i      (sums[step_q]),
    .y_i      (radix[Bits-1:Twos]),
    .product_o(product)
  );

  assign total = ((2 * Bits)'(product) << Twos) + (2 * Bits)'(carried_q);

  wire [Bits-1:0] lows[isovp_pkg::PrimeSlots], highs[isovp_pkg::PrimeSlots];

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    localparam int DigitBits = isovp_pkg::PrimeDigitBits[32*m +: 32];

    assign lows[m]  = Bits'(total[0 +: DigitBits]);
    assign highs[m] = Bits'(total[DigitBits +: DigitBits]);
  end

  logic unused_total;

  assign unused_total = ^total;

  always_ff @(posedge clk_i) begin
    if (takes) begin
      carried_q <= digit;
      is_p_q    <= (state_q[Begin] || is_p_q) && digit + 1'b1 == modulus;
    end else if (state_q[Accumulate]) begin
      carried_q <= highs[prime_i];
    end
  end

  for (genvar k = 0; k < Lanes; k++) begin : g_lane
    localparam int LaneBits = k < isovp_cgrha_pkg::WideLanes ? Bits : isovp_pkg::NarrowBits;

    logic [LaneBits-1:0] digit_q, sum_q;

    always_ff @(posedge clk_i) begin
      if (start_i) digit_q <= a_i[k*Slot +: LaneBits];

      if (k == 0 && state_q[Begin]) begin
        sum_q <= LaneBits'(digit);
      end else if (state_q[Reduce] && is_p_q) begin
        sum_q <= '0;
      end else if (state_q[Accumulate]) begin
        // Digit k is written by step k, and begins as the carry out of round k.
        if (k < Lanes - 1 && step_q == 4'(k)) sum_q <= LaneBits'(lows[prime_i]);
        else if (k > 0 && round_q == 4'(k)) sum_q <= LaneBits'(highs[prime_i]);
      end
    end

    assign digits[k]                = Bits'(digit_q);
    assign sums[k]                  = Bits'(sum_q);
    assign result_o[k*Slot +: Slot] = Slot'(sum_q);
  end

endmodule

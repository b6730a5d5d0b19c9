// Steps 1 and 2 of isovp_field_add, for a prime that is chosen at run time: each lane's plain sum
// or difference, and the carries between the lanes. isovp_lane_correction does step 3.
module isovp_lane_sums #(
  parameter bit  Subtract    = 1'b0,
  parameter bit  DoubleCarry = 1'b1,  // Clear it if the operands cannot cause one.
  parameter int  Latency     = 1,
  parameter int  Interval    = 1,
  localparam int Lanes       = isovp_cgrha_pkg::Lanes,
  localparam int LanesBits   = isovp_cgrha_pkg::LanesBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 valid_i,
  input  logic [LanesBits-1:0]                 a_i,
  input  logic [LanesBits-1:0]                 b_i,
  output logic [LanesBits-1:0]                 plain_o,
  output logic [2*Lanes-1:0]                   carries_o  // Of at least 1; above them, of 2.
);

  localparam int Slot = isovp_cgrha_pkg::Slot;

  // Lanes beyond the prime's digits may say anything, since carries only go up.
  logic [Lanes-1:0] overflows, one_short, two_short, passes_two;
  logic [Lanes-1:0] carries, carries_two, generates;

  assign carries_two = DoubleCarry ? passes_two & ~(passes_two + 1'b1) : '0;
  assign generates   = overflows | two_short & carries_two << 1;
  assign carries     = generates | one_short & ~(generates + (generates | one_short));

  logic [Latency-1:0] live;
  logic               unused_live, unused_padding;

  isovp_valid_chain #(.Stages(Latency)) u_valid (.clk_i, .rst_ni, .valid_i, .live_o(live));

  assign unused_live    = ^live;
  assign unused_padding = ^{a_i, b_i};

  for (genvar k = 0; k < Lanes; k++) begin : g_lane
    localparam int Bits =
        k < isovp_cgrha_pkg::WideLanes ? isovp_pkg::WideBits : isovp_pkg::NarrowBits;

    // The plain results at which the lane carries, and those at which a carry of two goes on.
    wire [Bits:0] moduli[isovp_pkg::PrimeSlots], passers[isovp_pkg::PrimeSlots];

    for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
      localparam logic [Bits:0] Modulus =
          {1'b0, isovp_pkg::LaneModuli[m*isovp_cgrha_pkg::TableRow+k*Slot +: Bits]};
      localparam logic [Bits:0] Largest = k == 0 ? Modulus : Modulus - 1'b1;

      assign moduli[m]  = Modulus;
      assign passers[m] = Subtract ? -Largest : Largest << 1;
    end

    logic [Bits:0] a, b, raw, excess;

    assign a      = {1'b0, a_i[k*Slot +: Bits]};
    assign b      = {1'b0, b_i[k*Slot +: Bits]};
    assign raw    = Subtract ? a - b : a + b;
    assign excess = Subtract ? ~raw : raw - moduli[prime_i];  // Negative unless it carries.

    // Lane 0 takes the wrap unreduced, and so borrows already at zero.
    assign overflows[k]  = !excess[Bits] || Subtract && k == 0 && raw == '0;
    assign one_short[k]  = k > 0 && excess == '1;
    assign two_short[k]  = excess == {{Bits{1'b1}}, 1'b0};
    assign passes_two[k] = raw == passers[prime_i];

    for (genvar tap = 0; tap * Interval < Latency; tap++) begin : g_tap
      logic [Bits+1:0] held_q;

      if (tap == 0) begin : g_first
        always_ff @(posedge clk_i) begin
          if (live[0]) held_q <= {carries_two[k], carries[k], raw[Bits-1:0]};
        end
      end else begin : g_next
        always_ff @(posedge clk_i) if (live[tap*Interval]) held_q <= g_tap[tap-1].held_q;
      end
    end

    logic [Bits-1:0] plain;

    assign {carries_o[Lanes+k], carries_o[k], plain} = g_tap[(Latency-1)/Interval].held_q;
    assign plain_o[k*Slot +: Slot] = Slot'(plain);
  end

endmodule

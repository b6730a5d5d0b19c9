// Step 3 of isovp_field_add, for a prime that is chosen at run time: each lane takes in the carry
// from below, and gives up a modulus for each carry out. When subtracting, read "borrow" for
// "carry".
module isovp_lane_correction #(
  localparam int Lanes     = isovp_cgrha_pkg::Lanes,
  localparam int LanesBits = isovp_cgrha_pkg::LanesBits
) (
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 subtract_i,
  input  logic [LanesBits-1:0]                 plain_i,    // See isovp_lane_sums.
  input  logic [2*Lanes-1:0]                   carries_i,
  output logic [LanesBits-1:0]                 digits_o
);

  localparam int Slot = isovp_cgrha_pkg::Slot;

  logic [Lanes-1:0] some, two;
  logic [3:0]       top;
  logic             unused_padding;

  assign {two, some}    = carries_i;
  assign top            = isovp_pkg::PrimeDigits[32*prime_i +: 4] - 1'b1;
  assign unused_padding = ^plain_i;

  for (genvar k = 0; k < Lanes; k++) begin : g_lane
    localparam int Bits  =
        k < isovp_cgrha_pkg::WideLanes ? isovp_pkg::WideBits : isovp_pkg::NarrowBits;
    localparam int Below = isovp_falu_pkg::max(k - 1, 0);

    wire [Bits-1:0] negated[isovp_pkg::PrimeSlots];

    for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
      assign negated[m] = -isovp_pkg::LaneModuli[m*isovp_cgrha_pkg::TableRow+k*Slot +: Bits];
    end

    logic [1:0]      received;
    logic [Bits-1:0] given, correction, digit;

    // The top carry wraps round.
    assign received = k == 0 ? {1'b0, some[top]} : {two[Below], some[Below] && !two[Below]};
    assign given    = two[k] ? negated[prime_i] << 1 : some[k] ? negated[prime_i] : '0;
    // Moduli that end in two zero bits leave room for the carry, and that saves an adder.
    assign correction = isovp_pkg::CommonTwos >= 2 ? given | Bits'(received)
                                                   : given + Bits'(received);
    assign digit      = plain_i[k*Slot +: Bits] + (subtract_i ? ~correction : correction) +
                        Bits'(subtract_i);

    assign digits_o[k*Slot +: Slot] = Slot'(digit);
  end

endmodule

// R2F: deals the digits of a RAM word, which lie side by side, to the lanes. The others get zero.
module isovp_word_to_lanes (
  input  logic [isovp_pkg::PrimeIndexBits-1:0]  prime_i,
  input  logic [isovp_pkg::ValueBits-1:0]       word_i,
  output logic [isovp_cgrha_pkg::LanesBits-1:0] lanes_o
);

  localparam int Slot = isovp_cgrha_pkg::Slot;

  for (genvar k = 0; k < isovp_cgrha_pkg::Lanes; k++) begin : g_lane
    wire [Slot-1:0] digits[isovp_pkg::PrimeSlots];

    for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
      localparam int DigitBits = isovp_pkg::PrimeDigitBits[32*m +: 32];

      if (k < isovp_pkg::PrimeDigits[32*m +: 32]) begin : g_used
        assign digits[m] = Slot'(word_i[k*DigitBits +: DigitBits]);
      end else begin : g_unused
        assign digits[m] = '0;
      end
    end

    assign lanes_o[k*Slot +: Slot] = digits[prime_i];
  end

endmodule

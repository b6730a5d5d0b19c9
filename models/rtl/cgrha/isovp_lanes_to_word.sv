// F2R: lays the prime's digits side by side in a RAM word, with zeros above them.
module isovp_lanes_to_word (
  input  logic [isovp_pkg::PrimeIndexBits-1:0]  prime_i,
  input  logic [isovp_cgrha_pkg::LanesBits-1:0] lanes_i,
  output logic [isovp_pkg::ValueBits-1:0]       word_o
);

  wire [isovp_pkg::ValueBits-1:0] words[isovp_pkg::PrimeSlots];

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    localparam int Digits    = isovp_pkg::PrimeDigits[32*m +: 32];
    localparam int DigitBits = isovp_pkg::PrimeDigitBits[32*m +: 32];

    wire [Digits*DigitBits-1:0] digits;

    for (genvar k = 0; k < Digits; k++) begin : g_digit
      assign digits[k*DigitBits +: DigitBits] = lanes_i[k*isovp_cgrha_pkg::Slot +: DigitBits];
    end

    assign words[m] = (isovp_pkg::ValueBits)'(digits);
  end

  logic unused_padding;

  assign word_o         = words[prime_i];
  assign unused_padding = ^lanes_i;

endmodule

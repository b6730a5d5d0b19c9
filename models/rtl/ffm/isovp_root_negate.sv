// p - value_i if negate_i is set, for digits {top, middle, low} of p = 2 R^2 - 1. No digit borrows:
// Equation 8 of Liu, Ni, Liu, Liu and O'Neill.
module isovp_root_negate #(
  localparam int Bits = isovp_pkg::FfmDivisorBits
) (
  input  logic            negate_i,
  input  logic [2*Bits:0] value_i,
  output logic [2*Bits:0] value_o
);

  localparam logic [Bits-1:0] Largest = Bits'(isovp_pkg::FfmDivisor) - 1'b1;

  assign value_o = !negate_i ? value_i :
      {!value_i[2*Bits], Largest - value_i[Bits +: Bits], Largest - value_i[0 +: Bits]};

endmodule

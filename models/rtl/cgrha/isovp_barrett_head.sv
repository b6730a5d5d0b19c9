// The bits of a dividend from which Barrett's quotient is estimated: all but those below the
// prime's shift, which is two less than the length of its shortest modulus.
module isovp_barrett_head #(
  parameter int Bits     = 132,
  parameter int HeadBits = 72
) (
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic [Bits-1:0]                      s_i,
  output logic [HeadBits-1:0]                  head_o
);

  wire [HeadBits-1:0] heads[isovp_pkg::PrimeSlots];

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    logic [Bits-1:0] shifted;
    logic            unused_top;

    assign shifted    = s_i >> isovp_pkg::PrimeShifts[32*m +: 32];
    assign heads[m]   = HeadBits'(shifted);
    assign unused_top = ^shifted;
  end

  assign head_o = heads[prime_i];

endmodule

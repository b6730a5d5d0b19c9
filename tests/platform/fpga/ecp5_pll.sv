// A stand-in for the PLL of isovp_ulx3s, enough to lint and simulate it. The clock passes through
// unchanged.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED

module EHXPLLL #(
  parameter int CLKI_DIV = 1, CLKFB_DIV = 1, CLKOP_DIV = 1, CLKOP_CPHASE = 0,
  parameter     CLKOP_ENABLE = "", FEEDBK_PATH = ""
) (
  input  logic CLKI, CLKFB, RST, STDBY, PLLWAKESYNC, ENCLKOP,
  input  logic PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
  output logic CLKOP, LOCK
);
  assign CLKOP = CLKI;
  assign LOCK  = 1'b1;
endmodule

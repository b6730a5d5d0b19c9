// Stand-ins for the primitives of isovp_vc709, enough to lint and simulate it. The clock passes
// through unchanged.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED

module IBUFDS (input logic I, IB, output logic O);
  assign O = I;
endmodule

module BUFG (input logic I, output logic O);
  assign O = I;
endmodule

module MMCME2_BASE #(
  parameter real CLKIN1_PERIOD = 0.0, CLKFBOUT_MULT_F = 0.0, CLKOUT0_DIVIDE_F = 0.0
) (
  input  logic CLKIN1, RST, PWRDWN, CLKFBIN,
  output logic CLKFBOUT, CLKOUT0, LOCKED
);
  assign CLKFBOUT = 1'b0;
  assign CLKOUT0  = CLKIN1;
  assign LOCKED   = !RST;
endmodule

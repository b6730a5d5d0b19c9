// The modular adder or subtractor for digits {top, middle, low} of p = 2 R^2 - 1: the digits' sums,
// their carries, and the wrap. The result follows valid_i by Latency cycles.
module isovp_root_add #(
  parameter bit  Subtract = 1'b0,
  parameter int  Latency  = 3,  // At least 1. More than 3 only delays the result.
  localparam int Bits     = isovp_pkg::FfmDivisorBits
) (
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic            valid_i,
  input  logic [2*Bits:0] a_i,
  input  logic [2*Bits:0] b_i,
  output logic [2*Bits:0] result_o
);

  localparam int SumCycles = Latency >= 3 ? 1 : 0;

  logic [2*Bits:0] b;
  logic [1:0]      top;
  logic [Bits:0]   middle, low;
  logic            has_sums;

  isovp_root_negate u_negate (.negate_i(Subtract), .value_i(b_i), .value_o(b));

  isovp_hold #(.Width(2 * Bits + 4), .Cycles(SumCycles)) u_sums (
    .clk_i,
    .rst_ni,
    .valid_i,
    .data_i ({{1'b0, a_i[2*Bits]} + {1'b0, b[2*Bits]},
              {1'b0, a_i[Bits +: Bits]} + {1'b0, b[Bits +: Bits]},
              {1'b0, a_i[0 +: Bits]} + {1'b0, b[0 +: Bits]}}),
    .valid_o(has_sums),
    .data_o ({top, middle, low})
  );

  isovp_root_carry #(.Latency(Latency - SumCycles)) u_carry (
    .clk_i, .rst_ni, .valid_i(has_sums), .top_i(top), .middle_i(middle), .low_i(low), .result_o
  );

endmodule

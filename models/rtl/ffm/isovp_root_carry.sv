// Passes the carries through top * R^2 + middle * R + low, for p = 2 R^2 - 1 and a value of at most
// 2p. The result is {top, middle, low} with digits below R, so it may be p.
module isovp_root_carry #(
  parameter int  Latency = 2,  // At least 1. With 2, the wrap has a cycle of its own.
  localparam int Bits    = isovp_pkg::FfmDivisorBits
) (
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic            valid_i,
  input  logic [1:0]      top_i,
  input  logic [Bits:0]   middle_i,  // These two are below 2R.
  input  logic [Bits:0]   low_i,
  output logic [2*Bits:0] result_o
);

  localparam logic [Bits:0]   Root    = (Bits + 1)'(isovp_pkg::FfmDivisor);
  localparam logic [Bits-1:0] Largest = Bits'(Root - 1'b1);

  localparam int CarryCycles = Latency >= 2 ? 1 : 0;

  // Step 1: a digit that reaches R gives that up. The top bit of an excess is its sign.
  logic [Bits:0] low_excess, raised_middle, middle_excess;

  assign low_excess    = low_i - Root;
  assign raised_middle = middle_i + (Bits + 1)'(!low_excess[Bits]);
  assign middle_excess = raised_middle - Root;

  logic            has_digits, wraps, top, unused_valid;
  logic [Bits-1:0] middle, low;

  isovp_hold #(.Width(2 * Bits + 2), .Cycles(CarryCycles)) u_digits (
    .clk_i,
    .rst_ni,
    .valid_i,
    .data_i ({top_i + {1'b0, !middle_excess[Bits]},
              middle_excess[Bits] ? raised_middle[Bits-1:0] : middle_excess[Bits-1:0],
              low_excess[Bits] ? low_i[Bits-1:0] : low_excess[Bits-1:0]}),
    .valid_o(has_digits),
    .data_o ({wraps, top, middle, low})
  );

  // Step 2: the top digit's carry is 2 R^2, which is 1.
  logic leaves_low, leaves_middle;

  assign leaves_low    = wraps && low == Largest;
  assign leaves_middle = leaves_low && middle == Largest;

  isovp_hold #(.Width(2 * Bits + 1), .Cycles(Latency - CarryCycles)) u_result (
    .clk_i,
    .rst_ni,
    .valid_i(has_digits),
    .data_i ({top || leaves_middle,
              leaves_middle ? Bits'(0) : middle + Bits'(leaves_low),
              leaves_low ? Bits'(0) : low + Bits'(wraps)}),
    .valid_o(unused_valid),
    .data_o (result_o)
  );

endmodule

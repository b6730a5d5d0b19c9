// The FALU of Tian, Wu, Feng, Zhang and Wang, with their data transformation round it. Its operands
// and results are RAM words in the digits of the prime that prime_i chooses.
//
// A word names a sum or a difference only when it collects one. So both are begun, and they share
// the last step, with each other and with the multiplier.
module isovp_reconfigurable_falu #(
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,

  input  logic                                 valid_i,
  input  logic [ValueBits-1:0]                 a_i,
  input  logic [ValueBits-1:0]                 b_i,
  input  logic                                 flag_i,  // The select unit gives A if set, else B.
  input  logic                                 mul_start_i,
  input  logic                                 convert_start_i,

  input  logic [2:0]                           select_i,
  output logic [ValueBits-1:0]                 result_o  // Combinational from select_i.
);

  localparam int Lanes     = isovp_cgrha_pkg::Lanes;
  localparam int LanesBits = isovp_cgrha_pkg::LanesBits;

  logic [LanesBits-1:0] a, b, sum, difference, product, corrected, converted;
  logic [2*Lanes-1:0]   carries, borrows, product_carries;

  isovp_word_to_lanes u_a (.prime_i, .word_i(a_i), .lanes_o(a));
  isovp_word_to_lanes u_b (.prime_i, .word_i(b_i), .lanes_o(b));

  isovp_lane_sums #(.Subtract(1'b0), .Latency(isovp_pkg::AddLatency)) u_add (
    .clk_i, .rst_ni, .prime_i, .valid_i, .a_i(a), .b_i(b), .plain_o(sum), .carries_o(carries)
  );

  isovp_lane_sums #(.Subtract(1'b1), .Latency(isovp_pkg::AddLatency)) u_sub (
    .clk_i, .rst_ni, .prime_i, .valid_i, .a_i(a), .b_i(b), .plain_o(difference), .carries_o(borrows)
  );

  isovp_reconfigurable_mul u_mul (
    .clk_i, .rst_ni, .prime_i, .valid_i(mul_start_i), .a_i(a), .b_i(b), .plain_o(product),
    .carries_o(product_carries)
  );

  isovp_polynomial_to_integer u_convert (
    .clk_i, .rst_ni, .prime_i, .start_i(convert_start_i), .a_i(a), .result_o(converted)
  );

  // The codes are those of isovp_falu_pkg.
  isovp_lane_correction u_correction (
    .prime_i,
    .subtract_i(select_i[0]),
    .plain_i   (select_i[1] ? product : select_i[0] ? difference : sum),
    .carries_i (select_i[1] ? product_carries : select_i[0] ? borrows : carries),
    .digits_o  (corrected)
  );

  logic [ValueBits-1:0] computed, chosen;
  logic                 unused_valid;

  isovp_lanes_to_word u_result (
    .prime_i, .lanes_i(select_i[1:0] == 2'd3 ? converted : corrected), .word_o(computed)
  );

  isovp_hold #(.Width(ValueBits), .Cycles(isovp_pkg::SelectLatency)) u_select (
    .clk_i, .rst_ni, .valid_i, .data_i(flag_i ? a_i : b_i), .valid_o(unused_valid), .data_o(chosen)
  );

  assign result_o = select_i[2] ? chosen : computed;

endmodule

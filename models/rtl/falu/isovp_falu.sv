// The field arithmetic unit of Tian, Wu and Wang, "High-Speed FPGA Implementation of SIKE Based on
// An Ultra-Low-Latency Modular Multiplier", for p = Radix^Digits / WrapWeight - 1.
//
// No opcode comes with the operands: every unit takes them, and select_i collects one unit's
// result exactly that unit's latency later. The converter's is Digits * (Digits - 1) + 3.
//
// Digit k of a value is [k*DigitBits +: DigitBits]. Operands and results are lazy: digit 0 is at
// most the radix, the top digit is below Radix / WrapWeight, the others are below the radix, and
// the value is at most p.
module isovp_falu #(
  parameter int           Digits        = 12,
  parameter int           DigitBits     = 63,  // The bit length of the radix.
  parameter logic [127:0] Radix         = isovp_falu_pkg::DefaultRadix,
  parameter int           WrapWeight    = 3,   // The paper's 1/f'.
  parameter int           MulLatency    = 16,  // At least 15.
  parameter int           AddLatency    = 3,   // At least 1; the subtractor's too.
  parameter int           SelectLatency = 1    // At least 1.
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,           // Synchronous.

  input  logic                        valid_i,
  input  logic [Digits*DigitBits-1:0] a_i,
  input  logic [Digits*DigitBits-1:0] b_i,
  input  logic                        flag_i,           // The select unit gives A if set, else B.
  input  logic                        convert_start_i,  // Converts A; ignored without valid_i.
  input  logic                        convert_reset_i,  // Abandons a conversion.

  input  logic [2:0]                  select_i,
  output logic [Digits*DigitBits-1:0] result_o          // Combinational from select_i.
);

  localparam int Width = Digits * DigitBits;

  logic [Width-1:0] sum, difference, product, converted, chosen;

  isovp_field_add #(
    .Digits(Digits), .DigitBits(DigitBits), .Radix(Radix), .WrapWeight(WrapWeight),
    .Subtract(1'b0), .Latency(AddLatency)
  ) u_add (
    .clk_i, .rst_ni, .valid_i, .a_i, .b_i, .result_o(sum)
  );

  isovp_field_add #(
    .Digits(Digits), .DigitBits(DigitBits), .Radix(Radix), .WrapWeight(WrapWeight),
    .Subtract(1'b1), .Latency(AddLatency)
  ) u_sub (
    .clk_i, .rst_ni, .valid_i, .a_i, .b_i, .result_o(difference)
  );

  isovp_field_mul #(
    .Digits(Digits), .DigitBits(DigitBits), .Radix(Radix), .WrapWeight(WrapWeight),
    .Latency(MulLatency)
  ) u_mul (
    .clk_i, .rst_ni, .valid_i, .a_i, .b_i, .result_o(product)
  );

  isovp_converter #(
    .Digits(Digits), .DigitBits(DigitBits), .Radix(Radix), .WrapWeight(WrapWeight)
  ) u_convert (
    .clk_i,
    .rst_ni,
    .start_i  (valid_i && convert_start_i),
    .abandon_i(convert_reset_i),
    .a_i,
    .result_o (converted)
  );

  logic [SelectLatency-1:0] select_live;

  isovp_valid_chain #(.Stages(SelectLatency)) u_select_valid (
    .clk_i, .rst_ni, .valid_i, .live_o(select_live)
  );

  isovp_delay #(.Width(Width), .Cycles(SelectLatency)) u_select (
    .clk_i, .enable_i(|select_live), .data_i(flag_i ? a_i : b_i), .data_o(chosen)
  );

  always_comb begin
    case (select_i)
      isovp_falu_pkg::SelectAdd:     result_o = sum;
      isovp_falu_pkg::SelectSub:     result_o = difference;
      isovp_falu_pkg::SelectMul:     result_o = product;
      isovp_falu_pkg::SelectConvert: result_o = converted;
      default:                       result_o = chosen;  // Sequencer words write nothing.
    endcase
  end

endmodule

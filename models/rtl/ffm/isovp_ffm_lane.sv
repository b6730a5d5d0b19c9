// The units of one issue lane of `effm`, `ffm1` or `ffm2`. No opcode comes with the operands: the
// adders and the select unit take them all, the other units those that they are started on, and
// select_i collects one result exactly that unit's latency later.
//
// The codes count up through what the lane has of: sum, difference, product, conversion, selection.
module isovp_ffm_lane #(
  parameter bit  IsFirst   = 1'b1,  // Only the first has a multiplier and a converter.
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,

  input  logic                 valid_i,
  input  logic [ValueBits-1:0] a_i,
  input  logic [ValueBits-1:0] b_i,
  input  logic                 flag_i,  // The select unit gives A if set, else B.
  input  logic                 mul_start_i,
  input  logic                 convert_start_i,

  input  logic [2:0]           select_i,
  output logic [ValueBits-1:0] result_o  // Combinational from select_i.
);

  localparam int PrimeBits = isovp_pkg::PrimeBits;
  localparam int RootBits  = isovp_pkg::FfmDivisorBits;
  localparam bit HasDigits = isovp_pkg::Ffm != isovp_pkg::Ffm2;

  // The units take an element without the RAM word's padding.
  localparam int Bits = HasDigits ? 2 * RootBits + 1 : PrimeBits;

  logic [Bits-1:0]      a, b, sum, difference, product, element;
  logic [PrimeBits-1:0] converted;
  logic [ValueBits-1:0] padded, chosen;

  if (HasDigits) begin : g_digits
    // Each digit has whole limbs.
    localparam int Slot = isovp_pkg::Digits / 2 * isovp_pkg::DigitBits;

    assign a      = {a_i[2*Slot], a_i[Slot +: RootBits], a_i[0 +: RootBits]};
    assign b      = {b_i[2*Slot], b_i[Slot +: RootBits], b_i[0 +: RootBits]};
    assign padded = ValueBits'({element[2*RootBits], Slot'(element[RootBits +: RootBits]),
                                Slot'(element[0 +: RootBits])});

    isovp_root_add #(.Subtract(1'b0), .Latency(isovp_pkg::AddLatency)) u_ffm_add (
      .clk_i, .rst_ni, .valid_i, .a_i(a), .b_i(b), .result_o(sum)
    );

    isovp_root_add #(.Subtract(1'b1), .Latency(isovp_pkg::AddLatency)) u_ffm_sub (
      .clk_i, .rst_ni, .valid_i, .a_i(a), .b_i(b), .result_o(difference)
    );

    if (IsFirst) begin : g_first
      isovp_root_mul #(.Negates(isovp_pkg::Ffm == isovp_pkg::Ffm1)) u_ffm_mul (
        .clk_i, .rst_ni, .valid_i(mul_start_i), .a_i(a), .b_i(b), .result_o(product)
      );

      isovp_root_converter #(.Latency(isovp_pkg::ConvertLatency)) u_ffm_convert (
        .clk_i, .start_i(convert_start_i), .a_i(a), .result_o(converted)
      );
    end
  end else begin : g_binary
    localparam logic [Bits-1:0] Prime = Bits'(isovp_pkg::Prime);

    assign a      = a_i[Bits-1:0];
    assign b      = b_i[Bits-1:0];
    assign padded = ValueBits'(element);

    isovp_mont_add #(
      .Bits(Bits), .Prime(Prime), .Subtract(1'b0), .Latency(isovp_pkg::AddLatency)
    ) u_ffm_add (
      .clk_i, .rst_ni, .valid_i, .a_i(a), .b_i(b), .result_o(sum)
    );

    isovp_mont_add #(
      .Bits(Bits), .Prime(Prime), .Subtract(1'b1), .Latency(isovp_pkg::AddLatency)
    ) u_ffm_sub (
      .clk_i, .rst_ni, .valid_i, .a_i(a), .b_i(b), .result_o(difference)
    );

    if (IsFirst) begin : g_first
      logic unused_valid;

      isovp_ffm2_mul u_ffm_mul (
        .clk_i, .rst_ni, .valid_i(mul_start_i), .a_i(a), .b_i(b), .result_o(product)
      );

      // An element is a reduced binary integer already.
      isovp_hold #(.Width(Bits), .Cycles(isovp_pkg::ConvertLatency)) u_ffm_convert (
        .clk_i, .rst_ni, .valid_i(convert_start_i), .data_i(a), .valid_o(unused_valid),
        .data_o(converted)
      );
    end
  end

  if (!IsFirst) begin : g_further
    logic unused_starts;

    assign unused_starts        = mul_start_i ^ convert_start_i;
    assign {product, converted} = '0;
  end

  logic unused_chosen;

  isovp_hold #(.Width(ValueBits), .Cycles(isovp_pkg::SelectLatency)) u_select (
    .clk_i, .rst_ni, .valid_i, .data_i(flag_i ? a_i : b_i), .valid_o(unused_chosen), .data_o(chosen)
  );

  // A word with another code is illegal, and writes nothing.
  assign element  = select_i[1] ? product : select_i[0] ? difference : sum;
  assign result_o = select_i[IsFirst ? 2 : 1] ? chosen :
                    select_i[1:0] == 2'd3 ? ValueBits'(converted) : padded;

endmodule

// The last step of a reduction by a modulus that is chosen at run time; see isovp_barrett. The low
// CommonTwos bits are zero in every modulus, and so bypass the subtraction.
module isovp_barrett_finish #(
  parameter int  Bits         = 63,  // Of the lane.
  parameter int  QuotientBits = 71,
  localparam int Twos         = isovp_pkg::CommonTwos,
  localparam int RestBits     = Bits - Twos + 1
) (
  input  logic                    clk_i,
  input  logic                    enable_i,
  input  logic                    is_narrow_i,  // multiple_i has only a narrow lane's bits.
  input  logic [Bits-1:0]         modulus_i,
  input  logic [Bits:0]           s_i,          // The dividend's low bits.
  input  logic [QuotientBits-1:0] estimate_i,   // The quotient, or one less.
  input  logic [RestBits-1:0]     multiple_i,   // The low bits of that times the shifted modulus.
  output logic [QuotientBits-1:0] quotient_o,
  output logic [Bits-1:0]         remainder_o
);

  localparam int NarrowRest = isovp_pkg::NarrowBits - Twos + 1;

  localparam logic [RestBits-1:0] NarrowMask = ~({RestBits{1'b1}} << NarrowRest);
  localparam logic [Bits-1:0]     BypassMask = ~({Bits{1'b1}} << Twos);

  logic [RestBits-1:0] rest, excess;
  logic                is_exact;

  assign rest     = s_i[Bits:Twos] - multiple_i & (is_narrow_i ? NarrowMask : '1);
  assign excess   = rest - {1'b0, modulus_i[Bits-1:Twos]};
  assign is_exact = excess[RestBits-1];

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      quotient_o  <= is_exact ? estimate_i : estimate_i + 1'b1;
      remainder_o <= (is_exact ? Bits'(rest[RestBits-2:0]) : Bits'(excess[RestBits-2:0])) << Twos |
                     s_i[Bits-1:0] & BypassMask;
    end
  end

  logic unused_zeros;

  assign unused_zeros = ^modulus_i;

endmodule

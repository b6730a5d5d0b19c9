// From digits {top, middle, low} of p = 2 R^2 - 1 to the fully reduced binary integer, which is
// (top * R + middle) * R + low. R is 2^Twos * Odd, so only Odd needs a product. That takes a slice
// of the other factor in each cycle, by Horner's rule.
//
// The result is there Latency cycles after start_i, and stays until the next.
module isovp_root_converter #(
  parameter int  Latency = 7,  // At least 3.
  localparam int Bits    = isovp_pkg::FfmDivisorBits,
  localparam int Long    = isovp_pkg::PrimeBits
) (
  input  logic            clk_i,
  input  logic            start_i,
  input  logic [2*Bits:0] a_i,
  output logic [Long-1:0] result_o
);

  localparam int Twos        = isovp_pkg::FfmTwos;
  localparam int Steps       = Latency - 2;
  localparam int SliceBits   = isovp_falu_pkg::ceil_div(Bits + 1, Steps);
  localparam int FactorBits  = Steps * SliceBits;
  localparam int ProductBits = Long - Twos;

  localparam logic [Bits-1:0]      Root    = Bits'(isovp_pkg::FfmDivisor);
  localparam logic [Bits-1:0]      Largest = Root - 1'b1;
  localparam logic [Bits-Twos-1:0] Odd     = Root[Bits-1:Twos];

  logic [Steps:0]         step_q;  // One bit for each.
  logic [FactorBits-1:0]  factor_q;
  logic [ProductBits-1:0] product_q;
  logic [Bits-1:0]        low_q;
  logic                   is_p_q;

  always_ff @(posedge clk_i) begin
    step_q <= start_i ? 1 : step_q << 1;
    if (start_i) begin
      factor_q  <= FactorBits'(a_i[Bits +: Bits]) + (a_i[2*Bits] ? FactorBits'(Root) : '0);
      product_q <= '0;
      low_q     <= a_i[0 +: Bits];
      is_p_q    <= a_i == {1'b1, Largest, Largest};
    end else if (step_q[Steps-1:0] != '0) begin
      factor_q  <= factor_q << SliceBits;
      product_q <= (product_q << SliceBits) +
                   ProductBits'(factor_q[FactorBits-1 -: SliceBits]) * ProductBits'(Odd);
    end
    if (step_q[Steps]) result_o <= is_p_q ? '0 : {product_q, Twos'(0)} + Long'(low_q);
  end

endmodule

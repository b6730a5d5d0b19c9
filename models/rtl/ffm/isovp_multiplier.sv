// The top of `ffm2-soc`: FFM2 alone, behind the registers of docs/ffm.md.
//
// An access keeps valid_i and its other inputs until ready_o, which comes in its last cycle with
// the answer. One that needs the multiplier idle begins to count its cycles only then.
module isovp_multiplier #(
  localparam int Limbs = (isovp_pkg::PrimeBits + 63) / 64
) (
  input  logic                clk_i,
  input  logic                rst_ni,  // Synchronous; one cycle is enough.

  input  logic                valid_i,
  input  logic                write_i,
  input  logic [31:0]         address_i,
  input  logic [63:0]         data_i,
  output logic                ready_o,
  output logic                error_o,  // There is no such register, or not for that direction.
  output logic [63:0]         data_o,

  // The trace port. In hardware, tie the input low and leave the outputs open.
  input  logic                trace_flip_i,  // Inverts the product's lowest bit.
  output logic                trace_busy_o,
  output logic [64*Limbs-1:0] trace_product_o
);

  localparam int Bits      = isovp_pkg::PrimeBits;
  localparam int LeftBits  = $clog2(isovp_pkg::MulLatency + 1);
  localparam int SpentBits = $clog2(isovp_pkg::AccessCycles + 1);

  logic [31:0] bank;
  logic [4:0]  limb;
  logic        is_limb, tells_limbs, starts, fills_a, fills_b, shows_product;

  assign bank    = {address_i[31:8], 8'd0};
  assign limb    = address_i[7:3];
  assign is_limb = address_i[2:0] == '0 && 32'(limb) < Limbs;

  assign tells_limbs   = !write_i && address_i == isovp_pkg::MultiplierLimbs;
  assign starts        = write_i && address_i == isovp_pkg::MultiplierStart;
  assign fills_a       = write_i && is_limb && bank == isovp_pkg::MultiplierA;
  assign fills_b       = write_i && is_limb && bank == isovp_pkg::MultiplierB;
  assign shows_product = !write_i && is_limb && bank == isovp_pkg::MultiplierProduct;
  assign error_o       = !(tells_limbs || starts || fills_a || fills_b || shows_product);

  logic [LeftBits-1:0]  left_q;   // Of the product's cycles.
  logic [SpentBits-1:0] spent_q;  // Of the access's.
  logic                 proceeds, has_product_q;

  assign trace_busy_o = left_q != '0;
  assign proceeds     = valid_i && !(trace_busy_o && (starts || shows_product));
  assign ready_o      = proceeds && spent_q == SpentBits'(isovp_pkg::AccessCycles - 1);

  logic [64*Limbs-1:0] a_q, b_q;
  logic [Bits-1:0]     product;
  logic                unused_padding;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {left_q, spent_q, has_product_q, a_q, b_q} <= '0;
    end else begin
      spent_q <= proceeds && !ready_o ? spent_q + 1'b1 : '0;
      if (ready_o && starts) {left_q, has_product_q} <= {LeftBits'(isovp_pkg::MulLatency), 1'b1};
      else if (trace_busy_o) left_q <= left_q - 1'b1;
      for (int k = 0; k < Limbs; k = k + 1) begin
        if (ready_o && fills_a && limb == 5'(k)) a_q[64*k +: 64] <= data_i;
        if (ready_o && fills_b && limb == 5'(k)) b_q[64*k +: 64] <= data_i;
      end
    end
  end

  isovp_ffm2_mul u_ffm_mul (
    .clk_i,
    .rst_ni,
    .valid_i (ready_o && starts),
    .a_i     (a_q[Bits-1:0]),
    .b_i     (b_q[Bits-1:0]),
    .result_o(product)
  );

  logic [32*64-1:0] shown;

  assign trace_product_o = (64 * Limbs)'(product) ^ (64 * Limbs)'(trace_flip_i);
  assign shown           = (32 * 64)'(trace_product_o);
  assign data_o          = tells_limbs ? 64'(Limbs) : has_product_q ? shown[64*limb +: 64] : '0;
  assign unused_padding  = ^{a_q, b_q};

endmodule

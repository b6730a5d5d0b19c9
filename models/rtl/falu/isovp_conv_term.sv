// One Karatsuba term of every raw coefficient, two cycles after live_i[0].
//
// For limbs i < j the term of a product h * v is (h_i - h_j)(v_j - v_i), and for i = j it is
// h_i v_i: one DSP48 either way. What remains of the fast convolution (see isovp_conv_split) is
// linear, so it is applied to the terms as they are, on short adders.
module isovp_conv_term #(
  parameter int Digits    = 12,
  parameter int LimbBits  = 17,
  parameter int TermBits  = 40,
  parameter bit Diagonal  = 1'b0,  // Whether i = j.
  localparam int Products = isovp_falu_pkg::product_count(Digits),
  localparam int SlotBits = isovp_falu_pkg::SlotBits
) (
  input  logic                         clk_i,
  input  logic [1:0]                   live_i,   // Bit k: operands came k cycles ago.
  input  logic [Products*SlotBits-1:0] h_low_i,  // Limb i of each product, one to a slot.
  input  logic [Products*SlotBits-1:0] v_low_i,
  input  logic [Products*SlotBits-1:0] h_high_i, // Limb j.
  input  logic [Products*SlotBits-1:0] v_high_i,
  output logic [Digits*TermBits-1:0]   terms_o   // Signed; lane k is [k*TermBits +: TermBits].
);

  localparam int Levels = isovp_falu_pkg::level_count(Digits);
  localparam int HBits  = LimbBits + 1;
  localparam int VBits  = LimbBits + 2;  // The top limb of v can be negative.

  for (genvar l = 0; l <= Levels; l++) begin : g_level
    localparam int Blocks = isovp_falu_pkg::block_count(Digits, l);
    localparam int Size   = isovp_falu_pkg::block_size(Digits, l);
    // An entry is a sum of Size products.
    localparam int Bits   = TermBits - $clog2(Digits) + $clog2(Size);

    wire signed [Bits-1:0] c[Blocks*Size];

    if (l == Levels) begin : g_multiply  // Stage 1.
      for (genvar k = 0; k < Products; k++) begin : g_product
        localparam int Slot = k * SlotBits;

        logic signed [HBits-1:0] h;
        logic signed [VBits-1:0] v;
        logic signed [Bits-1:0]  product_q;

        assign h = HBits'(h_low_i[Slot +: SlotBits] - (Diagonal ? '0 : h_high_i[Slot +: SlotBits]));
        assign v = VBits'(v_high_i[Slot +: SlotBits] - (Diagonal ? '0 : v_low_i[Slot +: SlotBits]));

        always_ff @(posedge clk_i) if (live_i[0]) product_q <= h * v;
        assign c[k] = product_q;
      end
    end else begin : g_merge  // Stage 2.
      localparam int Part  = isovp_falu_pkg::block_size(Digits, l + 1);
      localparam int Ways  = Size / Part;
      localparam int Pairs = isovp_falu_pkg::pair_count(Ways);

      for (genvar k = 0; k < Blocks * Size; k++) begin : g_entry
        localparam int Block = k / Size;
        localparam int Row   = k % Size / Part;

        // Row i adds the children (i, j) for j >= i, and subtracts those for j < i.
        for (genvar j = 0; j < Ways; j++) begin : g_term
          localparam int Child = Block * Pairs + isovp_falu_pkg::pair_index(Row, j);

          logic signed [Bits-1:0] term, sum;

          assign term = Bits'(g_level[l+1].c[Child*Part+k%Part]);
          if (j == Ways - 1) begin : g_first
            assign sum = term;
          end else begin : g_next
            assign sum = j >= Row ? g_term[j+1].sum + term : g_term[j+1].sum - term;
          end
        end
        assign c[k] = g_term[0].sum;
      end
    end
  end

  for (genvar k = 0; k < Digits; k++) begin : g_lane
    always_ff @(posedge clk_i) if (live_i[1]) terms_o[k*TermBits +: TermBits] <= g_level[0].c[k];
  end

endmodule

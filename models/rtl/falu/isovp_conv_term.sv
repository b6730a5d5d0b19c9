// One Karatsuba term of every raw coefficient, three cycles after live_i[0].
//
// For limbs i < j the term of a product h * v is (h_i - h_j)(v_j - v_i), and for i = j it is
// h_i v_i: one DSP48 either way. What remains of the fast convolution (see isovp_conv_split) is
// linear, so it is applied to the terms as they are, on short adders.
module isovp_conv_term #(
  parameter int Digits    = 12,
  parameter int LimbBits  = 17,
  parameter int TermBits  = 40,
  parameter bit Diagonal  = 1'b0,  // Whether i = j.
  localparam int Levels   = isovp_falu_pkg::level_count(Digits),
  localparam int Products = isovp_falu_pkg::block_count(Digits, Levels),
  localparam int SlotBits = isovp_falu_pkg::SlotBits
) (
  input  logic                         clk_i,
  input  logic [2:0]                   live_i,   // Bit k: operands came k cycles ago.
  input  logic [Products*SlotBits-1:0] h_low_i,  // Limb i of each product, one to a slot.
  input  logic [Products*SlotBits-1:0] v_low_i,
  input  logic [Products*SlotBits-1:0] h_high_i, // Limb j.
  input  logic [Products*SlotBits-1:0] v_high_i,
  output logic [Digits*TermBits-1:0]   terms_o   // Signed; lane k is [k*TermBits +: TermBits].
);

  localparam int HBits = LimbBits + 1;
  localparam int VBits = LimbBits + 2;  // The top limb of v can be negative.

  for (genvar l = 0; l <= Levels; l++) begin : g_level
    localparam int Blocks = isovp_falu_pkg::block_count(Digits, l);
    localparam int Size   = isovp_falu_pkg::block_size(Digits, l);

    for (genvar k = 0; k < Blocks * Size; k++) begin : g_c
      logic [TermBits-1:0] value;

      if (l == Levels) begin : g_multiply  // Stage 1.
        localparam int Slot = k * SlotBits;

        logic signed [HBits-1:0] h;
        logic signed [VBits-1:0] v;

        assign h = HBits'(h_low_i[Slot +: SlotBits] - (Diagonal ? '0 : h_high_i[Slot +: SlotBits]));
        assign v = VBits'(v_high_i[Slot +: SlotBits] - (Diagonal ? '0 : v_low_i[Slot +: SlotBits]));

        always_ff @(posedge clk_i) if (live_i[0]) value <= h * v;
      end else begin : g_merge
        localparam int Part  = isovp_falu_pkg::block_size(Digits, l + 1);
        localparam int Ways  = Size / Part;
        localparam int First = k / Size * isovp_falu_pkg::pair_count(Ways);  // The first child.
        localparam int I     = k % Size / Part;

        // Row I adds the children (I, j) for j >= I, and subtracts the children (j, I) for j < I.
        for (genvar j = 0; j < Ways; j++) begin : g_term
          localparam int Child = First + isovp_falu_pkg::pair_index(I, j);

          logic [TermBits-1:0] term, sum;

          assign term = g_level[l+1].g_c[Child*Part+k%Part].value;
          if (j == Ways - 1) begin : g_first
            assign sum = term;
          end else begin : g_next
            assign sum = j >= I ? g_term[j+1].sum + term : g_term[j+1].sum - term;
          end
        end

        // The innermost level has the largest factor, and has stage 2 to itself.
        if (Part == 1) begin : g_stage_2
          always_ff @(posedge clk_i) if (live_i[1]) value <= g_term[0].sum;
        end else begin : g_stage_3
          assign value = g_term[0].sum;
        end
      end
    end
  end

  for (genvar k = 0; k < Digits; k++) begin : g_lane
    always_ff @(posedge clk_i) begin
      if (live_i[2]) terms_o[k*TermBits +: TermBits] <= g_level[0].g_c[k].value;
    end
  end

endmodule

// The front of the fast convolution: from two field elements to the operands of its coefficient
// products, cut into limbs. They follow live_i[0] by two cycles.
//
// The fold comes first, while the numbers are narrow. With n digits, let h be a_1 .. a_(n-1) times
// the wrap weight, followed by a_0 .. a_(n-1), and let v be b reversed. The raw coefficients are
// then a Hankel matrix times a vector, c_i = sum_j h_(i+j) v_j, and
//
//   c_i = (sum_j h_(i+j)) v_i + sum_(j != i) h_(i+j) (v_j - v_i).
//
// Rows i and j need the same product h_(i+j) (v_j - v_i), with opposite signs, so there is one
// product for each pair i <= j. The identity holds for blocks too, and is applied once per prime
// factor of n. isovp_conv_term forms the products and undoes the levels.
module isovp_conv_split #(
  parameter int Digits     = 12,
  parameter int DigitBits  = 63,
  parameter int WrapWeight = 3,
  parameter int Limbs      = 4,   // Together wide enough for any operand.
  parameter int LimbBits   = 17,
  localparam int Products  = isovp_falu_pkg::product_count(Digits),
  localparam int SlotBits  = isovp_falu_pkg::SlotBits
) (
  input  logic                               clk_i,
  input  logic [1:0]                         live_i,  // Bit k: operands came k cycles ago.
  input  logic [Digits*DigitBits-1:0]        a_i,     // Digit k is [k*DigitBits +: DigitBits].
  input  logic [Digits*DigitBits-1:0]        b_i,
  // Limb l of product k is in slot l*Products + k. Only the top limb of v can be negative.
  output logic [Limbs*Products*SlotBits-1:0] h_o,
  output logic [Limbs*Products*SlotBits-1:0] v_o
);

  localparam int Levels      = isovp_falu_pkg::level_count(Digits);
  localparam int OperandBits = Limbs * LimbBits;
  localparam int FoldedBits  = DigitBits + $clog2(WrapWeight);

  for (genvar l = 0; l <= Levels; l++) begin : g_level
    localparam int Blocks  = isovp_falu_pkg::block_count(Digits, l);
    localparam int Size    = isovp_falu_pkg::block_size(Digits, l);
    localparam int Entries = 2 * Size - 1;  // Of a Hankel matrix.
    localparam int HBits   = isovp_falu_pkg::min(FoldedBits + $clog2(Digits / Size), OperandBits);
    localparam int VBits   = DigitBits + isovp_falu_pkg::max(l, 1);

    wire        [HBits-1:0] h[Blocks*Entries];
    wire signed [VBits-1:0] v[Blocks*Size];

    if (l == 0) begin : g_fold  // Stage 1.
      for (genvar k = 0; k < Digits; k++) begin : g_digit
        logic [DigitBits-1:0] a_q, b_q;

        always_ff @(posedge clk_i) begin
          if (live_i[0]) begin
            a_q <= a_i[k*DigitBits +: DigitBits];
            b_q <= b_i[k*DigitBits +: DigitBits];
          end
        end
        assign h[Digits-1+k] = HBits'(a_q);
        assign v[Digits-1-k] = VBits'(b_q);

        if (k > 0) begin : g_wrapped
          logic [HBits-1:0] weighted_q;

          // Shifts and additions, because a product would be given DSP48s.
          function automatic logic [HBits-1:0] weigh(input logic [DigitBits-1:0] digit);
            weigh = '0;
            for (int s = 0; s <= $clog2(WrapWeight); s++) begin
              if (WrapWeight[s]) weigh = weigh + (HBits'(digit) << s);
            end
          endfunction

          always_ff @(posedge clk_i) begin
            if (live_i[0]) weighted_q <= weigh(a_i[k*DigitBits +: DigitBits]);
          end
          assign h[k-1] = weighted_q;
        end
      end
    end else begin : g_split  // Stage 2.
      localparam int Ways  = isovp_falu_pkg::block_size(Digits, l - 1) / Size;
      localparam int Pairs = isovp_falu_pkg::pair_count(Ways);

      for (genvar p = 0; p < Blocks / Pairs; p++) begin : g_parent
        localparam int H = p * (2 * Ways * Size - 1);  // Where the parent's h and v begin.
        localparam int V = p * Ways * Size;

        // The sums along the rows of blocks. Neighbouring rows overlap, and share them.
        wire [HBits-1:0] row_sum[(Ways+1)*Size-1];

        for (genvar e = 0; e < (Ways + 1) * Size - 1; e++) begin : g_row_sum
          for (genvar j = 0; j < Ways; j++) begin : g_term
            logic [HBits-1:0] sum;
            if (j == 0) begin : g_first
              assign sum = HBits'(g_level[l-1].h[H+e]);
            end else begin : g_next
              assign sum = g_term[j-1].sum + HBits'(g_level[l-1].h[H+j*Size+e]);
            end
          end
          assign row_sum[e] = g_term[Ways-1].sum;
        end

        for (genvar j = 0; j < Ways; j++) begin : g_j
          for (genvar i = 0; i <= j; i++) begin : g_i
            localparam int Child = p * Pairs + isovp_falu_pkg::pair_index(i, j);

            for (genvar e = 0; e < Entries; e++) begin : g_h
              assign h[Child*Entries+e] =
                  i == j ? row_sum[i*Size+e] : HBits'(g_level[l-1].h[H+(i+j)*Size+e]);
            end
            for (genvar e = 0; e < Size; e++) begin : g_v
              assign v[Child*Size+e] =
                  i == j ? VBits'(g_level[l-1].v[V+j*Size+e])
                         : VBits'(g_level[l-1].v[V+j*Size+e]) - VBits'(g_level[l-1].v[V+i*Size+e]);
            end
          end
        end
      end
    end
  end

  for (genvar k = 0; k < Products; k++) begin : g_product
    logic [OperandBits-1:0] h, v;

    assign h = OperandBits'(g_level[Levels].h[k]);
    assign v = OperandBits'(g_level[Levels].v[k]);

    for (genvar l = 0; l < Limbs; l++) begin : g_limb
      localparam int Slot = (l * Products + k) * SlotBits;

      logic negative;
      assign negative = l == Limbs - 1 && v[OperandBits-1];

      always_ff @(posedge clk_i) begin
        if (live_i[1]) begin
          h_o[Slot +: SlotBits] <= SlotBits'(h[l*LimbBits +: LimbBits]);
          v_o[Slot +: SlotBits] <= {{SlotBits - LimbBits{negative}}, v[l*LimbBits +: LimbBits]};
        end
      end
    end
  end

endmodule

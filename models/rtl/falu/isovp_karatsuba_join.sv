// One raw coefficient from its Karatsuba terms, two cycles after live_i[0].
//
// With T_ii = h_i v_i and T_ij = (h_i - h_j)(v_j - v_i), the cross products h_i v_j + h_j v_i are
// T_ij + T_ii + T_jj. So column c, of weight 2^(c*LimbBits), is the sum of every T_ij with
// i < j = c - i, and of every T_ii for which limb c - i exists.
module isovp_karatsuba_join #(
  parameter int Limbs    = 4,
  parameter int LimbBits = 17,
  parameter int TermBits = 40,
  parameter int RawBits  = 132,
  localparam int Terms   = isovp_falu_pkg::pair_count(Limbs)
) (
  input  logic                      clk_i,
  input  logic [1:0]                live_i,   // Bit k: terms came k cycles ago.
  input  logic [Terms*TermBits-1:0] terms_i,  // Signed, in the order of pair_index().
  output logic [RawBits-1:0]        raw_o
);

  localparam int ColumnBits = TermBits + $clog2(Limbs + Limbs / 2);
  localparam int SliceStep  = 2 * LimbBits;
  localparam int SliceBits  = ColumnBits + LimbBits + 1;

  wire [ColumnBits-1:0] term[Terms] /* verilator split_var */;

  for (genvar t = 0; t < Terms; t++) begin : g_term
    assign term[t] = ColumnBits'($signed(terms_i[t*TermBits +: TermBits]));
  end

  // The last column is empty; it is there to complete a slice.
  for (genvar c = 0; c < 2 * Limbs; c++) begin : g_column
    logic signed [ColumnBits-1:0] total;

    for (genvar i = 0; i <= Limbs; i++) begin : g_limb
      localparam int J = c - i;

      logic [ColumnBits-1:0] sum;  // Over this limb and those above it.

      if (i == Limbs) begin : g_first
        assign sum = '0;
      end else if (J >= 0 && J < Limbs) begin : g_next
        localparam int Square = isovp_falu_pkg::pair_index(i, i);
        localparam int Cross  = isovp_falu_pkg::pair_index(i, J);

        assign sum = g_limb[i+1].sum + term[Square] + (i < J ? term[Cross] : '0);
      end else begin : g_absent
        assign sum = g_limb[i+1].sum;
      end
    end

    assign total = g_limb[0].sum;
  end

  for (genvar s = 0; s < Limbs; s++) begin : g_slice
    // Nothing is computed above the coefficient's width.
    localparam int Bits    = isovp_falu_pkg::min(SliceBits, RawBits - s * SliceStep);
    localparam int OwnBits = isovp_falu_pkg::min(SliceStep, Bits);

    logic signed [Bits-1:0] slice_q, carried;

    // Stage 1: two columns make a slice.
    always_ff @(posedge clk_i) begin
      if (live_i[0]) begin
        slice_q <= Bits'(SliceBits'(g_column[2*s].total)
                         + (SliceBits'(g_column[2*s+1].total) <<< LimbBits));
      end
    end

    // Stage 2: each slice takes in what overhangs from the one below.
    if (s == 0) begin : g_first
      assign carried = slice_q;
    end else begin : g_next
      assign carried = slice_q + Bits'(g_slice[s-1].carried >>> SliceStep);
    end

    always_ff @(posedge clk_i) if (live_i[1]) raw_o[s*SliceStep +: OwnBits] <= carried[OwnBits-1:0];
  end

endmodule

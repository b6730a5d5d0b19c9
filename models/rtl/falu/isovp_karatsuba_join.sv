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

  function automatic logic signed [ColumnBits-1:0] column(input logic [Terms*TermBits-1:0] terms,
                                                          input int c);
    column = '0;
    for (int j = 0; j < Limbs; j++) begin
      for (int i = 0; i <= j; i++) begin
        if (i == j ? c >= i && c - i < Limbs : c == i + j) begin
          column = column + ColumnBits'($signed(terms[(j*(j+1)/2+i)*TermBits +: TermBits]));
        end
      end
    end
  endfunction

  for (genvar s = 0; s < Limbs; s++) begin : g_slice
    // Nothing is computed above the coefficient's width.
    localparam int Bits    = isovp_falu_pkg::min(SliceBits, RawBits - s * SliceStep);
    localparam int OwnBits = isovp_falu_pkg::min(SliceStep, Bits);

    logic signed [Bits-1:0] slice_q, carried;

    // Stage 1: two columns make a slice.
    always_ff @(posedge clk_i) begin
      if (live_i[0]) begin
        slice_q <= Bits'(column(terms_i, 2 * s)) + (Bits'(column(terms_i, 2 * s + 1)) <<< LimbBits);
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

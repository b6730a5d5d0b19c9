// Su and Bai's operator, (A*B + C*D) / 2^m mod p: their Algorithm 2. Round i computes
//
//   S = (S >> 64) + q_(i-1) * ((p + 1) >> 128) + b_i * A + d_i * C
//
// where q_i is the low digit of S before it. It takes a batch of the multiplicands in each cycle,
// and sums their products in the next.
//
// The last round has no digit of B left. It uses that multiplier for the algorithm's final step,
// q_i * ((p + 1) >> 64), which so takes no round of its own.
module isovp_sigma #(
  localparam int BatchBits = isovp_pkg::BatchBits,
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                 clk_i,
  input  logic                 begins_i,  // The cycle before round 0.
  input  logic                 active_i,
  input  logic                 first_round_i,
  input  logic                 last_round_i,
  input  logic                 last_batch_i,

  input  logic [BatchBits-1:0] a_i,
  input  logic [63:0]          b_i,
  input  logic [BatchBits-1:0] c_i,
  input  logic [63:0]          d_i,
  input  logic [BatchBits-1:0] late_modulus_i,   // Of (p + 1) >> 128.
  input  logic [BatchBits-1:0] final_modulus_i,  // Of (p + 1) >> 64.

  // From two cycles after the last batch, to the one after the first of the next product.
  output logic [ValueBits-1:0] result_o
);

  localparam int SumBits     = isovp_pkg::Batches * BatchBits;
  localparam int OverlapBits = 66;
  localparam int TotalBits   = BatchBits + OverlapBits;

  logic [63:0]           quotient_q, late_quotient_q;
  logic [BatchBits+63:0] first, second, multiple;

  isovp_product #(.XBits(BatchBits), .YBits(64)) u_first (
    .clk_i,
    .enable_i (active_i),
    .x_i      (last_round_i ? final_modulus_i : a_i),
    .y_i      (last_round_i ? quotient_q : b_i),
    .product_o(first)
  );

  isovp_product #(.XBits(BatchBits), .YBits(64)) u_second (
    .clk_i, .enable_i(active_i), .x_i(c_i), .y_i(d_i), .product_o(second)
  );

  isovp_product #(.XBits(BatchBits), .YBits(64)) u_multiple (
    .clk_i,
    .enable_i (active_i),
    .x_i      (late_modulus_i),
    .y_i      (late_quotient_q),
    .product_o(multiple)
  );

  logic sums_q, first_round_q, last_batch_q;

  always_ff @(posedge clk_i) begin
    {sums_q, first_round_q, last_batch_q} <= {active_i, first_round_i, last_batch_i};
  end

  // S goes round in batches: the old ones leave at the bottom, and the new ones enter at the top.
  logic [SumBits-1:0]     sum_q, turned;
  logic [OverlapBits-1:0] overlap_q, top_q;  // Into the next batch, and beyond the last.
  logic [TotalBits-1:0]   shifted, total;

  assign shifted = first_round_q ? '0 :
                   last_batch_q  ? TotalBits'({top_q, sum_q[BatchBits-1:0]} >> 64)
                                 : TotalBits'(sum_q[64 +: BatchBits]);
  assign total   = TotalBits'(first) + TotalBits'(second) + TotalBits'(multiple) + shifted +
                   TotalBits'(overlap_q);
  assign turned  = {total[BatchBits-1:0], sum_q[SumBits-1:BatchBits]};

  always_ff @(posedge clk_i) begin
    if (sums_q) sum_q <= turned;
    if (last_batch_q) top_q <= total[BatchBits +: OverlapBits];
    overlap_q <= sums_q && !last_batch_q ? total[BatchBits +: OverlapBits] : '0;

    // When a round's last products are formed, its lowest batch has reached place 1.
    if (begins_i) {late_quotient_q, quotient_q} <= '0;
    else if (last_batch_i) {late_quotient_q, quotient_q} <= {quotient_q, turned[BatchBits +: 64]};
  end

  assign result_o = sum_q[ValueBits-1:0];

endmodule

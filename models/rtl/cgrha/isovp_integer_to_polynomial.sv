// From an integer of the host's to the canonical digits of its residue. The paper describes only
// the other way. This borrows the idle FALU: it cuts the integer into chunks that each fit digit 0,
// multiplies each by its power of two from a table, and adds the products up.
//
// A last chunk of zero makes a lazy sum canonical. Its row of the table is p, which must become 0.
module isovp_integer_to_polynomial #(
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,

  input  logic                                 clear_i,  // Begins an integer.
  input  logic                                 limb_valid_i,
  input  logic [3:0]                           limb_index_i,
  input  logic [63:0]                          limb_i,
  input  logic                                 start_i,
  output logic [ValueBits-1:0]                 word_o,   // Once the last sum is in.

  output logic                                 multiplies_o,
  output logic                                 adds_o,
  output logic [ValueBits-1:0]                 a_o,
  output logic [ValueBits-1:0]                 b_o,
  output logic                                 takes_product_o,  // Otherwise the sum.
  input  logic [ValueBits-1:0]                 result_i
);

  localparam int ChunkBits = isovp_pkg::ChunkBits;
  localparam int Chunks    = isovp_pkg::Chunks;  // Without the last.
  localparam int IndexBits = $clog2(Chunks + 1);
  localparam int ProductAt = isovp_pkg::MulLatency;
  localparam int SumAt     = ProductAt + 1 + isovp_pkg::AddLatency;

  logic [SumAt:0]       live;
  logic [IndexBits-1:0] chunk_q;
  logic                 goes_on, unused_live;

  isovp_valid_chain #(.Stages(SumAt + 1)) u_valid (
    .clk_i, .rst_ni, .valid_i(multiplies_o), .live_o(live)
  );

  // The period keeps the products' operands and results out of the way of the sums'.
  assign goes_on         = live[isovp_pkg::ChunkPeriod-1] && chunk_q != IndexBits'(Chunks);
  assign takes_product_o = live[ProductAt];
  assign adds_o          = live[ProductAt+1];
  assign unused_live     = ^live;

  logic [isovp_cgrha_pkg::IntegerBits-1:0] integer_q;
  logic [ValueBits-1:0]                    product_q, sum_q;

  always_ff @(posedge clk_i) begin
    multiplies_o <= rst_ni && (start_i || goes_on);
    if (clear_i) begin
      {integer_q, sum_q, chunk_q} <= '0;
    end else begin
      if (goes_on) chunk_q <= chunk_q + 1'b1;
      if (multiplies_o) integer_q <= integer_q >> ChunkBits;
      for (int k = 0; k < isovp_cgrha_pkg::IntegerBits / 64; k = k + 1) begin
        if (limb_valid_i && limb_index_i == 4'(k)) integer_q[64*k +: 64] <= limb_i;
      end
      if (takes_product_o) product_q <= result_i;
      if (live[SumAt]) sum_q <= result_i;
    end
  end

  wire  [ValueBits-1:0] rows[isovp_pkg::PrimeSlots];
  logic [ValueBits-1:0] row;

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    wire [ValueBits-1:0] weights[Chunks+1];

    for (genvar c = 0; c <= Chunks; c++) begin : g_chunk
      assign weights[c] = isovp_pkg::ChunkWeights[(m*(Chunks+1)+c)*ValueBits +: ValueBits];
    end

    assign rows[m] = weights[chunk_q];
  end

  assign row    = rows[prime_i];
  assign a_o    = adds_o ? sum_q : ValueBits'(integer_q[ChunkBits-1:0]);
  assign b_o    = adds_o ? product_q : row;
  assign word_o = sum_q == row ? '0 : sum_q;

endmodule

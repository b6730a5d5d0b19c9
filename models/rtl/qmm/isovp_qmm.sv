// The quadratic modular multiplier of Su and Bai: two sigma operators side by side, for
//
//   sigma(a0, b0, 2p - a1, b1) + sigma(a0, b1, a1, b0) * i.
//
// It begins as soon as it has row 0 of all its operands, since rows come faster than it uses them.
module isovp_qmm #(
  localparam int RowBits   = isovp_pkg::RowBits,
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  logic                   first_i,  // Row 0 of the first transfer is here.
  input  logic [1:0]             kind_i,   // The `mul` code; counts with first_i.
  input  logic [RowBits-1:0]     a_i,
  input  logic [RowBits-1:0]     b_i,

  output logic                   done_o,   // The result is new; see isovp_sigma.
  output logic [2*ValueBits-1:0] result_o  // The real part is lowest.
);

  localparam int Transfer  = isovp_pkg::TransferCycles;
  localparam int Rows      = isovp_pkg::DataRows;
  localparam int BatchBits = isovp_pkg::BatchBits;
  localparam int Batches   = isovp_pkg::Batches;
  localparam int LastRound = isovp_pkg::MontgomeryDigits;

  logic [Transfer+Rows-1:0] live;
  logic [1:0]               kind, kind_q;
  logic                     is_whole, squares, unused_live;

  isovp_valid_chain #(.Stages(Transfer + Rows)) u_valid (
    .clk_i, .rst_ni, .valid_i(first_i), .live_o(live)
  );

  assign kind        = first_i ? kind_i : kind_q;
  assign is_whole    = kind == isovp_qmm_pkg::WholeProduct;
  assign squares     = kind == isovp_qmm_pkg::WholeSquare;
  assign unused_live = ^live;

  // A square has both parts in one transfer. A product in F_p has imaginary parts of zero.
  logic [Rows*RowBits-1:0] a0_q, a1_q, b0_q, b1_q;

  always_ff @(posedge clk_i) begin
    kind_q <= kind;
    for (int k = 0; k < Rows; k = k + 1) begin
      if (live[k]) begin
        a0_q[k*RowBits +: RowBits] <= a_i;
        b0_q[k*RowBits +: RowBits] <= squares ? a_i : b_i;
        a1_q[k*RowBits +: RowBits] <= squares ? b_i : '0;
        b1_q[k*RowBits +: RowBits] <= squares ? b_i : '0;
      end else if (is_whole && live[Transfer+k]) begin
        a1_q[k*RowBits +: RowBits] <= a_i;
        b1_q[k*RowBits +: RowBits] <= b_i;
      end
    end
  end

  localparam int BatchIndexBits = $clog2(Batches);
  localparam int RoundBits      = $clog2(LastRound + 1);

  logic [BatchIndexBits-1:0] batch_q;
  logic [RoundBits-1:0]      round_q;
  logic                      begins, active_q, last_batch, last_round, ends_q;

  assign begins     = is_whole ? live[Transfer] : first_i;
  assign last_batch = active_q && batch_q == BatchIndexBits'(Batches - 1);
  assign last_round = round_q == RoundBits'(LastRound);

  always_ff @(posedge clk_i) begin
    active_q <= rst_ni && (begins || active_q && !(last_batch && last_round));
    ends_q   <= last_batch && last_round;
    done_o   <= ends_q;
    if (begins) begin
      {round_q, batch_q} <= '0;
    end else if (active_q) begin
      batch_q <= last_batch ? '0 : batch_q + 1'b1;
      round_q <= round_q + RoundBits'(last_batch);
    end
  end

  // Numbers are padded with zeros as far as an index can reach.
  localparam int BatchedBits = BatchBits << BatchIndexBits;
  localparam int DigitsBits  = 64 << RoundBits;

  localparam logic [BatchedBits-1:0] Prime        = BatchedBits'(isovp_pkg::Prime);
  localparam logic [BatchedBits-1:0] TwicePrime   = Prime << 1;
  localparam logic [BatchedBits-1:0] FinalModulus = Prime + 1 >> 64;
  localparam logic [BatchedBits-1:0] LateModulus  = Prime + 1 >> 128;

  logic [BatchedBits-1:0] a0_batches, a1_batches;
  logic [DigitsBits-1:0]  b0_digits, b1_digits;
  logic [BatchBits-1:0]   a0, a1, negated;
  logic [63:0]            b0, b1;
  logic                   borrow, borrow_q, unused_padding;

  assign a0_batches     = BatchedBits'(a0_q[ValueBits-1:0]);
  assign a1_batches     = BatchedBits'(a1_q[ValueBits-1:0]);
  assign b0_digits      = DigitsBits'(b0_q[ValueBits-1:0]);
  assign b1_digits      = DigitsBits'(b1_q[ValueBits-1:0]);
  assign unused_padding = ^{a0_q, a1_q, b0_q, b1_q};

  assign a0 = a0_batches[batch_q*BatchBits +: BatchBits];
  assign a1 = a1_batches[batch_q*BatchBits +: BatchBits];
  assign b0 = b0_digits[round_q*64 +: 64];
  assign b1 = b1_digits[round_q*64 +: 64];

  // No borrow leaves the last batch, since a1 is below 2p.
  assign {borrow, negated} = {1'b0, TwicePrime[batch_q*BatchBits +: BatchBits]} - {1'b0, a1} -
                             (BatchBits + 1)'(borrow_q);

  always_ff @(posedge clk_i) borrow_q <= active_q && borrow;

  for (genvar part = 0; part < 2; part++) begin : g_part
    localparam bit IsReal = part == 0;

    isovp_sigma u_sigma (
      .clk_i,
      .begins_i       (begins),
      .active_i       (active_q),
      .first_round_i  (round_q == '0),
      .last_round_i   (last_round),
      .last_batch_i   (last_batch),
      .a_i            (a0),
      .b_i            (IsReal ? b0 : b1),
      .c_i            (IsReal ? negated : a1),
      .d_i            (IsReal ? b1 : b0),
      .late_modulus_i (LateModulus[batch_q*BatchBits +: BatchBits]),
      .final_modulus_i(FinalModulus[batch_q*BatchBits +: BatchBits]),
      .result_o       (result_o[part*ValueBits +: ValueBits])
    );
  end

endmodule

// Kaliski's inversion in fixed time, Algorithm 3 of Su and Bai as docs/montgomery.md gives it. It
// has no arithmetic of its own: a round is one pass over the rows through two borrowed adders, and
// the result is left in a borrowed multiplier.
module isovp_inverter #(
  localparam int RowBits   = isovp_pkg::RowBits,
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   start_i,  // The operand's rows follow, from the next cycle.
  input  logic [RowBits-1:0]     a_i,

  output logic                   first_o,  // Row 0 is at the outputs.

  // See isovp_qma. Adder 0 forms u - v and r + s, and adder 1 forms v - u and r + r.
  output logic                   adds_o,
  output logic [4*RowBits-1:0]   add_a_o,
  output logic [4*RowBits-1:0]   add_b_o,
  input  logic [4*ValueBits-1:0] sums_i,
  input  logic                   borrows_i,  // Of adder 1.

  output logic                   multiplies_o,
  output logic [RowBits-1:0]     mul_a_o,
  output logic [RowBits-1:0]     mul_b_o,
  input  logic                   product_done_i,
  input  logic [ValueBits-1:0]   product_i
);

  localparam int Transfer  = isovp_pkg::TransferCycles;
  localparam int Rows      = isovp_pkg::DataRows;
  localparam int Rounds    = isovp_pkg::InversionRounds;
  localparam int IndexBits = isovp_falu_pkg::max($clog2(Transfer), 1);
  localparam int RoundBits = $clog2(Rounds);

  // One bit for each step. All but Await are passes of a transfer's length.
  localparam int Take = 0, Reduce = 1, Iterate = 2, Negate = 3, Scale = 4, Await = 5, Correct = 6;

  logic [Correct:0]     step_q;
  logic [IndexBits-1:0] row_q;
  logic [RoundBits-1:0] round_q;
  logic                 ends_pass, ends_step;

  assign ends_pass = row_q == IndexBits'(Transfer - 1);
  assign ends_step = step_q[Await] ? product_done_i :
                     ends_pass && (!step_q[Iterate] || round_q == RoundBits'(Rounds - 1));

  always_ff @(posedge clk_i) begin
    if (!rst_ni) step_q <= '0;
    else if (start_i) step_q <= 1 << Take;
    else if (ends_step) step_q <= step_q << 1;

    row_q   <= start_i || ends_pass || step_q[Await] ? '0 : row_q + 1'b1;
    round_q <= step_q[Iterate] ? round_q + RoundBits'(ends_pass) : '0;
  end

  assign first_o      = row_q == '0;
  assign adds_o       = step_q[Reduce] || step_q[Iterate] || step_q[Negate];
  assign multiplies_o = step_q[Scale] || step_q[Correct];

  localparam int PaddedBits = RowBits << IndexBits;

  function automatic logic [RowBits-1:0] row_of(
    input logic [ValueBits-1:0] value, input logic [IndexBits-1:0] index
  );
    logic [PaddedBits-1:0] padded;
    padded = PaddedBits'(value);
    row_of = padded[index*RowBits +: RowBits];
  endfunction

  // Beside its part in the rounds, v holds the operand before them and the results after them.
  logic [ValueBits-1:0] u_q, v_q, r_q, s_q;
  logic [RowBits-1:0]   u, v, r, s, minuend, subtrahend;
  logic                 both_odd;

  assign u = row_of(u_q, row_q);
  assign v = row_of(v_q, row_q);
  assign r = row_of(r_q, row_q);
  assign s = row_of(s_q, row_q);

  assign both_odd   = u_q[0] && v_q[0];
  assign minuend    = step_q[Negate] ? row_of(isovp_pkg::Prime << 1, row_q) : v;
  assign subtrahend = step_q[Negate] ? r : both_odd || step_q[Reduce] ? u : '0;

  assign add_a_o = {r, minuend, r, u};
  assign add_b_o = {r, subtrahend, s, both_odd ? v : RowBits'(0)};
  assign mul_a_o = v;
  assign mul_b_o = row_of(step_q[Scale] ? isovp_pkg::InversionScale
                                        : isovp_pkg::InversionCorrection, row_q);

  logic [ValueBits-1:0] u_less_v, r_plus_s, v_less_u, twice_r;
  logic                 has_sums;

  assign {twice_r, v_less_u, r_plus_s, u_less_v} = sums_i;
  assign has_sums = row_q == IndexBits'(Rows - 1);

  always_ff @(posedge clk_i) begin
    if (step_q[Take]) begin
      u_q <= isovp_pkg::Prime;
      r_q <= '0;
      s_q <= 1;
      for (int k = 0; k < ValueBits / 64; k = k + 1) begin
        if (row_q == IndexBits'(64 * k / RowBits)) v_q[64*k +: 64] <= a_i[64*k%RowBits +: 64];
      end
    end else if (step_q[Await]) begin
      v_q <= product_i;
    end else if (has_sums && step_q[Iterate]) begin
      if (both_odd ? borrows_i : !u_q[0]) begin
        u_q <= u_less_v >> 1;
        s_q <= s_q << 1;  // It stays at most p, and needs no adder.
        if (both_odd) r_q <= r_plus_s;
      end else begin
        v_q <= v_less_u >> 1;
        r_q <= twice_r;
        if (both_odd) s_q <= r_plus_s;
      end
    end else if (has_sums && adds_o && !borrows_i) begin
      v_q <= v_less_u;
    end
  end

endmodule

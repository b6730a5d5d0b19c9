// x_i * y_i + addend_i on one multiplier of PieceBits by PieceBits: Figure 3 of Liu, Ni, Liu, Liu
// and O'Neill. It forms one partial product a cycle, and a wide adder takes each in a cycle later.
//
// The inputs stay from the first cycle of run_i to that of done_o, which is two more than there are
// partial products.
module isovp_piece_product #(
  parameter int PieceBits = 193,
  parameter int XPieces   = 3,     // The most that each operand has.
  parameter int YPieces   = 2,
  parameter int SumBits   = 965,
  parameter bit UsesDsp   = 1'b1,
  localparam int IndexBits = $clog2(XPieces + YPieces)
) (
  input  logic                         clk_i,
  input  logic                         clear_i,   // Abandons a product.
  input  logic                         run_i,
  input  logic [XPieces*PieceBits-1:0] x_i,
  input  logic [YPieces*PieceBits-1:0] y_i,
  input  logic [IndexBits-1:0]         x_last_i,  // The highest piece that counts.
  input  logic [IndexBits-1:0]         y_last_i,
  input  logic [SumBits-1:0]           addend_i,
  output logic                         done_o,
  output logic [SumBits-1:0]           sum_o
);

  localparam int Places = XPieces + YPieces - 1;

  logic [IndexBits-1:0] x_index_q, y_index_q, place_q;
  logic                 issues, has_issued_all_q, has_partial_q, ends_row;

  assign issues   = run_i && !has_issued_all_q;
  assign ends_row = x_index_q == x_last_i;

  always_ff @(posedge clk_i) begin
    has_partial_q <= issues && !clear_i;
    done_o        <= has_issued_all_q && has_partial_q && !clear_i;
    if (clear_i || done_o) begin
      {x_index_q, y_index_q, has_issued_all_q} <= '0;
    end else if (issues) begin
      x_index_q        <= ends_row ? '0 : x_index_q + 1'b1;
      y_index_q        <= y_index_q + IndexBits'(ends_row);
      has_issued_all_q <= ends_row && y_index_q == y_last_i;
    end
  end

  // Choices among pieces, where a variable index would become a shifter.
  function automatic logic [PieceBits-1:0] piece_of(
    input logic [Places*PieceBits-1:0] number, input logic [IndexBits-1:0] index
  );
    piece_of = '0;
    for (int k = 0; k < Places; k = k + 1) begin
      piece_of = piece_of | number[k*PieceBits +: PieceBits] & {PieceBits{index == IndexBits'(k)}};
    end
  endfunction

  function automatic logic [SumBits-1:0] placed(
    input logic [2*PieceBits-1:0] value, input logic [IndexBits-1:0] place
  );
    logic [(Places+1)*PieceBits-1:0] moved;
    moved = '0;
    for (int k = 0; k < Places; k = k + 1) begin
      moved[k*PieceBits +: 2*PieceBits] =
          moved[k*PieceBits +: 2*PieceBits] | value & {2 * PieceBits{place == IndexBits'(k)}};
    end
    placed = SumBits'(moved);
  endfunction

  logic [PieceBits-1:0]   x, y;
  logic [2*PieceBits-1:0] partial;

  assign x = piece_of((Places * PieceBits)'(x_i), x_index_q);
  assign y = piece_of((Places * PieceBits)'(y_i), y_index_q);

  if (UsesDsp) begin : g_dsp
    // In strips, since Yosys takes far longer over one wide product than over its equal parts.
    localparam int StripBits = 4 * isovp_falu_pkg::DspShortBits;
    localparam int Strips    = isovp_falu_pkg::ceil_div(PieceBits, StripBits);

    for (genvar k = 0; k < Strips; k++) begin : g_strip
      localparam int Bits = isovp_falu_pkg::min(StripBits, PieceBits - k * StripBits);

      logic [PieceBits+Bits-1:0] strip;
      logic [2*PieceBits-1:0]    sum;  // Of this strip and all before it.

      isovp_product #(.XBits(PieceBits), .YBits(Bits)) u_strip (
        .clk_i, .enable_i(issues), .x_i(x), .y_i(y[k*StripBits +: Bits]), .product_o(strip)
      );

      if (k == 0) begin : g_first
        assign sum = (2 * PieceBits)'(strip);
      end else begin : g_next
        assign sum = g_strip[k-1].sum + ((2 * PieceBits)'(strip) << k * StripBits);
      end
    end

    assign partial = g_strip[Strips-1].sum;
  end else begin : g_logic
    // Shifts and additions, because a product would be given DSP48s.
    function automatic logic [2*PieceBits-1:0] sum_of_rows(
      input logic [PieceBits-1:0] factor, input logic [PieceBits-1:0] bits
    );
      logic [PieceBits:0] upper;
      upper = '0;
      for (int k = 0; k < PieceBits; k = k + 1) begin
        upper          = (upper >> 1) + {1'b0, factor & {PieceBits{bits[k]}}};
        sum_of_rows[k] = upper[0];
      end
      sum_of_rows[PieceBits +: PieceBits] = upper[PieceBits:1];
    endfunction

    always_ff @(posedge clk_i) if (issues) partial <= sum_of_rows(x, y);
  end

  always_ff @(posedge clk_i) begin
    place_q <= x_index_q + y_index_q;
    if (has_partial_q) sum_o <= sum_o + placed(partial, place_q);
    else if (issues) sum_o <= addend_i;
  end

endmodule

// The low ProductBits bits of x * Constant, one cycle after enable_i.
//
// The register sits in the middle: it holds the tiles' products, and product_o is their sum, so
// the user should register it. A tile is 24 bits of x by 34 of the constant, which is two cascaded
// DSP48s. Tiles, and parts of tiles, that lie above ProductBits are left out.
module isovp_constant_product #(
  parameter int           Width       = 63,
  parameter logic [127:0] Constant    = 128'd3486784401,
  parameter int           ProductBits = 95
) (
  input  logic                   clk_i,
  input  logic                   enable_i,
  input  logic [Width-1:0]       x_i,       // No wider than the product.
  output logic [ProductBits-1:0] product_o
);

  localparam int RowBits      = isovp_pkg::DspLongBits;
  localparam int HalfBits     = isovp_falu_pkg::DspShortBits;
  localparam int ColumnBits   = 2 * HalfBits;
  localparam int ConstantBits = isovp_falu_pkg::bit_length(Constant);
  localparam int Rows         = isovp_falu_pkg::ceil_div(Width, RowBits);
  localparam int Columns      = isovp_falu_pkg::ceil_div(ConstantBits, ColumnBits);

  for (genvar t = 0; t < Rows * Columns; t++) begin : g_tile
    localparam int Row    = t / Columns * RowBits;
    localparam int Column = t % Columns * ColumnBits;
    localparam int Room   = ProductBits - Row - Column;

    logic [ProductBits-1:0] sum;  // Of this tile and all before it.

    if (Room > 0) begin : g_product
      localparam int XBits = isovp_falu_pkg::min(isovp_falu_pkg::min(RowBits, Width - Row), Room);
      localparam int CBits =
          isovp_falu_pkg::min(isovp_falu_pkg::min(ColumnBits, ConstantBits - Column), Room);
      localparam int Bits  = isovp_falu_pkg::min(XBits + CBits, Room);

      logic [XBits-1:0] x;
      logic [Bits-1:0]  tile_q;

      assign x = x_i[Row +: XBits];

      if (CBits <= HalfBits) begin : g_single
        always_ff @(posedge clk_i) if (enable_i) tile_q <= x * Constant[Column +: CBits];
      end else begin : g_cascade
        localparam int HighBits = Bits - HalfBits;

        logic [Bits-1:0]     low;
        logic [HighBits-1:0] high;

        assign low  = x * Constant[Column +: HalfBits];
        assign high = HighBits'(x) * Constant[Column+HalfBits +: CBits-HalfBits]
                    + low[Bits-1:HalfBits];

        always_ff @(posedge clk_i) if (enable_i) tile_q <= {high, low[HalfBits-1:0]};
      end

      if (t == 0) begin : g_first
        assign sum = ProductBits'(tile_q);
      end else begin : g_next
        assign sum = g_tile[t-1].sum + ProductBits'({tile_q, {Row + Column{1'b0}}});
      end
    end else begin : g_truncated
      assign sum = g_tile[t-1].sum;
    end
  end

  assign product_o = g_tile[Rows*Columns-1].sum;

endmodule

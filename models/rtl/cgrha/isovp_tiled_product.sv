// The low ProductBits bits of x_i * y_i, one cycle after enable_i. The register holds the products
// of DSP48 tiles, and product_o is their sum, so the user should register it.
module isovp_tiled_product #(
  parameter int XBits       = 78,
  parameter int YBits       = 11,
  parameter int ProductBits = 78   // At least as many as either operand has.
) (
  input  logic                   clk_i,
  input  logic                   enable_i,
  input  logic [XBits-1:0]       x_i,
  input  logic [YBits-1:0]       y_i,
  output logic [ProductBits-1:0] product_o
);

  localparam int RowBits    = isovp_pkg::DspLongBits;
  localparam int ColumnBits = isovp_falu_pkg::DspShortBits;
  localparam int Rows       = isovp_falu_pkg::ceil_div(XBits, RowBits);
  localparam int Columns    = isovp_falu_pkg::ceil_div(YBits, ColumnBits);

  for (genvar t = 0; t < Rows * Columns; t++) begin : g_tile
    localparam int Row    = t / Columns * RowBits;
    localparam int Column = t % Columns * ColumnBits;
    localparam int Height = isovp_falu_pkg::min(RowBits, XBits - Row);
    localparam int Width  = isovp_falu_pkg::min(ColumnBits, YBits - Column);

    logic [Height+Width-1:0] tile_q;
    logic [ProductBits-1:0]  sum;  // Of this tile and all before it.

    always_ff @(posedge clk_i) if (enable_i) tile_q <= x_i[Row +: Height] * y_i[Column +: Width];

    if (t == 0) begin : g_first
      assign sum = ProductBits'(tile_q);
    end else begin : g_next
      assign sum = g_tile[t-1].sum + ProductBits'({tile_q, {Row + Column{1'b0}}});
    end
  end

  assign product_o = g_tile[Rows*Columns-1].sum;

endmodule

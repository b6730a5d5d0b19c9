// The program memory. The program only reads it; the host loads it while the machine is idle.
//
// Vivado limits an array to a million bits, so the memory is a grid of tiles. InitFile needs one
// array, unless the macro ISOVP_ROM_TILES is defined: then tile t takes rom_TTT.hex in its place.
module isovp_program_rom #(
  parameter InitFile = "",
  parameter int BeatBits = isovp_pkg::RomStrideBits - 2  // A word has 2^BeatBits beats on the bus.
) (
  input  logic                           clk_i,

  input  logic                           fetch_i,
  input  logic [isovp_pkg::RomBits-1:0]  address_i,  // The host's too.
  output logic [isovp_pkg::WordBits-1:0] word_o,  // From the next cycle to the next fetch.

  // See isovp_registers.
  input  logic                           host_fetch_i,
  input  logic [BeatBits-1:0]            host_beat_i,
  input  logic                           host_selected_i,
  input  logic                           host_store_i,
  input  logic [31:0]                    host_data_i,
  output logic [31:0]                    host_data_o
);

  logic [isovp_pkg::RomBits-1:0]  host_address_q;
  logic [BeatBits-1:0]            host_beat_q;

  always_ff @(posedge clk_i) begin
    if (host_fetch_i) {host_address_q, host_beat_q} <= {address_i, host_beat_i};
  end

`ifdef ISOVP_ROM_TILES
  localparam bit IsWhole = 1'b0;
`else
  localparam bit IsWhole = InitFile != "";
`endif

  localparam int TileWords = IsWhole ? isovp_pkg::RomWords : isovp_pkg::RomTileWords;
  localparam int TileBits  = IsWhole ? (isovp_pkg::WordBits + 31) / 32 * 32
                                     : isovp_pkg::RomTileBits;
  localparam int Rows      = (isovp_pkg::RomWords + TileWords - 1) / TileWords;
  localparam int Columns   = (isovp_pkg::WordBits + TileBits - 1) / TileBits;
  localparam int RowBits   = Columns * TileBits;
  localparam int DepthBits = $clog2(TileWords);
  // Each slice has a write enable. In a deep ROM, that also keeps Yosys from saving a few block
  // RAMs at the price of a multiplexer at the start of the longest path.
  localparam int SliceBits = TileBits < 32 ? TileBits : 32;

  logic                          reads, stores;
  logic [isovp_pkg::RomBits-1:0] row_q;
  logic [Rows*RowBits-1:0]       tiles;

  assign reads  = fetch_i || host_fetch_i;
  assign stores = host_selected_i && host_store_i;

  always_ff @(posedge clk_i) if (reads) row_q <= address_i >> DepthBits;

  for (genvar t = 0; t < Rows * Columns; t++) begin : g_tile
    localparam int Row = t / Columns;
    localparam int Low = t % Columns * TileBits;

    // No read meets a write. Yosys would otherwise put a bypass into the longest path.
    (* ram_style = "block", no_rw_check *) logic [TileBits-1:0] words_q[0:TileWords-1];
    logic [TileBits-1:0] read_q;

    if (IsWhole) begin : g_whole_file
      initial $readmemh(InitFile, words_q);
    end else if (InitFile != "") begin : g_tile_file
      localparam logic [23:0] Number = "000" + 24'(t / 100 << 16 | t / 10 % 10 << 8 | t % 10);

      initial $readmemh({"rom_", Number, ".hex"}, words_q);
    end

    // Not always_ff, which would forbid the initial block to write the same array.
    always @(posedge clk_i) begin
      if (reads) read_q <= words_q[address_i[DepthBits-1:0]];
      for (int at = 0; at < TileBits; at = at + SliceBits) begin
        if (stores && 32'(host_address_q) >> DepthBits == Row &&
            host_beat_q == BeatBits'((Low + at) / 32)) begin
          words_q[host_address_q[DepthBits-1:0]][at +: SliceBits] <=
              host_data_i[(Low + at) % 32 +: SliceBits];
        end
      end
    end

    assign tiles[t*TileBits +: TileBits] = read_q;
  end

  logic [(32<<BeatBits)-1:0] beats;
  logic                      unused_padding;

  for (genvar row = 0; row < Rows; row++) begin : g_row
    logic [isovp_pkg::WordBits-1:0] own, chosen;  // The second is of this row and those before it.

    assign own = tiles[row*RowBits +: isovp_pkg::WordBits];

    if (row == 0) begin : g_first
      assign chosen = own;
    end else begin : g_next
      assign chosen = 32'(row_q) == row ? own : g_row[row-1].chosen;
    end
  end

  assign word_o         = g_row[Rows-1].chosen;
  assign beats          = (32 << BeatBits)'(word_o);
  assign host_data_o    = host_selected_i ? beats[32*host_beat_q +: 32] : '0;
  assign unused_padding = ^{tiles, row_q, host_data_i};

endmodule

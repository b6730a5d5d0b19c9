// A block RAM with one read port and one write port. Data follows its address by a cycle and stays
// until the next read. A read in the cycle of a write gives the old content.
module isovp_ram #(
  parameter int Words = 256,
  parameter int Width = 32
) (
  input  logic                     clk_i,
  input  logic                     read_i,
  input  logic [$clog2(Words)-1:0] read_address_i,
  output logic [Width-1:0]         read_data_o,
  input  logic                     write_i,
  input  logic [$clog2(Words)-1:0] write_address_i,
  input  logic [Width-1:0]         write_data_i
);

  // Vivado limits an array to a million bits. A block RAM's widths are multiples of nine.
  localparam int Most = Words * Width <= 1_000_000 ? Width : 1_000_000 / Words / 9 * 9;

  for (genvar low = 0; low < Width; low = low + Most) begin : g_column
    localparam int Bits = Width - low < Most ? Width - low : Most;

    (* ram_style = "block" *) logic [Bits-1:0] words_q[0:Words-1];
    logic [Bits-1:0] read_q, data;

    assign data                     = write_data_i[low +: Bits];
    assign read_data_o[low +: Bits] = read_q;

    always_ff @(posedge clk_i) begin
      if (read_i) read_q <= words_q[read_address_i];
      if (write_i) words_q[write_address_i] <= data;
    end
  end

endmodule

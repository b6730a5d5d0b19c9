// The RAM of rows, and the transfers through its two ports. A load in cycle t gives row k of two
// values in cycle t + 1 + k. A store takes whole values in its first cycle, and writes a row in
// each.
//
// A value has TransferCycles rows, which leave room for the paper's operands of up to 2^66 * p.
// Ours are below 2p, so only the first DataRows are moved.
module isovp_row_ports #(
  localparam int RowBits     = isovp_pkg::RowBits,
  localparam int AddressBits = isovp_pkg::RowAddressBits,
  localparam int ValueBits   = isovp_pkg::ValueBits,
  localparam int RamBits     = isovp_pkg::RamBits
) (
  input  logic                             clk_i,
  input  logic                             rst_ni,
  input  logic                             running_i,

  // Port A is lowest in a vector.
  input  logic                             loads_i,
  input  logic [1:0]                       stores_i,
  input  logic [2*AddressBits-1:0]         rows_i,
  input  logic [2*ValueBits-1:0]           values_i,
  output logic [RowBits-1:0]               a_o,
  output logic [RowBits-1:0]               b_o,

  // A `store` word takes bytes through port A. Of shown_o, only the row that it needs is right.
  input  logic                             shows_i,
  input  logic [RamBits-1:0]               named_i,
  input  logic [isovp_pkg::BufferBits+1:0] phase_i,
  output logic [ValueBits-1:0]             shown_o,

  // See isovp_registers. The host has port A while the machine is idle.
  input  logic                             host_fetch_i,
  input  logic [RamBits-1:0]               host_address_i,
  input  logic [isovp_pkg::BeatBits-1:0]   host_beat_i,
  input  logic                             host_selected_i,
  input  logic                             host_store_i,
  input  logic [31:0]                      host_data_i,
  output logic [31:0]                      host_data_o
);

  localparam int DataRows    = isovp_pkg::DataRows;
  localparam int PaddedBits  = DataRows * RowBits;
  localparam int CountBits   = $clog2(DataRows + 1);
  localparam int RowBeatBits = $clog2(RowBits / 32);

  logic [CountBits-1:0] left_q;  // The rows still to move.
  logic [1:0]           stores_q;
  logic                 begins, goes_on, host_writes;

  // A store outlasts a run that ends in its middle, but lets the host go first.
  assign host_writes = host_selected_i && host_store_i;
  assign begins      = loads_i || stores_i[0];
  assign goes_on     = left_q != '0 && (stores_q[0] ? !host_fetch_i && !host_writes : running_i);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) left_q <= '0;
    else if (begins) left_q <= CountBits'(DataRows - 1);
    else if (goes_on) left_q <= left_q - 1'b1;
    else if (!stores_q[0]) left_q <= '0;
    if (begins) stores_q <= stores_i;
  end

  for (genvar p = 0; p < 2; p++) begin : g_port
    logic [AddressBits-1:0] row, row_q;
    logic [PaddedBits-1:0]  rest, rest_q;
    logic                   reads, writes;

    assign row    = begins ? rows_i[p*AddressBits +: AddressBits] : row_q;
    assign rest   = stores_i[0] ? PaddedBits'(values_i[p*ValueBits +: ValueBits]) : rest_q;
    assign reads  = begins ? loads_i : goes_on && !stores_q[0];
    assign writes = begins ? stores_i[p] : goes_on && stores_q[p];

    always_ff @(posedge clk_i) begin
      if (begins || goes_on) row_q <= row + 1'b1;
      if (writes) rest_q <= rest >> RowBits;
    end
  end

  // Shifts and additions, because a product would be given a DSP48.
  function automatic logic [AddressBits-1:0] first_row(input logic [RamBits-1:0] word);
    first_row = '0;
    for (int s = 0; s <= $clog2(isovp_pkg::TransferCycles); s = s + 1) begin
      first_row = first_row + (isovp_pkg::TransferCycles[s] ? AddressBits'(word) << s : '0);
    end
  endfunction

  // The host and a `store` word name a RAM word, and a place within it.
  logic [AddressBits-1:0] side_row, host_row_q;
  logic [RowBeatBits-1:0] host_beat_q;
  logic [31:0]            shown_byte;
  logic [RowBits-1:0]     read_a, read_b, host_row;

  // The byte unit picks a byte in the even phase before it writes it.
  assign shown_byte = 32'(phase_i) + 1 >> 1;
  assign side_row   = first_row(shows_i ? named_i : host_address_i) +
                      AddressBits'(shows_i ? shown_byte >> RowBeatBits + 2
                                           : 32'(host_beat_i) >> RowBeatBits);
  assign shown_o    = ValueBits'({DataRows{read_a}});

  always_ff @(posedge clk_i) begin
    if (host_fetch_i) {host_row_q, host_beat_q} <= {side_row, RowBeatBits'(host_beat_i)};
  end

  isovp_host_word #(.Fields(1), .FieldBits(RowBits), .FieldBeats(RowBits / 32)) u_host (
    .enable_i(host_selected_i),
    .word_i  (read_a),
    .beat_i  (host_beat_q),
    .data_i  (host_data_i),
    .data_o  (host_data_o),
    .word_o  (host_row)
  );

  logic side_reads;

  assign side_reads = shows_i || host_fetch_i;

  isovp_dual_port_ram #(
    .Rows(isovp_pkg::RamWords * isovp_pkg::TransferCycles), .Width(RowBits)
  ) u_ram (
    .clk_i,
    .enable_a_i (g_port[0].reads || g_port[0].writes || side_reads || host_writes),
    .write_a_i  (g_port[0].writes || host_writes),
    .address_a_i(host_writes ? host_row_q : side_reads ? side_row : g_port[0].row),
    .data_a_i   (host_writes ? host_row : g_port[0].rest[RowBits-1:0]),
    .data_a_o   (read_a),
    .enable_b_i (g_port[1].reads || g_port[1].writes),
    .write_b_i  (g_port[1].writes),
    .address_b_i(g_port[1].row),
    .data_b_i   (g_port[1].rest[RowBits-1:0]),
    .data_b_o   (read_b)
  );

  // The host never writes what the top row holds beyond a value.
  localparam logic [RowBits-1:0] Padding = ~({RowBits{1'b1}} >> PaddedBits - ValueBits);

  logic is_top_q;

  always_ff @(posedge clk_i) is_top_q <= begins ? DataRows == 1 : left_q == CountBits'(1);

  assign a_o = is_top_q ? read_a & ~Padding : read_a;
  assign b_o = is_top_q ? read_b & ~Padding : read_b;

endmodule

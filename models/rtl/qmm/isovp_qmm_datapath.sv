// The RAM of rows, and the units of Su and Bai's accelerator between its two ports. A load names
// the operation that it starts, whose unit gets row 0 a cycle later. A store names it again, and
// takes the result exactly that operation's delay after the load.
module isovp_qmm_datapath #(
  localparam int RowBits   = isovp_pkg::RowBits,
  localparam int ValueBits = isovp_pkg::ValueBits,
  localparam int RamBits   = isovp_pkg::RamBits
) (
  input  logic                                   clk_i,
  input  logic                                   rst_ni,
  input  logic                                   running_i,  // The units are reset without it.

  // See isovp_transfer_decoder.
  input  logic                                   loads_i,
  input  logic                                   starts_i,
  input  logic [1:0]                             stores_i,
  input  logic [2*isovp_pkg::RowAddressBits-1:0] rows_i,
  input  logic [2:0]                             add_i,
  input  logic [1:0]                             mul_i,
  input  logic                                   invert_i,
  input  logic [1:0]                             outlet_i,
  input  logic [2:0]                             unit_i,

  input  logic                                   flag_i,
  input  logic [1:0]                             flip_i,  // Inverts the lowest bit stored.
  output logic [2*ValueBits-1:0]                 written_o,

  // See isovp_row_ports.
  input  logic                                   shows_i,
  input  logic [RamBits-1:0]                     named_i,
  input  logic [isovp_pkg::BufferBits+1:0]       phase_i,
  output logic [ValueBits-1:0]                   shown_o,

  input  logic                                   host_fetch_i,
  input  logic [RamBits-1:0]                     host_address_i,
  input  logic [isovp_pkg::BeatBits-1:0]         host_beat_i,
  input  logic                                   host_selected_i,
  input  logic                                   host_store_i,
  input  logic [31:0]                            host_data_i,
  output logic [31:0]                            host_data_o
);

  localparam int Adders      = isovp_pkg::Adders;
  localparam int Multipliers = isovp_pkg::Multipliers;
  localparam int Rows        = isovp_pkg::DataRows;

  logic [RowBits-1:0] a, b;

  isovp_row_ports u_ports (
    .clk_i, .rst_ni, .running_i, .loads_i, .stores_i, .rows_i, .values_i(written_o),
    .a_o(a), .b_o(b), .shows_i, .named_i, .phase_i, .shown_o,
    .host_fetch_i, .host_address_i, .host_beat_i, .host_selected_i, .host_store_i, .host_data_i,
    .host_data_o
  );

  // The operation of the latest start.
  logic       first_q, flag_q, converts, is_butterfly;
  logic [2:0] add_q, unit_q;
  logic [1:0] mul_q, outlet_q;

  always_ff @(posedge clk_i) begin
    first_q <= starts_i;
    if (starts_i) begin
      {add_q, mul_q, outlet_q, unit_q, flag_q} <= {add_i, mul_i, outlet_i, unit_i, flag_i};
    end
  end

  assign converts     = outlet_q == isovp_qmm_pkg::Converter;
  assign is_butterfly = add_q >= isovp_qmm_pkg::ButterflySum;

  logic                 lent_first, lends_adders, lends_multiplier;
  logic [4*RowBits-1:0] lent_a, lent_b;
  logic [RowBits-1:0]   lent_factor_a, lent_factor_b;

  for (genvar k = 0; k < Adders; k++) begin : g_adder
    // A butterfly and an inversion each take the first two.
    localparam bit IsPaired = k < 2, IsSecond = k == 1;

    logic [2*ValueBits-1:0] result, chosen, lent;
    logic                   borrows, unused_loan;

    isovp_qma #(.EndsButterfly(IsSecond)) u_qma (
      .clk_i,
      .rst_ni      (running_i),
      .first_i     (first_q && add_q != '0 && (is_butterfly ? IsPaired : unit_q == 3'(k))),
      .subtract_i  (is_butterfly ? IsSecond : !add_q[0]),
      .a_i         (a),
      .b_i         (b),
      .stored_i    (add_i),
      .result_o    (result),
      .lent_i      (IsPaired && lends_adders),
      .lent_first_i(lent_first),
      .lent_a_i    (lent_a[k%2*2*RowBits +: 2*RowBits]),
      .lent_b_i    (lent_b[k%2*2*RowBits +: 2*RowBits]),
      .lent_o      (lent),
      .borrows_o   (borrows)
    );

    assign unused_loan = ^{lent, borrows};

    if (k == 0) begin : g_first
      assign chosen = result;
    end else begin : g_next
      assign chosen = unit_i == 3'(k) || IsSecond && add_i == isovp_qmm_pkg::ButterflyDifference ?
                      result : g_adder[k-1].chosen;
    end
  end

  // A conversion is a product with 1, on the first multiplier.
  for (genvar k = 0; k < Multipliers; k++) begin : g_multiplier
    logic [2*ValueBits-1:0] result, chosen;
    logic                   is_lent, takes_one, first, done, unused_done;

    assign is_lent     = k == 0 && lends_multiplier;
    assign takes_one   = k == 0 && converts;
    assign first       = is_lent ? lent_first
                                 : first_q && (takes_one || mul_q != '0 && unit_q == 3'(k));
    assign unused_done = done;

    isovp_qmm u_qmm (
      .clk_i,
      .rst_ni  (running_i),
      .first_i (first),
      .kind_i  (is_lent || takes_one ? isovp_qmm_pkg::Product : mul_q),
      .a_i     (is_lent ? lent_factor_a : a),
      .b_i     (is_lent ? lent_factor_b : takes_one ? RowBits'(first_q) : b),
      .done_o  (done),
      .result_o(result)
    );

    if (k == 0) begin : g_first
      assign chosen = result;
    end else begin : g_next
      assign chosen = unit_i == 3'(k) ? result : g_multiplier[k-1].chosen;
    end
  end

  // The next product may begin before a conversion or an inverse is stored, so these are kept.
  logic [ValueBits-1:0] product, kept_q;
  logic                 reduces_q;

  assign product = g_multiplier[0].result[ValueBits-1:0];

  always_ff @(posedge clk_i) begin
    if (g_multiplier[0].first) reduces_q <= converts && !lends_multiplier;
    if (g_multiplier[0].done) kept_q <= reduces_q && product == isovp_pkg::Prime ? '0 : product;
  end

  if (isovp_pkg::HasInverter) begin : g_inverter
    isovp_inverter u_inverter (
      .clk_i,
      .rst_ni        (running_i),
      .start_i       (starts_i && invert_i),
      .a_i           (a),
      .first_o       (lent_first),
      .adds_o        (lends_adders),
      .add_a_o       (lent_a),
      .add_b_o       (lent_b),
      .sums_i        ({g_adder[1].lent, g_adder[0].lent}),
      .borrows_i     (g_adder[1].borrows),
      .multiplies_o  (lends_multiplier),
      .mul_a_o       (lent_factor_a),
      .mul_b_o       (lent_factor_b),
      .product_done_i(g_multiplier[0].done),
      .product_i     (product)
    );
  end else begin : g_no_inverter
    logic unused_loan;

    assign {lent_first, lends_adders, lends_multiplier}   = '0;
    assign {lent_a, lent_b, lent_factor_a, lent_factor_b} = '0;
    assign unused_loan = ^{lent_a, lent_b};
  end

  // The select unit gathers the rows of A if the flag was set, and else those of B.
  logic [Rows:0]           gathers;
  logic [Rows*RowBits-1:0] gathered_q;
  logic [ValueBits-1:0]    selected;
  logic                    unused_valid, unused_padding;

  isovp_valid_chain #(.Stages(Rows + 1)) u_gathers (
    .clk_i, .rst_ni(running_i), .valid_i(first_q), .live_o(gathers)
  );

  always_ff @(posedge clk_i) begin
    for (int k = 0; k < Rows; k = k + 1) begin
      if (gathers[k]) gathered_q[k*RowBits +: RowBits] <= flag_q ? a : b;
    end
  end

  // The rows stay until the next transfer's arrive, which is long enough for a latency of 1.
  isovp_hold #(
    .Width(ValueBits), .Interval(isovp_pkg::TransferCycles),
    .Cycles(isovp_pkg::SelectLatency > 1 ? isovp_pkg::SelectDelay - Rows - 1 : 0)
  ) u_select (
    .clk_i,
    .rst_ni (running_i),
    .valid_i(gathers[Rows]),
    .data_i (gathered_q[ValueBits-1:0]),
    .valid_o(unused_valid),
    .data_o (selected)
  );

  assign unused_padding = ^gathered_q;

  logic [2*ValueBits-1:0] pair;
  logic [ValueBits-1:0]   real_part;

  assign pair      = outlet_i == isovp_qmm_pkg::Adder ? g_adder[Adders-1].chosen
                                                      : g_multiplier[Multipliers-1].chosen;
  assign real_part = outlet_i == isovp_qmm_pkg::Selector ? selected :
                     outlet_i == isovp_qmm_pkg::Converter || invert_i ? kept_q :
                                                                        pair[ValueBits-1:0];
  assign written_o = {pair[ValueBits +: ValueBits] ^ ValueBits'(flip_i[1]),
                      real_part ^ ValueBits'(flip_i[0])};

endmodule

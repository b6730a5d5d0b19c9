// The RAM, and each lane's units between its ports. Operands reach a unit a cycle after their
// issue, and a result is written in its word's cycle.
module isovp_datapath #(
  localparam int Lanes      = isovp_pkg::Lanes,
  localparam int RamBits    = isovp_pkg::RamBits,
  localparam int ValueBits  = isovp_pkg::ValueBits,
  localparam int ResultBits = isovp_pkg::ResultBits,
  localparam int MostUnits  = isovp_pkg::MostUnits
) (
  input  logic                           clk_i,
  input  logic                           rst_ni,

  // Lane 0 is lowest in a vector.
  input  logic [Lanes-1:0]               issues_i,
  input  logic [Lanes-1:0]               writes_i,
  input  logic [Lanes*MostUnits-1:0]     mul_starts_i,
  input  logic [Lanes*ResultBits-1:0]    selects_i,
  input  logic [Lanes*RamBits-1:0]       read_a_i,
  input  logic [Lanes*RamBits-1:0]       read_b_i,
  input  logic [Lanes*RamBits-1:0]       write_i,
  input  logic [Lanes-1:0]               flip_i,  // Inverts the lowest bit written.
  output logic [Lanes*RamBits-1:0]       written_address_o,
  output logic [Lanes*ValueBits-1:0]     written_o,

  input  logic                           convert_start_i,
  input  logic                           convert_reset_i,
  input  logic                           flag_i,

  // The byte unit has lane 0's ports.
  input  logic                           stores_i,
  output logic [ValueBits-1:0]           operand_a_o,
  input  logic                           loads_i,
  input  logic [ValueBits-1:0]           loaded_i,

  // See isovp_registers. The host has lane 0's ports while the machine is idle.
  input  logic                           host_fetch_i,
  input  logic [RamBits-1:0]             host_address_i,
  input  logic [isovp_pkg::BeatBits-1:0] host_beat_i,
  input  logic                           host_selected_i,
  input  logic                           host_store_i,
  input  logic [31:0]                    host_data_i,
  output logic [31:0]                    host_data_o
);

  logic [Lanes*ValueBits-1:0] a, b;
  logic [Lanes-1:0]           valid_q;
  logic [Lanes*MostUnits-1:0] mul_starts_q;
  logic                       convert_start_q, convert_reset_q;

  assign operand_a_o = a[ValueBits-1:0];

  // A word that issues leaves the flag alone, so the flag needs no register on its way.
  always_ff @(posedge clk_i) begin
    valid_q         <= issues_i;
    mul_starts_q    <= mul_starts_i;
    convert_start_q <= convert_start_i;
    convert_reset_q <= convert_reset_i;
  end

  logic [RamBits-1:0]             host_address_q, load_address_q;
  logic [isovp_pkg::BeatBits-1:0] host_beat_q;
  logic [ValueBits-1:0]           host_word;

  always_ff @(posedge clk_i) begin
    if (host_fetch_i) {host_address_q, host_beat_q} <= {host_address_i, host_beat_i};
    load_address_q <= read_a_i[RamBits-1:0];
  end

  // The bus pads each digit. A value in Montgomery's form is one long number.
  localparam int Fields = isovp_pkg::Montgomery ? 1 : isovp_pkg::Digits;

  isovp_host_word #(
    .Fields    (Fields),
    .FieldBits (ValueBits / Fields),
    .FieldBeats(isovp_pkg::Digits * isovp_pkg::DigitBeats / Fields)
  ) u_host (
    .enable_i(host_selected_i),
    .word_i  (operand_a_o),
    .beat_i  (host_beat_q),
    .data_i  (host_data_i),
    .data_o  (host_data_o),
    .word_o  (host_word)
  );

  logic [Lanes-1:0]         read, write;
  logic [Lanes*RamBits-1:0] read_address;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [ValueBits-1:0]  lane_a, lane_b, result, own;
    logic [ResultBits-1:0] select;
    logic                  host_reads, host_writes, loads;

    assign lane_a = a[l*ValueBits +: ValueBits];
    assign lane_b = b[l*ValueBits +: ValueBits];
    assign select = selects_i[l*ResultBits +: ResultBits];

    if (isovp_pkg::Montgomery) begin : g_montgomery
      isovp_mont_lane #(
        .Adders     (isovp_pkg::LaneAdders[32*l +: 32]),
        .Multipliers(isovp_pkg::LaneMultipliers[32*l +: 32]),
        .Converts   (l == 0)
      ) u_mont_lane (
        .clk_i,
        .rst_ni,
        .valid_i        (valid_q[l]),
        .a_i            (lane_a),
        .b_i            (lane_b),
        .flag_i,
        .mul_start_i    (mul_starts_q[l*MostUnits +: MostUnits]),
        .convert_start_i(convert_start_q),
        .select_i       (select),
        .result_o       (result)
      );
    end else if (isovp_pkg::Ffm != 0) begin : g_ffm
      isovp_ffm_lane #(.IsFirst(l == 0)) u_ffm_lane (
        .clk_i,
        .rst_ni,
        .valid_i        (valid_q[l]),
        .a_i            (lane_a),
        .b_i            (lane_b),
        .flag_i,
        .mul_start_i    (mul_starts_q[l*MostUnits]),
        .convert_start_i(convert_start_q),
        .select_i       (select[2:0]),
        .result_o       (result)
      );
    end else begin : g_radix
      if (l == 0) begin : g_first
        isovp_falu #(
          .Digits       (isovp_pkg::Digits),
          .DigitBits    (isovp_pkg::DigitBits),
          .Radix        (isovp_pkg::Radix),
          .WrapWeight   (isovp_pkg::WrapWeight),
          .MulLatency   (isovp_pkg::MulLatency),
          .AddLatency   (isovp_pkg::AddLatency),
          .SelectLatency(isovp_pkg::SelectLatency)
        ) u_falu (
          .clk_i,
          .rst_ni,
          .valid_i        (valid_q[l]),
          .a_i            (lane_a),
          .b_i            (lane_b),
          .flag_i,
          .convert_start_i(convert_start_q),
          .convert_reset_i(convert_reset_q),
          .select_i       (select[2:0]),
          .result_o       (result)
        );
      end else begin : g_further
        isovp_add_lane #(
          .Digits       (isovp_pkg::Digits),
          .DigitBits    (isovp_pkg::DigitBits),
          .Radix        (isovp_pkg::Radix),
          .WrapWeight   (isovp_pkg::WrapWeight),
          .AddLatency   (isovp_pkg::AddLatency),
          .SelectLatency(isovp_pkg::SelectLatency)
        ) u_lane (
          .clk_i,
          .rst_ni,
          .valid_i (valid_q[l]),
          .a_i     (lane_a),
          .b_i     (lane_b),
          .flag_i,
          .select_i(select[1:0]),
          .result_o(result)
        );
      end
    end

    assign host_reads  = l == 0 && host_fetch_i;
    assign host_writes = l == 0 && host_selected_i;
    assign loads       = l == 0 && isovp_pkg::HasLoad && loads_i;
    assign own         = loads ? loaded_i : result;

    assign read[l]  = issues_i[l] || l == 0 && stores_i || host_reads;
    assign write[l] = writes_i[l] || host_writes && host_store_i;

    assign read_address[l*RamBits +: RamBits] =
        host_reads ? host_address_i : read_a_i[l*RamBits +: RamBits];
    assign written_address_o[l*RamBits +: RamBits] =
        host_writes ? host_address_q : loads ? load_address_q : write_i[l*RamBits +: RamBits];
    assign written_o[l*ValueBits +: ValueBits] =
        host_writes ? host_word : own ^ ValueBits'(flip_i[l]);

    // Each family of units has a use for only some of these.
    logic unused_controls;

    assign unused_controls = ^{select, mul_starts_q, convert_reset_q};
  end

  isovp_operand_ram #(
    .Words(isovp_pkg::RamWords), .Width(ValueBits), .Lanes(Lanes), .Bypass(isovp_pkg::Bypass)
  ) u_ram (
    .clk_i,
    .read_a_i       (read),
    .address_a_i    (read_address),
    .a_o            (a),
    .read_b_i       (issues_i),
    .address_b_i    (read_b_i),
    .b_o            (b),
    .write_i        (write),
    .write_address_i(written_address_o),
    .write_data_i   (written_o)
  );

endmodule

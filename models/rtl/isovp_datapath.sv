// The two RAMs, which always hold the same, and the field arithmetic unit between their ports.
// Operands reach the unit a cycle after their issue, and a result is written in its word's cycle.
module isovp_datapath (
  input  logic                             clk_i,
  input  logic                             rst_ni,

  input  logic                             issues_i,
  input  logic                             reads_a_i,
  input  logic                             writes_i,
  input  logic                             convert_start_i,
  input  logic                             convert_reset_i,
  input  logic [isovp_pkg::SelectBits-1:0] select_i,
  input  logic [isovp_pkg::RamBits-1:0]    read_a_i,
  input  logic [isovp_pkg::RamBits-1:0]    read_b_i,
  input  logic [isovp_pkg::RamBits-1:0]    write_i,
  input  logic                             flag_i,
  input  logic                             flip_i,  // Inverts the lowest bit written.
  output logic [isovp_pkg::ValueBits-1:0]  operand_a_o,
  output logic [isovp_pkg::ValueBits-1:0]  written_o,

  // See isovp_registers.
  input  logic                             host_fetch_i,
  input  logic [isovp_pkg::RamBits-1:0]    host_address_i,
  input  logic [isovp_pkg::BeatBits-1:0]   host_beat_i,
  input  logic                             host_selected_i,
  input  logic                             host_store_i,
  input  logic [31:0]                      host_data_i,
  output logic [31:0]                      host_data_o
);

  localparam int ValueBits = isovp_pkg::ValueBits;

  logic [ValueBits-1:0] operand_b, result, host_word;
  logic                 valid_q, convert_start_q, convert_reset_q;

  always_ff @(posedge clk_i) begin
    valid_q         <= issues_i;
    convert_start_q <= convert_start_i;
    convert_reset_q <= convert_reset_i;
  end

  // A word that issues leaves the flag alone, so the flag needs no register on its way.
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
    .valid_i        (valid_q),
    .a_i            (operand_a_o),
    .b_i            (operand_b),
    .flag_i,
    .convert_start_i(convert_start_q),
    .convert_reset_i(convert_reset_q),
    .select_i,
    .result_o       (result)
  );

  logic [isovp_pkg::RamBits-1:0]  host_address_q, write_address;
  logic [isovp_pkg::BeatBits-1:0] host_beat_q;
  logic                           write;

  always_ff @(posedge clk_i) begin
    if (host_fetch_i) {host_address_q, host_beat_q} <= {host_address_i, host_beat_i};
  end

  isovp_host_word #(
    .Fields(isovp_pkg::Digits), .FieldBits(isovp_pkg::DigitBits), .FieldBeats(isovp_pkg::DigitBeats)
  ) u_host (
    .enable_i(host_selected_i),
    .word_i  (operand_a_o),
    .beat_i  (host_beat_q),
    .data_i  (host_data_i),
    .data_o  (host_data_o),
    .word_o  (host_word)
  );

  assign write         = writes_i || (host_selected_i && host_store_i);
  assign write_address = host_selected_i ? host_address_q : write_i;
  assign written_o     = host_selected_i ? host_word : result ^ ValueBits'(flip_i);

  isovp_ram #(.Words(isovp_pkg::RamWords), .Width(ValueBits)) u_ram0 (
    .clk_i,
    .read_i         (reads_a_i || host_fetch_i),
    .read_address_i (host_fetch_i ? host_address_i : read_a_i),
    .read_data_o    (operand_a_o),
    .write_i        (write),
    .write_address_i(write_address),
    .write_data_i   (written_o)
  );

  isovp_ram #(.Words(isovp_pkg::RamWords), .Width(ValueBits)) u_ram1 (
    .clk_i,
    .read_i         (issues_i),
    .read_address_i (read_b_i),
    .read_data_o    (operand_b),
    .write_i        (write),
    .write_address_i(write_address),
    .write_data_i   (written_o)
  );

endmodule

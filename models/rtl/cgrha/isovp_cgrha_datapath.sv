// The RAM and the reconfigurable FALU, for three users that take turns: the program, as in
// isovp_datapath, the host on the bus, and the RoCC front end, which moves plain integers.
module isovp_cgrha_datapath #(
  localparam int RamBits   = isovp_pkg::RamBits,
  localparam int ValueBits = isovp_pkg::ValueBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,
  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,
  input  logic                                 running_i,

  input  logic                                 issues_i,
  input  logic                                 writes_i,
  input  logic                                 mul_start_i,
  input  logic                                 convert_start_i,
  input  logic [2:0]                           select_i,
  input  logic [RamBits-1:0]                   read_a_i,
  input  logic [RamBits-1:0]                   read_b_i,
  input  logic [RamBits-1:0]                   write_i,
  input  logic                                 flag_i,
  input  logic                                 flip_i,  // Inverts the lowest bit written.
  output logic [RamBits-1:0]                   written_address_o,
  output logic [ValueBits-1:0]                 written_o,

  input  logic                                 stores_i,
  output logic [ValueBits-1:0]                 operand_a_o,

  // See isovp_rocc_front_end.
  input  logic [RamBits-1:0]                   word_i,
  input  logic [3:0]                           limb_index_i,
  input  logic                                 input_clear_i,
  input  logic                                 input_valid_i,
  input  logic [63:0]                          input_limb_i,
  input  logic                                 input_start_i,
  input  logic                                 input_write_i,
  input  logic                                 output_start_i,
  input  logic                                 output_read_i,
  output logic [63:0]                          output_limb_o,

  // See isovp_registers.
  input  logic                                 host_fetch_i,
  input  logic [RamBits-1:0]                   host_address_i,
  input  logic [isovp_pkg::BeatBits-1:0]       host_beat_i,
  input  logic                                 host_selected_i,
  input  logic                                 host_store_i,
  input  logic [31:0]                          host_data_i,
  output logic [31:0]                          host_data_o
);

  logic [ValueBits-1:0]           b, result;
  logic                           valid_q, mul_start_q, convert_start_q;
  logic [RamBits-1:0]             host_address_q;
  logic [isovp_pkg::BeatBits-1:0] host_beat_q;

  always_ff @(posedge clk_i) begin
    valid_q         <= issues_i;
    mul_start_q     <= mul_start_i;
    convert_start_q <= convert_start_i || output_start_i;
    if (host_fetch_i) {host_address_q, host_beat_q} <= {host_address_i, host_beat_i};
  end

  // The bus pads each digit, and so has a view of the word for each prime.
  wire [31:0]          host_beats[isovp_pkg::PrimeSlots];
  wire [ValueBits-1:0] host_words[isovp_pkg::PrimeSlots];

  for (genvar m = 0; m < isovp_pkg::PrimeSlots; m++) begin : g_prime
    localparam int Digits    = isovp_pkg::PrimeDigits[32*m +: 32];
    localparam int DigitBits = isovp_pkg::PrimeDigitBits[32*m +: 32];
    localparam int Beats     = isovp_pkg::PrimeBeats[32*m +: 32];

    logic [Digits*DigitBits-1:0] word;
    logic [31:0]                 beat;

    isovp_host_word #(.Fields(Digits), .FieldBits(DigitBits), .FieldBeats(Beats / Digits)) u_host (
      .enable_i(host_selected_i),
      .word_i  (operand_a_o[Digits*DigitBits-1:0]),
      .beat_i  (host_beat_q[$clog2(Beats)-1:0]),
      .data_i  (host_data_i),
      .data_o  (beat),
      .word_o  (word)
    );

    assign host_beats[m] = beat;
    assign host_words[m] = ValueBits'(word);
  end

  assign host_data_o = host_beats[prime_i];

  logic [ValueBits-1:0] input_a, input_b, input_word;
  logic                 multiplies, adds, takes_product;

  isovp_integer_to_polynomial u_input (
    .clk_i,
    .rst_ni,
    .prime_i,
    .clear_i        (input_clear_i),
    .limb_valid_i   (input_valid_i),
    .limb_index_i,
    .limb_i         (input_limb_i),
    .start_i        (input_start_i),
    .word_o         (input_word),
    .multiplies_o   (multiplies),
    .adds_o         (adds),
    .a_o            (input_a),
    .b_o            (input_b),
    .takes_product_o(takes_product),
    .result_i       (result)
  );

  logic [2:0] idle_select;

  assign idle_select = output_read_i ? isovp_falu_pkg::SelectConvert :
                       takes_product ? isovp_falu_pkg::SelectMul : isovp_falu_pkg::SelectAdd;

  isovp_reconfigurable_falu u_falu (
    .clk_i,
    .rst_ni,
    .prime_i,
    .valid_i        (valid_q || adds),
    .a_i            (multiplies || adds ? input_a : operand_a_o),
    .b_i            (multiplies || adds ? input_b : b),
    .flag_i,
    .mul_start_i    (mul_start_q || multiplies),
    .convert_start_i(convert_start_q),
    .select_i       (running_i ? select_i : idle_select),
    .result_o       (result)
  );

  logic [16*64-1:0] output_limbs;
  logic             host_writes;

  assign output_limbs  = (16 * 64)'(result);
  assign output_limb_o = output_limbs[64*limb_index_i +: 64];

  assign host_writes       = host_selected_i && host_store_i;
  assign written_address_o = host_writes ? host_address_q : input_write_i ? word_i : write_i;
  assign written_o         = host_writes   ? host_words[prime_i] :
                             input_write_i ? input_word : result ^ ValueBits'(flip_i);

  isovp_operand_ram #(
    .Words(isovp_pkg::RamWords), .Width(ValueBits), .Bypass(isovp_pkg::Bypass)
  ) u_ram (
    .clk_i,
    .read_a_i       (issues_i || stores_i || host_fetch_i || output_start_i),
    .address_a_i    (host_fetch_i ? host_address_i : output_start_i ? word_i : read_a_i),
    .a_o            (operand_a_o),
    .read_b_i       (issues_i),
    .address_b_i    (read_b_i),
    .b_o            (b),
    .write_i        (writes_i || host_writes || input_write_i),
    .write_address_i(written_address_o),
    .write_data_i   (written_o)
  );

endmodule

// Executes the sequencer words that work on the byte buffer, the sponge and the flag.
//
// An even phase reads the buffer and the odd one after it acts. Two bytes are needed at once, so
// the buffer is kept twice, as the RAM is. Its words are the host's 32-bit beats; a byte is written
// by putting back the word that was read.
module isovp_byte_unit (
  input  logic                             clk_i,
  input  logic                             restart_i,
  input  logic                             running_i,

  input  logic [isovp_pkg::OpcodeBits-1:0] opcode_i,
  input  logic [isovp_pkg::BufferBits+1:0] phase_i,
  input  logic                             ending_i,    // In an odd phase: it is the last.
  input  logic [isovp_pkg::BufferBits+2:0] bit_address_i,
  input  logic [isovp_pkg::BufferBits-1:0] byte_address_i,
  input  logic [isovp_pkg::ValueBits-1:0]  ram_word_i,  // The named one, from phase 1 on.
  output logic                             loads_o,     // A `load` writes loaded_o in this cycle.
  output logic [isovp_pkg::ValueBits-1:0]  loaded_o,
  output logic                             flag_o,

  // See isovp_number_unit.
  input  logic [isovp_pkg::BufferBits+2:0] offset_i,
  input  logic [7:0]                       number_byte_i,
  input  logic                             borrow_i,
  output logic [7:0]                       source_o,

  output logic                             write_o,
  output logic [isovp_pkg::BufferBits-1:0] write_address_o,
  output logic [7:0]                       write_data_o,

  // See isovp_rocc_front_end.
  input  logic                             side_read_i,
  input  logic [3:0]                       side_write_bytes_i,
  input  logic [isovp_pkg::BufferBits-1:0] side_address_i,
  input  logic [63:0]                      side_data_i,
  output logic [63:0]                      side_data_o,

  // See isovp_registers.
  input  logic                             host_fetch_i,
  input  logic [isovp_pkg::BufferBits-3:0] host_address_i,
  input  logic                             host_selected_i,
  input  logic                             host_store_i,
  input  logic [31:0]                      host_data_i,
  output logic [31:0]                      host_data_o
);

  localparam int BufferBits = isovp_pkg::BufferBits;
  localparam int ValueBytes = (isovp_pkg::ValueBits + 7) / 8;
  localparam bit Branches   = isovp_pkg::HasBranches;

  function automatic logic reads_bit(input logic [isovp_pkg::OpcodeBits-1:0] opcode);
    reads_bit = opcode == isovp_pkg::OpNextBit || opcode == isovp_pkg::OpNextChange ||
                Branches && opcode == isovp_pkg::OpPriorBit;
  endfunction

  // Whether it writes at its own address, and not at the cursor.
  function automatic logic writes_addressed(input logic [isovp_pkg::OpcodeBits-1:0] opcode);
    writes_addressed = opcode == isovp_pkg::OpSqueeze || Branches && opcode == isovp_pkg::OpPut;
  endfunction

  // The opcode comes late from the ROM. An odd phase is never a word's first, and has it early.
  logic [isovp_pkg::OpcodeBits-1:0] opcode_q;

  always_ff @(posedge clk_i) opcode_q <= opcode_i;

  logic [BufferBits:0] index;
  logic                reads, acts, squeezes, puts, is_load, takes_bit, moves_cursor;

  assign index        = phase_i[BufferBits+1:1];
  assign reads        = !phase_i[0] && (reads_bit(opcode_i) || isovp_pkg::BytewiseOps[opcode_i]);
  assign acts         = phase_i[0] && running_i;
  assign squeezes     = acts && opcode_q == isovp_pkg::OpSqueeze;
  assign puts         = acts && Branches && opcode_q == isovp_pkg::OpPut;
  assign is_load      = isovp_pkg::HasLoad && opcode_q == isovp_pkg::OpLoad;
  assign takes_bit    = acts && reads_bit(opcode_q);
  assign moves_cursor = acts && isovp_pkg::BytewiseOps[opcode_q] && !squeezes &&
                        opcode_q != isovp_pkg::OpAbsorb && !isovp_pkg::NumberOps[opcode_q];

  logic [BufferBits+2:0] pointer_q, offset;
  logic [BufferBits-1:0] cursor_q, first_address, addressed, source_address, target_address;
  logic [1:0]            source_lane_q;
  logic [31:0]           source_word, target_word, new_word;
  logic [7:0]            source, target;

  assign offset         = Branches ? offset_i : '0;
  assign first_address  = byte_address_i + offset[BufferBits-1:0];
  assign addressed      = byte_address_i + (offset[BufferBits-1:0] + index[BufferBits-1:0]);
  assign source_address = reads_bit(opcode_i) ? pointer_q[BufferBits+2:3] : addressed;
  assign target_address = host_fetch_i ? {host_address_i, 2'b00} :
                          writes_addressed(opcode_i) ? addressed : cursor_q;

  always_ff @(posedge clk_i) begin
    source_lane_q <= source_address[1:0];
    if (reads || host_fetch_i) write_address_o <= target_address;
  end

  assign source      = source_word[8*source_lane_q +: 8];
  assign target      = target_word[8*write_address_o[1:0] +: 8];
  assign source_o    = source;
  assign host_data_o = host_selected_i ? target_word : '0;

  for (genvar lane = 0; lane < 4; lane++) begin : g_lane
    assign new_word[8*lane +: 8] = host_selected_i ? host_data_i[8*lane +: 8] :
                                   write_address_o[1:0] == 2'(lane) ? write_data_o
                                                                    : target_word[8*lane +: 8];
  end

  logic write_word;

  assign write_word = write_o || (host_selected_i && host_store_i);

  if (isovp_pkg::HasRocc) begin : g_banks
    logic [BufferBits-1:0] write_address;
    logic [63:0]           source_bytes, write_data;
    logic [3:0]            write_bytes;
    logic                  unused_bytes;

    assign write_bytes   = write_word ? 4'd4 : side_write_bytes_i;
    assign write_address = write_word ? {write_address_o[BufferBits-1:2], 2'b00} : side_address_i;
    assign write_data    = {side_data_i[63:32], write_word ? new_word : side_data_i[31:0]};

    isovp_byte_banks u_source (
      .clk_i,
      .read_i         (reads),
      .read_address_i ({source_address[BufferBits-1:2], 2'b00}),
      .read_data_o    (source_bytes),
      .write_bytes_i  (write_bytes),
      .write_address_i(write_address),
      .write_data_i   (write_data)
    );

    isovp_byte_banks u_target (
      .clk_i,
      .read_i         (reads || host_fetch_i || side_read_i),
      .read_address_i (side_read_i ? side_address_i : {target_address[BufferBits-1:2], 2'b00}),
      .read_data_o    (side_data_o),
      .write_bytes_i  (write_bytes),
      .write_address_i(write_address),
      .write_data_i   (write_data)
    );

    assign {source_word, target_word} = {source_bytes[31:0], side_data_o[31:0]};
    assign unused_bytes               = ^source_bytes;
  end else begin : g_words
    isovp_ram #(.Words(isovp_pkg::BufferBytes / 4), .Width(32)) u_source (
      .clk_i,
      .read_i         (reads),
      .read_address_i (source_address[BufferBits-1:2]),
      .read_data_o    (source_word),
      .write_i        (write_word),
      .write_address_i(write_address_o[BufferBits-1:2]),
      .write_data_i   (new_word)
    );

    isovp_ram #(.Words(isovp_pkg::BufferBytes / 4), .Width(32)) u_target (
      .clk_i,
      .read_i         (reads || host_fetch_i),
      .read_address_i (target_address[BufferBits-1:2]),
      .read_data_o    (target_word),
      .write_i        (write_word),
      .write_address_i(write_address_o[BufferBits-1:2]),
      .write_data_i   (new_word)
    );

    logic unused_side;

    assign side_data_o = '0;
    assign unused_side = ^{side_read_i, side_write_bytes_i, side_address_i, side_data_i};
  end

  logic [7:0] squeezed;

  if (isovp_pkg::HasKeccak) begin : g_keccak
    isovp_keccak u_sponge (
      .clk_i,
      .clear_i  (restart_i || opcode_i == isovp_pkg::OpClear),
      .permute_i(opcode_i == isovp_pkg::OpPermute),
      .round_i  (phase_i[4:0]),
      .pad_i    (opcode_i == isovp_pkg::OpPad),
      .absorb_i (acts && opcode_q == isovp_pkg::OpAbsorb),
      .squeeze_i(squeezes),
      .byte_i   (source),
      .byte_o   (squeezed)
    );
  end else begin : g_no_keccak
    assign squeezed = '0;
  end

  assign loads_o = acts && is_load && ending_i;

  if (isovp_pkg::HasLoad) begin : g_load
    isovp_gather #(.Bits(isovp_pkg::ValueBits), .IndexBits(BufferBits + 1)) u_gather (
      .clk_i,
      .clear_i(phase_i == '0),
      .valid_i(acts),
      .index_i(index),
      .byte_i (target),
      .word_o (loaded_o)
    );
  end else begin : g_no_load
    assign loaded_o = '0;
  end

  // Choosing one byte of a RAM word takes a cycle of its own. A `store` has that cycle to spare for
  // all bytes but the first, which needs no choosing.
  logic [8*ValueBytes-1:0] ram_bytes;
  logic [7:0]              first_byte, chosen_q;

  assign ram_bytes  = (8 * ValueBytes)'(ram_word_i);
  assign first_byte = ram_bytes[7:0];

  always_ff @(posedge clk_i) begin
    chosen_q <= 32'(index) < ValueBytes ? ram_bytes[8*32'(index) +: 8] : 8'h00;
  end

  // A `pick` writes in either case, so that the flag shows in no enable.
  assign write_o = squeezes || puts ||
                   (moves_cursor && !is_load && opcode_q != isovp_pkg::OpCompare);

  always_comb begin
    case (opcode_q)
      isovp_pkg::OpStore:   write_data_o = index == '0 ? first_byte : chosen_q;
      isovp_pkg::OpSqueeze: write_data_o = squeezed;
      isovp_pkg::OpCopy:    write_data_o = source;
      isovp_pkg::OpXor:     write_data_o = target ^ source;
      isovp_pkg::OpPick:    write_data_o = flag_o ? source : target;
      default:              write_data_o = puts ? number_byte_i : target;
    endcase
  end

  logic flag_q, judged_flag;  // The latter is the flag as a `test_zero` leaves it.

  if (Branches) begin : g_branches
    logic is_zero, ends_test, has_subtracted_q, borrow_q;

    isovp_zero_test #(.Bits(isovp_pkg::ValueBits)) u_zero_test (
      .clk_i, .word_i(ram_word_i), .is_zero_o(is_zero)
    );

    // The borrow comes at the very end of its cycle, so it joins the flag behind the registers.
    always_ff @(posedge clk_i) begin
      has_subtracted_q <= acts && ending_i && opcode_q == isovp_pkg::OpSubtract;
      borrow_q         <= borrow_i;
    end

    assign flag_o      = has_subtracted_q ? borrow_q : flag_q;
    assign ends_test   = phase_i[1] && opcode_q == isovp_pkg::OpTestZero;
    assign judged_flag = ends_test ? is_zero : flag_o;
  end else begin : g_no_branches
    logic unused_borrow;

    assign unused_borrow = borrow_i;
    assign flag_o        = flag_q;
    assign judged_flag   = flag_q;
  end

  logic pointed, steps_back, last_q;

  assign pointed    = source[pointer_q[2:0]];
  assign steps_back = Branches && opcode_q == isovp_pkg::OpPriorBit;

  always_ff @(posedge clk_i) begin
    flag_q <= judged_flag;
    if (restart_i) begin
      flag_q    <= 1'b0;
      last_q    <= 1'b0;
      pointer_q <= '0;
      cursor_q  <= '0;
    end else if (opcode_i == isovp_pkg::OpSeek) begin
      pointer_q <= bit_address_i + offset;
      last_q    <= 1'b0;
    end else if (opcode_i == isovp_pkg::OpCursor) begin
      cursor_q <= first_address;
    end else if (takes_bit) begin
      flag_q    <= pointed ^ (last_q && opcode_q == isovp_pkg::OpNextChange);
      last_q    <= pointed;
      pointer_q <= steps_back ? pointer_q - 1'b1 : pointer_q + 1'b1;
    end else if (moves_cursor) begin
      cursor_q <= cursor_q + 1'b1;
      if (opcode_q == isovp_pkg::OpCompare) flag_q <= (index == '0 || flag_o) && source == target;
    end
  end

endmodule

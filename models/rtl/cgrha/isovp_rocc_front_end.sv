// Carries out the three instructions of firmware/host/cgrha/interface.h, in the cycles that
// docs/cgrha.md gives. It takes a request on trust.
//
// Memory is moved in blocks, eight bytes a cycle. A beat passes three stages: it is asked for, it
// is on its way, and it arrives. A read leaves in the first stage, and a write in the last.
module isovp_rocc_front_end #(
  localparam int RomBits    = isovp_pkg::RomBits,
  localparam int RamBits    = isovp_pkg::RamBits,
  localparam int BufferBits = isovp_pkg::BufferBits
) (
  input  logic                                 clk_i,
  input  logic                                 rst_ni,

  input  logic                                 valid_i,
  output logic                                 ready_o,
  input  logic [6:0]                           funct7_i,
  input  logic [63:0]                          rs1_i,
  input  logic [63:0]                          rs2_i,

  output logic                                 memory_read_o,
  output logic                                 memory_write_o,
  output logic [31:0]                          memory_address_o,
  output logic [3:0]                           memory_bytes_o,
  output logic [63:0]                          memory_data_o,
  input  logic [63:0]                          memory_data_i,  // Two cycles after its read.

  output logic [isovp_pkg::PrimeIndexBits-1:0] prime_o,

  output logic                                 launch_o,  // The routine at entry_o runs next.
  output logic [RomBits-1:0]                   entry_o,
  input  logic                                 finish_i,
  input  logic [2:0]                           fault_i,
  input  logic [RomBits-1:0]                   pc_i,

  // An integer comes in limb by limb, is converted, and is written to a RAM word. The way out
  // converts that word, and reads the limbs.
  output logic [RamBits-1:0]                   word_o,
  output logic [3:0]                           limb_index_o,
  output logic                                 input_clear_o,
  output logic                                 input_valid_o,
  output logic [63:0]                          input_limb_o,
  output logic                                 input_start_o,
  output logic                                 input_write_o,
  output logic                                 output_start_o,
  output logic                                 output_read_o,
  input  logic [63:0]                          output_limb_i,

  output logic                                 buffer_read_o,
  output logic [3:0]                           buffer_write_bytes_o,
  output logic [BufferBits-1:0]                buffer_address_o,
  output logic [63:0]                          buffer_data_o,
  input  logic [63:0]                          buffer_data_i
);

  localparam logic [1:0] LoadInitData = 2'd1, RomInstrExec = 2'd2, ResultsWriteback = 2'd3;

  localparam int DescriptorBytes = 48;
  localparam int IntegerBytes    = isovp_cgrha_pkg::IntegerBits / 8;
  localparam int MemoryLatency   = 2;
  localparam int CountBits       = isovp_falu_pkg::max(BufferBits + 1, 7);
  localparam int TimerBits       = $clog2(isovp_pkg::ConvertLatency + 32);

  // Not an enum, because Icarus 11 corrupts one that is compared in a continuous assignment.
  localparam logic [3:0] Idle       = 4'd0;
  localparam logic [3:0] Executing  = 4'd1;
  localparam logic [3:0] Descriptor = 4'd2;
  localparam logic [3:0] Prime      = 4'd3;
  localparam logic [3:0] ItemWord   = 4'd4;  // The index of the RAM word that is to take an item.
  localparam logic [3:0] Item       = 4'd5;
  localparam logic [3:0] ItemSlot   = 4'd6;  // The rest of the item's time.
  localparam logic [3:0] BytesIn    = 4'd7;
  localparam logic [3:0] Converting = 4'd8;
  localparam logic [3:0] IntegerOut = 4'd9;
  localparam logic [3:0] BytesOut   = 4'd10;

  logic [3:0] state_q, next;
  logic       accepts, changes, unused_bits;

  assign ready_o     = state_q == Idle;
  assign accepts     = valid_i && ready_o;
  assign unused_bits = ^{funct7_i, rs1_i, rs2_i};

  // The block under way.
  logic [CountBits-1:0] left_q;  // The bytes not yet asked for.
  logic [3:0]           asked, coming_q, arriving_q;
  logic                 arrives, block_ends, writes;
  logic [63:0]          data;

  assign asked      = left_q > CountBits'(8) ? 4'd8 : left_q[3:0];
  assign arrives    = arriving_q != '0;
  assign block_ends = arrives && coming_q == '0;
  assign writes     = state_q == IntegerOut || state_q == BytesOut;

  for (genvar k = 0; k < 8; k++) begin : g_byte
    assign data[8*k +: 8] = 4'(k) < arriving_q ? memory_data_i[8*k +: 8] : 8'h00;
  end

  assign memory_read_o  = !writes && asked != '0;
  assign memory_write_o = writes && arrives;
  assign memory_bytes_o = writes ? arriving_q : asked;
  assign memory_data_o  = state_q == IntegerOut ? output_limb_i : buffer_data_i;

  // The fields of cgrha_init. The last limb arrives in the cycle that decides what follows.
  logic [31:0]           prime_at_q, items_at_q, words_at_q, bytes_at_q;
  logic [RamBits-1:0]    items_left_q;
  logic [6:0]            item_bytes_q;
  logic [CountBits-1:0]  byte_count, byte_count_q;
  logic [BufferBits-1:0] offset_q;
  logic [RomBits-1:0]    last_q;
  logic [TimerBits-1:0]  timer_q;
  logic                  is_last_routine, is_due;

  assign byte_count      = state_q == Descriptor ? data[CountBits-1:0] : byte_count_q;
  assign is_last_routine = pc_i == last_q || fault_i != isovp_pkg::FaultNone;
  assign is_due          = timer_q == TimerBits'(1);

  logic [3:0] after_prime, requested;

  assign after_prime = items_left_q != '0 ? ItemWord : byte_count != '0 ? BytesIn : Idle;
  assign requested   = funct7_i[1:0] == LoadInitData ? Descriptor :
                       funct7_i[1:0] != ResultsWriteback ? Executing :
                       rs2_i[32 +: CountBits] != '0 ? BytesOut : Converting;

  always_comb begin
    changes = block_ends;
    next    = Idle;
    case (state_q)
      Idle:       {changes, next} = {valid_i, requested};
      Executing:  changes = finish_i && is_last_routine;
      Descriptor: next = prime_at_q != '0 ? Prime : after_prime;
      Prime:      next = after_prime;
      ItemWord:   next = item_bytes_q != '0 ? Item : ItemSlot;
      Item:       next = ItemSlot;
      ItemSlot:   {changes, next} = {is_due, after_prime};
      Converting: {changes, next} = {is_due, IntegerOut};
      default:    next = Idle;
    endcase
  end

  logic [31:0]          asked_address, block_address;
  logic [CountBits-1:0] asked_bytes, block_bytes;

  assign asked_address = rs1_i[31:0];
  assign asked_bytes   = rs2_i[32 +: CountBits];

  always_comb begin
    block_address = asked_address;
    block_bytes   = '0;
    case (next)
      Descriptor: block_bytes = CountBits'(DescriptorBytes);
      Prime:      {block_address, block_bytes} = {prime_at_q, CountBits'(IntegerBytes)};
      ItemWord:   {block_address, block_bytes} = {words_at_q, CountBits'(4)};
      Item:       {block_address, block_bytes} = {items_at_q, CountBits'(item_bytes_q)};
      BytesIn:    {block_address, block_bytes} = {bytes_at_q, byte_count};
      IntegerOut: {block_address, block_bytes} = {memory_address_o, CountBits'(IntegerBytes)};
      BytesOut:   block_bytes = asked_bytes;
      default:    block_bytes = '0;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q <= Idle;
      {left_q, coming_q, arriving_q} <= '0;
    end else begin
      if (changes) state_q <= next;
      left_q <= changes ? block_bytes : left_q - CountBits'(asked);
      {coming_q, arriving_q} <= {asked, coming_q};
    end

    if (changes) {memory_address_o, limb_index_o} <= {block_address, 4'd0};
    else begin
      if (memory_read_o || memory_write_o) memory_address_o <= memory_address_o + 32'd8;
      if (arrives) limb_index_o <= limb_index_o + 1'b1;
    end
  end

  // An item takes a conversion's time, and its share of the beats of the two arrays. The first also
  // takes their latencies. That leaves time to fetch each item's bytes on their own.
  logic [TimerBits-1:0] slot;
  logic [2:0]           spare_bytes, spare_bytes_q;  // Of the latest beat of items.
  logic                 is_first, needs_beat, has_spare_word_q;

  assign is_first = state_q != ItemSlot;
  assign {needs_beat, spare_bytes} =
      {1'b0, is_first ? 3'd0 : spare_bytes_q} - {1'b0, item_bytes_q[2:0]};
  assign slot = TimerBits'(isovp_pkg::ConvertLatency) + TimerBits'(item_bytes_q[6:3]) +
                TimerBits'(needs_beat) + (is_first || !has_spare_word_q ? TimerBits'(1) : '0) +
                (!is_first ? '0 : item_bytes_q != '0 ? TimerBits'(2 * MemoryLatency)
                                                     : TimerBits'(MemoryLatency));

  assign input_clear_o = changes && next == ItemWord;
  assign input_valid_o = state_q == Item && arrives;
  assign input_limb_o  = data;
  assign input_start_o = changes && next == ItemSlot;
  assign input_write_o = state_q == ItemSlot && is_due;
  assign output_read_o = state_q == IntegerOut;

  always_ff @(posedge clk_i) begin
    output_start_o <= accepts && requested == Converting;
    timer_q        <= timer_q - 1'b1;
    if (accepts) begin
      timer_q  <= TimerBits'(isovp_pkg::ConvertLatency);
      last_q   <= rs2_i[RomBits-1:0] - 1'b1;
      word_o   <= rs2_i[RamBits-1:0];
      offset_q <= rs2_i[BufferBits-1:0];
    end
    if (input_clear_o) begin
      timer_q          <= slot;
      spare_bytes_q    <= spare_bytes;
      has_spare_word_q <= is_first || !has_spare_word_q;
      items_left_q     <= items_left_q - 1'b1;
      words_at_q       <= words_at_q + 32'd4;
    end
    if (input_start_o) items_at_q <= items_at_q + 32'(item_bytes_q);
    if (state_q == ItemWord) word_o <= data[RamBits-1:0];
    if (buffer_read_o || state_q == BytesIn && arrives) offset_q <= offset_q + BufferBits'(8);
    if (state_q == Descriptor && arrives) begin
      case (limb_index_o[2:0])
        3'd0:    prime_at_q <= data[31:0];
        3'd1:    items_at_q <= data[31:0];
        3'd2:    words_at_q <= data[31:0];
        3'd3:    {item_bytes_q, items_left_q} <= {data[32 +: 7], data[RamBits-1:0]};
        3'd4:    bytes_at_q <= data[31:0];
        default: {offset_q, byte_count_q} <= {data[32 +: BufferBits], byte_count};
      endcase
    end
  end

  // A routine's argument goes to byte 0 while its first word is fetched.
  logic executes;

  assign executes = accepts && funct7_i[1:0] == RomInstrExec;
  assign launch_o = executes || state_q == Executing && finish_i && !is_last_routine;
  assign entry_o  = ready_o ? rs1_i[RomBits-1:0] : pc_i + 1'b1;

  assign buffer_read_o        = state_q == BytesOut && coming_q != '0;
  assign buffer_write_bytes_o = state_q == BytesIn ? arriving_q : {3'd0, executes && rs1_i[40]};
  assign buffer_address_o     = ready_o ? '0 : offset_q;
  assign buffer_data_o        = {data[63:8], ready_o ? rs1_i[39:32] : data[7:0]};

  // Each limb of the prime rules out those of the table that differ in it.
  localparam int Primes = isovp_pkg::Primes;

  logic [Primes-1:0] fits, fits_q;

  for (genvar m = 0; m < Primes; m++) begin : g_prime
    localparam logic [16*64-1:0] Limbs = isovp_pkg::PrimeValues[16*64*m +: 16*64];

    assign fits[m] = (limb_index_o == '0 || fits_q[m]) && data == Limbs[64*limb_index_o +: 64];
  end

  always_ff @(posedge clk_i) begin
    fits_q <= fits;
    for (int m = 0; m < Primes; m = m + 1) begin
      if (state_q == Prime && block_ends && fits[m]) prime_o <= (isovp_pkg::PrimeIndexBits)'(m);
    end
    if (!rst_ni) prime_o <= (isovp_pkg::PrimeIndexBits)'(isovp_pkg::FirstPrime);
  end

endmodule

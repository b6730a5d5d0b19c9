// The register map of docs/register-map.md: address decoding, the registers and the interrupt.
//
// A memory access takes two cycles. The first fetches the word; the second gives the host its
// beat, or stores the word with that beat replaced.
module isovp_registers (
  input  logic                          clk_i,
  input  logic                          rst_ni,

  input  logic                          read_i,
  input  logic                          write_i,
  input  logic [31:0]                   address_i,
  input  logic [31:0]                   data_i,
  input  logic                          partial_i,
  output logic                          unmapped_o,
  output logic                          refused_o,
  output logic [31:0]                   data_o,         // From the next cycle to the next access.

  output logic                          fetch_o,        // Each memory reads at address_i.
  output logic                          store_o,        // The selected one stores store_data_o.
  output logic [31:0]                   store_data_o,
  output logic                          buffer_selected_o,
  output logic                          ram_selected_o,
  output logic                          rom_selected_o,
  input  logic [31:0]                   memory_data_i,

  output logic                          start_o,        // At the ROM address in data_i.
  input  logic                          launch_i,       // See isovp_control_unit.
  output logic                          at_limit_o,     // This is the last cycle that LIMIT allows.
  input  logic                          running_i,
  input  logic                          finish_i,
  input  logic [2:0]                    fault_i,
  input  logic [isovp_pkg::RomBits-1:0] pc_i,

  input  logic [isovp_pkg::PrimeIndexBits-1:0] prime_i,

  output logic                          busy_o,
  output logic                          done_o,
  output logic [2:0]                    fault_o,
  output logic                          irq_o
);

  localparam int RamShift = isovp_pkg::RamStrideBits;

  logic [31:0] digits, digit_bits, ram_bytes;  // Of one word.
  logic        launches;

  assign launches = isovp_pkg::HasRocc && launch_i;

  if (isovp_pkg::HasRocc) begin : g_chosen_prime
    assign digits     = isovp_pkg::PrimeDigits[32*prime_i +: 32];
    assign digit_bits = isovp_pkg::PrimeDigitBits[32*prime_i +: 32];
    assign ram_bytes  = isovp_pkg::PrimeBeats[32*prime_i +: 32] << 2;
  end else begin : g_one_prime
    logic unused_prime;

    assign digits       = isovp_pkg::Digits;
    assign digit_bits   = isovp_pkg::DigitBits;
    assign ram_bytes    = isovp_pkg::Digits * isovp_pkg::DigitBeats * 4;
    assign unused_prime = ^prime_i;
  end

  // Each base is aligned to a power of two that holds its memory, so no offset needs a subtraction.
  logic [31:0] buffer_offset, ram_offset, rom_offset;
  logic        in_registers, in_buffer, in_ram, in_rom;

  assign buffer_offset = address_i ^ isovp_pkg::BufferBase;
  assign ram_offset    = address_i ^ isovp_pkg::RamBase;
  assign rom_offset    = address_i ^ isovp_pkg::RomBase;

  assign in_registers = address_i < isovp_pkg::RegistersEnd;
  assign in_buffer    = buffer_offset < isovp_pkg::BufferBytes;
  assign in_rom       = rom_offset < isovp_pkg::RomWords << isovp_pkg::RomStrideBits;
  assign in_ram       = ram_offset < isovp_pkg::RamWords << RamShift &&
                        ram_offset[RamShift +: isovp_pkg::RamBits] != '0 &&
                        32'(ram_offset[RamShift-1:0]) < ram_bytes;
  assign unmapped_o   = address_i[1:0] != 2'b00 || !(in_registers || in_buffer || in_ram || in_rom);

  logic                          irq_enable_q;
  logic [isovp_pkg::RomBits-1:0] latest_pc_q, earlier_pc_q;  // PC shows the second while busy.
  logic [63:0]                   cycles_q, limit_q;
  logic [63:0]                   allowed_q;  // Counts down from LIMIT. From 0 it takes 2^64 cycles.

  logic [5:0]  offset;
  logic [31:0] value;
  logic        writable;

  logic [isovp_pkg::RomBits-1:0] shown_pc;

  assign offset   = address_i[5:0];
  assign shown_pc = busy_o ? earlier_pc_q : latest_pc_q;

  always_comb begin
    case (offset)
      isovp_pkg::RegId:          value = isovp_pkg::IdValue;
      isovp_pkg::RegVersion:     value = isovp_pkg::VersionValue;
      isovp_pkg::RegDigits:      value = digits;
      isovp_pkg::RegDigitBits:   value = digit_bits;
      isovp_pkg::RegRamWords:    value = isovp_pkg::RamWords;
      isovp_pkg::RegRomWords:    value = isovp_pkg::RomWords;
      isovp_pkg::RegBufferBytes: value = isovp_pkg::BufferBytes;
      isovp_pkg::RegStatus:      value = 32'(busy_o) << isovp_pkg::StatusBusyBit |
                                         32'(done_o) << isovp_pkg::StatusDoneBit;
      isovp_pkg::RegIrqEnable:   value = 32'(irq_enable_q);
      isovp_pkg::RegFault:       value = 32'(fault_o);
      isovp_pkg::RegPc:          value = 32'(shown_pc);
      isovp_pkg::RegCyclesLow:   value = 32'(cycles_q);
      isovp_pkg::RegCyclesHigh:  value = 32'(cycles_q >> 32);
      isovp_pkg::RegLimitLow:    value = 32'(limit_q);
      isovp_pkg::RegLimitHigh:   value = 32'(limit_q >> 32);
      default:                   value = '0;
    endcase
  end

  always_comb begin
    case (offset)
      isovp_pkg::RegStart:     writable = !busy_o && data_i < isovp_pkg::RomWords;
      isovp_pkg::RegStatus,
      isovp_pkg::RegIrqEnable: writable = 1'b1;
      isovp_pkg::RegLimitLow,
      isovp_pkg::RegLimitHigh: writable = !busy_o;
      default:                 writable = 1'b0;
    endcase
  end

  assign refused_o = (write_i && partial_i) ||
                     (!in_registers ? busy_o : write_i ? !writable : offset == isovp_pkg::RegStart);

  logic        accepted, sets_register, store_q;
  logic [31:0] value_q;

  assign accepted      = !unmapped_o && !refused_o;
  assign sets_register = write_i && in_registers && writable && !partial_i;
  assign start_o       = sets_register && offset == isovp_pkg::RegStart;
  assign fetch_o       = (read_i || write_i) && !busy_o;
  assign store_o       = store_q && rst_ni;
  assign data_o        = value_q | memory_data_i;
  assign at_limit_o    = allowed_q == 64'd1;
  assign irq_o         = done_o && irq_enable_q;

  always_ff @(posedge clk_i) begin
    if (write_i) store_data_o <= data_i;
    if (read_i) value_q <= in_registers ? value : '0;
    if (!busy_o) earlier_pc_q <= latest_pc_q;
    allowed_q <= running_i && !launches ? allowed_q - 64'd1 : limit_q;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      store_q <= 1'b0;
      {buffer_selected_o, ram_selected_o, rom_selected_o} <= '0;
    end else begin
      store_q <= write_i;
      if (read_i || write_i) begin
        buffer_selected_o <= accepted && in_buffer;
        ram_selected_o    <= accepted && in_ram;
        rom_selected_o    <= accepted && in_rom;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      busy_o       <= 1'b0;
      done_o       <= 1'b0;
      fault_o      <= isovp_pkg::FaultNone;
      irq_enable_q <= 1'b0;
      latest_pc_q  <= '0;
      cycles_q     <= '0;
      limit_q      <= '0;
    end else begin
      if (sets_register) begin
        if (offset == isovp_pkg::RegStatus && data_i[isovp_pkg::StatusDoneBit]) done_o <= 1'b0;
        if (offset == isovp_pkg::RegIrqEnable) irq_enable_q <= data_i[0];
        if (offset == isovp_pkg::RegLimitLow) limit_q[31:0] <= data_i;
        if (offset == isovp_pkg::RegLimitHigh) limit_q[63:32] <= data_i;
      end
      // finish_i comes late in its cycle, so these follow the run and need not wait for its end.
      if (running_i) begin
        cycles_q    <= cycles_q + 64'd1;
        latest_pc_q <= pc_i;
        fault_o     <= fault_i;
      end
      if (start_o || launches) begin
        busy_o   <= 1'b1;
        done_o   <= 1'b0;
        fault_o  <= isovp_pkg::FaultNone;
        cycles_q <= '0;
      end
      if (finish_i && !launches) begin
        busy_o <= 1'b0;
        done_o <= 1'b1;
      end
    end
  end

endmodule

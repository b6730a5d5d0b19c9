// A memory of bytes that reads or writes up to eight from any address in one cycle. Data follows
// its address by a cycle, and stays until the next read.
module isovp_byte_banks #(
  localparam int AddressBits = isovp_pkg::BufferBits
) (
  input  logic                   clk_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [63:0]            read_data_o,
  input  logic [3:0]             write_bytes_i,  // From 0 to 8.
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [63:0]            write_data_i
);

  logic [63:0] banked;
  logic [2:0]  first_bank_q;

  always_ff @(posedge clk_i) if (read_i) first_bank_q <= read_address_i[2:0];

  for (genvar bank = 0; bank < 8; bank++) begin : g_bank
    // Which of the eight bytes lies in this bank, and its address.
    logic [2:0]             read_byte, written_byte, shown_bank;
    logic [AddressBits-1:0] read_address, write_address;
    logic                   unused_banks;

    assign read_byte     = 3'(bank) - read_address_i[2:0];
    assign written_byte  = 3'(bank) - write_address_i[2:0];
    assign read_address  = read_address_i + AddressBits'(read_byte);
    assign write_address = write_address_i + AddressBits'(written_byte);
    assign unused_banks  = ^{read_address[2:0], write_address[2:0]};

    isovp_ram #(.Words(isovp_pkg::BufferBytes / 8), .Width(8)) u_bank (
      .clk_i,
      .read_i,
      .read_address_i (read_address[AddressBits-1:3]),
      .read_data_o    (banked[8*bank +: 8]),
      .write_i        (4'(written_byte) < write_bytes_i),
      .write_address_i(write_address[AddressBits-1:3]),
      .write_data_i   (write_data_i[8*written_byte +: 8])
    );

    assign shown_bank               = first_bank_q + 3'(bank);
    assign read_data_o[8*bank +: 8] = banked[8*shown_bank +: 8];
  end

endmodule

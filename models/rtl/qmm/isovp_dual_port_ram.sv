// A true dual-port block RAM: each port reads or writes. Data follows its address by a cycle, and
// stays until that port's next read. The ports must not meet at an address that one of them writes.
module isovp_dual_port_ram #(
  parameter int  Rows        = 1024,
  parameter int  Width       = 256,
  localparam int AddressBits = $clog2(Rows)
) (
  input  logic                   clk_i,

  input  logic                   enable_a_i,
  input  logic                   write_a_i,
  input  logic [AddressBits-1:0] address_a_i,
  input  logic [Width-1:0]       data_a_i,
  output logic [Width-1:0]       data_a_o,

  input  logic                   enable_b_i,
  input  logic                   write_b_i,
  input  logic [AddressBits-1:0] address_b_i,
  input  logic [Width-1:0]       data_b_i,
  output logic [Width-1:0]       data_b_o
);

  // As in isovp_ram, no array has more than a million bits.
  localparam int Most = Rows * Width <= 1_000_000 ? Width : 1_000_000 / Rows / 9 * 9;

  for (genvar low = 0; low < Width; low = low + Most) begin : g_column
    localparam int Bits = Width - low < Most ? Width - low : Most;

    (* ram_style = "block", no_rw_check *) logic [Bits-1:0] rows_q[0:Rows-1];
    logic [Bits-1:0] a_q, b_q;

    assign data_a_o[low +: Bits] = a_q;
    assign data_b_o[low +: Bits] = b_q;

    // A process for each port, so that neither has priority. That rules out always_ff.
    always @(posedge clk_i) begin
      if (enable_a_i) begin
        if (write_a_i) rows_q[address_a_i] <= data_a_i[low +: Bits];
        else a_q <= rows_q[address_a_i];
      end
    end

    always @(posedge clk_i) begin
      if (enable_b_i) begin
        if (write_b_i) rows_q[address_b_i] <= data_b_i[low +: Bits];
        else b_q <= rows_q[address_b_i];
      end
    end
  end

endmodule

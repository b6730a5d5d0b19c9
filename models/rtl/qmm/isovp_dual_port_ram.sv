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

  (* ram_style = "block", no_rw_check *) logic [Width-1:0] rows_q[0:Rows-1];

  // A process for each port, so that neither has priority. That rules out always_ff.
  always @(posedge clk_i) begin
    if (enable_a_i) begin
      if (write_a_i) rows_q[address_a_i] <= data_a_i;
      else data_a_o <= rows_q[address_a_i];
    end
  end

  always @(posedge clk_i) begin
    if (enable_b_i) begin
      if (write_b_i) rows_q[address_b_i] <= data_b_i;
      else data_b_o <= rows_q[address_b_i];
    end
  end

endmodule

// A delay line without reset; with Cycles = 0 it is a wire. It moves only while enable_i is high,
// which must be so whenever a wanted value enters it or is on its way to the last register.
module isovp_delay #(
  parameter int Width  = 1,
  parameter int Cycles = 1
) (
  input  logic             clk_i,
  input  logic             enable_i,
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] data_o
);

  for (genvar k = 0; k <= Cycles; k++) begin : g_tap
    logic [Width-1:0] data;
    if (k == 0) begin : g_input
      assign data = data_i;
    end else begin : g_register
      always_ff @(posedge clk_i) if (enable_i) data <= g_tap[k-1].data;
    end
  end

  assign data_o = g_tap[Cycles].data;

  if (Cycles == 0) begin : g_wire
    logic unused_clocking;
    assign unused_clocking = clk_i ^ enable_i;
  end

endmodule

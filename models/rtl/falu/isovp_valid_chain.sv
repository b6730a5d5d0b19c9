// The valid bits of a pipeline. Bit k of live_o is valid_i as it was k cycles ago, and so enables
// the registers that end stage k + 1.
module isovp_valid_chain #(
  parameter int Stages = 3
) (
  input  logic              clk_i,
  input  logic              rst_ni,
  input  logic              valid_i,
  output logic [Stages-1:0] live_o
);

  if (Stages == 1) begin : g_wire
    logic unused_clocking;
    assign unused_clocking = clk_i ^ rst_ni;
    assign live_o = valid_i;
  end else begin : g_chain
    logic [Stages-2:0] live_q;
    always_ff @(posedge clk_i) live_q <= rst_ni ? live_o[Stages-2:0] : '0;
    assign live_o = {live_q, valid_i};
  end

endmodule

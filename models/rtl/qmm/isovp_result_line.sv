// Keeps results that come a transfer or more apart, until their stores. A store takes the one that
// came Early, Middle or Late cycles ago.
module isovp_result_line #(
  parameter int  Early  = 1,
  parameter int  Middle = 2,
  parameter int  Late   = 3,  // The greatest.
  localparam int Width  = isovp_pkg::ValueBits
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             valid_i,
  input  logic [Width-1:0] data_i,
  input  logic             early_i,
  input  logic             late_i,
  output logic [Width-1:0] data_o
);

  // Each register keeps a result for the length of a transfer.
  localparam int Each      = isovp_pkg::TransferCycles;
  localparam int EarlyTap  = isovp_falu_pkg::ceil_div(Early, Each);
  localparam int MiddleTap = isovp_falu_pkg::ceil_div(Middle, Each);
  localparam int LateTap   = isovp_falu_pkg::ceil_div(Late, Each);

  logic [Late:0] live;
  logic          unused_live;

  isovp_valid_chain #(.Stages(Late + 1)) u_valid (.clk_i, .rst_ni, .valid_i, .live_o(live));

  for (genvar k = 0; k <= LateTap; k++) begin : g_tap
    logic [Width-1:0] data;

    if (k == 0) begin : g_input
      assign data = data_i;
    end else begin : g_register
      always_ff @(posedge clk_i) if (live[(k-1)*Each]) data <= g_tap[k-1].data;
    end
  end

  assign data_o      = early_i ? g_tap[EarlyTap].data :
                       late_i  ? g_tap[LateTap].data : g_tap[MiddleTap].data;
  assign unused_live = ^live;

endmodule

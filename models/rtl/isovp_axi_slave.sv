// AXI4-Lite handshakes. One access is served at a time, in the first cycle in which it is complete
// and no response is waiting; its response is valid from the next. No input reaches an output in
// the same cycle.
module isovp_axi_slave (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        awvalid_i,
  output logic        awready_o,
  input  logic [31:0] awaddr_i,
  input  logic        wvalid_i,
  output logic        wready_o,
  input  logic [31:0] wdata_i,
  input  logic [3:0]  wstrb_i,
  output logic        bvalid_o,
  input  logic        bready_i,
  input  logic        arvalid_i,
  output logic        arready_o,
  input  logic [31:0] araddr_i,
  output logic        rvalid_o,
  input  logic        rready_i,
  output logic [1:0]  resp_o,     // Of both response channels.

  output logic        read_o,
  output logic        write_o,
  output logic [31:0] address_o,
  output logic [31:0] data_o,
  output logic        partial_o,  // Some strobe is low.
  input  logic        unmapped_i,
  input  logic        refused_i
);

  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10, DecodeError = 2'b11;

  // Each request channel keeps what it has accepted until that is served.
  logic        aw_held_q, w_held_q, ar_held_q;
  logic [31:0] awaddr_q, wdata_q, araddr_q;
  logic [3:0]  wstrb_q;
  logic        has_aw, has_w, has_ar;

  assign awready_o = !aw_held_q;
  assign wready_o  = !w_held_q;
  assign arready_o = !ar_held_q;
  assign has_aw    = aw_held_q || awvalid_i;
  assign has_w     = w_held_q || wvalid_i;
  assign has_ar    = ar_held_q || arvalid_i;

  // A write goes first, unless a read has already waited for one.
  logic free, wrote_last_q;

  assign free    = !bvalid_o && !rvalid_o;
  assign write_o = free && has_aw && has_w && !(ar_held_q && wrote_last_q);
  assign read_o  = free && has_ar && !write_o;

  assign address_o = write_o ? (aw_held_q ? awaddr_q : awaddr_i)
                             : (ar_held_q ? araddr_q : araddr_i);
  assign data_o    = w_held_q ? wdata_q : wdata_i;
  assign partial_o = (w_held_q ? wstrb_q : wstrb_i) != 4'hf;

  always_ff @(posedge clk_i) begin
    if (!aw_held_q) awaddr_q <= awaddr_i;
    if (!ar_held_q) araddr_q <= araddr_i;
    if (!w_held_q) {wdata_q, wstrb_q} <= {wdata_i, wstrb_i};
    if (read_o || write_o) resp_o <= unmapped_i ? DecodeError : refused_i ? SlaveError : Okay;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      aw_held_q    <= 1'b0;
      w_held_q     <= 1'b0;
      ar_held_q    <= 1'b0;
      bvalid_o     <= 1'b0;
      rvalid_o     <= 1'b0;
      wrote_last_q <= 1'b0;
    end else begin
      aw_held_q    <= has_aw && !write_o;
      w_held_q     <= has_w && !write_o;
      ar_held_q    <= has_ar && !read_o;
      bvalid_o     <= write_o || (bvalid_o && !bready_i);
      rvalid_o     <= read_o || (rvalid_o && !rready_i);
      wrote_last_q <= write_o || (wrote_last_q && !read_o);
    end
  end

endmodule

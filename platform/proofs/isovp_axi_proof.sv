// The rules of the AXI4-Lite slave. Every input is free, so they hold against any master.
module isovp_axi_proof (
  input logic        clk_i, rst_ni,
  input logic        awvalid_i, wvalid_i, bready_i, arvalid_i, rready_i,
  input logic [31:0] awaddr_i, wdata_i, araddr_i,
  input logic [3:0]  wstrb_i,
  input logic        unmapped_i, refused_i
);

  logic        awready_o, wready_o, bvalid_o, arready_o, rvalid_o, read_o, write_o, partial_o;
  logic [1:0]  resp_o;
  logic [31:0] address_o, data_o;

  isovp_axi_slave dut (.*);

  logic has_been_reset = 1'b0;

  always_ff @(posedge clk_i) if (!rst_ni) has_been_reset <= 1'b1;

  // What the master knows: the requests that the slave has accepted and not yet served, and the
  // response that it is owed.
  logic        aw_waits, w_waits, ar_waits, owes_write, owes_read;
  logic [31:0] awaddr, wdata, araddr;
  logic [3:0]  wstrb;
  logic [1:0]  response;
  logic        takes_aw, takes_w, takes_ar, has_write, has_read, read_was_passed, write_was_passed;

  assign takes_aw  = awvalid_i && awready_o;
  assign takes_w   = wvalid_i && wready_o;
  assign takes_ar  = arvalid_i && arready_o;
  assign has_write = (aw_waits || takes_aw) && (w_waits || takes_w);
  assign has_read  = ar_waits || takes_ar;

  always_ff @(posedge clk_i) begin
    aw_waits         <= rst_ni && (aw_waits || takes_aw) && !write_o;
    w_waits          <= rst_ni && (w_waits || takes_w) && !write_o;
    ar_waits         <= rst_ni && has_read && !read_o;
    owes_write       <= rst_ni && (write_o || owes_write && !bready_i);
    owes_read        <= rst_ni && (read_o || owes_read && !rready_i);
    read_was_passed  <= rst_ni && !read_o && (read_was_passed || has_read && write_o);
    write_was_passed <= rst_ni && !write_o && (write_was_passed || has_write && read_o);
    if (takes_aw) awaddr <= awaddr_i;
    if (takes_w) {wdata, wstrb} <= {wdata_i, wstrb_i};
    if (takes_ar) araddr <= araddr_i;
    if (read_o || write_o) response <= unmapped_i ? 2'b11 : refused_i ? 2'b10 : 2'b00;
  end

  always_comb begin
    if (has_been_reset) begin
      no_request_is_lost:
        assert (!(aw_waits && takes_aw) && !(w_waits && takes_w) && !(ar_waits && takes_ar));
      a_channel_with_room_is_ready:
        assert ((aw_waits || awready_o) && (w_waits || wready_o) && (ar_waits || arready_o));
      only_requests_are_served:
        assert ((has_write || !write_o) && (has_read || !read_o));
      one_access_at_a_time:
        assert (2'(read_o) + 2'(write_o) + 2'(owes_read) + 2'(owes_write) <= 2'd1);
      a_request_is_served_once_no_response_is_owed:
        assert (!(has_read || has_write) || read_o || write_o || owes_read || owes_write);
      neither_kind_is_passed_twice:
        assert (!(read_was_passed && write_o) && !(write_was_passed && read_o));
      a_write_is_served_as_it_was_accepted:
        assert (!write_o || address_o == (aw_waits ? awaddr : awaddr_i) &&
                            data_o == (w_waits ? wdata : wdata_i) &&
                            partial_o == ((w_waits ? wstrb : wstrb_i) != 4'hf));
      a_read_is_served_as_it_was_accepted:
        assert (!read_o || address_o == (ar_waits ? araddr : araddr_i));
      each_access_gets_one_response_that_stays_until_taken:
        assert (bvalid_o == owes_write && rvalid_o == owes_read);
      a_response_keeps_its_code:
        assert (!(owes_read || owes_write) || resp_o == response);
    end
  end

  // A master may stall for ever, so induction must also be told what the slave holds meanwhile.
  // Yosys's `flatten` joins each of these wires to the one of that name.
  (* hierconn *) wire [31:0] \dut.awaddr_q , \dut.wdata_q , \dut.araddr_q ;
  (* hierconn *) wire [3:0]  \dut.wstrb_q ;
  (* hierconn *) wire        \dut.wrote_last_q ;

  always_comb begin
    if (has_been_reset) begin
      a_waiting_request_is_held:
        assert (awready_o != aw_waits && wready_o != w_waits && arready_o != ar_waits &&
                (!aw_waits || \dut.awaddr_q == awaddr) && (!ar_waits || \dut.araddr_q == araddr) &&
                (!w_waits || \dut.wdata_q == wdata && \dut.wstrb_q == wstrb));
      the_arbiter_remembers_who_was_passed:
        assert ((!read_was_passed || ar_waits && \dut.wrote_last_q ) &&
                (!write_was_passed || aw_waits && w_waits && !\dut.wrote_last_q ));
    end
  end

endmodule

// Turns requests on a byte stream into AXI4-Lite accesses. docs/fpga.md gives the protocol:
//
//   request   0x7e, command, beats - 1, address, then the beats of a write
//   reply     the beats of a read or a greeting, status, CRC-16 of the request and the reply
//
// 0x7e occurs nowhere else in a request and abandons whatever went before. So a host that was
// killed in mid-frame leaves nothing for the next one to wait out.
module isovp_uart_bridge #(
  parameter logic [16*32-1:0] Greeting = '0  // Beat k is [32*k +: 32].
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        rx_valid_i,
  input  logic [7:0]  rx_data_i,
  output logic        tx_valid_o,
  input  logic        tx_ready_i,
  output logic [7:0]  tx_data_o,

  output logic        target_rst_no,  // A greeting resets the target.
  input  logic        irq_i,

  // Responses are always taken. The target has the time of one byte to accept a write.
  output logic [31:0] address_o,
  output logic        awvalid_o,
  input  logic        awready_i,
  output logic        wvalid_o,
  input  logic        wready_i,
  output logic [31:0] wdata_o,
  input  logic        bvalid_i,
  input  logic [1:0]  bresp_i,
  output logic        arvalid_o,
  input  logic        arready_i,
  input  logic        rvalid_i,
  input  logic [31:0] rdata_i,
  input  logic [1:0]  rresp_i
);

  localparam logic [7:0] FrameStart = 8'h7e, Escape = 8'h7d, EscapeFlip = 8'h20;
  localparam logic [7:0] Greet = "G", Read = "R", Write = "W";

  localparam logic [2:0] Idle    = 3'd0;
  localparam logic [2:0] Header  = 3'd1;
  localparam logic [2:0] Collect = 3'd2;  // The bytes of a beat to write.
  localparam logic [2:0] Request = 3'd3;
  localparam logic [2:0] Await   = 3'd4;
  localparam logic [2:0] Deliver = 3'd5;  // The bytes of a beat that was read.
  localparam logic [2:0] Status  = 3'd6;
  localparam logic [2:0] Check   = 3'd7;

  // CRC-16/CCITT-FALSE.
  function automatic logic [15:0] next_crc(input logic [15:0] crc, input logic [7:0] data);
    next_crc = crc ^ {data, 8'h00};
    for (int i = 0; i < 8; i = i + 1) begin
      next_crc = {next_crc[14:0], 1'b0} ^ (next_crc[15] ? 16'h1021 : 16'h0000);
    end
  endfunction

  logic [2:0]  state_q;
  logic        escaped_q, starts, receives, sends;
  logic [7:0]  received;
  logic [2:0]  bytes_q;  // That have passed in this state.
  logic [7:0]  command_q, last_beat_q, beat_q;
  logic [31:0] data_q;
  logic [1:0]  response_q;  // The first that was not OKAY.
  logic [15:0] crc_q;

  assign starts   = rx_valid_i && rx_data_i == FrameStart;
  assign received = escaped_q ? rx_data_i ^ EscapeFlip : rx_data_i;
  assign receives = rx_valid_i && rx_data_i != Escape && (state_q == Header || state_q == Collect);
  assign sends    = tx_valid_o && tx_ready_i;

  // A CRC that is fed its own high byte just shifts, so both of its bytes leave from the top.
  assign tx_valid_o = state_q == Deliver || state_q == Status || state_q == Check;
  assign tx_data_o  = state_q == Deliver ? data_q[7:0] :
                      state_q == Status  ? {5'b0, irq_i, response_q} : crc_q[15:8];
  assign wdata_o    = data_q;

  logic [2:0] state_d;
  logic       answered, beat_ends, is_last;

  assign answered  = state_q == Await && (command_q == Greet || bvalid_i || rvalid_i);
  assign beat_ends = command_q == Write ? answered : state_q == Deliver && sends && bytes_q == 3'd3;
  assign is_last   = beat_q == last_beat_q;

  always_comb begin
    state_d = state_q;
    case (state_q)
      Header: begin
        // The command is still one byte short of its place when the last header byte comes.
        if (receives && bytes_q == 3'd5) begin
          case (last_beat_q)
            Write:       state_d = Collect;
            Read, Greet: state_d = Request;
            default:     state_d = Idle;
          endcase
        end
      end
      Collect: if (receives && bytes_q == 3'd3) state_d = Request;
      Request: state_d = Await;
      Await:   if (answered) state_d = command_q != Write ? Deliver : is_last ? Status : Collect;
      Deliver: if (beat_ends) state_d = is_last ? Status : Request;
      Status:  if (sends) state_d = Check;
      Check:   if (sends && bytes_q == 3'd1) state_d = Idle;
      default: state_d = Idle;
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q       <= !rst_ni ? Idle : starts ? Header : state_d;
    target_rst_no <= rst_ni && !(state_q == Request && command_q == Greet);
    if (rx_valid_i) escaped_q <= rx_data_i == Escape;
  end

  always_ff @(posedge clk_i) begin
    if (starts) begin
      bytes_q    <= '0;
      beat_q     <= '0;
      response_q <= '0;
      crc_q      <= '1;
    end else begin
      if (state_d != state_q) bytes_q <= '0;
      else if (receives || sends) bytes_q <= bytes_q + 1'b1;
      if (receives || sends) crc_q <= next_crc(crc_q, tx_valid_o ? tx_data_o : received);

      if (state_q == Header && receives) begin
        {address_o, last_beat_q, command_q} <= {received, address_o, last_beat_q};
      end else if (beat_ends) begin
        address_o <= address_o + 32'd4;
        beat_q    <= beat_q + 1'b1;
      end

      if (receives || sends) data_q <= {received, data_q[31:8]};
      else if (answered) data_q <= command_q == Greet ? Greeting[32*beat_q[3:0] +: 32] : rdata_i;

      if (answered && command_q != Greet && response_q == '0) begin
        response_q <= command_q == Write ? bresp_i : rresp_i;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!target_rst_no) begin
      {awvalid_o, wvalid_o, arvalid_o} <= '0;
    end else begin
      awvalid_o <= (state_q == Request && command_q == Write) || (awvalid_o && !awready_i);
      wvalid_o  <= (state_q == Request && command_q == Write) || (wvalid_o && !wready_i);
      arvalid_o <= (state_q == Request && command_q == Read) || (arvalid_o && !arready_i);
    end
  end

endmodule

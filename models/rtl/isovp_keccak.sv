// SHAKE256's sponge: the state of Keccak-f[1600] with one round a cycle, and byte access at a
// position that wraps at the rate. Lane (x, y) is [64*(x + 5*y) +: 64], as in FIPS 202.
//
// A command takes effect a cycle late. No program sees that, as a byte is read in an odd phase.
module isovp_keccak (
  input  logic       clk_i,
  input  logic       clear_i,
  input  logic       permute_i,  // Does round round_i.
  input  logic [4:0] round_i,
  input  logic       pad_i,
  input  logic       absorb_i,   // Xors in byte_i, and moves on.
  input  logic       squeeze_i,  // Moves on.
  input  logic [7:0] byte_i,
  output logic [7:0] byte_o      // The byte at the position.
);

  localparam int Rate   = isovp_pkg::SpongeRate;
  localparam int Rounds = isovp_pkg::SpongeRounds;

  localparam logic [7:0] LastByte = 8'(Rate - 1);

  // These two run only during elaboration.
  // verilator coverage_off

  // Algorithm 5 of FIPS 202. Bit 8*r + j of the table is bit 2^j - 1 of round r's constant.
  function automatic logic [255:0] round_constants(input int rounds);
    logic [7:0] lfsr;
    lfsr = 8'h01;
    round_constants = '0;
    for (int t = 0; t < 7 * rounds; t = t + 1) begin
      if (lfsr[0]) round_constants = round_constants | 256'd1 << (8 * (t / 7) + t % 7);
      lfsr = lfsr >= 8'h80 ? (lfsr << 1) ^ 8'h71 : lfsr << 1;
    end
  endfunction

  // Algorithm 2: how far rho turns each lane, in six bits apiece.
  function automatic logic [149:0] rho_offsets(input int steps);
    int x, y, old_x, turn;
    x = 1;
    y = 0;
    rho_offsets = '0;
    for (int t = 0; t < steps; t = t + 1) begin
      turn = (t + 1) * (t + 2) / 2 % 64;
      rho_offsets = rho_offsets | 150'(turn) << (6 * (x + 5 * y));
      old_x = x;
      x = y;
      y = (2 * old_x + 3 * y) % 5;
    end
  endfunction

  // verilator coverage_on

  localparam logic [255:0] RoundConstants = round_constants(Rounds);
  localparam logic [149:0] RhoOffsets     = rho_offsets(24);

  function automatic logic [1599:0] keccak_round(input logic [1599:0] a, input logic [6:0] iota);
    logic [319:0]  parity;
    logic [1599:0] b;
    logic [63:0]   lane;
    parity = a[0 +: 320] ^ a[320 +: 320] ^ a[640 +: 320] ^ a[960 +: 320] ^ a[1280 +: 320];
    // Theta, rho and pi.
    for (int i = 0; i < 25; i = i + 1) begin
      lane = parity[64*((i+1)%5) +: 64];
      lane = a[64*i +: 64] ^ parity[64*((i+4)%5) +: 64] ^ {lane[62:0], lane[63]};
      b[64*(i/5 + 5*((2*i + 3*(i/5))%5)) +: 64] =
          lane << RhoOffsets[6*i +: 6] | lane >> (7'd64 - 7'(RhoOffsets[6*i +: 6]));
    end
    // Chi.
    for (int i = 0; i < 25; i = i + 1) begin
      keccak_round[64*i +: 64] =
          b[64*i +: 64] ^ (~b[64*(i/5*5 + (i+1)%5) +: 64] & b[64*(i/5*5 + (i+2)%5) +: 64]);
    end
    for (int j = 0; j < 7; j = j + 1) keccak_round[2**j-1] = keccak_round[2**j-1] ^ iota[j];
  endfunction

  function automatic logic [1599:0] placed(input logic [7:0] data, input logic [7:0] position);
    placed = '0;
    for (int i = 0; i < Rate; i = i + 1) placed[8*i +: 8] = position == 8'(i) ? data : 8'h00;
  endfunction

  logic [1599:0]     state_q;
  logic [8*Rate-1:0] outer;
  logic [7:0]        position_q;

  assign outer  = state_q[8*Rate-1:0];
  assign byte_o = outer[8*position_q +: 8];

  // A command comes late from the ROM, and reaches every bit of the state.
  logic       clear_q, permute_q, pad_q, absorb_q, squeeze_q;
  logic [4:0] round_q;
  logic [7:0] byte_q;

  always_ff @(posedge clk_i) begin
    {clear_q, permute_q, round_q, pad_q} <= {clear_i, permute_i, round_i, pad_i};
    {absorb_q, squeeze_q, byte_q}        <= {absorb_i, squeeze_i, byte_i};
  end

  always_ff @(posedge clk_i) begin
    if (clear_q) begin
      state_q <= '0;
    end else if (permute_q) begin
      state_q <= keccak_round(state_q, RoundConstants[8*round_q +: 7]);
    end else if (absorb_q || pad_q) begin
      state_q <= state_q ^ placed(pad_q ? 8'h1f : byte_q, position_q) ^
                 1600'(pad_q) << (8 * Rate - 1);
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_q || permute_q) position_q <= '0;
    else if (absorb_q || squeeze_q) position_q <= position_q == LastByte ? '0 : position_q + 1'b1;
  end

endmodule

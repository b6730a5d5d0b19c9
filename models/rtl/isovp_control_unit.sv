// The program counter, the call stack and the phases of a word that takes several cycles.
//
// The ROM is synchronous, so the address of the next word is worked out from the present one
// within the cycle. Every candidate for it comes straight from a register or from the ROM.
module isovp_control_unit (
  input  logic                              clk_i,
  input  logic                              rst_ni,

  input  logic                              start_i,    // Cycle 1 is two cycles later.
  input  logic                              launch_i,   // For RoCC: cycle 1 is the next one.
  input  logic [isovp_pkg::RomBits-1:0]     entry_i,
  input  logic                              at_limit_i,
  input  logic                              halt_i,

  input  logic                              calls_i,
  input  logic                              returns_i,
  input  logic                              illegal_i,
  input  logic                              single_cycle_i,
  input  logic [isovp_pkg::PhaseBits-1:0]   last_phase_i,
  input  logic [isovp_pkg::RomBits-1:0]     target_i,
  input  logic [isovp_pkg::RepeatsBits-1:0] repeats_i,

  // For the words of a design with branches.
  input  logic [isovp_pkg::OpcodeBits-1:0]  opcode_i,
  input  logic [isovp_pkg::RomBits-1:0]     branch_target_i,
  input  logic                              flag_i,
  input  logic [31:0]                       number_i,
  input  logic                              bad_index_i,

  input  logic [isovp_pkg::RomBits-1:0]     host_address_i,  // The ROM's address between runs.
  output logic                              fetch_o,
  output logic [isovp_pkg::RomBits-1:0]     fetch_address_o,

  output logic                              starting_o,  // The cycle before cycle 1.
  output logic                              running_o,
  output logic [isovp_pkg::RomBits-1:0]     pc_o,
  output logic                              first_o,     // The word is in its first cycle.
  output logic [isovp_pkg::BufferBits+1:0]  phase_o,     // Which cycle, from 0; its low bits.
  output logic                              ending_o,    // Its last; void in its first.
  output logic                              finish_o,    // The run ends with this cycle.
  output logic [2:0]                        fault_o      // None unless it does.
);

  localparam int RomBits   = isovp_pkg::RomBits;
  localparam int Depth     = isovp_pkg::CallDepth;
  localparam int DepthBits = $clog2(Depth + 1);

  logic [isovp_pkg::PhaseBits-1:0] phase_q, next_phase;
  logic                            word_ends;

  assign next_phase = phase_q + 1'b1;
  assign word_ends  = running_o && (first_o ? single_cycle_i : ending_o);
  assign phase_o    = phase_q[isovp_pkg::BufferBits+1:0];

  always_ff @(posedge clk_i) begin
    first_o  <= fetch_o;
    phase_q  <= running_o && !word_ends ? next_phase : '0;
    ending_o <= next_phase == last_phase_i;
  end

  // A jump or `call_times` decides in its first cycle, and acts from registers in its second.
  logic               jumps, enters, branches_q, enters_q, bad_index;
  logic [RomBits-1:0] branch_target_q;

  assign jumps     = opcode_i == isovp_pkg::OpJump ||
                     opcode_i == (flag_i ? isovp_pkg::OpJumpIf : isovp_pkg::OpJumpUnless);
  assign enters    = opcode_i == isovp_pkg::OpCallTimes && number_i != '0;
  assign bad_index = isovp_pkg::HasBranches && bad_index_i;

  always_ff @(posedge clk_i) begin
    branches_q      <= isovp_pkg::HasBranches && first_o && (jumps || enters);
    enters_q        <= isovp_pkg::HasBranches && first_o && enters;
    branch_target_q <= branch_target_i;
  end

  // The innermost call is in registers. Place d of the stack holds what they held at depth d.
  localparam int RepeatsBits = isovp_pkg::HasBranches ? 32 : isovp_pkg::RepeatsBits;
  localparam int FrameBits   = 2 * RomBits + 1 + RepeatsBits;

  logic [FrameBits-1:0]   stack_q[0:Depth];
  logic [DepthBits-1:0]   depth_q, outer_depth;
  logic [RomBits-1:0]     target_q;
  logic [RomBits:0]       resume_q;  // One bit wider, as it may lie outside the ROM.
  logic [RepeatsBits-1:0] repeats_q;

  logic [RomBits:0]       following;
  logic [RomBits-1:0]     onward, callee;
  logic [RepeatsBits-1:0] repeats;
  logic                   pushes, runs_again, completes, overflows;

  assign outer_depth = depth_q - 1'b1;
  assign following   = {1'b0, pc_o} + 1'b1;
  assign onward      = branches_q ? branch_target_q : following[RomBits-1:0];
  assign pushes      = calls_i || enters_q;
  assign callee      = enters_q ? branch_target_q : target_i;
  assign repeats     = enters_q ? RepeatsBits'(number_i - 1'b1) : RepeatsBits'(repeats_i);
  assign runs_again  = repeats_q != '0;
  assign completes   = returns_i && depth_q == '0;
  assign overflows   = pushes && depth_q == DepthBits'(Depth);

  // A launch may come in the last cycle of the run before.
  logic launches, starting_q;

  assign launches   = isovp_pkg::HasRocc && launch_i;
  assign starting_o = starting_q || launches;
  assign fetch_o    = starting_o || word_ends;

  // What depends on the word arrives last, so only this one choice lies between it and the ROM.
  isovp_choice #(.Width(RomBits), .Ways(3)) u_next_address (
    .select_i({calls_i, returns_i} & {2{!launches}}),
    .data0_i (launches ? entry_i : running_o ? onward : starting_q ? pc_o : host_address_i),
    .data1_i (runs_again ? target_q : resume_q[RomBits-1:0]),
    .data2_i (target_i),
    .data3_i ({RomBits{1'b0}}),
    .data_o  (fetch_address_o)
  );

  always_ff @(posedge clk_i) begin
    if (starting_o) begin
      depth_q <= '0;
    end else if (pushes) begin
      stack_q[depth_q]                <= {target_q, resume_q, repeats_q};
      {target_q, resume_q, repeats_q} <= {callee, following, repeats};
      depth_q                         <= depth_q + 1'b1;
    end else if (returns_i && runs_again) begin
      repeats_q <= repeats_q - 1'b1;
    end else if (returns_i) begin
      {target_q, resume_q, repeats_q} <= stack_q[outer_depth];
      depth_q                         <= outer_depth;
    end
  end

  // The end of a run is the longest path, so each candidate is judged before one is chosen.
  function automatic logic is_outside(input logic [RomBits:0] address);
    is_outside = address >> RomBits != '0 || 32'(address[RomBits-1:0]) >= isovp_pkg::RomWords;
  endfunction

  logic leaves_rom, goes_outside;

  assign goes_outside = branches_q ? is_outside({1'b0, branch_target_q})
                                   : pc_o == RomBits'(isovp_pkg::RomWords - 1);

  assign leaves_rom = calls_i   ? is_outside({1'b0, target_i}) :
                      returns_i ? !runs_again && is_outside(resume_q)
                                : word_ends && goes_outside;
  assign finish_o   = running_o && (halt_i || illegal_i || bad_index || completes || overflows ||
                                    leaves_rom || at_limit_i);
  assign fault_o    = halt_i     ? isovp_pkg::FaultStopped :
                      illegal_i  ? isovp_pkg::FaultIllegalWord :
                      bad_index  ? isovp_pkg::FaultBadIndex :
                      completes  ? isovp_pkg::FaultNone :
                      overflows  ? isovp_pkg::FaultCallOverflow :
                      leaves_rom ? isovp_pkg::FaultBadAddress :
                      at_limit_i ? isovp_pkg::FaultCycleLimit : isovp_pkg::FaultNone;

  always_ff @(posedge clk_i) begin
    if (start_i) pc_o <= entry_i;
    else if (fetch_o) pc_o <= fetch_address_o;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      starting_q <= 1'b0;
      running_o  <= 1'b0;
    end else begin
      starting_q <= start_i;
      running_o  <= starting_o || (running_o && !finish_o);
    end
  end

endmodule

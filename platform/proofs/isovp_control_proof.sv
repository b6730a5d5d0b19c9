// The invariants of the control unit and its counters, for any bus traffic and any ROM. control.ys
// frees the outputs of the datapath and the byte unit.
module isovp_control_proof (
  input logic        clk_i, rst_ni, trace_halt_i,
  input logic        axi_awvalid_i, axi_wvalid_i, axi_bready_i, axi_arvalid_i, axi_rready_i,
  input logic [31:0] axi_awaddr_i, axi_wdata_i, axi_araddr_i,
  input logic [3:0]  axi_wstrb_i
);

  localparam int RomBits     = isovp_pkg::RomBits;
  localparam int Depth       = isovp_pkg::CallDepth;
  localparam int DepthBits   = $clog2(Depth + 1);
  localparam int RepeatsBits = isovp_pkg::HasBranches ? 32 : isovp_pkg::RepeatsBits;
  localparam int FrameBits   = 2 * RomBits + 1 + RepeatsBits;

  logic               busy, done, running, first, flag;
  logic [2:0]         fault;
  logic [RomBits-1:0] pc;

  isovp_accelerator dut (
    .clk_i, .rst_ni, .trace_halt_i, .trace_flip_i('0),
`ifdef ISOVP_ROCC
    .rocc_valid_i(1'b0), .rocc_funct7_i('0), .rocc_rs1_i('0), .rocc_rs2_i('0), .memory_data_i('0),
`endif
    .axi_awvalid_i, .axi_wvalid_i, .axi_bready_i, .axi_arvalid_i, .axi_rready_i,
    .axi_awaddr_i, .axi_wdata_i, .axi_araddr_i, .axi_wstrb_i,
    .trace_busy_o(busy), .trace_done_o(done), .trace_fault_o(fault), .trace_running_o(running),
    .trace_first_o(first), .trace_pc_o(pc), .trace_flag_o(flag)
  );

  // Yosys's `flatten` joins each of these wires to the one of that name.
  (* hierconn *) wire \dut.start , \dut.starting , \dut.fetch , \dut.calls , \dut.returns ;
  (* hierconn *) wire \dut.illegal , \dut.ending ;
  (* hierconn *) wire \dut.u_control.branches_q , \dut.u_control.enters_q ;
  (* hierconn *) wire [31:0]                       \dut.number ;
  (* hierconn *) wire [63:0]                       \dut.u_registers.cycles_q ;
  (* hierconn *) wire [63:0]                       \dut.u_registers.limit_q ;
  (* hierconn *) wire [63:0]                       \dut.u_registers.allowed_q ;
  (* hierconn *) wire [isovp_pkg::OpcodeBits-1:0]  \dut.opcode ;
  (* hierconn *) wire [isovp_pkg::OperandBits-1:0] \dut.operand ;
  (* hierconn *) wire [isovp_pkg::PhaseBits-1:0]   \dut.last_phase , \dut.u_control.phase_q ;
  (* hierconn *) wire [isovp_pkg::RepeatsBits-1:0] \dut.repeats ;
  (* hierconn *) wire [RomBits-1:0]                \dut.target , \dut.u_control.target_q ;
  (* hierconn *) wire [RomBits-1:0]                \dut.u_control.branch_target_q ;
  (* hierconn *) wire [RomBits:0]                  \dut.u_control.resume_q ;
  (* hierconn *) wire [RepeatsBits-1:0]            \dut.u_control.repeats_q ;
  (* hierconn *) wire [DepthBits-1:0]              \dut.u_control.depth_q ;

  // isovp writes this file, since a name cannot be computed. It fills `stack`.
  wire [(Depth+1)*FrameBits-1:0] stack;
  `include "stack_wires.svh"

  logic has_been_reset = 1'b0;

  always_ff @(posedge clk_i) if (!rst_ni) has_been_reset <= 1'b1;

  // The run, and its cycles.
  logic [63:0] cycles, limit;
  logic        was_running;

  assign limit = \dut.u_registers.limit_q ;

  always_ff @(posedge clk_i) begin
    cycles      <= !rst_ni || \dut.start ? '0 : cycles + 64'(running);
    was_running <= rst_ni && running;
  end

  always_comb begin
    if (has_been_reset) begin
      busy_lasts_from_the_start_to_the_last_cycle:
        assert (busy == (\dut.starting || running) && !(\dut.starting && running));
      done_and_the_fault_wait_for_the_end:
        assert (!busy || !done && fault == isovp_pkg::FaultNone);
      each_run_ends_with_done:
        assert (!was_running || running || done);
      all_64_bits_count_the_cycles:
        assert (\dut.u_registers.cycles_q == cycles && (!\dut.starting || cycles == '0));
      no_run_outlasts_its_limit:
        assert (!running || limit == '0 || cycles < limit);
      no_run_is_cut_off_early:
        assert (!was_running || fault != isovp_pkg::FaultCycleLimit || cycles == limit);
      the_limit_counts_down:
        assert (!running || \dut.u_registers.allowed_q == limit - cycles);
    end
  end

  // A word's cycles.
  logic [isovp_pkg::PhaseBits-1:0] age;
  logic                            word_ends;

  assign word_ends = age == \dut.last_phase ;

  always_ff @(posedge clk_i) age <= running && !word_ends ? age + 1'b1 : '0;

  always_comb begin
    if (has_been_reset && running) begin
      a_word_takes_just_its_cycles:
        assert (first == (age == '0) && age <= \dut.last_phase &&
                (\dut.illegal || \dut.fetch == word_ends));
      an_illegal_word_has_only_one_cycle:
        assert (first || !\dut.illegal );
      the_phase_counts_them:
        assert (\dut.u_control.phase_q == age && (first || \dut.ending == word_ends));
    end
  end

  // Calls. The solver chooses which level of the stack is watched, so the rules hold for all.
  (* anyconst *) logic [DepthBits-1:0] level;

  logic [DepthBits-1:0]   depth;
  logic [RomBits-1:0]     branch_target, callee;
  logic [RomBits:0]       following, resume, expected_pc;
  logic [RepeatsBits-1:0] runs_left;
  logic                   jumps, enters, pushes, expects_pc;

  assign depth         = \dut.u_control.depth_q ;
  assign branch_target = \dut.operand [RomBits-1:0];
  assign following     = {1'b0, pc} + 1'b1;
  assign pushes        = \dut.calls || enters;

  // A jump and a `call_times` decide in their first cycle.
  always_ff @(posedge clk_i) begin
    jumps  <= isovp_pkg::HasBranches && running && first &&
              (\dut.opcode == isovp_pkg::OpJump || \dut.opcode == isovp_pkg::OpJumpIf && flag ||
               \dut.opcode == isovp_pkg::OpJumpUnless && !flag);
    enters <= isovp_pkg::HasBranches && running && first &&
              \dut.opcode == isovp_pkg::OpCallTimes && \dut.number != '0;
  end

  always_ff @(posedge clk_i) begin
    expects_pc  <= running && (!\dut.returns || depth == level);
    expected_pc <= !word_ends      ? {1'b0, pc} :
                   \dut.calls      ? {1'b0, \dut.target } :
                   jumps || enters ? {1'b0, branch_target} :
                   !\dut.returns   ? following :
                   runs_left != '0 ? {1'b0, callee} : resume;
    if (running && pushes && depth + 1'b1 == level) begin
      callee    <= enters ? branch_target : \dut.target ;
      resume    <= following;
      runs_left <= enters ? RepeatsBits'(\dut.number - 1'b1) : RepeatsBits'(\dut.repeats );
    end else if (running && \dut.returns && depth == level && runs_left != '0) begin
      runs_left <= runs_left - 1'b1;
    end
  end

  logic [DepthBits-1:0] expected_depth;
  logic [FrameBits-1:0] watched_frame;

  assign watched_frame = depth > level ? stack[level*FrameBits +: FrameBits] :
      {\dut.u_control.target_q , \dut.u_control.resume_q , \dut.u_control.repeats_q };

  always_ff @(posedge clk_i) begin
    expected_depth <= pushes ? depth + 1'b1 : depth - DepthBits'(\dut.returns && runs_left == '0);
  end

  logic callees_are_inside;

  always_comb begin
    callees_are_inside = depth == '0 || \dut.u_control.target_q < isovp_pkg::RomWords;
    for (int d = 1; d < Depth; d = d + 1) begin
      if (d < depth && stack[(d+1)*FrameBits-1 -: RomBits] >= isovp_pkg::RomWords) begin
        callees_are_inside = 1'b0;
      end
    end
  end

  always_comb begin
    assume (level >= 1 && level <= Depth);
    if (has_been_reset && running) begin
      the_stack_never_overflows:
        assert (depth <= Depth && (was_running || depth == '0));
      the_next_word_is_the_one_that_the_program_names:
        assert (!expects_pc || expected_pc == {1'b0, pc});
      only_calls_and_last_returns_change_the_depth:
        assert (!expects_pc || depth == expected_depth);
      a_frame_outlasts_the_calls_within_it:
        assert (depth < level || watched_frame == {callee, resume, runs_left});
      a_run_stays_within_the_rom:
        assert (pc < isovp_pkg::RomWords && callees_are_inside);
      a_branch_acts_as_it_decided:
        assert (\dut.u_control.enters_q == enters &&
                \dut.u_control.branches_q == (jumps || enters) &&
                (!(jumps || enters) || \dut.u_control.branch_target_q == branch_target));
    end
  end

endmodule

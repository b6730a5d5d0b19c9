#include "tests/support/rtl.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

struct Mutation {
  std::string name;
  std::string file;
  std::string from;
  std::string to;
  std::string design = "falu";
  std::string prime = "p434";
  int most_words = 17;  // What it takes to fill the call stack.
  int run_status = 0;   // 3 if only a program that must fault can show it.
};

const Mutation dropped_carry = {"a dropped carry", "falu/isovp_field_add.sv",
                                "(one_short & ~carry_sum)", "'0"};

const Mutation missing_reset = {"a missing reset of LIMIT", "isovp_registers.sv",
                                "      limit_q      <= '0;\n", ""};

const std::vector<Mutation> other_mutations = {
    {"a Barrett constant off by one", "falu/isovp_barrett.sv", "RestBits'(Modulus >> Twos);",
     "RestBits'(Modulus >> Twos) + 1'b1;"},
    {"a Barrett correction that spares the quotient", "falu/isovp_barrett.sv", "estimate_q + 1'b1",
     "estimate_q"},
    {"a subtractor that does not borrow at zero", "falu/isovp_field_add.sv",
     "raw[DigitBits] || raw == '0", "raw[DigitBits]"},
    {"a converter that leaves p unreduced", "falu/isovp_converter.sv",
     "state_q == Reduce && is_p_q", "1'b0"},
    {"a select the wrong way round", "falu/isovp_falu.sv", "flag_i ? a_i : b_i",
     "flag_i ? b_i : a_i"},
    {"a late write enable", "isovp_datapath.sv", "    assign write[l] = writes_i[l] ||",
     "logic late_q;\n always_ff @(posedge clk_i) late_q <= writes_i[l];\n assign write[l] = late_q "
     "||"},
    {"a read that sees the write of its own cycle", "isovp_ram.sv", "<= words_q[read_address_i];",
     "<= write_i && write_address_i == read_address_i ? data : words_q[read_address_i];"},
    {"a call that runs once too seldom", "isovp_control_unit.sv", "repeats_q != '0",
     "repeats_q > 1"},
    {"a call stack one place short", "isovp_control_unit.sv", "DepthBits'(Depth);",
     "DepthBits'(Depth - 1);"},
    {"a missing reset of the run", "isovp_control_unit.sv", "      running_o  <= 1'b0;\n", ""},
    {"an unnoticed end of the ROM", "isovp_control_unit.sv", "word_ends && goes_outside", "1'b0"},
    {"an illegal word let through", "isovp_decoder.sv", "!isovp_pkg::LegalOps[opcode] || ", ""},
    {"a compare that forgets earlier bytes", "isovp_byte_unit.sv", "(index == '0 || flag_o) && ",
     ""},
    {"a pick that ignores the flag", "isovp_byte_unit.sv", "flag_o ? source : target", "source"},
    {"a seek that keeps the last bit", "isovp_byte_unit.sv", "+ offset;\n      last_q    <= 1'b0;",
     "+ offset;"},
    {"SHA-3's padding", "isovp_keccak.sv", "8'h1f", "8'h06"},
    {"a sponge position that wraps late", "isovp_keccak.sv", "8'(Rate - 1)", "8'(Rate)"},
    {"a limit off by one", "isovp_registers.sv", "allowed_q == 64'd1", "allowed_q == 64'd2"},
    {"memory open to the host while busy", "isovp_registers.sv", "!in_registers ? busy_o",
     "!in_registers ? 1'b0"},
    {"write data that is not held", "isovp_axi_slave.sv", "w_held_q ? wdata_q : wdata_i",
     "wdata_i"},
    {"a response that does not wait", "isovp_axi_slave.sv", " || (rvalid_o && !rready_i)", ""},
};

/// Random operands, bytes and accesses would all but never show these.
const std::vector<Mutation> subtle_mutations = {
    {"a carry of two that stops at a middle digit", "falu/isovp_field_add.sv",
     "passes_two[k] = raw == (Subtract ? One - Modulus",
     "passes_two[k] = (Subtract || k != 3) && raw == (Subtract ? One - Modulus"},
    {"a compare that ignores one bit of each byte", "isovp_byte_unit.sv", "source == target",
     "(source | 8'h20) == (target | 8'h20)"},
    {"padding whose ends do not add up in the block's last byte", "isovp_keccak.sv",
     "1600'(pad_q) <<", "1600'(pad_q && position_q != LastByte) <<"},
    {"a read that is lost if it is offered while another is held", "isovp_axi_slave.sv",
     "arready_o = !ar_held_q", "arready_o = 1'b1"},
    {"a write address that overwrites the one that is held", "isovp_axi_slave.sv",
     "if (!aw_held_q) awaddr_q", "if (!aw_held_q || awvalid_i) awaddr_q"},
    {"a write that is taken with its lowest strobe low", "isovp_axi_slave.sv",
     "(w_held_q ? wstrb_q : wstrb_i) != 4'hf", "((w_held_q ? wstrb_q : wstrb_i) | 4'h1) != 4'hf"},
    {"a limit of 48 bits", "isovp_registers.sv", "allowed_q == 64'd1", "allowed_q[47:0] == 48'd1"},
    {"a wait of 22 bits", "isovp_decoder.sv", "PhaseBits'(operand_o)",
     "PhaseBits'(operand_o[21:0])"},
    {"a cycle counter of 20 bits", "isovp_registers.sv", "cycles_q + 64'd1",
     "64'(cycles_q[19:0] + 20'd1) & 64'hfffff"},
};

const std::vector<Mutation> dual_mutations = {
    {"a bypass that misses lane 1", "isovp_operand_ram.sv", "bypassing != '0", "bypassing[0]",
     "falu-dual"},
    {"a bypass from the wrong lane", "isovp_operand_ram.sv", "{1'b0, bypassing[1]}", "2'd0",
     "falu-dual"},
    {"a bypass that compares too few address bits", "isovp_operand_ram.sv",
     "g_writer[l].address == address", "g_writer[l].address[5:0] == address[5:0]", "falu-dual"},
    {"a bank table that never returns to bank 0", "isovp_bank_table.sv", " & ~hit", "",
     "falu-dual"},
    {"a select the wrong way round in lane 1", "falu/isovp_add_lane.sv", "flag_i ? a_i : b_i",
     "flag_i ? b_i : a_i", "falu-dual"},
    {"lane 1 taking the valid bit of lane 0", "isovp_datapath.sv", ".valid_i (valid_q[l])",
     ".valid_i (valid_q[0])", "falu-dual"},
    {"an unknown result of lane 1 let through", "isovp_decoder.sv", "32'(code) >= Results", "1'b0",
     "falu-dual"},
};

const std::vector<Mutation> mont_mutations = {
    {"a carry that does not pass through a segment", "mont/isovp_wide_add.sv",
     "({generates_d, reaches_d})", "({generates_d, generates_d})", "mont", "2^128-159"},
    {"a correction that ignores the top bit", "mont/isovp_correction.sv",
     "plain[Bits] || moved[Bits]", "moved[Bits]", "mont", "2^128-159"},
    {"a bank table that is a cycle late", "isovp_bank_table.sv", "<= bits_d[(32", "<= bits_q[(32",
     "mont", "2^128-159"},
    {"a load that keeps the prime's highest bit", "isovp_gather.sv", "{1'b0, bytes_d[Bits-2:0]}",
     "bytes_d[Bits-1:0]", "mont", "2^128-159"},
    {"an accumulator that is not cleared", "mont/isovp_tile_array.sv",
     "live[TreeCycles] ? '0 : ", "", "mont-small", "x25519"},
};

Mutation of_branches(std::string name, std::string file, std::string from, std::string to) {
  return {std::move(name), std::move(file), std::move(from), std::move(to), "mont-small", "2^61-1"};
}

Mutation needing_a_fault(Mutation mutation) {
  mutation.run_status = 3;
  return mutation;
}

/// A `number` and a `call_times` may have to stand on top of the full call stack.
Mutation needing_a_counted_call(Mutation mutation) {
  mutation.most_words += 2;
  return mutation;
}

const std::vector<Mutation> branch_mutations = {
    of_branches("a jump_unless that ignores the flag", "isovp_control_unit.sv",
                "jumps     = opcode_i == isovp_pkg::OpJump ||",
                "jumps = opcode_i == isovp_pkg::OpJump || opcode_i == isovp_pkg::OpJumpUnless ||"),
    needing_a_counted_call(of_branches("a call_times that runs for 0", "isovp_control_unit.sv",
                                       " && number_i != '0", "")),
    needing_a_fault(of_branches("a bound that allows its limit", "isovp_number_unit.sv",
                                "number_o >= 32'(operand_i)", "number_o > 32'(operand_i)")),
    needing_a_fault(of_branches("an index whose high bits are ignored", "isovp_number_unit.sv",
                                "number_o[31:RamBits] != '0 || ", "")),
    of_branches("a subtraction without its carry", "isovp_number_unit.sv", " + 33'(subtracts)", ""),
    of_branches("an offset that stays", "isovp_number_unit.sv", "else if (fetch_i)",
                "else if (restart_i)"),
    of_branches("a read_at that stays", "isovp_number_unit.sv", " && !issues_i", ""),
    of_branches("a zero test that misses a bit", "isovp_zero_test.sv", "+: GroupBits] != '0",
                "+: GroupBits-1] != '0"),
};

constexpr int most_host_steps = 8;

void require_caught_and_shrunk(const Mutation& mutation) {
  CAPTURE(seed(), mutation.name);
  const WorkingFolder folder;
  const RtlCopy rtl;
  rtl.edit(mutation.file, mutation.from, mutation.to);
  const auto on_design = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--design", mutation.design, "--prime", mutation.prime});
    return isovp(words);
  };

  // The tests of a default run, a few at a time, since each one that fails is shrunk.
  Finished finished;
  for (int shard = 1; shard <= 100 && finished.status == 0; ++shard) {
    finished = on_design({"regress", "--rtl", rtl.path(), "--json", "--seed",
                          std::to_string(seed()), "--shard", std::to_string(shard) + "/100"});
  }
  INFO(finished.err);
  REQUIRE(finished.status == 1);
  const nlohmann::json groups = finished.json()["groups"];
  const nlohmann::json& group = *std::ranges::min_element(
      groups, {}, [](const nlohmann::json& each) { return each["words"].get<int>(); });
  const std::string file = group["file"];
  const std::string text = read_file(file);
  INFO(text);
  CHECK(group["words"] <= mutation.most_words);
  std::istringstream lines(text);
  int host_steps = 0;
  for (std::string line; std::getline(lines, line);)
    host_steps += line.starts_with("# host:") ? 1 : 0;
  CHECK(host_steps <= most_host_steps);

  // The file blames the mutation, and nothing else.
  CHECK(on_design({"regress", file, "--rtl", rtl.path()}).status == 1);
  CHECK(on_design({"regress", file}).status == 0);
  // `run` takes no host steps, and so misses a fault in words that the host writes itself.
  const bool starts_program = text.find("# host: start") != std::string::npos;
  CHECK(on_design({"run", file}).status == (starts_program ? mutation.run_status : 0));
}

TEST_CASE("regress catches and shrinks a dropped carry") {
  require_caught_and_shrunk(dropped_carry);
}

TEST_CASE("regress catches and shrinks a missing reset") {
  require_caught_and_shrunk(missing_reset);
}

TEST_CASE("regress catches and shrinks every other mutation", "[extended]") {
  require_caught_and_shrunk(GENERATE(from_range(other_mutations)));
}

TEST_CASE("regress catches and shrinks subtle mutations", "[extended]") {
  require_caught_and_shrunk(GENERATE(from_range(subtle_mutations)));
}

TEST_CASE("regress catches and shrinks mutations of the second lane and the bypass", "[extended]") {
  require_caught_and_shrunk(GENERATE(from_range(dual_mutations)));
}

TEST_CASE("regress catches and shrinks mutations of the mont units", "[extended]") {
  require_caught_and_shrunk(GENERATE(from_range(mont_mutations)));
}

TEST_CASE("regress catches and shrinks mutations of the branch words", "[extended]") {
  require_caught_and_shrunk(GENERATE(from_range(branch_mutations)));
}

}  // namespace
}  // namespace isovp::test

#include "platform/regress/coverage/branch_coverage.hpp"

#include <bit>

#include <fmt/format.h>

#include "platform/regress/generator/branch_generator.hpp"

namespace isovp {

std::vector<std::string> BranchCoverage::all_bins() {
  return {"jump: forward",
          "jump: backward",
          "jump: round a loop",
          "jump_if: taken",
          "jump_if: not taken",
          "jump_unless: taken",
          "jump_unless: not taken",
          "call_times: no run",
          "call_times: no run, with the stack full",
          "call_times: one run",
          "call_times: many runs",
          "bound: holds",
          "fault: bound",
          "fault: index outside the RAM",
          "offset: of a byte",
          "offset: of a bit",
          "offset: wraps",
          "index: moves a read",
          "index: moves a write-back",
          "flag: subtract sets it",
          "flag: subtract clears it",
          "flag: test_zero sets it",
          "flag: test_zero clears it",
          "shift_left: by every amount",
          "shift_right: by every amount",
          "test_zero: one set bit, in every place"};
}

void BranchCoverage::hit(const std::string& name, bool condition) {
  if (condition) reached_.insert(name);
}

void BranchCoverage::see(const Step& step, const Word& in_rom, const Machine& machine,
                         bool stack_is_full) {
  using enum Opcode;
  const Word& word = step.word;
  see_outcome_of_previous(step.flag);
  previous_ = word.opcode;
  see_addresses(word, in_rom);
  for (const RetiredOperation& operation : step.retired)
    results_[word.lanes[operation.lane].write] = *operation.value;
  if (word.returns) taken_jumps_.clear();
  if (!is_sequencer(word.opcode)) return;

  const std::string_view name = info_of(word.opcode).mnemonic;
  if (word.is_jump()) {
    const bool is_taken = word.jumps(step.flag);
    hit(word.operand > step.pc ? "jump: forward" : "jump: backward", is_taken);
    // Only a loop brings the program back to a jump, if no return lies between.
    hit("jump: round a loop", is_taken && !taken_jumps_.insert(step.pc).second);
    hit(fmt::format("{}: {}", name, is_taken ? "taken" : "not taken"), word.opcode != jump);
  } else if (word.opcode == call_times) {
    hit("call_times: no run", word.count == 0);
    hit("call_times: no run, with the stack full", word.count == 0 && stack_is_full);
    hit("call_times: one run", word.count == 1);
    hit("call_times: many runs", word.count > 1);
  } else if (word.opcode == shift_left || word.opcode == shift_right) {
    hit(fmt::format("{}: by every amount", name),
        shifts_[word.opcode].set(word.operand % number_bits).all());
  } else if (word.opcode == load) {
    results_.erase(word.named());
  } else if (word.opcode == test_zero) {
    see_zero_test(word.named(), machine.representation);
  }
}

void BranchCoverage::see_end(Fault fault) {
  if (fault != Fault::bad_index) return;
  hit("fault: bound", previous_ == Opcode::bound);
  hit("fault: index outside the RAM",
      previous_ == Opcode::read_at || previous_ == Opcode::write_at);
}

void BranchCoverage::see_outcome_of_previous(bool flag) {
  hit("bound: holds", previous_ == Opcode::bound);
  if (previous_ == Opcode::subtract || previous_ == Opcode::test_zero)
    hit(fmt::format("flag: {} {} it", info_of(previous_).mnemonic, flag ? "sets" : "clears"));
}

void BranchCoverage::see_addresses(const Word& word, const Word& in_rom) {
  hit("index: moves a read", word.lanes[0].read_a != in_rom.lanes[0].read_a);
  hit("index: moves a write-back", word.lanes[0].write != in_rom.lanes[0].write);
  if (word.operand == in_rom.operand) return;
  hit(word.opcode == Opcode::seek ? "offset: of a bit" : "offset: of a byte");
  hit("offset: wraps", word.operand < in_rom.operand);
}

void BranchCoverage::see_zero_test(RamAddress address, const Representation& form) {
  const auto result = results_.find(address);
  if (result == results_.end()) return;
  int set_bits = 0;
  unsigned place = 0;
  for (unsigned index = 0; index < form.limbs(); ++index) {
    const Limb limb = result->second.limbs[index];
    set_bits += std::popcount(limb);
    if (limb != 0) place = index * limb_bits + static_cast<unsigned>(std::countr_zero(limb));
  }
  if (set_bits == 1) single_bits_.insert(place);
  hit("test_zero: one set bit, in every place", single_bits_.size() >= single_bit_places(form));
}

}  // namespace isovp

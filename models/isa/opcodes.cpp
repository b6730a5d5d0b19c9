#include "models/isa/opcodes.hpp"

#include <fmt/format.h>

#include "models/design/machine.hpp"

namespace isovp {

std::vector<OpcodeInfo> opcodes_of(const Machine& machine) {
  std::vector<OpcodeInfo> opcodes;
  for (const OpcodeInfo& info : sequencer_opcodes) {
    if (info.opcode == Opcode::load && !machine.has_load) continue;
    if (needs_keccak(info.opcode) && machine.design.hash == Hash::none) continue;
    if (needs_branches(info.opcode) && !machine.design.branches) continue;
    opcodes.push_back(info);
  }
  return opcodes;
}

std::string sequencer_text(const Word& word, std::string_view callee) {
  const std::string_view name = info_of(word.opcode).mnemonic;
  switch (info_of(word.opcode).operands) {
    case Operands::none: break;
    case Operands::target_count: return fmt::format("{} {}, {}", name, callee, word.count);
    case Operands::count: return fmt::format("{} {}", name, word.count);
    case Operands::target: return fmt::format("{} {}", name, callee);
    case Operands::word: return fmt::format("{} r{}", name, word.named());
    case Operands::number:
    case Operands::bit:
    case Operands::address: return fmt::format("{} {}", name, word.operand);
    case Operands::address_count: return fmt::format("{} {}, {}", name, word.operand, word.count);
    case Operands::word_count: return fmt::format("{} r{}, {}", name, word.named(), word.count);
  }
  return std::string(name);
}

}  // namespace isovp

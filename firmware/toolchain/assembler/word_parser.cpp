#include "firmware/toolchain/assembler/word_parser.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"

namespace isovp {
namespace {

/// What a design must have for a word that not every design has.
std::string_view keys_needed_by(Opcode opcode) {
  if (needs_branches(opcode)) return "control.branches = true";
  if (needs_keccak(opcode)) return "hash.algorithm = shake256";
  return "mul.algorithm = mont, and RAM ports that take one cycle";
}

class WordParser {
 public:
  WordParser(OperandReader& reader, const Machine& machine, const Encoding& encoding)
      : reader_(reader), machine_(machine), design_(machine.design), encoding_(encoding) {}

  ParsedWord parse() {
    const auto* info =
        std::ranges::find(sequencer_opcodes, reader_.peek().text, &OpcodeInfo::mnemonic);
    if (info != sequencer_opcodes.end()) {
      parsed_.word = sequencer_word(*info);
    } else if (reader_.accept("illegal")) {
      parsed_.word.opcode = Opcode::illegal;
    } else {
      parsed_.word = datapath_word();
    }
    return std::move(parsed_);
  }

 private:
  Word sequencer_word(const OpcodeInfo& info) {
    if (std::ranges::count(encoding_.opcodes(), info.opcode, &OpcodeInfo::opcode) == 0) {
      reader_.fail(reader_.peek().at,
                   fmt::format("the design {} has no `{}`, which needs {}", design_.name,
                               info.mnemonic, keys_needed_by(info.opcode)));
    }
    reader_.next();
    Word word{.opcode = info.opcode};
    const auto count = [&] {
      word.count = reader_.number("the count", 1, encoding_.max_count(info.operands));
    };
    switch (info.operands) {
      case Operands::none: break;
      case Operands::count: count(); break;
      case Operands::bit:
        word.operand = reader_.number("the bit address", 0, 8 * design_.buffer_bytes - 1);
        break;
      case Operands::target_count:
        target(word);
        word.count = 1;
        if (reader_.accept(",")) count();
        break;
      case Operands::target: target(word); break;
      case Operands::number:
        word.operand = reader_.number("the number", 0, (1U << operand_bits) - 1);
        break;
      case Operands::word: word.lanes[0].read_a = reader_.ram_word(); break;
      default:
        if (info.operands == Operands::word_count) {
          word.lanes[0].read_a =
              info.opcode == Opcode::load ? reader_.ram_word() : reader_.ram_word(idle_address);
        } else {
          word.operand = reader_.number("the address", 0, design_.buffer_bytes - 1);
        }
        if (info.operands == Operands::address) break;
        reader_.expect(",");
        count();
    }
    if (reader_.at("|")) reader_.fail(reader_.peek().at, "a sequencer word stands alone");
    return word;
  }

  void target(Word& word) {
    if (reader_.at(Token::Kind::number)) {
      word.operand = reader_.number("the ROM address", 0, encoding_.layout().target.values() - 1);
    } else {
      parsed_.target = reader_.path(word.is_jump() ? "a label" : "a routine");
    }
  }

  Word datapath_word() {
    std::vector<std::string> mnemonics = datapath_mnemonics;
    for (unsigned lane = 1; lane < machine_.read_lanes(); ++lane)
      mnemonics.push_back("read" + lane_suffix(lane));
    const Location begin = reader_.peek().at;
    const std::size_t parts = mnemonics.size();
    for (const OpcodeInfo& info : encoding_.opcodes()) mnemonics.emplace_back(info.mnemonic);
    Word word;
    std::vector<bool> seen(parts);
    do {
      const Location at = reader_.peek().at;
      const unsigned index = reader_.one_of("instruction", mnemonics);
      if (index >= parts) reader_.fail(at, "a sequencer word stands alone");
      if (seen[index] && mnemonics[index] != "start" && mnemonics[index] != "write") {
        reader_.break_rule("hazard", at,
                           fmt::format("a port clash: a word has only one '{}'", mnemonics[index]));
      }
      seen[index] = true;
      datapath_part(mnemonics[index], at, word);
      const bool starts_converter = ((word.starts >> Machine::converter_unit) & 1) != 0;
      if (!machine_.shares_ports &&
          std::ranges::count(std::array{starts_converter, word.resets_converter, word.returns},
                             true) > 1) {
        reader_.fail(
            at, "'start convert', 'abandon' and 'return' share a field, so a word has one at most");
      }
    } while (reader_.accept("|"));
    if (machine_.shares_ports && encoding_.decode(encoding_.encode(word)) != word) {
      reader_.break_rule(
          "hazard", begin,
          "a port clash: a word either reads, and may start one operation, or writes the "
          "parts of one result");
    }
    return word;
  }

  void write_back(Location at, Word& word) {
    const RamAddress address = reader_.ram_word();
    reader_.expect(",");
    const unsigned result = reader_.one_of("result", names_of(machine_.results, &Result::name));
    const unsigned lane = machine_.results[result].write_lane;
    if (word.lanes[lane].writes()) {
      reader_.break_rule("write-port", at,
                         fmt::format("a port clash: a word has only one 'write'{}",
                                     machine_.write_lanes() == 1 ? "" : " in each lane"));
    }
    word.lanes[lane].write = address;
    word.lanes[lane].result = static_cast<std::uint8_t>(result);
    parsed_.issues[lane] = reader_.expect(Token::Kind::name, "the label of the issue");
  }

  void start(Word& word) {
    if (machine_.shares_ports) {
      word.operation = static_cast<std::uint8_t>(
          reader_.one_of("operation", names_of(machine_.results, operation_name)));
      word.starts |= 1U << machine_.results[word.operation].unit;
      return;
    }
    const unsigned unit = reader_.one_of("unit", names_of(machine_.units, &Unit::name));
    // A full pipeline has no start bit: it takes every issue.
    if (machine_.units[unit].needs_start()) word.starts |= 1U << unit;
  }

  void datapath_part(const std::string& mnemonic, Location at, Word& word) {
    for (unsigned index = 0; index < max_lanes; ++index) {
      if (mnemonic != "read" + lane_suffix(index)) continue;
      Lane& lane = word.lanes[index];
      lane.read_a = reader_.ram_word(idle_address);
      if (reader_.accept(",")) lane.read_b = reader_.ram_word(idle_address);
    }
    if (mnemonic == "write") write_back(at, word);
    if (mnemonic == "start") start(word);
    word.resets_converter |= mnemonic == "abandon";
    word.returns |= mnemonic == "return";
  }

  OperandReader& reader_;
  const Machine& machine_;
  const Design& design_;
  const Encoding& encoding_;
  ParsedWord parsed_;
};

}  // namespace

ParsedWord parse_word(OperandReader& reader, const Machine& machine, const Encoding& encoding) {
  return WordParser(reader, machine, encoding).parse();
}

}  // namespace isovp

#include "models/execution/fault_text.hpp"

#include <fmt/format.h>

namespace isovp {
namespace {

std::string bad_index_text(const Word& word, const Design& design) {
  std::string text = "an index is out of range";
  if (word.opcode == Opcode::bound) text += fmt::format(": it must be below {}", word.operand);
  if (word.opcode == Opcode::read_at || word.opcode == Opcode::write_at) {
    text += fmt::format(": counted from r{}, it leaves the RAM's {} words", word.named(),
                        design.ram_words);
  }
  return text;
}

}  // namespace

std::string fault_text(const Outcome& outcome, const Design& design, const Image& image) {
  switch (outcome.fault) {
    case Fault::illegal_word: return "the word is illegal";
    case Fault::call_overflow:
      return fmt::format("calls nest deeper than control.call_depth, which is {}",
                         design.call_depth);
    case Fault::bad_address: return "the next word lies outside the ROM";
    case Fault::cycle_limit: return "the run is longer than --max-cycles allows";
    case Fault::bad_index:
      return bad_index_text(outcome.pc < image.words.size() ? image.words[outcome.pc] : Word{},
                            design);
    default: return "an observer stopped the run";
  }
}

}  // namespace isovp

#include "firmware/toolchain/listing.hpp"

#include <map>
#include <optional>

#include <fmt/core.h>

#include "firmware/toolchain/assembly.hpp"
#include "models/isa/encoding.hpp"
#include "models/isa/line_table.hpp"
#include "models/isa/text.hpp"

namespace isovp {
namespace {

/// None for code that never comes back. Nested counts can outgrow any machine integer.
using Duration = std::optional<mpz_class>;

Duration operator+(const Duration& a, const Duration& b) {
  return a && b ? Duration(*a + *b) : std::nullopt;
}

std::string text_of(const Duration& cycles) { return cycles ? cycles->get_str() : "?"; }

class Durations {
 public:
  Durations(const Image& image, const Design& design)
      : image_(image), call_depth_(design.call_depth) {}

  /// A `call` includes what it calls.
  Duration of_word(const Word& word, unsigned depth = 0) {
    if (word.opcode != Opcode::call) return duration(word);
    const Duration run = depth < call_depth_ ? of_routine(word.operand, depth + 1) : std::nullopt;
    return run ? Duration(*run * word.count + duration(word)) : std::nullopt;
  }

  Duration of_routine(RomAddress address, unsigned depth = 0) {
    // A routine that calls itself meets the empty entry that is made here.
    const auto [known, is_new] = routines_.try_emplace(address);
    if (!is_new) return known->second;
    Duration cycles = 0;
    for (RomAddress pc = address; pc < image_.words.size(); ++pc) {
      cycles = cycles + of_word(image_.words[pc], depth);
      if (image_.words[pc].returns) return known->second = cycles;
    }
    return std::nullopt;
  }

 private:
  const Image& image_;
  unsigned call_depth_;
  std::map<RomAddress, Duration> routines_;
};

}  // namespace

std::string listing_text(const Image& image, const Machine& machine) {
  const Encoding encoding(machine);
  const LineTable lines(image);
  Durations durations(image, machine.design);
  const unsigned hex_digits = (encoding.layout().bits + 3) / 4;
  const auto row = [&](const auto& address, const auto& raw, const auto& cycle, const auto& takes,
                       const auto& assembly, const auto& source) {
    std::string text = fmt::format("{:>7}  {:<{}}  {:>7} {:>7}  {:<40}  {}", address, raw,
                                   hex_digits, cycle, takes, assembly, source);
    return text.erase(text.find_last_not_of(' ') + 1) + "\n";
  };

  std::string text =
      fmt::format("{} with {}: {}, {}\n\n", machine.design.name, machine.prime_name,
                  counted(image.words.size(), "ROM word"), counted(image.ram_words(), "RAM word"));
  text += row("address", "word", "cycle", "takes", "assembly", "source");
  Duration cycle = 1;
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    const Routine* routine = image.routine_from(pc);
    if (pc == 0 || routine != nullptr) {
      const Duration total = durations.of_routine(pc);
      text += fmt::format("\n{}: {} cycle{}\n", routine != nullptr ? routine->name : "main",
                          text_of(total), total == Duration(1) ? "" : "s");
      cycle = 1;
    }
    const SourceLine line = lines.line_of(pc);
    std::string source = lines.place(line);
    if (lines.begins_line(pc)) source += fmt::format("  {}", lines.text(line));
    if (const std::string names = image.notes[pc].variables(); !names.empty())
      source += "  -> " + names;
    const Duration takes = durations.of_word(image.words[pc]);
    text += row(pc, fmt::format("{:0{}x}", encoding.encode(image.words[pc]), hex_digits),
                text_of(cycle), text_of(takes), word_text(image, pc, machine), source);
    cycle = cycle + takes;
  }
  return text;
}

}  // namespace isovp

#include "firmware/toolchain/analysis/secret_trail.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "models/isa/bit_names.hpp"
#include "models/isa/line_table.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Beyond these, a path has gaps.
constexpr std::size_t max_trail_steps = 1 << 23;
/// Of a long path, this many lines are shown at each end.
constexpr std::size_t lines_at_each_end = 4;

/// A source line on a secret's path, and the last variable that it gave the secret to.
struct Station {
  SourceLine at;
  RomAddress pc;
  std::string_view variable;
};

std::string station_text(const Station& station, const LineTable& lines) {
  if (station.at.line == 0) return fmt::format("ROM address {}", station.pc);
  std::string text = fmt::format("{}: {}", lines.place(station.at), lines.text(station.at));
  const bool is_named = lines.text(station.at).find(station.variable) != std::string_view::npos;
  return is_named ? text : fmt::format("{}  ({})", text, station.variable);
}

}  // namespace

SecretTrail::SecretTrail(const Design& design, const Image& image, const Entry& entry, Keeps keeps)
    : image_(image),
      entry_(entry),
      keeps_(keeps),
      first_word_(static_cast<Taint>(entry.inputs.size())),
      first_byte_(first_word_ + design.ram_words),
      first_step_(first_byte_ + design.buffer_bytes) {}

Taint SecretTrail::add_step(const Step& step) {
  if (steps_.size() == max_trail_steps) return step.from;
  if (steps_.empty() || steps_.back() != step) steps_.push_back(step);
  return first_step_ + static_cast<Taint>(steps_.size()) - 1;
}

std::string SecretTrail::word_name(unsigned address) const {
  const auto variable = std::ranges::find(image_.variables, address, &Variable::word);
  return variable != image_.variables.end() ? fmt::format("'{}'", without_bit_mark(variable->name))
                                            : fmt::format("RAM word r{}", address);
}

std::string SecretTrail::source_text(Taint source) const {
  if (source < first_word_)
    return fmt::format("the secret input '{}' of {}", entry_.inputs[source].name, entry_.name);
  return fmt::format("what an earlier run has left in {}",
                     source < first_byte_ ? word_name(source - first_word_)
                                          : fmt::format("buffer byte {}", source - first_byte_));
}

std::string SecretTrail::path_text(Taint taint) const {
  std::vector<Step> backwards;
  for (; taint >= first_step_; taint = backwards.back().from)
    backwards.push_back(steps_[taint - first_step_]);

  // Each line is shown once, however often a loop or the line's own operations pass it.
  std::vector<Station> stations;
  for (const Step& step : std::views::reverse(backwards)) {
    const WordNote& note = image_.notes[step.pc];
    const WriteNote& write = note.writes[step.lane];
    const SourceLine at = write.origin.line != 0 ? write.origin : note.origin;
    auto station = std::ranges::find_if(stations, [&](const Station& other) {
      return other.at == at && (at.line != 0 || other.pc == step.pc);
    });
    if (station == stations.end()) station = stations.insert(station, {at, step.pc, {}});
    if (!write.variable.empty())
      station->variable = without_bit_mark(split_words(write.variable).front());
  }

  const LineTable lines(image_);
  std::string text = "\n  from " + source_text(taint);
  for (std::size_t index = 0; index < stations.size(); ++index) {
    if (index == lines_at_each_end && stations.size() > 2 * lines_at_each_end + 1) {
      text += fmt::format("\n  through {} more lines", stations.size() - 2 * lines_at_each_end);
      index = stations.size() - lines_at_each_end;
    }
    text += "\n  through " + station_text(stations[index], lines);
  }
  return text;
}

}  // namespace isovp

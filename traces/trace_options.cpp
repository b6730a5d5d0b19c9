#include "traces/trace_options.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// In the order of TraceFormat.
constexpr std::array<std::string_view, 4> extensions = {".vcd", ".fst", ".json", ".log"};

}  // namespace

bool TraceOptions::wants_waveform() const {
  return std::ranges::any_of(files, is_waveform, &TraceFile::format);
}

TraceFile parse_trace_file(const std::string& path) {
  for (unsigned index = 0; index < extensions.size(); ++index) {
    if (lower_case(path).ends_with(extensions[index]))
      return {path, static_cast<TraceFormat>(index)};
  }
  const std::string typed = std::filesystem::path(path).extension();
  throw InputError(fmt::format("--trace {}: the name must end in one of {}{}", path,
                               fmt::join(extensions, ", "),
                               did_you_mean(typed, {extensions.begin(), extensions.end()})));
}

TraceWindow parse_trace_window(std::string_view text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("--trace-window {}: {}", text, cause));
  };
  const auto bound = [&](std::string_view part, Cycle otherwise) -> Cycle {
    if (part.empty()) return otherwise;
    const std::optional<mpz_class> number = parse_integer(part);
    if (!number || !number->fits_ulong_p()) throw refusal(fmt::format("'{}' is no cycle", part));
    return number->get_ui();
  };
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 2) throw refusal("write it as FROM:TO");
  const TraceWindow window{bound(parts[0], TraceWindow{}.from), bound(parts[1], TraceWindow{}.to)};
  if (window.from > window.to) throw refusal("it ends before it begins");
  return window;
}

}  // namespace isovp

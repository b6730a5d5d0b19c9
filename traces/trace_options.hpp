#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "models/types/word.hpp"

namespace isovp {

/// A format that is no waveform gets an Observer, which Monitors attaches.
enum class TraceFormat : std::uint8_t { vcd, fst, timeline, operation_log };

constexpr bool is_waveform(TraceFormat format) {
  return format == TraceFormat::vcd || format == TraceFormat::fst;
}

struct TraceFile {
  std::string path;
  TraceFormat format = TraceFormat::vcd;
};

/// Cycles in which the machine runs, counted from 1 through all runs, both ends included. The idle
/// time after a cycle belongs to it, and that before the first run is cycle 0.
struct TraceWindow {
  Cycle from = 0;
  Cycle to = std::numeric_limits<Cycle>::max();

  [[nodiscard]] bool contains(Cycle cycle) const { return from <= cycle && cycle <= to; }
};

struct TraceOptions {
  std::vector<TraceFile> files;
  TraceWindow window;

  [[nodiscard]] bool wants_waveform() const;
};

/// ".fst", or ".vcd" in a build that lacks it.
std::string best_waveform_extension();

/// Tells the format by the extension. Throws InputError.
TraceFile parse_trace_file(const std::string& path);

/// "FROM:TO", where either may be left out. Throws InputError.
TraceWindow parse_trace_window(std::string_view text);

}  // namespace isovp

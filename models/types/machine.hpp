#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/types/design.hpp"
#include "models/types/value.hpp"

namespace isovp {

enum class OpKind : std::uint8_t { add, sub, mul, convert, select };

inline constexpr std::array<std::string_view, 5> op_names = {"add", "sub", "mul", "convert",
                                                             "select"};
constexpr std::string_view name_of(OpKind kind) { return op_names[static_cast<unsigned>(kind)]; }

struct Unit {
  std::string name;
  unsigned interval = 1;

  /// A full pipeline takes every issue. A slower unit takes only those that set its start bit.
  [[nodiscard]] bool needs_start() const { return interval > 1; }
};

/// One thing that a write-back can collect.
///
/// The operation was issued `delay` cycles earlier. An F_p² operation read the real parts of its
/// operands then, and the imaginary parts Machine::transfer_cycles() later; it has two results,
/// which stand side by side in Machine::results.
struct Result {
  std::string name;
  OpKind kind = OpKind::add;
  unsigned unit = 0;
  unsigned degree = 1;  ///< 1 for F_p, 2 for F_p².
  unsigned part = 0;    ///< 0 for the real part, 1 for the imaginary one.
  unsigned delay = 0;

  /// Field operations are what GMP checks and --inject counts. A select only moves a word.
  [[nodiscard]] bool is_field_operation() const { return kind != OpKind::select && part == 0; }
};

/// A design elaborated for one prime: all that the toolchain and the models need to know.
struct Machine {
  static constexpr unsigned converter_unit = 0;

  Design design;
  std::string prime_name;
  Representation representation;
  std::vector<Unit> units;
  std::vector<Result> results;

  /// How long one RAM word occupies a port.
  [[nodiscard]] unsigned transfer_cycles() const { return design.ram_transfer_cycles; }

  /// The most cycles that an operation is in flight.
  [[nodiscard]] unsigned longest_delay() const {
    return std::ranges::max(results, {}, &Result::delay).delay;
  }
};

}  // namespace isovp

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/support/source.hpp"
#include "platform/cli/command.hpp"
#include "platform/driver/port_data.hpp"

namespace isovp::cli {

/// The options --entry, --in and --inputs.
class InputOptions {
 public:
  /// Empty for the last routine.
  std::string entry;

  void declare(Arguments& arguments);
  [[nodiscard]] bool has_values() const { return !assignments_.empty() || !file_.empty(); }
  [[nodiscard]] bool empty() const { return entry.empty() && !has_values(); }

  /// The inputs that were given, which need not be all. Throws InputError.
  [[nodiscard]] PortData read(const Entry& routine, const Representation& representation) const;

  /// All that read() goes by; empty if no input was given.
  [[nodiscard]] std::string text() const;

 private:
  /// Read once, since the file may be a pipe.
  [[nodiscard]] const Source& file_source() const;

  std::vector<std::string> assignments_;
  std::string file_;
  mutable std::optional<Source> file_source_;
};

/// Adds the key `out`, with arrays and structs nested, and a line for each output.
void add_outputs(Report& report, const Entry& entry, const PortData& outputs,
                 const Representation& representation);

}  // namespace isovp::cli

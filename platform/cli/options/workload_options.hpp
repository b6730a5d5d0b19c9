#pragma once

#include <string>
#include <vector>

#include "platform/cli/options/port_values.hpp"
#include "platform/workloads/registry.hpp"

namespace isovp::cli {

/// The options that choose a workload: a registered name with its own options, or a file with
/// --entry, --in and --inputs.
class WorkloadOptions {
 public:
  /// How a command uses the workload.
  enum class Use : std::uint8_t {
    check,  ///< --entry may choose a step. Without it, a file stands for all its entries.
    study,  ///< --entry may choose a step. A file's missing inputs are drawn.
    test,   ///< All steps run.
    sweep,  ///< The same, but missing inputs are drawn, and a name wins over a file.
  };

  explicit WorkloadOptions(Use use) : use_(use) {}

  /// `names` are those of the option that takes the workload, as for Arguments::text.
  void declare(Arguments& arguments, const std::string& names = "file",
               std::string_view by_default = "kem");

  /// Throws InputError. The options must outlive the workload.
  [[nodiscard]] ChosenWorkload choose(const SharedOptions& options) const;

  [[nodiscard]] std::string name() const { return name_.empty() ? "kem" : name_; }
  [[nodiscard]] bool is_given() const { return !name_.empty(); }
  [[nodiscard]] bool is_file() const;
  [[nodiscard]] bool has_inputs() const { return !inputs_.empty(); }

  /// Those of the workload's steps that --entry leaves. Throws InputError.
  [[nodiscard]] std::vector<std::string> steps(const Workload& workload) const;
  /// The entries for those steps, at least one. Where a host runs the workload, they are the ROM's.
  [[nodiscard]] std::vector<const Entry*> entries(const Workload& workload, const Image& image,
                                                  const Machine& machine) const;

  /// Says which of a file's `inputs` were drawn.
  void add_drawn_inputs(Report& report, const Entry& entry, const PortData& inputs,
                        const Representation& form) const;

  /// Such as "double" or "keygen of firmware paper". `step` is empty if there are several.
  [[nodiscard]] std::string title(const Workload& workload, const std::string& step,
                                  const SharedOptions& options) const;

 private:
  [[nodiscard]] ChosenWorkload choose_file() const;

  Use use_;
  std::string name_;
  OptionValues values_;
  InputOptions inputs_;
};

}  // namespace isovp::cli

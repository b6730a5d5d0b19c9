#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "models/reference/csidh.hpp"
#include "platform/workloads/hex_input.hpp"
#include "platform/workloads/registry.hpp"

namespace isovp {

/// One party of a CSIDH exchange. The step `keygen` gives `pk`, and `derive` gives `valid` and
/// `ss`.
class CsidhWorkload final : public Workload {
 public:
  /// --sk and --pk are hex or files, and --seed is hex. For a key that is empty there is a fixed
  /// example. `file` is a changed copy of firmware/microcode/csidh.uc, if any.
  explicit CsidhWorkload(const OptionValues& values, std::string file = "");

  [[nodiscard]] MachineChoice completed(MachineChoice choice) const override;
  /// Also parses the keys, whose lengths depend on the prime.
  StoredImage load(const Setup& setup) override;
  [[nodiscard]] std::vector<std::string> steps() const override { return {"keygen", "derive"}; }
  PortData inputs(const Machine& machine, const Entry& step) override;
  /// Begins the work of verify() on a thread, beside the machine's run, if a core is spare.
  void begin_reference(const Entry& step);
  void verify(const Machine& machine, const Entry& step, const PortData& outputs) override;
  [[nodiscard]] std::string input_text() const override;

 private:
  const Bytes& peer_key();
  /// The step's `pk` or `ss`; nothing if the peer's key is not valid.
  std::optional<Bytes> reference_result(const Entry& step);

  std::string file_;
  HexInput key_option_;
  HexInput peer_option_;
  Bytes seed_;
  std::optional<Csidh> reference_;
  Bytes key_;
  Bytes peer_key_;
  std::future<std::optional<Bytes>> begun_;
};

/// Whether a run of `derive` found the peer's key valid.
bool csidh_accepted(const PortData& outputs);

/// The cycles of a run's group action; 0 if there was none.
Cycle csidh_action_cycles(const RunResult& run);

}  // namespace isovp

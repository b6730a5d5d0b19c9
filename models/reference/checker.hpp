#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/types/comparison.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// A write-back that differs from GMP's result. The numbers are 0x strings.
struct Mismatch {
  Cycle cycle = 0;
  RomAddress pc = 0;
  std::string operation;              ///< The name of the collected Result.
  std::vector<std::string> operands;  ///< a, b; a.re, a.im, b.re, b.im; or a conversion's a.
  std::string expected;
  std::string actual;
  std::string breach;  ///< Set if the result's digits break the invariant.
};

/// Recomputes every write-back with GMP from its own copy of the RAM, and stops the run at the
/// first that differs. It shares no arithmetic with the models.
///
/// It takes the pairing of issue and write-back on trust: the hazard monitor judges that.
class Checker final : public Observer {
 public:
  explicit Checker(const Machine& machine, Comparison comparison = Comparison::digits);
  ~Checker() override;

  void on_host_write(RamAddress address, const Value& value) override;
  /// Moving bytes is no arithmetic, so the word is taken on trust.
  void on_load(RamAddress address, const Value& value) override { on_host_write(address, value); }
  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;

  /// The field operations checked in the latest run.
  [[nodiscard]] std::uint64_t checked() const;
  /// What stopped the latest run.
  [[nodiscard]] const std::optional<Mismatch>& mismatch() const;

 private:
  class Shadow;
  std::unique_ptr<Shadow> shadow_;
};

}  // namespace isovp

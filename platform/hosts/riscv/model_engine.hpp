#pragma once

#include <memory>

#include "models/arith/arithmetic.hpp"
#include "models/bus/register_target.hpp"
#include "platform/driver/driver.hpp"
#include "platform/hosts/riscv/rocc_engine.hpp"
#include "platform/soc/clock.hpp"

namespace isovp {

/// Carries out RoCC tasks at the levels `tlm` and `cycle`. It is wired to the memories, so it uses
/// debug transport and pays for no bus.
class ModelEngine final : public RoccEngine {
 public:
  /// `driver` is bound to the accelerator. `wave` is the clock of an accelerator that needs edges,
  /// or null. All must outlive the engine.
  ModelEngine(RegisterTarget& accelerator, Driver& driver, Clock* wave)
      : accelerator_(accelerator), driver_(driver), wave_(wave) {}

  void load_rom(const std::vector<Word>& words) override;
  void reconfigure(const Machine& machine) override;
  Result carry_out(const RoccTask& task, Cycle begin, RoccListener& listener) override;

 private:
  void access_buffer(tlm::tlm_command command, unsigned offset, Bytes& bytes);

  RegisterTarget& accelerator_;
  Driver& driver_;
  Clock* wave_;
  std::unique_ptr<Arithmetic> converter_;
};

}  // namespace isovp

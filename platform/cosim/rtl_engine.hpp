#pragma once

#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/driver/driver.hpp"
#include "platform/hosts/riscv/rocc_engine.hpp"
#include "platform/soc/clock.hpp"

namespace isovp {

/// Gives RoCC tasks to the RTL's own front end, counts its cycles, and checks what it moves. After
/// a failure of the RTL, carry_out() throws MachineError.
class RtlEngine final : public RoccEngine {
 public:
  /// `driver` is bound to the accelerator. `gated` is its clock if that stands still between
  /// requests, or null. All must outlive the engine.
  RtlEngine(RtlAccelerator& rtl, Driver& driver, Clock* gated)
      : rtl_(rtl), driver_(driver), gated_(gated) {}

  void load_rom(const std::vector<Word>& words) override;
  void reconfigure(const Machine& machine) override { rtl_.reconfigure(machine); }
  Result carry_out(const RoccTask& task, Cycle begin, RoccListener& listener) override;

 private:
  void follow_routines(const RoccTask& task, Cycle begin, RoccListener& listener);
  void check_items(const RoccTask& task);
  void check_output(const RoccTask& task);
  void fail(std::string subject, std::string detail = "");

  RtlAccelerator& rtl_;
  Driver& driver_;
  Clock* gated_;
};

}  // namespace isovp

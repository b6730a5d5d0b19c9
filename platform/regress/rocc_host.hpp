#pragma once

#include <map>

#include "platform/cosim/rtl_engine.hpp"
#include "platform/hosts/riscv/rocc_front_end.hpp"
#include "platform/regress/coverage/bins.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// Stands in for the core and its memory in a test of a coprocessor, and keeps the bins of its
/// requests. Call it from a thread.
class RoccHost final : HostMemory {
 public:
  /// All must outlive it. The accelerator must still have its first prime.
  RoccHost(RtlAccelerator& rtl, Driver& driver, RoccListener& listener);

  /// The hardware has been reset, and so is back at its first prime. The memory is noise again.
  void follow_reset();
  /// Names the script's prime, if it has one.
  void choose_prime(const HostScript& script);
  /// A `memory` or a `rocc` step. Throws MachineError if the request is illegal.
  void carry_out(const BusStep& step);

  /// Taking them starts the count anew.
  Bins take_bins();

 private:
  void read(std::uint64_t address, std::span<std::uint8_t> bytes) override;
  void write(std::uint64_t address, std::span<const std::uint8_t> bytes) override;
  void note(const RoccTask& task);

  RtlAccelerator& rtl_;
  std::vector<Machine> primes_;
  RoccListener& listener_;
  RtlEngine engine_;
  RoccFrontEnd front_end_;
  std::map<std::uint64_t, std::uint8_t> memory_;
  Bins bins_;
};

}  // namespace isovp

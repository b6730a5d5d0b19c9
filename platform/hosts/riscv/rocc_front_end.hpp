#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "platform/hosts/riscv/clock_ratio.hpp"
#include "platform/hosts/riscv/rocc_engine.hpp"

namespace isovp {

/// Makes an accelerator a RoCC coprocessor, with the instructions of
/// firmware/host/cgrha/interface.h. It judges each request and keeps the time, and an engine does
/// the work.
class RoccFrontEnd final : public Coprocessor {
 public:
  /// `primes` are the machines that the initial data may choose. The others must outlive it.
  RoccFrontEnd(RoccEngine& engine, std::vector<Machine> primes, RoccListener& listener);

  /// Sees each task that has been carried out.
  using TaskWatcher = std::function<void(const RoccTask&, const RoccEngine::Result&)>;
  TaskWatcher on_task;

  /// Until this is called, any range of the ROM is taken to end with a routine.
  void load_rom(const std::vector<Word>& words);

  void restart() override;
  RoccResponse issue(const RoccRequest& request, HostMemory& memory) override;
  [[nodiscard]] std::vector<MemoryUse> memory_uses(const RoccRequest& request,
                                                   HostMemory& memory) const override;
  [[nodiscard]] HostCycle idle_from() const override { return host_cycle(idle_from_); }

  /// The first cycle of the accelerator that does not begin before this one of the core.
  [[nodiscard]] Cycle own_cycle(HostCycle cycle) const { return clocks_.to_accelerator(cycle); }
  [[nodiscard]] HostCycle host_cycle(Cycle cycle) const { return clocks_.to_host(cycle); }
  /// The accelerator's idle cycles until a time that is not before the latest request.
  [[nodiscard]] Cycle waited_until(HostCycle cycle) const;

 private:
  [[nodiscard]] const Design& design() const { return primes_.front().design; }
  void decode_load(RoccTask& task, HostMemory& memory) const;
  void decode_execution(RoccTask& task) const;
  void decode_write_back(RoccTask& task) const;

  [[nodiscard]] const Machine& machine_for(const mpz_class& prime) const;
  [[nodiscard]] RamAddress ram_address(std::uint64_t word, const Machine* prime) const;
  [[nodiscard]] ByteRange buffer_range(std::uint64_t offset, std::uint64_t length) const;
  [[nodiscard]] Cycle conversion_cycles() const;

  RoccEngine& engine_;
  std::vector<Machine> primes_;
  RoccListener& listener_;
  ClockRatio clocks_;

  std::vector<bool> returns_;       ///< By ROM address.
  const Machine* prime_ = nullptr;  ///< Null until the initial data have named one.
  Cycle idle_from_ = 0;
  Cycle busy_cycles_ = 0;
};

}  // namespace isovp

#pragma once

#include <functional>
#include <optional>

#include <tlm_utils/simple_initiator_socket.h>

#include "models/bus/accelerator.hpp"
#include "models/execution/sequencer.hpp"
#include "platform/driver/driver.hpp"
#include "platform/hosts/riscv/host_system.hpp"
#include "platform/soc/clock.hpp"

namespace isovp {

/// A RISC-V host with an accelerator of any level on its bus and its interrupt line.
///
/// The accelerator's clock stands still while it is idle and no access is under way, so that the
/// core keeps its speed. The edges stay where they would have been.
class BusHost final : public sc_core::sc_module, private Observer {
 public:
  /// They are called in the host's thread, and their exceptions end the run.
  struct Checks {
    /// Before each write of the program, with the accelerator's own address.
    std::function<void(std::uint64_t address, std::span<const std::uint8_t> data)> write;
    /// Once the accelerator has finished a run. The outcome has a `pc` only with Fault::stopped.
    std::function<void(RomAddress entry, const Outcome& outcome)> finished;
  };

  /// For the driver, through which GDB and the checks reach the accelerator.
  tlm_utils::simple_target_socket<BusHost> side_socket{"side_socket"};

  BusHost(const sc_core::sc_module_name& name, Accelerator& accelerator, Driver& driver,
          const sc_core::sc_signal_in_if<bool>& irq, const HostOptions& options);

  /// For a level that has a clock, which runs when `run` is called and has just risen.
  void gate(Clock& clock) { clock_ = &clock; }
  void load(ElfFile program) { host_.load(std::move(program)); }
  void watch(HostWatcher watcher) {
    host_.watch([watcher = std::move(watcher)](const HostStep& step, auto...) { watcher(step); });
  }
  /// From a thread, as HostSystem::run, but the limit is in the accelerator's cycles.
  HostResult run(Cycle max_cycles, Checks checks);

 private:
  SC_HAS_PROCESS(BusHost);

  void host_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay);
  void transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay);
  unsigned transport_dbg(tlm::tlm_generic_payload& txn);
  void check_finished_run();

  [[nodiscard]] sc_core::sc_time until_edge(const sc_core::sc_time& time) const;
  void open_gate();
  void close_gate_soon();
  void on_idle();

  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& /*step*/) override { return Verdict::go_on; }
  void on_finish(Cycle cycles, Fault fault) override;

  const Machine& machine_;
  Driver& driver_;
  HostSystem host_;
  tlm_utils::simple_target_socket<BusHost> from_host_{"from_host"};
  tlm_utils::simple_initiator_socket<BusHost> to_accelerator_{"to_accelerator"};
  Checks checks_;
  RomAddress entry_ = 0;
  std::optional<Outcome> unchecked_;

  Clock* clock_ = nullptr;
  sc_core::sc_time period_;
  sc_core::sc_time first_edge_;
  sc_core::sc_event idle_;
  bool gated_ = false;
  bool in_run_ = false;
  bool in_access_ = false;
};

}  // namespace isovp

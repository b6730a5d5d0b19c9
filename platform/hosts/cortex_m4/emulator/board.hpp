#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <systemc>

#include <tlm_utils/simple_target_socket.h>

#include "platform/hosts/cortex_m4/emulator/call_watcher.hpp"
#include "platform/hosts/cortex_m4/emulator/core.hpp"
#include "platform/hosts/cortex_m4/emulator/field_checker.hpp"
#include "platform/hosts/cortex_m4/job.hpp"
#include "platform/soc/bus.hpp"
#include "platform/soc/devices.hpp"
#include "platform/soc/elf_file.hpp"

namespace isovp::m4 {

/// The core with its flash, RAM and byte port, which runs one job when the simulation starts.
class Board final : public sc_core::sc_module {
 public:
  using Progress = std::function<void(std::uint64_t cycles)>;

  /// The job and the program must outlive the board. Throws InputError if the program does not fit.
  Board(const sc_core::sc_module_name& name, const Job& job, const ElfFile& program,
        Progress progress);

  /// After the simulation. Throws the CheckError or MachineError that ended the run.
  [[nodiscard]] const JobResult& result() const;

 private:
  SC_HAS_PROCESS(Board);

  void load();
  void watch_functions();
  void run();
  void on_block(std::uint32_t address);
  void charge_latest_block();
  void enforce_limit() const;
  void measure_ram();
  void serve_port(tlm::tlm_generic_payload& transaction, sc_core::sc_time& delay);

  const Job& job_;
  const ElfFile& program_;
  Progress progress_;
  Core core_;
  Bus bus_{"bus"};
  Memory flash_;
  Memory ram_;
  tlm_utils::simple_target_socket<Board> port_{"port"};
  CallWatcher calls_{core_};
  FieldChecker checker_{core_, job_};
  std::size_t input_taken_ = 0;
  std::uint64_t limit_origin_ = 0;
  std::uint64_t next_progress_ = 0;
  std::uint32_t latest_block_ = 0;
  OwnCost charged_;  ///< The sum of the profile so far.
  JobResult result_;
  std::exception_ptr failure_;
};

}  // namespace isovp::m4

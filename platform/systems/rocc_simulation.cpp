#include "platform/systems/rocc_simulation.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "firmware/host/cgrha/interface.h"
#include "models/isa/elaborate.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cosim/rtl_engine.hpp"
#include "platform/hosts/riscv/host_system.hpp"
#include "platform/hosts/riscv/model_engine.hpp"
#include "platform/hosts/riscv/rocc_front_end.hpp"
#include "platform/simulation/monitors.hpp"
#include "platform/simulation/testbench.hpp"
#include "platform/systems/host_tracks.hpp"
#include "platform/systems/rocc_linking.hpp"

namespace isovp {
namespace {

std::unique_ptr<RoccEngine> engine_for(Testbench& bench) {
  if (bench.rtl() != nullptr)
    return std::make_unique<RtlEngine>(*bench.rtl(), bench.driver(), bench.wave());
  return std::make_unique<ModelEngine>(dynamic_cast<RegisterTarget&>(bench.accelerator()),
                                       bench.driver(), bench.wave());
}

class RoccPlatform final : public RoccSimulation, RoccListener {
 public:
  RoccPlatform(const StoredImage& rom, ElfFile program, SimulationOptions options)
      : machine_(rom.machine),
        image_(rom.image),
        options_(std::move(options)),
        monitors_(machine_, image_, options_),
        tracks_(monitors_.traces()),
        bench_(sc_core::sc_gen_unique_name("bench"), machine_, options_.level, options_.rtl,
               options_.trace),
        engine_(engine_for(bench_)),
        front_end_(*engine_, configurations_of(machine_), *this),
        host_(sc_core::sc_gen_unique_name("host"), machine_.design, options_.host) {
    host_.attach(front_end_);
    host_.show_to_debugger(bench_.driver());
    monitors_.attach_to(bench_.accelerator());
    host().load(std::move(program));
    link_to_rom(host().program(), host(), configurations_of(machine_), image_);
    for (const Entry& entry : image_.entries) entry_names_.emplace(entry.address, entry.name);
    if (tracks_.is_wanted()) watch_host([this](const HostStep& step) { tracks_.add(step); });
  }

  void attach(Observer& observer) override { bench_.accelerator().attach(observer); }
  void watch_host(HostWatcher watcher) override { watchers_.push_back(std::move(watcher)); }
  void watch_tasks(RoccFrontEnd::TaskWatcher watcher) override {
    front_end_.on_task = std::move(watcher);
  }
  HostSystem& host() override { return host_; }

  int prepare() override { return run_within(SimulationOptions{}.max_cycles).exit_code; }

  HostedRun run() override {
    if (!watchers_.empty()) host_.watch(std::bind_front(&RoccPlatform::on_instruction, this));
    monitors_.hazards().forget_memory();
    result_ = {};
    waited_ = idle_from_ = 0;
    const HostResult ran = run_within(options_.max_cycles);
    tracks_.flush();
    result_.exit_code = ran.exit_code;
    result_.cycles = front_end_.own_cycle(ran.cycles);
    result_.host = {ran.instructions, front_end_.waited_until(ran.cycles)};
    origin_ += result_.cycles;
    return result_;
  }

  void finish() override {
    monitors_.require_injection_done();
    bench_.close_waveforms();
    monitors_.close_traces();
  }

 private:
  HostResult run_within(Cycle max_cycles) try {
    HostResult result;
    bench_.run([&](Driver& driver) {
      if (!std::exchange(rom_is_loaded_, true)) front_end_.load_rom(image_.words);
      driver.set_limit_and_interrupt(max_cycles);
      // The front end starts the clock for each routine, so that the core alone costs no edges.
      if (bench_.wave() != nullptr) bench_.wave()->stop();
      result = host_.run(front_end_.host_cycle(max_cycles));
    });
    return result;
  } catch (const MachineError&) {
    if (bench_.rtl() == nullptr || !bench_.rtl()->failure()) throw;
    monitors_.report_failure(*bench_.rtl(), "the host's latest request", options_.evidence, 0);
  }

  void on_prime(const Machine& machine) override {
    machine_ = machine;
    monitors_.follow_prime();
  }

  void before_routine(Cycle begin) override {
    tracks_.resume_at(origin_ + begin);
    bench_.resume_waveforms_at(origin_ + begin);
  }

  void after_routine(RomAddress first, const Outcome& outcome) override {
    const auto [name, is_new] = entry_names_.try_emplace(first);
    if (is_new) name->second = fmt::format("the routine at {}", first);
    result_.operations += monitors_.count_run();
    monitors_.judge(name->second, outcome);
    result_.routine_cycles[name->second] = outcome.cycles;
  }

  std::string unreadable(const Port& output) override {
    return monitors_.hazards().unreadable(output);
  }

  void after_conversion(RamAddress word, const Value& element, const mpz_class& integer) override {
    if (!options_.check) return;
    const mpz_class expected = element_of(machine_.representation, element);
    if (integer == expected) return;
    throw CheckError(fmt::format("results_writeback of r{} differs from GMP{}", word,
                                 expected_and_actual(hex_text(expected), hex_text(integer))));
  }

  void after_request(unsigned funct7, Cycle begin, Cycle cycles, std::uint64_t bytes) override {
    constexpr std::array names = {"load_init_data", "rom_instr_exec", "results_writeback"};
    tracks_.add_request(names.at(funct7 - CGRHA_LOAD_INIT_DATA), origin_ + begin, cycles);
    if (funct7 == CGRHA_ROM_INSTR_EXEC) return;
    result_.transfer_bytes += bytes;
    result_.transfer_cycles += cycles;
  }

  void on_instruction(HostStep step, std::uint64_t pc, HostCycle begin, HostCycle end) {
    const Cycle waited = front_end_.waited_until(end);
    step.awaited = waited - std::exchange(waited_, waited);
    if (idle_from_ > begin && may_stall(pc))
      step.stalled = std::min(front_end_.own_cycle(idle_from_) - step.begin, step.cycles);
    step.begin += origin_;
    idle_from_ = front_end_.idle_from();
    for (const auto& watcher : watchers_) watcher(step);
  }

  bool may_stall(std::uint64_t pc) {
    constexpr unsigned custom0 = 0x0b;
    constexpr unsigned fence = 0x0f;
    std::array<std::uint8_t, 1> low{};
    host().read(pc, low);
    return (low[0] & 0x7fU) == custom0 || (low[0] & 0x7fU) == fence;
  }

  Machine machine_;
  Image image_;
  SimulationOptions options_;
  Monitors monitors_;
  HostTracks tracks_;
  Testbench bench_;
  std::unique_ptr<RoccEngine> engine_;
  RoccFrontEnd front_end_;
  HostSystem host_;
  bool rom_is_loaded_ = false;
  std::map<RomAddress, std::string> entry_names_;
  std::vector<HostWatcher> watchers_;

  HostedRun result_;
  Cycle origin_ = 0;  ///< The cycles of the earlier runs.
  // Before the instruction that is under way:
  Cycle waited_ = 0;
  HostCycle idle_from_ = 0;
};

}  // namespace

std::unique_ptr<RoccSimulation> make_rocc_simulation(const StoredImage& rom, ElfFile program,
                                                     const SimulationOptions& options) {
  require_hosted_options(rom.machine.design, options);
  return std::make_unique<RoccPlatform>(rom, std::move(program), options);
}

}  // namespace isovp

#include "platform/simulation/simulation.hpp"

#include <fmt/format.h>

#include "models/rtl/cgrha_shape.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/simulation/testbench.hpp"

namespace isovp {

void require_hosted_options(const Design& design, const SimulationOptions& options) {
  const bool has_rtl = design.system().kind == SystemKind::lone_multiplier || has_rocc_rtl(design);
  if (options.level == Level::board || (runs_rtl(options.level) && !has_rtl)) {
    throw InputError(fmt::format(
        "the design {} has no level {}; use {}{}", design.name, name_of(options.level),
        has_rtl ? "tlm, cycle, rtl or cosim" : "tlm or cycle",
        has_rtl || !design.system().has_accelerator
            ? ""
            : ". The RTL has a RoCC front end only for radix-r, with control.reconfigurable and a "
              "mul.interval above 1"));
  }
  if (!options.rtl.directory.empty() && !has_rtl)
    throw InputError(fmt::format("the design {} has no RTL for --rtl to replace", design.name));
  require_level_for(options.level, options.rtl, options.trace);
}

void require_injection_within(std::uint64_t inject, std::uint64_t operations) {
  if (inject <= operations) return;
  throw InputError(fmt::format("--inject {} is past the end: there {} {}", inject,
                               operations == 1 ? "is" : "are",
                               counted(operations, "field operation")));
}

RunResult& RunResult::operator+=(const RunResult& later) {
  cycles += later.cycles;
  routine_cycles.insert(later.routine_cycles.begin(), later.routine_cycles.end());
  operations += later.operations;
  transfer_bytes += later.transfer_bytes;
  transfer_cycles += later.transfer_cycles;
  for (const auto& [path, count] : later.peaks) peaks[path] = std::max(peaks[path], count);
  if (later.host) {
    const HostWork before = host.value_or(HostWork{});
    host = {before.instructions + later.host->instructions, before.cycles + later.host->cycles};
  }
  return *this;
}

Simulation::Simulation(Machine machine, Image image, const SimulationOptions& options)
    : machine_(std::move(machine)),
      image_(std::move(image)),
      options_(options),
      monitors_(machine_, image_, options_),
      bench_(std::make_unique<Testbench>(sc_core::sc_gen_unique_name("bench"), machine_,
                                         options.level, options.rtl, options.trace,
                                         options.board)) {
  if (options.level != Level::board) monitors_.attach_to(bench_->accelerator());
  monitors_.allow_trailing(true);
}

Simulation::~Simulation() = default;

void Simulation::attach(Observer& observer) {
  if (options_.level == Level::board) {
    throw InputError("this watches every operation, and a board reports none; use --level rtl");
  }
  monitors_.allow_trailing(false);
  bench_->accelerator().attach(observer);
}

void Simulation::watch_bus(BusWatcher watcher) {
  bench_->driver().on_transfer = std::move(watcher);
}

void Simulation::load(Image image) {
  image_ = std::move(image);
  monitors_.hazards().forget_memory();
  loaded_ = false;
}

void Simulation::drive(const std::string& activity, const std::function<void(Driver&)>& job) {
  const RtlAccelerator* const rtl = bench_->rtl();
  const auto has_failed = [&] { return rtl != nullptr && rtl->failure().has_value(); };
  try {
    bench_->run([&](Driver& driver) {
      if (has_failed()) {
        bench_->reset();
        monitors_.hazards().forget_memory();
        loaded_ = false;
      }
      job(driver);
    });
    if (!has_failed()) return;
  } catch (const MachineError&) {
    // After a failure the bridge refuses every access, which is all that the driver can tell.
    if (!has_failed()) throw;
  }

  monitors_.report_failure(*rtl, activity, options_.evidence, evidence_origin_);
}

void Simulation::set_evidence(Evidence evidence) {
  options_.evidence = std::move(evidence);
  if (bench_->rtl() != nullptr) evidence_origin_ = bench_->rtl()->elapsed();
}

RunResult Simulation::run(const Entry& entry, const PortData& inputs) {
  RunResult result;
  drive(entry.name, [&](Driver& driver) {
    if (!loaded_) driver.load(image_);
    loaded_ = true;
    const std::uint64_t began = sc_core::sc_time_stamp().value();
    const std::uint64_t bytes_before = driver.bytes_moved();

    driver.write_inputs(entry, inputs);
    const Outcome outcome = driver.run(entry.address, options_.max_cycles);
    result.operations = monitors_.count_run();
    monitors_.judge(entry.name, outcome);
    require_outputs(entry, outcome);
    result.outputs = driver.read_outputs(entry);

    result.cycles = outcome.cycles;
    result.transfer_bytes = driver.bytes_moved() - bytes_before;
    result.transfer_cycles =
        (sc_core::sc_time_stamp().value() - began) / bench_->period().value() - outcome.cycles;
  });
  result.routine_cycles = monitors_.counter().routine_cycles();
  return result;
}

void Simulation::require_outputs(const Entry& entry, const Outcome& outcome) {
  if (options_.level == Level::board) return;
  for (const Port& output : entry.outputs) {
    if (const std::string problem = monitors_.hazards().unreadable(output); !problem.empty()) {
      throw MachineError(fmt::format("the output '{}' is in {}\n  after {}", output.name, problem,
                                     monitors_.place_text(entry.name, outcome.cycles, outcome.pc)));
    }
  }
}

void Simulation::require_injection_done() const { monitors_.require_injection_done(); }

void Simulation::close_traces() {
  bench_->close_waveforms();
  monitors_.close_traces();
}

void Simulation::finish() {
  require_injection_done();
  close_traces();
}

std::vector<Value> Simulation::read_ram() {
  std::vector<Value> ram;
  drive("reading the RAM", [&](Driver& driver) {
    for (unsigned word = 1; word < machine_.design.ram_words; ++word)
      ram.push_back(driver.read_word(static_cast<RamAddress>(word)));
  });
  return ram;
}

}  // namespace isovp

#include "platform/simulation/simulation.hpp"

#include <fmt/format.h>

#include "models/types/error.hpp"
#include "platform/cosim/failure_report.hpp"
#include "platform/cosim/rtl_accelerator.hpp"
#include "platform/simulation/testbench.hpp"
#include "traces/run_trace.hpp"

namespace isovp {
namespace {

std::string fault_text(Fault fault, const Design& design) {
  switch (fault) {
    case Fault::illegal_word: return "the word is illegal";
    case Fault::call_overflow:
      return fmt::format("calls nest deeper than control.call_depth, which is {}",
                         design.call_depth);
    case Fault::bad_address: return "the next word lies outside the ROM";
    case Fault::cycle_limit: return "the run is longer than --max-cycles allows";
    default: return "an observer stopped the run";
  }
}

std::string mismatch_text(const Mismatch& mismatch) {
  const std::vector<std::string> names =
      mismatch.operands.size() > 2 ? std::vector<std::string>{"a.re", "a.im", "b.re", "b.im"}
                                   : std::vector<std::string>{"a", "b"};
  std::string text;
  for (std::size_t i = 0; i < mismatch.operands.size(); ++i) {
    text += fmt::format("\n  operand {:<5}{}", names.at(i), mismatch.operands[i]);
  }
  text += fmt::format("\n  expected     {}\n  actual       {}", mismatch.expected, mismatch.actual);
  return mismatch.breach.empty() ? text : text + "\n  in which " + mismatch.breach;
}

}  // namespace

Simulation::Simulation(Machine machine, Image image, const SimulationOptions& options)
    : machine_(std::move(machine)),
      image_(std::move(image)),
      options_(options),
      hazards_(machine_, image_),
      counter_(machine_, image_),
      probes_(machine_, image_, options.printer),
      bench_(std::make_unique<Testbench>(sc_core::sc_gen_unique_name("bench"), machine_,
                                         options.level, options.rtl, options.trace,
                                         options.board)) {
  if (options.inject != 0) bench_->accelerator().inject_error(options.inject);
  // Traces come first, so that they include the step at which a monitor stops the run.
  for (const auto& [path, format] : options.trace.files) {
    if (is_waveform(format)) continue;
    const auto make = format == TraceFormat::timeline ? make_timeline : make_operation_log;
    attach(*traces_.emplace_back(make(path, options.trace.window, machine_, image_)));
  }
  if (options.level == Level::board) return;
  // The checker relies on the pairing that the hazard monitor has vouched for.
  attach(hazards_);
  attach(counter_);
  if (options.check) attach(checker_.emplace(machine_));
  if (!image_.probes.sites.empty()) attach(probes_);
}

Simulation::~Simulation() = default;

void Simulation::attach(Observer& observer) {
  if (options_.level == Level::board) {
    throw InputError("this watches every operation, and a board reports none; use --level rtl");
  }
  bench_->accelerator().attach(observer);
}

void Simulation::watch_bus(BusWatcher& watcher) { bench_->watch_bus(watcher); }

void Simulation::load(Image image) {
  image_ = std::move(image);
  hazards_.forget_memory();
  loaded_ = false;
}

void Simulation::drive(const std::string& activity, const std::function<void(Driver&)>& job) {
  const RtlAccelerator* const rtl = bench_->rtl();
  const auto has_failed = [&] { return rtl != nullptr && rtl->failure().has_value(); };
  try {
    bench_->run([&](Driver& driver) {
      if (has_failed()) {
        bench_->reset();
        hazards_.forget_memory();
        loaded_ = false;
      }
      job(driver);
    });
    if (!has_failed()) return;
  } catch (const MachineError&) {
    // After a failure the bridge refuses every access, which is all that the driver can tell.
    if (!has_failed()) throw;
  }

  // What a hazard collects is undefined, so there the two sides may differ.
  const RtlFailure& failure = *rtl->failure();
  if (const auto& hazard = hazards_.hazard();
      hazard && failure.pc == hazard->pc && failure.cycle == hazard->cycle) {
    throw MachineError(fmt::format("{}\n  in {}", hazard->description,
                                   place_text(activity, hazard->cycle, hazard->pc)));
  }
  if (failure.kind == RtlFailure::Kind::unloaded_word) {
    throw MachineError(fmt::format("{}\n  in {}", failure.subject,
                                   place_text(activity, failure.cycle, *failure.pc)));
  }
  const std::string evidence = evidence_text(*rtl, options_.evidence, evidence_origin_);
  options_.evidence.waveform.clear();  // The first failure's must stay.
  throw CheckError(failure_text(failure, machine_, image_, activity) + evidence);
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
    field_operations_ += counter_.operations().field_operations();
    judge(entry, outcome);
    result.outputs = driver.read_outputs(entry);

    result.cycles = outcome.cycles;
    result.transfer_bytes = driver.bytes_moved() - bytes_before;
    result.transfer_cycles =
        (sc_core::sc_time_stamp().value() - began) / bench_->period().value() - outcome.cycles;
  });
  result.operations = counter_.operations();
  result.operations.checked = checker_ ? checker_->checked() : 0;
  result.routine_cycles = counter_.routine_cycles();
  return result;
}

std::string Simulation::place_text(const std::string& activity, Cycle cycle, RomAddress pc) const {
  return fmt::format("cycle {} of {} (design {}, {}, level {})\n  at {}", cycle, activity,
                     machine_.design.name, machine_.prime_name, name_of(options_.level),
                     image_.describe(pc));
}

void Simulation::judge(const Entry& entry, const Outcome& outcome) const {
  const std::string place = place_text(entry.name, outcome.cycles, outcome.pc);
  if (const auto& hazard = hazards_.hazard()) {
    throw MachineError(fmt::format("{}\n  in {}", hazard->description, place));
  }
  if (checker_ && checker_->mismatch()) {
    const Mismatch& mismatch = *checker_->mismatch();
    throw CheckError(fmt::format("`{}` differs from GMP in {}{}", mismatch.operation, place,
                                 mismatch_text(mismatch)));
  }
  if (!probes_.failure().empty()) {
    throw CheckError(fmt::format("{}\n  in the block from cycle {} of {}", probes_.failure(),
                                 outcome.cycles, entry.name));
  }
  if (outcome.fault != Fault::none) {
    throw MachineError(
        fmt::format("{}\n  in {}", fault_text(outcome.fault, machine_.design), place));
  }
  if (options_.level == Level::board) return;
  for (const Port& output : entry.outputs) {
    if (const std::string problem = hazards_.unreadable(output); !problem.empty()) {
      throw MachineError(
          fmt::format("the output '{}' is in {}\n  after {}", output.name, problem, place));
    }
  }
}

void Simulation::require_injection_done() const {
  if (options_.inject <= field_operations_) return;
  throw InputError(fmt::format("--inject {} is past the end: there are {} field operations",
                               options_.inject, field_operations_));
}

void Simulation::close_traces() {
  bench_->close_waveforms();
  for (const auto& trace : traces_) trace->close();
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

#include <cstdio>
#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "models/support/error.hpp"
#include "models/support/line_reader.hpp"
#include "models/support/text.hpp"
#include "platform/cli/options/workload_options.hpp"
#include "platform/cli/reports/reporting.hpp"
#include "platform/debug/debugger.hpp"

namespace isovp::cli {
namespace {

constexpr std::string_view prompt = "(isovp) ";

class Debug final : public Command {
  void declare(Arguments& arguments) override {
    chosen_.declare(arguments);
    arguments.text("--script", "FILE", script_, "Takes the commands from here [standard input]");
    arguments.texts("-x,--execute", "COMMAND", commands_,
                    "A command, after those of --script; repeatable. `-x help` lists them");
  }

  Report run(const SharedOptions& options) override {
    as_json_ = options.json;
    const Source script = script_.empty() ? Source("", "") : Source::read(script_);
    const auto workload = chosen_.choose(options).work;
    const StoredImage program = workload->load(options.setup());
    if (workload->runs_on_host(program.machine.design)) {
      throw InputError(fmt::format(
          "on {} the host runs the protocol: debug that with --gdb PORT, or give a FILE",
          program.machine.design.name));
    }
    const Entry& entry = *chosen_.entries(*workload, program.image, program.machine).front();
    const PortData inputs = workload->inputs(program.machine, entry);
    const Recording recording = record(program, entry, inputs, options);
    chosen_.add_drawn_inputs(report_, entry, inputs, program.machine.representation);
    show(std::exchange(report_.text, ""));
    Debugger debugger(program.machine, program.image, entry, recording);
    report_.json["commands"] = Json::array();
    show(debugger.position());
    try {
      follow(script, debugger);
      for (const std::string& command : commands_) execute(debugger, command, "-x " + command);
      if (script_.empty() && commands_.empty()) read_commands(debugger);
    } catch (const InputError& error) {
      report_.fail(error);
    }
    return report_;
  }

  /// Runs the entry once, at the chosen level and under all checks.
  Recording record(const StoredImage& program, const Entry& entry, const PortData& inputs,
                   const SharedOptions& options) {
    SimulationOptions settings = options.simulation();
    settings.printer = [](const std::string& /*line*/) {};
    Recording recording(program.machine);
    recording.loaded.inject_error(settings.inject);
    Simulation simulation(program.machine, program.image, settings);
    simulation.attach(recording);
    report_.json = setting_json(program.machine, settings);
    report_.json["entry"] = entry.name;

    try {
      report_.json["cycles"]["total"] = simulation.run(entry, inputs).cycles;
      simulation.require_injection_done();
    } catch (const std::exception& error) {
      // A run that has failed on its way is what the debugger is for.
      const ErrorKind kind = kind_of(error);
      if (recording.last == 0 || (kind != ErrorKind::check && kind != ErrorKind::machine)) throw;
      report_.fail(error);
    }
    simulation.close_traces();

    std::string outcome = grouped(recording.last - 1, "cycle");
    if (!report_.failure.empty()) {
      recording.failure = report_.failure;
      recording.failure_cycle = recording.last;
      outcome = fmt::format("fails in cycle {}", recording.last);
      recording.can_go_on = report_.failure_status == check_failed;
    }
    show(fmt::format("{} on {}: {}\n", entry.name, setting_text(program.machine, settings),
                     outcome));
    return recording;
  }

  void follow(const Source& script, Debugger& debugger) {
    for (unsigned line = 1; line <= script.line_count(); ++line) {
      try {
        execute(debugger, script.line(line));
      } catch (const InputError& error) {
        throw InputError(script.diagnostic(line, error.what()));
      }
    }
  }

  void read_commands(Debugger& debugger) {
    if (isatty(STDIN_FILENO) != 0 && !as_json_) return converse(debugger);
    LineReader input(std::cin, "standard input");
    for (std::optional<std::string> line; !debugger.has_quit() && (line = input.next());)
      execute(debugger, *line, input.place());
  }

  /// At a terminal a bad command ends nothing, and an empty line repeats the one before.
  void converse(Debugger& debugger) const {
    std::string command;
    while (!debugger.has_quit()) {
      show(prompt);
      std::string line;
      if (!std::getline(std::cin, line)) return show("\n");
      if (!trim(line).empty()) command = line;
      try {
        show(debugger.execute(command).text);
      } catch (const InputError& error) {
        show(fmt::format("{}\n", error.what()));
      }
    }
  }

  void execute(Debugger& debugger, std::string_view line, const std::string& place) try {
    execute(debugger, line);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", place, error.what()));
  }

  void execute(Debugger& debugger, std::string_view line) {
    line = trim(line);
    if (debugger.has_quit() || line.empty() || line.starts_with('#')) return;
    show(fmt::format("{}{}\n", prompt, line));
    const Reply reply = debugger.execute(line);
    show(reply.text);
    if (!as_json_) return;
    Json json = {{"command", line},
                 {"output", reply.text},
                 {"cycle", debugger.cycle()},
                 {"rom_address", debugger.pc()}};
    for (const ShownValue& value : reply.values) {
      Json parts;
      for (const std::string& part : value.parts)
        parts.push_back(part.empty()                             ? Json()
                        : value.kind == ShownValue::Kind::number ? Json(std::stol(part))
                                                                 : Json(part));
      json["values"][value.name] = parts.size() == 1 ? parts[0] : parts;
    }
    report_.json["commands"].push_back(json);
  }

  /// At once, for a program at the other end of a pipe may be waiting for it.
  void show(std::string_view text) const {
    if (as_json_) return;
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }

  WorkloadOptions chosen_{WorkloadOptions::Use::study};
  std::string script_;
  std::vector<std::string> commands_;
  bool as_json_ = false;
  Report report_;
};

}  // namespace

std::unique_ptr<Command> make_debug() { return std::make_unique<Debug>(); }

}  // namespace isovp::cli

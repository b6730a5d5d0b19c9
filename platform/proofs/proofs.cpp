#include "platform/proofs/proofs.hpp"

#include <fmt/format.h>

#include "embedded/proof_files.hpp"
#include "models/rtl/yosys.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/temporary_folder.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

/// Induction looks back this many cycles. If it fails, runs of the second length are searched.
constexpr unsigned induction_cycles = 2;
constexpr unsigned searched_cycles = 8;

/// Newer versions of Yosys need `async2sync` to make plain cells of assertions.
constexpr std::string_view script_ending =
    "async2sync\nopt -keepdc -nodffe -nosdff\ntee -q -o problems.txt check\n"
    "write_smt2 -wires model.smt2\n";

/// A wire of a proof that names no signal of the RTL would be free, and its rules would fail.
void require_no_problems(const fs::path& work, std::string_view what) {
  const std::string problems = read_file(work / "problems.txt");
  for (const std::string_view line : split(problems, '\n')) {
    if (line.starts_with("Warning"))
      throw InputError(fmt::format("Yosys rejects {}:\n{}", what, line));
  }
}

std::string stack_wires(const Design& design) {
  std::string text;
  for (unsigned place = 0; place <= design.call_depth; ++place) {
    text += fmt::format(
        "(* hierconn *) wire [FrameBits-1:0] \\dut.u_control.stack_q[{0}] ;\n"
        "assign stack[{0}*FrameBits +: FrameBits] = \\dut.u_control.stack_q[{0}] ;\n",
        place);
  }
  return text;
}

/// Has the solver look for an example in which an assertion of `model.smt2` fails.
ProofOutcome solve(const fs::path& work, std::vector<std::string> arguments) {
  find_program("z3", "z3");
  arguments.insert(arguments.end(), {"-s", "z3", "--unroll", "--noincr", "--noprogress",
                                     "--dump-vcd", "example.vcd", "model.smt2"});
  const ProcessResult result = run_process(find_program("yosys-smtbmc", "yosys"), arguments, work);
  if (result.status == 0) return {};
  for (const std::string_view line : split(result.output, '\n')) {
    // "Assert failed in MODULE: LABEL", where a dot or a space may end the label.
    const std::size_t at = line.find("Assert failed in ");
    if (at == std::string_view::npos) continue;
    const std::string label(split(split_words(line.substr(at)).at(4), '.').front());
    return {.broken_rule = replace_all(label, "_", " "),
            .waveform = read_file(work / "example.vcd")};
  }
  throw InputError("the solver gave no verdict:\n" + result.output);
}

}  // namespace

ProofOutcome prove(const Proof& proof, const Machine& machine, const std::string& directory) {
  const std::vector<RtlFile> files = rtl_sources(machine, directory);
  const TemporaryFolder work;
  for (const auto& [name, text] : proof_files()) write_file(work.path / name, text);
  write_file(work.path / "stack_wires.svh", stack_wires(machine.design));
  const std::string what = fmt::format("{} under the proof `{}`", rtl_title(directory), proof.name);
  Yosys().run(fmt::format("script {}.ys\n{}", proof.name, script_ending), files, work.path, what);
  require_no_problems(work.path, what);

  if (!proof.has_state) return solve(work.path, {"--presat", "-t1"});

  const auto from_reset = [&](unsigned cycles) {
    ProofOutcome outcome = solve(work.path, {"--presat", fmt::format("-t{}", cycles)});
    outcome.is_from_reset = true;
    return outcome;
  };
  if (ProofOutcome base = from_reset(induction_cycles + 1); !base.broken_rule.empty()) return base;
  ProofOutcome step = solve(work.path, {"-i", fmt::format("-t{}", induction_cycles)});
  if (step.broken_rule.empty()) return step;
  const ProofOutcome real = from_reset(searched_cycles);
  return real.broken_rule.empty() ? step : real;
}

}  // namespace isovp

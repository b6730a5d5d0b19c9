#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "models/support/json.hpp"
#include "platform/cli/options/arguments.hpp"
#include "platform/cli/options/shared_options.hpp"

namespace isovp::cli {

enum ExitStatus : std::uint8_t {
  done,
  check_failed,
  bad_input,
  machine_fault,
  internal_error = 70
};

constexpr ExitStatus status_of(ErrorKind kind) {
  return std::array{bad_input, check_failed, machine_fault,
                    internal_error}[static_cast<unsigned>(kind)];
}

/// What a command has to say, as JSON and as text.
struct Report {
  Json json = Json::object();
  std::string text;
  std::string failure;
  ExitStatus failure_status = check_failed;  ///< Counts only with a `failure`.
  std::vector<Diagnostic> diagnostics{};     ///< The places that the failure names.

  void fail(const std::exception& error);
  /// What --json prints.
  [[nodiscard]] Json whole_json() const;
};

class Command {
 public:
  virtual ~Command() = default;

  /// Declares the options beyond the shared ones.
  virtual void declare(Arguments& /*arguments*/) {}
  /// The level without --level.
  [[nodiscard]] virtual Level usual_level() const { return Level::cycle; }
  /// The design without --design, for the help.
  [[nodiscard]] virtual std::string usual_design() const { return "falu"; }
  /// Throws InputError, CheckError or MachineError.
  virtual Report run(const SharedOptions& options) = 0;
};

std::unique_ptr<Command> make_kem();
std::unique_ptr<Command> make_keygen();
std::unique_ptr<Command> make_encaps();
std::unique_ptr<Command> make_decaps();
std::unique_ptr<Command> make_kat();
std::unique_ptr<Command> make_sqisign();
std::unique_ptr<Command> make_cgl();
std::unique_ptr<Command> make_csidh();
std::unique_ptr<Command> make_vectors();
std::unique_ptr<Command> make_run();
std::unique_ptr<Command> make_serve();
std::unique_ptr<Command> make_asm();
std::unique_ptr<Command> make_disasm();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_debug();
std::unique_ptr<Command> make_profile();
std::unique_ptr<Command> make_regress();
std::unique_ptr<Command> make_mutate();
std::unique_ptr<Command> make_prove();
std::unique_ptr<Command> make_sweep();
std::unique_ptr<Command> make_area();
std::unique_ptr<Command> make_papers();
std::unique_ptr<Command> make_synth();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_bitstream();
std::unique_ptr<Command> make_designs();
std::unique_ptr<Command> make_bench();

}  // namespace isovp::cli

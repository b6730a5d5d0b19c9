#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "platform/cli/arguments.hpp"
#include "platform/cli/shared_options.hpp"

namespace isovp::cli {

using Json = nlohmann::ordered_json;

enum ExitStatus : std::uint8_t {
  done,
  check_failed,
  bad_input,
  machine_fault,
  internal_error = 70
};

/// What a command has to say, both ways.
struct Report {
  Json json = Json::object();
  std::string text;
  std::string failure;
  ExitStatus failure_status = check_failed;  ///< Counts only with a `failure`.
};

class Command {
 public:
  virtual ~Command() = default;

  /// Declares the options beyond the shared ones.
  virtual void declare(Arguments& /*arguments*/) {}
  /// The level without --level.
  [[nodiscard]] virtual Level usual_level() const { return Level::cycle; }
  /// Throws InputError, CheckError or MachineError.
  virtual Report run(const SharedOptions& options) = 0;
};

std::unique_ptr<Command> make_kem();
std::unique_ptr<Command> make_keygen();
std::unique_ptr<Command> make_encaps();
std::unique_ptr<Command> make_decaps();
std::unique_ptr<Command> make_kat();
std::unique_ptr<Command> make_cgl();
std::unique_ptr<Command> make_vectors();
std::unique_ptr<Command> make_run();
std::unique_ptr<Command> make_asm();
std::unique_ptr<Command> make_disasm();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_debug();
std::unique_ptr<Command> make_profile();
std::unique_ptr<Command> make_regress();
std::unique_ptr<Command> make_sweep();
std::unique_ptr<Command> make_area();
std::unique_ptr<Command> make_papers();
std::unique_ptr<Command> make_synth();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_designs();
std::unique_ptr<Command> make_bench();

}  // namespace isovp::cli

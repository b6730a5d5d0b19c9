#include "platform/cli/workload.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "models/reference/sike.hpp"
#include "models/types/error.hpp"
#include "platform/simulation/workloads/kem.hpp"

namespace isovp::cli {

KemStep Workload::run_step(KemEngine& kem, const std::string& step) {
  const KemCoins coins = draw_coins(kem.parameters(), known_answer_seeds(1).front());
  Exchange exchange;
  if (step != "keygen") {
    const sike::KeyPair keys = sike::keygen(kem.parameters(), coins);
    exchange.pk = keys.public_key;
    exchange.sk = keys.secret_key;
  }
  if (step == "keygen") {
    kem.keygen(coins, exchange);
  } else if (step == "encaps") {
    kem.encaps(coins, exchange);
  } else {
    exchange.ct = sike::encaps(kem.parameters(), exchange.pk, coins.message).ciphertext;
    kem.decaps(exchange);
  }
  return exchange.steps.at(step);
}

std::vector<std::string> Workload::steps() const {
  std::vector<std::string> chosen = {"keygen", "encaps", "decaps"};
  if (inputs_.entry.empty()) return chosen;
  if (std::ranges::count(chosen, inputs_.entry) != 0) return {inputs_.entry};
  throw InputError(
      fmt::format("without a FILE, --entry is keygen, encaps or decaps, not '{}'", inputs_.entry));
}

void Workload::declare(Arguments& arguments) {
  arguments.text("file", "FILE", file_,
                 "Microcode (.uc), assembly (.s) or an image [the firmware, whose entries are "
                 "keygen, encaps and decaps]");
  inputs_.declare(arguments);
}

StoredImage Workload::load(const SharedOptions& options) const {
  return is_firmware()
             ? load_firmware(options.firmware(), options.machine)
             : load_program(file_, options.machine, {takes_every_entry() ? "*" : inputs_.entry});
}

std::vector<const Entry*> Workload::entries(const StoredImage& program) const {
  if (is_firmware() && !runs_steps(program) && scope_ == Scope::last_entry) {
    throw InputError(
        fmt::format("on {} the host runs SIKE: debug it with `kem --gdb PORT`, or give a FILE",
                    program.machine.design.name));
  }
  std::vector<const Entry*> chosen;
  if (runs_steps(program)) {
    for (const std::string& step : steps()) chosen.push_back(&program.image.entry(step));
  } else {
    const Entry& named = program.image.entry(inputs_.entry);
    for (const Entry& entry : program.image.entries) {
      if (takes_every_entry() || &entry == &named) chosen.push_back(&entry);
    }
  }
  const PortData given = inputs_.read(*chosen.back(), program.machine.representation);
  if (is_firmware() && !given.empty())
    throw InputError("inputs need a FILE: the firmware runs on known-answer record 0");
  return chosen;
}

RunResult Workload::run(Simulation& simulation, const Entry& entry) const {
  if (!is_firmware())
    return simulation.run(entry, inputs_.read(entry, simulation.machine().representation));
  Kem kem(simulation);
  const KemStep step = run_step(kem, entry.name);
  return static_cast<const RunResult&>(step);
}

std::string Workload::title(const std::vector<const Entry*>& entries,
                            const SharedOptions& options) const {
  if (!is_firmware()) return entries.size() == 1 ? entries.front()->name : file_;
  return fmt::format("{}firmware {}", entries.size() == 1 ? entries.front()->name + " of " : "",
                     options.firmware());
}

}  // namespace isovp::cli

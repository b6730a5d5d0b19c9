#include "platform/simulation/workloads/kem_engine.hpp"

#include <fmt/core.h>

#include "models/isa/text.hpp"
#include "models/types/error.hpp"
#include "platform/simulation/hosts/cortex_m4.hpp"
#include "platform/simulation/hosts/multiplier_soc.hpp"
#include "platform/simulation/hosts/rocc_simulation.hpp"
#include "platform/simulation/workloads/kem.hpp"

namespace isovp {

KemEngine::KemEngine(Machine machine, SimulationOptions options)
    : machine_(std::move(machine)),
      options_(std::move(options)),
      parameters_(sike_parameters_for(machine_.prime_name)) {}

Exchange KemEngine::exchange(const Seed& seed) {
  const KemCoins coins = draw_coins(parameters_, seed);
  Exchange exchange;
  keygen(coins, exchange);
  encaps(coins, exchange);
  const Bytes sent = exchange.ss;
  decaps(exchange);
  if (exchange.ss != sent) {
    throw CheckError(
        fmt::format("the two sides disagree on ss: encaps gave {}, decaps {} (seed {})",
                    hex_text(sent), hex_text(exchange.ss), hex_text(seed)));
  }
  return exchange;
}

std::unique_ptr<KemEngine> make_kem_engine(const MachineChoice& choice, const std::string& firmware,
                                           const SimulationOptions& options) {
  const Design design = load_design(choice);
  const std::string& chosen = firmware.empty() ? design.firmware : firmware;
  if (is_software_only(design)) return make_cortex_m4_kem(choice, chosen, options);
  if (has_lone_multiplier(design)) return make_multiplier_kem(choice, chosen, options);
  if (design.host_cpu == "none")
    return std::make_unique<Kem>(load_firmware(chosen, choice), options);
  if (has_coprocessor(design)) return make_rocc_kem(load_firmware(chosen, choice), options);
  throw InputError(fmt::format("there is no SIKE for host.cpu = {} with host.link = {}",
                               design.host_cpu, design.host_link));
}

void require_model_options(const Design& design, const SimulationOptions& options) {
  if (options.level != Level::tlm && options.level != Level::cycle) {
    throw InputError(fmt::format("the design {} has no level {}; use tlm or cycle", design.name,
                                 name_of(options.level)));
  }
  if (!options.rtl.directory.empty())
    throw InputError(fmt::format("the design {} has no RTL for --rtl to replace", design.name));
  if (options.trace.wants_waveform() && options.level == Level::tlm)
    throw InputError("the tlm level has no clock and so no waveform; use --level cycle");
}

}  // namespace isovp

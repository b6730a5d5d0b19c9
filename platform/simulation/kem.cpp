#include "platform/simulation/kem.hpp"

#include <fmt/core.h>

#include "models/isa/text.hpp"
#include "models/types/error.hpp"

namespace isovp {
namespace {

Bytes output(const RunResult& result, const std::string& name) {
  const auto found = result.outputs.find(name);
  if (found != result.outputs.end() && found->second.words.empty()) return found->second.bytes;
  throw InputError(fmt::format("the firmware must give '{}' as bytes", name));
}

}  // namespace

const SikeParameters& sike_parameters_for(const std::string& prime_name) {
  const auto sets = sike_parameter_sets();
  const auto found = std::ranges::find(sets, prime_name, &SikeParameters::name);
  if (found == sets.end()) throw InputError("SIKE has no parameters for the prime " + prime_name);
  return *found;
}

Kem::Kem(Simulation& simulation)
    : simulation_(simulation), parameters_(sike_parameters_for(simulation.machine().prime_name)) {}

const RunResult& Kem::run(const std::string& entry, const std::map<std::string, Bytes>& inputs,
                          Exchange& exchange) {
  PortData data;
  for (const auto& [name, bytes] : inputs) data[name].bytes = bytes;
  return exchange.steps[entry] = simulation_.run(simulation_.image().entry(entry), data);
}

void Kem::keygen(const KemCoins& coins, Exchange& exchange) {
  const RunResult& result =
      run("keygen", {{"s", coins.rejection_secret}, {"key", coins.key}}, exchange);
  exchange.pk = output(result, "pk");
  exchange.sk = output(result, "sk");
}

void Kem::encaps(const KemCoins& coins, Exchange& exchange) {
  const RunResult& result = run("encaps", {{"m", coins.message}, {"pk", exchange.pk}}, exchange);
  exchange.ct = output(result, "ct");
  exchange.ss = output(result, "ss");
}

void Kem::decaps(Exchange& exchange) {
  exchange.ss = output(run("decaps", {{"sk", exchange.sk}, {"ct", exchange.ct}}, exchange), "ss");
}

Exchange Kem::exchange(const Seed& seed) {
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

}  // namespace isovp

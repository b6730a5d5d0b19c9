#pragma once

#include <map>
#include <string>

#include "models/reference/nist_random.hpp"
#include "platform/simulation/simulation.hpp"

namespace isovp {

/// Throws InputError if SIKE has no parameters for the prime.
const SikeParameters& sike_parameters_for(const std::string& prime_name);

/// What the steps of a key exchange have made so far, and what they cost.
struct Exchange {
  Bytes pk;
  Bytes sk;
  Bytes ct;
  Bytes ss;
  std::map<std::string, RunResult> steps;  ///< By entry: keygen, encaps, decaps.
};

/// SIKE on a simulation whose image has the entries of firmware/microcode/sike.uc.
class Kem {
 public:
  explicit Kem(Simulation& simulation);

  [[nodiscard]] const SikeParameters& parameters() const { return parameters_; }

  void keygen(const KemCoins& coins, Exchange& exchange);
  void encaps(const KemCoins& coins, Exchange& exchange);
  void decaps(Exchange& exchange);

  /// All three, as a known-answer record has them. Throws CheckError if the secrets differ.
  Exchange exchange(const Seed& seed);

 private:
  const RunResult& run(const std::string& entry, const std::map<std::string, Bytes>& inputs,
                       Exchange& exchange);

  Simulation& simulation_;
  const SikeParameters& parameters_;
};

}  // namespace isovp

#pragma once

#include <map>
#include <optional>
#include <string>

#include "platform/simulation/workloads/kem_engine.hpp"

namespace isovp {

/// SIKE on an accelerator that runs the whole protocol: its image has the entries of
/// firmware/microcode/sike.uc.
class Kem final : public KemEngine {
 public:
  /// The simulation must outlive the engine.
  explicit Kem(Simulation& simulation);
  /// Makes a simulation of its own, at the first step.
  Kem(StoredImage program, const SimulationOptions& options);

  void keygen(const KemCoins& coins, Exchange& exchange) override;
  void encaps(const KemCoins& coins, Exchange& exchange) override;
  void decaps(Exchange& exchange) override;

  void finish() override;
  void set_evidence(const Evidence& evidence) override;
  [[nodiscard]] Footprint footprint() const override { return footprint_; }

 private:
  Simulation& simulation();
  const RunResult& run(const std::string& entry, const std::map<std::string, Bytes>& inputs,
                       Exchange& exchange);

  Footprint footprint_;
  Image image_;  ///< Until the simulation takes it.
  std::optional<Simulation> own_;
  Simulation* simulation_ = nullptr;
};

}  // namespace isovp

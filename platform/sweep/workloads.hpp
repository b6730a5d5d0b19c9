#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "platform/simulation/workloads/kem_engine.hpp"
#include "platform/sweep/fingerprint.hpp"
#include "platform/sweep/grid.hpp"

namespace isovp::sweep {

/// What a workload cost on one machine.
struct Measurement {
  Machine machine;
  Cycle cycles = 0;
  OperationCounts operations{};
  Footprint footprint{};
  std::string firmware{};
  std::vector<std::pair<std::string, Cycle>> steps{};
  std::vector<std::pair<std::string, Cycle>> rounds{};
  std::optional<HostWork> host{};
  /// Outputs that no reference has judged, and which the points must therefore agree on.
  std::map<std::string, std::string> outputs{};
};

class Workload {
 public:
  virtual ~Workload() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual bool uses_firmware() const { return false; }
  virtual void describe(Fingerprint& fingerprint) const = 0;
  /// Does the work that points of this prime share, before they get their processes.
  virtual void prepare(const std::string& /*prime*/) {}
  /// Runs and verifies. It simulates, so a process can call it but once.
  virtual Measurement measure(const Point& point, const SimulationOptions& options) = 0;
};

/// A key exchange on known-answer record 0, judged by SIKE on plain integers.
std::unique_ptr<Workload> kem_workload();

/// The CGL hash, judged by the same walk on plain integers.
std::unique_ptr<Workload> cgl_workload(Bytes message);

struct ProgramChoice {
  std::string file;
  std::string entry;
  /// The inputs that the user gave. The others are drawn, the same for every point.
  std::function<PortData(const Entry&, const Representation&)> inputs;
  std::string inputs_text;  ///< Changes whenever they do.
};

std::unique_ptr<Workload> program_workload(ProgramChoice choice);

}  // namespace isovp::sweep

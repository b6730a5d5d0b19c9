#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "models/bus/multiplier_target.hpp"
#include "models/support/error.hpp"
#include "platform/cosim/line_coverage.hpp"
#include "platform/cosim/rtl_library.hpp"
#include "traces/vcd_importer.hpp"
#include "traces/wave_recorder.hpp"

namespace isovp {

/// The RTL of a lone multiplier has differed from the model, or broken a rule.
struct MultiplierFailure : CheckError {
  MultiplierFailure(std::string its_subject, const std::string& message)
      : CheckError(message), subject(std::move(its_subject)) {}

  std::string subject;  ///< Free of values, so that like failures have the same.
};

/// isovp_multiplier behind the socket of the models. Its clock runs only in an access or a product,
/// and it never waits for the kernel. In lockstep, the model's answer and time for each access, and
/// each of its products, must be the RTL's.
class RtlMultiplier final : public TlmMultiplier {
 public:
  /// The library needs RtlBuild::waves if there is a recorder, which must outlive the module.
  RtlMultiplier(const sc_core::sc_module_name& name, const Machine& machine,
                const RtlLibrary& library, const PowerUp& power_up, bool is_lockstep,
                WaveRecorder* recorder = nullptr);

  void inject_error(std::uint64_t nth) override { starts_to_error_ = nth; }
  /// Throws MultiplierFailure.
  void b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) override;

  [[nodiscard]] LineCoverage line_coverage() const { return read_line_coverage(*instance_); }

 private:
  void begin(const Value& a, const Value& b, sc_core::sc_time& delay) override;
  const Value& await_product(sc_core::sc_time& delay) override;

  /// Gives the outputs of the access's last cycle, and extends `delay` to its end.
  RtlOutputs access(const tlm::tlm_generic_payload& txn, sc_core::sc_time& delay);
  /// Gives the outputs before the edge.
  RtlOutputs tick();
  void tick_until(const std::function<bool()>& is_done, std::string_view what);
  void evaluate(bool clock);
  [[nodiscard]] Cycle cycle_at(const sc_core::sc_time& delay) const;
  void compare(std::string_view subject, const std::string& model, const std::string& rtl) const;
  [[noreturn]] void breach(std::string_view rule) const;

  Representation form_;
  std::string title_;  ///< The design and the prime.
  Cycle patience_;
  bool is_lockstep_;
  std::unique_ptr<RtlInstance> instance_;
  WaveRecorder* recorder_;
  std::optional<VcdImporter> inside_;

  RtlInputs inputs_;
  RtlOutputs outputs_;
  Cycle cycle_ = 0;             ///< That which tick() runs next, from 0 at time 0.
  std::deque<Value> finished_;  ///< Products that the model has yet to ask for.
  Value product_;
  std::uint64_t starts_to_error_ = 0;
};

}  // namespace isovp

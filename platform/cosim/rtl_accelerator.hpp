#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <random>

#include "models/bus/accelerator.hpp"
#include "models/bus/map/address_map.hpp"
#include "platform/cosim/rtl_core.hpp"
#include "platform/cosim/rtl_options.hpp"

namespace isovp {

/// The SystemVerilog behind the TLM socket of every level, alone or in lockstep with the cycle
/// model. Transactions become AXI4-Lite beats, so b_transport must be called from a thread.
/// Observers see the RTL.
///
/// From a failure to the next reset, the interrupt line is high and every transaction is refused.
class RtlAccelerator final : public Accelerator {
 public:
  enum class Company : bool { alone, lockstep };

  sc_core::sc_in<bool> clk{"clk"};

  /// The library needs RtlBuild::waves if there is a recorder, which must outlive the module.
  RtlAccelerator(const sc_core::sc_module_name& name, Machine description, RtlLibrary library,
                 const RtlOptions& options, Company company, WaveRecorder* recorder = nullptr);

  void inject_error(std::uint64_t nth) override { core_.inject_error(nth); }

  /// The next reset begins with new registers and memories.
  void power_up_at_reset(const PowerUp& power_up) { core_.power_up_at_reset(power_up); }

  /// With a seed, beats are stalled at random on every channel.
  void set_back_pressure(std::optional<std::uint64_t> seed);

  /// Hears of a beat's answer, with its index, in the cycle after it was taken.
  using AnswerHandler = std::function<void(std::size_t, const AxiAnswer&)>;

  /// Offers these beats, at least one, without waiting for each other's responses. It returns when
  /// all are answered, or at a reset or a failure. Call it from a thread.
  void exchange(std::span<const AxiBeat> beats, const AnswerHandler& on_answer);

  /// Offers a request on the RoCC pins, and calls `after_cycle` until it is done or the RTL fails.
  /// Call it from a thread.
  void offer(const RoccTask& task, const std::function<void()>& after_cycle);
  // What a request does to the accelerator, for the observers and the model.
  void reconfigure(const Machine& other);
  void note_side_word(RamAddress address, const Value& value);
  void note_side_bytes(unsigned offset, std::span<const std::uint8_t> bytes);

  RtlCore& core() { return core_; }
  [[nodiscard]] const std::optional<RtlFailure>& failure() const { return core_.failure(); }
  [[nodiscard]] Cycle elapsed() const { return core_.elapsed(); }
  [[nodiscard]] LineCoverage line_coverage() const { return core_.line_coverage(); }
  /// Null unless in lockstep.
  [[nodiscard]] const Lockstep* lockstep() const { return lockstep_.get(); }

 private:
  SC_HAS_PROCESS(RtlAccelerator);

  void b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) override;
  /// Hardware has no way in that takes no time.
  unsigned transport_dbg(tlm::tlm_generic_payload& /*txn*/) override { return 0; }

  tlm::tlm_response_status serve(const tlm::tlm_generic_payload& txn);
  tlm::tlm_response_status send_beats(const tlm::tlm_generic_payload& txn, std::uint8_t strobes);
  /// False if a reset or a failure cut it short.
  bool send(std::span<const AxiBeat> given, const AnswerHandler& on_answer);
  void report_write(const BusLocation& place, std::span<const std::uint8_t> data);
  std::vector<AxiBeat> under_pressure(std::span<const AxiBeat> given);
  void take_bus();

  void on_clock();

  std::unique_ptr<Lockstep> lockstep_;
  RtlCore core_;
  std::optional<std::mt19937_64> back_pressure_;

  sc_core::sc_mutex bus_;
  sc_core::sc_event edge_done_;
  bool awaits_edge_ = false;  ///< The RTL has settled, and not yet had the rising edge.
  bool is_sending_ = false;
  bool was_reset_ = false;
};

}  // namespace isovp

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

enum class AxiResponse : std::uint8_t { okay, exclusive_okay, slave_error, decode_error };

/// The cycles by which the master delays a beat on each channel.
struct AxiStalls {
  unsigned address = 0;
  unsigned data = 0;      ///< Of a write.
  unsigned response = 0;  ///< In which it is valid and not taken.
};

struct AxiBeat {
  static constexpr std::uint8_t all_strobes = 0xf;

  bool is_write = false;
  std::uint32_t address = 0;
  std::uint32_t data = 0;
  std::uint8_t strobes = all_strobes;
  AxiStalls stalls{};
};

struct AxiAnswer {
  AxiResponse response = AxiResponse::okay;
  std::uint32_t data = 0;    ///< Of a read that is okay.
  unsigned latency = 0;      ///< From the cycle in which the beat was due to the valid response.
  bool was_held_up = false;  ///< The slave was not ready when the request was first offered.
};

/// Drives AXI4-Lite pins, and holds the slave to the protocol. Each request channel offers its
/// next beat as soon as the last was accepted, so several beats may be outstanding.
class AxiMaster {
 public:
  /// Writes keep their order, and so do reads. Throws std::invalid_argument on strobes that the
  /// pins cannot carry.
  void begin(std::span<const AxiBeat> beats);
  void abandon() { *this = {}; }

  [[nodiscard]] bool active() const { return answered_.size() < beats_.size(); }
  /// The beats whose response has been taken, in that order.
  [[nodiscard]] const std::vector<std::size_t>& answered() const { return answered_; }
  [[nodiscard]] const AxiAnswer& answer(std::size_t beat) const { return beats_[beat].answer; }

  /// The beat that the slave must serve in the coming cycle, by the rules in docs/rtl.md.
  [[nodiscard]] std::optional<std::size_t> due() const;

  /// Sets the pins for this cycle.
  void drive(RtlInputs& pins) const;

  /// Ends the cycle. Gives the rule that the slave broke in it, or nothing.
  std::string_view observe(const RtlInputs& in, const RtlOutputs& out);

 private:
  struct Pending {
    AxiBeat beat;
    AxiAnswer answer{};
    unsigned due_at = 0;
  };

  /// How far one of the five channels has come through its beats.
  struct Channel {
    unsigned AxiStalls::* stall;
    std::size_t done = 0;
    unsigned stalled = 0;  ///< Cycles of the next beat's stall that have passed.
  };

  /// The writes or the reads.
  struct Queue {
    std::vector<std::size_t> beats;
    std::size_t served = 0;  ///< Those that have been due.
    Channel address{&AxiStalls::address};
    Channel data{&AxiStalls::data};
    Channel response{&AxiStalls::response};
  };

  [[nodiscard]] bool has_stalled(const Queue& queue, const Channel& channel) const;
  [[nodiscard]] bool has_offered(const Queue& queue, const Channel& channel) const;
  [[nodiscard]] const AxiBeat& shown_on(const Queue& queue, const Channel& channel) const;
  void observe_request(const Queue& queue, Channel& channel, bool valid, bool ready);
  std::string_view observe_response(Queue& queue, std::size_t requested, bool valid,
                                    const AxiAnswer& shown);

  std::vector<Pending> beats_;
  std::vector<std::size_t> answered_;
  Queue writes_;
  Queue reads_;
  unsigned cycle_ = 0;
  unsigned latest_answer_at_ = 0;
  bool wrote_last_ = false;  ///< It outlasts the beats, as the slave's arbiter does.
};

}  // namespace isovp

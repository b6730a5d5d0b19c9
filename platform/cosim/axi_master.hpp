#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "platform/cosim/plugin/rtl_instance.hpp"

namespace isovp {

enum class AxiResponse : std::uint8_t { okay, exclusive_okay, slave_error, decode_error };

/// How a beat is made awkward for the slave. All but the last are cycles.
struct AxiStalls {
  unsigned address = 0;
  unsigned data = 0;        ///< Of a write.
  unsigned response = 0;    ///< In which it is valid and not taken.
  bool rival_read = false;  ///< A read of ID arrives together with a write.
};

struct AxiBeat {
  static constexpr std::uint8_t all_strobes = 0xf;

  bool is_write = false;
  std::uint32_t address = 0;
  std::uint32_t data = 0;
  std::uint8_t strobes = all_strobes;
  AxiStalls stalls;

  /// The cycles before the slave has all of it.
  [[nodiscard]] unsigned lead() const;
};

struct AxiAnswer {
  AxiResponse response = AxiResponse::okay;
  std::uint32_t data = 0;  ///< Of a read that is okay.
  unsigned latency = 0;    ///< From the complete request to the valid response.
};

/// Drives AXI4-Lite pins, one beat at a time, and holds the slave to the protocol.
class AxiMaster {
 public:
  /// Throws std::invalid_argument on strobes that the pins cannot carry.
  void begin(const AxiBeat& beat);
  void abandon() { *this = {}; }

  [[nodiscard]] bool active() const { return beat_.has_value(); }
  /// Of the latest beat, once it is no longer active.
  [[nodiscard]] const AxiAnswer& answer() const { return answer_; }

  /// Sets the pins for this cycle.
  void drive(RtlInputs& pins) const;

  /// Ends the cycle. Gives the rule that the slave broke in it, or nothing.
  std::string_view observe(const RtlInputs& in, const RtlOutputs& out);

 private:
  /// One response channel.
  struct Reply {
    bool awaited = false;
    bool offered = false;
    unsigned stalls = 0;
    AxiAnswer answer;
  };

  std::string_view observe(Reply& reply, bool requested, bool valid, const AxiAnswer& shown);

  std::optional<AxiBeat> beat_;
  unsigned age_ = 0;
  bool sends_aw_ = false;
  bool sends_w_ = false;
  bool sends_ar_ = false;
  Reply write_reply_;
  Reply read_reply_;
  AxiAnswer answer_;
};

}  // namespace isovp

// A board's Verilated top level, whose serial line is standard input and output. It starts from
// random values, and ends when the line does. The test that needs it compiles it.
//
//   board FOLDER-OF-ROM.HEX [MISHAP COUNT]
//
// MISHAP is `flip` (a bit of the COUNTth byte that arrives), `mute` (after COUNT bytes sent),
// `unplug` (then too) or `reset` (after COUNT busy cycles).

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <string>

#include <poll.h>
#include <unistd.h>

#include "Vboard.h"

namespace {

constexpr unsigned bit_clocks = CLOCKS_PER_BIT;
constexpr unsigned byte_clocks = 10 * bit_clocks;
constexpr unsigned busy_led = 2;

struct Mishap {
  std::string kind;
  unsigned long count = 0;

  bool strikes(const char* name) { return kind == name && (count == 0 || --count == 0); }
};

class Bench {
 public:
  explicit Bench(Mishap mishap) : mishap_(std::move(mishap)) {
    board_.uart_rx_i = 1;
    press_reset();
  }

  [[noreturn]] void run() {
    for (;;) {
      if (incoming_.empty()) fetch();
      unsigned frame = ~0U;
      if (!incoming_.empty()) {
        frame = 1U << 9 | (incoming_.front() ^ (flips() ? 1U : 0U)) << 1;
        incoming_.pop_front();
        quiet_clocks_ = 0;
      }
      for (unsigned clock = 0; clock < byte_clocks; ++clock) {
        board_.uart_rx_i = frame >> clock / bit_clocks & 1;
        tick();
        listen();
      }
      if (is_busy() && mishap_.kind == "reset" && (busy_clocks_ += byte_clocks) > mishap_.count) {
        press_reset();
      }
    }
  }

 private:
  bool is_busy() const { return (board_.led_o & busy_led) != 0; }
  bool flips() { return mishap_.kind == "flip" && --mishap_.count == 0; }

  void tick() {
    for (const bool level : {false, true}) {
      board_.CLOCK_PIN = level;
      board_.eval();
    }
  }

  void press_reset() {
    for (const bool pressed : {true, false}) {
      board_.reset_button_i = pressed;
      for (unsigned clock = 0; clock < 8; ++clock) tick();
    }
  }

  /// An idle board sleeps until the host speaks.
  void fetch() {
    pollfd line{STDIN_FILENO, POLLIN, 0};
    if (poll(&line, 1, quiet_clocks_ > 4 * byte_clocks && !is_busy() ? -1 : 0) <= 0) return;
    std::uint8_t bytes[4096];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count <= 0) std::_Exit(0);
    incoming_.assign(bytes, bytes + count);
  }

  void listen() {
    if (heard_clocks_ == 0 && board_.uart_tx_o) {
      ++quiet_clocks_;
      return;
    }
    quiet_clocks_ = 0;
    if (++heard_clocks_ % bit_clocks != bit_clocks / 2) return;
    heard_ = heard_ >> 1 | unsigned{board_.uart_tx_o} << 9;
    if (heard_clocks_ < byte_clocks - bit_clocks) return;
    heard_clocks_ = 0;
    const bool is_framed = (heard_ & 0x201) == 0x200;
    const auto byte = static_cast<std::uint8_t>(heard_ >> 1);
    if (!is_framed || mishap_.strikes("mute")) return;
    if (mishap_.strikes("unplug") || write(STDOUT_FILENO, &byte, 1) != 1) std::_Exit(0);
  }

  Vboard board_;
  Mishap mishap_;
  std::deque<std::uint8_t> incoming_;
  unsigned heard_ = 0;
  unsigned heard_clocks_ = 0;
  unsigned long quiet_clocks_ = 0;
  unsigned long busy_clocks_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || chdir(argv[1]) != 0) return 2;
  Verilated::randReset(2);
  Verilated::randSeed(1);
  Bench(argc == 4 ? Mishap{argv[2], std::stoul(argv[3])} : Mishap{}).run();
}

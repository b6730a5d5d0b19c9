#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/support/process.hpp"
#include "tests/platform/fpga/short_program.hpp"

namespace isovp::test {

/// A pseudo-terminal. isovp opens port(), and a program or nothing is at the far end.
class SerialLine {
 public:
  SerialLine();

  /// Starts a program from PATH with the far end as its standard input and output.
  void connect(Words words);
  /// Sends bytes as an earlier host might have.
  void send(std::string_view bytes) const;
  /// Takes the lock that an isovp would.
  void lock() const;

  [[nodiscard]] int far_end() const { return far_end_.number(); }
  [[nodiscard]] const std::string& port() const { return port_; }
  [[nodiscard]] Words options() const { return {"--level", "board", "--port", port_}; }

 private:
  Descriptor far_end_;
  Descriptor near_end_;  ///< Keeps the line up between hosts.
  std::string port_;
  std::optional<ChildProcess> device_;
};

/// The board files of an export, Verilated, on a line. `mishap` is as in verilated_board.cc.
class VirtualBoard : public SerialLine {
 public:
  explicit VirtualBoard(const Words& mishap = {}, const Words& machine = {"--prime", "p434"},
                        const Words& export_options = {});

  ShortProgram program;
};

/// What `bitstream --netlist` wrote for the ULX3S, Verilated, on a line.
class NetlistBoard : public SerialLine {
 public:
  NetlistBoard(const std::string& netlist, unsigned clocks_per_bit);
};

/// The names in an export's list of sources.
Words listed_sources(const std::string& directory, const std::string& part);

}  // namespace isovp::test

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/rtl/yosys.hpp"

namespace isovp {

/// One bit's wire. The numbers 0 and 1 stand for those constants, as in Yosys's JSON.
using Net = int;
inline constexpr Net undefined_net = -1;
constexpr bool is_wire(Net net) { return net > 1; }

struct NetlistPort {
  std::string name;
  bool is_output = false;
  std::vector<Net> nets;  ///< The lowest bit first.
};

/// A word-wide cell of Yosys's internal library, such as `$add`, `$mux` or `$dff`.
struct NetlistCell {
  std::string name;
  std::string type;
  std::string parameters;  ///< As JSON.
  std::vector<NetlistPort> ports;
  std::string file;  ///< One of the RTL's. Empty if Yosys made the cell up.
  unsigned line = 0;

  /// Registers, latches and memories do.
  [[nodiscard]] bool holds_state() const;
  /// Such as "u_datapath.u_ram". Empty in the top.
  [[nodiscard]] std::string instance() const;
};

/// The flattened RTL of one machine. The first use has Yosys elaborate it, with a note on standard
/// error; later ones find it in the cache.
class Netlist {
 public:
  /// An empty `directory` means the built-in sources. Throws InputError.
  Netlist(const Yosys& yosys, const Machine& machine, const std::string& directory);

  /// The text of the cell's source line.
  [[nodiscard]] std::string source_of(const NetlistCell& cell) const;

  std::vector<NetlistPort> ports;
  std::vector<NetlistCell> cells;
  std::filesystem::path rtlil;  ///< The same netlist, for Yosys to read again.

 private:
  std::vector<RtlFile> files_;
};

}  // namespace isovp

#pragma once

#include <map>
#include <string>

namespace isovp {

struct UnitDesign {
  unsigned count = 1;
  unsigned latency = 1;   ///< Cycles from operands to result, RAM access excluded.
  unsigned interval = 1;  ///< Cycles from one operation to the next on the same unit.
};

/// Figures by name, such as "isogen2", as a paper gives them for one prime.
using PublishedFigures = std::map<std::string, unsigned>;

/// What a paper's synthesis gave for one prime: by component, then by resource, such as "lut".
using PublishedResources = std::map<std::string, std::map<std::string, double>>;

/// A figure that elaboration works out for the prime. No Machine::design has one left.
inline constexpr unsigned automatic = 0;

/// A design file as plain data. docs/designs.md describes each key.
struct Design {
  std::string name;
  std::string description;
  std::string paper;
  std::string prime = "p751";
  std::string firmware = "paper";
  double clock_mhz = 0;

  std::string mul_algorithm = "radix-r";
  std::string mul_field = "fp";
  UnitDesign mul;
  UnitDesign add;
  unsigned select_latency = 1;
  unsigned convert_step_cycles = 2;
  unsigned convert_overhead = 3;
  std::string add_field = "fp";
  std::string invert_algorithm = "none";
  bool reconfigurable = false;  ///< One ROM image, and one timing, for all primes in `digits`.

  unsigned lanes = 1;
  bool bypass = false;
  std::string ram_ports = "separate";

  unsigned ram_words = 0;
  unsigned ram_transfer_cycles = 1;
  unsigned ram_row_bits = 256;
  unsigned ram_rows = 1024;
  unsigned rom_words = 0;
  unsigned buffer_bytes = 4096;
  unsigned call_depth = 8;

  std::string host_cpu = "none";
  std::string host_link = "none";
  double host_clock_mhz = 0;  ///< 0 for the accelerator's clock.

  std::map<std::string, unsigned> digits;             ///< By prime.
  std::map<std::string, PublishedFigures> published;  ///< By prime.

  std::map<std::string, PublishedResources> resources;  ///< By prime.
};

/// A Cortex-M4 computes alone. Its design has none of an accelerator's keys, and no Machine.
inline bool is_software_only(const Design& design) { return design.host_cpu == "cortex-m4"; }

/// The host's bus carries a multiplier, and there is no other unit, no RAM and no ROM.
inline bool has_lone_multiplier(const Design& design) { return design.host_link == "multiplier"; }

/// Whether the design has a ROM, and so can be elaborated.
inline bool runs_microcode(const Design& design) {
  return !is_software_only(design) && !has_lone_multiplier(design);
}

/// The host calls the ROM's entries one by one, through custom instructions.
inline bool has_coprocessor(const Design& design) { return design.host_link == "rocc"; }

}  // namespace isovp

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "models/design/system.hpp"

namespace isovp {

struct UnitDesign {
  unsigned count = 1;
  unsigned latency = 1;   ///< Cycles from operands to result, RAM access excluded.
  unsigned interval = 1;  ///< Cycles from one operation to the next on the same unit.
};

/// The RISC-V host's five-stage, in-order pipeline. docs/host.md gives the reason for each figure.
struct CoreTiming {
  // Cycles from an instruction's issue to the earliest issue of one that uses its result.
  unsigned load_latency = 2;
  unsigned multiply_latency = 3;
  // Cycles, beyond its own, in which an instruction lets no other issue.
  unsigned jump_penalty = 1;
  unsigned branch_penalty = 2;   ///< A taken branch, or `jalr`.
  unsigned flush_penalty = 4;    ///< A trap, `mret` or `fence.i`.
  unsigned divide_penalty = 64;  ///< A division of 32 bits takes half as long.
};

/// An index into multipliers().
enum class MulAlgorithm : std::uint8_t {};
enum class UnitField : std::uint8_t { fp, fp2 };
enum class Inverter : std::uint8_t { none, kaliski };
/// Which lanes the multipliers and adders belong to. docs/designs.md describes both ways.
enum class UnitPlacement : std::uint8_t { first_lane, spread };
enum class Tile : std::uint8_t { xilinx, ecp5 };
enum class Hash : std::uint8_t { shake256, none };
enum class RamPorts : std::uint8_t { separate, shared };

/// Figures by name, such as "isogen2", as a paper gives them for one prime.
using PublishedFigures = std::map<std::string, unsigned>;

/// What a paper's synthesis gave for one prime: by component, then by resource, such as "lut".
using PublishedResources = std::map<std::string, std::map<std::string, double>>;

/// Stands for "auto" in a design file. Elaboration replaces it with a number that suits the prime.
inline constexpr unsigned automatic = 0;

/// The most multipliers of a design, and the most adders.
inline constexpr unsigned most_units = 8;

/// A design file as plain data. docs/designs.md describes each key.
struct Design {
  std::string name;
  std::string description;
  std::string paper;
  std::string prime = "p751";
  std::string firmware = "paper";
  double clock_mhz = 0;
  bool calibrated_routines = false;  ///< The units' times come from the paper's table of routines.

  MulAlgorithm mul_algorithm{};
  UnitField mul_field = UnitField::fp;
  UnitDesign mul;
  unsigned mul_batch_bits = 128;
  unsigned mul_final_cycles = 3;
  unsigned mul_transfer_cycles = 4;
  Tile mul_tile = Tile::xilinx;
  unsigned mul_tile_budget = 3600;
  UnitDesign add;
  UnitField add_field = UnitField::fp;
  Inverter invert_algorithm = Inverter::none;
  unsigned select_latency = 1;
  unsigned convert_step_cycles = 2;
  unsigned convert_overhead = 3;
  bool reconfigurable = false;  ///< One ROM image, and one timing, for all primes in `digits`.

  unsigned lanes = 1;
  bool bypass = false;
  UnitPlacement placement = UnitPlacement::first_lane;

  RamPorts ram_ports = RamPorts::separate;
  unsigned ram_words = 0;
  unsigned ram_transfer_cycles = 1;
  unsigned ram_row_bits = 256;
  unsigned ram_rows = 1024;
  unsigned rom_words = 0;
  unsigned buffer_bytes = 4096;
  unsigned call_depth = 8;
  bool branches = false;  ///< Jumps, counts and addresses that follow public data.
  Hash hash = Hash::shake256;

  HostCpu host_cpu = HostCpu::none;
  HostLink host_link = HostLink::none;
  double host_clock_mhz = 0;  ///< 0 for the accelerator's clock.
  CoreTiming core;
  unsigned rocc_decode_cycles = 1;
  unsigned rocc_memory_latency = 2;
  unsigned multiplier_access_cycles = 2;

  std::map<std::string, unsigned> digits;               ///< By prime.
  std::map<std::string, PublishedFigures> published;    ///< By prime.
  std::map<std::string, PublishedResources> resources;  ///< By prime.

  /// Replacements for the program's integer constants, in decimal, by name.
  std::map<std::string, std::string> constants;

  [[nodiscard]] System system() const { return system_of(host_cpu, host_link); }
};

}  // namespace isovp

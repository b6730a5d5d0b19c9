#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string>

#include "models/design/machine.hpp"
#include "platform/estimate/area.hpp"
#include "platform/estimate/least_squares.hpp"

namespace isovp {

/// In the order of area_resources: LUTs, flip-flops, DSP48s, block RAMs.
using PartTerms = std::array<Terms, area_resources.size()>;
/// By the names of Parts.
using MachineTerms = std::map<std::string, PartTerms>;

// For each UnitFamily. "mul" is one multiplier: for radix-R at an interval of 1, for the
// reconfigurable one at 3, and otherwise as the design has it.
MachineTerms radix_terms(const Machine& machine);
MachineTerms reconfigurable_terms(const Machine& machine);
MachineTerms quadratic_terms(const Machine& machine);
MachineTerms ffm_terms(const Machine& machine);
MachineTerms mont_terms(const Machine& machine);

/// All parts but the units, for RAM words of `width` bits.
MachineTerms shell_terms(const Machine& machine, double width);

inline constexpr double dsp_long_bits = 24;
inline constexpr double dsp_short_bits = 17;

inline double dsp_tiles(double a_bits, double b_bits) {
  return std::ceil(a_bits / dsp_long_bits) * std::ceil(b_bits / dsp_short_bits);
}

/// For each bit of a delay line. From three cycles on, it is a shift register in LUTs.
struct DelayLine {
  explicit DelayLine(unsigned cycles)
      : luts(cycles < 3 ? 0 : std::ceil(cycles / 32.0)), flip_flops(cycles < 3 ? cycles : 0) {}

  double luts;
  double flip_flops;
};

/// The blocks of 36 Kib that Yosys takes for a memory.
double block_rams(unsigned words, double width);

/// The control unit, the decoder, the ROM and what branches add, which all families share.
PartTerms control_terms(const Machine& machine);

}  // namespace isovp

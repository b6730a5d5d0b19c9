#include "platform/fpga/resources.hpp"

namespace isovp {
namespace {

/// Carry chains and wide multiplexers come with their slice, and so take none.
unsigned luts_in(const std::string& type) {
  static const std::map<std::string, unsigned> others = {
      {"INV", 1},       {"SRL16E", 1},    {"SRLC16E", 1},   {"SRLC32E", 1},  {"RAM32X1S", 1},
      {"RAM64X1S", 1},  {"RAM128X1S", 2}, {"RAM256X1S", 4}, {"RAM32X1D", 2}, {"RAM64X1D", 2},
      {"RAM128X1D", 4}, {"RAM32M", 4},    {"RAM64M", 4}};
  if (type.starts_with("LUT")) return 1;
  const auto found = others.find(type);
  return found == others.end() ? 0 : found->second;
}

}  // namespace

Resources resources_of(const CellCounts& cells) {
  Resources sum;
  for (const auto& [type, count] : cells) {
    sum.lut += count * luts_in(type);
    if (type.starts_with("FD") || type.starts_with("LD")) sum.ff += count;
    if (type == "DSP48E1") sum.dsp += count;
    if (type == "RAMB36E1") sum.bram += count;
    if (type == "RAMB18E1") sum.bram += count / 2.0;
  }
  return sum;
}

}  // namespace isovp

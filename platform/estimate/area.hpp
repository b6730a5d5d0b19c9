#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>

namespace isovp {

/// What something takes of a Xilinx 7-series FPGA.
struct Area {
  double lut = 0;
  double ff = 0;
  double dsp = 0;
  double bram = 0;
  double sec = 0;  ///< The slice-equivalent cost of the other four.

  bool operator==(const Area&) const = default;
};

using AreaFigure = std::pair<const char*, double Area::*>;

inline constexpr std::array<AreaFigure, 4> area_resources = {
    {{"lut", &Area::lut}, {"ff", &Area::ff}, {"dsp", &Area::dsp}, {"bram", &Area::bram}}};
inline constexpr std::array<AreaFigure, 5> area_figures = {{area_resources[0],
                                                            area_resources[1],
                                                            area_resources[2],
                                                            area_resources[3],
                                                            {"sec", &Area::sec}}};

/// Yosys packs no slices. A slice has four LUTs and eight flip-flops, and the factor makes the sum
/// give the 27,286 slices of Tian, Wu and Wang's Table V.
constexpr double slices_for(double lut, double ff) { return 0.8705 * (lut / 4 + ff / 8); }

/// As Tian, Wu and Wang define it.
constexpr double slice_equivalents(double slices, double dsp, double bram) {
  return slices + 100 * (dsp + bram);
}

constexpr Area with_sec(Area area) {
  area.sec = slice_equivalents(slices_for(area.lut, area.ff), area.dsp, area.bram);
  return area;
}

/// By name: mul, add, convert, invert, rocc, keccak, ram, control and rest.
using Parts = std::map<std::string, Area>;

inline Area sum_of(const Parts& parts) {
  Area sum;
  for (const auto& [part, area] : parts) {
    for (const auto& [name, figure] : area_figures) sum.*figure += area.*figure;
  }
  return sum;
}

}  // namespace isovp

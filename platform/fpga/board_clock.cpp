#include "platform/fpga/board_clock.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "platform/fpga/serial_port.hpp"

namespace isovp {
namespace {

struct MhzRange {
  double least;
  double most;

  [[nodiscard]] bool holds(double mhz) const { return mhz >= least && mhz <= most; }
};

/// The MMCM divides 1,000 MHz by 2 to 128, in eighths.
constexpr unsigned mmcm_step_ps = 125;
constexpr MhzRange mmcm_output = {7.8125, 500};

/// The limits of the ECP5's PLL, as Project Trellis's ecppll has them.
constexpr MhzRange pll_output = {10, 400};
constexpr MhzRange pll_comparison = {3.125, 400};
constexpr double pll_middle_vco_mhz = 600;
constexpr unsigned pll_most_feedback = 80;

/// Rounding to whole clocks then moves the bit rate by at most 2%.
constexpr unsigned least_clocks_per_bit = 25;

MhzRange range_of(const BoardDescription& board) {
  return board.family == FpgaFamily::ecp5 ? pll_output : mmcm_output;
}

ClockSetting mmcm_setting(double mhz) {
  const unsigned period_ps =
      mmcm_step_ps * static_cast<unsigned>(std::ceil(1e6 / mhz / mmcm_step_ps));
  return {1e6 / period_ps, {{"ClockPeriodPs", period_ps}}};
}

/// Of equal settings, that with the fastest comparison has the least jitter.
ClockSetting pll_setting(double oscillator_mhz, double mhz) {
  ClockSetting best;
  for (unsigned divider = 1; oscillator_mhz / divider >= pll_comparison.least; ++divider) {
    constexpr double rounding = 1e-9;
    const unsigned feedback = std::min(
        static_cast<unsigned>(mhz * divider / oscillator_mhz + rounding), pll_most_feedback);
    const double made = oscillator_mhz * feedback / divider;
    if (!pll_comparison.holds(oscillator_mhz / divider) || made <= best.mhz + rounding) continue;
    best = {made,
            {{"ReferenceDivider", divider},
             {"FeedbackDivider", feedback},
             {"OutputDivider", static_cast<unsigned>(std::lround(pll_middle_vco_mhz / made))}}};
  }
  if (best.mhz == 0)
    throw InputError(fmt::format("the PLL makes no {} MHz from {} MHz", mhz, oscillator_mhz));
  return best;
}

/// An ASIC may have a clock that no FPGA has, and then gets a slow prototype. No design key names
/// the technology, but only a paper on an ASIC gives its area in gates.
double wanted_mhz(const BoardDescription& board, const Design& design) {
  constexpr double prototype_mhz = 25;
  const bool is_asic = std::ranges::any_of(design.resources, [](const auto& of_prime) {
    return of_prime.second.contains("total") && of_prime.second.at("total").contains("gates");
  });
  return is_asic && design.clock_mhz > range_of(board).most ? prototype_mhz : design.clock_mhz;
}

}  // namespace

ClockSetting clock_setting(const BoardDescription& board, double mhz) {
  const MhzRange range = range_of(board);
  if (!range.holds(mhz)) {
    throw InputError(fmt::format("clock_mhz is {}, and the board makes {} to {} MHz", mhz,
                                 range.least, range.most));
  }
  return board.family == FpgaFamily::ecp5 ? pll_setting(board.oscillator_mhz, mhz)
                                          : mmcm_setting(mhz);
}

ClockSetting board_clock(const BoardDescription& board, const Design& design, std::uint64_t baud) {
  require_standard_baud(baud);
  if (baud > board.fastest_baud) {
    throw InputError(fmt::format("--baud is {}, and the {}'s serial chip, a {}, reaches {}", baud,
                                 board.title, board.serial_chip, board.fastest_baud));
  }
  const double mhz = wanted_mhz(board, design);
  ClockSetting setting = clock_setting(board, mhz);
  const auto clocks_per_bit =
      static_cast<unsigned>(std::lround(setting.mhz * 1e6 / static_cast<double>(baud)));
  if (clocks_per_bit < least_clocks_per_bit) {
    throw InputError(fmt::format(
        "{} baud is too fast for a clock of {} MHz: a bit needs {} cycles; give a lower --baud",
        baud, mhz, least_clocks_per_bit));
  }
  setting.parameters["ClocksPerBit"] = clocks_per_bit;
  return setting;
}

}  // namespace isovp

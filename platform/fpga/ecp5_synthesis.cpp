#include "platform/fpga/ecp5_synthesis.hpp"

#include <fmt/format.h>

#include "embedded/fpga_files.hpp"
#include "models/design/multipliers.hpp"
#include "models/rtl/yosys.hpp"
#include "models/support/build_cache.hpp"
#include "models/support/files.hpp"
#include "models/support/json.hpp"
#include "models/support/text.hpp"
#include "platform/fpga/exported_design.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

Resources ecp5_resources(const fs::path& result) {
  const Json cells = Json::parse(read_file(result / "cells.json"))["design"]["num_cells_by_type"];
  const auto count = [&](const char* type) { return cells.value(type, 0U); };
  // A carry cell has two LUTs. A small RAM has four, and its write port takes the place of two.
  return {.lut = count("LUT4") + 2 * count("CCU2C") + 6 * count("TRELLIS_DPR16X4"),
          .ff = count("TRELLIS_FF"),
          .dsp = count("MULT18X18D"),
          .bram = static_cast<double>(count("DP16KD") + count("PDPW16KD"))};
}

std::string_view keys_for_fewer_dsps(const Design& design) {
  switch (family_of(design)) {
    case UnitFamily::mont:
      return "set mul.tile to 18x18, raise mul.interval, or lower mul.tile_budget or mul.count";
    case UnitFamily::quadratic: return "lower mul.count or mul.batch_bits";
    case UnitFamily::ffm: return "raise mul.latency";
    default: return "set mul.tile to 18x18, or take a shorter prime or the design mont-small";
  }
}

void require_room(const Design& design, const BoardDescription& board, const Resources& used) {
  const auto require = [&](std::string_view resource, double needed, double there,
                           std::string_view advice) {
    if (needed <= there) return;
    throw InputError(fmt::format("design {} does not fit the {}: it needs {} {}, of {}; {}",
                                 design.name, board.title, needed, resource, there, advice));
  };
  constexpr std::string_view less_logic =
      "lower issue.lanes, mul.count or add.count, or set hash.algorithm to none";
  require("multipliers", used.dsp, board.capacity.dsp, keys_for_fewer_dsps(design));
  require("block RAMs", used.bram, board.capacity.bram,
          "lower rom.words, ram.words, buffer.bytes or issue.lanes");
  require("LUTs", used.lut, board.capacity.lut, less_logic);
  require("flip-flops", used.ff, board.capacity.ff, less_logic);
}

}  // namespace

Ecp5Netlist synthesize_for_ecp5(const Machine& machine, const std::string& rtl_directory,
                                const BoardDescription& board, const ClockSetting& clock) {
  std::vector<RtlFile> files = rtl_sources(machine, rtl_directory);
  for (const RtlFile& file : board_files(board, clock)) {
    if (file.is_source() || file.is_header()) files.push_back({"board/" + file.name, file.text});
  }
  const Yosys yosys;
  const std::string what = rtl_title(rtl_directory);
  const auto script = [&](std::string_view name) {
    return replace_all(std::string(embedded_text(fpga_files(), name)), "TOP", board.top);
  };

  const std::string first = script("ecp5_blocks.ys");
  std::vector<std::string> ingredients = yosys.ingredients(first, files);
  const fs::path blocks = cached_build("result", ingredients, [&](const fs::path& work) {
    fmt::print(stderr, "isovp: mapping the multipliers and memories of {}\n", what);
    fs::create_directory(work / "result");
    yosys.run(first, files, work, what);
    require_whole_file(work / "result/design.il", "end\n");
  });
  // Block RAMs are counted later, since those that hold only padding have yet to go.
  require_room(machine.design, board, {.dsp = ecp5_resources(blocks).dsp});

  std::string second = script("ecp5_logic.ys");
  // Later versions default to ABC9, which cannot work on the cell library as design.il holds it.
  if (yosys.knows("synth_ecp5", "-noabc9"))
    second = replace_all(second, "-nowidelut", "-nowidelut -noabc9");
  ingredients.push_back(second);
  const fs::path logic = cached_build("result", ingredients, [&](const fs::path& work) {
    fmt::print(stderr, "isovp: mapping its logic\n");
    fs::create_directory(work / "result");
    fs::create_symlink(fs::absolute(blocks) / "design.il", work / "design.il");
    yosys.run(second, {}, work, what);
    require_whole_file(work / "result/netlist.v", "endmodule\n");
  });
  require_room(machine.design, board, ecp5_resources(logic));
  return {logic / "netlist.json", logic / "netlist.v"};
}

}  // namespace isovp

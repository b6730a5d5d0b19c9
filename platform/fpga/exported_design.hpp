#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/isa/image.hpp"
#include "models/rtl/sources.hpp"
#include "platform/fpga/board_clock.hpp"
#include "platform/fpga/bus_script.hpp"
#include "platform/fpga/multiplier_script.hpp"

namespace isovp {

/// The generated isovp_board_pkg, the serial bridge, and the board's own files.
std::vector<RtlFile> board_files(const BoardDescription& board, const ClockSetting& clock);

/// A design file with the machine's prime as its default.
std::string built_design_text(const Machine& machine);

/// All that other tools need of one machine and one program, as files.
class ExportedDesign {
 public:
  /// `rtl_directory` is as in rtl_sources(). Throws InputError.
  ExportedDesign(const Machine& machine, const Image& image, const std::string& rtl_directory,
                 const BoardDescription& board, const ClockSetting& clock);

  /// Of a lone multiplier, with its testbench.
  ExportedDesign(const Machine& machine, const std::string& rtl_directory,
                 const MultiplierScript& script);

  void add_testbench(const BusScript& script);

  /// Replaces an earlier export, but no file of anything else. Throws InputError.
  void write(const std::filesystem::path& directory) const;

  [[nodiscard]] const std::vector<RtlFile>& files() const { return files_; }

 private:
  void add_rom(const Machine& machine, const Image& image);
  /// `words` are in hex.
  void add_rom_tiles(const Machine& machine, const std::vector<std::string>& words);
  /// Adds `part`'s files below its folder, and the list of its sources.
  void add_part(const std::string& part, const std::vector<RtlFile>& files);

  std::vector<RtlFile> files_;
  bool has_rocc_ = false;
};

}  // namespace isovp

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "models/isa/image.hpp"
#include "models/rtl/sources.hpp"
#include "platform/fpga/bus_script.hpp"
#include "platform/fpga/multiplier_script.hpp"

namespace isovp {

/// What the VC709's clock generator and a whole number of clocks per bit make of the wishes.
struct BoardClock {
  unsigned period_ps = 0;  ///< The shortest that is no shorter than the design's.
  unsigned clocks_per_bit = 0;

  /// Throws InputError if the board cannot come near either.
  BoardClock(const Design& design, std::uint64_t baud);

  [[nodiscard]] double mhz() const { return 1e6 / period_ps; }
};

/// All that other tools need of one machine and one program, as files.
class ExportedDesign {
 public:
  /// `rtl_directory` is as in rtl_sources(). Throws InputError.
  ExportedDesign(const Machine& machine, const Image& image, const std::string& rtl_directory,
                 const BoardClock& clock);

  /// Of a lone multiplier, with its testbench.
  ExportedDesign(const Machine& machine, const std::string& rtl_directory,
                 const MultiplierScript& script);

  void add_testbench(const BusScript& script);

  /// Replaces an earlier export, but no file of anything else. Throws InputError.
  void write(const std::filesystem::path& directory) const;

  [[nodiscard]] const std::vector<RtlFile>& files() const { return files_; }

 private:
  void add_rom(const Machine& machine, const Image& image);
  /// Adds `part`'s files below its folder, and the list of its sources.
  void add_part(const std::string& part, const std::vector<RtlFile>& files);

  std::vector<RtlFile> files_;
  bool has_rocc_ = false;
};

}  // namespace isovp

#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

#include "platform/fpga/board_description.hpp"
#include "platform/fpga/nextpnr_report.hpp"

namespace isovp {

/// What nextpnr and ecppack made of a netlist. The files are in the cache.
struct Routing {
  RoutedDesign design;
  std::filesystem::path bitstream;  ///< Whether or not it meets its clock.
  std::filesystem::path log;
};

/// The tools that place, route and pack for the ECP5.
class Router {
 public:
  /// Throws InputError if they are not installed.
  Router();

  /// Takes many minutes unless the cache has the result. `progress` learns how many of how many
  /// connections are routed. Throws InputError.
  [[nodiscard]] Routing route(const std::filesystem::path& netlist, const BoardDescription& board,
                              const std::function<void(std::size_t, std::size_t)>& progress) const;

  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  std::filesystem::path nextpnr_;
  std::filesystem::path ecppack_;
  std::string version_;
};

}  // namespace isovp

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace isovp::test {

struct Finished {
  int status = 0;  ///< 128 + the signal, if one ended it.
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs a program from PATH, with `input` on its standard input.
Finished run_program(std::vector<std::string> words, std::string_view input = "");

/// The isovp of this build.
std::string isovp_path();

/// Runs it.
Finished isovp(std::vector<std::string> arguments, std::string_view input = "");

/// Runs it with --json, and requires that it succeeds.
nlohmann::json isovp_json(std::vector<std::string> arguments);

/// A name for a second waveform: "b.fst", or "b.vcd" in a build without FST.
std::string second_waveform();

/// For what another process brings about.
void wait_until(const std::function<bool()>& condition);

/// A temporary folder, with a space in its name, that goes away with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name = "") const {
    return folder_ + "/" + name;
  }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::string folder_;
};

/// A scratch folder that is also the working directory, for the files that a failure leaves.
class WorkingFolder : public Scratch {
 public:
  WorkingFolder() { std::filesystem::current_path(path()); }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

/// The path of a file of the source tree.
inline std::string source_path(const std::string& relative) {
  return ISOVP_SOURCE_DIR "/" + relative;
}

}  // namespace isovp::test

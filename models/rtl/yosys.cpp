#include "models/rtl/yosys.hpp"

#include <fstream>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/text.hpp"

namespace isovp {

Yosys::Yosys()
    : program_(find_program("yosys", "yosys")),
      version_(trim(run_process(program_, {"-V"}).output)) {}

std::vector<std::string> Yosys::ingredients(std::string_view script,
                                            std::span<const RtlFile> files) const {
  std::vector<std::string> parts = {version_, std::string(script)};
  for (const RtlFile& file : files) parts.insert(parts.end(), {file.name, file.text});
  return parts;
}

bool Yosys::knows(const std::string& command, std::string_view option) const {
  return run_process(program_, {"-h", command}).output.find(option) != std::string::npos;
}

void Yosys::run(std::string_view script, std::span<const RtlFile> files,
                const std::filesystem::path& work, std::string_view what) const {
  write_rtl_files(files, work / "rtl");
  make_folder(work / "include");
  write_file(work / "script.ys", script);

  // File names stay out of the script, where a space or a semicolon would end them.
  std::vector<std::string> arguments = {"-q", "-f", "verilog -sv -defer -Iinclude", "-s",
                                        "script.ys"};
  for (const RtlFile& file : files) {
    if (file.is_header()) {
      write_file(work / "include" / std::filesystem::path(file.name).filename(), file.text);
    } else {
      arguments.push_back("rtl/" + file.name);
    }
  }
  // Yosys starts ABC through a shell, with the temporary folder unquoted in the command.
  const ProcessResult result = run_process(program_, arguments, work, nullptr, {"TMPDIR=."});
  if (result.status == 0) return;
  const std::size_t error = result.output.find("ERROR");
  if (error == std::string::npos) {
    throw InputError(fmt::format(
        "Yosys ended with status {} and no message, perhaps for want of memory", result.status));
  }
  const std::size_t line = result.output.rfind('\n', error) + 1;
  throw InputError(fmt::format("Yosys rejects {}:\n{}", what,
                               trim(std::string_view(result.output).substr(line))));
}

void require_whole_file(const std::filesystem::path& path, std::string_view ending) {
  std::string tail(ending.size(), ' ');
  std::ifstream(path).seekg(-std::ssize(ending), std::ios::end).read(tail.data(), std::ssize(tail));
  if (tail != ending)
    throw InputError(fmt::format("Yosys left {} unfinished; was the disk full?", path.string()));
}

}  // namespace isovp

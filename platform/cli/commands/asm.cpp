#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "firmware/toolchain/assembler/listing.hpp"
#include "firmware/toolchain/headers/bus_header.hpp"
#include "firmware/toolchain/headers/rom_header.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/pending_file.hpp"
#include "platform/cli/reports/reporting.hpp"

namespace isovp::cli {
namespace {

/// Turns a program, or the firmware, into another form.
class Translation : public Command {
 protected:
  void declare_files(Arguments& arguments, const std::string& output_help) {
    arguments.text("file", "FILE", file_,
                   "Microcode (.uc), assembly (.s) or an image [the firmware]");
    arguments.texts("--entry", "NAME", entries_,
                    "A routine that the host can start; repeatable [those marked `entry`, or all]");
    arguments.text("-o,--output", "FILE", output_, output_help);
  }

  [[nodiscard]] std::string input(const SharedOptions& options) const {
    return file_.empty() ? options.firmware() : file_;
  }
  [[nodiscard]] const std::string& output() const { return output_; }

  [[nodiscard]] StoredImage load(const SharedOptions& options) const {
    return file_.empty() ? load_firmware(options.firmware(), options.machine, entries_)
                         : load_program(file_, options.machine, entries_);
  }

  static Report describe(const StoredImage& program) {
    Report report;
    report.json = {{"design", program.machine.design.name},
                   {"prime", program.machine.prime.name},
                   {"rom_words", program.image.words.size()},
                   {"ram_words", program.image.ram_words()}};
    for (const Entry& entry : program.image.entries)
      report.json["entries"][entry.name] = entry.address;
    return report;
  }

  /// The first file is the output.
  void save(Report& report, const std::vector<FileContent>& files,
            const SharedOptions& options) const {
    const std::string& path = files.front().path;
    std::error_code ignored;
    if (std::filesystem::equivalent(path, input(options), ignored))
      throw InputError(path + " is the input; choose another --output");
    write_files(files);
    report.json["output"] = path;
    report.text = fmt::format("{}: {}, {}\n", path, grouped(report.json["rom_words"], "ROM word"),
                              grouped(report.json["ram_words"], "RAM word"));
  }

 private:
  std::string file_;
  std::string output_;
  std::vector<std::string> entries_;
};

class Asm final : public Translation {
  void declare(Arguments& arguments) override {
    declare_files(arguments, "The image [FILE with the extension .img]");
    arguments.text("--listing", "FILE", listing_,
                   "Also writes each ROM word with its cycle and source line");
    arguments.text("--header", "FILE", header_, "Also writes a C header, for a host's driver");
  }

  Report run(const SharedOptions& options) override {
    const StoredImage program = load(options);
    const std::string path =
        output().empty() ? std::filesystem::path(input(options)).replace_extension(".img").string()
                         : output();
    Report report = describe(program);
    check_further_paths(path, options);
    std::vector<FileContent> files = {{path, image_text(program.machine, program.image)}};
    if (!listing_.empty()) {
      files.push_back({listing_, listing_text(program.image, program.machine)});
      report.json["listing"] = listing_;
    }
    if (!header_.empty()) {
      files.push_back({header_, header_text(program)});
      report.json["header"] = header_;
    }
    save(report, files, options);
    return report;
  }

  static std::string header_text(const StoredImage& program) {
    return program.machine.design.system().host_calls_routines
               ? rom_header(program.machine, program.image)
               : bus_header_text(program.image, program.machine);
  }

  void check_further_paths(const std::string& image_path, const SharedOptions& options) const {
    const auto resolved = [](const std::string& path) {
      std::error_code ignored;
      return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
    };
    std::map<std::filesystem::path, std::string> taken = {{resolved(image_path), "image"}};
    for (const auto& [what, path] : {std::pair{"listing", listing_}, {"header", header_}}) {
      if (path.empty()) continue;
      check_output_path(path, input(options));
      if (const auto [owner, is_new] = taken.emplace(resolved(path), what); !is_new)
        throw InputError(
            fmt::format("{} is the {}; choose another --{}", path, owner->second, what));
    }
  }

  std::string listing_;
  std::string header_;
};

class Disasm final : public Translation {
  void declare(Arguments& arguments) override {
    declare_files(arguments, "The assembly [standard output]");
  }

  Report run(const SharedOptions& options) override {
    const StoredImage program = load(options);
    Report report = describe(program);
    report.json["assembly"] = report.text = disassemble(program.image, program.machine);
    if (!output().empty()) save(report, {{output(), report.text}}, options);
    return report;
  }
};

}  // namespace

std::unique_ptr<Command> make_asm() { return std::make_unique<Asm>(); }
std::unique_ptr<Command> make_disasm() { return std::make_unique<Disasm>(); }

}  // namespace isovp::cli

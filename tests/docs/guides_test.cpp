#include <filesystem>
#include <span>

#include "models/support/source.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const Source& source) {
  Lines lines;
  for (unsigned line = 1; line <= source.line_count(); ++line)
    lines.emplace_back(source.line(line));
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string joined(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
}

/// A shown line of three dots stands for any lines.
bool matches(std::span<const std::string> shown, std::span<const std::string> actual) {
  if (shown.empty()) return actual.empty();
  if (shown[0] == "...")
    return matches(shown.subspan(1), actual) ||
           (!actual.empty() && matches(shown, actual.subspan(1)));
  return !actual.empty() && shown[0] == actual[0] && matches(shown.subspan(1), actual.subspan(1));
}

/// Does what the page tells its reader to do.
class Reader {
 public:
  /// The reader works beside the source tree's folders, with isovp and its Python package at hand.
  Reader() {
    std::filesystem::create_directory(folder_.path("bin"));
    for (const char* folder : {"docs", "firmware", "models", "platform"})
      std::filesystem::create_symlink(source_path(folder), folder_.path(folder));
    std::filesystem::create_symlink(isovp_path(), folder_.path("bin/isovp"));
    std::filesystem::create_symlink(source_path("firmware/host/riscv/cc"),
                                    folder_.path("bin/isovp-cc"));
  }

  /// A block that opens with "```console" has commands; one such as "```text a.uc" is a file.
  /// Any other only illustrates.
  void follow(const std::string& fence, const Lines& block) {
    if (const std::size_t space = fence.find(' '); space != std::string::npos) {
      folder_.write(fence.substr(space + 1), joined(block));
      return;
    }
    if (fence != "```console") return;
    const auto is_command = [](const std::string& line) { return line.starts_with("$ "); };
    for (auto line = block.begin(); line != block.end();) {
      REQUIRE(is_command(*line));
      const auto next = std::find_if(line + 1, block.end(), is_command);
      type(line->substr(2), {line + 1, next});
      line = next;
    }
  }

  [[nodiscard]] unsigned commands() const { return commands_; }

 private:
  void type(const std::string& command, const Lines& shown) {
    const std::string setting = R"(cd "$1"; exec 2>&1; unset ISOVP
      export PATH=$PWD/bin:$2/build/python/bin:$PATH PYTHONPATH=$2/platform/python
      export PYTHONDONTWRITEBYTECODE=1 PYTEST_ADDOPTS='-p no:cacheprovider'
    )";
    const Finished run =
        run_program({"bash", "-c", setting + command, "bash", folder_.path(), source_path("")});
    INFO("$ " << command << "\n" << run.out << "\nThe page shows:\n" << joined(shown));
    CHECK(matches(shown, lines_of({"output", run.out})));
    CHECK((run.status != 0) == (joined(shown).find("isovp: error:") != std::string::npos));
    ++commands_;
  }

  Scratch folder_;
  unsigned commands_ = 0;
};

/// Returns how many commands the page has.
unsigned follow_guide(const std::string& name) {
  const Lines page = lines_of(Source::read(source_path("docs/" + name)));
  const auto is_fence = [](const std::string& line) { return line.starts_with("```"); };
  Reader reader;
  for (auto open = std::ranges::find_if(page, is_fence); open != page.end();) {
    const auto close = std::find_if(open + 1, page.end(), is_fence);
    REQUIRE(close != page.end());
    reader.follow(*open, {open + 1, close});
    open = std::find_if(close + 1, page.end(), is_fence);
  }
  return reader.commands();
}

TEST_CASE("the tutorial's commands print what it shows") {
  CHECK(follow_guide("tutorial.md") >= 8);
}
TEST_CASE("the Python guide's commands print what it shows") {
  CHECK(follow_guide("python.md") >= 4);
}
TEST_CASE("the debugger guide's commands print what it shows") {
  CHECK(follow_guide("debugger.md") >= 1);
}
TEST_CASE("the workbench's commands print what it shows") {
  CHECK(follow_guide("workbench.md") >= 1);
}
TEST_CASE("the assembly guide's commands print what it shows") {
  CHECK(follow_guide("assembly.md") >= 3);
}
TEST_CASE("the study's commands print what it shows") { CHECK(follow_guide("study.md") >= 2); }
TEST_CASE("the guide to C programs prints what it shows") {
  CHECK(follow_guide("c-programs.md") >= 5);
}

}  // namespace
}  // namespace isovp::test

#include "platform/fpga/board_description.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/fpga_files.hpp"
#include "models/design/toml_keys.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view description_name = "board.toml";

std::vector<RtlFile> files_of_board(const std::string& name) {
  std::vector<RtlFile> files;
  std::set<std::string> built_in;
  for (const auto& [path, text] : fpga_files()) {
    const std::vector<std::string_view> parts = split(path, '/');
    if (parts[0] != "boards") continue;
    built_in.emplace(parts[1]);
    if (parts[1] == name) files.push_back({std::string(parts[2]), std::string(text)});
  }
  if (!files.empty()) return files;

  std::error_code ignored;
  if (!fs::is_regular_file(fs::path(name) / description_name, ignored)) {
    throw InputError(fmt::format("there is no board '{}': give {}, or a folder with a {}", name,
                                 fmt::join(built_in, ", "), description_name));
  }
  const std::set<fs::path> kinds = {".toml", ".sv", ".v", ".svh", ".vh", ".lpf", ".xdc", ".tcl"};
  for (const fs::path& path : fs::directory_iterator(name)) {
    if (kinds.contains(path.extension()) && !path.filename().string().starts_with('.'))
      files.push_back({path.filename(), Source::read(path).text()});
  }
  std::ranges::sort(files, {}, &RtlFile::name);
  return files;
}

/// Hands out each key once, so that those which are left are unknown.
class BoardKeys {
 public:
  explicit BoardKeys(const Source& source) : name_(source.name()) {
    for_each_toml_key(
        source, [&](const std::string& key, const std::string& value) { values_[key] = value; });
  }

  std::string text(const std::string& key) {
    auto found = values_.extract(key);
    if (!found) throw InputError(fmt::format("{}: the key {} is missing", name_, key));
    return found.mapped();
  }

  /// It becomes part of a script, a file's name or an option.
  std::string word(const std::string& key) {
    const std::string value = text(key);
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    require(!value.empty() && std::ranges::all_of(value, is_plain), key, value, "one word");
    return value;
  }

  double amount(const std::string& key) {
    const std::string value = text(key);
    const double number = parse_real(value).value_or(0);
    require(number >= 1 && number <= 1e9, key, value, "a number from 1 to 10^9");
    return number;
  }

  void require(bool holds, std::string_view key, std::string_view value,
               std::string_view wanted) const {
    if (!holds)
      throw InputError(fmt::format("{}: {} is '{}', and must be {}", name_, key, value, wanted));
  }

  void require_all_read() const {
    if (!values_.empty())
      throw InputError(fmt::format("{}: unknown key {}", name_, values_.begin()->first));
  }

 private:
  std::string name_;
  std::map<std::string, std::string> values_;
};

void read_ecp5(BoardDescription& board, BoardKeys& keys, const std::string& name) {
  board.family = FpgaFamily::ecp5;
  board.loader = keys.text("loader");
  board.device = keys.word("fpga.device");
  board.package = keys.word("fpga.package");
  board.speed = keys.word("fpga.speed");
  const auto count = [&](const char* key) { return static_cast<unsigned>(keys.amount(key)); };
  board.capacity = {count("fpga.lut"), count("fpga.ff"), count("fpga.dsp"),
                    keys.amount("fpga.bram")};
  for (const RtlFile& file : board.files) {
    if (file.name.ends_with(".lpf")) board.pins += file.text + "\n";
  }
  if (board.pins.empty()) throw InputError(name + " has no .lpf file, which places the pins");
}

}  // namespace

BoardDescription load_board(const std::string& name) {
  BoardDescription board{.files = files_of_board(name)};
  const auto description = std::ranges::find(board.files, description_name, &RtlFile::name);
  BoardKeys keys({fs::path(name) / description_name, description->text});
  board.files.erase(description);

  board.title = keys.text("title");
  board.top = keys.word("top");
  board.oscillator_mhz = keys.amount("oscillator_mhz");
  board.serial_chip = keys.text("serial_chip");
  board.fastest_baud = static_cast<std::uint64_t>(keys.amount("fastest_baud"));
  const std::string family = keys.text("fpga.family");
  keys.require(family == "ecp5" || family == "xc7", "fpga.family", family, "ecp5 or xc7");
  if (family == "ecp5") read_ecp5(board, keys, name);
  keys.require_all_read();
  return board;
}

}  // namespace isovp

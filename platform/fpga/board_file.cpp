#include "platform/fpga/board_file.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "models/design/toml_keys.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// A `word` becomes part of a script, a file's name or an option.
enum class BoardValue : std::uint8_t { text, word, amount, count, family };

const std::map<std::string, BoardValue> board_keys = {{"title", BoardValue::text},
                                                      {"top", BoardValue::word},
                                                      {"oscillator_mhz", BoardValue::amount},
                                                      {"serial_chip", BoardValue::text},
                                                      {"fastest_baud", BoardValue::count},
                                                      {"loader", BoardValue::text},
                                                      {"fpga.family", BoardValue::family},
                                                      {"fpga.device", BoardValue::word},
                                                      {"fpga.package", BoardValue::word},
                                                      {"fpga.speed", BoardValue::word},
                                                      {"fpga.lut", BoardValue::count},
                                                      {"fpga.ff", BoardValue::count},
                                                      {"fpga.dsp", BoardValue::count},
                                                      {"fpga.bram", BoardValue::amount}};

BoardValue kind_of_board_key(const std::string& key) {
  if (const auto found = board_keys.find(key); found != board_keys.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(board_keys.size());
  for (const auto& [name, kind] : board_keys) names.push_back(name);
  throw InputError(fmt::format("unknown key {:.200}{}", key, did_you_mean(key, names)));
}

void check_board_value(const std::string& key, const std::string& value) {
  constexpr std::size_t longest = 1000;
  const BoardValue kind = kind_of_board_key(key);
  if (value.size() > longest)
    throw InputError(fmt::format("{} may have {} characters at most", key, longest));
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("{} is '{}', and must be {}", key, value, wanted));
  };
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  const double number = parse_real(value).value_or(0);
  const bool is_amount = number >= 1 && number <= 1e9;
  switch (kind) {
    case BoardValue::text: return;
    case BoardValue::word:
      return require(!value.empty() && std::ranges::all_of(value, is_plain), "one word");
    case BoardValue::amount: return require(is_amount, "a number from 1 to 10^9");
    case BoardValue::count:
      return require(is_amount && number == std::floor(number), "a whole number from 1 to 10^9");
    case BoardValue::family: return require(value == "ecp5" || value == "xc7", "ecp5 or xc7");
  }
}

}  // namespace

BoardDescription parse_board(const Source& source) {
  std::map<std::string, std::string> unread;
  for_each_toml_key(source, [&](const std::string& key, const std::string& value) {
    check_board_value(key, value);
    unread[key] = value;
  });
  const auto text = [&](const std::string& key) {
    auto found = unread.extract(key);
    if (!found) throw InputError(fmt::format("{}: the key {} is missing", source.name(), key));
    return found.mapped();
  };
  const auto amount = [&](const std::string& key) { return parse_real(text(key)).value_or(0); };
  const auto count = [&](const std::string& key) { return static_cast<unsigned>(amount(key)); };

  BoardDescription board{.title = text("title"),
                         .top = text("top"),
                         .oscillator_mhz = amount("oscillator_mhz"),
                         .serial_chip = text("serial_chip"),
                         .fastest_baud = count("fastest_baud")};
  if (text("fpga.family") == "ecp5") {
    board.family = FpgaFamily::ecp5;
    board.loader = text("loader");
    board.device = text("fpga.device");
    board.package = text("fpga.package");
    board.speed = text("fpga.speed");
    board.capacity = {count("fpga.lut"), count("fpga.ff"), count("fpga.dsp"), amount("fpga.bram")};
  }
  if (unread.empty()) return board;
  throw InputError(
      fmt::format("{}: the key {} is only for ecp5", source.name(), unread.begin()->first));
}

}  // namespace isovp

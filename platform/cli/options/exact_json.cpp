#include "platform/cli/options/exact_json.hpp"

#include <deque>
#include <map>
#include <set>

#include <fmt/format.h>

#include "models/support/error.hpp"

namespace isovp::cli {
namespace {

void require_modest_token(std::size_t bytes) {
  constexpr std::size_t most = 1 << 20;
  if (bytes > most)
    throw InputError(fmt::format("a string or a number may have {} MiB at most", most >> 20));
}

/// The path to a value is kept for each value, so a long one would multiply.
void require_modest_path(std::map<int, std::size_t>& path_lengths, int depth, std::size_t key) {
  constexpr std::size_t most = 1000;
  path_lengths.erase(path_lengths.lower_bound(depth), path_lengths.end());
  const std::size_t length = key + (path_lengths.empty() ? 0 : path_lengths.rbegin()->second);
  if (length > most)
    throw InputError(fmt::format("the keys that lead to a value may have {} bytes at most", most));
  path_lengths[depth] = length;
}

}  // namespace

// The library reads a long integer as a double, and refuses one above 10^308 before any hook sees
// it. So each is blanked out before parsing. Every number is then put back as its own text, in a
// binary value, a type that JSON text cannot give.
Json parse_exact_json(std::string_view text) {
  constexpr std::size_t digits_that_fit = 18;
  std::string plain(text);
  std::deque<std::string_view> numbers;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (plain[at] == '"') {
      const std::size_t quote = at;
      for (++at; at < plain.size() && plain[at] != '"'; ++at) at += plain[at] == '\\' ? 1 : 0;
      require_modest_token(at - quote - 1);
    } else if (plain[at] == '-' || (plain[at] >= '0' && plain[at] <= '9')) {
      const std::string_view token =
          text.substr(at, text.find_first_not_of("+-.0123456789eE", at) - at);
      const std::string_view digits = token.substr(token.starts_with('-') ? 1 : 0);
      const bool is_long = digits.size() > digits_that_fit && !digits.starts_with('0') &&
                           digits.find_first_not_of("0123456789") == std::string_view::npos;
      require_modest_token(token.size());
      numbers.push_back(token);
      if (is_long) plain.replace(at, token.size(), "0" + std::string(token.size() - 1, ' '));
      at += token.size() - 1;
    }
  }
  std::map<int, std::set<Json>> keys;  // Of the objects that are open, by depth.
  std::map<int, std::size_t> path_lengths;
  return Json::parse(plain, [&](int depth, Json::parse_event_t event, Json& value) {
    if (event == Json::parse_event_t::object_start) keys[depth + 1].clear();
    if (event == Json::parse_event_t::object_end) path_lengths.erase(depth + 1);
    if (event == Json::parse_event_t::key)
      require_modest_path(path_lengths, depth, value.get_ref<std::string&>().size());
    if (event == Json::parse_event_t::key && !keys[depth].insert(value).second)
      throw InputError("the key " + value.dump() + " is given twice");
    if (event != Json::parse_event_t::value || !value.is_number()) return true;
    value = Json::binary({numbers.front().begin(), numbers.front().end()});
    numbers.pop_front();
    return true;
  });
}

std::optional<std::string> number_text(const Json& value) {
  if (!value.is_binary()) return std::nullopt;
  return std::string(value.get_binary().begin(), value.get_binary().end());
}

}  // namespace isovp::cli

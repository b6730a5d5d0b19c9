#include "models/support/source.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/support/files.hpp"

namespace isovp {

Source::Source(std::string name, std::string_view text) : name_(std::move(name)), line_starts_{0} {
  constexpr std::size_t max_lines = 4'000'000;
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(name_ + " is not UTF-8 text: it holds zero bytes");
  }
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text_.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    text_ += text[i] == '\r' ? '\n' : text[i];
    if (text_.back() != '\n') continue;
    if (line_starts_.size() > max_lines)
      throw InputError(fmt::format("{} has more than {} lines", name_, max_lines));
    line_starts_.push_back(text_.size());
  }
}

Source Source::read(const std::string& path) { return {path, read_file(path)}; }

std::string_view Source::line(unsigned number) const {
  if (number == 0 || number > line_count()) return {};
  const std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

Diagnostic Source::diagnostic(unsigned number, unsigned column, std::string_view message) const {
  constexpr std::size_t context = 100;
  const std::size_t before = std::min<std::size_t>(std::max(column, 1U) - 1, line(number).size());
  const std::size_t first = before > context ? before - context : 0;
  const std::string_view shown = line(number).substr(first, 2 * context);
  // Tabs stay, so that the caret lines up however wide they are.
  std::string indent(shown.substr(0, before - first));
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return {name_, number, column, std::string(message),
          fmt::format("{}:{}:{}: {}\n  {}\n  {}^", name_, number, column, message, shown, indent)};
}

Diagnostic Source::diagnostic(unsigned number, std::string_view message) const {
  const std::size_t blanks = line(number).find_first_not_of(" \t");
  return {name_, number, blanks == std::string_view::npos ? 1 : static_cast<unsigned>(blanks + 1),
          std::string(message), fmt::format("{}:{}: {}", name_, number, message)};
}

}  // namespace isovp

#include "platform/cli/options/shell_words.hpp"

#include <algorithm>
#include <cctype>

#include "models/support/text.hpp"

namespace isovp::cli {

std::vector<std::string> without_options(const std::vector<std::string>& words,
                                         const std::vector<std::string>& options) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string name = words[i].substr(0, words[i].find('='));
    if (std::ranges::count(options, name) == 0) {
      kept.push_back(words[i]);
    } else if (name == words[i]) {
      ++i;
    }
  }
  return kept;
}

std::string shell_word(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_=.,/:+").find(static_cast<char>(c)) != std::string_view::npos;
  });
  return is_plain ? word : "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string text = "isovp";
  for (const std::string& word : without_options(words, {"--trace", "--trace-window"}))
    text += " " + shell_word(word);
  return text;
}

}  // namespace isovp::cli

#include "models/support/json.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace isovp {

Json diagnostics_json(const std::vector<Diagnostic>& diagnostics) {
  Json list = Json::array();
  for (const auto& [file, line, column, message, text] : diagnostics)
    list.push_back({{"file", file}, {"line", line}, {"column", column}, {"message", message}});
  return list;
}

Json failure_json(const std::exception& error) {
  return {{"error", error.what()},
          {"cause", error_kind_names[static_cast<unsigned>(kind_of(error))]}};
}

ErrorKind kind_in(const Json& failure) {
  return static_cast<ErrorKind>(
      std::ranges::find(error_kind_names, plain_text(failure.at("cause"))) -
      error_kind_names.begin());
}

// The library's own hook for this takes quadratic time on an array of objects.
void require_modest_json(std::string_view text, std::size_t most_levels, std::size_t most_values) {
  std::size_t depth = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
      continue;
    }
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > most_levels)
      throw InputError(fmt::format("it nests too deeply: more than {} levels", most_levels));
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((opens || c == ',') && ++values > most_values)
      throw InputError(fmt::format("it has more than {} values", most_values));
  }
}

}  // namespace isovp

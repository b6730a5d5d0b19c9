#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "models/support/error.hpp"

namespace isovp {

using Json = nlohmann::ordered_json;

/// Names from users' files need not be UTF-8. Their bad bytes become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// A string as it is, nothing for null, and anything else as JSON spells it.
inline std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : json_text(value);
}

/// The value of the key `diagnostics`.
Json diagnostics_json(const std::vector<Diagnostic>& diagnostics);

/// The keys `error` and `cause`, which stand in place of a result.
Json failure_json(const std::exception& error);
ErrorKind kind_in(const Json& failure);

/// For before parsing: throws InputError if the text's tree would exhaust the stack or the memory.
void require_modest_json(std::string_view text, std::size_t most_levels, std::size_t most_values);

}  // namespace isovp

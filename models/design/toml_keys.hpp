#pragma once

#include <functional>
#include <string>

#include "models/support/source.hpp"

namespace isovp {

using TomlKeyReader = std::function<void(const std::string& key, const std::string& value)>;

/// Gives `read` each value of a TOML file as text, with its dotted key. Throws InputError, and adds
/// the key's place to one that `read` throws.
void for_each_toml_key(const Source& source, const TomlKeyReader& read);

/// In quotes.
std::string toml_string(const std::string& text);

}  // namespace isovp

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/types/design.hpp"

namespace isovp {

/// A key of a design file or of --set, bound to its field in one Design.
struct DesignKey {
  struct Text {
    std::string& value;
    std::vector<std::string> choices{};  ///< Empty: any.
  };
  struct Count {
    unsigned& value;
    unsigned least;
    unsigned most;
    enum : std::uint8_t { any, power_of_two, may_be_automatic } kind = any;
  };
  struct Real {
    double& value;
    double least;
    double most;
    enum : std::uint8_t { any, may_be_zero } kind = any;
  };
  struct Switch {
    bool& value;
  };
  enum class Need : bool { optional, required };

  std::string name;
  Need need;
  std::variant<Text, Count, Real, Switch> field;
  std::string_view meaning;
};

/// All keys but those that name a prime. Keys of one table stand together.
std::vector<DesignKey> keys_of(Design& d);

/// A design without a ROM has only some of the keys.
bool applies_to(const Design& design, std::string_view key);
/// The refusal of a key that does not apply.
std::string inapplicable(const Design& design, std::string_view key);

/// Throws InputError for an unknown key, or a value out of its range.
void set_key(Design& design, const std::string& name, const std::string& text);

/// Applies one "KEY=VALUE", as given to --set.
void override_design(Design& design, std::string_view assignment);

}  // namespace isovp

#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/types/value.hpp"

namespace isovp {

/// What one Port carries: field elements in the machine's digits, or bytes.
struct Datum {
  std::vector<Value> words;
  Bytes bytes;

  bool operator==(const Datum&) const = default;
};

/// By port name.
using PortData = std::map<std::string, Datum>;

}  // namespace isovp

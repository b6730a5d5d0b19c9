#pragma once

#include <string>
#include <string_view>

#include "models/design/representation.hpp"
#include "models/isa/image.hpp"
#include "models/support/json.hpp"
#include "platform/driver/port_data.hpp"

namespace isovp::cli {

/// Where a port's value stands in JSON: "p[0].x" becomes "/p/0/x".
Json::json_pointer pointer_to(const std::string& name);

/// Keeps long integers exact. Throws InputError.
Json parse_input_json(std::string_view text);

/// The inputs that an object of such a document gives, which need not be all. Throws InputError.
PortData inputs_in(const Json& root, const Entry& entry, const Representation& representation);

/// What one line asks of `serve`.
struct RunRequest {
  const Entry* entry;
  PortData inputs;
};

/// Throws InputError.
RunRequest parse_request(std::string_view line, const Image& image,
                         const Representation& representation);

}  // namespace isovp::cli

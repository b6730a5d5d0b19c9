#pragma once

#include <string>
#include <vector>

#include "platform/cli/command.hpp"

namespace isovp::cli {

/// The inputs of an entry, from `--in NAME=VALUE` arguments. Throws InputError.
PortData parse_inputs(const std::vector<std::string>& assignments, const Entry& entry,
                      const Representation& representation);

/// Adds the key `out`, with arrays and structs nested, and a line for each output.
void add_outputs(Report& report, const Entry& entry, const PortData& outputs,
                 const Representation& representation);

}  // namespace isovp::cli

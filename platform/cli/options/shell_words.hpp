#pragma once

#include <string>
#include <vector>

namespace isovp::cli {

/// A command line without these options and their values.
std::vector<std::string> without_options(const std::vector<std::string>& words,
                                         const std::vector<std::string>& options);

/// In quotes, if a shell needs them.
std::string shell_word(const std::string& word);

/// For a shell: isovp with `words`, less the traces.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace isovp::cli

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace isovp {

/// $ISOVP_CACHE, or `isovp` in the user's cache directory.
std::filesystem::path cache_directory();

/// The file that `build` makes from `ingredients`, built only if the cache lacks it.
///
/// `build` gets an empty directory, and must leave a file called `name` in it. Only a finished file
/// enters the cache, and of several processes that want it, one builds and the others wait.
/// A build first clears the cache of what nobody has asked for in 30 days.
std::filesystem::path cached_build(const std::string& name,
                                   const std::vector<std::string>& ingredients,
                                   const std::function<void(const std::filesystem::path&)>& build);

}  // namespace isovp

#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace isovp {

/// Removes a folder that exists, with all that is in it, when it goes out of scope.
struct TemporaryFolder {
  /// A new one in $TMPDIR. Throws InputError.
  TemporaryFolder();
  explicit TemporaryFolder(std::filesystem::path folder) : path(std::move(folder)) {}
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path;
};

/// The one digest of all caches and fingerprints: the first 96 bits of a SHA-256, in hex.
std::string digest_of_bytes(std::string_view text);
std::string digest_of(const std::vector<std::string>& ingredients);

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

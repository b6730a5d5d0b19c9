#pragma once

#include <filesystem>
#include <utility>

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

}  // namespace isovp

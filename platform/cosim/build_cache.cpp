#include "platform/cosim/build_cache.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <span>

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include "models/types/error.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

/// The kernel releases it when its holders end, however they do. Child processes inherit it, so a
/// compiler that outlives a killed isovp is waited for too.
class FileLock {
 public:
  explicit FileLock(const fs::path& path)
      : descriptor_(open(path.c_str(), O_CREAT | O_RDWR, 0666)) {
    while (descriptor_ >= 0) {
      if (flock(descriptor_, LOCK_EX) == 0) return;
      if (errno != EINTR) break;
    }
    const std::error_code cause(errno, std::generic_category());
    if (descriptor_ >= 0) close(descriptor_);
    throw fs::filesystem_error("lock", path, cause);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }

 private:
  int descriptor_;
};

/// Starts empty, whatever an interrupted build left in it.
class WorkDirectory {
 public:
  explicit WorkDirectory(fs::path path) : path_(std::move(path)) {
    fs::remove_all(path_);
    fs::create_directory(path_);
  }
  WorkDirectory(const WorkDirectory&) = delete;
  WorkDirectory& operator=(const WorkDirectory&) = delete;
  ~WorkDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

std::string digest_of(const std::vector<std::string>& ingredients) {
  std::string text;
  for (const std::string& each : ingredients) text += fmt::format("{}:{}", each.size(), each);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(12), ""));
}

fs::path cache_directory() {
  for (const auto& [variable, below] :
       {std::pair{"ISOVP_CACHE", ""}, {"XDG_CACHE_HOME", "isovp"}, {"HOME", ".cache/isovp"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(fs::path(value) / below);
  }
  throw InputError("there is no place for the Verilated RTL: set ISOVP_CACHE to a directory");
}

fs::path cached_build(const std::string& name, const std::vector<std::string>& ingredients,
                      const std::function<void(const fs::path&)>& build) try {
  const std::string stem = (cache_directory() / digest_of(ingredients)).string();
  fs::path product = fmt::format("{}-{}", stem, name);
  if (fs::exists(product)) return product;

  fs::create_directories(product.parent_path());
  const FileLock lock(stem + ".lock");
  if (fs::exists(product)) return product;
  const WorkDirectory work(stem + ".work");
  build(work.path());
  fs::rename(work.path() / name, product);
  return product;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("cannot use {} in the cache: {}; ISOVP_CACHE chooses another place",
                               error.path1().string(), error.code().message()));
}

}  // namespace isovp

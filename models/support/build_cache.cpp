#include "models/support/build_cache.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "models/support/digest.hpp"
#include "models/support/error.hpp"
#include "models/support/process.hpp"
#include "models/support/temporary_folder.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days renewal_period{1};
constexpr std::chrono::days shelf_life{30};

/// The kernel releases it when its holders end, however they do. Child processes inherit it, so
/// nobody builds where a compiler is still at work.
class EntryLock {
 public:
  /// With LOCK_NB in `mode`, a lock that another holds is an error.
  explicit EntryLock(const std::string& stem, int mode = LOCK_EX)
      : file_(stem + ".lock", O_CREAT | O_RDWR) {
    fcntl(file_.number(), F_SETFD, 0);
    while (flock(file_.number(), mode) != 0) {
      const std::error_code cause(errno, std::generic_category());
      if (cause != std::errc::interrupted)
        throw fs::filesystem_error("lock", stem + ".lock", cause);
    }
  }
  EntryLock(const EntryLock&) = delete;
  EntryLock& operator=(const EntryLock&) = delete;
  ~EntryLock() { flock(file_.number(), LOCK_UN); }

 private:
  Descriptor file_;
};

/// Empties an entry's work folder of whatever an interrupted build left in it.
TemporaryFolder work_folder(const std::string& stem) {
  fs::remove_all(stem + ".work");
  fs::create_directory(stem + ".work");
  return TemporaryFolder(stem + ".work");
}

bool is_older_than(const fs::path& path, std::chrono::days age) {
  std::error_code is_missing;
  const fs::file_time_type written = fs::last_write_time(path, is_missing);
  return !is_missing && written < fs::file_time_type::clock::now() - age;
}

/// Dates a product as used, under the lock that its eviction would need.
void renew(const std::string& stem, const fs::path& product) try {
  if (!is_older_than(product, renewal_period)) return;
  const EntryLock lock(stem);
  fs::last_write_time(product, fs::file_time_type::clock::now());
} catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): a read-only cache serves.
}

/// Removes a product past its shelf life, or what an interrupted build has left.
void evict_if_stale(const fs::path& path) try {
  const std::string name = path.filename();
  const std::string stem = path.parent_path() / name.substr(0, digest_digits);
  // The folder may hold a user's files too.
  if (name.size() <= digest_digits || name.find_first_not_of("0123456789abcdef") != digest_digits ||
      !fs::exists(stem + ".lock")) {
    return;
  }
  const auto is_expired = [&] {
    return name[digest_digits] == '-' && is_older_than(path, shelf_life);
  };
  if (path != stem + ".work" && !is_expired()) return;
  const EntryLock lock(stem, LOCK_EX | LOCK_NB);
  const TemporaryFolder bin = work_folder(stem);
  // In one step, so that nobody finds half of a folder.
  if (is_expired()) fs::rename(path, bin.path / name);
} catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): in use, or not ours.
}

/// Verilator and Yosys do not notice a full disk, and end well with their files cut short.
void require_room(const fs::path& work) {
  constexpr off_t room = 1 << 20;
  const Descriptor probe(work / ".room", O_CREAT | O_WRONLY);
  if (const int error = posix_fallocate(probe.number(), 0, room); error != 0)
    throw fs::filesystem_error("fill", work, {error, std::generic_category()});
}

}  // namespace

fs::path cache_directory() {
  for (const auto& [variable, below] :
       {std::pair{"ISOVP_CACHE", ""}, {"XDG_CACHE_HOME", "isovp"}, {"HOME", ".cache/isovp"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::absolute(fs::path(value) / below);
  }
  throw InputError("there is no place for the cache: set ISOVP_CACHE to a directory");
}

fs::path cached_build(const std::string& name, const std::vector<std::string>& ingredients,
                      const std::function<void(const fs::path&)>& build) try {
  const std::string stem = (cache_directory() / digest_of(ingredients)).string();
  fs::path product = fmt::format("{}-{}", stem, name);
  renew(stem, product);
  if (fs::exists(product)) return product;

  fs::create_directories(product.parent_path());
  for (const fs::path& path : fs::directory_iterator(product.parent_path())) evict_if_stale(path);
  const EntryLock lock(stem);
  if (fs::exists(product)) return product;
  const TemporaryFolder work = work_folder(stem);
  try {
    build(work.path);
  } catch (const InputError&) {
    require_room(work.path);
    throw;
  }
  require_room(work.path);
  fs::rename(work.path / name, product);
  return product;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("cannot use {} in the cache: {}; ISOVP_CACHE chooses another place",
                               error.path1().string(), error.code().message()));
}

}  // namespace isovp

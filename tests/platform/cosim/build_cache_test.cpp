#include "platform/cosim/build_cache.hpp"

#include <csignal>
#include <fstream>
#include <thread>

#include <catch2/catch.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "models/isa/files.hpp"
#include "models/types/error.hpp"
#include "platform/cosim/process.hpp"
#include "platform/simulation/workers.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;

struct OwnCache : Scratch {
  OwnCache() { setenv("ISOVP_CACHE", path("cache").c_str(), 1); }

  /// Also counts the builds, in whichever process they happen.
  [[nodiscard]] std::string build(
      const std::vector<std::string>& ingredients,
      const std::function<void()>& midway = [] {}) const {
    return read_file(cached_build("product", ingredients, [&](const fs::path& work) {
      std::ofstream(path("builds"), std::ios::app) << '.';
      std::ofstream(work / "product", std::ios::app) << "first half, ";
      midway();
      std::ofstream(work / "product", std::ios::app) << "second half";
    }));
  }
  [[nodiscard]] std::size_t builds() const { return read_file(path("builds")).size(); }

  const std::string whole = "first half, second half";
};

TEST_CASE_METHOD(OwnCache, "the cache builds once for each content") {
  CHECK(build({"ab", "c"}) == whole);
  CHECK(build({"ab", "c"}) == whole);
  CHECK(builds() == 1);
  CHECK(build({"a", "bc"}) == whole);
  CHECK(builds() == 2);
}

TEST_CASE_METHOD(OwnCache, "a build that fails or is interrupted leaves nothing to be used") {
  CHECK_THROWS_AS(build({"x"}, [] { throw InputError("no"); }), InputError);
  const pid_t child = fork();
  if (child == 0) {
    static_cast<void>(build({"x"}, [] { std::raise(SIGKILL); }));
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  REQUIRE(WIFSIGNALED(status));
  CHECK(build({"x"}) == whole);
  CHECK(builds() == 3);
}

TEST_CASE_METHOD(OwnCache, "processes that share the cache build once between them") {
  const auto slowly = [] { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
  run_tasks(
      4, 4, [&](std::size_t /*index*/) { return build({"x"}, slowly); },
      [&](std::size_t /*index*/, const std::string& product) { CHECK(product == whole); });
  CHECK(builds() == 1);
}

TEST_CASE_METHOD(OwnCache, "a cache that cannot be made is bad input") {
  write("cache", "a file in the way");
  CHECK_THROWS_WITH(build({"x"}), Catch::Contains("ISOVP_CACHE"));
}

TEST_CASE("no shell sees the arguments of a child process") {
  const Scratch folder;
  const std::string awkward = "a b; $HOME `id` \"*\"";
  const ProcessResult result =
      run_process(find_program("printf", "coreutils"), {"%s|", awkward, "c"}, folder.path());
  CHECK(result.status == 0);
  CHECK(result.output == awkward + "|c|");
}

}  // namespace
}  // namespace isovp::test

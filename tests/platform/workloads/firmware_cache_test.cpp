#include "platform/workloads/firmware_cache.hpp"

#include <cstdlib>
#include <filesystem>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "models/support/files.hpp"
#include "platform/workloads/cgl/cgl.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

namespace fs = std::filesystem;

struct EmptyCache : Scratch {
  EmptyCache() { setenv("ISOVP_CACHE", path("cache").c_str(), 1); }

  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator(path("cache/images")), {}};
  }

  /// Asks for an image that is its own name.
  void fetch(const std::string& name) {
    const Image image = cached_image(machine, {name}, [&] {
      ++compilations;
      Image made = assemble({"a.s", "return"}, machine);
      made.routines = {{name, 0}};
      return made;
    });
    CHECK(image.routines == std::vector<Routine>{{name, 0}});
  }

  Machine machine = load_machine({"falu", "p434", {}});
  unsigned compilations = 0;
};

TEST_CASE_METHOD(EmptyCache, "an image comes out of the cache as it went in") {
  const std::string probed = write("probed.uc", R"(
    entry f(x: fp2, k: bytes[2]) -> (r: fp2, h: bytes[2]) {
      r = 3 * x
      h = shake256(k, 2)
      assert r == x + x + x, "thrice"
      print "r", r, h
    })");
  for (const std::string& firmware : {std::string("tuned"), probed}) {
    const StoredImage made = load_firmware(firmware, {"falu-dual", "p434", {}});
    cached_image(made.machine, {firmware}, [&] { return made.image; });
    const Image kept = cached_image(made.machine, {firmware}, [] { return Image{}; });
    CHECK(kept.words == made.image.words);
    CHECK((image_text(made.machine, kept) == image_text(made.machine, made.image)));
  }
}

TEST_CASE_METHOD(EmptyCache, "a large sweep reads the cache, and leaves it as it is") {
  expect_images(32);
  fetch("kept");
  expect_images(33);
  for (const char* name : {"kept", "passing", "passing"}) fetch(name);
  CHECK(compilations == 3);
  CHECK(files().size() == 1);
}

TEST_CASE_METHOD(EmptyCache, "all that bears on a firmware keeps it apart in the cache") {
  const auto words = [](const std::string& firmware, const MachineChoice& choice,
                        const std::vector<std::string>& entries = {}) {
    return load_firmware(firmware, choice, entries).image.words;
  };
  const MachineChoice usual{"falu", "p434", {}};
  const std::vector<Word> first = words("paper", usual);
  CHECK(files().size() == 1);
  CHECK((words("tuned", usual) != first));
  CHECK((words("paper", {"falu", "p503", {}}) != first));
  CHECK((words("paper", {"falu", "p434", {"mul.latency=20"}}) != first));
  CHECK((words("paper", usual, {"keygen"}) != first));
  CHECK((words("paper", usual) == first));
  CHECK((load_cgl("", usual, 1).image.words != load_cgl("", usual, 2).image.words));
}

TEST_CASE_METHOD(EmptyCache, "a damaged image in the cache is compiled again") {
  fetch("a");
  const fs::path file = files().at(0);
  const std::string whole = read_file(file);
  std::string flipped = whole;
  flipped.at(whole.find('a', whole.find('\n'))) = 'b';
  std::string of_another_key = whole;
  of_another_key.at(whole.find(file.stem())) ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() - 1), flipped, of_another_key}) {
    write_file(file, damaged);
    compilations = 0;
    fetch("a");
    fetch("a");
    CHECK(compilations == 1);
  }
}

TEST_CASE_METHOD(EmptyCache, "the firmware cache stays small, and a run can do without it") {
  for (int name = 0; name < 200; ++name) fetch(std::to_string(name));
  CHECK(files().size() == 64);
  compilations = 0;
  fetch("199");
  CHECK(compilations == 0);

  setenv("ISOVP_CACHE", write("no folder", "").c_str(), 1);
  compilations = 0;
  fetch("a");
  fetch("a");
  CHECK(compilations == 2);
}

}  // namespace
}  // namespace isovp::test

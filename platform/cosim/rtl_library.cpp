#include "platform/cosim/rtl_library.hpp"

#include <algorithm>
#include <set>

#include <dlfcn.h>
#include <fmt/format.h>

#include "embedded/plugin_sources.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/rtl/sources.hpp"
#include "models/support/build_cache.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::size_t most_message_lines = 40;

Arguments operator+(Arguments front, const Arguments& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

/// The tools are called directly and on relative names, since Verilator's wrapper goes through a
/// shell and its makefiles refuse a path with spaces.
struct Tools {
  fs::path verilator = find_program("verilator_bin", "verilator");
  fs::path compiler = find_program("c++", "g++");

  /// Changes when either tool does.
  [[nodiscard]] Arguments identity() const {
    Arguments parts;
    for (const fs::path& tool : {verilator, compiler}) {
      parts.push_back(fmt::format("{} {} {}", fs::canonical(tool).string(), fs::file_size(tool),
                                  fs::last_write_time(tool).time_since_epoch().count()));
    }
    return parts;
  }

  [[nodiscard]] Arguments include_flags() const {
    const std::string root(trim(run_process(verilator, {"--getenv", "VERILATOR_ROOT"}).output));
    return {"-I" + root + "/include", "-I" + root + "/include/vltstd"};
  }
};

void run_step(const fs::path& program, const Arguments& arguments, const fs::path& directory,
              std::string_view failure) {
  const ProcessResult result = run_process(program, arguments, directory);
  if (result.status == 0) return;
  std::string_view message = trim(result.output);
  std::size_t lines = 0;
  const auto* const cut = std::ranges::find_if(
      message, [&](char letter) { return letter == '\n' && ++lines == most_message_lines; });
  throw InputError(fmt::format("{}:\n{}", failure, std::string_view(message.begin(), cut)));
}

const Arguments& compile_flags() {
  static const Arguments flags = {"-std=c++17", "-fPIC", "-fvisibility=hidden", "-w", "-I."};
  return flags;
}

Arguments plugin_texts() {
  Arguments texts;
  for (const EmbeddedFile& file : plugin_sources()) texts.emplace_back(file.text);
  return texts;
}

void write_plugin(const fs::path& directory) {
  for (const auto& [name, text] : plugin_sources()) write_file(directory / name, text);
}

fs::path runtime_object(const Tools& tools) {
  const Arguments flags = compile_flags() + Arguments{"-O1", "-c", "runtime.cc"};
  return cached_build("runtime.o", tools.identity() + flags + plugin_texts(),
                      [&](const fs::path& work) {
                        write_plugin(work);
                        run_step(tools.compiler, flags + tools.include_flags(), work,
                                 "Verilator's run-time library does not compile");
                      });
}

/// A user's RTL may print, which must not happen ahead of time, or hold what Verilator cannot save.
bool is_savable(const RtlBuild& build) {
  return build.directory.empty() && !build.waves && !build.coverage;
}

Arguments verilator_flags(std::string_view top, const std::vector<RtlFile>& files,
                          const RtlBuild& build) {
  Arguments flags = {"--cc", "--top-module", std::string(top), "--prefix", "Vrtl"};
  flags = flags + Arguments{"--Mdir", "../cpp", "--x-initial", "unique", "--no-timing", "--assert"};
  // In one long function, most signals become local variables.
  flags = flags + Arguments{"-O3", "--output-split", "0", "--output-split-cfuncs", "0"};
  // A user's half-finished edit need not pass the linter to be simulated.
  flags = flags + Arguments{"--x-assign", "fast", "-Wno-fatal", "-Wno-lint", "-Wno-style"};
  if (build.waves) {
    flags = flags + Arguments{"--trace", "--no-trace-params", "--trace-max-width", "2048"};
  }
  if (build.coverage) flags.emplace_back("--coverage-line");
  if (is_savable(build)) flags.emplace_back("--savable");
  std::set<std::string> header_folders;
  for (const RtlFile& file : files) {
    if (file.is_header()) {
      header_folders.insert("-I./" + fs::path(file.name).parent_path().string());
    } else {
      flags.push_back("./" + file.name);
    }
  }
  return flags + Arguments(header_folders.begin(), header_folders.end());
}

Arguments optimiser_flags(const RtlBuild& build) {
  // A trace is for one look at a failure, and -O3 would take longer than it saves.
  if (build.waves) return {"-O1"};
  // Verilator's wide operators are short loops, and a multiplier's many small products vectorize.
  Arguments flags = {"-O3"};
#ifdef __x86_64__
  // Unlike -march=native, these enter the cache's key, and machines may share a cache.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    flags = flags + Arguments{"-mavx2", "-mbmi2"};
  }
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw")) {
    flags = flags + Arguments{"-mavx512dq", "-mavx512vl", "-mavx512bw"};
  }
#endif
  return flags;
}

/// Gathers Verilator's output in two units: what runs in every cycle, and what is not worth the
/// optimiser's time.
void write_units(const fs::path& directory) {
  std::string fast = "#include \"verilated_instance.cc\"\n";
  std::string slow;
  for (const fs::path& path : fs::directory_iterator(directory)) {
    if (path.extension() != ".cpp") continue;
    const std::string name = path.filename().string();
    const bool is_slow =
        std::ranges::any_of(std::array{"__Slow", "__Syms", "__Trace"},
                            [&](const char* mark) { return name.find(mark) != std::string::npos; });
    (is_slow ? slow : fast) += fmt::format("#include \"{}\"\n", name);
  }
  write_file(directory / "fast.cc", fast);
  write_file(directory / "slow.cc", slow);
}

fs::path built_library(const Machine& machine, const RtlBuild& build) {
  const std::vector<RtlFile> files = rtl_sources(machine, build.directory);
  const Tools tools;
  const Arguments verilate = verilator_flags(rtl_top_of(machine.design), files, build);
  const Arguments compile =
      compile_flags() +
      Arguments{fmt::format("-DVM_TRACE={:d}", build.waves),
                fmt::format("-DVM_COVERAGE={:d}", build.coverage),
                fmt::format("-DISOVP_SAVABLE={:d}", is_savable(build)),
                fmt::format("-DISOVP_ROCC={:d}", has_rocc_rtl(machine.design)),
                fmt::format("-DISOVP_LONE={:d}", !machine.design.system().runs_microcode),
                "-c"};
  const Arguments fast = optimiser_flags(build) + Arguments{"fast.cc"};

  Arguments ingredients = tools.identity() + verilate + compile + fast + plugin_texts();
  for (const RtlFile& file : files) ingredients.insert(ingredients.end(), {file.name, file.text});

  return cached_build("rtl.so", ingredients, [&](const fs::path& work) {
    const std::string what = rtl_title(build.directory);
    fmt::print(stderr, "isovp: Verilating {} for {}; later runs will find it in {}\n", what,
               machine.prime.name, work.parent_path().string());
    write_rtl_files(files, work / "rtl");
    run_step(tools.verilator, verilate, work / "rtl", "Verilator rejects " + what);

    const fs::path cpp = work / "cpp";
    write_units(cpp);
    write_plugin(cpp);
    const Arguments flags = compile + tools.include_flags();
    const std::string failure = what + " does not compile; are its ports those in docs/rtl.md?";
    run_step(tools.compiler, flags + fast, cpp, failure);
    run_step(tools.compiler, flags + Arguments{"-O0", "slow.cc"}, cpp, failure);
    run_step(tools.compiler,
             {"-shared", "-pthread", "-Wl,--no-undefined", "fast.o", "slow.o",
              runtime_object(tools).string(), "-o", "../rtl.so"},
             cpp, what + " does not link");
  });
}

RtlFactory* load(const fs::path& library) {
  // It is never unloaded: Verilator's thread-local state outlives every instance.
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* factory = handle != nullptr ? dlsym(handle, rtl_factory_name) : nullptr;
  if (factory == nullptr) {
    throw InputError(fmt::format("cannot load {}; delete it to have it built again", dlerror()));
  }
  return reinterpret_cast<RtlFactory*>(factory);
}

}  // namespace

RtlLibrary::RtlLibrary(const Machine& machine, const RtlBuild& build)
    : factory_(load(built_library(machine, build))) {}

}  // namespace isovp

#include "tests/support/rtl.hpp"

#include <numeric>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "models/bus/map/register_map.hpp"
#include "models/isa/encoding.hpp"
#include "models/rtl/sources.hpp"
#include "models/rtl/support.hpp"
#include "models/support/error.hpp"
#include "platform/workloads/loading.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

/// Writes the sources to the working directory, and runs a tool with their names behind `words`.
Finished run_on_sources(std::vector<std::string> words, const Machine& machine) {
  const std::vector<RtlFile> files = rtl_sources(machine);
  write_rtl_files(files, ".");
  for (const RtlFile& file : files) words.push_back(file.name);
  return run_program(words);
}

TEST_CASE("verilator --lint-only -Wall is clean") {
  const MachineChoice choice = GENERATE(
      MachineChoice{"", "p434", {}}, MachineChoice{"", "p503", {}}, MachineChoice{"", "p610", {}},
      MachineChoice{"", "p751", {}},
      MachineChoice{"", "p434", {"ram.words=600", "rom.words=1500", "control.call_depth=3"}},
      MachineChoice{"falu-dual", "p434", {}}, MachineChoice{"falu-dual", "p751", {}},
      MachineChoice{"falu-dual", "p434", {"issue.bypass=false", "ram.words=300"}},
      MachineChoice{"falu-dual", "p434", {"issue.lanes=1", "add.latency=1"}},
      MachineChoice{"falu-dual", "p434", {"ram.words=8"}},
      MachineChoice{"falu-dual", "2^51*3^32-1", {"issue.lanes=3", "hash.algorithm=none"}},
      MachineChoice{"falu", "p434", {"control.branches=true", "ram.words=19", "buffer.bytes=16"}},
      MachineChoice{"mont", "2^61-1", {"control.branches=false"}},
      MachineChoice{"mont", "2^61-1", {"ram.words=2", "rom.words=1048576", "buffer.bytes=65536"}},
      MachineChoice{"effm", "p610", {}},
      MachineChoice{"ffm1", "2^127-1", {"issue.lanes=2", "add.latency=1"}},
      MachineChoice{"ffm2", "p434", {}},
      MachineChoice{"ffm2", "2*3^30+1", {"issue.lanes=2", "mul.latency=13"}},
      MachineChoice{"ffm2-soc", "p434", {}}, MachineChoice{"cgrha", "p434", {}},
      MachineChoice{"cgrha", "p751", {"mul.latency=40", "add.latency=2", "hash.algorithm=none"}},
      MachineChoice{"qmm2", "p434", {}}, MachineChoice{"qmm3", "p751", {"mul.batch_bits=64"}},
      MachineChoice{"qmm2", "267*2^130-1", {"mul.count=1", "add.count=1", "invert.algorithm=none"}},
      MachineChoice{"mont", "sqisign1", {}}, MachineChoice{"mont-small", "x25519", {}},
      MachineChoice{
          "mont",
          "2^31-1",
          {"issue.lanes=3", "add.count=1", "issue.bypass=false", "mul.latency=1", "add.latency=1"}},
      MachineChoice{
          "mont",
          "2^64-59",
          {"mul.count=8", "add.count=8", "mul.interval=2", "mul.latency=40", "ram.words=4096"}});
  CAPTURE(choice.design, choice.prime->name, choice.overrides);
  const WorkingFolder folder;
  const Machine machine = load_hardware(choice);
  const Finished lint = run_on_sources({"verilator", "--lint-only", "-Wall", "--top-module",
                                        std::string(rtl_top_of(machine.design))},
                                       machine);
  CHECK(lint.err.empty());
  INFO(lint.err);
  CHECK(lint.status == 0);
}

TEST_CASE("a parameter that the RTL cannot honour is refused by name") {
  const std::string setting = GENERATE(
      "mul.count=2", "mul.interval=2", "mul.latency=14", "mul.field=fp2", "add.count=2",
      "add.interval=2", "convert.step_cycles=1", "convert.overhead=2", "ram.transfer_cycles=2");
  const Machine machine = load_machine({"", "p434", {setting}});
  CHECK(!has_rtl(machine));
  CHECK_THROWS_WITH(rtl_sources(machine), Contains(setting.substr(0, setting.find('=')) + " is "));
}

TEST_CASE("the units of cgrha and qmm2 have limits of their own") {
  using Case = std::pair<std::string, std::string>;
  const auto [design, setting] =
      GENERATE(Case{"cgrha", "mul.latency=30"}, Case{"cgrha", "mul.interval=2"},
               Case{"cgrha", "issue.lanes=2"}, Case{"cgrha", "host.decode_cycles=2"},
               Case{"qmm2", "mul.latency=30"}, Case{"qmm2", "mul.interval=5"},
               Case{"qmm2", "add.count=1"}, Case{"qmm2", "mul.batch_bits=96"},
               Case{"qmm2", "mul.transfer_cycles=6"}, Case{"qmm2", "ram.row_bits=192"});
  CHECK(has_rtl(load_machine({design, "p434", {}})));
  CHECK_THROWS_WITH(rtl_sources(load_machine({design, "p434", {setting}})),
                    Contains("has no RTL: " + setting.substr(0, setting.find('=')) + " is "));
}

TEST_CASE("a user's sources replace all but the generated package") {
  const Machine machine = load_machine({"", "p434", {}});
  const RtlCopy copy;
  write_file(copy.path("isovp_pkg.sv"), "stale");
  write_file(copy.path(".#isovp_ram.sv"), "an editor's lock");
  const auto texts = [](const std::vector<RtlFile>& files) {
    std::vector<std::string> all;
    all.reserve(files.size());
    for (const RtlFile& file : files) all.push_back(file.name + file.text);
    return all;
  };
  CHECK(texts(rtl_sources(machine, copy.path())) == texts(rtl_sources(machine)));

  const Scratch empty;
  CHECK_THROWS_WITH(rtl_sources(machine, empty.path()), Contains("holds no SystemVerilog"));
  CHECK_THROWS_WITH(rtl_sources(machine, empty.path("none")), Contains("No such file"));
}

TEST_CASE("Icarus runs a program from the ROM's initial file, after one cycle of reset") {
  const Machine machine = load_machine({"", "p434", {}});
  const WorkingFolder folder;
  std::string rom;
  for (const Word& word : assemble(Source("short.s", short_program), machine).words) {
    rom += hex_text(Encoding(machine).encode(word)) + "\n";
  }
  folder.write("rom.hex", rom);

  std::vector<std::string> writes;
  const auto write = [&](std::uint32_t address, std::uint32_t data) {
    writes.push_back(fmt::format("{:08x}{:08x}\n", address, data));
  };
  const auto word_at = [](unsigned word) { return reg::ram_base + word * reg::ram_stride; };
  for (unsigned at = 0; at < machine.representation.limbs() * sizeof(Limb); at += reg::beat_bytes) {
    write(word_at(1) + at, at == 0 ? 3 : 0);
    write(word_at(2) + at, at == 0 ? 4 : 0);
  }
  write(reg::buffer_base + 8, 0x1234'5678);
  write(reg::irq_enable, 1);
  write(reg::start, 0);
  folder.write("writes.hex", std::accumulate(writes.begin(), writes.end(), std::string()));
  folder.write("reads.hex", fmt::format("{:x} {:x} {:x} {:x}\n", reg::cycles_low, word_at(3),
                                        word_at(3) + reg::beat_bytes, reg::buffer_base + 8));

  const Finished compiled = run_on_sources(
      {"iverilog", "-g2012", "-o", "bench", "-s", "icarus_bench", "-Picarus_bench.Reads=4",
       fmt::format("-Picarus_bench.Writes={}", writes.size()),
       source_path("tests/models/rtl/icarus_bench.sv")},
      machine);
  INFO(compiled.err);
  REQUIRE(compiled.status == 0);
  CHECK_THAT(run_program({"vvp", "-n", "bench"}).out,
             Contains("read 00000035\nread 0000000f\nread 00000000\nread 1234b946\n"));
}

}  // namespace
}  // namespace isovp::test

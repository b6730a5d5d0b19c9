#include <bit>
#include <cstring>
#include <random>
#include <set>
#include <sstream>

#include <elf.h>

#include "firmware/host/riscv/memory_map.h"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "platform/hosts/riscv/hart.hpp"
#include "platform/simulation/bus_host.hpp"
#include "platform/simulation/testbench.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/platform/hosts/riscv/guest.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;

constexpr HostCycle plenty = 10'000'000;

ElfFile elf_at(const std::string& path) { return {"program.elf", read_file(path)}; }

/// Takes 50 cycles for a request, and answers with the sum of its registers.
class SlowAdder final : public Coprocessor {
 public:
  void restart() override { idle_ = 0; }
  [[nodiscard]] HostCycle idle_from() const override { return idle_; }
  RoccResponse issue(const RoccRequest& request, HostMemory& /*memory*/) override {
    if (request.funct7 != 1) return {.refusal = "it only adds"};
    const HostCycle begin = std::max(idle_, request.cycle);
    idle_ = begin + 50;
    return {.accepted = request.xd ? idle_ : begin, .rd = request.rs1 + request.rs2};
  }

 private:
  HostCycle idle_ = 0;
};

const std::string rocc_add = R"c(
  static inline uint64_t rocc_add(uint64_t a, uint64_t b) {
    __asm__ volatile(".insn r CUSTOM_0, 7, 1, %0, %0, %1" : "+r"(a) : "r"(b));
    return a;
  }
)c";

/// A host alone, with a thread to run it.
class Board final : public sc_core::sc_module {
  SC_HAS_PROCESS(Board);

 public:
  explicit Board(const sc_core::sc_module_name& name, bool dmi = true)
      : sc_module(name),
        host("host",
             [] {
               Design design;
               design.clock_mhz = 200;
               return design;
             }(),
             {.console = [this](std::string_view text) { console += text; }, .dmi = dmi}) {
    SC_THREAD(serve);
  }

  /// The message of a fault, or else empty.
  std::string run() {
    console.clear();
    fault_.clear();
    wanted_ = true;
    if (sc_core::sc_start_of_simulation_invoked()) asked_.notify(sc_core::SC_ZERO_TIME);
    sc_core::sc_start();
    return fault_;
  }

  std::string console;
  HostSystem host;
  HostResult result;

 private:
  void serve() {
    for (;; wanted_ = false) {
      while (!wanted_) wait(asked_);
      try {
        result = host.run(plenty);
      } catch (const MachineError& error) {
        fault_ = error.what();
      }
    }
  }

  sc_core::sc_event asked_;
  bool wanted_ = false;
  std::string fault_;
};

TEST_CASE("each trap names its own instruction, and the program goes on after it") {
  const Scratch scratch;
  const ElfFile program = elf_at(compile_file(scratch, guest_path("traps.c")));
  Board direct("direct");
  Board routed("routed", false);
  for (Board* board : {&direct, &routed}) {
    board->host.load(program);
    CHECK(board->run().empty());
    CHECK(board->console == "19 cases, 0 failures\n");
  }
  CHECK(direct.result.cycles == routed.result.cycles);
}

TEST_CASE("the pipeline takes the cycles that the manual gives") {
  const Scratch scratch;
  Board board("board");
  SlowAdder adder;
  board.host.attach(adder);
  board.host.load(elf_at(compile_text(scratch, R"c(
    #define TIME(text) do { uint64_t a, b; \
      __asm__ volatile("la t2, 1f; fence; rdcycle %0;" text "; 1: rdcycle %1" \
                       : "=&r"(a), "=r"(b) : : "t0", "t1", "t2"); \
      printf("%lu ", b - a - 1); } while (0)
    #define ROCC ".insn r CUSTOM_0, 3, 1, x0, t0, t1;"
    int main(void) {
      TIME("add t0, t1, t1; add t1, t0, t0");
      TIME("ld t0, 0(sp); add t1, t0, t0");
      TIME("ld t0, 0(sp); nop; add t1, t0, t0");
      TIME("mul t0, t1, t1; add t1, t0, t0");
      TIME("mul t0, t1, t1; mulhu t2, t1, t1");
      TIME("div t0, t1, t1");
      TIME("remw t0, t1, zero");
      TIME("bne zero, zero, 1f");
      TIME("beq zero, zero, 1f");
      TIME("j 1f");
      TIME("jr t2");
      TIME("fence.i");
      TIME(ROCC "nop");
      TIME(ROCC "nop;" ROCC "nop");
      TIME(ROCC "fence");
    })c")));
  CHECK(board.run().empty());
  CHECK(board.console == "2 3 3 4 2 65 33 1 3 2 3 5 2 52 51 ");
}

TEST_CASE("the start-up code turns the coprocessor on, and with XS off its instructions trap") {
  const Scratch scratch;
  const ElfFile program = elf_at(compile_text(scratch, rocc_add + R"c(
    static void show(void) { printf("XS %lu, ", ISOVP_CSR_READ(mstatus) >> 15 & 3); }
    int main(void) {
      show();
      printf("%lu, ", rocc_add(40, 2));
      show();
      ISOVP_CSR_CLEAR(mstatus, ISOVP_MSTATUS_XS);
      return (int)rocc_add(0, 0);
    })c"));
  Board with("with");
  Board without("without");
  SlowAdder adder;
  with.host.attach(adder);
  with.host.load(program);
  without.host.load(program);
  CHECK_THAT(with.run(), Contains("illegal instruction") && Contains("mstatus.XS is 0"));
  CHECK(with.console == "XS 1, 42, XS 3, ");
  CHECK_THAT(without.run(), Contains("no RoCC accelerator") && Contains("(main+"));
  CHECK(without.console == "XS 0, ");
}

TEST_CASE("data is loaded at its physical address, and a program starts afresh in each run") {
  const Scratch scratch;
  const ElfFile program = elf_at(compile_text(scratch, R"c(
    volatile uint64_t initial = 0x1122334455667788, zero;
    ISOVP_NOINIT volatile uint8_t given;
    int main(void) { printf("%lx %lu %d", initial++, zero++, given); })c",
                                              {"-O2", "--no-libc"}));
  Board board("board");
  board.host.load(program);
  const auto word_at = [&](const std::string& symbol) {
    std::array<std::uint8_t, 8> bytes{};
    board.host.read(program.symbol(symbol).address, bytes);
    return std::bit_cast<std::uint64_t>(bytes);
  };
  CHECK(word_at("__data_image") == 0x1122334455667788);
  CHECK(word_at("initial") == 0);
  CHECK(board.run().empty());
  CHECK(board.console == "1122334455667788 0 0");
  const HostResult first = board.result;
  board.host.write(program.symbol("given").address, Bytes{7});
  CHECK(board.run().empty());
  CHECK(board.console == "1122334455667788 0 7");
  CHECK(board.result.cycles == first.cycles);
}

TEST_CASE("segments without bytes load over dirty memory") {
  const Scratch scratch;
  // Without data the second segment is empty, and nothing but the loader clears .noinit.
  const std::string path = compile_text(scratch, R"c(
    ISOVP_NOINIT volatile uint64_t untouched[100];
    int main(void) { return untouched[0] != 0 || untouched[99] != 0; })c");
  const std::string content = read_file(path);
  Elf64_Ehdr header;
  std::memcpy(&header, content.data(), sizeof header);
  std::vector<Elf64_Phdr> segments(header.e_phnum);
  std::memcpy(segments.data(), &content[header.e_phoff], segments.size() * sizeof(Elf64_Phdr));
  std::erase_if(segments, [](const auto& s) { return s.p_type != PT_LOAD || s.p_filesz != 0; });
  REQUIRE(segments.size() == 2);
  REQUIRE(segments[0].p_memsz == 0);
  REQUIRE(segments[1].p_memsz == 800);

  Board board("board");
  board.host.write(ISOVP_MEMORY, Bytes(ISOVP_MEMORY_BYTES, 0xa5));
  board.host.load(elf_at(path));
  CHECK(board.run().empty());
  CHECK(board.result.exit_code == 0);
}

TEST_CASE("a damaged ELF file is loaded or refused, and nothing else") {
  const Scratch scratch;
  const std::string whole = read_file(compile_text(scratch, "int main(void) {}", {"-g0"}));
  Board board("board");
  for (std::size_t length = 0; length < whole.size(); length += 13) {
    CHECK_THROWS_AS(ElfFile("cut", whole.substr(0, length)), InputError);
  }
  std::mt19937_64 rng(seed());
  unsigned refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string content = whole;
    // The headers lie at the front, and the tables at the end.
    const std::size_t place = rng() % 2 == 0 ? rng() % 300 : content.size() - 1 - rng() % 1500;
    content[place] = static_cast<char>(rng());
    try {
      board.host.load({"spoilt", content});
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("an interrupt comes once and at the same instruction, whatever the quantum or DMI") {
  const Scratch scratch;
  const StoredImage microcode =
      load_program(source_path("firmware/microcode/examples/times_1024.uc"), {"", "p434", {}});
  const ElfFile program =
      elf_at(compile_file(scratch, guest_path("interrupts.c"),
                          {"-O2", "-DENTRY=" + std::to_string(microcode.image.entry("").address)}));
  struct Trial {
    std::string console;
    std::unique_ptr<Testbench> bench;
  };
  std::map<std::tuple<Level, HostCycle, bool>, Trial> trials;
  for (const Level level : {Level::tlm, Level::cycle}) {
    for (const HostCycle quantum : {1, 7, 64, 1'000'000}) {
      for (const bool dmi : {false, true}) {
        Trial& trial = trials[{level, quantum, dmi}];
        trial.bench = std::make_unique<Testbench>(sc_core::sc_gen_unique_name("bench"),
                                                  microcode.machine, level);
        const auto console = [&trial](std::string_view text) { trial.console += text; };
        trial.bench->add_host({.console = console, .quantum = quantum, .dmi = dmi}).load(program);
      }
    }
  }
  std::set<HostCycle> totals;
  for (auto& [setting, trial] : trials) {
    CAPTURE(std::get<0>(setting), std::get<1>(setting), std::get<2>(setting));
    HostResult result;
    BusHost& host = trial.bench->add_host({});
    trial.bench->run([&](Driver& driver) {
      driver.load(microcode.image);
      result = host.run(plenty, {[](auto...) {}, [](auto...) {}});
    });
    CHECK(result.exit_code == 0);
    CHECK(trial.console == trials.begin()->second.console);
    totals.insert(result.cycles);
  }
  CHECK(totals.size() == 1);
  // The sweep has moved the interrupt through the program.
  std::istringstream lines(trials.begin()->second.console);
  std::set<std::string> places;
  for (std::string place, cycle; lines >> place >> cycle;) places.insert(place);
  CHECK(places.size() > 60);
}

/// A hart with memory, a SlowAdder and nothing else. Any other access ends the program.
class BareHart final : riscv::HartPort, HostMemory {
 public:
  explicit BareHart(const ElfFile& program) {
    for (const ElfSegment& segment : program.segments()) {
      std::ranges::copy(segment.bytes, &memory[segment.address - ISOVP_MEMORY]);
    }
    hart.reset(program.entry(), true);
    hart.set_direct_memory({memory.data(), ISOVP_MEMORY, memory.size()});
  }

  [[nodiscard]] std::vector<std::uint64_t> state() const {
    std::vector<std::uint64_t> all = {hart.pc(), hart.cycle()};
    for (unsigned i = 0; i < 32; ++i) all.push_back(hart.x(i));
    return all;
  }

  Bytes memory = Bytes(ISOVP_MEMORY_BYTES);
  riscv::Hart hart{*this};
  bool ended = false;

 private:
  riscv::BusReply access(riscv::Access, std::uint64_t, std::span<std::uint8_t>) override {
    ended = true;
    return {};
  }
  bool interrupt_line() override { return false; }
  RoccResponse issue(const RoccRequest& request) override { return adder_.issue(request, *this); }
  HostCycle coprocessor_idle_from() override { return adder_.idle_from(); }
  void read(std::uint64_t, std::span<std::uint8_t>) override {}
  void write(std::uint64_t, std::span<const std::uint8_t>) override {}

  SlowAdder adder_;
};

TEST_CASE("a program run whole, by steps and in random slices goes through the same states") {
  const Scratch scratch;
  const ElfFile program = elf_at(compile_text(scratch, rocc_add + R"c(
    volatile uint64_t cells[16] = {3, 5, 7};
    int main(void) {
      for (uint64_t i = 1; i < 200; ++i) {
        cells[i % 16] = cells[(i + 15) % 16] * cells[i / 16] + isovp_cycles() / i;
        __asm__ volatile(".insn r CUSTOM_0, 0, 1, x0, x0, x0");
        if (cells[i % 16] % 3 == 0) cells[0] = rocc_add(cells[1], i);
      }
    })c"));
  BareHart stepped(program);
  std::map<std::uint64_t, std::vector<std::uint64_t>> trace;
  while (!stepped.ended) {
    REQUIRE(!stepped.hart.run(0));
    REQUIRE(trace.emplace(stepped.hart.counters().instructions, stepped.state()).second);
  }
  REQUIRE(trace.size() == stepped.hart.counters().instructions);
  std::mt19937_64 rng(seed());
  for (const HostCycle longest : {HostCycle{5}, HostCycle{90}, plenty}) {
    CAPTURE(seed(), longest);
    BareHart sliced(program);
    while (!sliced.ended) {
      REQUIRE(!sliced.hart.run(sliced.hart.cycle() + 1 + rng() % longest));
      REQUIRE(sliced.state() == trace.at(sliced.hart.counters().instructions));
    }
    CHECK((sliced.memory == stepped.memory));
  }
}

}  // namespace
}  // namespace isovp::test

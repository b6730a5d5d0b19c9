#include "platform/hosts/riscv/rocc_front_end.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "firmware/host/cgrha/interface.h"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Makes the instruction illegal.
struct RoccRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require_rocc_form(const RoccRequest& request) {
  if (request.funct7 < CGRHA_LOAD_INIT_DATA || request.funct7 > CGRHA_RESULTS_WRITEBACK) {
    throw RoccRefusal(
        fmt::format("the accelerator has no instruction with funct7 = {}", request.funct7));
  }
  const bool has_rs2 = request.funct7 != CGRHA_LOAD_INIT_DATA;
  if (request.xd || !request.xs1 || request.xs2 != has_rs2) {
    throw RoccRefusal(
        fmt::format("funct7 = {} needs xd = 0, xs1 = 1 and xs2 = {:d}", request.funct7, has_rs2));
  }
}

/// Memory gives or takes 64 bits a cycle.
Cycle block_cycles(const Design& design, std::uint64_t bytes) {
  return bytes == 0 ? 0 : design.rocc_memory_latency + (bytes + 7) / 8;
}

}  // namespace

RoccFrontEnd::RoccFrontEnd(RoccEngine& engine, std::vector<Machine> primes, RoccListener& listener)
    : engine_(engine),
      primes_(std::move(primes)),
      listener_(listener),
      clocks_(design()),
      returns_(design().rom_words, true) {}

void RoccFrontEnd::load_rom(const std::vector<Word>& words) {
  returns_.clear();
  for (const Word& word : words) returns_.push_back(word.returns);
  engine_.load_rom(words);
}

void RoccFrontEnd::restart() {
  prime_ = nullptr;
  idle_from_ = busy_cycles_ = 0;
}

RoccResponse RoccFrontEnd::issue(const RoccRequest& request, HostMemory& memory) try {
  require_rocc_form(request);
  RoccTask task{.request = request, .cycles = design().rocc_decode_cycles};
  switch (request.funct7) {
    case CGRHA_LOAD_INIT_DATA: decode_load(task, memory); break;
    case CGRHA_ROM_INSTR_EXEC: decode_execution(task); break;
    default: decode_write_back(task);
  }
  if (task.prime != nullptr && std::exchange(prime_, task.prime) != task.prime) {
    engine_.reconfigure(*prime_);
    listener_.on_prime(*prime_);
  }

  const HostCycle accepted = std::max(request.cycle, idle_from());
  const Cycle begin = own_cycle(accepted);
  const RoccEngine::Result result = engine_.carry_out(task, begin, listener_);
  if (on_task) on_task(task, result);
  const auto& [cycles, output] = result;
  if (!output.empty()) memory.write(request.rs1, output);
  idle_from_ = begin + cycles;
  busy_cycles_ += cycles;
  std::uint64_t moved = output.size();
  for (const RoccTask::Block& block : task.sources) moved += block.bytes.size();
  listener_.after_request(request.funct7, begin, cycles, moved);
  return {.accepted = accepted};
} catch (const RoccRefusal& refusal) {
  return {.accepted = request.cycle, .refusal = refusal.what()};
}

std::vector<MemoryUse> RoccFrontEnd::memory_uses(const RoccRequest& request,
                                                 HostMemory& memory) const {
  if (request.funct7 == CGRHA_RESULTS_WRITEBACK) {
    const std::uint64_t count = request.rs2 >> CGRHA_BYTE_COUNT_SHIFT;
    return {{request.rs1, count != 0 ? count : CGRHA_INTEGER_BYTES, true}};
  }
  if (request.funct7 != CGRHA_LOAD_INIT_DATA) return {};
  cgrha_init init{};
  try {
    memory.read(request.rs1, {reinterpret_cast<std::uint8_t*>(&init), sizeof init});
  } catch (const MachineError&) {
    return {};  // The instruction itself will report the bad address.
  }
  return {{request.rs1, sizeof init, false},
          {init.prime, CGRHA_INTEGER_BYTES, false},
          {init.words, init.item_count * sizeof(std::uint32_t), false},
          {init.items, std::uint64_t{init.item_count} * init.item_bytes, false},
          {init.bytes, init.byte_count, false}};
}

void RoccFrontEnd::decode_load(RoccTask& task, HostMemory& memory) const {
  const auto fetch = [&](std::uint64_t from, std::size_t count) {
    Bytes bytes(count);
    if (count != 0) memory.read(from, bytes);
    task.cycles += block_cycles(design(), count);
    task.sources.push_back({from, bytes});
    return bytes;
  };
  cgrha_init init{};
  std::ranges::copy(fetch(task.request.rs1, sizeof init), reinterpret_cast<std::uint8_t*>(&init));
  task.buffer_offset = buffer_range(init.buffer_offset, init.byte_count).offset;
  if (init.item_count >= design().ram_words || init.item_bytes > CGRHA_INTEGER_BYTES) {
    throw RoccRefusal(fmt::format(
        "the initial data have {} of {}; the most is {} of {}", counted(init.item_count, "item"),
        counted(init.item_bytes, "byte"), design().ram_words - 1, CGRHA_INTEGER_BYTES));
  }

  if (init.prime != 0)
    task.prime = &machine_for(from_little_endian(fetch(init.prime, CGRHA_INTEGER_BYTES)));
  const Machine* const machine = task.prime != nullptr ? task.prime : prime_;
  const Bytes words = fetch(init.words, init.item_count * sizeof(std::uint32_t));
  const Bytes items = fetch(init.items, std::size_t{init.item_count} * init.item_bytes);
  const auto element = [](const Bytes& array, std::size_t index, std::size_t size) {
    return from_little_endian(std::span(array).subspan(index * size, size));
  };
  for (std::size_t i = 0; i < init.item_count; ++i) {
    const RamAddress word = ram_address(element(words, i, sizeof(std::uint32_t)).get_ui(), machine);
    task.items.push_back(
        {word, to_digits(machine->representation, element(items, i, init.item_bytes))});
    task.cycles += conversion_cycles();
  }
  task.buffer_bytes = fetch(init.bytes, init.byte_count);
}

const Machine& RoccFrontEnd::machine_for(const mpz_class& prime) const {
  const auto chosen =
      std::ranges::find(primes_, prime, [](const Machine& each) { return each.prime.value; });
  if (chosen == primes_.end()) {
    std::vector<std::string> names;
    names.reserve(primes_.size());
    for (const Machine& each : primes_) names.push_back(each.prime.name);
    throw RoccRefusal(fmt::format("the initial data name the prime {}, and the accelerator has {}",
                                  hex_text(prime), fmt::join(names, ", ")));
  }
  return *chosen;
}

void RoccFrontEnd::decode_execution(RoccTask& task) const {
  std::uint64_t first = task.request.rs1;
  const std::uint64_t end = task.request.rs2;
  if ((first & CGRHA_HAS_ARGUMENT) != 0) {
    task.buffer_bytes = {static_cast<std::uint8_t>(first >> CGRHA_ARGUMENT_SHIFT)};
    first &= ~(CGRHA_HAS_ARGUMENT | std::uint64_t{0xff} << CGRHA_ARGUMENT_SHIFT);
  }
  if (first >= end || end > returns_.size() || !returns_[end - 1]) {
    throw RoccRefusal(fmt::format(
        "the ROM addresses from {} to before {} do not end with a routine; the ROM holds {}", first,
        end, counted(returns_.size(), "word")));
  }
  task.first = static_cast<RomAddress>(first);
  task.end = static_cast<RomAddress>(end);
}

void RoccFrontEnd::decode_write_back(RoccTask& task) const {
  const auto require_readable = [&](const Port& output) {
    if (const std::string problem = listener_.unreadable(output); !problem.empty())
      throw MachineError("results_writeback reads " + problem);
  };
  const std::uint64_t source = task.request.rs2;
  if (const std::uint64_t count = source >> CGRHA_BYTE_COUNT_SHIFT; count != 0) {
    const ByteRange range = buffer_range(static_cast<std::uint32_t>(source), count);
    require_readable({"", {}, {range}});
    task.buffer_offset = range.offset;
    task.output_bytes = range.length;
  } else {
    task.output_word = ram_address(source, prime_);
    require_readable({"", {task.output_word}, {}});
    task.output_bytes = CGRHA_INTEGER_BYTES;
    task.cycles += conversion_cycles();
  }
  task.cycles += block_cycles(design(), task.output_bytes);
}

RamAddress RoccFrontEnd::ram_address(std::uint64_t word, const Machine* prime) const {
  if (prime == nullptr) throw RoccRefusal("no initial data have named a prime yet");
  const unsigned words = design().ram_words;
  if (word != idle_address && word < words) return static_cast<RamAddress>(word);
  throw RoccRefusal(fmt::format("there is no RAM word {}: they are 1 to {}", word, words - 1));
}

ByteRange RoccFrontEnd::buffer_range(std::uint64_t offset, std::uint64_t length) const {
  const unsigned size = design().buffer_bytes;
  if (offset + length <= size)
    return {static_cast<unsigned>(offset), static_cast<unsigned>(length)};
  throw RoccRefusal(fmt::format("{} at offset {} {} not fit the buffer of {}",
                                counted(length, "byte"), offset, length == 1 ? "does" : "do",
                                size));
}

Cycle RoccFrontEnd::conversion_cycles() const {
  return primes_.front().units[Machine::converter_unit].interval;
}

Cycle RoccFrontEnd::waited_until(HostCycle cycle) const {
  return std::max(own_cycle(cycle), idle_from_) - busy_cycles_;
}

}  // namespace isovp

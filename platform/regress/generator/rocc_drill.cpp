#include <cstring>
#include <utility>

#include "firmware/host/cgrha/interface.h"
#include "models/bus/map/register_map.hpp"
#include "models/isa/elaborate.hpp"
#include "models/reference/integers.hpp"
#include "platform/regress/generator/port_drills.hpp"
#include "platform/regress/generator/step_maker.hpp"

namespace isovp {
namespace {

/// The routines work on the bytes below this, which a change of the prime leaves unwritten.
constexpr unsigned worked_bytes = 16;

class RoccDrill : private StepMaker {
 public:
  RoccDrill(const Machine& machine, RandomChoices& random)
      : StepMaker(machine, random),
        design_(machine.design),
        primes_(configurations_of(machine)),
        random_(random) {}

  HostScript generate() {
    load(true, {});
    for (unsigned left = random_.between(4, 10); left > 0; --left) {
      if (random_.one_in(3)) {
        execute();
      } else {
        load(random_.one_in(4), random_.one_in(2) ? ByteRange{} : random_range());
      }
      if (random_.one_in(4)) add(BusStep::Kind::wait, 0, random_.below(4));
    }
    return script;
  }

 private:
  void request(unsigned funct7, std::uint64_t rs1, std::uint64_t rs2) {
    script.steps.push_back({.kind = BusStep::Kind::rocc, .value = funct7, .wide = {rs1, rs2}});
  }

  /// Just below a multiple of some power of two, so that carries reach every bit of an address.
  std::uint32_t fresh_address() {
    constexpr std::uint32_t distance = 1U << 16;
    for (;;) {
      const std::uint32_t address =
          (random_.word() | 1) * (1U << random_.between(4, 31)) - random_.below(40);
      const auto is_near = [&](std::uint32_t used) {
        return address - used + distance < 2 * distance;
      };
      if (std::ranges::none_of(used_, is_near)) return used_.emplace_back(address);
    }
  }

  /// It writes up to three bytes more.
  void put(std::uint32_t address, Bytes bytes) {
    bytes.resize((bytes.size() + 3) / 4 * 4, 0xa5);
    for (unsigned at = 0; at < bytes.size(); at += 4) {
      std::uint32_t value = 0;
      std::memcpy(&value, &bytes[at], sizeof value);
      add(BusStep::Kind::memory, address + at, value);
    }
  }

  ByteRange random_range() {
    const unsigned size = design_.buffer_bytes;
    const unsigned length =
        random_.one_in(16) ? size : random_.between(1, std::min(1U << random_.below(13), size));
    return {random_.below(size - length + 1), length};
  }

  /// Integers whose sum of chunks may come out lazy, or as p.
  mpz_class rare_integer(const Machine& machine) {
    const Representation& form = machine.representation;
    const mpz_class& p = machine.prime.value;
    mpz_class power = 1;
    for (unsigned digit = random_.below(form.digits); digit > 0; --digit)
      power *= to_integer(form.radix);
    const mpz_class bit = mpz_class(1) << random_.below(form.digit_bits - 2);
    return p * random_.below(mpz_class(1 << 16)) +
           random_.pick<mpz_class>(
               {0, 0, power, p - bit * power, random_.below(p) / power * power});
  }

  void load(bool names_prime, ByteRange range) {
    used_ = {0};
    const unsigned most = design_.ram_words - 1;
    cgrha_init init{
        .prime = names_prime ? fresh_address() : 0,
        .items = fresh_address(),
        .words = fresh_address(),
        .item_count = random_.one_in(100)
                          ? most
                          : std::min(random_.pick({0U, 0U, 1U, 2U, 3U, random_.below(20)}), most),
        .item_bytes = random_.pick<unsigned>(
            {0, CGRHA_INTEGER_BYTES, CGRHA_INTEGER_BYTES, random_.below(96), random_.below(96)}),
        .bytes = fresh_address(),
        .byte_count = range.length,
        .buffer_offset = range.offset};
    if (names_prime) {
      has_worked_bytes_ = false;
      prime_ = random_.below(primes_.size());
      put(static_cast<std::uint32_t>(init.prime),
          to_little_endian(primes_[prime_].prime.value, CGRHA_INTEGER_BYTES));
    }
    std::vector<unsigned> words(init.item_count);
    for (unsigned i = 0; i < init.item_count; ++i) {
      add(BusStep::Kind::memory, static_cast<std::uint32_t>(init.words) + 4 * i,
          words[i] = random_.between(1, most));
      if (init.item_bytes < CGRHA_INTEGER_BYTES || random_.one_in(3)) continue;
      put(static_cast<std::uint32_t>(init.items) + i * init.item_bytes,
          to_little_endian(rare_integer(primes_[prime_]), init.item_bytes));
    }
    const std::uint32_t address = fresh_address();
    const auto* const first = reinterpret_cast<const std::uint8_t*>(&init);
    put(address, {first, first + sizeof init});
    request(CGRHA_LOAD_INIT_DATA, address, 0);

    if (range.length != 0) look_at(range);
    if (names_prime) read_registers();
    if (words.empty()) return;
    request(CGRHA_RESULTS_WRITEBACK, fresh_address(), random_.pick(words));
    add(BusStep::Kind::read,
        ram_address(random_.pick(words)) + reg::beat_bytes * random_.below(24));
  }

  /// The bus also shows whether the bytes round the range are as they were.
  void look_at(ByteRange range) {
    request(CGRHA_RESULTS_WRITEBACK, fresh_address(),
            std::uint64_t{range.length} << CGRHA_BYTE_COUNT_SHIFT | range.offset);
    for (const unsigned byte :
         {range.offset - 1, range.offset, range.end() - 1, range.end(), range.end() + 4})
      add(BusStep::Kind::read,
          reg::buffer_base + byte % design_.buffer_bytes / reg::beat_bytes * reg::beat_bytes);
  }

  /// Each routine shows the cursor, the bit pointer and the sponge that it begins with, and leaves
  /// them changed for the next.
  std::vector<Word> random_routine() {
    using enum Opcode;
    const Word ends{.returns = true};
    if (random_.one_in(5)) return {ends};
    if (random_.one_in(12)) return {{.opcode = illegal}, ends};
    std::vector<Word> words = {{.opcode = next_bit},
                               {.opcode = pick, .operand = 4, .count = 2},
                               {.opcode = exclusive_or, .operand = 0, .count = 3}};
    if (design_.hash != Hash::none)
      words.insert(words.end(),
                   {{.opcode = squeeze, .operand = 8, .count = 2}, {.opcode = absorb, .count = 8}});
    words.push_back({.opcode = wait, .count = random_.between(1, 30)});
    words.push_back(ends);
    return words;
  }

  void execute() {
    if (!std::exchange(has_worked_bytes_, true)) load(false, {0, worked_bytes});
    std::vector<Word> words;
    for (unsigned left = random_.between(1, 3); left > 0; --left)
      std::ranges::copy(random_routine(), std::back_inserter(words));
    const auto length = static_cast<unsigned>(words.size());
    const unsigned last_first = design_.rom_words - length;
    const unsigned boundary = 1U << random_.below(bits_for(design_.rom_words));
    const unsigned crossing =
        boundary * random_.between(1, design_.rom_words / boundary) - random_.below(length);
    const RomAddress first = std::clamp(crossing, 1U, last_first);
    write_words(first, words);
    set_limit(random_.one_in(3) ? 60 : 0);
    add(BusStep::Kind::write, reg::irq_enable, random_.below(2));
    const std::uint64_t argument = CGRHA_HAS_ARGUMENT | std::uint64_t{random_.below(256)}
                                                            << CGRHA_ARGUMENT_SHIFT;
    for (unsigned left = random_.between(1, 2); left > 0; --left)
      request(CGRHA_ROM_INSTR_EXEC, first | (random_.one_in(2) ? argument : 0), first + length);
    used_ = {0};
    look_at({0, worked_bytes});
    read_registers();
  }

  const Design& design_;
  std::vector<Machine> primes_;
  RandomChoices& random_;
  std::size_t prime_ = 0;
  bool has_worked_bytes_ = false;
  std::vector<std::uint32_t> used_;  ///< The addresses of one request's blocks.
};

}  // namespace

Plan rocc_drill(const Machine& machine, RandomChoices& random) {
  return {.constants = {}, .routines = {{}}, .host = RoccDrill(machine, random).generate()};
}

}  // namespace isovp

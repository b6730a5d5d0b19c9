#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include "firmware/toolchain/analysis/check.hpp"
#include "firmware/toolchain/assembler/assembly.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "models/isa/image_file.hpp"
#include "models/reference/csidh.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/line_reader.hpp"
#include "platform/cli/options/input_json.hpp"
#include "platform/debug/debugger.hpp"
#include "platform/driver/port_text.hpp"
#include "platform/fpga/board_file.hpp"
#include "platform/hosts/gdb/packets.hpp"
#include "platform/hosts/gdb/session.hpp"
#include "platform/regress/host_script.hpp"
#include "platform/sweep/shards.hpp"
#include "platform/workloads/hex_input.hpp"
#include "platform/workloads/sike/known_answers.hpp"
#include "platform/workloads/sqisign/signature_answers.hpp"
#include "tests/support/csidh.hpp"
#include "tests/support/falu.hpp"

namespace isovp::test {
namespace {

void require_that(bool holds, const std::string& finding) {
  if (!holds) throw std::logic_error(finding);
}

/// Has four lanes, a bypass and branches.
const Machine& short_mont() {
  static const Machine machine = [] {
    Design design = parse_design(Source::read(ISOVP_SOURCE_DIR "/platform/designs/mont.toml"));
    override_design(design, "buffer.bytes=1024");
    return elaborate(design, parse_prime("2^22*3^15-1"));
  }();
  return machine;
}

/// A short prime keeps an inversion short. A program that speaks of public data gets branches, and
/// the input's length picks among the machines.
const Machine& fuzzed_machine(std::string_view bytes) {
  static const Machine branching = falu("2^22*3^15-1", {"control.branches=true"});
  for (const char* word : {"uint", "public", "reveal", "jump"}) {
    if (bytes.find(word) != std::string_view::npos)
      return bytes.size() % 2 == 0 ? branching : short_mont();
  }
  static const std::array machines = {falu("2^22*3^15-1"), falu("2^22*3^15-1", made_up_machine),
                                      falu("2^22*3^15-1", {"issue.lanes=2", "issue.bypass=true"})};
  return machines[bytes.size() % machines.size()];
}

/// What the toolchain writes, it must read back.
void require_round_trips(const Machine& machine, const Image& image) {
  try {
    require_that(assemble({"again.s", disassemble(image, machine)}, machine).words == image.words,
                 "the disassembly gives other words");
    require_that(parse_image({"again.img", image_text(machine, image)}).image.words == image.words,
                 "the image file gives other words");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

void feed_microcode(std::string_view bytes) {
  const Machine& machine = fuzzed_machine(bytes);
  CompileOptions options;
  options.max_steps = 20'000;
  // No module lies beside this name, so imports come from the library.
  Image image;
  try {
    image = compile({"<library>/fuzzed.uc", bytes}, machine, options);
  } catch (const CheckError&) {
    return;  // An assertion of the program's own has failed in a const.
  }
  require_round_trips(machine, image);
  for (const Entry& entry : image.entries) {
    // A program may read a `ram` variable that it never wrote, and with branches may be sure to
    // fault or to loop. All else is the compiler's duty.
    for (const Finding& finding : check_entry(machine, image, entry).findings) {
      const bool cannot_end = machine.design.branches && finding.kind == "control";
      require_that(finding.kind == "unwritten" || cannot_end, finding.message);
    }
  }
}

void feed_assembly(std::string_view bytes) {
  const Machine& machine = fuzzed_machine(bytes);
  const Source source("fuzzed.s", bytes);
  std::ignore = prime_of_assembly(source);
  const Image image = assemble(source, machine);
  require_round_trips(machine, image);
  for (const Entry& entry : image.entries) check_entry(machine, image, entry);
}

void feed_image(std::string_view bytes) {
  const auto [machine, image] = parse_image({"fuzzed.img", bytes});
  std::ignore = disassemble(image, machine);
  for (RomAddress pc = 0; pc < image.words.size(); ++pc) std::ignore = image.describe(pc);
  for (const Entry& entry : image.entries) check_entry(machine, image, entry);
}

void feed_known_answers(std::string_view bytes) {
  const Source source("fuzzed.rsp", bytes);
  if (holds_signatures(source)) {
    for (const SignatureAnswer& answer : parse_signature_answers(source)) {
      const SignedMessage& read = answer.signed_message;
      require_that(read.key.size() == read.level->key_bytes &&
                       read.signature.size() == read.level->signature_bytes,
                   "a record does not have the lengths of its level");
    }
    return;
  }
  const KnownAnswers answers = parse_known_answers(source);
  const KnownAnswer& first = answers.records.front();
  const KnownAnswers again =
      parse_known_answers({"again.rsp", known_answers_heading(answers.prime.name) +
                                            known_answer_text(0, first.seed, first.exchange)});
  require_that(first_difference(first.exchange, again.records.front().exchange).empty(),
               "a record that was written reads differently");
}

void feed_prime(std::string_view bytes) {
  const Prime prime = parse_prime(bytes);
  require_that(parse_prime(prime.name).value == prime.value, "a prime's name has another value");
  static const Design design = falu_design();
  std::ignore = elaborate(design, prime);
}

void feed_design(std::string_view bytes) {
  const Design design = parse_design({"fuzzed.toml", bytes});
  const std::string text = design_text(design);
  try {
    require_that(design_text(parse_design({"again.toml", text})) == text,
                 "a design that was printed reads differently");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
  std::ignore = configurations_of(elaborate_hardware(design, parse_prime(design.prime)));
}

void feed_board(std::string_view bytes) {
  const BoardDescription board = parse_board({"board.toml", bytes});
  require_that(board.oscillator_mhz >= 1 && board.fastest_baud >= 1, "a rate is 0");
}

/// Takes each kind of input, and has each kind of name for the debugger. Its loop ends at the
/// table's end at the latest, whatever is set.
const Image& fuzzed_program() {
  static const Image image = compile({"a.uc", R"(struct Point(x: fp2, tag: bytes[2])
kernel grow(a: fp) -> (c: fp) { c = a + a }
routine f(table: fp[4], n: uint, p: Point[2], k: scalar[12]) -> (r: fp, z: fp2, o: bytes[2]) {
  r, i = 0, uint(0)
  while i < n {
    r = grow(r) + table[i]
    i = i + 1
  }
  odd = bit(k, 0)
  z = select(odd, p[0].x, p[1].x) * r
  o = p[0].tag
})"},
                                     short_mont());
  return image;
}

void require_usable(const Entry& entry, const PortData& inputs) {
  const Representation& form = short_mont().representation;
  for (const auto& [name, datum] : inputs) {
    const Port& port = input_named(entry, name);
    require_that(datum.words.size() == port.words.size() && datum.bytes.size() == port.byte_count(),
                 "an input does not have the size of its port");
    require_that(parse_datum(port, datum_text(port, datum, form), form) == datum,
                 "an input that was printed reads differently");
  }
}

void feed_inputs(std::string_view bytes) {
  const Entry& entry = fuzzed_program().entry("");
  const Json root = cli::parse_input_json(Source("fuzzed.json", bytes).text());
  require_usable(entry, cli::inputs_in(root, entry, short_mont().representation));
}

/// Goes on after a line that is refused, as `serve` and a terminal do, and throws at the end.
template <typename Work>
void for_each_line(std::string_view bytes, Work work) {
  std::istringstream stream{std::string(bytes)};
  LineReader reader(stream, "standard input");
  std::exception_ptr refusal;
  while (const std::optional<std::string> line = reader.next()) {
    try {
      work(*line);
    } catch (const InputError&) {
      refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
}

void feed_requests(std::string_view bytes) {
  for_each_line(bytes, [](const std::string& line) {
    const auto request = cli::parse_request(line, fuzzed_program(), short_mont().representation);
    require_usable(*request.entry, request.inputs);
  });
}

/// A run of the program in which n is 3, and each field input is the number of its RAM word.
const Recording& fuzzed_run() {
  static const Recording recording = [] {
    const Machine& machine = short_mont();
    const Image& image = fuzzed_program();
    const Entry& entry = image.entry("");
    Recording run(machine);
    for (const auto& [word, value] : image.constants)
      run.loaded.host_write(word, to_digits(machine.representation, value));
    for (const Port& port : entry.inputs) {
      for (const RamAddress word : port.words)
        run.loaded.host_write(word, to_digits(machine.representation, word));
    }
    run.loaded.buffer()[input_named(entry, "n").ranges.front().offset] = 3;
    ObserverList observers(machine);
    observers.attach(run);
    Executor(run.loaded).run(image.words, entry.address, 10'000, observers);
    return run;
  }();
  return recording;
}

void feed_debugger(std::string_view bytes) {
  Debugger debugger(short_mont(), fuzzed_program(), fuzzed_program().entry(""), fuzzed_run());
  for_each_line(bytes, [&](const std::string& line) {
    const Cycle before = debugger.cycle();
    try {
      debugger.execute(line);
    } catch (const InputError&) {
      require_that(debugger.cycle() == before, "a command that was refused has moved the run");
      throw;
    }
  });
}

/// A short file is a key of CSIDH, both private and public. A longer one is a signed message.
void feed_keys(std::string_view bytes) {
  static const Csidh scheme(parse_prime(toy_csidh_prime));
  const SqisignLevel& level = sqisign_levels.front();
  if (bytes.size() >= level.signature_bytes) {
    const Bytes sm = parse_hex_or_raw("sm", bytes, level.signature_bytes, SIZE_MAX);
    const SignedMessage read = split_signed_message(Bytes(level.key_bytes), sm);
    require_that(read.signature.size() + read.message.size() == sm.size(), "bytes are lost");
    return;
  }
  const Bytes key = parse_hex_or_raw("key", bytes, scheme.key_bytes(), scheme.key_bytes());
  if (key.size() != scheme.key_bytes()) throw InputError("the key has the wrong length");
  std::ignore = scheme.shared_secret(key, key);
  require_that(scheme.shared_secret(key, scheme.public_key(key)).has_value(),
               "a public key that was generated is not valid");
}

void feed_host_steps(std::string_view bytes) {
  const HostScript script = parse_script({"fuzzed.s", bytes});
  require_that(parse_script({"again.s", script_text(script)}) == script,
               "steps that were written read differently");
}

void feed_saved_result(std::string_view bytes) {
  const Json result = {{"result", bytes}};
  const auto again = sweep::parse_saved_result(sweep::saved_result_text("0123", result), "0123");
  require_that(again && json_text(*again) == json_text(result), "a result reads differently");
  if (!sweep::parse_saved_result(bytes, "0123")) throw InputError("the result is damaged");
}

class SmallProcessor final : public gdb::Target {
  std::vector<MemoryUse> next_memory_uses() override { return {}; }
  [[nodiscard]] std::string description() const override { return "<target></target>"; }
  [[nodiscard]] unsigned pc_register() const override { return 3; }
  std::optional<std::uint64_t> read_register(std::uint64_t number) override {
    return number < registers_.size() ? std::optional(registers_[number]) : std::nullopt;
  }
  bool write_register(std::uint64_t number, std::uint64_t value) override {
    if (number < registers_.size()) registers_[number] = value;
    return number < registers_.size();
  }
  bool read_memory(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    if (!holds(address, bytes.size())) return false;
    std::copy_n(memory_.begin() + address, bytes.size(), bytes.begin());
    return true;
  }
  bool write_memory(std::uint64_t address, std::span<std::uint8_t> bytes) override {
    if (!holds(address, bytes.size())) return false;
    std::ranges::copy(bytes, memory_.begin() + address);
    return true;
  }
  std::string monitor(std::string_view command) override { return std::string(command); }

  [[nodiscard]] bool holds(std::uint64_t address, std::size_t length) const {
    return address <= memory_.size() && length <= memory_.size() - address;
  }

  std::array<std::uint64_t, 6> registers_{};
  std::array<std::uint8_t, 256> memory_{};
};

/// No socket is involved. Checksums would stop most inputs, so each line is also a packet.
void feed_gdb_packets(std::string_view bytes) {
  SmallProcessor processor;
  gdb::Session session(processor);
  const auto answer = [&](std::string_view packet) {
    for (const std::string& reply : session.answer(packet).packets) {
      require_that(gdb::parse_message(gdb::frame(reply)).payload == reply ||
                       2 * reply.size() > gdb::max_packet_bytes,
                   "a reply does not survive its frame");
    }
    std::ignore = session.stop_at_breakpoint(0);
  };
  for (std::string_view rest = bytes; !rest.empty();) {
    const gdb::Message message = gdb::parse_message(rest);
    if (message.kind == gdb::Message::Kind::incomplete) break;
    require_that(message.length > 0 && message.length <= rest.size(), "a message has no length");
    if (message.kind == gdb::Message::Kind::packet) answer(message.payload);
    rest.remove_prefix(message.length);
  }
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    answer(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr auto targets = std::to_array<FuzzTarget>({
      {"microcode", feed_microcode},
      {"assembly", feed_assembly},
      {"image", feed_image},
      {"known_answers", feed_known_answers},
      {"prime", feed_prime},
      {"design", feed_design},
      {"board", feed_board},
      {"inputs", feed_inputs},
      {"requests", feed_requests},
      {"debugger", feed_debugger},
      {"keys", feed_keys},
      {"host_steps", feed_host_steps},
      {"saved_result", feed_saved_result},
      {"gdb_packets", feed_gdb_packets},
  });
  return targets;
}

}  // namespace isovp::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace isovp::test;
  static const FuzzTarget& target = []() -> const FuzzTarget& {
    const char* name = std::getenv("ISOVP_FUZZ_TARGET");
    const auto targets = fuzz_targets();
    const auto found = std::ranges::find(targets, name != nullptr ? name : "", &FuzzTarget::name);
    require_that(found != targets.end(), "ISOVP_FUZZ_TARGET names no target");
    return *found;
  }();
  try {
    target.feed({reinterpret_cast<const char*>(data), size});
  } catch (const isovp::InputError&) {
    return 0;
  }
  return 0;
}

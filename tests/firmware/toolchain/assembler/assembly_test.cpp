#include "firmware/toolchain/assembler/assembly.hpp"

#include <nlohmann/json.hpp>

#include "firmware/toolchain/analysis/durations.hpp"
#include "firmware/toolchain/assembler/listing.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "firmware/toolchain/headers/bus_header.hpp"
#include "firmware/toolchain/headers/rom_header.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/falu.hpp"

namespace isovp::test {
namespace {

using Catch::Contains;
using nlohmann::json;

const std::string every_form = R"(.prime p434
.const r9 0x10
.routine helper.0
        cursor 4095
        store r4, 55
        absorb 1, 136
        squeeze 2, 4096
        copy 3, 1
        xor 4, 2
        compare 5, 3
        pick 6, 4
        seek 32767
        next_bit
        next_change
        clear
        pad
        permute
        illegal
        nop
        return
.entry first
.in  p[0].x r1, r2
.in  key bytes 0 4, 8 2
.decode r3 bytes 0 4
.out r5 r6
.name spare r7
early:
        read p[0].x.re, p[0].x.im | start convert
        call helper.0, 4096
        call 1
        wait 16777216
        write spare, convert early | abandon
.entry second
        write r5, select late | read r0, r255
late:   read spare | return
)";

void check_same_program(const Image& a, const Image& b) {
  REQUIRE((a.words == b.words));
  CHECK((a.constants == b.constants));
  CHECK((a.entries == b.entries));
  CHECK((a.public_memory.words == b.public_memory.words));
  CHECK((a.public_memory.ranges == b.public_memory.ranges));
  const auto intended_issues = [](const Image& image) {
    std::vector<RomAddress> issues;
    for (std::size_t pc = 0; pc < image.words.size(); ++pc) {
      if (image.words[pc].writes()) issues.push_back(image.notes[pc].writes[0].intended_issue);
    }
    return issues;
  };
  CHECK((intended_issues(a) == intended_issues(b)));
}

void check_round_trips(const Machine& machine, const Image& image) {
  const Image again = assemble({"again.s", disassemble(image, machine)}, machine);
  check_same_program(image, again);
  CHECK((image.routines == again.routines));

  const std::string text = image_text(machine, image);
  const StoredImage stored = parse_image({"stored.img", text});
  check_same_program(image, stored.image);
  CHECK((image_text(stored.machine, stored.image) == text));
  for (RomAddress pc = 0; pc < image.words.size(); pc += 7) {
    REQUIRE(stored.image.describe(pc) == image.describe(pc));
  }
}

TEST_CASE("every form of word and directive assembles") {
  const Machine machine = falu("p434");
  const Image image = assemble({"forms.s", every_form}, machine);
  for (const OpcodeInfo& info : opcodes_of(machine)) {
    CHECK(std::ranges::count(image.words, info.opcode, &Word::opcode) > 0);
  }
  REQUIRE(image.words.size() == 24);
  CHECK(image.words[1] == Word{.opcode = Opcode::store, .lanes = {Lane{.read_a = 4}}, .count = 55});
  CHECK(image.words[17] == Word{.lanes = {Lane{.read_a = 1, .read_b = 2}}, .starts = 1});
  CHECK(image.words[18] == Word{.opcode = Opcode::call, .operand = 0, .count = 4096});
  CHECK(image.words[21] ==
        Word{.resets_converter = true, .lanes = {Lane{.write = 7, .result = 3}}});
  CHECK(image.words[22] == Word{.lanes = {Lane{.read_b = 255, .write = 5, .result = 4}}});
  CHECK(image.notes[21].writes[0].intended_issue == 17);
  CHECK(image.notes[22].writes[0].intended_issue == 23);
  CHECK(image.entry("first") == Entry{"first",
                                      17,
                                      {{"p[0].x", {1, 2}, {}}, {"key", {}, {{0, 4}, {8, 2}}}},
                                      {{"r5", {6}, {}}},
                                      {{3, {0, 4}}}});
  CHECK(image.entry("").name == "second");
  CHECK(image.constants == std::vector<Constant>{{9, 16}});
  CHECK(image.describe(13) == "ROM address 13 in helper.0, forms.s:17: permute");
  check_round_trips(machine, image);
}

const std::string every_branch_form = R"(.public r7, r8
.public bytes 16 4, 32 1
.routine helper
        return
.entry main
.in  n uint 4
.in  a public r1, r2
.in  m public bytes 8 4 scalar 30
.name public r3
.in  b public
.out k uint 12
top:    jump_if below
        jump_unless top
        jump helper
        jump 30000
below:
        call_times helper
        prior_bit
        reveal
        number 16777215
        shift_left 3
        shift_right 4
        bound 5
        offset
        get 4, 4
        put 12, 4
        add 4, 3
        subtract 4, 2
        mask 4, 1
        test_zero a.re
        read_at r2
        write_at r3
        return
)";

TEST_CASE("every branch word and mark of public data assembles") {
  const Machine machine = load_machine({"mont", "p434", {}});
  const Image image = assemble({"forms.s", every_branch_form}, machine);
  for (const OpcodeInfo& info : opcodes_of(machine)) {
    if (needs_branches(info.opcode))
      CHECK(std::ranges::count(image.words, info.opcode, &Word::opcode) > 0);
  }
  CHECK(image.jump_targets() == std::set<RomAddress>{0, 1, 5, 30000});
  CHECK(image.words[8] == Word{.opcode = Opcode::number, .operand = 16777215});
  CHECK(image.words[18] == Word{.opcode = Opcode::test_zero, .lanes = {Lane{.read_a = 1}}});
  CHECK(image.entry("").inputs == std::vector<Port>{{"n", {}, {{4, 4}}, 32, true, true},
                                                    {"a", {1, 2}, {}, 0, true},
                                                    {"m", {}, {{8, 4}}, 30, true},
                                                    {"b", {3}, {}}});
  CHECK(image.public_memory.words == std::vector<RamAddress>{7, 8});
  CHECK(image.public_memory.ranges.size() == 2);
  CHECK_THAT(disassemble(image, machine), Contains("i1:     jump_if i5"));
  CHECK_THAT(bus_header_text(image, machine),
             Contains("main(n: uint, a: public fp2, ") && Contains("FALU_MAIN_N_BYTES 4"));
  check_round_trips(machine, image);

  const auto refusal = [](const std::string& text, const Machine& on) {
    return message_of<InputError>([&] { assemble({"a.s", text}, on); });
  };
  CHECK_THAT(refusal("jump 0", falu("p434")), Contains("no `jump`, which needs control.branches"));
  CHECK_THAT(refusal("top: jump tip", machine), Contains("unknown label 'tip'"));
  CHECK_THAT(refusal("number 16777216", machine), Contains("from 0 to 16777215"));
  CHECK_THAT(refusal("test_zero r0", machine), Contains("r1 to r511"));
  CHECK_THAT(refusal(".in n uint 8189\nreturn", machine), Contains("from 0 to 8188"));
}

TEST_CASE("a routine with jumps has a duration only if all its paths agree") {
  const Machine machine = load_machine({"mont", "p434", {}});
  const auto cycles = [&](const std::string& text) {
    const Image image = assemble({"a.s", text}, machine);
    return Durations(image, machine.design).of_routine(0);
  };
  const std::string balanced = "jump_if b\nwait 3\njump end\nb: wait 5\nend: return";
  CHECK(cycles(balanced) == Duration(8));
  CHECK(cycles("jump_if b\nnop\nreturn\nb: nop\nreturn") == Duration(4));
  CHECK_FALSE(cycles("jump_if b\nnop\nb: return"));
  CHECK_FALSE(cycles("jump_if b\nreturn\nb: nop\nreturn"));
  CHECK_FALSE(cycles("top: jump_if top\nreturn"));
  CHECK_FALSE(cycles("top: jump top"));
  CHECK_FALSE(cycles("call_times 1\nreturn"));
  CHECK_THAT(listing_text(assemble({"a.s", balanced}, machine), machine),
             Contains("main: 8 cycles") && Contains(" 3       5  wait 5"));
}

TEST_CASE("the SIKE firmware survives disassembly and an image file") {
  for (const MachineChoice& choice :
       {MachineChoice{"falu", "p610", {}}, MachineChoice{"falu", "p434", made_up_machine}}) {
    CAPTURE(choice.prime->name);
    const StoredImage program = load_firmware("paper", choice);
    check_round_trips(program.machine, program.image);
  }
}

TEST_CASE("compiled kernels and entries keep their names and order through disassembly") {
  const Machine machine = falu("2^127-1", {"digits.2^127-1=2"});
  const Source source("mine.uc", R"(
kernel scale(x: fp, n: int) -> (y: fp) { y = x * n }
kernel square(x: fp) -> (y: fp) { y = x * x }
routine both(x: fp) -> (y: fp) { y = scale(square(x), -3) + scale(x, 4) }
)");
  check_round_trips(machine, compile(source, machine));
  check_round_trips(machine, compile(source, machine, {{"both", "square"}, {}}));
}

TEST_CASE("assembly names its prime") {
  CHECK(prime_of_assembly({"a.s", every_form}).value().name == "p434");
  CHECK(prime_of_assembly({"a.s", "\n.const r1 2\n.prime \"2^127 - 1\""}).value().name ==
        "2^127-1");
  CHECK_FALSE(prime_of_assembly({"a.s", "# .prime p434\n.name a.prime r1\n."}));
  CHECK_FALSE(prime_of_assembly({"a.s", ""}));
}

TEST_CASE("a header holds only names that C takes, and each of them once") {
  const Machine machine = load_machine({"falu", "p434", {}});
  const std::string dotted = ".entry f.loop\n.in x r1\nwait 3\nreturn\n";
  const Image image = assemble({"a.s", dotted}, machine);
  CHECK_THAT(rom_header(machine, image),
             Contains("rom_f_loop = {0, 2, 4};") && Contains("rom_f_loop_x[1] = {1};"));
  CHECK_THAT(bus_header_text(image, machine), Contains("falu_entry_f_loop = "));

  const Image twins = assemble({"a.s", dotted + ".entry f_loop\nreturn\n"}, machine);
  CHECK_THROWS_WITH(rom_header(machine, twins), Contains("would be rom_f_loop in C"));
  CHECK_THROWS_WITH(bus_header_text(twins, machine), Contains("would be falu_entry_f_loop in C"));
}

TEST_CASE("a coprocessor's header refuses an entry that never ends") {
  const Machine machine = load_machine({"cgrha", "p434", {}});
  for (const char* text : {"nop", "call 100\nreturn", ".routine f\ncall f\nreturn"}) {
    CHECK_THROWS_WITH(rom_header(machine, assemble({"a.s", text}, machine)),
                      Contains("never returns"));
  }
}

TEST_CASE("bad assembly is refused with its place and cause") {
  const Machine machine = falu("p434", {"rom.words=4"});
  const std::vector<std::array<std::string, 3>> refusals = {
      {"", "1:1", "expected an instruction"},
      {"return\n.entry last", "2:12", "expected an instruction"},
      {"raed r1, r2", "1:1", "unknown instruction 'raed'; did you mean 'read'?"},
      {"read r1, r256", "1:10", "the RAM has the words r1 to r255"},
      {"i: write r0, add i", "1:10", "the RAM has the words r1 to r255"},
      {".name alpha r1\nread alpah", "2:6", "unknown RAM word 'alpah'; did you mean 'alpha'?"},
      {"read r1 r2", "1:9", "expected the end of the line"},
      {"read r1 | read r2", "1:11", "only one 'read'"},
      {"i: write r1, div i", "1:14", "unknown result 'div'"},
      {"write r1, add", "1:14", "expected the label of the issue"},
      {"write r1, add i", "1:15", "unknown label 'i'"},
      {"write r1, add i\ni:", "1:15", "no instruction follows 'i'"},
      {"i: nop\ni: nop", "2:1", "'i' is defined twice"},
      {"start divider", "1:7", "unknown unit 'divider'"},
      {"read r1 | start convert | return", "1:27", "share a field"},
      {"wait 3 | return", "1:8", "a sequencer word stands alone"},
      {"nop | wait 3", "1:7", "a sequencer word stands alone"},
      {"wait 0", "1:6", "the count must be from 1 to 16777216"},
      {"wait 1x", "1:6", "'1x' is not a decimal or 0x hex number"},
      {"call 0, 4097", "1:9", "the count must be from 1 to 4096"},
      {"call 4", "1:6", "the ROM address must be from 0 to 3"},
      {"call nowhere", "1:6", "unknown routine 'nowhere'"},
      {"copy 4096, 1", "1:6", "the address must be from 0 to 4095"},
      {"seek 32768", "1:6", "the bit address must be from 0 to 32767"},
      {"nop\nnop\nnop\nnop\nnop", "5:1", "the ROM is too small"},
      {".entri a", "1:2", "unknown directive 'entri'; did you mean 'entry'?"},
      {".entry a\nnop\n.entry a", "3:8", "'a' is defined twice"},
      {".in a r1\n.in a r2", "2:5", "'a' is defined twice"},
      {".in a r1\n.entry late\nreturn", "2:8", "belong after their `.entry`"},
      {".in a bytes 4090 7", "1:18", "the length must be from 1 to 6"},
      {".in a[1 r1", "1:6", "this bracket is never closed"},
      {".name r5 r7", "1:7", "'r5' is a RAM word already"},
      {".const r1 2\n.const r1 3", "2:8", "r1 holds a constant already"},
      {".prime p751", "1:8", "this program is for p751, not p434"},
      {".prime p43", "1:8", "unknown prime 'p43'"},
      {".prime \"2^127-1", "1:8", "no closing quote"},
      {"nop ; comment", "1:5", "unexpected character ';'"},
      {"read\xc2\xa0r1", "1:5", "unexpected byte 0xc2"}};
  for (const auto& refusal : refusals) {
    CAPTURE(refusal[0]);
    CHECK_THAT(message_of<InputError>([&] { assemble({"bad.s", refusal[0]}, machine); }),
               Contains("bad.s:" + refusal[1] + ": ") && Contains(refusal[2]));
  }
}

TEST_CASE("a damaged image is refused") {
  const Machine machine = falu("p434");
  const std::string good = image_text(machine, assemble({"forms.s", every_form}, machine));
  const auto refusal = [](const std::string& text) {
    return message_of<InputError>([&] { parse_image({"bad.img", text}); });
  };
  const auto with = [&](const std::string& place, const json& value) {
    json root = json::parse(good);
    root[json::json_pointer(place)] = value;
    return refusal(root.dump());
  };
  CHECK_THAT(with("/format", "other"), Contains("bad.img is not a usable image: it has another"));
  CHECK_THAT(with("/version", 99), Contains("it has version 99"));
  CHECK_THAT(with("/prime", "p1"), Contains("unknown prime 'p1'"));
  CHECK_THAT(with("/design", ""), Contains("'clock_mhz' is missing"));
  CHECK_THAT(with("/entries", json::array()), Contains("it has no entry"));
  CHECK_THAT(with("/entries/0/address", 24), Contains("an entry lies outside the program"));
  CHECK_THAT(with("/entries/0/inputs/0/words/0", 256), Contains("needs 257 RAM words"));
  CHECK_THAT(with("/entries/0/inputs/0/words/0", 0), Contains("no valid type"));
  CHECK_THAT(with("/entries/0/inputs/0/words/2", 3), Contains("no valid type"));
  CHECK_THAT(with("/entries/0/inputs/1/ranges/0/length", 4097), Contains("outside the buffer"));
  CHECK_THAT(with("/entries/0/decoded/0/range/offset", 4294967295U),
             Contains("outside the buffer"));
  CHECK_THAT(with("/entries/0/decoded/0/word", 0), Contains("RAM word 0"));
  CHECK_THAT(with("/constants/0/word", 65537), Contains("out of range"));
  CHECK_THAT(with("/constants/0/word", 0), Contains("RAM word 0"));
  CHECK_THAT(with("/constants/0/value", "xyz"), Contains("not hex"));
  CHECK_THAT(with("/routines/0/address", 23), Contains("out of order"));
  const json ranges(65'537, {{"offset", 0}, {"length", 1}});
  CHECK_THAT(with("/public", {{"words", json::array()}, {"ranges", ranges}}),
             Contains("65536 ranges"));
  CHECK_THAT(with("/sources", json::array()), Contains("a source is missing"));
  CHECK_THAT(with("/words/0/0", "40000000"), Contains("too wide"));
  CHECK_THAT(with("/words/0/3", 24), Contains("an issue lies outside the program"));
  CHECK_THAT(with("/words/0", 5), Contains("not a usable image") && !Contains("json.exception"));
  CHECK_THAT(refusal("{}"), Contains("key 'format' not found"));
  CHECK_THAT(refusal("{,}"), Contains("not JSON from byte 2 on"));
  for (std::size_t length = 0; length + 1 < good.size(); length += 13) {
    REQUIRE_THAT(refusal(good.substr(0, length)), Contains("is the file truncated?"));
  }
}

TEST_CASE("an image fits only machines with its prime and word") {
  const Machine machine = falu("p434");
  const StoredImage stored{machine, assemble({"forms.s", every_form}, machine)};
  const auto misfit = [&](const Machine& other) {
    return message_of<InputError>([&] { check_image_fits(stored, other); });
  };
  CHECK_NOTHROW(check_image_fits(stored, falu("p434", {"mul.latency=24"})));
  CHECK_THAT(misfit(falu("p503")), Contains("made for p434, not p503"));
  CHECK_THAT(misfit(falu("p434", {"rom.words=16"})), Contains("needs 24 ROM words"));
  CHECK_THAT(misfit(falu("p434", {"ram.words=128"})), Contains("needs 256 RAM words"));
  CHECK_THAT(misfit(falu("p434", {"issue.bypass=true"})), Contains("issue.bypass = false"));
  for (const char* change : {"ram.words=512", "mul.count=2", "buffer.bytes=64"}) {
    CHECK_THAT(misfit(falu("p434", {change})), Contains("another instruction word"));
  }
}

}  // namespace
}  // namespace isovp::test

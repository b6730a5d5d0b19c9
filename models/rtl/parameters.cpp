#include "models/rtl/parameters.hpp"

#include <cctype>

#include <fmt/format.h>

#include "models/isa/encoding.hpp"
#include "models/isa/register_map.hpp"
#include "models/isa/text.hpp"
#include "models/types/error.hpp"
#include "models/types/observer.hpp"

namespace isovp {
namespace {

constexpr unsigned least_mul_latency = rtl_mul_stages - 1;
constexpr unsigned least_convert_overhead = 3;

/// "next_bit" gives "NextBit".
std::string camel_case(std::string_view name) {
  std::string text;
  for (const std::string_view word : split(name, '_')) {
    text += static_cast<char>(std::toupper(word.front()));
    text += word.substr(1);
  }
  return text;
}

class Package {
 public:
  void heading(std::string_view comment) { text_ += fmt::format("\n  // {}\n", comment); }
  void number(std::string_view name, unsigned value) {
    text_ += fmt::format("  localparam int {} = {};\n", name, value);
  }
  void bits(std::string_view name, unsigned width, Digit value) {
    text_ +=
        fmt::format("  localparam logic [{}:0] {} = {}'h{:x};\n", width - 1, name, width, value);
  }
  void verbatim(std::string_view lines) { text_ += lines; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void add_sizes(Package& package, const Machine& machine) {
  const Design& design = machine.design;
  const Representation& form = machine.representation;
  package.heading("Field elements and units.");
  package.number("Digits", form.digits);
  package.number("DigitBits", form.digit_bits);
  package.number("ValueBits", form.digits * form.digit_bits);
  package.bits("Radix", 128, form.radix);
  package.number("WrapWeight", form.wrap_weight);
  package.number("MulLatency", design.mul.latency);
  package.number("AddLatency", design.add.latency);
  package.number("SelectLatency", design.select_latency);
  package.number("Lanes", design.lanes);
  package.bits("Bypass", 1, design.bypass ? 1 : 0);
  package.number("SpongeRate", shake256_rate);
  package.number("SpongeRounds", keccak_rounds);
  package.heading("Memories, and the widths of their addresses.");
  package.number("RamWords", design.ram_words);
  package.number("RamBits", bits_for(design.ram_words));
  package.number("RomWords", design.rom_words);
  package.number("RomBits", bits_for(design.rom_words));
  package.number("BufferBytes", design.buffer_bytes);
  package.number("BufferBits", bits_for(design.buffer_bytes));
  package.number("CallDepth", design.call_depth);
}

void add_fields(Package& package, const Encoding& encoding) {
  const WordLayout& layout = encoding.layout();
  const auto sized = [&](const std::string& name, BitField field) {
    package.number(name + "At", field.offset);
    package.number(name + "Bits", field.width);
  };
  package.heading("Fields of a word. Addresses are as wide as their memories need.");
  package.number("WordBits", layout.bits);
  sized("Converter", layout.converter);
  sized("Select", layout.select);
  package.number("WriteEnableAt", layout.write_enable.offset);
  package.number("WriteAt", layout.write.offset);
  package.number("ReadAAt", layout.read_a.offset);
  package.number("ReadBAt", layout.read_b.offset);
  package.number("SecondSelectAt", layout.second_select.offset);
  package.number("SecondWriteAt", layout.second_write.offset);
  package.number("SecondReadAAt", layout.second_read_a.offset);
  package.number("SecondReadBAt", layout.second_read_b.offset);
  const auto converter_code = [&](std::string_view name, const Word& word) {
    package.bits(name, layout.converter.width, layout.converter.take(encoding.encode(word)));
  };
  converter_code("ConverterStart", {.starts = 1U << Machine::converter_unit});
  converter_code("ConverterReset", {.resets_converter = true});
  converter_code("ConverterReturn", {.returns = true});

  package.heading("Fields of a sequencer word's payload.");
  package.number("PayloadBits",
                 std::max({layout.repeats.end(), layout.operand.end(), layout.length.end()}));
  package.number("TargetAt", layout.target.offset);
  sized("Repeats", layout.repeats);
  sized("Op", layout.op);
  sized("Operand", layout.operand);
  package.number("AddressAt", layout.address.offset);
  package.number("LengthAt", layout.length.offset);
}

void add_opcodes(Package& package, const WordLayout& layout) {
  const unsigned opcode_bits = layout.select.width + layout.op.width;
  const unsigned phase_bits = layout.operand.width;
  package.heading("Opcodes: the select code, then the op.");
  package.number("OpcodeBits", opcode_bits);
  package.number("PhaseBits", phase_bits);
  package.bits("ClassCall", layout.select.width, static_cast<unsigned>(WordClass::call));
  package.bits("OpDatapath", opcode_bits, 0);

  Digit legal = 0;
  Digit single_cycle = 1;
  Digit bytewise = 0;
  std::string fixed_lengths;
  for (const OpcodeInfo& info : sequencer_opcodes) {
    const unsigned opcode = static_cast<unsigned>(info.word_class) << layout.op.width | info.code;
    const std::string name = "Op" + camel_case(info.mnemonic);
    package.bits(name, opcode_bits, opcode);
    legal |= Digit{1} << opcode;
    if (info.fixed_cycles == 1) single_cycle |= Digit{1} << opcode;
    if (info.cycles_per_count == 2) bytewise |= Digit{1} << opcode;
    if (info.fixed_cycles > 1) {
      fixed_lengths += fmt::format("    if (opcode == {}) fixed_last_phase = {}'d{};\n", name,
                                   phase_bits, info.fixed_cycles - 1);
    }
  }
  package.heading("Sets of opcodes. The bytewise ones take two cycles for each byte.");
  package.bits("LegalOps", 1U << opcode_bits, legal);
  package.bits("SingleCycleOps", 1U << opcode_bits, single_cycle);
  package.bits("BytewiseOps", 1U << opcode_bits, bytewise);
  package.heading("The cycles, less one, of a word that has no count.");
  package.verbatim(
      fmt::format("  function automatic logic [{}:0] fixed_last_phase(input logic [{}:0] opcode);\n"
                  "    fixed_last_phase = '0;\n{}  endfunction\n",
                  phase_bits - 1, opcode_bits - 1, fixed_lengths));
}

void add_register_map(Package& package, const Representation& form) {
  using Named = std::initializer_list<std::pair<std::string, std::uint32_t>>;
  package.heading("The register map.");
  for (const auto& [name, offset] : Named{{"Id", reg::id},
                                          {"Version", reg::version},
                                          {"Digits", reg::digits},
                                          {"DigitBits", reg::digit_bits},
                                          {"RamWords", reg::ram_words},
                                          {"RomWords", reg::rom_words},
                                          {"BufferBytes", reg::buffer_bytes},
                                          {"Start", reg::start},
                                          {"Status", reg::status},
                                          {"IrqEnable", reg::irq_enable},
                                          {"Fault", reg::fault},
                                          {"Pc", reg::pc},
                                          {"CyclesLow", reg::cycles_low},
                                          {"CyclesHigh", reg::cycles_high},
                                          {"LimitLow", reg::limit_low},
                                          {"LimitHigh", reg::limit_high}}) {
    package.bits("Reg" + name, bits_for(reg::registers_end), offset);
  }
  for (const auto& [name, value] : Named{{"RegistersEnd", reg::registers_end},
                                         {"BufferBase", reg::buffer_base},
                                         {"RamBase", reg::ram_base},
                                         {"RomBase", reg::rom_base},
                                         {"IdValue", reg::id_value},
                                         {"VersionValue", reg::version_value}}) {
    package.bits(name, 32, value);
  }
  const unsigned digit_beats = form.limbs_per_digit() * limb_bits / (8 * reg::beat_bytes);
  package.number("RamStrideBits", bits_for(reg::ram_stride));
  package.number("RomStrideBits", bits_for(reg::rom_stride));
  package.number("DigitBeats", digit_beats);
  package.number("BeatBits", bits_for(form.digits * digit_beats));
  package.number("StatusBusyBit", bits_for(reg::status_busy));
  package.number("StatusDoneBit", bits_for(reg::status_done));

  const auto fault = [&](std::string_view name, Fault code) {
    package.bits(name, 3, static_cast<unsigned>(code));
  };
  fault("FaultNone", Fault::none);
  fault("FaultIllegalWord", Fault::illegal_word);
  fault("FaultCallOverflow", Fault::call_overflow);
  fault("FaultBadAddress", Fault::bad_address);
  fault("FaultCycleLimit", Fault::cycle_limit);
  fault("FaultStopped", Fault::stopped);
}

}  // namespace

void require_rtl_support(const Machine& machine) {
  const Design& design = machine.design;
  const auto refuse = [&](std::string_view key, const auto& value, const auto& possible) {
    throw InputError(fmt::format("design {} has no RTL: {} is {}, and the RTL needs {}",
                                 design.name, key, value, possible));
  };
  const auto exactly = [&](std::string_view key, const auto& value, const auto& only) {
    if (value != only) refuse(key, value, only);
  };
  const auto at_least = [&](std::string_view key, unsigned value, unsigned least) {
    if (value < least) refuse(key, value, fmt::format("at least {}", least));
  };
  exactly("mul.algorithm", design.mul_algorithm, "radix-r");
  exactly("mul.field", design.mul_field, "fp");
  exactly("mul.count", design.mul.count, 1U);
  exactly("mul.interval", design.mul.interval, 1U);
  at_least("mul.latency", design.mul.latency, least_mul_latency);
  exactly("add.count", design.add.count, 1U);
  exactly("add.interval", design.add.interval, 1U);
  exactly("convert.step_cycles", design.convert_step_cycles, 2U);
  at_least("convert.overhead", design.convert_overhead, least_convert_overhead);
  exactly("ram.transfer_cycles", design.ram_transfer_cycles, 1U);
  exactly("ram.ports", design.ram_ports, "separate");
  exactly("add.field", design.add_field, "fp");
}

bool has_rtl(const Machine& machine) try {
  require_rtl_support(machine);
  return true;
} catch (const InputError&) {
  return false;
}

std::string rtl_package_text(const Machine& machine) {
  require_rtl_support(machine);
  const Encoding encoding(machine);
  Package package;
  add_sizes(package, machine);
  add_fields(package, encoding);
  add_opcodes(package, encoding.layout());
  add_register_map(package, machine.representation);
  return fmt::format(
      "// Generated by isovp for the prime {}. Change the design file, not this one.\n"
      "package isovp_pkg;\n{}\nendpackage\n",
      machine.prime_name, package.text());
}

}  // namespace isovp

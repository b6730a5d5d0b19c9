#include "models/rtl/parameters.hpp"

#include <cctype>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/bus/map/register_map.hpp"
#include "models/design/design_keys.hpp"
#include "models/design/mont_pipeline.hpp"
#include "models/design/multipliers.hpp"
#include "models/isa/encoding.hpp"
#include "models/rtl/ffm_shape.hpp"
#include "models/rtl/greeting.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "models/types/observer.hpp"

namespace isovp {
namespace {

constexpr unsigned least_mul_latency = rtl_mul_stages - 1;
constexpr unsigned least_convert_overhead = 3;
/// For any value of a lane's select fields, illegal ones included.
constexpr unsigned result_bits = 6;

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
  void wide(std::string_view name, unsigned width, const mpz_class& value) {
    text_ += fmt::format("  localparam logic [{}:0] {} = {}'h{};\n", width - 1, name, width,
                         value.get_str(16));
  }
  /// Number k is [32*k +: 32], since not every tool takes an array as a parameter.
  void numbers(std::string_view name, const std::vector<unsigned>& values) {
    text_ += fmt::format("  localparam logic [{}:0] {} = {{32'd{}}};\n", 32 * values.size() - 1,
                         name, fmt::join(values.rbegin(), values.rend(), ", 32'd"));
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
  package.number("ValueBits", form.word_bits());
  package.bits("Radix", 128, form.radix);
  package.number("WrapWeight", form.wrap_weight);
  package.number("MulLatency", design.mul.latency);
  package.number("AddLatency", design.add.latency);
  package.number("SelectLatency", design.select_latency);
  package.number("Lanes", design.lanes);
  package.bits("Bypass", 1, design.bypass ? 1 : 0);
  package.bits("HasLoad", 1, machine.has_load ? 1 : 0);
  package.bits("HasKeccak", 1, design.hash == Hash::none ? 0 : 1);
  package.bits("HasBranches", 1, design.branches ? 1 : 0);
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

/// The radix-R designs have these too, as zeros, since tools look up names in unused modules.
void add_montgomery(Package& package, const Machine& machine) {
  std::optional<MontPipeline> pipeline;
  if (is_mont(machine.design)) pipeline.emplace(machine.design, machine.prime);
  const unsigned bits = machine.representation.word_bits();
  unsigned passes = 0;
  for (unsigned i = 0; pipeline && i < pipeline->products.size(); ++i)
    passes |= pipeline->products[i].passes << 8 * i;
  package.heading("The Montgomery multiplier; isovp_mont_mul explains them.");
  package.bits("Montgomery", 1, pipeline ? 1 : 0);
  package.wide("Prime", bits, machine.prime.value);
  package.wide("MontInverse", bits, pipeline ? pipeline->constants.inverse : 0);
  package.number("MontTwos", pipeline ? pipeline->constants.twos : 0);
  package.number("MontCofactorBits", pipeline ? pipeline->constants.cofactor_bits : 0);
  package.number("TileLongBits", pipeline ? pipeline->products[0].long_bits : 0);
  package.number("TileShortBits", pipeline ? pipeline->products[0].short_bits : 0);
  package.number("MulInterval", machine.design.mul.interval);
  package.bits("MontPasses", 24, passes);
  package.bits("MontCuts", MontPipeline::cut_count, pipeline ? pipeline->cuts : 0);
}

/// Likewise. Other designs get the constants of a small prime, which no module uses.
void add_ffm(Package& package, const Machine& machine) {
  const std::optional<FfmShape> shape =
      is_ffm(machine.design) ? std::optional(FfmShape(machine)) : std::nullopt;
  const std::array<std::string_view, 3> names = {"effm", "ffm1", "ffm2"};
  const std::string_view name = multiplier_of(machine.design).name;
  const mpz_class divisor = shape ? shape->divisor : 6;
  const mpz_class reciprocal = shape ? shape->reciprocal : 21;
  package.heading("Which of EFFM, FFM1 and FFM2 it has, or 0; isovp_ffm_core explains the rest.");
  package.number(
      "Ffm", shape ? 1 + static_cast<unsigned>(std::ranges::find(names, name) - names.begin()) : 0);
  package.number("Ffm1", 2);
  package.number("Ffm2", 3);
  package.number("PrimeBits", bits_of(machine.prime.value));
  package.wide("FfmDivisor", bits_of(divisor), divisor);
  package.number("FfmDivisorBits", bits_of(divisor));
  package.number("FfmTwos", shape ? shape->twos : 1);
  package.number("FfmPlaces", shape ? shape->places : 6);
  package.wide("FfmReciprocal", bits_of(reciprocal), reciprocal);
  package.number("FfmReciprocalBits", bits_of(reciprocal));
  package.number("FfmPieceBits", shape ? shape->piece_bits : 2);
  package.bits("FfmUsesDsp", 1, name == "effm" ? 0 : 1);
  package.number("ConvertLatency", machine.conversion_delay() - 1);
}

void add_lanes(Package& package, const Machine& machine, const Encoding& encoding) {
  const auto by_lane = [&](std::string_view name, const auto& number_of) {
    std::vector<unsigned> numbers(machine.design.lanes);
    for (unsigned lane = 0; lane < numbers.size(); ++lane)
      numbers[lane] = static_cast<unsigned>(number_of(lane));
    package.numbers(name, numbers);
  };
  const auto& fields = encoding.layout().lanes;
  package.heading("The lanes, 32 bits for each with lane 0 lowest: their units and fields.");
  by_lane("LaneAdders", [&](unsigned lane) { return machine.units_of(OpKind::add, lane).size(); });
  by_lane("LaneMultipliers",
          [&](unsigned lane) { return machine.units_of(OpKind::mul, lane).size(); });
  by_lane("LaneResults", [&](unsigned lane) {
    return std::ranges::count(machine.results, lane, &Result::read_lane);
  });
  by_lane("LaneSelectAt", [&](unsigned lane) { return fields[lane].select.offset; });
  by_lane("LaneSelectBits", [&](unsigned lane) { return fields[lane].select.width; });
  by_lane("LaneWriteAt", [&](unsigned lane) { return fields[lane].write.offset; });

  std::vector<unsigned> start_bits(machine.design.lanes * most_units);
  for (unsigned lane = 0; lane < machine.design.lanes; ++lane) {
    auto place = start_bits.begin() + lane * most_units;
    for (const unsigned unit : machine.units_of(OpKind::mul, lane))
      *place++ = machine.units[unit].needs_start() ? encoding.start_bit_of(unit) : 0;
  }
  package.number("MostUnits", most_units);
  package.number("ResultBits", result_bits);
  package.numbers("MulStartAt", start_bits);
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
  // Copies of the RTL from before there were four lanes read these, and not the tables by lane.
  package.number("WriteAt", layout.lanes[0].write.offset);
  package.number("ReadAAt", layout.lanes[0].read_a.offset);
  package.number("ReadBAt", layout.lanes[0].read_b.offset);
  package.number("SecondSelectAt", layout.lanes[1].select.offset);
  package.number("SecondWriteAt", layout.lanes[1].write.offset);
  package.number("SecondReadAAt", layout.lanes[1].read_a.offset);
  package.number("SecondReadBAt", layout.lanes[1].read_b.offset);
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

void add_opcodes(Package& package, const Encoding& encoding) {
  const WordLayout& layout = encoding.layout();
  const unsigned opcode_bits = layout.select.width + layout.op.width;
  const unsigned phase_bits = layout.operand.width;
  package.heading("Opcodes: the select code, then the op.");
  package.number("OpcodeBits", opcode_bits);
  package.number("PhaseBits", phase_bits);
  package.bits("ClassCall", layout.select.width, static_cast<unsigned>(WordClass::call));
  package.bits("OpDatapath", opcode_bits, 0);

  mpz_class legal = 0;
  mpz_class single_cycle = 1;
  mpz_class bytewise = 0;
  mpz_class on_number = 0;
  std::string fixed_lengths;
  for (const OpcodeInfo& info : sequencer_opcodes) {
    const unsigned opcode = static_cast<unsigned>(info.word_class) << layout.op.width | info.code;
    const std::string name = "Op" + camel_case(info.mnemonic);
    // The RTL names every opcode, and HasLoad and its like say which it may act on.
    const bool is_present =
        std::ranges::count(encoding.opcodes(), info.opcode, &OpcodeInfo::opcode) != 0;
    package.bits(name, opcode_bits, info.code < layout.op.values() ? opcode : 0);
    if (!is_present) continue;
    const mpz_class member = mpz_class(1) << opcode;
    legal |= member;
    if (info.fixed_cycles == 1) single_cycle |= member;
    if (info.cycles_per_count == 2) bytewise |= member;
    if (reads_number(info.opcode) || info.opcode == Opcode::put) on_number |= member;
    if (info.fixed_cycles > 1) {
      fixed_lengths += fmt::format("    if (opcode == {}) fixed_last_phase = {}'d{};\n", name,
                                   phase_bits, info.fixed_cycles - 1);
    }
  }
  package.heading("Sets of opcodes. The bytewise ones take two cycles for each byte.");
  package.wide("LegalOps", 1U << opcode_bits, legal);
  package.wide("SingleCycleOps", 1U << opcode_bits, single_cycle);
  package.wide("BytewiseOps", 1U << opcode_bits, bytewise);
  package.heading("Those that move bytes to or from the number register.");
  package.wide("NumberOps", 1U << opcode_bits, on_number);
  package.heading("The cycles, less one, of a word that has no count.");
  package.verbatim(
      fmt::format("  function automatic logic [{}:0] fixed_last_phase(input logic [{}:0] opcode);\n"
                  "    fixed_last_phase = '0;\n{}  endfunction\n",
                  phase_bits - 1, opcode_bits - 1, fixed_lengths));
}

void add_register_map(Package& package, const Machine& machine) {
  const Representation& form = machine.representation;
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
  package.number("RomStrideBits", bits_for(machine.rom_stride()));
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
  fault("FaultBadIndex", Fault::bad_index);
}

}  // namespace

void require_rtl_support(const Machine& machine, RtlUnits units) {
  const Design& design = machine.design;
  std::string_view advice;
  const auto require = [&](bool holds, std::string_view key, std::string_view possible) {
    if (holds) return;
    throw InputError(fmt::format("design {} has no RTL: {} is {}, and the RTL needs {}{}",
                                 design.name, key, key_text(design, key), possible, advice));
  };
  require(design.system().runs_microcode,
          design.system().has_accelerator ? "host.link" : "host.cpu", "a system with a ROM");
  require(multiplier_of(design).has_rtl, "mul.algorithm", "any other");
  require(design.mul_field == UnitField::fp, "mul.field", "fp");
  require(design.add_field == UnitField::fp, "add.field", "fp");
  require(design.ram_transfer_cycles == 1, "ram.transfer_cycles", "1");
  require(design.ram_ports == RamPorts::separate, "ram.ports", "separate");
  if (is_mont(machine.design) || units == RtlUnits::any) return;
  advice = "; --rtl takes units of your own";
  require(design.mul.count == 1, "mul.count", "1");
  const unsigned adders = design.placement == UnitPlacement::spread ? design.lanes : 1;
  require(design.add.count == adders, "add.count", std::to_string(adders));
  require(design.add.interval == 1, "add.interval", "1");
  const auto require_least = [&](std::string_view key, unsigned value, unsigned least) {
    require(value >= least, key, fmt::format("at least {}", least));
  };
  if (is_ffm(design)) {
    const FfmShape shape(machine);
    require_least("mul.latency", design.mul.latency, shape.least_cycles());
    require_least("mul.interval", design.mul.interval, design.mul.latency);
    if (shape.has_digits)
      require_least("convert.overhead", machine.conversion_delay() - 1, least_convert_overhead);
    return;
  }
  require(design.mul.interval == 1, "mul.interval", "1");
  require_least("mul.latency", design.mul.latency, least_mul_latency);
  require(design.convert_step_cycles == 2, "convert.step_cycles", "2");
  require_least("convert.overhead", design.convert_overhead, least_convert_overhead);
}

bool has_rtl(const Machine& machine) try {
  require_rtl_support(machine, RtlUnits::built_in);
  return true;
} catch (const InputError&) {
  return false;
}

std::string rtl_package_text(const Machine& machine) {
  require_rtl_support(machine, RtlUnits::any);
  const Encoding encoding(machine);
  Package package;
  add_sizes(package, machine);
  add_montgomery(package, machine);
  add_ffm(package, machine);
  add_fields(package, encoding);
  add_lanes(package, machine, encoding);
  add_opcodes(package, encoding);
  add_register_map(package, machine);
  package.heading("What a board's greeting tells beyond the numbers above.");
  package.bits("PrimeDigest", 32, prime_digest(machine));
  package.bits("UnitSummary", 32, UnitSummary(machine).packed());
  return fmt::format(
      "// Generated by isovp for the prime {}. Change the design file, not this one.\n"
      "package isovp_pkg;\n\n  // A design uses only some of these.\n  // verilator lint_off "
      "UNUSEDPARAM\n{}"
      "\n  // verilator lint_on UNUSEDPARAM\n\nendpackage\n",
      machine.prime.name, package.text());
}

}  // namespace isovp

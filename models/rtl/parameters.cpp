#include "models/rtl/parameters.hpp"

#include "models/bus/map/multiplier_registers.h"
#include "models/bus/map/register_map.hpp"
#include "models/isa/encoding.hpp"
#include "models/rtl/cgrha_shape.hpp"
#include "models/rtl/greeting.hpp"
#include "models/rtl/rom_tiles.hpp"
#include "models/rtl/support.hpp"
#include "models/rtl/unit_parameters.hpp"
#include "models/types/observer.hpp"

namespace isovp {
namespace {

/// For any value of a lane's select fields, illegal ones included.
constexpr unsigned result_bits = 6;

void add_sizes(Package& package, const Machine& machine) {
  const Design& design = machine.design;
  const Representation& form = machine.representation;
  package.heading("Field elements and units.");
  package.number("Digits", form.digits);
  package.number("DigitBits", form.digit_bits);
  package.number("ValueBits", CgrhaShape(machine).value_bits);
  package.bits("Radix", 128, form.radix);
  package.number("WrapWeight", form.wrap_weight);
  package.number("MulLatency", design.mul.latency);
  package.number("AddLatency", design.add.latency);
  package.number("SelectLatency", design.select_latency);
  package.number("Lanes", design.lanes);
  package.number("WriteLanes", machine.write_lanes());
  package.bits("Bypass", 1, design.bypass ? 1 : 0);
  package.bits("HasLoad", 1, machine.has_load ? 1 : 0);
  package.bits("HasKeccak", 1, design.hash == Hash::none ? 0 : 1);
  package.bits("HasBranches", 1, design.branches ? 1 : 0);
  package.number("SpongeRate", shake256_rate);
  package.number("SpongeRounds", keccak_rounds);
  package.heading("Memories, and the widths of their addresses.");
  package.number("RamWords", design.ram_words);
  package.number("RamBits", bits_for(design.ram_words));
  package.number("DspLongBits", design.mul_tile == Tile::xilinx ? 24 : 18);
  package.number("RomWords", design.rom_words);
  package.number("RomBits", bits_for(design.rom_words));
  package.number("RomTileWords", RomTiles(machine).words);
  package.number("RomTileBits", RomTiles(machine).bits);
  package.number("BufferBytes", design.buffer_bytes);
  package.number("BufferBits", bits_for(design.buffer_bytes));
  package.number("CallDepth", design.call_depth);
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
      *place++ = machine.units[unit].needs_start() && !machine.shares_ports
                     ? encoding.start_bit_of(unit)
                     : 0;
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
  // A word for shared ports has no such field, and its decoder does not ask.
  const BitField converter{layout.converter.offset, std::max(layout.converter.width, 2U)};
  sized("Converter", converter);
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
    package.bits(name, converter.width, layout.converter.take(encoding.encode(word)));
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
    if (info.is_bytewise()) bytewise |= member;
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
  package.number("BeatBits", bits_for(CgrhaShape(machine).most_beats));
  package.number("StatusBusyBit", bits_for(reg::status_busy));
  package.number("StatusDoneBit", bits_for(reg::status_done));

  for (const auto& [name, value] : Named{{"Limbs", MULTIPLIER_LIMBS},
                                         {"Start", MULTIPLIER_START},
                                         {"A", MULTIPLIER_A},
                                         {"B", MULTIPLIER_B},
                                         {"Product", MULTIPLIER_PRODUCT}}) {
    package.bits("Multiplier" + name, 32, value);
  }
  package.number("AccessCycles", machine.design.multiplier_access_cycles);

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

std::string rtl_package_text(const Machine& machine) {
  require_rtl_support(machine, RtlUnits::any);
  const Encoding encoding(machine);
  Package package;
  add_sizes(package, machine);
  add_unit_parameters(package, machine);
  add_fields(package, encoding);
  add_lanes(package, machine, encoding);
  add_opcodes(package, encoding);
  add_register_map(package, machine);
  package.heading("What a board's greeting tells beyond the numbers above.");
  package.bits("PrimeDigest", 32, prime_digest(machine));
  package.bits("UnitSummary", 32, UnitSummary(machine).packed());
  return fmt::format(
      "// Generated by isovp for the prime {}. Change the design file, not this one.\n{}"
      "package isovp_pkg;\n\n  // A design uses only some of these.\n  // verilator lint_off "
      "UNUSEDPARAM\n{}"
      "\n  // verilator lint_on UNUSEDPARAM\n\nendpackage\n",
      machine.prime.name, has_rocc_rtl(machine.design) ? "`define ISOVP_ROCC\n" : "",
      package.text());
}

}  // namespace isovp

#include <algorithm>
#include <bit>
#include <cmath>

#include "platform/estimate/area_terms.hpp"

namespace isovp {
namespace {

/// Each beat of 32 bits has a write enable, and so blocks of its own.
double rom_block_rams(const Machine& machine) {
  const unsigned words = machine.design.rom_words;
  const unsigned whole_beats = machine.word_bits / 32;
  return whole_beats * block_rams(words, 32) + block_rams(words, machine.word_bits % 32);
}

/// The number unit and the wider call stack are the same in every design. Their size is the mean
/// of five Yosys runs, of both families, over runs without them.
Area area_of_branches(const Machine& machine) {
  constexpr Area fixed = {.lut = 790, .ff = 142};
  // isovp_zero_test takes seven LUTs and a flip-flop for each group of 36 bits.
  const double groups = std::ceil(machine.representation.word_bits() / 36.0);
  return {.lut = fixed.lut + 7 * groups, .ff = fixed.ff + groups};
}

/// Each read port has a copy of the words for each writer, and chooses among them and the bypass.
PartTerms ram_terms(const Machine& machine, double width) {
  const Design& design = machine.design;
  const double ports = 2.0 * design.lanes;
  const double copies = design.ram_ports == RamPorts::shared ? 1 : ports * design.lanes;
  const double choosers = design.lanes > 1 || design.bypass ? ports * width : 0;
  const double bank_table = (design.lanes - 1.0) * std::bit_ceil(design.ram_words);
  const unsigned rows = machine.transfer_cycles();
  return {{{choosers, {bank_table}},
           {(design.bypass ? design.lanes * width : 0) + bank_table, {}},
           {},
           {copies * block_rams(design.ram_words * rows, width / rows), {}}}};
}

}  // namespace

/// Half a block is from 512 × 36 to 2,048 × 9 bits. Deeper memories stack those, or take narrower
/// shapes, which have no use for the ninth bit.
double block_rams(unsigned words, double width) {
  const double depth = std::max(std::bit_ceil(words), 512U);
  const double stacked = std::max(depth / 2048, 1.0);
  const double wide_halves = stacked * std::ceil(width * depth / stacked / 18'432);
  return std::min(wide_halves, std::ceil(width * depth / 16'384)) / 2;
}

PartTerms control_terms(const Machine& machine) {
  const double rom_bits = machine.word_bits;
  const Area branches = machine.design.branches ? area_of_branches(machine) : Area{};
  return {{{branches.lut, {1, rom_bits}}, {branches.ff, {1}}, {}, {rom_block_rams(machine), {}}}};
}

MachineTerms shell_terms(const Machine& machine, double width) {
  const Design& design = machine.design;
  const double keccak = design.hash == Hash::none ? 0 : 1;
  const DelayLine select(design.select_latency);
  return {{"keccak", {{{0, {keccak}}, {0, {keccak}}, {}, {}}}},
          {"ram", ram_terms(machine, width)},
          {"control", control_terms(machine)},
          {"rest",
           {{{width * select.luts, {1, width}},
             {width * select.flip_flops, {1}},
             {},
             {0, {design.buffer_bytes / 4096.0}}}}}};
}

}  // namespace isovp

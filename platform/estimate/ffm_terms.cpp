#include <algorithm>

#include "models/rtl/ffm_shape.hpp"
#include "platform/estimate/area_terms.hpp"

namespace isovp {

MachineTerms ffm_terms(const Machine& machine) {
  const Design& design = machine.design;
  const FfmShape shape(machine);
  const double bits = bits_of(machine.prime.value);
  // Units on digits and units on binary numbers have weights of their own.
  const double digits = shape.has_digits ? bits : 0;
  const double binary = bits - digits;
  const double piece = shape.piece_bits;
  const double in_dsps = shape.uses_dsps ? piece * piece : 0;
  const double tiles = shape.uses_dsps ? std::pow(std::ceil(piece / dsp_short_bits), 2) : 0;
  const double choices = bits * std::ceil(shape.places / piece);
  const PartTerms multiplier = {{{0, {in_dsps, piece * piece - in_dsps, choices, digits, binary}},
                                 {0, {in_dsps, digits, binary}},
                                 {0, {tiles}},
                                 {}}};

  // A lone multiplier has two registers and a port where an accelerator has all else.
  const bool is_alone = !design.system().runs_microcode;
  const double width = machine.representation.word_bits();
  MachineTerms terms;
  if (is_alone) {
    terms["rest"] = {{{0, {0, 0}}, {0, {0}}, {}, {0, {0}}}};
  } else {
    const double adders = machine.unit_count(OpKind::add);
    const double stages = design.add.latency;
    terms = shell_terms(machine, width);
    terms["add"] = {{{0, {adders * digits, adders * binary}},
                     {0, {adders * stages * digits, adders * stages * binary}},
                     {},
                     {}}};
    // The converter multiplies a slice of a digit by the odd part of the radix in each step.
    const double steps = std::max(machine.conversion_delay() - 3.0, 1.0);
    const double product = digits / steps * (bits_of(shape.divisor) - shape.twos - 1);
    terms["convert"] = {{{0, {product, digits}}, {0, {digits, binary}}, {0, {product}}, {}}};
  }
  terms["mul"] = multiplier;
  terms["rest"][0].features.push_back(is_alone ? bits : 0);
  terms["rest"][1].features.insert(terms["rest"][1].features.end(),
                                   {is_alone ? bits : 0, is_alone ? 0 : binary});
  return terms;
}

}  // namespace isovp

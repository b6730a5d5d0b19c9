#include "models/rtl/unit_parameters.hpp"

#include <optional>

#include "models/arith/montgomery_arithmetic.hpp"
#include "models/design/mont_pipeline.hpp"
#include "models/design/multipliers.hpp"
#include "models/isa/transfer_format.hpp"
#include "models/rtl/ffm_shape.hpp"
#include "models/rtl/qmm_shape.hpp"

namespace isovp {
namespace {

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

/// Other designs get the constants of a small prime, which no module uses.
void add_ffm(Package& package, const Machine& machine) {
  const std::optional<FfmShape> shape =
      is_ffm(machine.design) ? std::optional(FfmShape(machine)) : std::nullopt;
  const mpz_class divisor = shape ? shape->divisor : 6;
  const mpz_class reciprocal = shape ? shape->reciprocal : 21;
  package.heading("Which of EFFM, FFM1 and FFM2 it has, or 0; isovp_ffm_core explains the rest.");
  package.number("Ffm", !shape ? 0 : !shape->has_digits ? 3 : shape->negates ? 2 : 1);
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
  package.bits("FfmUsesDsp", 1, !shape || shape->uses_dsps ? 1 : 0);
  package.number("ConvertLatency", machine.conversion_delay() - 1);
}

void add_qmm(Package& package, const Machine& machine) {
  const Design& design = machine.design;
  const Representation& form = machine.representation;
  const QmmShape shape = machine.shares_ports ? QmmShape(machine) : QmmShape();
  package.heading("The RAM of rows and the quadratic units; see isovp_qmm_datapath.");
  package.bits("SharedPorts", 1, machine.shares_ports ? 1 : 0);
  package.number("TransferCycles", machine.transfer_cycles());
  package.number("RowBits", design.ram_row_bits);
  package.number("RowAddressBits", bits_for(design.ram_words * machine.transfer_cycles()));
  package.number("DataRows", shape.data_rows);
  package.number("Adders", design.add.count);
  package.number("Multipliers", design.mul.count);
  package.number("BatchBits", design.mul_batch_bits);
  package.number("Batches", shape.batches);
  package.number("MontgomeryDigits", shape.rounds - 1);
  package.number("SumDelay", shape.sum_delay);
  package.number("WholeSumDelay", shape.whole_sum_delay);
  package.number("SelectDelay", shape.select_delay);

  const unsigned rounds = kaliski_rounds(bits_of(machine.prime.value));
  const bool inverts = design.invert_algorithm != Inverter::none;
  const auto power_of_two = [&](std::string_view name, unsigned exponent) {
    package.wide(name, form.word_bits(),
                 inverts ? mpz_class((mpz_class(1) << exponent) % machine.prime.value) : 0);
  };
  package.bits("HasInverter", 1, inverts ? 1 : 0);
  package.number("InversionRounds", rounds);
  power_of_two("InversionScale", 2 * form.montgomery_bits);
  power_of_two("InversionCorrection", 2 * form.montgomery_bits - rounds);

  for (const auto& [name, field] : TransferFormat(machine).fields())
    package.number(camel_case(name) + "At", machine.shares_ports ? field.offset : 0);
}

}  // namespace

void add_unit_parameters(Package& package, const Machine& machine) {
  add_montgomery(package, machine);
  add_ffm(package, machine);
  add_qmm(package, machine);
  add_cgrha_parameters(package, machine);
}

}  // namespace isovp

#include "platform/regress/coverage/transfer_coverage.hpp"

#include "models/reference/integers.hpp"

namespace isovp {
namespace {

constexpr const char* load_after_load = "ports: a load directly follows a load";
constexpr const char* store_after_load = "ports: a store directly follows a load";
constexpr const char* store_after_store = "ports: a store directly follows a store";
constexpr const char* loads_stored_a = "ports: operand A was stored directly before";
constexpr const char* loads_stored_b = "ports: operand B was stored directly before";
constexpr const char* shared_load = "ports: a start on the load of imaginary parts";
constexpr const char* real_part_alone = "ports: a store of the real part alone";
constexpr const char* largest_lazy_word = "operand: 2p - 1";
constexpr const char* large_product = "mul: the result is not below p";

constexpr const char* inverts_zero = "invert: of 0";
constexpr const char* inverts_p = "invert: of p";
constexpr const char* inverts_large = "invert: of a word above p";
constexpr const char* inverts_slowly = "invert: in the most rounds";
constexpr const char* start_after_inversion = "invert: a start as soon as its units are free";

void see_operands(const RetiredOperation& operation, const Machine& machine, Bins& bins) {
  const Representation& form = machine.representation;
  const mpz_class& p = machine.prime.value;
  const mpz_class a = from_converted(form, *operation.real.a);
  bins[largest_lazy_word] |= a == 2 * p - 1;
  if (operation.result->kind == OpKind::mul)
    bins[large_product] |= from_converted(form, *operation.value) > p;
  if (operation.result->kind != OpKind::invert) return;
  bins[inverts_zero] |= a == 0;
  bins[inverts_p] |= a == p;
  bins[inverts_large] |= a > p;
  bins[inverts_slowly] |= a % p == mpz_class(1) << (bits_of(p) - 1);
}

}  // namespace

Bins TransferCoverage::all_bins(const Machine& machine) {
  Bins bins;
  for (const char* name :
       {load_after_load, store_after_load, store_after_store, loads_stored_a, loads_stored_b,
        shared_load, real_part_alone, largest_lazy_word, large_product})
    bins[name];
  if (machine.design.invert_algorithm == Inverter::none) return bins;
  for (const char* name :
       {inverts_zero, inverts_p, inverts_large, inverts_slowly, start_after_inversion})
    bins[name];
  return bins;
}

void TransferCoverage::see(const Step& step, const Machine& machine, Bins& bins) {
  const Word& word = step.word;
  if (!word.issues() && !word.writes()) return;
  for (const RetiredOperation& operation : step.retired) {
    see_operands(operation, machine, bins);
    bins[real_part_alone] |= operation.result->degree > step.retired.size();
  }
  if (step.cycle == ports_free_from_) {
    const auto was_stored = [&](RamAddress address) {
      return address != idle_address &&
             std::ranges::count(latest_.lanes, address, &Lane::write) != 0;
    };
    bins[load_after_load] |= word.issues() && latest_.issues();
    bins[store_after_load] |= word.writes() && latest_.issues();
    bins[store_after_store] |= word.writes() && latest_.writes();
    bins[loads_stored_a] |= was_stored(word.lanes[0].read_a);
    bins[loads_stored_b] |= was_stored(word.lanes[0].read_b);
    bins[shared_load] |=
        word.starts != 0 && latest_.starts != 0 && machine.results[latest_.operation].reads() == 2;
  }
  if (const Result& started = machine.results[word.operation]; word.starts != 0) {
    if (step.cycle == inverter_free_from_ && started.kind != OpKind::select)
      bins[start_after_inversion] = true;
    if (started.kind == OpKind::invert)
      inverter_free_from_ = step.cycle + machine.units[started.unit].interval;
  }
  latest_ = word;
  ports_free_from_ = step.cycle + machine.transfer_cycles();
}

}  // namespace isovp

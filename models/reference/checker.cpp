#include "models/reference/checker.hpp"

#include <algorithm>
#include <utility>

#include "models/reference/digit_sums.hpp"
#include "models/reference/integers.hpp"
#include "models/reference/residues.hpp"
#include "models/types/cycle_history.hpp"
#include "models/types/versioned_ram.hpp"

namespace isovp {
namespace {

/// A RAM word, and beside it the integer it stands for.
struct Cell {
  Residue residue{};
  Value value;
  bool converted = false;
  bool is_plain = false;  ///< As DigitSums has it. Then the residue is just what the digits spell.
};

/// What one cycle sent to the units.
struct Issue {
  Cycle cycle = 0;  ///< 0 if nothing was issued.
  const Cell* a = nullptr;
  const Cell* b = nullptr;
  bool flag = false;
};

/// An operation in flight.
struct Operation {
  const Result& result;
  Issue real;
  Issue imaginary;  ///< Of an F_p operation, the same as `real`.
};

using Issues = CycleHistory<std::array<Issue, max_lanes>>;

/// How a written word differs from the right one.
struct Difference {
  mpz_class expected;
  mpz_class actual;
  std::string breach;
};

}  // namespace

class Checker::Shadow {
 public:
  Shadow(const Machine& machine, Comparison comparison)
      : machine_(machine),
        comparison_(comparison),
        form_(machine.representation),
        limbs_(form_.limbs()),
        field_(form_),
        sums_(form_),
        // An operand must outlast the writes of every cycle from its read to its result, both
        // included.
        ram_(machine.design.ram_words, (machine.longest_delay() + 1) * machine.write_lanes()),
        issues_(machine.longest_delay()) {}

  void host_write(RamAddress address, const Value& value) {
    if (exists(address)) adopt(value, ram_.overwrite(address));
  }

  void start() {
    issues_.clear();
    checked = 0;
    mismatch.reset();
  }

  Verdict step(const Step& step) {
    if (step.word.opcode != Opcode::datapath) return Verdict::go_on;
    const bool bypass = machine_.design.bypass;
    if (!bypass) note_issues(step);
    for (unsigned lane = 0; lane < machine_.write_lanes(); ++lane) {
      if (step.written[lane] != nullptr)
        write_back(step, step.word.lanes[lane], *step.written[lane]);
    }
    if (bypass) note_issues(step);
    return mismatch ? Verdict::stop : Verdict::go_on;
  }

  std::uint64_t checked = 0;
  std::optional<Mismatch> mismatch;

 private:
  void note_issues(const Step& step) {
    for (unsigned index = 0; index < machine_.read_lanes(); ++index) {
      const Lane& lane = step.word.lanes[index];
      if (lane.reads())
        issues_[step.cycle][index] = {step.cycle, read(lane.read_a), read(lane.read_b), step.flag};
    }
  }

  void write_back(const Step& step, const Lane& lane, const Value& written) {
    if (!exists(lane.write)) return;
    Cell& cell = ram_.overwrite(lane.write);
    const std::optional<Operation> operation = collected_by(step.cycle, lane);
    if (!operation) return adopt(written, cell);
    if (operation->result.is_field_operation()) ++checked;
    const std::optional<Difference> difference = check(*operation, written, cell);
    if (!difference) return;

    if (!mismatch) mismatch = describe(step, *operation, *difference);
    adopt(written, cell);  // The RAM holds it now, and a later run may read it.
  }

  [[nodiscard]] bool exists(RamAddress address) const {
    return address != idle_address && address < machine_.design.ram_words;
  }

  [[nodiscard]] const Cell* read(RamAddress address) const {
    return &ram_[exists(address) ? address : idle_address];
  }

  /// Takes a word on trust, whatever its digits.
  void adopt(const Value& value, Cell& cell) const {
    cell = {.residue = field_.reduce(from_digits(form_, value)),
            .value = value,
            .is_plain = sums_.is_plain(value)};
  }

  /// Nothing, if the write-back meets no issue.
  [[nodiscard]] std::optional<Operation> collected_by(Cycle cycle, const Lane& lane) const {
    if (lane.result >= machine_.results.size()) return std::nullopt;
    const Result& result = machine_.results[lane.result];
    if (cycle <= result.delay) return std::nullopt;
    const Cycle first = cycle - result.delay;
    const Cycle last = machine_.last_read(result, first);
    Issue real = issues_[first][result.read_lane];
    Issue imaginary = issues_[last][result.read_lane];
    if (real.cycle != first || imaginary.cycle != last) return std::nullopt;
    if (result.squares) {
      imaginary.a = real.b;
      real.b = real.a;
    }
    return Operation{.result = result, .real = real, .imaginary = imaginary};
  }

  /// Judges a written word, and fills its cell if it is right.
  std::optional<Difference> check(const Operation& operation, const Value& written,
                                  Cell& cell) const {
    const Issue& issue = operation.real;
    switch (operation.result.kind) {
      case OpKind::select: return check_select(issue.flag ? *issue.a : *issue.b, written, cell);
      case OpKind::convert: return check_conversion(*issue.a, written, cell);
      default: return check_element(operation, written, cell);
    }
  }

  [[nodiscard]] bool gives(const Operation& operation, const Residue& actual) const {
    const auto& [result, real, imaginary] = operation;
    const Issue& own = result.part == 0 ? real : imaginary;
    if (result.kind == OpKind::add) return field_.is_sum(own.a->residue, own.b->residue, actual);
    if (result.kind == OpKind::sub) return field_.is_sum(actual, own.b->residue, own.a->residue);
    if (result.kind != OpKind::mul) return field_.equal(evaluate(operation), actual);
    if (result.degree == 1) return field_.is_product(real.a->residue, real.b->residue, actual);
    if (result.part == 1) {
      return field_.is_sum_of_products(real.a->residue, imaginary.b->residue, imaginary.a->residue,
                                       real.b->residue, actual);
    }
    Residue negated;
    field_.sub({}, imaginary.a->residue, negated);
    return field_.is_sum_of_products(real.a->residue, real.b->residue, negated,
                                     imaginary.b->residue, actual);
  }

  [[nodiscard]] Residue evaluate(const Operation& operation) const {
    const auto& [result, real, imaginary] = operation;
    const Issue& own_part = result.part == 0 ? real : imaginary;
    Residue out;
    if (result.kind == OpKind::add) {
      field_.add(own_part.a->residue, own_part.b->residue, out);
    } else if (result.kind == OpKind::sub) {
      field_.sub(own_part.a->residue, own_part.b->residue, out);
    } else if (result.kind == OpKind::invert) {
      out = field_.inverse(real.a->residue);
    } else {
      field_.mul(real.a->residue, own_part.b->residue, out);
      if (result.degree == 2) add_imaginary_term(operation, out);
    }
    return out;
  }

  /// What a.im contributes to a part of an F_p² product, with i^2 = -1.
  void add_imaginary_term(const Operation& operation, Residue& out) const {
    const auto& [result, real, imaginary] = operation;
    Residue term;
    if (result.part == 0) {
      field_.mul(imaginary.a->residue, imaginary.b->residue, term);
      field_.sub(out, term, out);
    } else {
      field_.mul(imaginary.a->residue, real.b->residue, term);
      field_.add(out, term, out);
    }
  }

  /// Most sums and differences show in their digits that they are right. Then GMP's result is what
  /// the written word is worth, and its digits need no evaluating.
  bool is_plainly_right(const Operation& operation, const Value& written, Residue& residue) const {
    const OpKind kind = operation.result.kind;
    if (kind != OpKind::add && kind != OpKind::sub) return false;
    const Issue& issue = operation.result.part == 0 ? operation.real : operation.imaginary;
    const Cell& a = *issue.a;
    const Cell& b = *issue.b;
    if (!a.is_plain || !b.is_plain) return false;
    const std::optional<bool> wraps = kind == OpKind::add ? sums_.wraps(a.value, b.value, written)
                                                          : sums_.wraps(written, b.value, a.value);
    if (!wraps) return false;
    kind == OpKind::add ? field_.add(a.residue, b.residue, *wraps, residue)
                        : field_.sub(a.residue, b.residue, *wraps, residue);
    return true;
  }

  std::optional<Difference> check_element(const Operation& operation, const Value& written,
                                          Cell& cell) const {
    // The further limbs count nowhere, and would cost as much again.
    mpn_copyi(cell.value.limbs.data(), written.limbs.data(), limbs_);
    cell.converted = false;
    cell.is_plain = sums_.is_plain(written);
    if (cell.is_plain && is_plainly_right(operation, written, cell.residue)) return std::nullopt;
    if (field_.read(written, cell.residue) && gives(operation, cell.residue)) {
      return std::nullopt;
    }
    if (comparison_ == Comparison::residues) {
      adopt(written, cell);
      if (gives(operation, cell.residue)) return std::nullopt;
    }
    return Difference{.expected = field_.integer(evaluate(operation)),
                      .actual = from_digits(form_, written),
                      .breach = invariant_breach(form_, written)};
  }

  std::optional<Difference> check_conversion(const Cell& source, const Value& written,
                                             Cell& cell) const {
    cell = {.residue = source.residue, .value = written, .converted = true};
    Difference difference{
        .expected = field_.integer(source.residue), .actual = spelled_by(cell), .breach = {}};
    for (unsigned i = 0; i < form_.digits; ++i) {
      if (form_.digit(written, i) >> form_.digit_bits != 0) {
        difference.breach = "digit " + std::to_string(i) + " has more than " +
                            std::to_string(form_.digit_bits) + " bits";
        return difference;
      }
    }
    if (difference.actual == difference.expected) return std::nullopt;
    return difference;
  }

  std::optional<Difference> check_select(const Cell& chosen, const Value& written,
                                         Cell& cell) const {
    cell = chosen;
    if (std::equal(written.limbs.begin(), written.limbs.begin() + form_.limbs(),
                   chosen.value.limbs.begin())) {
      return std::nullopt;
    }
    cell.value = written;
    Difference difference{.expected = spelled_by(chosen), .actual = spelled_by(cell), .breach = {}};
    if (difference.actual == difference.expected) difference.breach = "the move changed the digits";
    return difference;
  }

  /// The integer in a cell's digits, not reduced.
  [[nodiscard]] mpz_class spelled_by(const Cell& cell) const {
    return cell.converted ? from_converted(form_, cell.value) : from_digits(form_, cell.value);
  }

  [[nodiscard]] Mismatch describe(const Step& step, const Operation& operation,
                                  const Difference& difference) const {
    const auto& [result, real, imaginary] = operation;
    std::vector<const Cell*> cells = {real.a, real.b};
    if (result.degree == 2) cells = {real.a, imaginary.a, real.b, imaginary.b};
    if (result.kind == OpKind::convert || result.kind == OpKind::invert) cells.pop_back();

    std::vector<std::string> operands;
    operands.reserve(cells.size());
    for (const Cell* cell : cells) operands.push_back(hex_text(spelled_by(*cell)));
    return {.cycle = step.cycle,
            .pc = step.pc,
            .operation = result.name,
            .operands = std::move(operands),
            .expected = hex_text(difference.expected),
            .actual = hex_text(difference.actual),
            .breach = difference.breach};
  }

  Machine machine_;
  Comparison comparison_;
  Representation form_;
  unsigned limbs_;
  Residues field_;
  DigitSums sums_;
  VersionedRam<Cell> ram_;
  Issues issues_;
};

Checker::Checker(const Machine& machine, Comparison comparison)
    : shadow_(std::make_unique<Shadow>(machine, comparison)) {}
Checker::~Checker() = default;

void Checker::on_host_write(RamAddress address, const Value& value) {
  shadow_->host_write(address, value);
}
void Checker::on_start(RomAddress /*entry*/) { shadow_->start(); }
Verdict Checker::on_step(const Step& step) { return shadow_->step(step); }

std::uint64_t Checker::checked() const { return shadow_->checked; }
const std::optional<Mismatch>& Checker::mismatch() const { return shadow_->mismatch; }

}  // namespace isovp

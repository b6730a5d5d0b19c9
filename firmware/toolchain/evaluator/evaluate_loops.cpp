#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "models/support/error.hpp"

namespace isovp {

void Evaluator::execute_repeat(const Statement& statement) {
  const Object count = count_of(statement.values[0]);
  if (const auto* number = count.as<Uint>()) {
    build_loop(statement, {*number});
    return;
  }
  const std::uint64_t passes = within(*count.as<mpz_class>(), max_passes, "the count");
  if (passes > 1 && !builders_.code.is_ghost()) {
    build_loop(statement, {passes});
    return;
  }
  for (std::uint64_t pass = 0; pass < passes; ++pass) unroll_pass(statement);
}

/// The integers move to the machine all the same, so that no type depends on a loop's count.
void Evaluator::unroll_pass(const Statement& loop) {
  at(loop.at);
  for (const std::string& name : assigned_in(loop)) {
    const auto variable = variables().find(name);
    if (variable == variables().end() || name == loop.name) continue;
    spend(extent_of(variable->second).items);
    std::optional<Type::Kind> kind;
    variable->second = map_leaves(variable->second, [&](const Object& leaf) {
      if (leaf.as<mpz_class>() == nullptr) return leaf;
      if (!kind) kind = integer_kind(name);
      const bool stays = kind != Type::Kind::fp && builders_.code.is_ghost();
      return stays ? leaf : conform(builders_, leaf, {*kind});
    });
  }
  execute(loop.body);
}

/// It is unrolled for as long as its condition is known.
void Evaluator::execute_while(const Statement& statement) {
  for (;;) {
    const Object truth = truth_of(statement.values[0]);
    if (const auto* bit = truth.as<Bit>()) {
      build_loop(statement, {*bit});
      return;
    }
    if (*truth.as<mpz_class>() == 0) return;
    execute(statement.body);
  }
}

void Evaluator::execute_range(const Statement& statement) {
  const Object from = count_of(statement.values[0]);
  const Object to = count_of(statement.values[1]);
  const bool is_known = from.as<mpz_class>() != nullptr && to.as<mpz_class>() != nullptr;
  if (is_known && (statement.kind == Statement::Kind::for_each || builders_.code.is_ghost())) {
    return for_range(statement.name, *from.as<mpz_class>(), *to.as<mpz_class>(), [&] {
      statement.kind == Statement::Kind::for_each ? execute(statement.body)
                                                  : unroll_pass(statement);
    });
  }
  at(statement.at);
  builders_.require_branches("a loop index on the machine");
  UintBuilder& uints = builders_.uints;
  const Uint first = uint_of(builders_, from);
  const Uint end = uint_of(builders_, to);
  Loop loop{end};
  if (first.constant && end.constant) {
    if (*end.constant <= *first.constant) return;
    loop.passes = std::uint64_t{*end.constant - *first.constant};
  } else if (first.constant != 0U) {
    const Uint distance = uints.subtract(end, first);
    loop.passes = uints.only_if(uints.less(first, end), distance);
  }
  const Uint counter = uints.duplicate(uints.subtract(first, Uint::of(1)));
  loop.next_value = [&] { return Object{step(counter, 1)}; };
  build_loop(statement, loop);
}

/// A counter steps as a pass begins, so that what the last pass leaves behind may refer to it.
Uint Evaluator::step(const Uint& counter, int direction) {
  UintBuilder& uints = builders_.uints;
  const Uint one = Uint::of(1);
  uints.store(direction > 0 ? uints.add(counter, one) : uints.subtract(counter, one), counter);
  return counter;
}

void Evaluator::execute_scan(const Statement& statement) {
  const Expression& head = statement.values[0];
  at(head.at);
  if (!syntax::is_scan_head(head)) throw InputError(std::string(syntax::scan_forms));
  if (head.text == "bits_down") builders_.require_branches("bits_down");
  const ByteString bytes = bytes_argument(head, 0);
  const Object count = count_of(head.operands[1]);
  Loop loop{std::uint64_t{0}};
  if (const auto* number = count.as<Uint>()) {
    builders_.uints.load_below(*number, 8 * bytes.size() + 1);
    loop.passes = *number;
  } else {
    const std::uint64_t bits =
        within(*count.as<mpz_class>(), 8ULL * bytes.size(), "the count of bits");
    loop.passes = bits;
    if (bits == 0 || scan_by_pointer(statement, bytes, bits)) return;
  }

  // Each pass seeks its own bit.
  at(statement.at);
  UintBuilder& uints = builders_.uints;
  const bool falls = head.text == "bits_down";
  const bool wants_changes = head.text == "changes";
  ByteString scanned = bytes;
  if (wants_changes) {
    scanned = uints.to_bytes(Uint::of(0)).slice(0, 1);
    scanned.append(bytes);
  }
  const ByteRange range = builders_.bytes.contiguous(scanned);
  const Uint counter =
      uints.duplicate(falls ? uint_of(builders_, count) : Uint::of(wants_changes ? 6 : UINT32_MAX));
  loop.next_value = [&] {
    const Uint index = step(counter, falls ? -1 : 1);
    return Object{wants_changes ? uints.change_after(range, index) : uints.bit_at(range, index)};
  };
  build_loop(statement, loop);
}

/// Lets the bit pointer run through the bits. That fails if the body moves the pointer too.
bool Evaluator::scan_by_pointer(const Statement& statement, const ByteString& bytes,
                                std::uint64_t count) {
  at(statement.at);
  const std::string& form = statement.values[0].text;
  Opcode next = form == "bits" ? Opcode::next_bit : Opcode::next_change;
  unsigned first_bit = 8 * builders_.bytes.contiguous(bytes).offset;
  if (form == "bits_down") {
    next = Opcode::prior_bit;
    first_bit += static_cast<unsigned>(count) - 1;
  }
  const auto next_value = [&] {
    builders_.code.emit({.opcode = next});
    return Object{builders_.bytes.take_flag()};
  };
  // CarriedStorage bits may need the pointer on their way into the loop, so then the seek comes
  // last.
  if (builders_.has_branches) return build_loop(statement, {count, next_value, first_bit});
  builders_.bytes.seek(first_bit);
  return build_loop(statement, {count, next_value});
}

}  // namespace isovp

#include <fmt/format.h>

#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "firmware/toolchain/evaluator/integer_kinds.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

/// The operands of `a and b and c`, or of such a chain of `or`.
void collect_chain(const syntax::Expression& expression, syntax::Operator op,
                   std::vector<const syntax::Expression*>& chain) {
  if (expression.kind != syntax::Expression::Kind::binary || expression.op != op)
    return chain.push_back(&expression);
  for (const syntax::Expression& operand : expression.operands) collect_chain(operand, op, chain);
}

template <typename T>
bool are_same(const Object& a, const Object& b) {
  return a.as<T>() != nullptr && b.as<T>() != nullptr && *a.as<T>() == *b.as<T>();
}

/// Gives the value that is `a` after one arm and `b` after the other. It asks `differing` for each
/// leaf that the machine must decide on.
Object merge_paths(const Object& a, const Object& b, const std::string& name,
                   const std::function<Object(const Object&, const Object&, Type,
                                              const std::string&)>& differing) {
  using Cause = Unassigned::Cause;
  const auto* lost_a = a.as<Unassigned>();
  const auto* lost_b = b.as<Unassigned>();
  if (lost_a != nullptr && lost_b != nullptr) return lost_a->cause > lost_b->cause ? a : b;
  if (lost_a != nullptr || lost_b != nullptr) return {Unassigned{Cause::some_paths}};
  const auto* whole_a = a.as<Aggregate>();
  const auto* whole_b = b.as<Aggregate>();
  if (whole_a != nullptr && whole_b != nullptr && whole_a->structure() == whole_b->structure() &&
      whole_a->items().size() == whole_b->items().size()) {
    std::vector<Object> items;
    for (const Object& item : whole_a->items()) {
      const auto index = static_cast<unsigned>(items.size());
      items.push_back(merge_paths(item, whole_b->items()[index],
                                  part_name(name, whole_a->structure(), index), differing));
    }
    return {Aggregate(std::move(items), whole_a->structure())};
  }
  if (whole_a != nullptr || whole_b != nullptr) return {Unassigned{Cause::two_types}};
  if (are_same<mpz_class>(a, b) || are_same<Uint>(a, b) || are_same<Fp>(a, b) ||
      are_same<Bit>(a, b) || are_same<ByteString>(a, b) || are_same<OpenBytes>(a, b))
    return a;
  if (!have_common_type(a.type(), b.type())) return {Unassigned{Cause::two_types}};
  const Type type = join_paths(a.type(), b.type());
  return are_same<Fp2>(a, b) ? Object{a.value, type.fp2_through} : differing(a, b, type, name);
}

}  // namespace

Object Evaluator::truth_of(const Expression& condition) {
  if (const std::optional<long> number = small_integer(condition))
    return {mpz_class(*number != 0 ? 1 : 0)};
  Object value = evaluate(condition);
  at(condition.at);
  if (builders_.has_branches && !builders_.code.is_ghost()) {
    if (const auto* number = value.as<Uint>())
      return {builders_.uints.unequal(*number, Uint::of(0))};
    if (value.as<Bit>() != nullptr) return value;
    if (value.as<mpz_class>() == nullptr) {
      throw InputError(fmt::format(
          "a condition is a bit, a uint or an int, not {}; compare with ==", value.type().name()));
    }
  }
  return {mpz_class(known_integer(std::move(value)) != 0 ? 1 : 0)};
}

Object Evaluator::evaluate_logic(const Expression& expression) {
  std::vector<const Expression*> chain;
  collect_chain(expression, expression.op, chain);
  return evaluate_chain(chain, expression.op == syntax::Operator::logical_and);
}

/// It groups to the right, so that a comparison of uints guards all that follows it.
Object Evaluator::evaluate_chain(std::span<const Expression* const> chain, bool needs_all) {
  Object first = truth_of(*chain.front());
  if (chain.size() == 1) return first;
  const auto rest = [&] { return evaluate_chain(chain.subspan(1), needs_all); };
  if (const auto* known = first.as<mpz_class>()) return (*known != 0) == needs_all ? rest() : first;

  const Bit& bit = *first.as<Bit>();
  const auto rest_as_bit = [&] { return *conform(builders_, rest(), {Type::Kind::bit}).as<Bit>(); };
  if (!bit.compares_uints) {
    const Bit other = rest_as_bit();
    return {needs_all ? builders_.bits.both(bit, other) : builders_.bits.either(bit, other)};
  }
  bool compares_uints = false;
  const auto go_on = [&] {
    const Bit other = rest_as_bit();
    compares_uints = other.compares_uints;
    return Objects{{other}};
  };
  const auto stop = [&] { return Objects{{mpz_class(needs_all ? 0 : 1)}}; };
  Bit result = *build_branch(needs_all ? bit : !bit, go_on, stop).front().as<Bit>();
  result.compares_uints = compares_uints;
  return {result};
}

void Evaluator::execute_branch(const Statement& statement) {
  const Object truth = truth_of(statement.values[0]);
  if (const auto* known = truth.as<mpz_class>())
    return execute(*known != 0 ? statement.body : statement.otherwise);

  std::vector<std::string> names;
  Variables before;
  for (const std::string& name : assigned_in(statement)) {
    if (is_ram(name)) continue;
    names.push_back(name);
    if (variables().contains(name)) before.emplace(name, variables().at(name));
  }
  const auto run_arm = [&](const std::vector<Statement>& arm) {
    execute(arm);
    at(statement.at);
    Objects values;
    for (const std::string& name : names) {
      spend(extent_of(values.emplace_back(std::move(variables()[name]))).items);
      variables().erase(name);
    }
    variables().insert(before.begin(), before.end());
    return values;
  };
  at(statement.at);
  Objects merged = build_branch(
      *truth.as<Bit>(), [&] { return run_arm(statement.body); },
      [&] { return run_arm(statement.otherwise); }, names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (before.contains(names[i]) || !merged[i].is_untouched()) variables()[names[i]] = merged[i];
  }
}

Evaluator::Objects Evaluator::build_branch(const Bit& bit, const Arm& if_set, const Arm& if_clear,
                                           const std::vector<std::string>& names) {
  ir::Builder& code = builders_.code;
  const Location place = where_;
  const ir::ProcedureId owner = code.current();
  ir::Action branch{{.opcode = builders_.bits.jump_if(!bit)}};
  const ByteBuilder::Context before = builders_.bytes.context;
  branch.callee = builders_.bits.open_arm();
  const Objects set = if_set();
  const ByteBuilder::Context after_set = std::exchange(builders_.bytes.context, before);
  code.suspend();
  branch.otherwise = builders_.bits.open_arm();
  const Objects clear = if_clear();
  at(place);

  // Where the arms differ, both write to one storage.
  struct Meeting {
    Storage storage;
    Object if_set;
    std::string name;
  };
  std::vector<Meeting> meetings;
  for (std::size_t i = 0; i < set.size(); ++i) {
    merge_paths(set[i], clear[i], names[i],
                [&](const Object& a, const Object& b, Type type, const std::string& name) {
                  if (type.kind == Type::Kind::integer) type.kind = integer_kind(names[i]);
                  const Storage storage =
                      Storage::allocate(builders_, type, {.owner = owner, .rewritten = false});
                  storage.write(builders_, b, name);
                  meetings.push_back({storage, a, name});
                  return a;
                });
  }
  code.close();
  code.resume();
  builders_.bytes.context = after_set;
  for (const auto& [storage, value, name] : meetings) storage.write(builders_, value, name);
  code.close();
  if (code.is_empty(branch.otherwise)) branch.otherwise = ir::none;
  builders_.bits.emit_control(branch, before);

  Objects merged;
  auto meeting = meetings.begin();
  for (std::size_t i = 0; i < set.size(); ++i) {
    merged.push_back(
        merge_paths(set[i], clear[i], names[i], [&](auto&, auto&, const Type& type, auto&) {
          return Object{(meeting++)->storage.read(builders_).value, type.fp2_through};
        }));
  }
  return merged;
}

Type::Kind Evaluator::integer_kind(const std::string& variable) {
  if (!builders_.has_branches) return Type::Kind::fp;
  const auto kind_of = [&](const std::string& name, FieldPath fields) -> std::optional<Type::Kind> {
    if (const auto local = variables().find(name); local != variables().end())
      return innermost_kind(local->second, fields);
    const Declaration* global = find(name, Modules::Reach::imports);
    if (global == nullptr || global->kind != Declaration::Kind::ram)
      return global != nullptr ? std::optional(Type::Kind::integer) : std::nullopt;
    return innermost_kind(ram(*global).type, fields);
  };
  const auto callee = [&](const std::string& name) { return callee_named(name); };
  const Declaration& routine = *frames_.back().routine;
  spend(routine.last_line - routine.at.line);
  return kind_on_machine(routine, where_, variable, {kind_of, callee});
}

}  // namespace isovp

#include <ranges>

#include <fmt/format.h>

#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "models/isa/bit_names.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Returns how many statements and targets it has seen.
std::size_t collect_assigned(const syntax::Statement& statement, std::set<std::string>& names) {
  std::size_t seen = 1;
  for (const syntax::Expression& target : statement.targets) {
    names.insert(syntax::assigned_name(target));
    seen += target.height;
  }
  for (const auto* block : {&statement.body, &statement.otherwise}) {
    for (const syntax::Statement& inner : *block) seen += collect_assigned(inner, names);
  }
  return seen;
}

}  // namespace

std::set<std::string> Evaluator::assigned_in(const Statement& statement) {
  std::set<std::string> names;
  spend(collect_assigned(statement, names));
  return names;
}

void Evaluator::execute(const std::vector<Statement>& statements) {
  for (const Statement& statement : statements) {
    const ByteBuilder::Mark bytes_before = builders_.bytes.mark();
    execute(statement);
    if (builders_.bytes.mark().allocations > bytes_before.allocations)
      builders_.bytes.recycle_since(bytes_before, bytes_left_by(statement));
  }
}

/// The bytes that the variables which a statement assigns now need.
ByteString Evaluator::bytes_left_by(const Statement& statement) {
  ByteString bytes;
  for (const std::string& name : assigned_in(statement)) {
    const auto variable = variables().find(name);
    if (variable == variables().end()) continue;
    spend(extent_of(variable->second).items);
    for (const Object& leaf : leaves_of(variable->second))
      std::ranges::copy(bytes_of(leaf).pieces, std::back_inserter(bytes.pieces));
  }
  return bytes;
}

void Evaluator::execute(const Statement& statement) {
  using Kind = Statement::Kind;
  const Descent descent(*this);
  at(statement.at);
  switch (statement.kind) {
    case Kind::assign: return execute_assignment(statement);
    case Kind::repeat: return execute_repeat(statement);
    case Kind::scan: return execute_scan(statement);
    case Kind::counted:
    case Kind::for_each: return execute_range(statement);
    case Kind::branch: return execute_branch(statement);
    case Kind::loop: return execute_while(statement);
    case Kind::assertion:
    case Kind::print: return execute_probe(statement);
  }
}

void Evaluator::execute_assignment(const Statement& statement) {
  const bool is_call =
      statement.values.size() == 1 && statement.values[0].kind == Expression::Kind::call;
  Objects values = is_call ? call(statement.values[0]) : evaluate_all(statement.values);
  at(statement.at);
  if (is_call) {
    for (const Object& value : values) spend(extent_of(value).items);
  }
  if (values.size() != statement.targets.size()) {
    throw InputError(fmt::format("{} for {}", counted(values.size(), "value"),
                                 counted(statement.targets.size(), "variable")));
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    assign(statement.targets[i], std::move(values[i]));
}

void Evaluator::assign(const Expression& target, Object value) {
  const std::string& variable = syntax::assigned_name(target);
  if (const std::optional<Place> place = place_in_ram(target)) {
    at(target.at);
    if (target.kind == Expression::Kind::name)
      return place->first.write(builders_, value, variable);
    return tables_.write(*place, value);
  }
  const std::vector<Selector> selectors = selectors_of(target);
  if (selectors.empty()) variables().try_emplace(variable);
  Object unknown;
  const auto local = variables().find(variable);
  Object* place = local != variables().end() ? &local->second : &unknown;
  std::string path = variable;
  std::vector<Aggregate*> enclosing;
  for (auto selector = selectors.begin(); selector != selectors.end(); ++selector) {
    const std::string& field = selector->part->text;
    const bool is_last = selector + 1 == selectors.end();
    at(selector->part->at);
    if (const auto* pair = place->as<Fp2>();
        pair != nullptr && is_last && selector->is_member() && (field == "re" || field == "im")) {
      const Fp part = *conform(builders_, value, {Type::Kind::fp}).as<Fp>();
      value = {field == "re" ? Fp2{part, pair->im} : Fp2{pair->re, part}};
      break;
    }
    Aggregate& whole = aggregate_at(*place, *selector, path);
    if (selector->index.as<Uint>() != nullptr) {
      value = with_item_replaced(*place, {selector, selectors.end()}, value, variable);
      break;
    }
    const Declaration* structure = whole.structure();
    const unsigned index = structure != nullptr ? field_index(*structure, field)
                                                : known_index(*selector, whole.items().size());
    if (structure != nullptr && is_last)
      value = conform(builders_, value, struct_type(*structure).parts[index]);
    path = part_name(path, structure, index);
    enclosing.push_back(&whole);
    place = &whole.items_to_change()[index];
  }
  at(target.at);
  name_parts(value, path);
  const Extent before = extent_of(*place);
  Extent after = extent_of(value);
  *place = std::move(value);
  for (Aggregate* aggregate : std::views::reverse(enclosing)) {
    aggregate->replaced(before, after);
    ++after.depth;
  }
}

/// The steps from a target's variable down to the part that is meant.
std::vector<Evaluator::Selector> Evaluator::selectors_of(const Expression& target) {
  if (target.kind == Expression::Kind::name) return {};
  std::vector<Selector> selectors = selectors_of(target.operands[0]);
  selectors.push_back(selector_of(target));
  return selectors;
}

/// The array or struct that the selector needs `whole` to be.
Aggregate& Evaluator::aggregate_at(Object& whole, const Selector& selector,
                                   const std::string& path) {
  if (whole.as<Unassigned>() != nullptr)
    throw InputError(fmt::format("'{}' must be assigned whole before a part of it is", path));
  auto* aggregate = std::get_if<Aggregate>(&whole.value);
  if (aggregate != nullptr && whole.is_array() != selector.is_member()) return *aggregate;
  throw InputError(
      fmt::format("'{}' is not {}", path, selector.is_member() ? "a struct" : "an array"));
}

void Evaluator::name_parts(const Object& value, const std::string& name) {
  if (!has_leaf(value, [](const Object& leaf) { return leaf.as<mpz_class>() == nullptr; })) return;
  for_each_leaf(value, name, [&](const Object& leaf, const std::string& path) {
    if (const auto* real = leaf.as<Fp>()) builders_.code.add_name(real->node, path);
    if (const auto* pair = leaf.as<Fp2>()) {
      builders_.code.add_name(pair->re.node, path + ".re");
      builders_.code.add_name(pair->im.node, path + ".im");
    }
    if (const auto* number = leaf.as<Uint>(); number != nullptr && !number->constant)
      builders_.code.name_number(number->bytes.offset, path);
    if (const auto* bit = leaf.as<Bit>(); bit != nullptr && bit->word != ir::none) {
      const std::string marked = path + (bit->inverted ? inverted_bit_mark : bit_mark);
      builders_.code.add_name(bit->word, marked);
      if (bit->identity == builders_.bytes.context.flag) builders_.code.name_flag(marked);
    }
  });
}

}  // namespace isovp

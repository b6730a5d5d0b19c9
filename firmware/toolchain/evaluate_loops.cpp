#include <fmt/core.h>

#include "firmware/toolchain/evaluator.hpp"
#include "models/types/error.hpp"

namespace isovp {
namespace {

constexpr std::uint64_t max_repeats = 1'000'000'000'000;

void collect_assigned(const std::vector<syntax::Statement>& statements,
                      std::set<std::string>& names) {
  for (const syntax::Statement& statement : statements) {
    for (const syntax::Expression& target : statement.targets) {
      const syntax::Expression* root = &target;
      while (!root->operands.empty()) root = &root->operands.front();
      names.insert(root->text);
    }
    collect_assigned(statement.body, names);
    collect_assigned(statement.otherwise, names);
  }
}

}  // namespace

void Evaluator::execute_repeat(const Statement& statement) {
  const std::uint64_t count = bounded(statement.values[0], max_repeats, "the count");
  if (count > 1 && !builders_.code.is_ghost()) return build_loop(statement, count, std::nullopt);
  for (std::uint64_t run = 0; run < count; ++run) {
    spend(1);
    execute(statement.body);
  }
}

void Evaluator::execute_scan(const Statement& statement) {
  const Expression& source = statement.values[0];
  at(source.at);
  if (source.kind != Expression::Kind::call || source.operands.size() != 2 ||
      (source.text != "bits" && source.text != "changes")) {
    throw InputError("expected bits(BYTES, COUNT) or changes(BYTES, COUNT)");
  }
  const ByteString bytes = bytes_argument(source, 0);
  const std::uint64_t count = bounded(source.operands[1], 8ULL * bytes.size(), "the count of bits");
  if (count == 0) return;
  at(statement.at);
  const unsigned first_bit = 8 * builders_.bytes.contiguous(bytes).offset;
  builders_.bytes.release_flag();
  builders_.code.emit({.opcode = Opcode::seek, .operand = first_bit});
  build_loop(statement, count, source.text == "bits" ? Opcode::next_bit : Opcode::next_change);
}

/// The body becomes a procedure, and the variables that it assigns travel in storage.
void Evaluator::build_loop(const Statement& statement, std::uint64_t count,
                           std::optional<Opcode> next_bit) {
  at(statement.at);
  const Variables before = variables();
  const ir::ProcedureId owner = builders_.code.current();
  ByteBuilder::Context outer = builders_.bytes.context;

  std::set<std::string> assigned;
  collect_assigned(statement.body, assigned);
  std::map<std::string, Type> types;
  for (const auto& [name, value] : before) {
    if (assigned.contains(name) && value.as<Unassigned>() == nullptr && name != statement.name) {
      types.emplace(name, value.type().at_run_time());
    }
  }

  // The body may widen a variable, as from 1 to an fp2. Then it is built again for the wider type.
  Carried carried;
  Variables after;
  ir::ProcedureId body = ir::none;
  for (bool widened = true; widened;) {
    carried.clear();
    for (const auto& [name, type] : types)
      carried.emplace(name, Storage::allocate(builders_, type, {.owner = owner}));
    body = builders_.code.open(frames_.back().routine->name + ".loop");
    variables() = before;
    builders_.bytes.context = outer;
    if (!outer.flag_is_pinned) builders_.bytes.context.flag = 0;
    if (next_bit) {
      builders_.code.emit({.opcode = *next_bit});
      variables()[statement.name] = {builders_.bytes.pin_flag()};
    }
    for (const auto& [name, storage] : carried) variables()[name] = storage.read(builders_);
    execute(statement.body);
    at(statement.at);
    variables().erase(statement.name);
    widened = widen(types);
    if (!widened) after = end_iteration(before, carried, owner);
    builders_.code.close();
  }

  if (builders_.code.sets_flag(body)) outer.flag = 0;
  builders_.bytes.context = outer;
  for (const auto& [name, type] : types) carried.at(name).write(builders_, before.at(name));
  builders_.code.emit_call(body, count);
  for (const auto& [name, storage] : carried) after[name] = storage.read(builders_);
  variables() = std::move(after);
}

bool Evaluator::widen(std::map<std::string, Type>& types) {
  bool widened = false;
  for (auto& [name, type] : types) {
    const Type found = variables().at(name).type().at_run_time();
    try {
      const Type joined = join(type, found);
      widened = widened || joined != type;
      type = joined;
    } catch (const InputError&) {
      throw InputError(
          fmt::format("this loop changes '{}' from {} to {}", name, type.name(), found.name()));
    }
  }
  return widened;
}

/// Stores what the next iteration needs, and adds to `carried` what the body leaves behind.
/// Returns the variables that need no storage.
Evaluator::Variables Evaluator::end_iteration(const Variables& before, Carried& carried,
                                              ir::ProcedureId owner) {
  const Carried travelling = carried;
  const auto detached = [&](const Object& leaf) -> Object {
    const auto* bytes = leaf.as<ByteString>();
    const bool is_overwritten =
        bytes != nullptr && std::ranges::any_of(travelling, [&](auto& entry) {
          return bytes->overlaps(entry.second.bytes());
        });
    return is_overwritten ? Object{builders_.bytes.duplicate(*bytes)} : leaf;
  };

  Variables after = before;
  Variables to_store;
  for (const auto& [name, value] : variables()) {
    const bool existed = before.contains(name) && before.at(name).as<Unassigned>() == nullptr;
    if (value.as<Unassigned>() != nullptr || (existed && !travelling.contains(name))) continue;
    const Type type = value.type();
    if (type.contains(Type::Kind::bit)) continue;
    if (!existed && field_parts(value).empty()) {
      after[name] = map_leaves(value, detached);
      continue;
    }
    if (!existed)
      carried.emplace(name, Storage::allocate(builders_, type.at_run_time(), {.owner = owner}));
    to_store[name] = map_leaves(value, detached);
  }
  for (const auto& [name, value] : to_store) carried.at(name).write(builders_, value);
  return after;
}

}  // namespace isovp

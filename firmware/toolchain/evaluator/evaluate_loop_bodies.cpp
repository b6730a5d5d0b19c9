#include <fmt/format.h>

#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

bool has_bit(const Object& object) {
  return has_leaf(object, [](const Object& leaf) { return leaf.as<Bit>() != nullptr; });
}

/// Whether the variable holds a bit, or did so until a loop assigned it.
bool is_or_was_bit(const Object& object) {
  const auto* lost = object.as<Unassigned>();
  return has_bit(object) || (lost != nullptr && lost->cause == Unassigned::Cause::was_bit);
}

/// Storage needs a value in every part of a result that is still being filled in.
Object filled(const Object& object) {
  return map_leaves(object, [](const Object& leaf) {
    return leaf.as<Unassigned>() != nullptr ? Object{mpz_class(0)} : leaf;
  });
}

Type width_of(const Object& leaf) {
  return leaf.as<Fp2>() != nullptr ? leaf.type() : Type{Type::Kind::fp};
}

/// `stored`, with each leaf narrowed to its type in `widths`. Leaves that are unassigned in `model`
/// stay so. All items of a stored array have room for the widest of them.
Object read_back(const Object& stored, const Object& model, const std::vector<Type>& widths) {
  const std::vector<Object> models = leaves_of(model);
  std::size_t index = 0;
  return map_leaves(stored, [&](const Object& leaf) -> Object {
    const Type& type = widths[index];
    if (const Object& model_leaf = models[index++]; model_leaf.as<Unassigned>() != nullptr)
      return model_leaf;
    const auto* pair = leaf.as<Fp2>();
    if (pair == nullptr) return leaf;
    return type.kind == Type::Kind::fp2 ? Object{*pair, type.fp2_through} : Object{pair->re};
  });
}

/// The width of each leaf of a carried variable after the loop. `entering` is null if the count of
/// passes is known.
std::vector<Type> final_widths(const LoopWidths& widths, const Object* entering,
                               const Object& leaving) {
  std::vector<Type> result;
  const std::vector<Object> first = entering != nullptr ? leaves_of(*entering) : leaves_of(leaving);
  for (const Object& leaf : leaves_of(leaving)) {
    if (entering == nullptr) {
      result.push_back(widths.in_last_pass(width_of(leaf)));
      continue;
    }
    Type width = width_of(first[result.size()]);
    for (const Type& later : widths.in_each_pass(width_of(leaf))) width = join_paths(width, later);
    result.push_back(width);
  }
  return result;
}

}  // namespace

Evaluator::Width Evaluator::width_class(const Object& leaf) {
  if (leaf.as<Fp2>() == nullptr) return Width::fp;
  return leaf.fp2_through.empty() ? Width::fp2 : Width::varies;
}

/// Whether any of it is assigned, and the machine can keep all of it.
bool Evaluator::can_be_carried(const Object& object) const {
  return has_leaf(object, [](const Object& leaf) { return leaf.as<Unassigned>() == nullptr; }) &&
         (builders_.has_branches || !has_bit(object));
}

void Evaluator::spend_on_variables() {
  for (const auto& [name, value] : variables()) spend(extent_of(value).items);
}

/// The body becomes a procedure, and the variables that it assigns are carried in storage. Returns
/// false, having emitted nothing, if the loop needs the bit pointer and the body moves it.
bool Evaluator::build_loop(const Statement& statement, const Loop& loop) {
  at(statement.at);
  ir::Builder& code = builders_.code;
  const Variables outside = variables();
  Variables before = outside;
  CarriedVariables carried_variables = find_carried(statement, before);
  const ir::ProcedureId owner = code.current();
  const ByteBuilder::Context outer = builders_.bytes.context;
  const unsigned first_source = width_sources_;
  const std::size_t first_use = fp2_uses_.size();
  const auto* known_passes = std::get_if<std::uint64_t>(&loop.passes);

  // The body may widen a variable, as from 1 to an fp2. Then it is built again for the wider type.
  CarriedStorage carried;
  ir::Action action;
  std::optional<Bit> goes_on;
  for (;;) {
    const ByteBuilder::Mark bytes_before = builders_.bytes.mark();
    const std::size_t instances_before = instances_.size();
    spend_on_variables();
    carried.clear();
    for (const auto& [name, variable] : carried_variables)
      carried.emplace(name, Storage::allocate(builders_, variable.type, {.owner = owner}));
    action.callee = code.open(frames_.back().routine->name + ".loop");
    variables() = before;
    goes_on = build_pass(statement, loop, carried_variables, carried);
    const bool loses_pointer = loop.first_bit && code.seeks(action.callee);
    if (!widen(carried_variables, before) && !loses_pointer) break;

    code.close();
    builders_.bytes.discard_since(bytes_before, instances_.size() > instances_before);
    builders_.bytes.context = outer;
    width_sources_ = first_source;
    fp2_uses_.resize(first_use);
    variables() = outside;
    if (loses_pointer) return false;
  }
  Variables after = end_iteration(before, carried, owner, known_passes == nullptr);
  if (goes_on) action.again = builders_.bits.jump_if(*goes_on);
  code.close();

  const LoopWidths widths = follow_widths(carried_variables, before, first_source,
                                          known_passes != nullptr ? *known_passes : max_passes);
  judge_fp2_uses(widths, first_use);
  width_sources_ = first_source;

  builders_.bytes.context = outer;
  for (const auto& [name, variable] : carried_variables)
    carried.at(name).write(builders_, filled(before.at(name)), name);
  emit_loop(loop, action);
  for (const auto& [name, storage] : carried) {
    const Object* entering = known_passes != nullptr ? nullptr : &before.at(name);
    const Object& leaving = variables().at(name);
    after[name] = read_back(storage.read(builders_), entering != nullptr ? *entering : leaving,
                            final_widths(widths, entering, leaving));
  }
  std::erase_if(after, [&](const auto& variable) {
    return !outside.contains(variable.first) && variable.second.is_untouched();
  });
  variables() = std::move(after);
  return true;
}

/// Builds the body up to its stores. Of a `while`, it returns whether another pass follows.
std::optional<Bit> Evaluator::build_pass(const Statement& statement, const Loop& loop,
                                         const CarriedVariables& carried_variables,
                                         const CarriedStorage& carried) {
  if (!builders_.bytes.context.flag_is_pinned) builders_.bytes.context.flag = 0;
  if (loop.next_value) name_parts(variables()[statement.name] = loop.next_value(), statement.name);
  begin_iteration(carried_variables, carried);
  execute(statement.body);
  variables().erase(statement.name);
  std::optional<Bit> goes_on;
  if (std::holds_alternative<Bit>(loop.passes)) {
    goes_on = *conform(builders_, truth_of(statement.values[0]), {Type::Kind::bit}).as<Bit>();
    // The stores may overwrite the bytes that such a bit is loaded from.
    if (!goes_on->recipe.empty()) goes_on = builders_.bits.detached(*goes_on);
  }
  at(statement.at);
  return goes_on;
}

void Evaluator::emit_loop(const Loop& loop, ir::Action action) {
  if (loop.first_bit) builders_.bytes.seek(*loop.first_bit);
  if (const auto* passes = std::get_if<std::uint64_t>(&loop.passes)) {
    if (builders_.code.sets_flag(action.callee)) builders_.bytes.context.flag = 0;
    return builders_.code.emit_call(action.callee, *passes);
  }
  if (const auto* count = std::get_if<Uint>(&loop.passes)) {
    builders_.uints.load(*count);
    action.word.opcode = Opcode::call_times;
  } else {
    action.word.opcode = builders_.bits.jump_if(!std::get<Bit>(loop.passes));
  }
  builders_.bits.emit_control(action, builders_.bytes.context);
}

/// The variables that have a value and that the body assigns. It leaves the others that the body
/// assigns in `before` as unassigned.
Evaluator::CarriedVariables Evaluator::find_carried(const Statement& loop, Variables& before) {
  CarriedVariables carried_variables;
  for (const std::string& name : assigned_in(loop)) {
    if (name == loop.name || is_ram(name)) continue;
    // A variable that the body brings in hides a constant of its name from the body's first line
    // on.
    Object& value = before[name];
    if (has_bit(value) && !builders_.has_branches) value = {Unassigned{Unassigned::Cause::was_bit}};
    if (!can_be_carried(value)) continue;
    CarriedVariable& variable = carried_variables[name] = {storage_type(name, value), {}};
    for (const Object& leaf : leaves_of(value)) variable.widths.push_back(width_class(leaf));
  }
  return carried_variables;
}

/// The type in which a loop keeps a variable, parts of which may be integers or unassigned.
Type Evaluator::storage_type(const std::string& name, const Object& value) {
  Type type = filled(value).type();
  if (!type.contains(Type::Kind::integer)) return type;
  Type* item = &type;
  while (item->kind == Type::Kind::array) item = &item->parts.front();
  if (item->structure != nullptr && builders_.has_branches) *item = struct_type(*item->structure);
  return type.at_run_time(integer_kind(name));
}

/// Loads the carried variables, and numbers each leaf whose width varies as a source of width.
void Evaluator::begin_iteration(const CarriedVariables& carried_variables,
                                const CarriedStorage& carried) {
  for (const auto& [name, variable] : carried_variables) {
    std::vector<Type> widths;
    for (const Width width : variable.widths) {
      widths.push_back({width == Width::fp ? Type::Kind::fp : Type::Kind::fp2});
      if (width == Width::varies) widths.back().fp2_through = {width_sources_++};
    }
    Object& value = variables().at(name);
    value = read_back(carried.at(name).read(builders_), value, widths);
  }
}

/// Makes room for what the body has assigned. Returns whether there was too little.
bool Evaluator::widen(CarriedVariables& carried_variables, const Variables& before) {
  bool widened = false;
  for (auto& [name, variable] : carried_variables) {
    const Object& value = variables().at(name);
    const Type found = filled(value).type();
    if (value.as<Unassigned>() == nullptr && !have_common_type(variable.type, found)) {
      throw InputError(fmt::format("this loop changes '{}' from {} to {}", name,
                                   variable.type.name(), found.at_run_time().name()));
    }
    const Objects entering = leaves_of(before.at(name));
    const Objects leaving = leaves_of(value);
    for (std::size_t leaf = 0; leaf < entering.size(); ++leaf) {
      if (leaving.size() != entering.size() ||
          (entering[leaf].as<Unassigned>() == nullptr && leaving[leaf].as<Unassigned>() != nullptr))
        throw InputError(fmt::format("this loop changes the type of '{}' on some path", name));
      Width& width = variable.widths[leaf];
      if (width == Width::varies || width == width_class(leaving[leaf])) continue;
      width = Width::varies;
      widened = true;
    }
    const Type joined = join(variable.type, found);
    widened |= joined.name() != variable.type.name();
    variable.type = joined;
  }
  return widened;
}

/// Call it at the end of the body.
LoopWidths Evaluator::follow_widths(const CarriedVariables& carried_variables,
                                    const Variables& before, unsigned first_source,
                                    std::uint64_t count) {
  LoopWidths::Widths initial;
  LoopWidths::Widths final;
  for (const auto& [name, variable] : carried_variables) {
    const Objects entering = leaves_of(before.at(name));
    const Objects leaving = leaves_of(variables().at(name));
    for (std::size_t leaf = 0; leaf < entering.size(); ++leaf) {
      if (variable.widths[leaf] != Width::varies) continue;
      initial.push_back(width_of(entering[leaf]));
      final.push_back(width_of(leaving[leaf]));
    }
  }
  return {first_source, std::move(initial), final, count, [&](std::uint64_t work) { spend(work); }};
}

void Evaluator::note_fp2_uses(const Type& type, const Expression& call) {
  if (type.fp2_through == WidthSources{run_time_width}) {
    at(call.at);
    throw InputError(fmt::format(
        "'{}' treats an fp and an fp2 differently, and which this is depends on the path taken at "
        "run time; widen the fp with fp2(x, 0)",
        call.text));
  }
  if (!type.fp2_through.empty()) fp2_uses_.push_back({type, &call});
  for (const Type& part : type.parts) note_fp2_uses(part, call);
}

/// Refuses the uses from `first` on that would meet an fp in some pass. Those for which that is up
/// to an enclosing loop stay in the list.
void Evaluator::judge_fp2_uses(const LoopWidths& widths, std::size_t first) {
  const std::vector<Fp2Use> uses(fp2_uses_.begin() + std::ptrdiff_t(first), fp2_uses_.end());
  fp2_uses_.resize(first);
  for (const auto& [type, call] : uses) {
    for (const Type& width : widths.in_each_pass(type)) {
      spend(1 + type.fp2_through.size());
      note_fp2_uses(width, *call);
      if (width.kind == Type::Kind::fp2) continue;
      at(call->at);
      throw InputError(fmt::format(
          "'{}' treats an fp and an fp2 differently, and `repeat` carries a variable here that is "
          "now one and now the other; widen it with fp2(x, 0) before the loop, or unroll with "
          "`for`",
          call->text));
    }
  }
}

/// Stores what the next iteration needs, and adds to `carried` what the body leaves behind.
/// Returns the variables that need no storage.
Evaluator::Variables Evaluator::end_iteration(const Variables& before, CarriedStorage& carried,
                                              ir::ProcedureId owner, bool may_be_skipped) {
  const CarriedStorage carried_between_passes = carried;
  const auto detached = [&](const Object& leaf) -> Object {
    const bool is_overwritten = std::ranges::any_of(carried_between_passes, [&](auto& entry) {
      return bytes_of(leaf).overlaps(entry.second.bytes());
    });
    return is_overwritten ? duplicate_leaf(builders_, leaf) : leaf;
  };

  Variables after = before;
  Variables to_store;
  for (const auto& [name, value] : variables()) {
    const bool existed = before.contains(name) && can_be_carried(before.at(name));
    const bool was_blank = before.contains(name) && before.at(name).as<Unassigned>() != nullptr;
    if (was_blank && !builders_.has_branches && is_or_was_bit(value))
      after[name] = {Unassigned{Unassigned::Cause::was_bit}};
    if (was_blank && value.as<Unassigned>() != nullptr) after[name] = value;
    if (!can_be_carried(value) || (existed && !carried_between_passes.contains(name))) continue;
    if (!existed && may_be_skipped) {
      if (was_blank) after[name] = {Unassigned{Unassigned::Cause::some_paths}};
    } else if (!existed && field_parts(value).empty() && !has_bit(value)) {
      after[name] = map_leaves(value, detached);
    } else {
      if (!existed)
        carried.emplace(name,
                        Storage::allocate(builders_, storage_type(name, value), {.owner = owner}));
      to_store[name] = map_leaves(filled(value), detached);
    }
  }
  for (const auto& [name, value] : to_store) carried.at(name).write(builders_, value, name);
  return after;
}

}  // namespace isovp

#include "firmware/toolchain/evaluator/objects.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Sums a measure over the leaves. It saturates, so that a huge type is refused and not misread.
std::uint64_t total(const Type& type, std::uint64_t (Type::*measure)() const) {
  constexpr std::uint64_t huge = std::uint64_t{1} << 31;
  std::uint64_t sum = 0;
  for (const Type& part : type.parts) sum += (part.*measure)();
  return std::min(huge, sum * type.length.value_or(1));
}

}  // namespace

std::string Type::name() const {
  std::string lengths;
  const Type* base = this;
  for (; base->kind == Type::Kind::array; base = &base->parts.front()) {
    lengths += base->length ? fmt::format("[{}]", *base->length) : "[]";
  }
  if (base->kind == Type::Kind::structure) return base->structure->name + lengths;
  if (base->kind == Type::Kind::bytes)
    return (base->length ? fmt::format("bytes[{}]", *base->length) : "bytes[]") + lengths;
  return std::array{"int", "uint", "fp", "fp2", "bit"}.at(static_cast<unsigned>(base->kind)) +
         lengths;
}

bool Type::contains(Type::Kind leaf) const {
  return kind == leaf ||
         std::ranges::any_of(parts, [&](const Type& type) { return type.contains(leaf); });
}

bool Type::is_sized() const {
  return (length || (kind != Type::Kind::bytes && kind != Type::Kind::array)) &&
         std::ranges::all_of(parts, &Type::is_sized);
}

unsigned Type::part_count() const {
  return kind == Type::Kind::array ? *length : static_cast<unsigned>(parts.size());
}

std::uint64_t Type::ram_words() const {
  if (kind == Type::Kind::bit) return 1;
  if (kind == Type::Kind::fp || kind == Type::Kind::fp2) return kind == Type::Kind::fp ? 1 : 2;
  return total(*this, &Type::ram_words);
}

std::uint64_t Type::buffer_bytes() const {
  if (kind == Type::Kind::uint) return number_bytes;
  return kind == Type::Kind::bytes ? *length : total(*this, &Type::buffer_bytes);
}

Type Type::at_run_time(Kind integers) const {
  Type widened = *this;
  if (kind == Type::Kind::integer) widened.kind = integers;
  for (Type& type : widened.parts) type = type.at_run_time(integers);
  return widened;
}

bool have_common_type(const Type& a, const Type& b) {
  using enum Type::Kind;
  const auto [lower, higher] = std::minmax(a.kind, b.kind);
  if (higher <= fp2 || (lower == integer && higher == bit)) return true;
  return a.kind == b.kind && a.length == b.length && a.structure == b.structure &&
         std::ranges::equal(a.parts, b.parts, have_common_type);
}

Type join(const Type& a, const Type& b) {
  if (a.kind == Type::Kind::fp2 && b.kind == Type::Kind::fp2) {
    Type joined{Type::Kind::fp2};
    if (!a.fp2_through.empty() && !b.fp2_through.empty())
      std::ranges::set_union(a.fp2_through, b.fp2_through, std::back_inserter(joined.fp2_through));
    return joined;
  }
  if (!a.parts.empty() && a.kind == b.kind && a.length == b.length && a.structure == b.structure) {
    Type joined = a;
    for (std::size_t i = 0; i < a.parts.size(); ++i) joined.parts[i] = join(a.parts[i], b.parts[i]);
    return joined;
  }
  if (have_common_type(a, b)) return a.kind < b.kind ? b : a;
  throw InputError(fmt::format("{} and {} have no common type", a.name(), b.name()));
}

Type join_paths(const Type& a, const Type& b) {
  Type joined = join(a, b);
  if (joined.kind == Type::Kind::array) joined.parts = {join_paths(a.parts[0], b.parts[0])};
  if (joined.kind != Type::Kind::fp2 || a == b) return joined;
  // The result is certainly an fp2 only through sources that both paths share.
  WidthSources sure;
  if (a.kind == b.kind) {
    const WidthSources& of_a = a.fp2_through.empty() ? b.fp2_through : a.fp2_through;
    const WidthSources& of_b = b.fp2_through.empty() ? a.fp2_through : b.fp2_through;
    std::ranges::set_intersection(of_a, of_b, std::back_inserter(sure));
  }
  if (sure.empty() || sure.front() != run_time_width) sure.insert(sure.begin(), run_time_width);
  joined.fp2_through = sure;
  return joined;
}

void Extent::add(const Extent& part, std::uint64_t count) {
  items += count * part.items;
  depth = std::max(depth, part.depth + 1);
}

void Extent::require_modest() const {
  constexpr unsigned deepest = 200;
  constexpr std::uint64_t most = 1 << 20;
  if (items <= most && depth <= deepest) return;
  throw InputError(
      fmt::format("an array may have {} items and nest {} deep at most", most, deepest));
}

Extent extent_of(const Object& object) {
  constexpr unsigned limbs_per_item = 4;
  if (const auto* aggregate = object.as<Aggregate>()) return aggregate->extent();
  if (const auto* number = object.as<mpz_class>())
    return {1 + mpz_size(number->get_mpz_t()) / limbs_per_item};
  const auto* bytes = object.as<ByteString>();
  return {1 + (bytes != nullptr ? bytes->pieces.size() / limbs_per_item : 0)};
}

Extent extent_of(const Type& type) {
  Extent extent;
  for (const Type& part : type.parts)
    extent.add(extent_of(part), std::max(type.length.value_or(1), 1U));
  extent.require_modest();
  return extent;
}

Aggregate::Aggregate(std::vector<Object> items, const syntax::Declaration* structure)
    : items_(std::make_shared<std::vector<Object>>(std::move(items))), structure_(structure) {
  for (const Object& item : *items_) extent_.add(extent_of(item));
  extent_.require_modest();
}

void Aggregate::replaced(const Extent& before, const Extent& after) {
  extent_.items -= before.items;
  extent_.add(after);
  extent_.require_modest();
}

std::vector<Object>& Aggregate::items_to_change() {
  if (items_.use_count() > 1) items_ = std::make_shared<std::vector<Object>>(*items_);
  return *items_;
}

Type Object::type() const {
  if (as<mpz_class>() != nullptr) return {Type::Kind::integer};
  if (as<Uint>() != nullptr) return {Type::Kind::uint};
  if (as<OpenBytes>() != nullptr)
    throw InputError("a slice of a run-time length can only end the input of shake256");
  if (as<Fp>() != nullptr) return {Type::Kind::fp};
  if (as<Fp2>() != nullptr) return {.kind = Type::Kind::fp2, .fp2_through = fp2_through};
  if (as<Bit>() != nullptr) return {Type::Kind::bit};
  if (const auto* bytes = as<ByteString>()) return {Type::Kind::bytes, bytes->size()};
  const auto* aggregate = as<Aggregate>();
  if (aggregate == nullptr) {
    throw InputError(is_untouched() ? "this value, or a part of it, was never assigned"
                                    : "this value, or a part of it, lacks on some paths");
  }

  const std::vector<Object>& items = aggregate->items();
  if (aggregate->structure() != nullptr) {
    Type result{.kind = Type::Kind::structure, .structure = aggregate->structure()};
    for (const Object& item : items) result.parts.push_back(item.type());
    return result;
  }
  Type element = items.empty() ? Type{Type::Kind::integer} : items.front().type();
  for (std::size_t i = 1; i < items.size(); ++i) element = join(element, items[i].type());
  return {Type::Kind::array, static_cast<unsigned>(items.size()), {element}};
}

std::string Unassigned::complaint(const std::string& name) const {
  switch (cause) {
    case Cause::not_yet: break;
    case Cause::was_bit:
      return fmt::format(
          "'{0}' is a bit that a `repeat` assigns, and the machine keeps no bit from one pass to "
          "the next, or past the loop; carry select({0}, 1, 0) instead, or unroll with `for`",
          name);
    case Cause::some_paths:
      return fmt::format("'{}' has a value only on some paths; assign it before the branch or loop",
                         name);
    case Cause::two_types:
      return fmt::format("the arms of a branch give '{}' types that have no common one", name);
  }
  return fmt::format("'{}' is used before it is assigned", name);
}

static std::optional<unsigned> find_field(const syntax::Declaration& structure,
                                          const std::string& name) {
  const auto found = std::ranges::find(structure.inputs, name, &syntax::Field::name);
  if (found == structure.inputs.end()) return std::nullopt;
  return static_cast<unsigned>(found - structure.inputs.begin());
}

std::optional<Type::Kind> innermost_kind(const Object& object, FieldPath fields) {
  if (object.as<Unassigned>() != nullptr || object.as<OpenBytes>() != nullptr) return std::nullopt;
  const auto* aggregate = object.as<Aggregate>();
  if (aggregate == nullptr) return object.type().kind;
  const std::vector<Object>& items = aggregate->items();
  if (object.is_array())
    return items.empty() ? Type::Kind::integer : innermost_kind(items[0], fields);
  if (fields.empty()) return Type::Kind::structure;
  const std::optional<unsigned> index = find_field(*aggregate->structure(), fields.front());
  return index ? innermost_kind(items[*index], fields.subspan(1)) : std::nullopt;
}

std::optional<Type::Kind> innermost_kind(const Type& type, FieldPath fields) {
  if (type.kind == Type::Kind::array) return innermost_kind(type.parts.front(), fields);
  if (type.structure == nullptr || fields.empty()) return type.kind;
  const std::optional<unsigned> index = find_field(*type.structure, fields.front());
  return index ? innermost_kind(type.parts[*index], fields.subspan(1)) : std::nullopt;
}

unsigned field_index(const syntax::Declaration& structure, const std::string& name) {
  if (const std::optional<unsigned> index = find_field(structure, name)) return *index;
  std::vector<std::string> names;
  names.reserve(structure.inputs.size());
  for (const syntax::Field& field : structure.inputs) names.push_back(field.name);
  throw InputError(
      fmt::format("{} has no field '{}'{}", structure.name, name, suggestion(name, names)));
}

std::string part_name(const std::string& whole, const syntax::Declaration* structure,
                      std::size_t index) {
  return structure != nullptr ? whole + "." + structure->inputs[index].name
                              : fmt::format("{}[{}]", whole, index);
}

void for_each_leaf(const Object& object, const std::string& name,
                   const std::function<void(const Object&, const std::string&)>& visit) {
  const auto* aggregate = object.as<Aggregate>();
  if (aggregate == nullptr) return visit(object, name);
  for (std::size_t i = 0; i < aggregate->items().size(); ++i) {
    for_each_leaf(aggregate->items()[i], part_name(name, aggregate->structure(), i), visit);
  }
}

std::vector<Object> leaves_of(const Object& object) {
  const auto* aggregate = object.as<Aggregate>();
  if (aggregate == nullptr) return {object};
  std::vector<Object> leaves;
  for (const Object& item : aggregate->items())
    std::ranges::move(leaves_of(item), std::back_inserter(leaves));
  return leaves;
}

bool has_leaf(const Object& object, const std::function<bool(const Object&)>& holds) {
  const auto* aggregate = object.as<Aggregate>();
  if (aggregate == nullptr) return holds(object);
  return std::ranges::any_of(aggregate->items(),
                             [&](const Object& item) { return has_leaf(item, holds); });
}

ByteString bytes_of(const Object& leaf) {
  if (const auto* bytes = leaf.as<ByteString>()) return *bytes;
  ByteString bytes;
  if (const auto* number = leaf.as<Uint>(); number != nullptr && !number->constant)
    bytes.pieces.push_back(number->bytes);
  if (const auto* open = leaf.as<OpenBytes>()) {
    bytes = open->head;
    bytes.pieces.push_back(open->tail);
    bytes.append(bytes_of({open->length}));
  }
  if (const auto* bit = leaf.as<Bit>()) {
    for (const Word& word : bit->recipe) {
      if (word.opcode == Opcode::seek) bytes.pieces.push_back({word.operand / 8, 1});
      if (word.opcode == Opcode::cursor || word.opcode == Opcode::compare)
        bytes.pieces.push_back({word.operand, bit->recipe.back().count});
    }
  }
  return bytes;
}

Object map_leaves(const Object& object, const std::function<Object(const Object&)>& replace) {
  const auto* aggregate = object.as<Aggregate>();
  if (aggregate == nullptr) return replace(object);
  std::vector<Object> items;
  items.reserve(aggregate->items().size());
  for (const Object& item : aggregate->items()) items.push_back(map_leaves(item, replace));
  return {Aggregate(std::move(items), aggregate->structure())};
}

std::vector<Fp> field_parts(const Object& object) {
  if (const auto* real = object.as<Fp>()) return {*real};
  if (const auto* pair = object.as<Fp2>()) return {pair->re, pair->im};
  std::vector<Fp> parts;
  if (const auto* aggregate = object.as<Aggregate>()) {
    for (const Object& item : aggregate->items())
      std::ranges::copy(field_parts(item), std::back_inserter(parts));
  }
  return parts;
}

}  // namespace isovp

#include "firmware/toolchain/evaluator/evaluator.hpp"

#include <ranges>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr unsigned max_depth = 4000;

constexpr unsigned max_length = 1 << 20;

}  // namespace

Evaluator::Descent::Descent(Evaluator& evaluator) : depth_(evaluator.depth_) {
  evaluator.spend(1);
  if (depth_ == max_depth)
    throw InputError("calls nest too deeply; does a recursion lack its end?");
  ++depth_;
}

Evaluator::Evaluator(const Modules& modules, const Machine& machine, Scheduler& scheduler,
                     const CompileOptions& options)
    : modules_(modules),
      machine_(machine),
      scheduler_(scheduler),
      options_(options),
      builders_(machine),
      tables_(builders_, machine.design.ram_words),
      input_pool_(builders_.code.add_slots(machine.design.ram_words, {.rewritten = false})),
      output_pool_(builders_.code.add_slots(machine.design.ram_words, {})) {
  for (const Declaration& declaration : modules.declarations(0)) {
    if (declaration.kind == Declaration::Kind::option) apply_option(declaration);
  }
  find_overridden_constants();
}

/// A name means what it does in the main file, so a const there hides one of an import.
void Evaluator::find_overridden_constants() {
  for (const auto& [name, value] : machine_.design.constants) {
    const Declaration* found = modules_.find(name, 0, Modules::Reach::everywhere);
    if (found != nullptr && found->kind == Declaration::Kind::constant) {
      overrides_.emplace(found, mpz_class(value));
      continue;
    }
    std::vector<std::string> known;
    for (unsigned file = 0; file < modules_.file_count(); ++file) {
      for (const Declaration& declaration : modules_.declarations(file)) {
        if (declaration.kind == Declaration::Kind::constant) known.push_back(declaration.name);
      }
    }
    throw InputError(fmt::format("const.{0} is set, but {1} has no const '{0}'{2}", name,
                                 modules_.source(0).name(), did_you_mean(name, known)));
  }
}

void Evaluator::require_3_mod_4(std::string_view feature, std::string_view reason) const {
  if (machine_.prime.value % 4 == 3) return;
  throw InputError(fmt::format("{} needs a prime that is 3 mod 4, {}; {} is 1 mod 4", feature,
                               reason, machine_.prime.name));
}

void Evaluator::apply_option(const Declaration& option) {
  static const std::vector<std::string> methods = {"karatsuba", "schoolbook", "cheapest"};
  if (option.name != "products") {
    throw InputError(modules_.diagnostic(
        option.at,
        fmt::format("unknown option '{}'{}", option.name, suggestion(option.name, {"products"}))));
  }
  const std::string& text = option.value->text;
  const auto method = std::ranges::find(methods, text);
  if (method == methods.end()) {
    throw InputError(modules_.diagnostic(
        option.value->at, fmt::format("unknown method '{}'{}", text, suggestion(text, methods))));
  }
  builders_.field.set_products(static_cast<FieldBuilder::Products>(method - methods.begin()));
}

void Evaluator::add_entry(const Declaration& routine) {
  try {
    build_entries(routine);
  } catch (const RuleError& error) {
    throw RuleError(error.rule, locate(error.what()));
  } catch (const InputError& error) {
    throw InputError(locate(error.what()));
  } catch (const CheckError& error) {
    throw CheckError(locate(error.what()));
  }
}

void Evaluator::at(Location location) {
  where_ = location;
  builders_.code.set_origin({location.file, location.line});
}

void Evaluator::spend(std::uint64_t work) {
  work_ += work;
  if (work_ <= options_.max_steps) return;
  throw InputError(fmt::format("compiling takes more than {} steps; does a loop lack its end?",
                               options_.max_steps));
}

Diagnostic Evaluator::locate(const std::string& message) const {
  constexpr unsigned most_callers = 6;
  Diagnostic place = modules_.diagnostic(where_, message);
  for (const Frame& frame :
       frames_ | std::views::drop(1) | std::views::reverse | std::views::take(most_callers)) {
    place.text +=
        fmt::format("\n  in {}, reached from {}:{}", frame.routine->name,
                    modules_.source(frame.called_from.file).name(), frame.called_from.line);
  }
  return place;
}

const syntax::Declaration* Evaluator::find(const std::string& name, Modules::Reach reach) const {
  return modules_.find(name, frames_.back().routine->at.file, reach);
}

void Evaluator::fail_unknown(std::string_view what, const std::string& name,
                             std::vector<std::string> known) const {
  throw InputError(modules_.unknown(what, name, frames_.back().routine->at.file, std::move(known)));
}

Object Evaluator::global(const Expression& name) {
  const Declaration* declaration = find(name.text, Modules::Reach::imports);
  if (declaration != nullptr && declaration->kind == Declaration::Kind::constant)
    return constant(*declaration);
  if (declaration != nullptr && declaration->kind == Declaration::Kind::parameter) {
    if (!constants_.contains(declaration)) constants_.emplace(declaration, parameter(*declaration));
    return constants_.at(declaration);
  }
  if (name.text == "P") return {builders_.field.prime()};
  if (name.text == "FP_BYTES") return {mpz_class(builders_.fp_bytes())};
  if (name.text == "ROM_WORDS") return {mpz_class(machine_.design.rom_words)};
  if (name.text == "RAM_WORDS") return {mpz_class(machine_.design.ram_words)};
  if (name.text == "BUFFER_BYTES") return {mpz_class(machine_.design.buffer_bytes)};
  std::vector<std::string> known = syntax::builtin_constants;
  for (const auto& [variable, value] : variables()) known.push_back(variable);
  fail_unknown("variable", name.text, known);
}

Object Evaluator::constant(const Declaration& declaration) {
  const auto [place, is_new] = constants_.try_emplace(&declaration);
  Object& value = place->second;
  if (!is_new && value.as<Unassigned>() != nullptr) {
    throw InputError(fmt::format("'{}' is defined in terms of itself", declaration.name));
  }
  if (!is_new) return value;

  frames_.push_back({&declaration, where_});
  fold(declaration.name, [&] { value = evaluate(*declaration.value); });
  if (const auto override = overrides_.find(&declaration); override != overrides_.end()) {
    at(declaration.at);
    if (value.as<mpz_class>() == nullptr) {
      throw InputError(fmt::format("const.{} is set, but only an integer can be; this is {}",
                                   declaration.name, value.type().name()));
    }
    value = {override->second};
  }
  if (value.type().contains(Type::Kind::bytes) || !is_constant(value)) {
    at(declaration.at);
    throw InputError("a const must be known at compile time");
  }
  at(frames_.back().called_from);
  frames_.pop_back();
  return value;
}

bool Evaluator::is_constant(const Object& value) const {
  const auto is_known = [&](Fp part) { return builders_.field.known(part) != nullptr; };
  return std::ranges::all_of(field_parts(value), is_known) &&
         !has_leaf(value, [](const Object& leaf) {
           return leaf.as<Bit>() != nullptr || !bytes_of(leaf).pieces.empty();
         });
}

Object Evaluator::parameter(const Declaration& declaration) {
  const std::optional<Parameter> given =
      options_.parameters ? options_.parameters(declaration.name) : std::nullopt;
  if (!given) {
    throw InputError(fmt::format("the parameter '{}' has no value for {}", declaration.name,
                                 machine_.prime.name));
  }
  if (const auto* number = std::get_if<mpz_class>(&*given)) return {*number};
  const auto& numbers = std::get<std::vector<mpz_class>>(*given);
  Objects items;
  items.reserve(numbers.size());
  for (const mpz_class& number : numbers) items.push_back({number});
  return {Aggregate(std::move(items))};
}

bool Evaluator::is_ram(const std::string& name) {
  if (variables().contains(name)) return false;
  const Declaration* declaration = find(name, Modules::Reach::imports);
  return declaration != nullptr && declaration->kind == Declaration::Kind::ram;
}

const Storage& Evaluator::ram(const Declaration& declaration) {
  if (const auto known = rams_.find(&declaration); known != rams_.end()) return known->second;
  frames_.push_back({&declaration, where_});
  const syntax::TypeName& written = declaration.inputs.front().type;
  const Type type = resolve(written);
  if (type.contains(Type::Kind::bytes)) throw InputError("`ram` holds field values, not bytes");
  // Its uints lie among the kernels' bytes, which all entries share.
  build_apart("", [&] {
    rams_.emplace(&declaration,
                  Storage::allocate(builders_, type, {.is_public = written.is_public}));
  });
  const Storage& storage = rams_.at(&declaration);
  std::ranges::copy(storage.bytes().pieces,
                    std::back_inserter(builders_.code.program().public_bytes));
  storage.name(builders_, declaration.name);
  at(frames_.back().called_from);
  frames_.pop_back();
  return storage;
}

Type Evaluator::resolve(const syntax::TypeName& name) {
  using Kind = Type::Kind;
  static const std::map<std::string, Type::Kind> plain = {
      {"int", Kind::integer}, {"fp", Kind::fp},       {"fp2", Kind::fp2},
      {"bit", Kind::bit},     {"bytes", Kind::bytes}, {"scalar", Kind::bytes}};
  std::vector<std::optional<unsigned>> lengths;
  lengths.reserve(name.lengths.size());
  for (const std::optional<Expression>& length : name.lengths) {
    lengths.push_back(length ? std::optional(static_cast<unsigned>(
                                   within(integer(*length), max_length, "a length")))
                             : std::nullopt);
  }
  at(name.at);

  Type type{Kind::structure};
  const Declaration* declaration = nullptr;
  if (const auto found = plain.find(name.name); found != plain.end()) {
    type.kind = found->second;
    if (type.kind == Kind::fp2) require_3_mod_4("fp2", "or F_p(i) is no field");
  } else if (declaration = find(name.name, Modules::Reach::imports);
             declaration != nullptr && declaration->kind == Declaration::Kind::structure) {
    type = struct_type(*declaration);
  } else if (name.name == "uint") {
    builders_.require_branches("uint");
    type.kind = Kind::uint;
  } else {
    fail_unknown("type", name.name, syntax::builtin_types);
  }
  if (type.kind == Kind::bytes && !lengths.empty()) {
    type.length = lengths.front();
    if (type.length && name.name == "scalar") {
      type.scalar_bits = *type.length;
      type.length = (type.scalar_bits + 7) / 8;
    }
    lengths.erase(lengths.begin());
  }
  for (const std::optional<unsigned>& length : std::views::reverse(lengths))
    type = {Kind::array, length, {type}};
  spend(extent_of(type).items);
  return type;
}

const Type& Evaluator::struct_type(const Declaration& declaration) {
  if (const auto known = structs_.find(&declaration); known != structs_.end()) return known->second;
  const Descent descent(*this);
  if (std::ranges::count(frames_, &declaration, &Frame::routine) != 0) {
    throw InputError(fmt::format("'{}' contains itself", declaration.name));
  }
  frames_.push_back({&declaration, where_});
  Type type{.kind = Type::Kind::structure, .structure = &declaration};
  for (const syntax::Field& field : declaration.inputs) {
    const Type& part = type.parts.emplace_back(resolve(field.type));
    if (part.contains(Type::Kind::integer) || !part.is_sized() || field.type.name == "scalar" ||
        (part.contains(Type::Kind::bit) && !builders_.has_branches)) {
      throw InputError(fmt::format("a struct holds field values{} and `bytes`, of known lengths",
                                   builders_.has_branches ? ", uints, bits" : ""));
    }
    if (field.type.is_public)
      throw InputError("`public` goes before the type of a whole input, result or `ram` variable");
  }
  extent_of(type).require_modest();
  at(frames_.back().called_from);
  frames_.pop_back();
  return structs_.emplace(&declaration, type).first->second;
}

}  // namespace isovp

#include "firmware/toolchain/evaluator/operators.hpp"

#include <bit>

#include <fmt/format.h>

#include "firmware/toolchain/evaluator/equality.hpp"
#include "firmware/toolchain/syntax/integer_operators.hpp"
#include "models/design/prime.hpp"
#include "models/support/error.hpp"

namespace isovp {
namespace {

using syntax::Operator;

template <typename Element>
Object on_elements(Builders& builders, Operator op, const Object& a, const Object& b,
                   Type::Kind kind) {
  FieldBuilder& field = builders.field;
  const Element x = *conform(builders, a, {kind}).as<Element>();
  const Element y = *conform(builders, b, {kind}).as<Element>();
  if (op == Operator::multiply) return {field.mul(x, y)};
  return {op == Operator::add ? field.add(x, y) : field.sub(x, y)};
}

Object on_field(Builders& builders, Operator op, const Object& a, const Object& b) {
  if (a.as<Fp2>() == nullptr && b.as<Fp2>() == nullptr)
    return on_elements<Fp>(builders, op, a, b, Type::Kind::fp);
  Object result = on_elements<Fp2>(builders, op, a, b, Type::Kind::fp2);
  result.fp2_through = join(a.type(), b.type()).fp2_through;
  return result;
}

Object field_power(Builders& builders, const Object& base, const mpz_class& exponent) {
  Object result = conform(builders, {mpz_class(1)}, base.type());
  for (auto bit = bits_of(syntax::not_negative(exponent)); bit-- > 0;) {
    result = on_field(builders, Operator::multiply, result, result);
    if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0)
      result = on_field(builders, Operator::multiply, result, base);
  }
  return result;
}

std::optional<Object> joined(const Object& a, const Object& b) {
  if (a.is_array() && b.is_array()) {
    std::vector<Object> items = a.as<Aggregate>()->items();
    std::ranges::copy(b.as<Aggregate>()->items(), std::back_inserter(items));
    return Object{Aggregate(std::move(items))};
  }
  if (a.as<ByteString>() == nullptr) return std::nullopt;
  ByteString head = *a.as<ByteString>();
  if (const auto* open = b.as<OpenBytes>()) {
    head.append(open->head);
    return Object{OpenBytes{head, open->tail, open->length}};
  }
  if (b.as<ByteString>() == nullptr) return std::nullopt;
  head.append(*b.as<ByteString>());
  return Object{head};
}

}  // namespace

bool are_uints(const Object& a, const Object& b) {
  if (a.as<Uint>() == nullptr) return b.as<Uint>() != nullptr && a.as<mpz_class>() != nullptr;
  return b.as<Uint>() != nullptr || b.as<mpz_class>() != nullptr;
}

std::optional<Object> apply_to_uints(Builders& builders, Operator op, const Uint& a,
                                     const Uint& b) {
  UintBuilder& uints = builders.uints;
  const bool by_power_of_two = b.constant && std::has_single_bit(*b.constant);
  switch (op) {
    case Operator::equal: return Object{!uints.unequal(a, b)};
    case Operator::unequal: return Object{uints.unequal(a, b)};
    case Operator::less: return Object{uints.less(a, b)};
    case Operator::at_most: return Object{!uints.less(b, a)};
    case Operator::greater: return Object{uints.less(b, a)};
    case Operator::at_least: return Object{!uints.less(a, b)};
    case Operator::bit_and: return Object{uints.mask(a, b)};
    case Operator::add: return Object{uints.add(a, b)};
    case Operator::subtract: return Object{uints.subtract(a, b)};
    case Operator::multiply:
      if (b.constant) return Object{uints.multiply(a, *b.constant)};
      if (a.constant) return Object{uints.multiply(b, *a.constant)};
      break;
    case Operator::shift_left:
      if (b.constant) return Object{uints.shift(Opcode::shift_left, a, *b.constant)};
      break;
    case Operator::shift_right:
      if (b.constant) return Object{uints.shift(Opcode::shift_right, a, *b.constant)};
      break;
    case Operator::divide:
      if (by_power_of_two)
        return Object{uints.shift(Opcode::shift_right, a, std::countr_zero(*b.constant))};
      break;
    case Operator::remainder:
      if (by_power_of_two) return Object{uints.mask(a, Uint::of(*b.constant - 1))};
      break;
    default: break;
  }
  return std::nullopt;
}

Object apply_unary(Builders& builders, Operator op, const std::string& symbol, const Object& a) {
  if (const auto* number = a.as<Uint>()) {
    return *apply_to_uints(builders, op == Operator::negate ? Operator::subtract : Operator::equal,
                           Uint::of(0), *number);
  }
  if (op == Operator::negate && a.type().kind <= Type::Kind::fp2) {
    return apply_binary(builders, Operator::subtract, symbol, {mpz_class(0)}, a);
  }
  if (const auto* integer = a.as<mpz_class>()) return {mpz_class(*integer == 0 ? 1 : 0)};
  if (const auto* bit = a.as<Bit>(); bit != nullptr && op == Operator::logical_not) return {!*bit};
  throw InputError(fmt::format("'{}' does not apply to {}", symbol, a.type().name()));
}

Object apply_binary(Builders& builders, Operator op, const std::string& symbol, const Object& a,
                    const Object& b) {
  if (a.as<mpz_class>() != nullptr && b.as<mpz_class>() != nullptr) {
    if (auto result = syntax::on_integers(op, *a.as<mpz_class>(), *b.as<mpz_class>()))
      return {std::move(*result)};
  } else if (op == Operator::concatenate) {
    if (auto result = joined(a, b)) return std::move(*result);
  } else if (op == Operator::equal || op == Operator::unequal) {
    const Object truth = are_equal(builders, a, b);
    return op == Operator::equal ? truth : apply_unary(builders, Operator::logical_not, "", truth);
  } else if (const Type::Kind kind = std::max(a.type().kind, b.type().kind);
             kind == Type::Kind::fp || kind == Type::Kind::fp2) {
    if (op == Operator::add || op == Operator::subtract || op == Operator::multiply) {
      return on_field(builders, op, a, b);
    }
    if (op == Operator::power && b.as<mpz_class>() != nullptr)
      return field_power(builders, a, *b.as<mpz_class>());
    if (op >= Operator::less && op <= Operator::at_least)
      throw InputError("field values have no order; they compare by == and != alone");
    if (op == Operator::divide) throw InputError("field values have no '/'; multiply by inv(...)");
  }
  throw InputError(
      fmt::format("'{}' does not apply to {} and {}", symbol, a.type().name(), b.type().name()));
}

}  // namespace isovp

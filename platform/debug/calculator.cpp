#include "platform/debug/calculator.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "firmware/toolchain/syntax/integer_operators.hpp"
#include "models/reference/fp2.hpp"
#include "models/reference/integers.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

using syntax::Expression;
using syntax::Operator;
using Sort = Quantity::Kind;

const std::vector<std::string> functions = {"fp2", "int", "inv", "is_square", "to_bytes"};

Quantity truth(bool holds) { return {.re = holds ? 1 : 0}; }

const mpz_class& integer_of(const Quantity& value, std::string_view user) {
  if (value.kind == Sort::integer) return value.re;
  throw InputError(fmt::format("{} takes an integer or a bit; int(x) makes one", user));
}

Fp2Element field_element(const mpz_class& prime, const Quantity& value) {
  if (value.kind == Sort::bytes) throw InputError("bytes are no number; int(x) makes one");
  return {prime, {.re = value.re, .im = value.im}};
}

Quantity quantity_of(Sort kind, const Fp2Element& element) {
  return {std::max(kind, Sort::fp), element.re(), element.im()};
}

Fp2Element raised(const mpz_class& prime, Fp2Element base, const mpz_class& exponent) {
  Fp2Element result = base.constant(1);
  if (exponent < 0) base = result / base;
  // x^(p^2) is x, so a huge exponent need take no longer than one below p^2.
  mpz_class rest = exponent == 0 ? mpz_class(0) : (abs(exponent) - 1) % (prime * prime - 1) + 1;
  for (; rest != 0; rest >>= 1, base = square(base)) {
    if (rest % 2 != 0) result = result * base;
  }
  return result;
}

}  // namespace

ShownValue Quantity::shown(std::string name) const {
  if (kind == Kind::bytes) return {std::move(name), {hex_text(bytes)}, "", ShownValue::Kind::bytes};
  if (kind == Kind::fp2) return {std::move(name), {hex_text(re), hex_text(im)}, ""};
  if (kind == Kind::integer && abs(re) <= UINT32_MAX)
    return {std::move(name), {re.get_str()}, "", ShownValue::Kind::number};
  return {std::move(name), {(re < 0 ? "-" : "") + hex_text(abs(re))}, ""};
}

std::vector<Expression> Calculator::parse(std::string_view text) const try {
  std::vector<Expression> expressions = syntax::parse_expressions(Source("", text));
  for (const Expression& expression : expressions) require_known_names(expression);
  return expressions;
} catch (const InputError& error) {
  if (error.diagnostics.empty()) throw;
  throw InputError(error.diagnostics.front().message);
}

void Calculator::require_known_names(const Expression& expression) const {
  const std::string& name = expression.text;
  if (expression.kind == Expression::Kind::name && name != "P") views_.require_known(name);
  if (expression.kind == Expression::Kind::call && std::ranges::count(functions, name) == 0)
    throw InputError(fmt::format("unknown function '{}'{}", name, suggestion(name, functions)));
  for (const Expression& operand : expression.operands) require_known_names(operand);
}

std::string Calculator::path(const Expression& expression, const Moment& now) const {
  using enum Expression::Kind;
  if (expression.kind == name)
    return expression.text == "P" && !views_.has("P", now) ? "" : expression.text;
  if (expression.kind != member && expression.kind != index) return "";
  const std::string whole = path(expression.operands[0], now);
  if (whole.empty() || views_.names_bytes(whole)) return "";
  if (expression.kind == member) return whole + "." + expression.text;
  return fmt::format("{}[{}]", whole,
                     integer_of(evaluate(expression.operands[1], now), "an index").get_str());
}

Quantity Calculator::look_up(const std::string& name, const Moment& now) const {
  const std::vector<ShownValue> values = views_.values(name, now);
  const ShownValue& value = values.front();
  if (values.size() > 1 || (value.name != name && !name.starts_with('$'))) {
    throw InputError(
        fmt::format("{} has several parts; compute with one, such as {}", name, value.name));
  }
  if (value.kind == ShownValue::Kind::bytes)
    return {.kind = Sort::bytes, .bytes = parse_hex_bytes(value.parts[0], name)};
  if (std::ranges::count(value.parts, "") != 0) throw NoValueYet(name + " has no value yet");
  const mpz_class first = parse_integer(value.parts[0]).value();
  if (value.parts.size() == 2) return {Sort::fp2, first, parse_integer(value.parts[1]).value()};
  return {value.kind == ShownValue::Kind::element ? Sort::fp : Sort::integer, first};
}

Quantity Calculator::evaluate(const Expression& expression, const Moment& now) const {
  if (const std::string name = path(expression, now); !name.empty()) return look_up(name, now);
  switch (expression.kind) {
    using enum Expression::Kind;
    case number: return {.re = expression.number};
    case name: return {.re = prime_};
    case text: return {.kind = Sort::bytes, .bytes = parse_hex_bytes(expression.text, "a text")};
    case call: return this->call(expression, now);
    case binary: return this->binary(expression, now);
    case member:
    case index:
    case slice: return part(expression, now);
    case unary: break;
    default: throw InputError("the debugger computes with no arrays");
  }
  if (expression.op == Operator::logical_not) return truth(!is_true(expression.operands[0], now));
  const Quantity value = evaluate(expression.operands[0], now);
  if (value.kind == Sort::integer) return {.re = -value.re};
  return quantity_of(value.kind, -1 * field_element(prime_, value));
}

bool Calculator::is_true(const Expression& expression, const Moment& now) const {
  const Quantity value = evaluate(expression, now);
  if (value.kind == Sort::integer) return value.re != 0;
  throw InputError("a condition is a bit or an integer; compare this value with == or !=");
}

Quantity Calculator::part(const Expression& expression, const Moment& now) const {
  const Quantity whole = evaluate(expression.operands[0], now);
  if (expression.kind == Expression::Kind::member) {
    if (whole.kind != Sort::fp2 || (expression.text != "re" && expression.text != "im"))
      throw InputError(fmt::format("this value has no part '{}'", expression.text));
    return {Sort::fp, expression.text == "re" ? whole.re : whole.im};
  }
  if (whole.kind != Sort::bytes) throw InputError("this value has no elements");
  const bool is_slice = expression.kind == Expression::Kind::slice;
  const mpz_class from = integer_of(evaluate(expression.operands[1], now), "an index");
  const mpz_class to =
      is_slice ? integer_of(evaluate(expression.operands[2], now), "an index") : from + 1;
  if (from < 0 || to < from || to > whole.bytes.size())
    throw InputError(fmt::format("the index leaves the {}", counted(whole.bytes.size(), "byte")));
  if (!is_slice) return {.re = whole.bytes[from.get_ui()]};
  return {.kind = Sort::bytes,
          .bytes = {whole.bytes.begin() + from.get_si(), whole.bytes.begin() + to.get_si()}};
}

Quantity Calculator::call(const Expression& expression, const Moment& now) const {
  const std::string& name = expression.text;
  const std::size_t count = name == "fp2" ? 2 : 1;
  if (expression.operands.size() != count)
    throw InputError(fmt::format("{} takes {}", name, counted(count, "argument")));
  const Quantity first = evaluate(expression.operands[0], now);
  if (name == "int") {
    if (first.kind == Sort::fp2) throw InputError("int takes one part of an fp2, such as z.re");
    return {.re = first.kind == Sort::bytes ? from_little_endian(first.bytes) : first.re};
  }
  const Fp2Element x = field_element(prime_, first);
  if (name == "inv") return quantity_of(first.kind, x.constant(1) / x);
  if (name == "is_square")
    return truth(x.is_square_in_fp(first.kind == Sort::fp2 ? x.norm() : x.re()));
  if (name == "to_bytes") {
    const std::size_t length = (bits_of(prime_) + 7) / 8;
    return {.kind = Sort::bytes,
            .bytes = to_little_endian(x.re() + (x.im() << 8 * length),
                                      first.kind == Sort::fp2 ? 2 * length : length)};
  }
  const Fp2Element i(prime_, {.re = 0, .im = 1});
  return quantity_of(Sort::fp2,
                     x + i * field_element(prime_, evaluate(expression.operands[1], now)));
}

Quantity Calculator::binary(const Expression& expression, const Moment& now) const {
  const Operator op = expression.op;
  const auto holds = [&](unsigned side) { return is_true(expression.operands[side], now); };
  if (op == Operator::logical_and) return truth(holds(0) && holds(1));
  if (op == Operator::logical_or) return truth(holds(0) || holds(1));

  Quantity a = evaluate(expression.operands[0], now);
  const Quantity b = evaluate(expression.operands[1], now);
  const bool are_bytes = a.kind == Sort::bytes && b.kind == Sort::bytes;
  const Sort kind = std::max(a.kind, b.kind);
  const auto element = [&](const Quantity& value) { return field_element(prime_, value); };
  if (op == Operator::equal || op == Operator::unequal) {
    const bool are_equal = are_bytes               ? a.bytes == b.bytes
                           : kind == Sort::integer ? a.re == b.re
                                                   : element(a) == element(b);
    return truth(are_equal == (op == Operator::equal));
  }
  if (op == Operator::concatenate) {
    if (!are_bytes) throw InputError("++ joins bytes");
    a.bytes.insert(a.bytes.end(), b.bytes.begin(), b.bytes.end());
    return a;
  }
  if (kind != Sort::integer) {
    if (op == Operator::add) return quantity_of(kind, element(a) + element(b));
    if (op == Operator::subtract) return quantity_of(kind, element(a) - element(b));
    if (op == Operator::multiply) return quantity_of(kind, element(a) * element(b));
    if (op == Operator::divide) return quantity_of(kind, element(a) / element(b));
    if (op == Operator::power)
      return quantity_of(kind, raised(prime_, element(a), integer_of(b, "an exponent")));
  }
  const std::optional<mpz_class> result =
      syntax::on_integers(op, integer_of(a, expression.text), integer_of(b, expression.text));
  if (!result) throw InputError(fmt::format("{} takes no integers", expression.text));
  return {.re = *result};
}

}  // namespace isovp

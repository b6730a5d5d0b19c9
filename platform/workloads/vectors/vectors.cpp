#include "platform/workloads/vectors/vectors.hpp"

#include <array>

#include <fmt/format.h>

#include "firmware/toolchain/compiler.hpp"
#include "models/design/representation.hpp"
#include "models/reference/integers.hpp"
#include "models/reference/sike_parameters.hpp"
#include "models/support/error_list.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::string_view program_text = R"(
entry add(a: fp, b: fp) -> (r: fp, plain: bytes[FP_BYTES]) { r, plain = a + b, to_bytes(a + b) }
entry sub(a: fp, b: fp) -> (r: fp, plain: bytes[FP_BYTES]) { r, plain = a - b, to_bytes(a - b) }
entry mul(a: fp, b: fp) -> (r: fp, plain: bytes[FP_BYTES]) { r, plain = a * b, to_bytes(a * b) }
)";

mpz_class hex_number(std::string_view text) {
  const std::optional<mpz_class> number = parse_hex_integer(text);
  if (!number) throw InputError(fmt::format("'{}' is not a hex number", text));
  return *number;
}

Value parse_digits(const std::vector<std::string_view>& digits, const Representation& shape,
                   const Machine& machine) {
  if (digits.size() != shape.digits) {
    throw InputError(fmt::format("an operand has {} digits, where {} has {}; is --prime right?",
                                 digits.size(), machine.prime.name, shape.digits));
  }
  Value value;
  for (unsigned i = 0; i < shape.digits; ++i) {
    const mpz_class digit = hex_number(digits[i]);
    if (digit > to_integer(shape.radix)) {
      throw InputError(
          fmt::format("digit {} of an operand is above the radix of {}", i, machine.prime.name));
    }
    shape.set_digit(value, i, to_digit(digit));
  }
  const std::string breach = invariant_breach(shape, value);
  if (!breach.empty()) throw InputError("an operand is no field element: " + breach);
  return value;
}

/// Digits are always those of radix R, so that one file serves every design. A machine of another
/// form gets the element that they spell.
Value parse_operand(const std::string& text, const Machine& machine) {
  const Representation& own = machine.representation;
  const std::vector<std::string_view> digits = split(text, ',');
  if (digits.size() == 1) return to_digits(own, hex_number(text));
  if (own.form == Form::radix) return parse_digits(digits, own, machine);
  const Representation written = radix_representation({machine.prime.name, modulus(own)},
                                                      static_cast<unsigned>(digits.size()));
  return to_digits(own, from_digits(written, parse_digits(digits, written, machine)));
}

/// The words of a line. Spaces beside a comma do not part them.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  for (const std::string_view word : split_words(line.substr(0, line.find('#')))) {
    if (words.empty() || !(words.back().ends_with(',') || word.starts_with(',')))
      words.emplace_back();
    words.back() += word;
  }
  return words;
}

const std::vector<std::string> vector_ops = {"add", "sub", "mul"};
constexpr std::size_t vector_words = 4;

/// Whether a line is the rest of a vector that was wrapped.
bool is_wrapped_rest(const std::vector<std::string>& words) {
  return !words.empty() && words.size() < vector_words &&
         std::ranges::count(vector_ops, lower_case(words[0])) == 0 &&
         words[0].find_first_not_of("0123456789abcdefABCDEFxX,") == std::string::npos;
}

/// The words of the lines from `first` to `last`. A break may lie between words or inside one, and
/// only one way to read the breaks can give a whole vector.
std::vector<std::string> unwrapped_words(const Source& source, unsigned first, unsigned last) {
  std::array<std::string, 3> readings;
  for (unsigned number = first; number <= last; ++number) {
    const std::string_view line = source.line(number).substr(0, source.line(number).find('#'));
    readings[0].append(line).append(" ");
    readings[1] += line;
    readings[2] += trim(line);
  }
  for (const std::string& reading : readings) {
    std::vector<std::string> words = words_of(reading);
    if (words.size() == vector_words || first == last) return words;
  }
  throw InputError(fmt::format(
      "this vector goes on to line {}, and it is not clear where its numbers end", last));
}

Vector parse_vector(unsigned line, const std::vector<std::string>& words, const Machine& machine) {
  const std::string op = lower_case(words[0]);
  if (std::ranges::count(vector_ops, op) == 0)
    throw InputError(fmt::format("unknown operation '{}'{}", words[0], suggestion(op, vector_ops)));
  if (words.size() != vector_words)
    throw InputError(
        fmt::format("expected `op a b expected`, found {}", counted(words.size(), "word")));
  return {line, op, parse_operand(words[1], machine), parse_operand(words[2], machine),
          hex_number(words[3])};
}

}  // namespace

std::string prime_named_in(const Source& source) {
  std::string heading;
  for (unsigned line = 1; line <= source.line_count() && words_of(source.line(line)).empty();
       ++line) {
    heading += lower_case(source.line(line));
  }
  std::vector<std::string> named = prime_names();
  std::erase_if(named, [&](const auto& name) { return heading.find(name) == std::string::npos; });
  const auto is_sike = [](const std::string& name) { return parse_prime(name).is_sike(); };
  if (std::ranges::any_of(named, is_sike)) std::erase_if(named, std::not_fn(is_sike));
  return named.size() == 1 ? named.front() : "";
}

std::vector<Vector> parse_vectors(const Source& source, const Machine& machine) {
  std::vector<Vector> vectors;
  ErrorList errors;
  for (unsigned line = 1; line <= source.line_count(); ++line) {
    if (words_of(source.line(line)).empty()) continue;
    const unsigned first = line;
    while (is_wrapped_rest(words_of(source.line(line + 1)))) ++line;
    try {
      vectors.push_back(parse_vector(first, unwrapped_words(source, first, line), machine));
    } catch (const InputError& error) {
      errors.add(source.diagnostic(first, error.what()));
    }
  }
  errors.throw_if_any();
  if (vectors.empty()) throw InputError(source.name() + " holds no vectors");
  return vectors;
}

Image vector_program(const Machine& machine) {
  return compile({"<vectors>", program_text}, machine);
}

std::string run_vector(Simulation& simulation, const Vector& vector) try {
  const PortData outputs = simulation
                               .run(simulation.image().entry(vector.op),
                                    {{"a", {{vector.a}, {}}}, {"b", {{vector.b}, {}}}})
                               .outputs;
  const std::string breach =
      invariant_breach(simulation.machine().representation, outputs.at("r").words.front());
  if (!breach.empty()) return "the result is no field element: " + breach;
  const mpz_class actual = from_little_endian(outputs.at("plain").bytes);
  if (actual == vector.expected) return "";
  return fmt::format("{} gave {}, and the file expects {}", vector.op, hex_text(actual),
                     hex_text(vector.expected));
} catch (const CheckError& error) {
  return error.what();
}

}  // namespace isovp

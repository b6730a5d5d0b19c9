#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "firmware/toolchain/syntax/tokens.hpp"

/// The syntax tree of a .uc file. docs/language.md describes the language.
namespace isovp::syntax {

enum class Operator : std::uint8_t {
  logical_or,
  logical_and,
  logical_not,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  concatenate,
  bit_and,
  shift_left,
  shift_right,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  negate,
  power,
};

struct Expression {
  enum class Kind : std::uint8_t {
    number,
    text,
    name,
    unary,
    binary,
    call,           ///< text(operands...)
    index,          ///< operands[0][operands[1]]
    slice,          ///< operands[0][operands[1]..operands[2]]
    member,         ///< operands[0].text
    array,          ///< [operands...]
    comprehension,  ///< [operands[0] for text in operands[1]..operands[2]]
  };

  Kind kind;
  Location at;
  std::string text{};
  std::vector<Expression> operands{};
  Operator op = Operator::add;
  mpz_class number{};
  unsigned height = 1;
};

struct Statement {
  enum class Kind : std::uint8_t {
    assign,     ///< targets = values; without targets, a bare call
    repeat,     ///< repeat values[0] { body }
    scan,       ///< repeat name in bits(bytes, count) { body }
    counted,    ///< repeat name in values[0]..values[1] { body }
    for_each,   ///< for name in values[0]..values[1] { body }
    loop,       ///< while values[0] { body }
    branch,     ///< if values[0] { body } else { otherwise }
    assertion,  ///< assert values[0], "name"
    print,      ///< print values...
  };

  Kind kind;
  Location at;
  std::string name{};
  std::vector<Expression> targets{};
  std::vector<Expression> values{};
  std::vector<Statement> body{};
  std::vector<Statement> otherwise{};
};

/// Such as fp2[3] or bytes[]. A missing length takes that of the value.
struct TypeName {
  Location at;
  std::string name;
  std::vector<std::optional<Expression>> lengths;
  bool is_public = false;
};

struct Field {
  Location at;
  std::string name;
  TypeName type;
  std::vector<Expression> range{};  ///< The bounds in `name in a..b`, whose type is int.
};

struct Declaration {
  enum class Kind : std::uint8_t {
    routine,
    kernel,
    entry,
    structure,
    constant,
    ram,
    parameter,
    option
  };

  Kind kind;
  Location at;
  std::string name;
  std::vector<Field> inputs{};  ///< Parameters; a struct's fields; for `ram`, the variable itself.
  std::vector<Field> outputs{};
  std::vector<Statement> body{};
  std::optional<Expression> value{};
  unsigned last_line = 0;

  [[nodiscard]] bool has_body() const { return kind <= Kind::entry; }
};

/// The keyword that begins each kind of declaration.
inline constexpr std::array<std::pair<std::string_view, Declaration::Kind>, 8> declaration_words = {
    {{"routine", Declaration::Kind::routine},
     {"kernel", Declaration::Kind::kernel},
     {"entry", Declaration::Kind::entry},
     {"struct", Declaration::Kind::structure},
     {"const", Declaration::Kind::constant},
     {"ram", Declaration::Kind::ram},
     {"parameter", Declaration::Kind::parameter},
     {"option", Declaration::Kind::option}}};
inline constexpr std::array<std::string_view, 11> reserved_words = {
    "print", "repeat", "for", "in", "while", "if", "else", "assert", "and", "or", "not"};
/// The names that need no declaration, apart from the built-in functions.
inline const std::vector<std::string> builtin_constants = {"P", "FP_BYTES", "RAM_WORDS",
                                                           "ROM_WORDS", "BUFFER_BYTES"};
inline const std::vector<std::string> builtin_types = {"int", "uint",  "fp",    "fp2",
                                                       "bit", "bytes", "scalar"};

inline constexpr std::string_view scan_forms =
    "expected bits(BYTES, COUNT), bits_down(BYTES, COUNT), changes(BYTES, COUNT) or FROM..TO";

/// Whether the head of a scan has one of those forms.
inline bool is_scan_head(const Expression& head) {
  return head.kind == Expression::Kind::call && head.operands.size() == 2 &&
         (head.text == "bits" || head.text == "bits_down" || head.text == "changes");
}

/// The variable that an assignment's target is, or is a part of.
inline const std::string& assigned_name(const Expression& target) {
  return target.operands.empty() ? target.text : assigned_name(target.operands.front());
}

struct Module {
  std::vector<Token> imports;
  std::vector<Declaration> declarations;
  std::size_t tokens = 0;
};

Module parse(const Source& source, unsigned file);

/// For the debugger: one line of expressions between commas, whose names may begin with $.
std::vector<Expression> parse_expressions(const Source& source);

}  // namespace isovp::syntax

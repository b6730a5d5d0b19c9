#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "firmware/toolchain/syntax/syntax.hpp"
#include "models/support/text.hpp"

namespace isovp::syntax {
namespace {

constexpr unsigned max_nesting = 200;
constexpr unsigned max_height = 1000;
constexpr unsigned max_fields = 4096;

struct BinaryOperator {
  std::string_view symbol;
  Operator op;
  int precedence;
};

constexpr int not_precedence = 3;
constexpr int negate_precedence = 10;
constexpr std::array<BinaryOperator, 18> binary_operators = {{
    {"or", Operator::logical_or, 1},
    {"and", Operator::logical_and, 2},
    {"==", Operator::equal, 4},
    {"!=", Operator::unequal, 4},
    {"<", Operator::less, 4},
    {"<=", Operator::at_most, 4},
    {">", Operator::greater, 4},
    {">=", Operator::at_least, 4},
    {"++", Operator::concatenate, 5},
    {"&", Operator::bit_and, 6},
    {"<<", Operator::shift_left, 7},
    {">>", Operator::shift_right, 7},
    {"+", Operator::add, 8},
    {"-", Operator::subtract, 8},
    {"*", Operator::multiply, 9},
    {"/", Operator::divide, 9},
    {"%", Operator::remainder, 9},
    {"^", Operator::power, 11},
}};

class Parser {
 public:
  Parser(const Source& source, unsigned file, TokenStream::Registers registers)
      : tokens_(source, file, registers) {}

  Module module() {
    Module result;
    result.tokens = tokens_.size();
    for (tokens_.skip_line_ends(); !tokens_.at(Token::Kind::file_end); tokens_.skip_line_ends()) {
      tokens_.recovering([&] {
        if (tokens_.accept("import")) {
          result.imports.push_back(name());
        } else {
          result.declarations.push_back(declaration());
        }
        tokens_.expect(Token::Kind::line_end, "the end of the line");
      });
    }
    tokens_.errors().throw_if_any();
    return result;
  }

  std::vector<Expression> lone_expressions() {
    tokens_.errors().throw_if_any();
    std::vector<Expression> result = expressions();
    tokens_.expect(Token::Kind::line_end, "an operator or the end of the line");
    return result;
  }

 private:
  using Kind = Expression::Kind;

  /// Bounds the parser's own recursion.
  class Nested {
   public:
    explicit Nested(Parser& parser) : depth_(parser.depth_) {
      if (depth_ < max_nesting) {
        ++depth_;
        return;
      }
      parser.tokens_.fail(parser.here(), fmt::format("this nests more than {} deep", max_nesting));
    }
    ~Nested() { --depth_; }

   private:
    unsigned& depth_;
  };

  [[nodiscard]] Location here() const { return tokens_.peek().at; }

  const Token& name() {
    if (std::ranges::count(reserved_words, tokens_.peek().text) != 0)
      tokens_.fail_expecting("a name");
    return tokens_.expect(Token::Kind::name, "a name");
  }

  /// Fails if the next word is a near miss of one of these.
  void refuse_mistyped(const std::vector<std::string>& keywords) const {
    const std::string& word = tokens_.peek().text;
    if (const std::string nearest = did_you_mean(word, keywords); !nearest.empty())
      tokens_.fail(here(), fmt::format("unknown keyword '{}'{}", word, nearest));
  }

  /// Reads `item, item, ...` and the closing symbol. A last comma is allowed.
  template <typename Item>
  void list_until(std::string_view close, Item item) {
    while (!tokens_.accept(close)) {
      item();
      if (!tokens_.at(close) && !tokens_.accept(","))
        tokens_.fail_expecting(fmt::format("',' or '{}'", close));
    }
  }

  Declaration declaration() {
    using enum Declaration::Kind;
    const auto* keyword =
        std::ranges::find_if(declaration_words, [&](auto& k) { return tokens_.at(k.first); });
    if (keyword == declaration_words.end()) {
      std::vector<std::string> known = {"import"};
      for (const auto& [word, kind] : declaration_words) known.emplace_back(word);
      refuse_mistyped(known);
      tokens_.fail_expecting(
          "routine, kernel, entry, struct, const, ram, parameter, option or import");
    }
    tokens_.next();
    Declaration result{.kind = keyword->second, .at = here(), .name = tokens_.peek().text};
    if (result.kind == ram) {
      result.inputs.push_back(field());
      return result;
    }
    name();
    if (result.kind == constant || result.kind == option) {
      tokens_.expect("=");
      result.value = expression();
    } else if (result.kind != parameter) {
      result.inputs = fields(result.kind == entry);
    }
    if (result.has_body()) {
      if (tokens_.accept("->")) result.outputs = fields();
      result.body = block();
      result.last_line = here().line;
    }
    return result;
  }

  std::vector<Field> fields(bool may_begin_with_range = false) {
    std::vector<Field> result;
    std::set<std::string> names;
    tokens_.expect("(");
    list_until(")", [&] {
      if (result.size() == max_fields)
        tokens_.fail(here(), fmt::format("a list may have {} names at most", max_fields));
      if (!names.insert(tokens_.peek().text).second) {
        tokens_.fail(here(), fmt::format("'{}' stands twice in this list", tokens_.peek().text));
      }
      const bool has_range = tokens_.peek(1).text == "in";
      if (has_range && !(may_begin_with_range && result.empty()))
        tokens_.fail(here(), "only the first input of an entry can have a range");
      result.push_back(has_range ? ranged_field() : field());
    });
    return result;
  }

  Field ranged_field() {
    Field result{.at = here(), .name = {}, .type = {here(), "int", {}}};
    result.name = loop_variable();
    range(result.range);
    return result;
  }

  Field field() {
    Field result{.at = here(), .name = name().text, .type = {}};
    tokens_.expect(":");
    result.type.is_public = tokens_.peek(1).kind == Token::Kind::name && tokens_.accept("public");
    result.type.at = here();
    result.type.name = tokens_.expect(Token::Kind::name, "a type").text;
    while (tokens_.accept("[")) {
      if (result.type.lengths.size() == max_nesting) tokens_.fail(here(), "too many dimensions");
      result.type.lengths.push_back(tokens_.at("]") ? std::nullopt : std::optional(expression()));
      tokens_.expect("]");
    }
    return result;
  }

  std::vector<Statement> block() {
    const Nested nested(*this);
    tokens_.skip_line_ends();
    const Location opened = here();
    tokens_.expect("{");
    std::vector<Statement> statements;
    for (tokens_.skip_line_ends(); !tokens_.accept("}"); tokens_.skip_line_ends()) {
      if (tokens_.at(Token::Kind::file_end)) tokens_.fail(opened, "this '{' is never closed");
      tokens_.recovering([&] {
        statements.push_back(statement());
        if (!tokens_.at("}")) tokens_.expect(Token::Kind::line_end, "the end of the line");
      });
    }
    return statements;
  }

  Statement statement() {
    using enum Statement::Kind;
    Statement result{.kind = assign, .at = here()};
    if (tokens_.accept("if")) return branch_statement(result.at);
    if (tokens_.accept("print")) {
      result.kind = print;
      result.values = expressions();
      return result;
    }
    if (tokens_.accept("assert")) {
      result.kind = assertion;
      result.values.push_back(expression());
      if (tokens_.accept(","))
        result.name = tokens_.expect(Token::Kind::text, "a message in quotes").text;
      return result;
    }
    if (tokens_.accept("repeat")) {
      result.kind = tokens_.peek(1).text == "in" ? scan : repeat;
      if (result.kind == scan) result.name = loop_variable();
      result.values.push_back(expression());
      if (result.kind == scan && tokens_.accept("..")) {
        result.kind = counted;
        result.values.push_back(expression());
      }
    } else if (tokens_.accept("for")) {
      result.kind = for_each;
      result.name = loop_variable();
      range(result.values);
    } else if (tokens_.accept("while")) {
      result.kind = loop;
      result.values.push_back(expression());
    } else {
      // No assignment or call goes on like this.
      if (const Token& second = tokens_.peek(1);
          second.kind == Token::Kind::name || second.kind == Token::Kind::number ||
          second.kind == Token::Kind::text || second.text == "{")
        refuse_mistyped({"if", "else", "print", "assert", "repeat", "for", "while"});
      return assignment();
    }
    result.body = block();
    return result;
  }

  std::string loop_variable() {
    std::string variable = name().text;
    tokens_.expect("in");
    return variable;
  }

  void range(std::vector<Expression>& bounds) {
    bounds.push_back(expression());
    tokens_.expect("..");
    bounds.push_back(expression());
  }

  Statement branch_statement(Location at) {
    const Nested nested(*this);
    Statement result{.kind = Statement::Kind::branch, .at = at};
    result.values.push_back(expression());
    result.body = block();
    if (tokens_.at(Token::Kind::line_end) && tokens_.peek(1).text == "else") tokens_.next();
    if (tokens_.at(Token::Kind::name)) refuse_mistyped({"else"});
    if (!tokens_.accept("else")) return result;
    if (const Location next = here(); tokens_.accept("if")) {
      result.otherwise.push_back(branch_statement(next));
    } else {
      result.otherwise = block();
    }
    return result;
  }

  Statement assignment() {
    Statement result{.kind = Statement::Kind::assign, .at = here()};
    result.values = expressions();
    if (result.values.size() == 1 && result.values[0].kind == Kind::call && !tokens_.at("="))
      return result;
    tokens_.expect("=");
    result.targets = std::exchange(result.values, expressions());
    for (const Expression& target : result.targets) {
      const Expression* part = &target;
      while (part->kind == Kind::index || part->kind == Kind::member)
        part = &part->operands.front();
      if (part->kind != Kind::name) {
        tokens_.fail(part->at, "only a variable, an element or a field can be assigned");
      }
    }
    return result;
  }

  std::vector<Expression> expressions() {
    std::vector<Expression> result;
    do {
      result.push_back(expression());
    } while (tokens_.accept(","));
    return result;
  }

  /// Bounds the recursion of whoever walks the tree.
  [[nodiscard]] Expression measured(Expression node) const {
    for (const Expression& operand : node.operands)
      node.height = std::max(node.height, operand.height + 1);
    if (node.height > max_height) {
      tokens_.fail(node.at,
                   fmt::format("this expression is more than {} operations deep", max_height));
    }
    return node;
  }

  Expression expression(int least_precedence = 0) {
    const Nested nested(*this);
    Expression left = prefixed();
    for (;;) {
      const auto* found =
          std::ranges::find_if(binary_operators, [&](auto& b) { return tokens_.at(b.symbol); });
      if (found == binary_operators.end() || found->precedence < least_precedence) return left;
      Expression node{
          .kind = Kind::binary, .at = here(), .text = tokens_.next().text, .op = found->op};
      node.operands.push_back(std::move(left));
      node.operands.push_back(
          expression(found->precedence + (found->op == Operator::power ? 0 : 1)));
      left = measured(std::move(node));
    }
  }

  Expression prefixed() {
    const bool is_not = tokens_.at("not");
    if (!is_not && !tokens_.at("-")) return postfixed();
    Expression node{.kind = Kind::unary,
                    .at = here(),
                    .text = tokens_.next().text,
                    .op = is_not ? Operator::logical_not : Operator::negate};
    node.operands.push_back(expression(is_not ? not_precedence : negate_precedence));
    return measured(std::move(node));
  }

  Expression postfixed() {
    Expression base = primary();
    while (tokens_.at(".") || tokens_.at("[")) {
      Expression node{.kind = Kind::member, .at = here()};
      node.operands.push_back(std::move(base));
      if (tokens_.next().text == ".") {
        node.text = name().text;
      } else {
        node.operands.push_back(expression());
        node.kind = tokens_.accept("..") ? Kind::slice : Kind::index;
        if (node.kind == Kind::slice) node.operands.push_back(expression());
        tokens_.expect("]");
      }
      base = measured(std::move(node));
    }
    return base;
  }

  Expression primary() {
    const Location at = here();
    if (tokens_.at(Token::Kind::number))
      return {.kind = Kind::number, .at = at, .number = tokens_.expect_number()};
    if (tokens_.at(Token::Kind::text))
      return {.kind = Kind::text, .at = at, .text = tokens_.next().text};
    if (tokens_.accept("[")) return array(at);
    if (tokens_.accept("(")) {
      Expression inner = expression();
      tokens_.expect(")");
      return inner;
    }
    if (!tokens_.at(Token::Kind::name)) tokens_.fail_expecting("a value");
    Expression node{.kind = Kind::name, .at = at, .text = name().text};
    if (!tokens_.accept("(")) return node;
    node.kind = Kind::call;
    list_until(")", [&] { node.operands.push_back(expression()); });
    return measured(std::move(node));
  }

  Expression array(Location at) {
    Expression node{.kind = Kind::array, .at = at};
    list_until("]", [&] {
      node.operands.push_back(expression());
      if (node.operands.size() > 1 || !tokens_.accept("for")) return;
      node.kind = Kind::comprehension;
      node.text = loop_variable();
      range(node.operands);
      if (!tokens_.at("]")) tokens_.fail_expecting("']'");
    });
    return measured(std::move(node));
  }

  TokenStream tokens_;
  unsigned depth_ = 0;
};

}  // namespace

Module parse(const Source& source, unsigned file) {
  return Parser(source, file, TokenStream::Registers::no).module();
}

std::vector<Expression> parse_expressions(const Source& source) {
  return Parser(source, 0, TokenStream::Registers::yes).lone_expressions();
}

}  // namespace isovp::syntax

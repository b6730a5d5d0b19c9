#include "firmware/toolchain/evaluator/integer_kinds.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace isovp {
namespace {

using syntax::Expression;
using syntax::Operator;
using syntax::Statement;

Type::Kind kind_named(const syntax::TypeName& type) {
  if (type.name == "int") return Type::Kind::integer;
  if (type.name == "uint") return Type::Kind::uint;
  return type.name == "bit" ? Type::Kind::bit : Type::Kind::fp;
}

bool is_ring_operation(Operator op) {
  return op == Operator::add || op == Operator::subtract || op == Operator::multiply;
}

/// Gathers the uses of variables. Kind::fp stands for any use that asks for no uint and no bit.
class UseSurvey {
 public:
  using Kind = Type::Kind;

  UseSurvey(const syntax::Declaration& routine, std::span<const Statement> statements,
            const Surroundings& surroundings)
      : routine_(routine), surroundings_(surroundings) {
    visit(statements);
  }

  /// The kind that the variable's uses ask for. After `y = x`, uses of y count as uses of x.
  [[nodiscard]] Kind verdict(const std::string& variable) const {
    std::vector<std::string> reached = {variable};
    bool is_condition = false;
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const std::string name = reached[i];
      const std::optional<Kind> kind = declared(name);
      if (kind && i == 0) return *kind;
      if (kind == Kind::fp) continue;
      if (kind == Kind::uint || uints_.contains(name)) return Kind::uint;
      is_condition |= kind == Kind::bit || bits_.contains(name);
      for (const auto& [from, to] : flows_) {
        if (from == name && std::ranges::count(reached, to) == 0) reached.push_back(to);
      }
    }
    if (!is_condition) return Kind::fp;
    return summands_.contains(variable) ? Kind::uint : Kind::bit;
  }

 private:
  /// How an expression's value is used.
  struct Use {
    Kind kind = Kind::fp;
    const std::string* target = nullptr;  ///< The variable that it is assigned to.
    bool is_summand = false;              ///< Or a factor.
  };

  [[nodiscard]] std::optional<Kind> declared(const std::string& name) const {
    for (const auto* fields : {&routine_.outputs, &routine_.inputs}) {
      const auto field = std::ranges::find(*fields, name, &syntax::Field::name);
      if (field != fields->end() && field->type.name != "int") return kind_named(field->type);
    }
    return std::nullopt;
  }

  /// What the expression gives, as far as its text tells.
  [[nodiscard]] Kind kind_of(const Expression& expression) const {
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
      case Expression::Kind::number: return Kind::integer;
      case Expression::Kind::name:
        if (counters_.contains(expression.text)) return Kind::uint;
        return kind_of_variable(expression.text);
      case Expression::Kind::member: return kind_of_field(expression);
      case Expression::Kind::slice: return kind_of(operands[0]);
      case Expression::Kind::index:
        return kind_of(operands[0]) == Kind::bytes ? Kind::uint : kind_of(operands[0]);
      case Expression::Kind::unary:
        return expression.op == Operator::negate ? kind_of(operands[0]) : Kind::bit;
      case Expression::Kind::binary:
        if (expression.op <= Operator::at_least) return Kind::bit;
        return std::max(kind_of(operands[0]), kind_of(operands[1]));
      case Expression::Kind::call: return result_of(expression);
      default: return Kind::fp;
    }
  }

  [[nodiscard]] Kind kind_of_variable(const std::string& name) const {
    const Kind present = surroundings_.kind_of(name, {}).value_or(Kind::fp);
    return present == Kind::bytes ? present : declared(name).value_or(present);
  }

  [[nodiscard]] Kind kind_of_field(const Expression& field) const {
    using enum Expression::Kind;
    std::vector<std::string> fields;
    const Expression* part = &field;
    for (; part->kind == member || part->kind == index || part->kind == slice;
         part = &part->operands.front()) {
      if (part->kind == member) fields.insert(fields.begin(), part->text);
    }
    if (part->kind != name) return Kind::fp;
    return surroundings_.kind_of(part->text, fields).value_or(Kind::fp);
  }

  [[nodiscard]] Kind result_of(const Expression& call) const {
    const std::string& function = call.text;
    const syntax::Declaration* callee = surroundings_.callee(function);
    if (callee != nullptr && !callee->outputs.empty()) return kind_named(callee->outputs[0].type);
    if (function == "bit" || function == "is_square" || function == "reveal") return Kind::bit;
    // These give one of their last two operands.
    const std::size_t count = call.operands.size();
    if (count >= 2 && (function == "min" || function == "max" || function == "select"))
      return std::max(kind_of(call.operands[count - 2]), kind_of(call.operands[count - 1]));
    return function == "uint" ? Kind::uint : Kind::fp;
  }

  void note(const std::string& name, Kind kind) {
    if (kind == Kind::uint) uints_.insert(name);
    if (kind == Kind::bit) bits_.insert(name);
  }

  void visit(std::span<const Statement> statements) {
    using enum Statement::Kind;
    for (const Statement& statement : statements) {
      if (statement.kind == assertion || statement.kind == print) continue;
      if (statement.kind == assign) {
        visit_assignment(statement);
        continue;
      }
      const bool has_condition = statement.kind == branch || statement.kind == loop;
      for (const Expression& value : statement.values)
        visit(value, {has_condition ? Kind::bit : Kind::uint});
      const auto counter = counters_.insert(statement.kind == counted ? statement.name : "");
      visit(statement.body);
      counters_.erase(counter);
      visit(statement.otherwise);
    }
  }

  void visit_assignment(const Statement& statement) {
    for (const Expression& target : statement.targets) visit(target, {});
    if (statement.targets.size() != statement.values.size()) return visit(statement.values[0], {});
    for (std::size_t i = 0; i < statement.values.size(); ++i) {
      const std::string& target = syntax::assigned_name(statement.targets[i]);
      note(target, kind_of(statement.values[i]));
      visit(statement.values[i], {kind_of(statement.targets[i]), &target});
    }
  }

  void visit(const Expression& expression, Use use) {
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
      case Expression::Kind::name:
        note(expression.text, use.kind);
        if (use.target != nullptr) flows_.emplace(expression.text, *use.target);
        if (use.is_summand) summands_.insert(expression.text);
        return;
      case Expression::Kind::unary:
        return visit(operands[0], expression.op == Operator::negate ? Use{} : Use{Kind::bit});
      case Expression::Kind::binary: return visit_binary(expression, use);
      case Expression::Kind::call: return visit_call(expression, use);
      case Expression::Kind::member: return visit(operands[0], {});
      default:
        // The further operands of all but an array are indices or bounds.
        for (std::size_t i = 0; i < operands.size(); ++i)
          visit(operands[i],
                i == 0 || expression.kind == Expression::Kind::array ? use : Use{Kind::uint});
    }
  }

  void visit_binary(const Expression& expression, Use use) {
    const Operator op = expression.op;
    const bool tests_equality = op == Operator::equal || op == Operator::unequal;
    for (const std::size_t side : {0, 1}) {
      Use inner{Kind::uint};
      if (op == Operator::logical_and || op == Operator::logical_or) inner = {Kind::bit};
      if (op == Operator::power) inner = {};
      if (op == Operator::concatenate) inner = use;
      if (tests_equality) inner = {kind_of(expression.operands[1 - side])};
      if (is_ring_operation(op)) {
        const bool meets_uint = kind_of(expression.operands[1 - side]) == Kind::uint;
        inner = {meets_uint ? Kind::uint : use.kind, use.target, true};
      }
      visit(expression.operands[side], inner);
    }
  }

  void visit_call(const Expression& call, Use use) {
    const syntax::Declaration* callee = surroundings_.callee(call.text);
    const bool chooses = call.text == "select" || call.text == "swap";
    const bool counts_bits = call.text == "bit" || syntax::is_scan_head(call);
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      Use inner = chooses ? use : Use{};
      if (i == 0 && (chooses || call.text == "reveal")) inner = {Kind::bit};
      if ((i == 1 && counts_bits) || call.text == "min" || call.text == "max") inner = {Kind::uint};
      if (callee != nullptr && i < callee->inputs.size())
        inner = {kind_named(callee->inputs[i].type)};
      visit(call.operands[i], inner);
    }
  }

  const syntax::Declaration& routine_;
  const Surroundings& surroundings_;
  std::multiset<std::string> counters_;  ///< The indices of the machine loops around a statement.
  std::set<std::string> uints_;
  std::set<std::string> bits_;
  std::set<std::string> summands_;
  std::set<std::pair<std::string, std::string>> flows_;
};

}  // namespace

Type::Kind kind_on_machine(const syntax::Declaration& routine, Location place,
                           const std::string& variable, const Surroundings& surroundings) {
  // Earlier statements may have used the name for something else.
  auto first = std::ranges::upper_bound(routine.body, place.line, {},
                                        [](const Statement& next) { return next.at.line; });
  if (first != routine.body.begin()) --first;
  return UseSurvey(routine, {first, routine.body.end()}, surroundings).verdict(variable);
}

}  // namespace isovp

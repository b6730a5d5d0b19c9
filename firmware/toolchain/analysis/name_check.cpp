#include "firmware/toolchain/analysis/name_check.hpp"

#include <algorithm>
#include <set>

#include "firmware/toolchain/evaluator/evaluator.hpp"

namespace isovp {
namespace {

class NameCheck {
 public:
  explicit NameCheck(const Modules& modules) : modules_(modules) {}

  void check(const syntax::Declaration& declaration) {
    if (declaration.kind == Kind::option) return;
    locals_.clear();
    if (declaration.has_body()) {
      for (const auto* fields : {&declaration.inputs, &declaration.outputs}) {
        for (const syntax::Field& field : *fields) locals_.insert(field.name);
      }
    }
    for (const syntax::Field& field : declaration.inputs) check(field);
    for (const syntax::Field& field : declaration.outputs) check(field);
    add_assigned(declaration.body);
    check(declaration.body);
    if (declaration.value) check(*declaration.value);
  }

  std::vector<Diagnostic> found;

 private:
  using Kind = syntax::Declaration::Kind;
  using Expression = syntax::Expression;

  /// Which assignments run, and in what order, is up to the evaluator, so any of them counts.
  void add_assigned(const std::vector<syntax::Statement>& statements) {
    for (const syntax::Statement& statement : statements) {
      for (const Expression& target : statement.targets) {
        if (target.kind == Expression::Kind::name) locals_.insert(target.text);
      }
      add_assigned(statement.body);
      add_assigned(statement.otherwise);
    }
  }

  void check(const syntax::Field& field) {
    for (const Expression& bound : field.range) check(bound);
    for (const std::optional<Expression>& length : field.type.lengths) {
      if (length) check(*length);
    }
    const syntax::TypeName& type = field.type;
    if (!declares(type.name, type.at, Modules::Reach::imports, {Kind::structure}))
      require_among(syntax::builtin_types, "type", type.name, type.at);
  }

  void check(const std::vector<syntax::Statement>& statements) {
    using enum syntax::Statement::Kind;
    for (const syntax::Statement& statement : statements) {
      for (const Expression& target : statement.targets) check(target);
      // The head of a scan has the form of a call, but names no routine.
      const bool is_scan = statement.kind == scan;
      if (is_scan && !syntax::is_scan_head(statement.values[0]))
        report(std::string(syntax::scan_forms), statement.at);
      for (const Expression& value : is_scan ? statement.values[0].operands : statement.values)
        check(value);
      const auto counter = locals_.insert(statement.kind == assertion ? "" : statement.name);
      check(statement.body);
      locals_.erase(counter);
      check(statement.otherwise);
    }
  }

  void check(const Expression& expression) {
    const std::string& name = expression.text;
    if (expression.kind == Expression::Kind::name && !is_full() && !locals_.contains(name) &&
        std::ranges::count(syntax::builtin_constants, name) == 0 &&
        !declares(name, expression.at, Modules::Reach::imports,
                  {Kind::constant, Kind::parameter, Kind::ram})) {
      std::vector<std::string> known = syntax::builtin_constants;
      known.insert(known.end(), locals_.begin(), locals_.end());
      require_among(known, "variable", name, expression.at);
    }
    if (expression.kind == Expression::Kind::call &&
        !declares(name, expression.at, Modules::Reach::everywhere,
                  {Kind::routine, Kind::kernel, Kind::entry, Kind::structure})) {
      require_among(functions_, "routine", name, expression.at);
    }
    for (const Expression& operand : expression.operands) {
      const bool sees_counter = expression.kind == Expression::Kind::comprehension &&
                                &operand == &expression.operands.front();
      const auto counter = locals_.insert(sees_counter ? name : "");
      check(operand);
      locals_.erase(counter);
    }
  }

  [[nodiscard]] bool declares(const std::string& name, Location at, Modules::Reach reach,
                              std::initializer_list<Kind> kinds) const {
    const syntax::Declaration* declaration = modules_.find(name, at.file, reach);
    return declaration != nullptr && std::ranges::count(kinds, declaration->kind) != 0;
  }

  void require_among(const std::vector<std::string>& known, std::string_view what,
                     const std::string& name, Location at) {
    if (is_full() || std::ranges::count(known, name) != 0) return;
    report(modules_.unknown(what, name, at.file, known), at);
  }

  void report(const std::string& message, Location at) {
    if (!is_full()) found.push_back(modules_.diagnostic(at, message));
  }

  /// Each suggestion is compared with all of the program's names, so only the first findings are
  /// kept.
  [[nodiscard]] bool is_full() const {
    constexpr std::size_t most_reported = 100;
    return found.size() >= most_reported;
  }

  const Modules& modules_;
  std::vector<std::string> functions_ = Evaluator::builtin_names();
  std::multiset<std::string> locals_;
};

}  // namespace

std::vector<Diagnostic> find_unknown_names(const Source& main) {
  const Modules modules(main);
  NameCheck names(modules);
  for (unsigned file = 0; file < modules.file_count(); ++file) {
    if (modules.is_in_library(file)) continue;
    for (const syntax::Declaration& declaration : modules.declarations(file))
      names.check(declaration);
  }
  return std::move(names.found);
}

}  // namespace isovp

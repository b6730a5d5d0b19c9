#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "firmware/toolchain/backend/scheduler.hpp"
#include "firmware/toolchain/compiler.hpp"
#include "firmware/toolchain/evaluator/loop_widths.hpp"
#include "firmware/toolchain/evaluator/tables.hpp"
#include "firmware/toolchain/syntax/modules.hpp"

namespace isovp {

/// Runs a program's source at compile time. It works out integers, known conditions and recursion;
/// whatever depends on run-time data is appended to an ir::Program.
///
/// Its parts lie in evaluator.cpp and in the evaluate_*.cpp files named below. Any of them throws
/// a bare InputError, to which add_entry() adds the place.
class Evaluator {
 public:
  Evaluator(const Modules& modules, const Machine& machine, Scheduler& scheduler,
            const CompileOptions& options);

  void add_entry(const syntax::Declaration& routine);
  /// The steps so far, as CompileOptions::max_steps counts them.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  const ir::Program& program() { return builders_.code.program(); }

  static std::vector<std::string> builtin_names();

 private:
  using Declaration = syntax::Declaration;
  using Expression = syntax::Expression;
  using Statement = syntax::Statement;
  using Objects = std::vector<Object>;
  /// The order of std::string, without a call to memcmp for names of a few letters.
  struct ByName {
    bool operator()(const std::string& a, const std::string& b) const {
      return a[0] != b[0] ? a[0] < b[0] : std::ranges::lexicographical_compare(a, b);
    }
  };
  using Variables = std::map<std::string, Object, ByName>;

  struct Frame {
    const Declaration* routine;
    Location called_from;
    Variables variables{};
  };

  /// A kernel for one set of compile-time arguments. What has no storage is known already.
  struct Instance {
    ir::ProcedureId procedure = ir::none;
    std::vector<std::optional<Storage>> inputs;
    std::vector<std::variant<Object, Storage>> outputs;
    bool is_complete = false;
  };

  /// Bounds the depth of the evaluator's own recursion, and counts its work.
  class Descent {
   public:
    explicit Descent(Evaluator& evaluator);
    ~Descent() { --depth_; }

   private:
    unsigned& depth_;
  };

  // evaluator.cpp: places, names and types.
  void at(Location location);
  void apply_option(const Declaration& option);
  void spend(std::uint64_t work);
  [[nodiscard]] Diagnostic locate(const std::string& message) const;
  Variables& variables() { return frames_.back().variables; }
  [[nodiscard]] const Declaration* find(const std::string& name, Modules::Reach reach) const;
  [[noreturn]] void fail_unknown(std::string_view what, const std::string& name,
                                 std::vector<std::string> known) const;
  void require_3_mod_4(std::string_view feature, std::string_view reason) const;
  void find_overridden_constants();
  Object global(const Expression& name);
  Object constant(const Declaration& declaration);
  [[nodiscard]] bool is_constant(const Object& value) const;
  Object parameter(const Declaration& declaration);
  bool is_ram(const std::string& name);
  const Storage& ram(const Declaration& declaration);
  Type resolve(const syntax::TypeName& name);
  const Type& struct_type(const Declaration& declaration);

  // evaluate_expressions.cpp
  Object evaluate(const Expression& expression);
  /// Like evaluate(), but the value's size does not count against the work limit. Use it when only
  /// one element is needed.
  Object glance_at(const Expression& expression);
  Objects evaluate_all(const std::vector<Expression>& expressions);
  mpz_class integer(const Expression& expression);
  [[nodiscard]] mpz_class known_integer(Object value) const;
  /// An int or a uint.
  Object count_of(const Expression& expression);
  static std::uint64_t within(const mpz_class& number, std::uint64_t most, std::string_view what);
  Object evaluate_binary(const Expression& expression);
  Object evaluate_array(const Expression& expression);
  void for_range(const std::string& name, const mpz_class& first, const mpz_class& end,
                 const std::function<void()>& body);

  // evaluate_indices.cpp: fields, items and slices.
  /// A step from a value to a part of it.
  struct Selector {
    const Expression* part;
    Object index;  ///< An int or a uint, unless the part is a field.

    [[nodiscard]] bool is_member() const { return part->kind == Expression::Kind::member; }
  };
  Selector selector_of(const Expression& part);
  unsigned known_index(const Selector& selector, std::size_t length);
  Place part_of(const Place& whole, const Selector& selector);
  std::optional<Place> place_in_ram(const Expression& expression);
  Object evaluate_part(const Expression& expression);
  Object read_slice(const Object& whole, const Uint& start, unsigned length);
  Object with_item_replaced(const Object& array, std::span<const Selector> selectors,
                            const Object& value, const std::string& variable);
  bool is_known(const Expression& expression);
  unsigned slice_length(const Expression& slice, unsigned most);
  Object evaluate_slice(const Expression& expression);

  // evaluate_small_integers.cpp: a fast path without GMP for compile-time integers.
  /// Nothing unless the value and all on the way to it fit a long. It has no effect on the program.
  std::optional<long> small_integer(const Expression& expression);
  std::optional<long> small_integer(const Expression& expression, std::uint64_t& steps);
  /// A local variable or an item of one, in its place; or null.
  const Object* local_object(const Expression& expression, std::uint64_t& steps);

  // evaluate_statements.cpp
  std::set<std::string> assigned_in(const Statement& statement);
  void execute(const std::vector<Statement>& statements);
  ByteString bytes_left_by(const Statement& statement);
  void execute(const Statement& statement);
  void execute_assignment(const Statement& statement);
  void assign(const Expression& target, Object value);
  std::vector<Selector> selectors_of(const Expression& target);
  static Aggregate& aggregate_at(Object& whole, const Selector& selector, const std::string& path);
  void name_parts(const Object& value, const std::string& name);

  // evaluate_probes.cpp
  void execute_probe(const Statement& statement);
  void add_assertion(const Expression& condition, const std::string& message);
  void assert_now(const Object& left, const Object& right, bool wants_equal,
                  const std::string& message);

  // evaluate_branches.cpp
  /// A bit, or 0 or 1 if it is known now.
  Object truth_of(const Expression& condition);
  Object evaluate_logic(const Expression& expression);
  Object evaluate_chain(std::span<const Expression* const> chain, bool needs_all);
  void execute_branch(const Statement& statement);
  using Arm = std::function<Objects()>;
  /// Builds both arms, and returns the values of the one that runs. They are those of
  /// the variables in `names`, or else one bit.
  Objects build_branch(const Bit& bit, const Arm& if_set, const Arm& if_clear,
                       const std::vector<std::string>& names = {""});
  /// What the integers in a variable become when they move to the machine.
  Type::Kind integer_kind(const std::string& variable);

  // evaluate_loops.cpp: the heads of loops.
  static constexpr std::uint64_t max_passes = 1'000'000'000'000;
  struct Loop {
    /// Their count, or whether a `while` runs its first.
    std::variant<std::uint64_t, Uint, Bit> passes;
    /// Begins a pass, and gives the value of the loop's variable, if it has one.
    std::function<Object()> next_value{};
    std::optional<unsigned> first_bit{};  ///< Where the bit pointer starts, if the loop owns it.
  };
  void execute_repeat(const Statement& statement);
  void unroll_pass(const Statement& loop);
  void execute_while(const Statement& statement);
  void execute_range(const Statement& statement);
  Uint step(const Uint& counter, int direction);
  void execute_scan(const Statement& statement);
  bool scan_by_pointer(const Statement& statement, const ByteString& bytes, std::uint64_t count);

  // evaluate_loop_bodies.cpp
  using CarriedStorage = std::map<std::string, Storage>;
  /// Whether a leaf is an fp in every pass of a loop, an fp2 in every pass, or changes. Other kinds
  /// count as fp.
  enum class Width : std::uint8_t { fp, fp2, varies };
  /// A variable that goes from one pass of a machine loop to the next.
  struct CarriedVariable {
    Type type;
    std::vector<Width> widths;
  };
  using CarriedVariables = std::map<std::string, CarriedVariable>;
  /// A call that was built for an fp2, and would be another for an fp.
  struct Fp2Use {
    Type type;
    const Expression* call;
  };
  static Width width_class(const Object& leaf);
  [[nodiscard]] bool can_be_carried(const Object& object) const;
  void spend_on_variables();
  bool build_loop(const Statement& statement, const Loop& loop);
  std::optional<Bit> build_pass(const Statement& statement, const Loop& loop,
                                const CarriedVariables& carried_variables,
                                const CarriedStorage& carried);
  void emit_loop(const Loop& loop, ir::Action action);
  CarriedVariables find_carried(const Statement& loop, Variables& before);
  Type storage_type(const std::string& name, const Object& value);
  void begin_iteration(const CarriedVariables& carried_variables, const CarriedStorage& carried);
  bool widen(CarriedVariables& carried_variables, const Variables& before);
  LoopWidths follow_widths(const CarriedVariables& carried_variables, const Variables& before,
                           unsigned first_source, std::uint64_t count);
  void note_fp2_uses(const Type& type, const Expression& call);
  void judge_fp2_uses(const LoopWidths& widths, std::size_t first);
  Variables end_iteration(const Variables& before, CarriedStorage& carried, ir::ProcedureId owner,
                          bool may_be_skipped);

  // evaluate_calls.cpp
  [[nodiscard]] const Declaration* callee_named(const std::string& name) const;
  Objects call(const Expression& expression);
  Objects call(const Declaration& routine, const Objects& arguments, Location site,
               const std::vector<Expression>* written = nullptr);
  Object construct(const Declaration& structure, const Expression& expression);
  std::vector<Type> declare_results();
  Objects run_body(const std::vector<Type>& types);
  Object unassigned(const Type& type);
  Instance& instantiate(const Declaration& kernel);
  Objects call_kernel(const Instance& instance, const Objects& arguments);
  /// Builds a procedure that knows nothing of the flag, with bytes that all entries share.
  ir::ProcedureId build_apart(const std::string& name, const std::function<void()>& body);
  /// Evaluates at compile time alone: no code that `body` builds will run.
  void fold(const std::string& name, const std::function<void()>& body);

  // evaluate_entries.cpp
  void build_entries(const Declaration& routine);
  /// `member` is the value of the input that has a range, if one has.
  void build_entry(const Declaration& routine, std::optional<std::uint64_t> member);
  Storage pooled(ir::SlotId pool, unsigned& used, const Type& type);
  Object cut_scalars(const Object& result, unsigned bits);
  void add_ports(const Object& value, const syntax::Field& field, unsigned scalar_bits,
                 const Storage& place, std::vector<Port>& ports);
  RamAddress host_word(ir::SlotId slot);

  // evaluate_builtins.cpp
  struct Builtin {
    std::string_view name;
    unsigned arguments;
    Objects (Evaluator::*function)(const Expression&);
    /// A routine of this name in any of the program's files hides the built-in. Others are hidden
    /// only within the declaring file.
    bool yields_to_imports = false;
  };
  static std::span<const Builtin> builtins();
  Object argument(const Expression& call, unsigned index, const Type& type);
  ByteString bytes_argument(const Expression& call, unsigned index);
  Object choose(const Object& a, const Object& b);
  Objects builtin_fp2(const Expression& call);
  Objects builtin_inv(const Expression& call);
  Objects builtin_root(const Expression& call);
  Objects builtin_select(const Expression& call);
  Objects builtin_len(const Expression& call);
  Objects builtin_extreme(const Expression& call);
  Objects builtin_bit_length(const Expression& call);
  Objects builtin_bit(const Expression& call);
  Objects builtin_uint(const Expression& call);
  Objects builtin_reveal(const Expression& call);
  Objects builtin_xor(const Expression& call);
  Objects builtin_shake256(const Expression& call);
  Objects builtin_to_bytes(const Expression& call);
  Objects builtin_from_bytes(const Expression& call);
  Objects builtin_cost(const Expression& call);

  const Modules& modules_;
  const Machine& machine_;
  Scheduler& scheduler_;
  const CompileOptions& options_;
  Builders builders_;
  Tables tables_;

  std::deque<Frame> frames_;
  Location where_;
  unsigned depth_ = 0;
  std::uint64_t work_ = 0;
  /// Set while code is evaluated that will never run, so that its assertions must hold now.
  bool is_folding_ = false;

  // Of the machine loops that are being built:
  unsigned width_sources_ = run_time_width + 1;
  std::vector<Fp2Use> fp2_uses_;

  std::map<const Declaration*, Object> constants_;
  std::map<const Declaration*, mpz_class> overrides_;  ///< From Design::constants.
  std::map<const Declaration*, Storage> rams_;
  std::map<const Declaration*, Type> structs_;
  std::map<std::pair<const Declaration*, std::string>, Instance> instances_;

  // Entries never run together, so they share the RAM words of their inputs and outputs.
  ir::SlotId input_pool_;
  ir::SlotId output_pool_;
  ir::EntryPoint entry_;
  unsigned input_words_ = 0;
  unsigned input_bytes_ = 0;
};

}  // namespace isovp

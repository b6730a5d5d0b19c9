#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "firmware/toolchain/evaluator/builders.hpp"
#include "firmware/toolchain/syntax/syntax.hpp"

namespace isovp {

/// A variable that a machine loop carries is an fp2 in all passes if it is one in any. Unrolled, it
/// might be an fp in some. So a value lists the carried variables, sorted, that made it an fp2: it
/// is one only in passes in which one of them is. An empty list means always. See LoopWidths.
using WidthSources = std::vector<unsigned>;

/// The source that stands for the path taken at run time. No loop resolves it.
inline constexpr unsigned run_time_width = 0;

/// The field names of `s.a[i].b`, from the outermost struct inwards.
using FieldPath = std::span<const std::string>;

struct Type {
  /// The first four widen in this order.
  enum class Kind : std::uint8_t { integer, uint, fp, fp2, bit, bytes, array, structure };

  Kind kind;
  std::optional<unsigned> length{};  ///< Of bytes or an array; none accepts any.
  std::vector<Type> parts{};         ///< An array's element, or a struct's fields.
  const syntax::Declaration* structure = nullptr;
  WidthSources fp2_through{};
  unsigned scalar_bits = 0;  ///< N, where a declaration says scalar[N].

  bool operator==(const Type&) const = default;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool contains(Kind leaf) const;
  [[nodiscard]] bool is_sized() const;

  // These need a sized type.
  [[nodiscard]] unsigned part_count() const;
  [[nodiscard]] const Type& part(unsigned index) const {
    return parts[structure != nullptr ? index : 0];
  }
  [[nodiscard]] std::uint64_t ram_words() const;
  [[nodiscard]] std::uint64_t buffer_bytes() const;

  /// With another kind in place of the integers, which exist only at compile time.
  [[nodiscard]] Type at_run_time(Kind integers = Kind::fp) const;
};

/// The narrowest type that both widen to. Throws if there is none.
Type join(const Type& a, const Type& b);
bool have_common_type(const Type& a, const Type& b);
/// The join for a value that has the one type or the other, as the program runs.
Type join_paths(const Type& a, const Type& b);

struct Object;

/// What a walk through a value costs. Arrays share their items, so a few lines can describe far
/// more than they take to build.
struct Extent {
  std::uint64_t items = 1;  ///< Aggregates and leaves. A long integer counts as several.
  unsigned depth = 0;

  void add(const Extent& part, std::uint64_t count = 1);
  /// Throws if this is more than a value may have.
  void require_modest() const;
};

Extent extent_of(const Object& object);
/// Of a value of this type, where an open or zero length counts as one.
Extent extent_of(const Type& type);

/// An array or a struct. Copies share their items until one of them changes.
class Aggregate {
 public:
  explicit Aggregate(std::vector<Object> items, const syntax::Declaration* structure = nullptr);

  [[nodiscard]] const std::vector<Object>& items() const { return *items_; }
  /// Whoever changes an item must tell replaced() of it.
  std::vector<Object>& items_to_change();
  void replaced(const Extent& before, const Extent& after);
  [[nodiscard]] const syntax::Declaration* structure() const { return structure_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  std::shared_ptr<std::vector<Object>> items_;
  const syntax::Declaration* structure_;
  Extent extent_;
};

struct Unassigned {
  enum class Cause : std::uint8_t {
    not_yet,
    was_bit,     ///< It held a bit, which a loop on a machine without branches could not keep.
    some_paths,  ///< A branch or loop may have passed its assignment by.
    two_types,   ///< The arms of a branch gave it types that have no common one.
  };

  Cause cause = Cause::not_yet;

  /// The message for a use of the variable.
  [[nodiscard]] std::string complaint(const std::string& name) const;
};

/// What an expression gives while a program is evaluated: a number that is known now, or the way
/// to a value that the machine will have.
struct Object {
  std::variant<Unassigned, mpz_class, Uint, Fp, Fp2, Bit, ByteString, OpenBytes, Aggregate> value;
  WidthSources fp2_through{};

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&value);
  }
  [[nodiscard]] Type type() const;
  [[nodiscard]] bool is_array() const {
    return as<Aggregate>() != nullptr && as<Aggregate>()->structure() == nullptr;
  }
  /// Whether nothing has ever been assigned to it, on any path.
  [[nodiscard]] bool is_untouched() const {
    return as<Unassigned>() != nullptr && as<Unassigned>()->cause == Unassigned::Cause::not_yet;
  }
};

/// The kind of the value, or of an array's first item and so on down, if that is assigned.
std::optional<Type::Kind> innermost_kind(const Object& object, FieldPath fields = {});
std::optional<Type::Kind> innermost_kind(const Type& type, FieldPath fields);

/// The position of a struct's field. Throws if it has none of that name.
unsigned field_index(const syntax::Declaration& structure, const std::string& name);

/// Such as "p[0]", or "p.x" for a struct.
std::string part_name(const std::string& whole, const syntax::Declaration* structure,
                      std::size_t index);

/// Visits what is no aggregate, with its path below `name`, such as "p[0].x".
void for_each_leaf(const Object& object, const std::string& name,
                   const std::function<void(const Object&, const std::string&)>& visit);

/// What is no aggregate, in the order of for_each_leaf().
std::vector<Object> leaves_of(const Object& object);

bool has_leaf(const Object& object, const std::function<bool(const Object&)>& holds);

/// The bytes of the buffer that a leaf needs to stay as they are.
ByteString bytes_of(const Object& leaf);

/// The same shape, with each leaf replaced.
Object map_leaves(const Object& object, const std::function<Object(const Object&)>& replace);

/// The F_p parts of all field values in the object, real before imaginary.
std::vector<Fp> field_parts(const Object& object);

}  // namespace isovp

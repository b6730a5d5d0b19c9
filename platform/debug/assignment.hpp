#pragma once

#include <string>
#include <vector>

#include "platform/debug/calculator.hpp"

namespace isovp {

/// Turns the debugger's `set` into changes of the replay.
class Assignment {
 public:
  /// `seen` is the moment whose names count. A variable changes from cycle `from` on, or from its
  /// write if that is later. Both must outlive the assignment.
  Assignment(const Replay& replay, const Moment& seen, Cycle from)
      : machine_(replay.machine()),
        entry_(replay.entry()),
        symbols_(replay.symbols()),
        seen_(seen),
        from_(from) {}

  /// `name` is whole, with its kernel's prefix. Throws InputError.
  [[nodiscard]] std::vector<Change> changes(const std::string& name, const Quantity& value) const;

 private:
  [[nodiscard]] Change of_register(const std::string& name, const Quantity& value) const;
  [[nodiscard]] Change of_bytes(const Port& port, const Quantity& value) const;
  [[nodiscard]] Change of_uint(const std::string& name, const NamedValue& old,
                               const Quantity& value) const;
  [[nodiscard]] Change of_word(const std::string& name, const Written& old,
                               const mpz_class& number) const;

  const Machine& machine_;
  const Entry& entry_;
  const Symbols& symbols_;
  const Moment& seen_;
  Cycle from_;
};

}  // namespace isovp

#pragma once

#include <array>
#include <vector>

#include <gmpxx.h>

#include "models/types/value.hpp"

namespace isovp {

/// An integer below p, in as many limbs as p has. The limbs above those mean nothing.
using Residue = std::array<mp_limb_t, max_limbs>;

/// F_p on GMP's limb functions. The checker calls this a million times in a run, so the field
/// operations and read() allocate nothing. `out` may be an operand.
class Residues {
 public:
  explicit Residues(const Representation& representation);

  void add(const Residue& a, const Residue& b, Residue& out) const;
  void sub(const Residue& a, const Residue& b, Residue& out) const;
  void mul(const Residue& a, const Residue& b, Residue& out) const;
  [[nodiscard]] bool equal(const Residue& a, const Residue& b) const;

  /// Evaluates digits that obey the invariant. For others it returns false.
  [[nodiscard]] bool read(const Value& value, Residue& out) const;

  [[nodiscard]] Residue reduce(const mpz_class& number) const;
  [[nodiscard]] mpz_class integer(const Residue& residue) const;

 private:
  /// What one limb of a Value is worth: `limbs`, shifted up by `offset` limbs.
  struct Weight {
    mp_size_t offset = 0;
    mp_size_t size = 0;
    Residue limbs{};
  };

  [[nodiscard]] bool digits_in_range(const Value& value) const;

  Representation representation_;
  Digit top_radix_;
  mpz_class p_;
  mp_size_t size_;
  Residue p_limbs_;
  std::vector<Weight> weights_;
};

}  // namespace isovp

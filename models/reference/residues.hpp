#pragma once

#include <array>
#include <vector>

#include <gmpxx.h>

#include "models/types/value.hpp"

namespace isovp {

/// An integer below p, in as many limbs as p has. The limbs above those are scratch space.
/// In Montgomery's forms it keeps the factor, which spares a product for each word.
using Residue = std::array<mp_limb_t, max_limbs + 1>;

/// F_p on GMP's limb functions. The checker calls this a million times in a run, so add(),
/// sub(), is_product() and read() allocate nothing. `out` may be an operand.
class Residues {
 public:
  explicit Residues(const Representation& representation);

  void add(const Residue& a, const Residue& b, Residue& out) const;
  void sub(const Residue& a, const Residue& b, Residue& out) const;
  /// The same without a branch, for one who knows whether the result wraps round p.
  void add(const Residue& a, const Residue& b, bool wraps, Residue& out) const;
  void sub(const Residue& a, const Residue& b, bool wraps, Residue& out) const;
  void mul(const Residue& a, const Residue& b, Residue& out) const;
  [[nodiscard]] bool equal(const Residue& a, const Residue& b) const {
    return mpn_cmp(a.data(), b.data(), size_) == 0;
  }
  /// Whether a + b = c, without the branch of add().
  [[nodiscard]] bool is_sum(const Residue& a, const Residue& b, const Residue& c) const;
  /// Whether a * b = c, in about half the time of mul().
  [[nodiscard]] bool is_product(const Residue& a, const Residue& b, const Residue& c) const;
  /// Whether a * b + c * d = sum.
  [[nodiscard]] bool is_sum_of_products(const Residue& a, const Residue& b, const Residue& c,
                                        const Residue& d, const Residue& sum) const;

  /// Evaluates digits that obey the invariant. For others it returns false.
  [[nodiscard]] bool read(const Value& value, Residue& out) const;

  /// 0 for 0.
  [[nodiscard]] Residue inverse(const Residue& a) const;
  [[nodiscard]] Residue reduce(const mpz_class& number) const;
  [[nodiscard]] mpz_class integer(const Residue& residue) const;

 private:
  /// A positive number without its low zero limbs. Those need no multiplying.
  struct Factor {
    explicit Factor(const mpz_class& number);

    mp_size_t offset;
    mp_size_t size;
    Residue limbs;
  };

  /// One limb of what a limb of a Value is worth.
  struct Weight {
    unsigned index;
    mp_limb_t limb;
  };
  using Product = std::array<mp_limb_t, 2 * max_limbs + 2>;

  [[nodiscard]] const Residue& p_if(bool condition) const;
  [[nodiscard]] bool digits_in_range(const Value& value) const;
  /// Uses up `product`, of 2 * size_ + 1 limbs.
  [[nodiscard]] bool is_congruent(Product& product, const Residue& element) const;
  void divide_by_limbs(Product& number, mp_size_t limbs) const;
  void sum_weights(const Value& value, Residue& out) const;

  Representation representation_;
  Digit top_radix_;
  mpz_class p_;
  mp_size_t size_;
  Residue p_limbs_;
  Factor p_plus_one_;
  Residue bound_;  ///< What a word must stay below; in Form::ffm, each of its two long digits.
  unsigned scale_bits_ = 0;  ///< A Residue is its element times 2^this,
  mpz_class unscale_ = 1;    ///< and this is the inverse of that factor.
  mp_limb_t inverse_;        ///< -1 / p, modulo a limb.
  /// If a word has digits: for each limb of its integer, the weights that are not 0 there.
  std::vector<std::vector<Weight>> columns_;
};

}  // namespace isovp

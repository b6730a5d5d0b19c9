#pragma once

#include <optional>
#include <utility>

#include <gmpxx.h>

#include "models/reference/sike_parameters.hpp"

namespace isovp {

/// An element of F_p(i) with i^2 = -1, always reduced. The prime must outlive it.
class Fp2Element {
 public:
  Fp2Element(const mpz_class& p, Fp2Integer parts) : p_(&p), parts_(std::move(parts)) {
    for (mpz_class* part : {&parts_.re, &parts_.im}) {
      // A sum or a difference needs no division.
      if (*part < 0) {
        *part += p;
      } else if (*part >= p) {
        *part -= p;
      }
      if (*part < 0 || *part >= p) mpz_mod(part->get_mpz_t(), part->get_mpz_t(), p.get_mpz_t());
    }
  }

  [[nodiscard]] const mpz_class& re() const { return parts_.re; }
  [[nodiscard]] const mpz_class& im() const { return parts_.im; }
  [[nodiscard]] const Fp2Integer& parts() const { return parts_; }
  /// Not reduced.
  [[nodiscard]] mpz_class norm() const { return re() * re() + im() * im(); }

  /// Either root, if there is one.
  [[nodiscard]] std::optional<Fp2Element> square_root() const;
  /// Whether a number is a square modulo this element's prime. 0 is.
  [[nodiscard]] bool is_square_in_fp(const mpz_class& number) const;

  /// A small integer, in the same field as this element.
  [[nodiscard]] Fp2Element constant(int number) const { return make(number, 0); }

  bool operator==(const Fp2Element& b) const { return parts_ == b.parts_; }
  Fp2Element operator+(const Fp2Element& b) const { return make(re() + b.re(), im() + b.im()); }
  Fp2Element operator-(const Fp2Element& b) const { return make(re() - b.re(), im() - b.im()); }
  Fp2Element operator*(const Fp2Element& b) const {
    if (im() == 0 && b.im() == 0) return make(re() * b.re(), {});
    return make(re() * b.re() - im() * b.im(), re() * b.im() + im() * b.re());
  }
  friend Fp2Element operator*(int factor, const Fp2Element& a) {
    return a.make(factor * a.re(), factor * a.im());
  }

  /// Division by zero gives zero, as inversion by Fermat's little theorem does.
  Fp2Element operator/(const Fp2Element& b) const {
    mpz_class scale = b.norm();
    if (mpz_invert(scale.get_mpz_t(), scale.get_mpz_t(), p_->get_mpz_t()) == 0) scale = 0;
    return *this * make(b.re() * scale, -b.im() * scale);
  }

 private:
  [[nodiscard]] Fp2Element make(mpz_class real, mpz_class imaginary) const {
    return {*p_, {.re = std::move(real), .im = std::move(imaginary)}};
  }

  const mpz_class* p_;
  Fp2Integer parts_;
};

inline Fp2Element square(const Fp2Element& a) { return a * a; }

}  // namespace isovp

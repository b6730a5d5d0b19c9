#include "models/reference/residues.hpp"

#include <algorithm>

#include "models/reference/integers.hpp"

namespace isovp {
namespace {

static_assert(GMP_NUMB_BITS == limb_bits, "a limb of a Value must be a limb of GMP");

mp_size_t size_of(const mpz_class& number) {
  return static_cast<mp_size_t>(mpz_size(number.get_mpz_t()));
}

Residue limbs_of(const mpz_class& number) {
  Residue limbs{};
  std::copy_n(mpz_limbs_read(number.get_mpz_t()), size_of(number), limbs.begin());
  return limbs;
}

}  // namespace

Residues::Residues(const Representation& representation)
    : representation_(representation),
      top_radix_(representation.top_radix()),
      p_(modulus(representation)),
      size_(size_of(p_)),
      p_limbs_(limbs_of(p_)) {
  for (unsigned i = 0; i < representation.limbs(); ++i) {
    Value unit;
    unit.limbs[i] = 1;
    const mpz_class worth = from_digits(representation, unit);
    // About half the low bits of a power of the radix are zero, and need no multiplying.
    const mp_bitcnt_t zero_limbs = mpz_scan1(worth.get_mpz_t(), 0) / limb_bits;
    const mpz_class rest = worth >> zero_limbs * limb_bits;
    weights_.push_back({.offset = static_cast<mp_size_t>(zero_limbs),
                        .size = size_of(rest),
                        .limbs = limbs_of(rest)});
  }
}

void Residues::add(const Residue& a, const Residue& b, Residue& out) const {
  const bool carried = mpn_add_n(out.data(), a.data(), b.data(), size_) != 0;
  if (carried || mpn_cmp(out.data(), p_limbs_.data(), size_) >= 0) {
    mpn_sub_n(out.data(), out.data(), p_limbs_.data(), size_);
  }
}

void Residues::sub(const Residue& a, const Residue& b, Residue& out) const {
  const bool borrowed = mpn_sub_n(out.data(), a.data(), b.data(), size_) != 0;
  if (borrowed) mpn_add_n(out.data(), out.data(), p_limbs_.data(), size_);
}

void Residues::mul(const Residue& a, const Residue& b, Residue& out) const {
  std::array<mp_limb_t, 2 * max_limbs> product;
  std::array<mp_limb_t, max_limbs + 1> quotient;
  mpn_mul_n(product.data(), a.data(), b.data(), size_);
  mpn_tdiv_qr(quotient.data(), out.data(), 0, product.data(), 2 * size_, p_limbs_.data(), size_);
}

bool Residues::equal(const Residue& a, const Residue& b) const {
  return std::equal(a.begin(), a.begin() + size_, b.begin());
}

bool Residues::read(const Value& value, Residue& out) const {
  if (!digits_in_range(value)) return false;
  // The lower digits sum to about one weight, so no carry goes further than the limb above it.
  std::array<mp_limb_t, max_limbs + 1> sum{};
  const Limb* limb = value.limbs.data();
  for (const Weight& weight : weights_) {
    mp_limb_t* place = &sum[weight.offset];
    place[weight.size] += mpn_addmul_1(place, weight.limbs.data(), weight.size, *limb++);
  }
  const int order = sum[size_] != 0 ? 1 : mpn_cmp(sum.data(), p_limbs_.data(), size_);
  if (order == 0) sum.fill(0);
  std::copy_n(sum.begin(), out.size(), out.begin());
  return order <= 0;
}

bool Residues::digits_in_range(const Value& value) const {
  const Representation& form = representation_;
  const unsigned top = form.digits - 1;
  for (unsigned i = 1; i < top; ++i) {
    if (form.digit(value, i) >= form.radix) return false;
  }
  return form.digit(value, 0) <= form.radix && form.digit(value, top) < top_radix_;
}

Residue Residues::reduce(const mpz_class& number) const { return limbs_of(number % p_); }

mpz_class Residues::integer(const Residue& residue) const {
  mpz_t view;
  return mpz_class{mpz_roinit_n(view, residue.data(), size_)};
}

}  // namespace isovp

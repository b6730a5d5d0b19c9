#include "models/reference/residues.hpp"

#include <algorithm>

#include "models/reference/integers.hpp"

namespace isovp {
namespace {

static_assert(GMP_NUMB_BITS == limb_bits, "a limb of a Value must be a limb of GMP");

constexpr Residue zero_residue{};

mp_size_t size_of(const mpz_class& number) {
  return static_cast<mp_size_t>(mpz_size(number.get_mpz_t()));
}

Residue limbs_of(const mpz_class& number) {
  Residue limbs{};
  std::copy_n(mpz_limbs_read(number.get_mpz_t()), size_of(number), limbs.begin());
  return limbs;
}

}  // namespace

Residues::Factor::Factor(const mpz_class& number)
    : offset(static_cast<mp_size_t>(mpz_scan1(number.get_mpz_t(), 0) / limb_bits)),
      size(size_of(number) - offset),
      limbs(limbs_of(number >> offset * limb_bits)) {}

Residues::Residues(const Representation& representation)
    : representation_(representation),
      top_radix_(representation.top_radix()),
      p_(modulus(representation)),
      size_(size_of(p_)),
      p_limbs_(limbs_of(p_)),
      p_plus_one_(p_ + 1),
      bound_(limbs_of(representation.form == Form::montgomery ? mpz_class{2 * p_} : p_)) {
  mpz_class inverse = -p_;
  mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(),
             mpz_class{mpz_class{1} << limb_bits}.get_mpz_t());
  inverse_ = inverse.get_ui();
  if (representation.montgomery_bits != 0) {
    scale_bits_ = representation.montgomery_bits;
    unscale_ = from_digits(representation, {.limbs = {1}});
  }
  if (representation.form != Form::radix && representation.form != Form::ffm) return;
  if (representation.form == Form::ffm)
    std::ranges::copy(representation.root.limbs, bound_.begin());
  columns_.resize(size_ + 1);
  for (unsigned index = 0; index < representation.limbs(); ++index) {
    Value unit;
    unit.limbs[index] = 1;
    const Residue weight = limbs_of(from_digits(representation, unit));
    for (mp_size_t column = 0; column <= size_; ++column) {
      if (weight[column] != 0) columns_[column].push_back({index, weight[column]});
    }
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

const Residue& Residues::p_if(bool condition) const {
  return *std::array{&zero_residue, &p_limbs_}[condition ? 1 : 0];
}

void Residues::add(const Residue& a, const Residue& b, bool wraps, Residue& out) const {
  mpn_add_n(out.data(), a.data(), b.data(), size_);
  mpn_sub_n(out.data(), out.data(), p_if(wraps).data(), size_);
}

void Residues::sub(const Residue& a, const Residue& b, bool wraps, Residue& out) const {
  mpn_sub_n(out.data(), a.data(), b.data(), size_);
  mpn_add_n(out.data(), out.data(), p_if(wraps).data(), size_);
}

void Residues::mul(const Residue& a, const Residue& b, Residue& out) const {
  std::array<mp_limb_t, 2 * max_limbs> product;
  Residue quotient;
  mpn_mul_n(product.data(), a.data(), b.data(), size_);
  mpn_tdiv_qr(quotient.data(), out.data(), 0, product.data(), 2 * size_, p_limbs_.data(), size_);
  if (scale_bits_ != 0) out = limbs_of(integer(out));
}

bool Residues::is_sum(const Residue& a, const Residue& b, const Residue& c) const {
  Residue excess;
  const mp_limb_t carry = mpn_add_n(excess.data(), a.data(), b.data(), size_);
  if (mpn_sub_n(excess.data(), excess.data(), c.data(), size_) != carry) return false;
  // The excess must be 0 or p, which is odd.
  return equal(excess, p_if(excess[0] % 2 != 0));
}

bool Residues::is_product(const Residue& a, const Residue& b, const Residue& c) const {
  Product product;
  if (&a == &b) {
    mpn_sqr(product.data(), a.data(), size_);
  } else {
    mpn_mul_n(product.data(), a.data(), b.data(), size_);
  }
  product[2 * size_] = 0;
  return is_congruent(product, c);
}

bool Residues::is_sum_of_products(const Residue& a, const Residue& b, const Residue& c,
                                  const Residue& d, const Residue& sum) const {
  Product first;
  Product second;
  mpn_mul_n(first.data(), a.data(), b.data(), size_);
  mpn_mul_n(second.data(), c.data(), d.data(), size_);
  first[2 * size_] = mpn_add_n(first.data(), first.data(), second.data(), 2 * size_);
  return is_congruent(first, sum);
}

/// A product of two scaled residues has the factor twice, and loses one here. Without a factor,
/// the difference is divided instead, and must give 0.
bool Residues::is_congruent(Product& product, const Residue& element) const {
  const mp_size_t length = 2 * size_ + 1;
  const mp_size_t limbs = scale_bits_ == 0 ? size_ : (scale_bits_ + limb_bits - 1) / limb_bits;
  if (scale_bits_ == 0) {
    if (mpn_sub(product.data(), product.data(), length, element.data(), size_) != 0) return false;
  } else if (scale_bits_ % limb_bits != 0) {
    mpn_lshift(product.data(), product.data(), length, limb_bits - scale_bits_ % limb_bits);
  }
  std::fill(&product[length], &product[limbs + size_ + 1], 0);
  divide_by_limbs(product, limbs);

  mp_limb_t* rest = &product[limbs];
  while (mpn_cmp(rest, p_limbs_.data(), size_ + 1) >= 0)
    mpn_sub_n(rest, rest, p_limbs_.data(), size_ + 1);
  return scale_bits_ == 0 ? mpn_zero_p(rest, size_) != 0
                          : mpn_cmp(rest, element.data(), size_) == 0;
}

/// Montgomery's reduction. The quotient modulo p is left above the `limbs`, in size_ + 1 limbs.
void Residues::divide_by_limbs(Product& number, mp_size_t limbs) const {
  const mp_size_t end = limbs + size_ + 1;
  const auto& [offset, size, factor] = p_plus_one_;
  if (offset == 0) {
    // Each cleared limb keeps its row's carry, which belongs size_ limbs further up.
    for (mp_size_t i = 0; i < limbs; ++i)
      number[i] = mpn_addmul_1(&number[i], p_limbs_.data(), size_, number[i] * inverse_);
    mpn_add(&number[size_], &number[size_], end - size_, number.data(), limbs);
    return;
  }
  // Multiplying low limbs by p + 1 keeps the residue, and moves them up.
  Product moved;
  for (mp_size_t i = 0; i < limbs; i += offset) {
    const mp_size_t count = std::min(offset, limbs - i);
    if (size >= count) {
      mpn_mul(moved.data(), factor.data(), size, &number[i], count);
    } else {
      mpn_mul(moved.data(), &number[i], count, factor.data(), size);
    }
    mpn_add(&number[i + offset], &number[i + offset], end - i - offset, moved.data(), size + count);
  }
}

bool Residues::read(const Value& value, Residue& out) const {
  if (!digits_in_range(value)) return false;
  if (columns_.empty()) {
    const mp_size_t limbs = representation_.limbs();
    mpn_copyi(out.data(), value.limbs.data(), limbs);
    if (representation_.form == Form::montgomery &&
        mpn_cmp(out.data(), p_limbs_.data(), limbs) >= 0)
      mpn_sub_n(out.data(), out.data(), p_limbs_.data(), limbs);
    return true;
  }
  sum_weights(value, out);
  const int order = mpn_cmp(out.data(), p_limbs_.data(), size_ + 1);
  if (order == 0) mpn_zero(out.data(), size_);
  return order <= 0;
}

/// Not by GMP, whose calls would cost more than these few products.
void Residues::sum_weights(const Value& value, Residue& out) const {
  Digit sum = 0;
  mp_limb_t* next = out.data();
  for (const std::vector<Weight>& column : columns_) {
    Limb overflows = 0;
    for (const auto& [index, limb] : column)
      overflows += Limb{__builtin_add_overflow(sum, Digit{value.limbs[index]} * limb, &sum)};
    *next++ = static_cast<Limb>(sum);
    sum = Digit{overflows} << limb_bits | sum >> limb_bits;
  }
}

bool Residues::digits_in_range(const Value& value) const {
  const Representation& form = representation_;
  const auto is_bounded = [&](std::size_t first, mp_size_t count) {
    return mpn_cmp(&value.limbs[first], bound_.data(), count) < 0;
  };
  if (form.form == Form::ffm) {
    const unsigned width = form.digits / 2;
    return is_bounded(0, width) && is_bounded(width, width) && value.limbs[form.digits - 1] <= 1;
  }
  if (form.form != Form::radix) return is_bounded(0, form.digits);
  const unsigned top = form.digits - 1;
  for (unsigned i = 1; i < top; ++i) {
    if (form.digit(value, i) >= form.radix) return false;
  }
  return form.digit(value, 0) <= form.radix && form.digit(value, top) < top_radix_;
}

Residue Residues::inverse(const Residue& a) const {
  mpz_class result;
  const bool exists = mpz_invert(result.get_mpz_t(), integer(a).get_mpz_t(), p_.get_mpz_t()) != 0;
  return exists ? reduce(result) : Residue{};
}

Residue Residues::reduce(const mpz_class& number) const {
  return limbs_of((number << scale_bits_) % p_);
}

mpz_class Residues::integer(const Residue& residue) const {
  mpz_t view;
  return mpz_class{mpz_roinit_n(view, residue.data(), size_)} * unscale_ % p_;
}

}  // namespace isovp

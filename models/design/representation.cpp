#include "models/design/representation.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/arith/montgomery_arithmetic.hpp"
#include "models/arith/radix_arithmetic.hpp"
#include "models/support/integers.hpp"

namespace isovp {
namespace {

constexpr unsigned trial_division_bits = 16;
constexpr unsigned max_weight_bits =
    26;  // Multiplied by the digit count, k must fit the RTL's int.
constexpr unsigned ffm2_cofactor_limit = 256;
constexpr unsigned least_mont_bits = 31;

unsigned limbs_for(const mpz_class& number) { return divided_up(bits_of(number), limb_bits); }

Value limbs_of(const mpz_class& number) {
  Value value;
  std::copy_n(mpz_limbs_read(number.get_mpz_t()), limbs_for(number), value.limbs.begin());
  return value;
}

mpz_class raised(const mpz_class& base, unsigned exponent) {
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent);
  return result;
}

/// Divides by `factor` as often as it goes, and says how often.
unsigned divide_out(mpz_class& number, unsigned factor) {
  return static_cast<unsigned>(
      mpz_remove(number.get_mpz_t(), number.get_mpz_t(), mpz_class(factor).get_mpz_t()));
}

mpz_class without_twos_and_threes(mpz_class number) {
  divide_out(number, 2);
  divide_out(number, 3);
  return number;
}

/// The radices R with R^n = k(p + 1) and k dividing R.
class RadixSearch {
 public:
  struct Attempt {
    bool radix_exists = false;  ///< In the integers, whether or not the units can work with it.
    Representation found;
    std::string obstacle;  ///< Empty on success.
  };

  explicit RadixSearch(const mpz_class& p) : order_(p + 1), rough_part_(order_) {
    for (unsigned factor = 2; factor >> trial_division_bits == 0 && rough_part_ != 1; ++factor) {
      if (mpz_divisible_ui_p(rough_part_.get_mpz_t(), factor) != 0) {
        small_powers_.emplace_back(factor, divide_out(rough_part_, factor));
      }
    }
  }

  /// Tries the least R whose power p + 1 divides. A greater one has a greater k, and fits no
  /// better.
  [[nodiscard]] Attempt with_digits(unsigned digits) const {
    mpz_class radix;
    if (mpz_root(radix.get_mpz_t(), rough_part_.get_mpz_t(), digits) == 0) {
      return refused(false, fmt::format("the factors of p + 1 above 2^{} make no power of {}",
                                        trial_division_bits, digits));
    }
    for (const auto& [factor, exponent] : small_powers_) {
      radix *= raised(factor, divided_up(exponent, digits));
    }
    const mpz_class weight = raised(radix, digits) / order_;
    if (radix % weight != 0) return refused(false, "k = R^digits / (p + 1) does not divide R");
    if (bits_of(radix) > 2 * limb_bits) {
      return refused(true, fmt::format("digits of {} bits are too wide", bits_of(radix)));
    }
    if (bits_of(weight) > max_weight_bits) {
      return refused(true, fmt::format("k = R^digits / (p + 1) is 2^{} or more", max_weight_bits));
    }

    const Value limbs = limbs_of(radix);
    const Representation found{.digits = digits,
                               .digit_bits = bits_of(radix),
                               .radix = limbs.limbs[0] | Digit{limbs.limbs[1]} << limb_bits,
                               .wrap_weight = static_cast<unsigned>(weight.get_ui())};
    return {.radix_exists = true, .found = found, .obstacle = radix_obstacle(found)};
  }

 private:
  static Attempt refused(bool radix_exists, std::string obstacle) {
    return {.radix_exists = radix_exists, .found = {}, .obstacle = std::move(obstacle)};
  }

  mpz_class order_;
  mpz_class rough_part_;
  std::vector<std::pair<unsigned, unsigned>> small_powers_;
};

[[noreturn]] void refuse(const Design& design, const Prime& prime, std::string_view cause) {
  throw UnsuitablePrime(
      fmt::format("design {} cannot take the prime {}: {}", design.name, prime.name, cause));
}

/// The least k makes the narrowest sums. Of equals, the fewest digits convert fastest.
Representation best_radix(const Design& design, const Prime& prime) {
  const RadixSearch search(prime.value);
  std::optional<Representation> best;
  std::string misfits;
  for (unsigned digits = 2; digits <= max_limbs; ++digits) {
    const RadixSearch::Attempt attempt = search.with_digits(digits);
    if (attempt.obstacle.empty()) {
      if (!best || attempt.found.wrap_weight < best->wrap_weight) best = attempt.found;
    } else if (attempt.radix_exists) {
      misfits += fmt::format("\n  with n = {}, {}", digits, attempt.obstacle);
    }
  }
  if (best) return *best;
  refuse(design, prime,
         fmt::format("it needs a radix R with R^n = k(p + 1) and k dividing R, and {}",
                     misfits.empty() ? fmt::format("there is none for n from 2 to {} whose k has "
                                                   "only factors below 2^{}",
                                                   max_limbs, trial_division_bits)
                                     : "those that exist do not fit the units" + misfits));
}

Representation whole_limbs(Form form, const Prime& prime, unsigned limbs) {
  return {.digits = limbs, .digit_bits = limb_bits, .form = form, .prime = limbs_of(prime.value)};
}

}  // namespace

void require_field(const Prime& prime) {
  if (prime.value > 0 && bits_of(prime.value) > max_prime_bits) {
    throw InputError(fmt::format("{} has {} bits, and a prime may have at most {}", prime.name,
                                 bits_of(prime.value), max_prime_bits));
  }
  if (prime.is_sike()) return;  // The test would take a tenth of the time to the first cycle.
  if (prime.value > 2 && prime.value % 2 == 0)
    throw InputError(prime.name + " is not a prime: it is even");
  if (prime.value < 2 || mpz_probab_prime_p(prime.value.get_mpz_t(), 1) == 0) {
    throw InputError(prime.name + " is not a prime");
  }
}

void require_quadratic_extension(const Design& design, const Prime& prime) {
  if (prime.value % 4 != 3)
    refuse(design, prime,
           "it is not 3 mod 4, so F_p(i), which the units are made for, is no field");
}

Representation radix_form(const Design& design, const Prime& prime) {
  if (design.digits.contains(prime.name)) {
    return radix_representation(prime, design.digits.at(prime.name));
  }
  std::vector<std::string> listed;
  for (const auto& [name, digits] : design.digits) {
    if (parse_prime(name).value == prime.value) return radix_representation(prime, digits);
    listed.push_back(name);
  }
  if (design.reconfigurable) {
    refuse(
        design, prime,
        fmt::format("it is built for the primes of its [digits] table, which has {}; add one "
                    "with --set 'digits.{}=N'",
                    listed.empty() ? "none" : fmt::to_string(fmt::join(listed, ", ")), prime.name));
  }
  return best_radix(design, prime);
}

Representation montgomery_form(const Design& design, const Prime& prime) {
  const mp_bitcnt_t low_ones = mpz_scan0(prime.value.get_mpz_t(), 0);
  if (low_ones < montgomery_low_ones) {
    refuse(design, prime,
           fmt::format("its quotient pipeline needs p = -1 mod 2^{}, and this is only -1 mod 2^{}",
                       montgomery_low_ones, low_ones));
  }
  Representation form = whole_limbs(Form::montgomery, prime, limbs_for(2 * prime.value));
  form.montgomery_bits = montgomery_bits_for(bits_of(prime.value));
  return form;
}

Representation reduced_montgomery_form(const Design& design, const Prime& prime) {
  const unsigned bits = bits_of(prime.value);
  if (bits < least_mont_bits) {
    refuse(design, prime,
           fmt::format("it has {} bits, and the multiplier takes odd primes of {} to {}", bits,
                       least_mont_bits, max_prime_bits));
  }
  Representation form = whole_limbs(Form::reduced_montgomery, prime, limbs_for(prime.value));
  form.montgomery_bits = bits;
  return form;
}

Representation ffm_form(const Design& design, const Prime& prime) {
  const mpz_class square = (prime.value + 1) / 2;
  const mpz_class root = sqrt(square);
  if (root * root != square || without_twos_and_threes(root) != 1) {
    refuse(design, prime,
           fmt::format("its multiplier needs p = 2*R^2 - 1 with R = 2^a*3^b, and (p + 1)/2 {}",
                       root * root != square ? "is no square" : "has other factors"));
  }
  Representation form = whole_limbs(Form::ffm, prime, 2 * limbs_for(root) + 1);
  form.root = limbs_of(root);
  return form;
}

Representation binary_form(const Design& design, const Prime& prime) {
  for (const int step : {1, -1}) {
    const mpz_class neighbour = prime.value + step;
    if (without_twos_and_threes(neighbour) >= ffm2_cofactor_limit) continue;
    Representation form = whole_limbs(Form::binary, prime, limbs_for(prime.value));
    form.root = limbs_of(neighbour);
    return form;
  }
  refuse(design, prime,
         fmt::format("its multiplier needs p = f*2^a*3^b - 1 or f*2^a*3^b + 1 with f below {}",
                     ffm2_cofactor_limit));
}

Representation radix_representation(const Prime& prime, unsigned digits) {
  const RadixSearch::Attempt attempt = RadixSearch(prime.value).with_digits(digits);
  if (attempt.obstacle.empty()) return attempt.found;
  throw UnsuitablePrime(
      fmt::format("{} cannot have {} digits: {}", prime.name, digits, attempt.obstacle));
}

}  // namespace isovp

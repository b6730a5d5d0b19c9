#include "models/arith/radix_ifma.hpp"

#include <cmath>
#include <utility>

#include "models/arith/radix_shape.hpp"

#if defined(__x86_64__)
// g++ 12 warns of the undefined vectors within its own header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#define ISOVP_IFMA [[gnu::target("avx512f,avx512dq,avx512ifma")]]

// NOLINTBEGIN(portability-simd-intrinsics): radix_kernel.hpp is the portable path.
namespace isovp {
namespace {

/// IFMA multiplies the low 52 bits of its operands.
constexpr unsigned ifma_bits = 52;
/// A quotient is found in two parts, each within a double's precision. The lower has these bits.
constexpr unsigned lower_quotient_bits = 24;
constexpr unsigned vector_lanes = 8;
constexpr unsigned most_digits = 2 * vector_lanes;

/// Each digit has a lane, in one of two vectors.
using DigitLanes = std::array<Limb, most_digits>;

unsigned twos_of(const Representation& form) { return trailing_zeros(form.top_radix()); }

/// The steps are those of RadixKernel::mul. Its divisions are exact, so any method gives their
/// digits. This one takes the modulus for 2^twos times a small factor, and estimates with doubles.
class IfmaRadix final : public Arithmetic {
 public:
  IfmaRadix(std::unique_ptr<Arithmetic> portable, const Representation& form)
      : portable_(std::move(portable)),
        digits_(form.digits),
        twos_(twos_of(form)),
        wrap_weight_(form.wrap_weight),
        upper_lanes_(static_cast<__mmask8>((1U << (form.digits - vector_lanes)) - 1)) {
    for (unsigned i = 0; i < most_digits; ++i) {
      moduli_[i] = low_limb(i + 1 == digits_ ? form.top_radix() : form.radix);
      factors_[i] = moduli_[i] >> twos_;
      reciprocals_[i] = 1 / static_cast<double>(factors_[i]);
      lanes_below_[i] = i == 0 ? digits_ - 1 : i - 1;
    }
  }

  void add(const Value& a, const Value& b, Value& out) const override { portable_->add(a, b, out); }
  void sub(const Value& a, const Value& b, Value& out) const override { portable_->sub(a, b, out); }
  void convert(const Value& a, Value& out) const override { portable_->convert(a, out); }

  ISOVP_IFMA [[gnu::flatten]] void mul(const Value& a, const Value& b, Value& out) const override {
    const std::array<Coefficients, 2> raw = convolve(a, b);
    const std::array<Divided, 2> first = {divide_wide(raw[0], 0), divide_wide(raw[1], 1)};
    std::array<Divided, 2> second;
    for (unsigned half = 0; half < 2; ++half) {
      // The remainder plus the quotient from below, again split at 2^twos.
      const __m512i upper = from_below(first[0].upper_quotient, first[1].upper_quotient, half);
      const __m512i lower = from_below(first[0].quotient, first[1].quotient, half);
      const __m512i low =
          first[half].low + lower + low_bits_of(upper << lower_quotient_bits, twos_);
      const __m512i high =
          first[half].remainder + (upper >> (twos_ - lower_quotient_bits)) + (low >> twos_);
      second[half] = divide_narrow(high, half);
      second[half].low = low_bits_of(low, twos_);
    }
    __mmask8 carries = 0;
    for (unsigned half = 0; half < 2; ++half) {
      const __m512i digits = (second[half].remainder << twos_ | second[half].low) +
                             from_below(second[0].quotient, second[1].quotient, half);
      const __mmask8 lanes = half == 0 ? 0xff : upper_lanes_;
      carries |= _mm512_mask_cmpge_epu64_mask(lanes, digits, load(moduli_, half));
      _mm512_mask_storeu_epi64(&out.limbs[half * vector_lanes], lanes, digits);
    }
    // Random operands carry about once in 2^50 products.
    if (carries != 0) [[unlikely]]
      portable_->mul(a, b, out);
  }

 private:
  /// low + middle * 2^52 + high * 2^104, whose parts may overlap.
  struct Coefficients {
    __m512i low;
    __m512i middle;
    __m512i high;
  };
  /// The quotient is upper_quotient * 2^24 + quotient, and the remainder is remainder * 2^twos +
  /// low.
  struct Divided {
    __m512i upper_quotient;
    __m512i quotient;
    __m512i remainder;
    __m512i low;
  };

  ISOVP_IFMA static __m512i load(const DigitLanes& lanes, unsigned half) {
    return _mm512_loadu_si512(&lanes[half * vector_lanes]);
  }
  ISOVP_IFMA static __m512i low_bits_of(__m512i lanes, unsigned count) {
    return lanes & ((1LL << count) - 1);
  }
  ISOVP_IFMA [[nodiscard]] __m512i from_below(__m512i first, __m512i second, unsigned half) const {
    return _mm512_permutex2var_epi64(first, load(lanes_below_, half), second);
  }

  ISOVP_IFMA [[nodiscard]] std::array<Coefficients, 2> convolve(const Value& a,
                                                                const Value& b) const {
    // The digits of b times the wrap weight, and then b's own: a_j meets the window at digits - j.
    std::array<Limb, 2 * most_digits> lows;
    std::array<Limb, 2 * most_digits> highs;
    for (const bool wraps : {true, false}) {
      for (unsigned at = 0; at < most_digits; at += vector_lanes) {
        const __m512i digits = _mm512_loadu_si512(&b.limbs[at]);
        __m512i low = low_bits_of(digits, ifma_bits);
        __m512i high = _mm512_srli_epi64(digits, ifma_bits);
        if (wraps) {
          low *= wrap_weight_;
          high = high * wrap_weight_ + (low >> ifma_bits);
        }
        _mm512_storeu_si512(&lows[at + (wraps ? 0 : digits_)], low);
        _mm512_storeu_si512(&highs[at + (wraps ? 0 : digits_)], high);
      }
    }
    // Seven sums for each half, so that none waits for the one before.
    std::array<std::array<Coefficients, 3>, 2> sums{};
    for (unsigned j = 0; j < digits_; ++j) {
      const __m512i a_low = _mm512_set1_epi64(static_cast<long long>(a.limbs[j]));
      const __m512i a_high = _mm512_srli_epi64(a_low, ifma_bits);
#pragma GCC unroll 2
      for (unsigned half = 0; half < 2; ++half) {
        const __m512i b_low = _mm512_loadu_si512(&lows[digits_ - j + half * vector_lanes]);
        const __m512i b_high = _mm512_loadu_si512(&highs[digits_ - j + half * vector_lanes]);
        auto& [one, two, three] = sums[half];
        one.low = _mm512_madd52lo_epu64(one.low, a_low, b_low);
        one.middle = _mm512_madd52hi_epu64(one.middle, a_low, b_low);
        two.middle = _mm512_madd52lo_epu64(two.middle, a_low, b_high);
        three.middle = _mm512_madd52lo_epu64(three.middle, a_high, b_low);
        one.high = _mm512_madd52hi_epu64(one.high, a_low, b_high);
        two.high = _mm512_madd52hi_epu64(two.high, a_high, b_low);
        three.high = _mm512_madd52lo_epu64(three.high, a_high, b_high);
      }
    }
    std::array<Coefficients, 2> totals;
    for (unsigned half = 0; half < 2; ++half) {
      const auto& [one, two, three] = sums[half];
      totals[half] = {one.low, one.middle + two.middle + three.middle,
                      one.high + two.high + three.high};
    }
    return totals;
  }

  ISOVP_IFMA [[nodiscard]] Divided divide_wide(const Coefficients& input, unsigned half) const {
    const __m512d whole = _mm512_cvtepi64_pd(input.low) +
                          _mm512_cvtepi64_pd(input.middle) * 0x1p52 +
                          _mm512_cvtepi64_pd(input.high) * 0x1p104;
    const __m512i upper = _mm512_cvttpd_epi64(
        whole * (_mm512_loadu_pd(&reciprocals_[half * vector_lanes]) * upper_scale_));
    // What that leaves is small, so the low 64 bits of input / 2^twos are enough to find it.
    const __m512i shifted = (input.low >> twos_) + shift_left(input.middle, ifma_bits - twos_) +
                            shift_left(input.high, 2 * ifma_bits - twos_);
    const __m512i taken =
        _mm512_slli_epi64(_mm512_mullo_epi64(upper, load(factors_, half)), lower_quotient_bits);
    Divided result = divide_narrow(_mm512_sub_epi64(shifted, taken), half);
    result.upper_quotient = upper;
    result.low = low_bits_of(input.low, twos_);
    return result;
  }

  /// Divides a signed number by the small factor, rounding down.
  ISOVP_IFMA [[nodiscard]] Divided divide_narrow(__m512i input, unsigned half) const {
    const __m512i factor = load(factors_, half);
    // A quarter less, so that the estimate is the quotient or one below it.
    const __m512d estimate =
        _mm512_cvtepi64_pd(input) * _mm512_loadu_pd(&reciprocals_[half * vector_lanes]) - 0.25;
    const __m512i quotient =
        _mm512_cvt_roundpd_epi64(estimate, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    const __m512i rest = _mm512_sub_epi64(input, _mm512_mullo_epi64(quotient, factor));
    const __m512i is_short = rest >= factor;
    return {_mm512_setzero_si512(), quotient - is_short, rest - (factor & is_short),
            _mm512_setzero_si512()};
  }

  /// By 64 or more it gives 0.
  ISOVP_IFMA static __m512i shift_left(__m512i lanes, unsigned count) {
    return _mm512_sllv_epi64(lanes, _mm512_set1_epi64(count));
  }

  std::unique_ptr<Arithmetic> portable_;
  unsigned digits_;
  unsigned twos_;
  long long wrap_weight_;
  __mmask8 upper_lanes_;
  double upper_scale_ = std::ldexp(1, -static_cast<int>(twos_ + lower_quotient_bits));
  DigitLanes moduli_{};
  DigitLanes factors_{};  ///< The moduli over 2^twos.
  DigitLanes lanes_below_{};
  std::array<double, most_digits> reciprocals_{};  ///< Of the factors.
};

/// With fewer digits the portable multiplier is as fast.
bool suits_ifma(const Representation& form) {
  constexpr unsigned most_factor_bits = 37;
  constexpr unsigned most_guard_bits = 7;
  const unsigned twos = twos_of(form);
  return form.digits >= vector_lanes && form.digits <= most_digits && form.digit_bits < limb_bits &&
         twos >= lower_quotient_bits && twos <= ifma_bits &&
         form.digit_bits - twos <= most_factor_bits && form.wrap_weight <= 4 &&
         guard_bits(form) <= most_guard_bits;
}

}  // namespace
}  // namespace isovp
// NOLINTEND(portability-simd-intrinsics)
#endif

namespace isovp {

std::unique_ptr<Arithmetic> with_ifma_multiplier(
    std::unique_ptr<Arithmetic> portable, [[maybe_unused]] const Representation& representation) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512dq") &&
      suits_ifma(representation))
    return std::make_unique<IfmaRadix>(std::move(portable), representation);
#endif
  return portable;
}

}  // namespace isovp

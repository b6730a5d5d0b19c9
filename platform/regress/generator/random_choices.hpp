#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

#include <gmpxx.h>

namespace isovp {

/// Random choices that are the same with every standard library, unlike its distributions.
class RandomChoices {
 public:
  RandomChoices(std::uint64_t seed, std::uint64_t stream) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(words);
  }

  std::uint64_t bits() { return engine_(); }
  std::uint32_t word() { return static_cast<std::uint32_t>(bits()); }
  unsigned below(std::size_t bound) { return static_cast<unsigned>(bits() % bound); }
  mpz_class below(const mpz_class& bound) {
    mpz_class number = bits();
    for (std::size_t limb = 0; limb < mpz_size(bound.get_mpz_t()); ++limb)
      number = number << 64 | bits();
    return number % bound;
  }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }
  bool one_in(unsigned times) { return below(times) == 0; }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace isovp

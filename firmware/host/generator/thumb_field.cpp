#include "firmware/host/generator/thumb_field.hpp"

#include <algorithm>

#include "firmware/host/generator/parameters_header.hpp"
#include "firmware/host/generator/product_rows.hpp"
#include "models/support/integers.hpp"

namespace isovp::thumb {
namespace {

constexpr unsigned row_width = 4;

/// Additions work on blocks of words: up to eight from r4 on, or four there and four from r8 on.
constexpr unsigned first_block = 4;
constexpr unsigned second_block = 8;
constexpr unsigned short_block = 4;
constexpr unsigned long_block = 8;

Words words_of(const mpz_class& number, unsigned count) {
  Words words(count);
  mpz_export(words.data(), nullptr, -1, sizeof(words[0]), 0, 0, number.get_mpz_t());
  return words;
}

unsigned rows_for(unsigned words) { return divided_up(words, row_width); }

void load_block(Function& out, unsigned pointer, unsigned first, unsigned count) {
  out.emit("ldm r{}!, {{r{}-r{}}}", pointer, first, first + count - 1);
}

/// Operand caching. A row keeps four words of a while b passes, and then the last four of b while
/// the rest of a passes. The rows nest, and the innermost comes first.
std::vector<Row> product_rows(unsigned n) {
  std::vector<Row> rows(rows_for(n));
  for (unsigned i = 0; i < n; ++i) {
    for (unsigned j = 0; j < n; ++j) {
      rows[std::min(i, n - 1 - j) / row_width].push_back({{Place::a, i}, {Place::b, j}, i + j});
    }
  }
  std::ranges::reverse(rows);
  return rows;
}

/// Each word of a times itself, and times the part of 2a above it. The first word of that part
/// goes without the bit that doubling shifted in.
std::vector<Row> square_rows(unsigned n, unsigned doubled_at) {
  std::vector<Row> rows(rows_for(n));
  for (unsigned i = 0; i < n; ++i) {
    Row& row = rows[i / row_width];
    row.push_back({{Place::a, i}, {Place::a, i}, 2 * i});
    for (unsigned j = i + 1; j < n; ++j) {
      const Place place = j == i + 1 ? Place::frame_even : Place::frame;
      row.push_back({{Place::a, i}, {place, doubled_at + j}, i + j});
    }
  }
  return rows;
}

/// Montgomery reduction. Since p = -1 mod 2^32, word i of the sum is itself the quotient digit q,
/// and adding q·p is dropping that word and adding q·(p + 1), whose low words are zero.
void append_reduction(std::vector<Row>& rows, const Words& p_plus_one) {
  const auto n = static_cast<unsigned>(p_plus_one.size());
  for (unsigned i = 0; i < n; ++i) {
    if (i % row_width == 0) rows.emplace_back();
    for (unsigned j = 0; j < n; ++j) {
      if (p_plus_one[j] == 0) continue;
      rows.back().push_back({{Place::frame, i}, {Place::constant, p_plus_one[j]}, i + j});
    }
  }
}

/// Stores 2a in the frame, and leaves r0 to r2 as they are.
void double_into_frame(Function& out, unsigned n, unsigned doubled_at) {
  out.emit("mov r3, r1");
  for (unsigned i = 0; i < n; ++i) {
    if (i % long_block == 0) load_block(out, 3, first_block, std::min(long_block, n - i));
    const unsigned reg = first_block + i % long_block;
    out.emit("{0} r{1}, r{1}, r{1}", i == 0 ? "adds" : "adcs", reg);
    out.emit("str r{}, [sp, #{}]", reg, 4 * (doubled_at + i));
  }
}

enum class Factors : std::uint8_t { two, one };

std::string multiplication(const char* name, Factors factors, const Words& p_plus_one) {
  const auto n = static_cast<unsigned>(p_plus_one.size());
  const bool squares = factors == Factors::one;
  const FrameLayout frame = {.sum_words = 2 * n, .pointers_at = squares ? 3 * n : 2 * n};
  Function out(name);
  out.emit("push {{r0-r2}}");
  out.emit("sub sp, #{}", 4 * frame.pointers_at);
  if (squares) double_into_frame(out, n, frame.sum_words);
  std::vector<Row> rows = squares ? square_rows(n, frame.sum_words) : product_rows(n);
  append_reduction(rows, p_plus_one);
  sum_rows(out, rows, frame);
  out.emit("add sp, #{}", 4 * (frame.pointers_at + 3));
  return out.text();
}

/// Puts words of the modulus in lr. Most of the low ones are equal, and so cost nothing.
class ModulusRegister {
 public:
  ModulusRegister(Function& out, const Words& modulus) : out_(out), modulus_(modulus) {}

  void select(unsigned index) {
    if (held_ != modulus_[index]) out_.set(14, modulus_[index]);
    held_ = modulus_[index];
  }

 private:
  Function& out_;
  const Words& modulus_;
  std::int64_t held_ = -1;  ///< No word, at first.
};

/// Adds the modulus to the result if the last subtraction borrowed: times the borrow, by UMAAL.
void add_back(Function& out, const Words& modulus) {
  const auto n = static_cast<unsigned>(modulus.size());
  ModulusRegister word(out, modulus);
  out.emit("mov r1, r0");
  out.emit("sbc r3, r3, r3");
  out.emit("negs r3, r3");
  out.set(12, 0);
  for (unsigned i = 0; i < n; ++i) {
    if (i % long_block == 0) load_block(out, 1, first_block, std::min(long_block, n - i));
    const unsigned reg = first_block + i % long_block;
    word.select(i);
    out.emit("umaal r{}, r12, lr, r3", reg);
    out.emit("str r{}, [r0, #{}]", reg, 4 * i);
  }
}

enum class Sign : std::uint8_t { plus, minus };

/// One pass gives a - b, or a + b - modulus with both interleaved: UMAAL by 1 adds with its carry
/// in r12, which leaves the flags to the subtraction.
std::string addition(const char* name, Sign sign, const Words& modulus) {
  const auto n = static_cast<unsigned>(modulus.size());
  Function out(name);
  ModulusRegister word(out, modulus);
  if (sign == Sign::plus) {
    out.set(3, 1);
    out.set(12, 0);
  }
  for (unsigned i = 0; i < n; ++i) {
    if (i % short_block == 0) {
      load_block(out, 1, first_block, std::min(short_block, n - i));
      load_block(out, 2, second_block, std::min(short_block, n - i));
    }
    const unsigned a = first_block + i % short_block;
    const unsigned b = second_block + i % short_block;
    if (sign == Sign::plus) {
      out.emit("umaal r{}, r12, r{}, r3", a, b);
      word.select(i);
    }
    out.emit("{0} r{1}, r{1}, r{2}", i == 0 ? "subs" : "sbcs", a, sign == Sign::plus ? 14 : b);
    out.emit("str r{}, [r0, #{}]", a, 4 * i);
  }
  add_back(out, modulus);
  return out.text();
}

}  // namespace

std::string field_assembly(const SikeParameters& parameters) {
  const unsigned n = stored_bits(parameters) / 32;
  const Words p_plus_one = words_of(parameters.p + 1, n);
  const Words twice_p = words_of(2 * parameters.p, n);
  return fmt::format("@ The field of SIKE{}. Generated; do not edit.\n", parameters.name) +
         "  .syntax unified\n  .thumb\n  .text\n" + addition("fp_add", Sign::plus, twice_p) +
         addition("fp_sub", Sign::minus, twice_p) +
         multiplication("fp_mul", Factors::two, p_plus_one) +
         multiplication("fp_sqr", Factors::one, p_plus_one);
}

}  // namespace isovp::thumb

#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <gmpxx.h>

#include "models/support/error_list.hpp"
#include "models/support/source.hpp"

namespace isovp {

struct Location {
  unsigned file = 0;  ///< An index into the program's sources.
  unsigned line = 0;
  unsigned column = 0;
};

struct Token {
  enum class Kind : std::uint8_t { name, number, text, symbol, line_end, file_end };

  Kind kind;
  std::string text;
  Location at;
};

/// The tokens of microcode or assembly. A line does not end inside ( ) or [ ].
class TokenStream {
 public:
  static constexpr std::size_t max_tokens = 3'000'000;

  /// Whether a name may begin with $, as the debugger's registers do.
  enum class Registers : bool { no, yes };

  /// The source must outlive the stream. What is no token goes to errors(), and stays in the stream
  /// as a symbol that no rule takes.
  TokenStream(const Source& source, unsigned file, Registers registers = Registers::no);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& next();
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }

  /// Whether the next token is this symbol or word.
  [[nodiscard]] bool at(std::string_view text) const;
  [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& expect(Token::Kind kind, std::string_view what);
  mpz_class expect_number();
  void skip_line_ends();

  /// Reads a statement with `read`. After an error it returns false, behind the statement's line or
  /// block. Where braces do not pair, that end is unknown, and so it throws.
  template <typename Read>
  bool recovering(Read read) {
    const std::size_t start = position_;
    if (errors_.attempt(read)) return true;
    skip_statement(start);
    return false;
  }
  /// For an error that need not stop the reading.
  void report(Location at, std::string_view message);
  ErrorList& errors() { return errors_; }

  [[noreturn]] void fail(Location at, std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;

 protected:
  [[nodiscard]] const Source& source() const { return source_; }

 private:
  void scan_line(unsigned file, unsigned line);
  Token scan_token(std::string_view rest, Location at);
  void skip_statement(std::size_t start);

  const Source& source_;
  Registers registers_;
  ErrorList errors_;
  std::deque<Token> tokens_;
  std::vector<Location> open_brackets_;
  std::ptrdiff_t open_braces_ = 0;
  std::size_t position_ = 0;
};

}  // namespace isovp

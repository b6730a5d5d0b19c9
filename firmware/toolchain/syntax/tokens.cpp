#include "firmware/toolchain/syntax/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::array<std::string_view, 9> long_symbols = {
    "->", "..", "++", "==", "!=", "<=", ">=", "<<", ">>"};
constexpr std::string_view short_symbols = "+-*/%^&|<>=(){}[],:.";

bool is_word_character(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// A number may spell out the largest integer.
std::size_t longest_token(Token::Kind kind) {
  if (kind == Token::Kind::number) return 20'000;
  return kind == Token::Kind::text ? 1000 : 200;
}

}  // namespace

TokenStream::TokenStream(const Source& source, unsigned file, Registers registers)
    : source_(source), registers_(registers) {
  for (unsigned line = 1; line <= source.line_count(); ++line) scan_line(file, line);
  if (!open_brackets_.empty()) {
    report(open_brackets_.back(), "this bracket is never closed");
    errors_.throw_if_any();
  }
  const auto last_text = std::find_if(tokens_.rbegin(), tokens_.rend(), [](const Token& token) {
    return token.kind != Token::Kind::line_end;
  });
  const Location end = last_text == tokens_.rend() ? Location{file, 1, 1} : last_text.base()->at;
  tokens_.push_back({Token::Kind::file_end, "", end});
}

void TokenStream::scan_line(unsigned file, unsigned line) {
  const std::string_view text = source_.line(line);
  std::size_t column = 0;
  const auto here = [&] { return Location{file, line, static_cast<unsigned>(column + 1)}; };
  while (column < text.size() && text[column] != '#') {
    if (std::isspace(static_cast<unsigned char>(text[column])) != 0) {
      ++column;
      continue;
    }
    const Token& token = tokens_.emplace_back(scan_token(text.substr(column), here()));
    if (token.kind == Token::Kind::symbol && token.text == "\"") {
      std::erase_if(open_brackets_, [&](Location bracket) { return bracket.line == line; });
      break;
    }
    if (token.kind != Token::Kind::symbol && token.text.size() > longest_token(token.kind)) {
      fail(token.at, fmt::format("this has more than {} characters", longest_token(token.kind)));
    }
    if (tokens_.size() > max_tokens)
      fail(token.at, fmt::format("the file has more than {} tokens", max_tokens));
    column += token.text.size() + (token.kind == Token::Kind::text ? 2 : 0);
    if (token.kind != Token::Kind::symbol) continue;
    if (token.text == "{") ++open_braces_;
    if (token.text == "}") --open_braces_;
    if (token.text == "(" || token.text == "[") open_brackets_.push_back(token.at);
    if ((token.text == ")" || token.text == "]") && !open_brackets_.empty())
      open_brackets_.pop_back();
  }
  // Blank lines and comments leave nothing behind.
  if (open_brackets_.empty() && !tokens_.empty() && tokens_.back().kind != Token::Kind::line_end)
    tokens_.push_back({Token::Kind::line_end, "", here()});
}

Token TokenStream::scan_token(std::string_view rest, Location at) {
  const auto first = static_cast<unsigned char>(rest.front());
  if (is_word_character(first) || (first == '$' && registers_ == Registers::yes)) {
    return {std::isdigit(first) != 0 ? Token::Kind::number : Token::Kind::name,
            std::string(rest.begin(),
                        std::find_if_not(rest.begin() + 1, rest.end(), is_word_character)),
            at};
  }
  if (first == '"') {
    const std::size_t end = rest.find('"', 1);
    if (end != std::string_view::npos)
      return {Token::Kind::text, std::string(rest.substr(1, end - 1)), at};
    report(at, "this text has no closing quote");
    return {Token::Kind::symbol, "\"", at};
  }
  for (const std::string_view symbol : long_symbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, std::string(symbol), at};
  }
  if (short_symbols.find(rest.front()) != std::string_view::npos) {
    return {Token::Kind::symbol, std::string(1, rest.front()), at};
  }
  const auto is_printable = [](unsigned char c) { return std::isprint(c) != 0; };
  report(at,
         is_printable(first)
             ? fmt::format("unexpected character '{}'", rest.front())
             : fmt::format("unexpected byte {:#04x}; outside comments, write plain ASCII", first));
  // The bytes of one character make one error.
  return {Token::Kind::symbol,
          std::string(rest.begin(), std::find_if(rest.begin() + 1, rest.end(), is_printable)), at};
}

void TokenStream::skip_statement(std::size_t start) {
  if (open_braces_ != 0) errors_.throw_if_any();
  position_ = start;
  for (unsigned depth = 0; !at(Token::Kind::file_end); next()) {
    const bool ends =
        at("}") || (at(Token::Kind::line_end) && peek(1).text != "else" && peek(1).text != "{");
    if (depth == 0 && ends && position_ != start) return;
    if (at("{")) ++depth;
    if (at("}") && depth > 0) --depth;
  }
}

void TokenStream::report(Location at, std::string_view message) {
  errors_.add(source_.diagnostic(at.line, at.column, message));
}

const Token& TokenStream::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& TokenStream::next() {
  const Token& token = peek();
  ++position_;
  return token;
}

bool TokenStream::at(std::string_view text) const {
  return peek().text == text && !at(Token::Kind::text);
}

bool TokenStream::accept(std::string_view text) {
  const bool found = at(text);
  if (found) next();
  return found;
}

void TokenStream::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

const Token& TokenStream::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return next();
}

mpz_class TokenStream::expect_number() {
  const Token& token = expect(Token::Kind::number, "a number");
  const std::optional<mpz_class> number = parse_integer(token.text);
  if (!number) fail(token.at, fmt::format("'{}' is not a decimal or 0x hex number", token.text));
  return *number;
}

void TokenStream::skip_line_ends() {
  while (at(Token::Kind::line_end)) next();
}

void TokenStream::fail(Location at, std::string_view message) const {
  throw InputError(source_.diagnostic(at.line, at.column, message));
}

void TokenStream::fail_expecting(std::string_view what) const {
  std::string found = fmt::format("'{}'", peek().text);
  if (at(Token::Kind::line_end)) found = "the end of the line";
  if (at(Token::Kind::file_end)) found = "the end of the file";
  fail(peek().at, fmt::format("expected {}, found {}", what, found));
}

}  // namespace isovp

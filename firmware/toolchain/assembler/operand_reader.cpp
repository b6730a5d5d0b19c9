#include "firmware/toolchain/assembler/operand_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {

bool is_ram_word_name(std::string_view name) {
  return name.starts_with('r') && parse_integer(name.substr(1));
}

Token OperandReader::path(std::string_view what) {
  Token name = expect(Token::Kind::name, what);
  for (;;) {
    if (accept("[")) {
      name.text += fmt::format("[{}]", expect_number().get_str());
      expect("]");
    } else if (accept(".")) {
      const Token& field = at(Token::Kind::number) ? next() : expect(Token::Kind::name, "a name");
      name.text += "." + field.text;
    } else {
      return name;
    }
  }
}

std::uint32_t OperandReader::number(std::string_view what, std::uint64_t least,
                                    std::uint64_t most) {
  const Location begin = peek().at;
  const mpz_class value = expect_number();
  if (value < least || value > most)
    fail(begin, fmt::format("{} must be from {} to {}", what, least, most));
  return static_cast<std::uint32_t>(value.get_ui());
}

unsigned OperandReader::one_of(std::string_view what, const std::vector<std::string>& choices) {
  const Token name = path(fmt::format("the {}", what));
  const auto found = std::ranges::find(choices, name.text);
  if (found == choices.end())
    fail(name.at,
         fmt::format("unknown {} '{}'{}", what, name.text, suggestion(name.text, choices)));
  return static_cast<unsigned>(found - choices.begin());
}

RamAddress OperandReader::ram_word(RamAddress least) {
  const Token name = path("a RAM word");
  if (const auto alias = aliases_.find(name.text); alias != aliases_.end()) return alias->second;
  if (!is_ram_word_name(name.text)) {
    const auto known = names_of(aliases_, [](auto& alias) { return alias.first; });
    fail(name.at,
         fmt::format("unknown RAM word '{}'{}", name.text, did_you_mean(name.text, known)));
  }
  const mpz_class index = *parse_integer(name.text.substr(1));
  if (index < least || index >= ram_words_) {
    break_rule("ram", name.at, fmt::format("the RAM has the words r1 to r{}", ram_words_ - 1));
  }
  return static_cast<RamAddress>(index.get_ui());
}

void OperandReader::break_rule(const char* rule, Location at, std::string_view message) const {
  throw RuleError(rule, source().diagnostic(at.line, at.column, message));
}

}  // namespace isovp

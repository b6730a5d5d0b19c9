#include "platform/workloads/answer_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::size_t max_records = 200'000;

constexpr std::string_view hex_characters = "0123456789abcdefABCDEF \t";

}  // namespace

std::vector<AnswerRecord> AnswerFile::records(const std::vector<std::string>& field_names,
                                              const CommentReader& read_comment) const {
  std::vector<AnswerRecord> found;
  AnswerField* open_field = nullptr;  // To which a wrapped line belongs.
  for (unsigned line = 1; line <= source_.line_count(); ++line) {
    std::string_view text = source_.line(line);
    if (const std::size_t comment = text.find('#'); comment != std::string_view::npos) {
      if (read_comment) read_comment(line, lower_case(trim(text.substr(comment + 1))));
      text = text.substr(0, comment);
    }
    text = trim(text);
    if (text.empty()) {
      open_field = nullptr;
      continue;
    }
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
      if (open_field == nullptr || text.find_first_not_of(hex_characters) != std::string::npos) {
        const bool is_cut = line == source_.line_count();
        fail(line,
             fmt::format("expected NAME = VALUE{}", is_cut ? "; is the file truncated?" : ""));
      }
      open_field->text += text;
      continue;
    }
    const std::string name = lower_case(trim(text.substr(0, equals)));
    if (std::ranges::count(field_names, name) == 0)
      fail(line, fmt::format("unknown field '{:.200}'{}", name, suggestion(name, field_names)));
    if (name == "count") {
      if (found.size() == max_records)
        fail(line, fmt::format("a file may have {} records at most", max_records));
      found.emplace_back();
    }
    if (found.empty()) fail(line, "a record begins with 'count'");
    const auto [field, is_new] =
        found.back().emplace(name, AnswerField{line, std::string(trim(text.substr(equals + 1)))});
    if (!is_new) fail(line, fmt::format("this record has '{}' twice", name));
    open_field = name == "count" ? nullptr : &field->second;
  }
  if (found.empty()) throw InputError(source_.name() + " holds no known answers");
  return found;
}

void AnswerFile::require_fields(const AnswerRecord& record,
                                const std::vector<std::string>& names) const {
  const AnswerField& count = record.at("count");
  for (const std::string& name : names) {
    if (record.contains(name)) continue;
    fail(count.line, fmt::format("this record has no '{}'; is the file truncated?", name));
  }
  if (!parse_integer(count.text)) fail(count.line, "count is not a number");
  // It names the record in each report.
  constexpr std::size_t longest_count = 20;
  if (count.text.size() > longest_count)
    fail(count.line, fmt::format("count may have {} digits at most", longest_count));
}

Bytes AnswerFile::bytes(const AnswerRecord& record, const std::string& name,
                        std::size_t expected) const {
  const auto& [line, text] = record.at(name);
  try {
    return parse_hex_bytes(text, name);
  } catch (const InputError& error) {
    fail(line, fmt::format("{}{}", error.what(),
                           text.size() < 2 * expected ? "; is the file truncated?" : ""));
  }
}

void AnswerFile::fail(unsigned line, std::string_view message) const {
  throw InputError(source_.diagnostic(line, message));
}

}  // namespace isovp

#include <map>
#include <regex>
#include <set>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "firmware/toolchain/evaluator/evaluator.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {
namespace {

/// Lines whose first word must stand out.
using Samples = std::vector<std::string>;

Samples microcode_samples() {
  Samples samples = {"import", "public", "bits(", "bits_down(", "changes("};
  for (const auto& [word, kind] : syntax::declaration_words) samples.emplace_back(word);
  for (const std::string_view word : syntax::reserved_words) samples.emplace_back(word);
  for (const auto* words : {&syntax::builtin_types, &syntax::builtin_constants})
    samples.insert(samples.end(), words->begin(), words->end());
  for (const std::string& name : Evaluator::builtin_names()) samples.push_back(name + "(");
  return samples;
}

Samples assembly_samples() {
  Samples samples = {"illegal", "public", "uint", "bytes", "scalar"};
  samples.insert(samples.end(), datapath_mnemonics.begin(), datapath_mnemonics.end());
  for (unsigned lane = 1; lane < max_lanes; ++lane) samples.push_back("read" + lane_suffix(lane));
  for (const OpcodeInfo& info : sequencer_opcodes) samples.emplace_back(info.mnemonic);
  for (const std::string& name : assembly_directives) samples.push_back("." + name);
  return samples;
}

const std::map<std::string, std::string> common_samples = {
    {"# if", "comment"}, {"\"if # x\"", "string"}, {"0x1F", "numeric"}, {"waiting_input", ""}};

void check_textmate(const std::string& name, const Samples& samples) {
  const auto grammar =
      nlohmann::json::parse(read_file(source_path("platform/editors/textmate/" + name)));
  std::vector<std::pair<std::regex, std::string>> patterns;
  std::set<std::string> listed;
  for (const nlohmann::json& pattern : grammar["patterns"]) {
    const std::string match = pattern["match"];
    patterns.emplace_back(match, pattern["name"]);
    if (std::smatch words; std::regex_search(match, words, std::regex(R"(\(([\w|]+)\))"))) {
      const std::string choices = words[1];
      for (const std::string_view word : split(choices, '|')) listed.emplace(word);
    }
  }
  const auto scope_of = [&](const std::string& line) {
    for (const auto& [pattern, scope] : patterns) {
      if (std::regex_search(line, pattern, std::regex_constants::match_continuous)) return scope;
    }
    return std::string();
  };

  std::set<std::string> known;
  for (const std::string& sample : samples) {
    CAPTURE(sample);
    CHECK(!scope_of(sample).empty());
    known.insert(replace_all(replace_all(sample, "(", ""), ".", ""));
  }
  CHECK(listed == known);
  for (const auto& [sample, kind] : common_samples) {
    CHECK_THAT(scope_of(sample), Catch::Contains(kind));
    CHECK(scope_of(sample).empty() == kind.empty());
  }
}

/// The highlight group at the start of each line, once Vim has told the language by itself.
std::vector<std::string> vim_groups(const std::string& name, const Samples& lines) {
  const Scratch scratch;
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  const std::string script = scratch.write("groups.vim", R"vim(
    let &runtimepath = $PLUGIN . ',' . &runtimepath
    syntax on
    execute 'edit' fnameescape($FOLDER . $NAME)
    let groups = map(range(1, line('$')), "synIDattr(synIDtrans(synID(v:val, 1, 1)), 'name')")
    call writefile(groups, $FOLDER . 'groups')
    quit!)vim");
  scratch.write(name, text);
  const Finished vim = run_program({"env", "PLUGIN=" + source_path("platform/editors/vim"),
                                    "FOLDER=" + scratch.path(), "NAME=" + name, "vim", "-Nes", "-u",
                                    "NONE", "-i", "NONE", "-n", "-S", script});
  REQUIRE(vim.status == 0);
  const std::string groups = read_file(scratch.path("groups"));
  const std::vector<std::string_view> each = split(groups, '\n');
  return {each.begin(), each.end() - 1};
}

void check_vim(const std::string& name, Samples samples) {
  samples.insert(samples.end(), {"0x1F", "\"if # x\"", "# if", "waiting_input"});
  std::vector<std::string> groups = vim_groups(name, samples);
  REQUIRE(groups.size() == samples.size());
  CHECK(groups.back().empty());
  CHECK(groups.end()[-2] == "Comment");
  for (std::size_t line = 0; line + 1 < samples.size(); ++line) {
    CAPTURE(samples[line]);
    CHECK(!groups[line].empty());
  }
}

TEST_CASE("the TextMate grammars have the languages' words, and no others") {
  check_textmate("microcode.tmLanguage.json", microcode_samples());
  check_textmate("assembly.tmLanguage.json", assembly_samples());
}

TEST_CASE("Vim tells the languages, and highlights their words") {
  check_vim("a.uc", microcode_samples());
  check_vim("a.s", assembly_samples());
}

}  // namespace
}  // namespace isovp::test

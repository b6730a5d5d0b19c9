#include "platform/debug/symbols.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/isa/bit_names.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Whether `name` is `whole`, or a part, field or element of it.
bool is_within(std::string_view name, std::string_view whole) {
  if (names_bit(name)) name.remove_suffix(1);
  return name.starts_with(whole) &&
         (name.size() == whole.size() || name[whole.size()] == '.' || name[whole.size()] == '[');
}

}  // namespace

Symbols::Symbols(const Image& image, const Entry& entry, unsigned ram_words)
    : by_pc_(image.words.size()), by_word_(ram_words) {
  add_ports(entry.inputs);
  add_ports(entry.outputs);
  for (const Variable& variable : image.variables) add(by_word_.at(variable.word), variable.name);

  for (RomAddress pc = 0; pc < image.words.size(); ++pc) {
    for (unsigned index = 0; index < max_lanes; ++index) {
      const Word& word = image.words[pc];
      if (!word.lanes[index].writes() && word.opcode != Opcode::put && !sets_flag(word.opcode))
        continue;
      for (const std::string_view each : split(image.notes[pc].writes[index].variable, ' '))
        add(by_pc_[pc][index], each);
    }
  }
}

const std::vector<Symbols::Id>& Symbols::given_at(unsigned offset) const {
  static const std::vector<Id> none;
  const auto found = by_offset_.find(offset);
  return found == by_offset_.end() ? none : found->second;
}

std::vector<Symbols::Id> Symbols::given_from(unsigned offset) const {
  std::vector<Id> ids;
  for (auto place = by_offset_.lower_bound(offset); place != by_offset_.end(); ++place)
    ids.insert(ids.end(), place->second.begin(), place->second.end());
  return ids;
}

std::vector<Symbols::Id> Symbols::written_by(WriteSite site, RamAddress word) const {
  std::vector<Id> ids = given_by(site);
  for (const Id id : given_in(word)) {
    if (std::ranges::count(ids, id) == 0) ids.push_back(id);
  }
  return ids;
}

void Symbols::add(std::vector<Id>& ids, std::string_view name) {
  if (name.empty()) return;
  const auto [found, is_new] = ids_.emplace(name, static_cast<Id>(names_.size()));
  if (is_new) names_.emplace_back(name);
  if (std::ranges::count(ids, found->second) == 0) ids.push_back(found->second);
}

void Symbols::add_ports(const std::vector<Port>& ports) {
  for (const Port& port : ports) {
    if (port.is_uint) add(by_offset_[port.ranges.front().offset], port.name);
    if (port.words.size() == 1) add(by_word_[port.words[0]], port.name);
    if (port.words.size() != 2) continue;
    add(by_word_[port.words[0]], port.name + ".re");
    add(by_word_[port.words[1]], port.name + ".im");
  }
}

bool Symbols::has(std::string_view name) const {
  return std::ranges::any_of(names_,
                             [&](const std::string& each) { return is_within(each, name); });
}

std::vector<Symbols::Id> Symbols::find(std::string_view name) const {
  std::vector<Id> found;
  for (Id id = 0; id < names_.size(); ++id) {
    if (is_within(names_[id], name)) found.push_back(id);
  }
  if (!found.empty()) return found;
  std::vector<std::string> roots;
  roots.reserve(names_.size());
  for (const std::string& each : names_)
    roots.push_back(each.substr(0, each.find_first_of(".[?!")));
  roots.insert(roots.end(), names_.begin(), names_.end());
  throw InputError(
      fmt::format("no value in the program is called '{}'{}", name, did_you_mean(name, roots)));
}

std::optional<RamAddress> Symbols::ram_word(std::string_view name) const {
  // A variable may be called r0, too.
  if (name.starts_with('$')) {
    name.remove_prefix(1);
  } else if (has(name)) {
    return std::nullopt;
  }
  const auto index = name.starts_with('r') ? parse_integer(name.substr(1)) : std::nullopt;
  if (!index) return std::nullopt;
  if (*index < 1 || *index >= by_word_.size())
    throw InputError(fmt::format("the RAM has the words r1 to r{}", by_word_.size() - 1));
  return static_cast<RamAddress>(index->get_ui());
}

}  // namespace isovp

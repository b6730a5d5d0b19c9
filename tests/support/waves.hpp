#pragma once

#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <gmpxx.h>

namespace isovp::test {

/// The content of a VCD file. Names are as in "isovp.model.pc".
class Waves {
 public:
  using Changes = std::map<std::uint64_t, mpz_class>;

  explicit Waves(const std::string& text) {
    std::istringstream words(text);
    std::vector<std::string> scopes = {""};
    std::string word;
    std::string name;
    std::string code;
    while (words >> word && word != "$enddefinitions") {
      if (word == "$scope" && words >> word >> name) scopes.push_back(scopes.back() + name + ".");
      if (word == "$upscope") scopes.pop_back();
      if (word == "$var" && words >> word >> word >> code >> name)
        codes_[scopes.back() + name] = code;
    }
    std::uint64_t time = 0;
    while (words >> word) {
      if (word[0] == '#') time = std::stoull(word.substr(1));
      if (word[0] == '0' || word[0] == '1') changes_[word.substr(1)][time] = word[0] - '0';
      if (word[0] == 'b' && words >> code) changes_[code][time].set_str(word.substr(1), 2);
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return codes_.contains(name); }
  [[nodiscard]] const Changes& changes(const std::string& name) const {
    return changes_.at(codes_.at(name));
  }

  /// What `name` holds in the first period of the clock that isovp.cycle gives this number.
  [[nodiscard]] mpz_class in_cycle(const std::string& name, unsigned cycle) const {
    for (const auto& [time, number] : changes("isovp.cycle")) {
      if (number == cycle) return std::prev(changes(name).upper_bound(time))->second;
    }
    throw std::out_of_range("the waveform lacks cycle " + std::to_string(cycle));
  }

  [[nodiscard]] mpz_class first_cycle() const { return changes("isovp.cycle").begin()->second; }
  [[nodiscard]] mpz_class last_cycle() const { return changes("isovp.cycle").rbegin()->second; }

 private:
  std::map<std::string, std::string> codes_;
  std::map<std::string, Changes> changes_;
};

}  // namespace isovp::test

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/isa/line_table.hpp"
#include "platform/debug/replay.hpp"

namespace isovp {

struct ShownValue {
  enum class Kind : std::uint8_t {
    element,  ///< In hex, with 0x.
    number,   ///< A uint or a bit, in decimal.
    flag,     ///< The same, but JSON has it as text.
    bytes,
  };

  std::string name;
  std::vector<std::string> parts;  ///< Two for fp2, else one. Empty for a part without a value.
  std::string remark;
  Kind kind = Kind::element;

  /// One line.
  [[nodiscard]] std::string text() const;
};

/// What the debugger shows of a moment. Each text is whole lines.
class Views {
 public:
  /// All must outlive the views.
  Views(const Machine& machine, const Image& image, const Entry& entry, const LineTable& lines,
        const Symbols& symbols);

  /// A variable, a RAM word, an input or output of bytes, or a register. Throws InputError.
  [[nodiscard]] std::vector<ShownValue> values(std::string_view name, const Moment& now) const;
  /// Throws InputError unless the name means something at some moment.
  void require_known(const std::string& name) const;
  /// Whether a variable has this name now.
  [[nodiscard]] bool has(const std::string& name, const Moment& now) const {
    return symbols_.has(scope_of(name, now) + name);
  }
  [[nodiscard]] bool names_bytes(std::string_view name) const {
    return entry_.bytes_port(name) != nullptr;
  }
  /// "kernel." if `name` now means an argument of a kernel that is under way, else nothing.
  [[nodiscard]] std::string scope_of(std::string_view name, const Moment& now) const;
  /// All variables that have a value by now.
  [[nodiscard]] std::vector<ShownValue> variables(const Moment& now) const;
  /// What the word that has just finished wrote.
  [[nodiscard]] std::vector<ShownValue> latest_writes(const Moment& now) const;
  /// Throws InputError if the range leaves the buffer.
  [[nodiscard]] ShownValue bytes(std::uint64_t offset, std::uint64_t length,
                                 const Moment& now) const;

  [[nodiscard]] std::string position(const Moment& now) const;
  [[nodiscard]] std::string pipeline(const Moment& now) const;
  [[nodiscard]] std::string stack(const Moment& now) const;
  [[nodiscard]] std::string source(const Moment& now) const;
  [[nodiscard]] std::string assembly(const Moment& now) const;

 private:
  /// An issue, and the word that is to write it back.
  struct InFlight {
    const Pipeline::Issue* issue;
    WriteSite write_back;
    Cycle due;
    RamAddress target;
  };

  [[nodiscard]] const Lane& lane_at(WriteSite site) const {
    return image_.words[site.pc].lanes[site.lane];
  }
  [[nodiscard]] std::vector<InFlight> in_flight(const Moment& now) const;
  [[nodiscard]] std::vector<ShownValue> named_values(const std::vector<Symbols::Id>& ids,
                                                     const Moment& now) const;
  [[nodiscard]] ShownValue ram_word(RamAddress address, const Moment& now) const;
  /// All names of what the word holds.
  [[nodiscard]] std::vector<Symbols::Id> names_of(RamAddress word, const Written& content) const;
  /// What the current word is about to do, where the ROM alone does not tell; or nothing.
  [[nodiscard]] std::string run_time_effect(const Moment& now) const;
  [[nodiscard]] std::string value_text(std::string_view name, const NamedValue& value) const;
  [[nodiscard]] std::string number(const Written& written) const;
  [[nodiscard]] std::string origin(const Written& written) const;
  /// Such as "r19 (s.re)".
  [[nodiscard]] std::string label(RamAddress word, const std::vector<Symbols::Id>& names) const;
  [[nodiscard]] std::string label(RamAddress word, const Written& content) const;

  const Machine& machine_;
  const Image& image_;
  const Entry& entry_;
  const LineTable& lines_;
  const Symbols& symbols_;
  std::multimap<RomAddress, WriteSite> write_backs_;  ///< By their issue.
};

}  // namespace isovp

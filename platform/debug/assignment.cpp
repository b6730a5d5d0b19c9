#include "platform/debug/assignment.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/isa/bit_names.hpp"
#include "models/isa/buffer_uint.hpp"
#include "models/reference/integers.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

mpz_class within_bits(const std::string& name, const Quantity& value, unsigned bits) {
  if (value.kind == Quantity::Kind::integer && value.re >= 0 && (value.re >> bits) == 0)
    return value.re;
  throw InputError(fmt::format("{} takes an integer from 0 to 2^{} - 1", name, bits));
}

InputError place_is_reused(const std::string& name) {
  return InputError(fmt::format(
      "{} is no longer needed, and its place holds another value; go back first", name));
}

}  // namespace

std::vector<Change> Assignment::changes(const std::string& name, const Quantity& value) const {
  if (name == "$flag" || name == "$number") return {of_register(name, value)};
  if (name == "$cycle") throw InputError("`goto` changes the cycle");
  if (const Port* port = entry_.bytes_port(name)) return {of_bytes(*port, value)};
  if (value.kind == Quantity::Kind::bytes) throw InputError(name + " takes no bytes");

  std::map<std::string, NamedValue> parts;
  if (const std::optional<RamAddress> word = symbols_.ram_word(name)) {
    parts[name] = {seen_.ram(*word)};
    parts[name].word = *word;
  } else {
    for (const Symbols::Id id : symbols_.find(name)) {
      if (names_bit(symbols_.name(id)))
        throw InputError("a bit cannot be set; set what it is made from, or $flag before its jump");
      if (seen_.named[id].exists()) parts[symbols_.name(id)] = seen_.named[id];
    }
  }
  if (parts.size() == 2 && parts.contains(name + ".re") && parts.contains(name + ".im")) {
    return {of_word(name, parts[name + ".re"], value.re),
            of_word(name, parts[name + ".im"], value.im)};
  }
  if (parts.size() > 1) {
    throw InputError(
        fmt::format("{} has several parts; set one, such as {}", name, parts.begin()->first));
  }
  if (!parts.contains(name)) throw InputError(name + " is not written yet, and so has no place");
  if (parts[name].number) return {of_uint(name, parts[name], value)};
  if (value.kind == Quantity::Kind::fp2) throw InputError(name + " is an fp, and takes no fp2");
  return {of_word(name, parts[name], value.re)};
}

Change Assignment::of_register(const std::string& name, const Quantity& value) const {
  const bool is_flag = name == "$flag";
  const auto number =
      static_cast<std::uint32_t>(within_bits(name, value, is_flag ? 1 : number_bits).get_ui());
  return {seen_.cycle(), name, [=](Moment& now) {
            is_flag ? now.bytes().set_flag(number != 0) : now.bytes().numbers().set(number);
          }};
}

Change Assignment::of_bytes(const Port& port, const Quantity& value) const {
  const bool is_scalar = port.scalar_bits != 0 && value.kind != Quantity::Kind::bytes;
  const Bytes bytes = is_scalar ? to_little_endian(within_bits(port.name, value, port.scalar_bits),
                                                   port.byte_count())
                                : value.bytes;
  if (bytes.size() != port.byte_count()) {
    throw InputError(fmt::format("{} takes {}, as hex in quotes", port.name,
                                 counted(port.byte_count(), "byte")));
  }
  return {seen_.cycle(), port.name, [bytes, ranges = port.ranges](Moment& now) {
            auto next = bytes.begin();
            for (const auto& [offset, length] : ranges)
              next = std::ranges::copy_n(next, length, now.buffer().begin() + offset).in;
          }};
}

Change Assignment::of_uint(const std::string& name, const NamedValue& old,
                           const Quantity& value) const {
  const mpz_class number = within_bits(name, value, 8 * old.place.length);
  if (uint_at(seen_.bytes().buffer(), old.place.offset, old.place.length) != old.number)
    throw place_is_reused(name);
  return {seen_.cycle(), name, [old, number](Moment& now) {
            const auto small = static_cast<std::uint32_t>(number.get_ui());
            std::ranges::copy(to_little_endian(number, old.place.length),
                              now.buffer().begin() + old.place.offset);
            // The compiler does not fetch a uint that the register still holds.
            if (now.number_place == old.place.offset) now.bytes().numbers().set(small);
            for (NamedValue& named : now.named) {
              if (!named.number || named.place != old.place || named.cycle != old.cycle) continue;
              named.number = small;
              named.is_set = true;
            }
          }};
}

Change Assignment::of_word(const std::string& name, const Written& old,
                           const mpz_class& number) const {
  if (old.converted) throw InputError(name + " holds the converter's output; set its operand");
  const Value value = to_digits(machine_.representation, number);
  const Cycle cycle = std::max(from_, old.cycle + 1);
  return {cycle, fmt::format("r{}", old.word), [=](Moment& now) {
            if (now.ram(old.word).cycle != old.cycle) throw place_is_reused(name);
            now.amend(old.word, value);
            for (NamedValue& named : now.named) {
              if (named.word == old.word && named.cycle == old.cycle) named = {now.ram(old.word)};
            }
          }};
}

}  // namespace isovp

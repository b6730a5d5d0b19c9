#include "platform/simulation/packed_image.hpp"

#include <tuple>
#include <type_traits>

namespace isovp {
namespace {

template <typename T, typename... Candidates>
concept AnyOf = (std::is_same_v<std::remove_const_t<T>, Candidates> || ...);

/// A struct that gains a member stops compiling here, so none can be left behind.
template <typename T>
auto members_of(T& whole) {
  if constexpr (AnyOf<T, Routine, Constant, Variable, WordNote>) {
    auto& [a, b] = whole;
    return std::tie(a, b);
  } else if constexpr (AnyOf<T, WriteNote, ProbeItem, Probes>) {
    auto& [a, b, c] = whole;
    return std::tie(a, b, c);
  } else if constexpr (AnyOf<T, Port, SourceRoutine, Probe, ProbeSite>) {
    auto& [a, b, c, d] = whole;
    return std::tie(a, b, c, d);
  } else if constexpr (AnyOf<T, Entry>) {
    auto& [a, b, c, d, e] = whole;
    return std::tie(a, b, c, d, e);
  } else if constexpr (AnyOf<T, Image>) {
    auto& [a, b, c, d, e, f, g, h, i] = whole;
    return std::tie(a, b, c, d, e, f, g, h, i);
  } else {
    return std::apply([](auto&... items) { return std::tie(items...); }, whole);
  }
}

struct Packer {
  template <typename T>
  void put(const T& item) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
    } else {
      std::apply([&](const auto&... members) { (put(members), ...); }, members_of(item));
    }
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const T& item : items) put(item);
  }
  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes += text;
  }
  void put(const mpz_class& number) { put(number.get_str(16)); }
  void put(const Source& source) {
    put(source.name());
    put(source.text());
  }

  std::string bytes;
};

struct Unpacker {
  template <typename T>
  void get(T& item) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      take(sizeof item).copy(reinterpret_cast<char*>(&item), sizeof item);
    } else {
      std::apply([&](auto&... members) { (get(members), ...); }, members_of(item));
    }
  }
  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(count());
    for (T& item : items) get(item);
  }
  void get(std::string& text) { text = take(count()); }
  void get(mpz_class& number) { number.set_str(std::string(take(count())), 16); }
  void get(std::vector<Source>& sources) {
    for (std::uint32_t left = count(); left > 0; --left) {
      const std::string name(take(count()));
      sources.emplace_back(name, take(count()));
    }
  }

  std::uint32_t count() {
    std::uint32_t number = 0;
    get(number);
    return number;
  }
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest;
};

}  // namespace

std::string pack_image(const Image& image) {
  Packer packer;
  packer.put(image);
  return std::move(packer.bytes);
}

Image unpack_image(std::string_view packed) {
  Image image;
  Unpacker{packed}.get(image);
  return image;
}

}  // namespace isovp

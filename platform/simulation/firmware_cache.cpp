#include "platform/simulation/firmware_cache.hpp"

#include <stdexcept>

#include <fmt/core.h>
#include <link.h>

#include "models/isa/files.hpp"
#include "models/isa/text.hpp"
#include "models/types/error.hpp"
#include "platform/cosim/build_cache.hpp"
#include "platform/simulation/packed_image.hpp"

namespace isovp {
namespace {

/// An image replaces the one that has its place, so the cache never needs clearing.
constexpr unsigned cache_places = 64;

int find_build_id(dl_phdr_info* program, std::size_t /*size*/, void* id) {
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto padded = [](std::size_t length) { return (length + 3) / 4 * 4; };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const auto* at = reinterpret_cast<const std::uint8_t*>(program->dlpi_addr + segment.p_vaddr);
    for (const std::uint8_t* end = at + segment.p_memsz; at < end;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(at);
      const std::uint8_t* content = at + sizeof note + padded(note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID)
        static_cast<Bytes*>(id)->assign(content, content + note.n_descsz);
      at = content + padded(note.n_descsz);
    }
  }
  return 1;  // The program comes before its libraries.
}

/// A file is this line and then the packed image. The line vouches for its origin and its content.
std::string seal_of(const std::string& key, std::string_view packed) {
  return fmt::format("isovp-firmware-cache 1 {} {} {:016x}\n", build_id(), key,
                     std::hash<std::string_view>{}(packed));
}

std::filesystem::path place_of(const std::string& key) {
  return cache_directory() / "firmware" /
         std::to_string(std::hash<std::string>{}(key) % cache_places);
}

std::optional<Image> look_up(const std::string& key) try {
  const std::string content = read_file(place_of(key));
  const std::string_view packed = std::string_view(content).substr(content.find('\n') + 1);
  if (!content.starts_with(seal_of(key, packed))) return std::nullopt;
  return unpack_image(packed);
} catch (const InputError&) {
  return std::nullopt;
}

void keep(const std::string& key, const Image& image) try {
  const std::filesystem::path place = place_of(key);
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(place.parent_path(), reported_by_the_write);
  const std::string packed = pack_image(image);
  write_file(place, seal_of(key, packed) + packed);
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the next run compiles again.
}

}  // namespace

std::string build_id() {
  Bytes id;
  dl_iterate_phdr(find_build_id, &id);
  if (id.empty()) throw std::logic_error("the program was linked without --build-id");
  return hex_text(id);
}

Image cached_image(const std::vector<std::string>& ingredients,
                   const std::function<Image()>& compile) {
  const std::string key = digest_of(ingredients);
  if (std::optional<Image> image = look_up(key)) return std::move(*image);
  Image image = compile();
  keep(key, image);
  return image;
}

}  // namespace isovp

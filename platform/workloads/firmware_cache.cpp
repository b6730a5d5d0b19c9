#include "platform/workloads/firmware_cache.hpp"

#include <map>
#include <ranges>
#include <stdexcept>

#include <fmt/format.h>
#include <link.h>

#include "models/support/build_cache.hpp"
#include "models/support/digest.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_cached_images = 64;
constexpr std::string_view packed_extension = ".packed";

bool keeps_images = true;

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

/// A file is this line and then the image. The line shows whether the file is damaged or misplaced.
std::string seal_of(const std::string& key, std::string_view image) {
  return fmt::format("isovp-firmware-cache 2 {} {}\n", key, digest_of_bytes(image));
}

fs::path place_of(const std::string& key) {
  return cache_directory() / "images" / (key + std::string(packed_extension));
}

void remove_oldest_images(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (file.path().extension() == packed_extension)
      newest_first.emplace(file.last_write_time(), file);
  }
  for (const auto& [time, path] : newest_first | std::views::drop(most_cached_images))
    fs::remove(path);
}

std::optional<Image> look_up(const Machine& machine, const std::string& key) try {
  const std::string content = read_file(place_of(key));
  const std::string_view image = std::string_view(content).substr(content.find('\n') + 1);
  if (!content.starts_with(seal_of(key, image))) return std::nullopt;
  return unpack_image(machine, image);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void keep(const std::string& key, const std::string& image) try {
  const fs::path place = place_of(key);
  fs::create_directories(place.parent_path());
  write_file(place, seal_of(key, image) + image);
  remove_oldest_images(place.parent_path());
} catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the next run compiles again.
}

}  // namespace

std::string build_id() {
  Bytes id;
  dl_iterate_phdr(find_build_id, &id);
  if (id.empty()) throw std::logic_error("the program was linked without --build-id");
  return hex_text(id);
}

void expect_images(std::size_t count) { keeps_images = count <= most_cached_images / 2; }

Image cached_image(const Machine& machine, const std::vector<std::string>& ingredients,
                   const std::function<Image()>& compile) {
  const std::string key = digest_of({build_id(), digest_of(ingredients)});
  if (std::optional<Image> image = look_up(machine, key)) return std::move(*image);
  Image image = compile();
  if (keeps_images) keep(key, pack_image(machine, image));
  return image;
}

}  // namespace isovp

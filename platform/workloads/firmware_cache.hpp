#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/isa/image_file.hpp"

namespace isovp {

/// The linker's hash of this program, and so of its compiler and its microcode library.
std::string build_id();

/// What `compile` gives, from the cache if this build has compiled the same `ingredients` before.
///
/// The cache only saves time: a file that is damaged, or cannot be read or written, is passed over.
Image cached_image(const Machine& machine, const std::vector<std::string>& ingredients,
                   const std::function<Image()>& compile);

/// Says how many images this process and its workers will compile. If they would crowd the others
/// out of the cache, none is kept.
void expect_images(std::size_t count);

}  // namespace isovp

#pragma once

#include <string>
#include <string_view>

#include "models/isa/image.hpp"

namespace isovp {

/// An image as it lies in memory, which reads ten times as fast as an image file. The layout
/// belongs to one build, and nothing in it is validated, so it serves only the firmware cache.
std::string pack_image(const Image& image);
Image unpack_image(std::string_view packed);

}  // namespace isovp

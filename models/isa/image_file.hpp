#pragma once

#include <string>

#include "models/isa/image.hpp"
#include "models/types/machine.hpp"

namespace isovp {

/// An image with the machine that it was made for.
struct StoredImage {
  Machine machine;
  Image image;
};

/// Whether the text is meant as an image, however damaged.
bool looks_like_image(const Source& source);

std::string image_text(const Machine& machine, const Image& image);
StoredImage parse_image(const Source& source);

/// Refuses an image that `machine` cannot hold or decode. Other latencies are no obstacle: such
/// a program faults when it runs, as it would go wrong in hardware.
void check_image_fits(const StoredImage& stored, const Machine& machine);

}  // namespace isovp

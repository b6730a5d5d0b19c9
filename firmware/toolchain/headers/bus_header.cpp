#include "firmware/toolchain/headers/bus_header.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "firmware/host/bus/radix.h"
#include "firmware/toolchain/headers/c_name.hpp"
#include "models/bus/map/register_map.hpp"
#include "models/design/prime.hpp"
#include "models/isa/encoding.hpp"
#include "models/support/error.hpp"
#include "models/support/integers.hpp"

namespace isovp {
namespace {

using Beats = std::vector<std::uint32_t>;

constexpr unsigned beat_bits = 8 * reg::beat_bytes;

void append_beats(Beats& beats, const mpz_class& number, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    beats.push_back(static_cast<std::uint32_t>(mpz_class(number >> beat_bits * i).get_ui()));
  }
}

/// A C array cannot be empty, so it ends with a spare element.
std::string beats_text(std::string_view name, const Beats& beats) {
  constexpr std::size_t per_line = 8;
  std::string text = fmt::format("static const uint32_t falu_program_{}[] = {{", name);
  for (std::size_t i = 0; i < beats.size(); ++i) {
    text += fmt::format("{}{:#x},", i % per_line == 0 ? "\n    " : " ", beats[i]);
  }
  return text + " 0};\n";
}

class BusHeader {
 public:
  BusHeader(const Image& image, const Machine& machine)
      : image_(image),
        machine_(machine),
        form_(machine.representation),
        prime_(machine.prime.value) {
    mpz_import(radix_.get_mpz_t(), 1, -1, sizeof form_.radix, 0, 0, &form_.radix);
    if (form_.form != Form::radix) radix_ = mpz_class{1} << form_.digit_bits;
  }

  std::string text() {
    std::string text = fmt::format(
        "/* Written by `isovp asm --header`, for {}. */\n#pragma once\n\n"
        "#include \"firmware/host/bus/falu.h\"\n\n"
        "#if FALU_HEADER_FORMAT != 1\n#error \"write this header again\"\n#endif\n\n"
        "#define FALU_FP_BYTES {}\n#define FALU_FP_LIMBS {}\n",
        machine_.prime.name, fp_bytes(), form_.limbs() * limb_bits / beat_bits);
    for (const Entry& entry : image_.entries) text += routine_text(entry);
    return text + "\n" + program_text();
  }

 private:
  [[nodiscard]] std::size_t fp_bytes() const { return (bits_of(prime_) + 7) / 8; }

  /// `p[0].x` gives P_0_X. A name that is taken gets a further underscore.
  std::string size_macro(const Entry& entry, const Port& port) {
    std::string name = "FALU_";
    for (const unsigned char c : entry.name + "_" + port.name) {
      if (c != ']') name += std::isalnum(c) != 0 ? static_cast<char>(std::toupper(c)) : '_';
    }
    name += "_BYTES";
    while (!macros_.insert(name).second) name += '_';
    return fmt::format("#define {} {}\n", name, port.words.size() * fp_bytes() + port.byte_count());
  }

  [[nodiscard]] std::vector<std::string> places_of(const std::vector<Port>& ports) const {
    std::vector<std::string> places;
    for (std::size_t index = 0; index < ports.size(); ++index) {
      std::size_t offset = 0;
      const auto add = [&](std::string_view kind, std::size_t length, unsigned address) {
        places.push_back(
            fmt::format("{{{}, {}, {}, {}, {}}}", kind, index, offset, length, address));
        offset += length;
      };
      for (const RamAddress word : ports[index].words) add("FALU_ELEMENT", fp_bytes(), word);
      for (const ByteRange& range : ports[index].ranges)
        add("FALU_BYTES", range.length, range.offset);
    }
    return places;
  }

  std::string routine_text(const Entry& entry) {
    std::string macros;
    const auto signature = [&](const std::vector<Port>& ports) {
      std::vector<std::string> parts;
      for (const Port& port : ports) {
        parts.push_back(port.name + (port.is_public && !port.is_uint ? ": public " : ": ") +
                        port.type_name());
        macros += size_macro(entry, port);
      }
      return fmt::format("({})", fmt::join(parts, ", "));
    };
    std::string text = "\n/* " + entry.name + signature(entry.inputs);
    text += " -> " + signature(entry.outputs) + " */\n";

    std::vector<std::string> places = places_of(entry.inputs);
    for (const DecodedInput& input : entry.decoded) {
      if (input.range.length > RADIX_MAX_BYTES) {
        throw InputError(fmt::format("{} reads a number from {} bytes, and the C driver takes {}",
                                     entry.name, input.range.length, int{RADIX_MAX_BYTES}));
      }
      places.push_back(fmt::format("{{FALU_DECODED, 0, {}, {}, {}}}", input.range.offset,
                                   input.range.length, input.word));
    }
    const std::size_t inputs = places.size();
    std::ranges::copy(places_of(entry.outputs), std::back_inserter(places));
    const std::size_t outputs = places.size() - inputs;
    places.emplace_back("{0}");
    const std::string name = c_name(entry.name);
    if (!entries_.insert(name).second)
      throw InputError(fmt::format("two entries would be falu_entry_{} in C; rename one", name));
    return text + macros +
           fmt::format(
               "static const struct falu_place falu_places_{0}[] = {{\n    {1}}};\n"
               "static const struct falu_routine falu_entry_{0} = {{{2}, {3}, {4}, "
               "falu_places_{0}}};\n",
               name, fmt::join(places, ",\n    "), entry.address, inputs, outputs);
  }

  [[nodiscard]] std::string program_text() const {
    const auto number_text = [](std::string_view name, const mpz_class& number) {
      Beats beats;
      append_beats(beats, number, divided_up(bits_of(number), beat_bits));
      return beats_text(name, beats);
    };
    const Beats rom = rom_beats(machine_, image_.words);
    // Left out for the usual stride, so that an older copy of the driver takes the header too.
    const std::string stride = machine_.rom_stride() == reg::rom_stride
                                   ? ""
                                   : fmt::format(",\n    .rom_stride = {}", machine_.rom_stride());
    Beats constants;
    for (const Constant& constant : image_.constants) {
      constants.push_back(constant.word);
      mpz_class rest = ((constant.value << form_.montgomery_bits) % prime_ + prime_) % prime_;
      for (unsigned digit = 0; digit < form_.digits; ++digit, rest /= radix_) {
        append_beats(constants, rest % radix_, form_.limbs_per_digit() * limb_bits / beat_bits);
      }
    }
    const bool has_radix = form_.form == Form::radix;
    const std::string factor =
        has_radix ? "" : fmt::format(", .montgomery_bits = {}", form_.montgomery_bits);
    return (has_radix ? number_text("radix", radix_) : "") + number_text("prime", prime_) +
           beats_text("constants", constants) + beats_text("rom", rom) +
           fmt::format(
               "static const struct falu_image falu_program = {{\n"
               "    .field = {{.digits = {}, .radix = {{{}, {}}}, .prime = {{{}, "
               "falu_program_prime}}{}}},\n"
               "    .ram_words = {},\n    .rom_beats = {},\n    .rom = falu_program_rom,\n"
               "    .constant_count = {},\n    .constants = falu_program_constants{}}};\n",
               form_.digits, form_.digit_bits, has_radix ? "falu_program_radix" : "0",
               bits_of(prime_), factor, machine_.design.ram_words, rom.size(),
               image_.constants.size(), stride);
  }

  const Image& image_;
  const Machine& machine_;
  const Representation& form_;
  mpz_class radix_;
  mpz_class prime_;
  std::set<std::string> macros_;
  std::set<std::string> entries_;
};

}  // namespace

std::string bus_header_text(const Image& image, const Machine& machine) {
  if (const Representation& form = machine.representation;
      form.form != Form::radix && form.montgomery_bits == 0) {
    throw InputError(fmt::format(
        "the C driver converts to radix-R digits or Montgomery's form, and {} uses neither",
        machine.design.name));
  }
  return BusHeader(image, machine).text();
}

}  // namespace isovp

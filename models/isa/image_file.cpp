#include "models/isa/image_file.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/design/design_file.hpp"
#include "models/isa/elaborate.hpp"
#include "models/isa/encoding.hpp"
#include "models/isa/image_limits.hpp"
#include "models/support/error.hpp"
#include "models/support/json.hpp"
#include "models/support/text.hpp"

namespace isovp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ByteRange, offset, length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PublicMemory, words, ranges)

// `public` and `uint` are written only when true; a missing key means false.
void to_json(nlohmann::json& stored, const Port& port) {
  stored = {{"name", port.name},
            {"words", port.words},
            {"ranges", port.ranges},
            {"scalar_bits", port.scalar_bits}};
  if (port.is_public) stored["public"] = true;
  if (port.is_uint) stored["uint"] = true;
}

void from_json(const nlohmann::json& stored, Port& port) {
  port = {stored.at("name"),        stored.at("words"),        stored.at("ranges"),
          stored.at("scalar_bits"), stored.contains("public"), stored.contains("uint")};
}

void to_json(nlohmann::json& stored, const ProbeItem& item) {
  stored = {{"text", item.text}, {"registers", item.registers}, {"ranges", item.ranges}};
  if (item.is_uint) stored["uint"] = true;
}

void from_json(const nlohmann::json& stored, ProbeItem& item) {
  item = {stored.at("text"), stored.at("registers"), stored.at("ranges"), stored.contains("uint")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DecodedInput, word, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, name, address, inputs, outputs, decoded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Routine, name, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, word)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceRoutine, name, file, first_line, last_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTerm, kind, target, a, b)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, kind, origin, message, items)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeSite, pc, when, terms, probes)

namespace {

using nlohmann::json;

constexpr std::string_view format_name = "isovp-image";
constexpr int format_version = 1;
constexpr unsigned max_probe_registers = 1 << 22;

void require(bool holds, const char* problem) {
  if (!holds) throw InputError(problem);
}

mpz_class hex_field(const json& field) {
  const std::optional<mpz_class> number = parse_hex_integer(field.get<std::string>());
  require(number.has_value(), "a number is not hex");
  return *number;
}

void check_range(const ByteRange& range, const Design& design) {
  require(range.offset <= design.buffer_bytes && range.length <= design.buffer_bytes - range.offset,
          "some bytes lie outside the buffer");
}

void check_entry(const Entry& entry, const Image& image, const Design& design) {
  require(entry.address < image.words.size(), "an entry lies outside the program");
  for (const auto* ports : {&entry.inputs, &entry.outputs}) {
    for (const Port& port : *ports) {
      require(port.words.size() <= 2 && (port.words.empty() || port.ranges.empty()) &&
                  std::ranges::count(port.words, idle_address) == 0,
              "an input or output has no valid type");
      require(port.ranges.size() <= max_port_ranges, "an input or output has too many ranges");
      require(port.scalar_bits <= 8 * port.byte_count(), "a scalar is wider than its bytes");
      require(!port.is_uint || port.scalar_bits == 8 * number_bytes, "a uint has not 32 bits");
      for (const ByteRange& range : port.ranges) check_range(range, design);
    }
  }
  for (const DecodedInput& input : entry.decoded) {
    require(input.word != idle_address, "an input lies in RAM word 0");
    check_range(input.range, design);
  }
}

void check_probes(const Image& image, const Design& design) {
  using TermKind = ProbeTerm::Kind;
  const Probes& probes = image.probes;
  const auto require_below = [](std::size_t index, std::size_t end) {
    require(index < end, "a probe is damaged");
  };
  require_below(probes.registers, max_probe_registers);
  for (const ProbeSite& site : probes.sites) {
    for (const ProbeTerm& term : site.terms) {
      require_below(std::max(term.target, term.b), probes.registers);
      if (term.kind == TermKind::constant) require_below(term.a, probes.constants.size());
      if (term.kind == TermKind::load) require_below(term.a, design.ram_words);
      if (term.kind > TermKind::load) require_below(term.a, probes.registers);
    }
    for (const Probe& probe : site.probes) {
      require_below(probe.origin.file, image.sources.size());
      for (const ProbeItem& item : probe.items) {
        for (const unsigned index : item.registers) require_below(index, probes.registers);
        for (const ByteRange& range : item.ranges) check_range(range, design);
      }
    }
  }
}

void check_bounds(const Image& image, const Design& design) {
  if (image.words.size() > design.rom_words) {
    throw RuleError("rom", fmt::format("the program needs {} ROM words, and rom.words is {}",
                                       image.words.size(), design.rom_words));
  }
  if (image.ram_words() > design.ram_words) {
    throw RuleError("ram", fmt::format("the program needs {} RAM words, and ram.words is {}",
                                       image.ram_words(), design.ram_words));
  }
  for (const Entry& entry : image.entries) check_entry(entry, image, design);
  for (const Variable& variable : image.variables)
    require(variable.word < design.ram_words, "a variable lies outside the RAM");
  for (const SourceRoutine& routine : image.source_routines)
    require(routine.file < image.sources.size(), "a source is missing");
  require(image.public_memory.ranges.size() <= max_public_ranges,
          "the public memory has more than 65536 ranges");
  for (const ByteRange& range : image.public_memory.ranges) check_range(range, design);
  check_probes(image, design);
}

/// Refuses a number that its field cannot hold, which the library would wrap.
template <typename T>
void read_exactly(const json& stored, T& value) {
  stored.get_to(value);
  require(json(value) == stored, "a number is out of range, or a key is unknown");
}

/// A row has the word, and then four fields for each lane that it needs.
constexpr std::size_t note_fields = 4;

RawWord read_word(std::string_view hex, const Encoding& encoding) {
  constexpr std::size_t limb_digits = 16;
  require(!hex.empty(), "a number is not hex");
  RawWord raw{};
  for (std::uint64_t& limb : raw) {
    const std::string_view digits = hex.substr(hex.size() - std::min(hex.size(), limb_digits));
    if (digits.empty()) break;
    require(std::from_chars(digits.begin(), digits.end(), limb, 16).ptr == digits.end(),
            "a number is not hex");
    hex.remove_suffix(digits.size());
  }
  require(hex.empty() && encoding.trimmed(raw) == raw, "a word is too wide");
  return raw;
}

json word_row(const RawWord& raw, const Word& word, const WordNote& note) {
  json::array_t row;
  row.reserve(1 + note_fields * max_lanes);
  row.emplace_back(hex_text(raw));
  unsigned lanes = max_lanes;
  while (lanes > 1 && !word.lanes[lanes - 1].writes()) --lanes;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const WriteNote& write = note.writes[lane];
    const SourceLine origin = lane == 0 ? note.origin : write.origin;
    row.insert(row.end(), {origin.file, origin.line, write.intended_issue});
    row.emplace_back(write.variable);
  }
  return row;
}

/// Adds the rows of `words` to an image as the parser meets their values. It builds no tree of
/// them, which would take longer than all the rest of isovp's start.
struct RowReader {
  Image& image;
  Encoding encoding;
  unsigned depth = 0;
  std::size_t column = 0;

  bool start_array(std::size_t size) {
    // Only MessagePack tells the size.
    if (depth == 0 && size != SIZE_MAX) image.notes.reserve(size);
    if (++depth == 2) image.notes.emplace_back();
    column = 0;
    return depth <= 2;
  }
  bool string(std::string& text) {
    if (depth != 2 || column % note_fields != 0 || column > note_fields * max_lanes) return false;
    if (column == 0) image.words.push_back(encoding.decode(read_word(text, encoding)));
    if (column != 0) image.notes.back().writes[column / note_fields - 1].variable = text;
    ++column;
    return true;
  }
  bool number_unsigned(std::uint64_t number) {
    if (column % note_fields == 0 || column > note_fields * max_lanes || number > UINT32_MAX)
      return false;
    auto& [origin, issue, variable] = image.notes.back().writes[column / note_fields];
    *std::array{&origin.file, &origin.line, &issue}[column++ % note_fields - 1] =
        static_cast<unsigned>(number);
    return true;
  }
  bool end_array() {
    if (--depth == 0) return true;
    image.notes.back().origin = image.notes.back().writes[0].origin;
    return column > 1 && std::exchange(column, 0) % note_fields == 1;
  }

  // Rows hold nothing else.
  static bool null() { return false; }
  static bool boolean(bool) { return false; }
  static bool number_integer(std::int64_t) { return false; }
  static bool number_float(double, const std::string&) { return false; }
  static bool binary(json::binary_t&) { return false; }
  static bool start_object(std::size_t) { return false; }
  static bool key(std::string&) { return false; }
  static bool end_object() { return false; }
  static bool parse_error(std::size_t, const std::string&, const json::exception&) { return false; }
};

void read_rows(std::string_view rows, json::input_format_t format, const Machine& machine,
               Image& image) {
  RowReader reader{image, Encoding(machine)};
  require(json::sax_parse(rows, &reader, format), "a row of its words is damaged");
  for (const WordNote& note : image.notes) {
    for (const WriteNote& write : note.writes) {
      require(write.origin.line == 0 || write.origin.file < image.sources.size(),
              "a source is missing");
      require(write.intended_issue < image.words.size(), "an issue lies outside the program");
    }
  }
}

/// All but the rows of `words`.
Image read_tables(const json& root) {
  Image image;
  read_exactly(root.at("entries"), image.entries);
  read_exactly(root.at("routines"), image.routines);
  read_exactly(root.at("source_routines"), image.source_routines);
  read_exactly(root.at("variables"), image.variables);
  if (root.contains("public")) read_exactly(root.at("public"), image.public_memory);
  const json& probes = root.at("probes");
  read_exactly(probes.at("sites"), image.probes.sites);
  read_exactly(probes.at("registers"), image.probes.registers);
  for (const json& constant : probes.at("constants"))
    image.probes.constants.push_back(hex_field(constant));
  require(!image.entries.empty(), "it has no entry");
  require(std::ranges::is_sorted(image.routines, {}, &Routine::address),
          "its routines are out of order");
  for (const json& source : root.at("sources")) {
    image.sources.emplace_back(source.at("name"), source.at("text").get<std::string>());
  }
  for (const json& constant : root.at("constants")) {
    image.constants.push_back({0, hex_field(constant.at("value"))});
    read_exactly(constant.at("word"), image.constants.back().word);
    require(image.constants.back().word != idle_address, "a constant lies in RAM word 0");
  }
  return image;
}

StoredImage read_document(const json& root) {
  require(root.at("format") == format_name, "it has another format");
  if (root.at("version") != format_version) {
    throw InputError(fmt::format("it has version {}, and this isovp reads version {}",
                                 root.at("version").dump(), format_version));
  }
  const Design design = parse_design(Source("its design", root.at("design").get<std::string>()));
  StoredImage stored{elaborate(design, parse_prime(root.at("prime").get<std::string>())),
                     read_tables(root)};
  read_rows(root.at("words").dump(), json::input_format_t::json, stored.machine, stored.image);
  check_bounds(stored.image, design);
  return stored;
}

json document_of(const Machine& machine, const Image& image) {
  json root = {{"format", format_name},       {"version", format_version},
               {"prime", machine.prime.name}, {"design", design_text(machine.design)},
               {"entries", image.entries},    {"routines", image.routines},
               {"constants", json::array()},  {"sources", json::array()}};
  root["source_routines"] = image.source_routines;
  root["variables"] = image.variables;
  if (!image.public_memory.empty()) root["public"] = image.public_memory;
  root["probes"] = {{"sites", image.probes.sites},
                    {"registers", image.probes.registers},
                    {"constants", json::array()}};
  for (const mpz_class& constant : image.probes.constants)
    root["probes"]["constants"].push_back(constant.get_str(16));
  for (const Constant& constant : image.constants) {
    root["constants"].push_back({{"word", constant.word}, {"value", constant.value.get_str(16)}});
  }
  for (const Source& source : image.sources) {
    root["sources"].push_back({{"name", source.name()}, {"text", source.text()}});
  }
  const Encoding encoding(machine);
  json& rows = root["words"];
  for (std::size_t pc = 0; pc < image.words.size(); ++pc) {
    const Word& word = image.words[pc];
    rows.push_back(word_row(encoding.encode(word), word, image.notes[pc]));
  }
  return root;
}

std::string line_of(const json& document) {
  return document.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace

bool looks_like_image(const Source& source) { return trim(source.text()).starts_with('{'); }

std::string image_text(const Machine& machine, const Image& image) {
  return line_of(document_of(machine, image));
}

std::string pack_image(const Machine& machine, const Image& image) {
  json document = document_of(machine, image);
  const json rows = std::exchange(document["words"], nullptr);
  std::string packed = line_of(document);
  json::to_msgpack(rows, packed);
  return packed;
}

Image unpack_image(const Machine& machine, std::string_view packed) {
  const std::size_t line_end = packed.find('\n');
  Image image = read_tables(json::parse(packed.substr(0, line_end)));
  read_rows(packed.substr(line_end + 1), json::input_format_t::msgpack, machine, image);
  return image;
}

StoredImage parse_image(const Source& source) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{} is not a usable image: {}", source.name(), cause));
  };
  try {
    // A ROM word takes six values, and the deepest is in a probe.
    require_modest_json(source.text(), /*most_levels=*/16, /*most_values=*/8'000'000);
    return read_document(json::parse(source.text()));
  } catch (const json::parse_error& error) {
    throw refusal(error.byte > source.text().size()
                      ? "it ends too soon; is the file truncated?"
                      : fmt::format("it is not JSON from byte {} on", error.byte));
  } catch (const json::exception& error) {
    // The text begins with the library's own number for the error.
    const std::string_view text = error.what();
    throw refusal(trim(text.substr(text.find(']') + 1)));
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

void check_image_fits(const StoredImage& stored, const Machine& machine) {
  const Machine& made_for = stored.machine;
  if (made_for.prime.value != machine.prime.value) {
    throw InputError(
        fmt::format("the image was made for {}, not {}", made_for.prime.name, machine.prime.name));
  }
  check_bounds(stored.image, machine.design);
  const Encoding old_encoding(made_for);
  const Encoding new_encoding(machine);
  const bool same_words = std::ranges::all_of(stored.image.words, [&](const Word& word) {
    return new_encoding.decode(old_encoding.encode(word)) == word;
  });
  if (!same_words ||
      !std::ranges::equal(made_for.results, machine.results, {}, &Result::name, &Result::name)) {
    throw InputError(
        "the image was made for a design with another instruction word; assemble it again");
  }
  if (!machine.design.constants.empty() && machine.design.constants != made_for.design.constants)
    throw InputError("an image has its constants compiled in; give const.NAME with its source");
  // A read in the cycle of a write is legal with or without the bypass, but gets another value, so
  // the hazard monitor would not notice.
  if (made_for.design.bypass != machine.design.bypass) {
    throw InputError(fmt::format("the image was made for issue.bypass = {}; compile it again",
                                 made_for.design.bypass));
  }
}

}  // namespace isovp

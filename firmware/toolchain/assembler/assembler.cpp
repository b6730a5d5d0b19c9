#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "firmware/toolchain/assembler/assembly.hpp"
#include "firmware/toolchain/assembler/word_parser.hpp"
#include "models/design/prime.hpp"
#include "models/isa/encoding.hpp"
#include "models/isa/image_limits.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

/// Of an entry's inputs, and of its outputs.
constexpr std::size_t max_ports = 4096;

/// Reads what follows `.prime`.
Prime prime_operand(TokenStream& tokens) {
  const Token& name = tokens.at(Token::Kind::text)
                          ? tokens.next()
                          : tokens.expect(Token::Kind::name, "a prime's name or quoted expression");
  try {
    return parse_prime(name.text);
  } catch (const InputError& error) {
    tokens.fail(name.at, error.what());
  }
}

class Assembler {
 public:
  Assembler(const Source& source, const Machine& machine)
      : machine_(machine),
        design_(machine.design),
        encoding_(machine),
        reader_(source, machine.design) {
    image_.sources.push_back(source);
  }

  Image assemble() {
    for (reader_.skip_line_ends(); !reader_.at(Token::Kind::file_end); reader_.skip_line_ends()) {
      read_line();
    }
    ErrorList& errors = reader_.errors();
    if (current_entry().address == here() ||
        (!image_.routines.empty() && image_.routines.back().address == here())) {
      errors.throw_if_any();
      reader_.fail_expecting("an instruction");
    }
    for (const auto& [address, name] : targets_) {
      Word& word = image_.words[address];
      const bool names_routine = routines_.contains(name.text) && !labels_.contains(name.text);
      word.operand = word.is_jump() && !names_routine ? resolve(name, labels_, "label")
                                                      : resolve(name, routines_, "routine");
    }
    for (const auto& [address, lane, label] : collections_) {
      WordNote& note = image_.notes[address];
      note.writes[lane] = {note.origin, resolve(label, labels_, "label")};
    }
    errors.throw_if_any();
    return std::move(image_);
  }

 private:
  using Addresses = std::map<std::string, RomAddress>;

  struct Collection {
    RomAddress address;
    unsigned lane;
    Token issue;
  };

  [[nodiscard]] RomAddress here() const { return static_cast<RomAddress>(image_.words.size()); }

  void read_line() {
    const bool is_directive = reader_.accept(".");
    const RomAddress address = here();
    const bool is_read = reader_.recovering([&] {
      is_directive ? directive() : labelled_word();
      reader_.expect(Token::Kind::line_end, "the end of the line");
    });
    if (is_read) return;
    // Later lines would miss the names that a directive gives.
    if (is_directive) reader_.errors().throw_if_any();
    // A bad word keeps its place, so that its label leads somewhere.
    image_.words.resize(address + 1);
    image_.notes.resize(address + 1);
  }

  ByteRange byte_range() {
    const unsigned offset = reader_.number("the offset", 0, design_.buffer_bytes - 1);
    return {offset, reader_.number("the length", 1, design_.buffer_bytes - offset)};
  }

  void define(Addresses& addresses, const Token& name) {
    if (!addresses.emplace(name.text, here()).second)
      reader_.fail(name.at, fmt::format("'{}' is defined twice", name.text));
  }

  RomAddress resolve(const Token& name, const Addresses& addresses, std::string_view what) {
    const auto found = addresses.find(name.text);
    if (found != addresses.end() && found->second < here()) return found->second;
    const auto known = names_of(addresses, [](auto& entry) { return entry.first; });
    reader_.report(name.at, found != addresses.end()
                                ? fmt::format("no instruction follows '{}'", name.text)
                                : fmt::format("unknown {} '{}'{}", what, name.text,
                                              did_you_mean(name.text, known)));
    return 0;
  }

  /// A program that names no entry starts at its first word.
  Entry& current_entry() {
    if (image_.entries.empty()) image_.entries.push_back({"main", 0, {}, {}, {}});
    return image_.entries.back();
  }

  void begin_routine(const Token& name) {
    define(routines_, name);
    image_.routines.push_back({name.text, here()});
  }

  void directive() {
    const std::string& kind = assembly_directives[reader_.one_of("directive", assembly_directives)];
    if (kind == "entry") {
      const Token name = reader_.path("the entry's name");
      if (entries_.empty() && !image_.entries.empty()) {
        reader_.fail(name.at, "inputs and outputs belong after their `.entry`, not before it");
      }
      define(entries_, name);
      if (image_.routines.empty() || image_.routines.back().address != here()) begin_routine(name);
      image_.entries.push_back({name.text, here(), {}, {}, {}});
    } else if (kind == "routine") {
      begin_routine(reader_.path("the routine's name"));
    } else if (kind == "in" || kind == "out") {
      port(kind == "in" ? current_entry().inputs : current_entry().outputs);
    } else if (kind == "decode") {
      const RamAddress word = reader_.ram_word();
      reader_.expect("bytes");
      current_entry().decoded.push_back({word, byte_range()});
    } else if (kind == "const") {
      constant();
    } else if (kind == "prime") {
      prime();
    } else if (kind == "public") {
      public_memory();
    } else {
      variable();
    }
  }

  void variable() {
    const Token name = reader_.path("a name");
    if (is_ram_word_name(name.text))
      reader_.fail(name.at, fmt::format("'{}' is a RAM word already", name.text));
    const RamAddress word = reader_.ram_word();
    reader_.give_name(name.text, word);
    image_.variables.push_back({name.text, word});
  }

  void constant() {
    const Location at = reader_.peek().at;
    const RamAddress word = reader_.ram_word();
    if (std::ranges::count(image_.constants, word, &Constant::word) != 0) {
      reader_.fail(at, fmt::format("r{} holds a constant already", word));
    }
    image_.constants.push_back({word, reader_.expect_number()});
  }

  void prime() {
    const Location at = reader_.peek().at;
    const auto [name, value] = prime_operand(reader_);
    if (value == machine_.prime.value) return;
    reader_.fail(at, fmt::format("this program is for {}, not {}", name, machine_.prime.name));
  }

  void public_memory() {
    PublicMemory& memory = image_.public_memory;
    const bool is_bytes = reader_.accept("bytes");
    do {
      if (is_bytes) {
        if (memory.ranges.size() == max_public_ranges) {
          reader_.fail(reader_.peek().at,
                       fmt::format("public memory may have {} ranges at most", max_public_ranges));
        }
        memory.ranges.push_back(byte_range());
      } else {
        memory.words.push_back(reader_.ram_word());
      }
    } while (reader_.accept(","));
  }

  /// `public` and `uint` are not reserved, so they count only before a token of this kind.
  bool accept_mark(std::string_view mark, Token::Kind before) {
    return reader_.peek(1).kind == before && reader_.accept(mark);
  }

  void port(std::vector<Port>& ports) {
    const Token name = reader_.path("a name");
    if (ports.size() == max_ports)
      reader_.fail(name.at, fmt::format("an entry may have {} of these at most", max_ports));
    if (std::ranges::count(ports, name.text, &Port::name) != 0)
      reader_.fail(name.at, fmt::format("'{}' is defined twice", name.text));
    Port& port = ports.emplace_back(Port{name.text, {}, {}});
    port.is_public = accept_mark("public", Token::Kind::name);
    if (accept_mark("uint", Token::Kind::number)) {
      port.ranges.push_back(
          {reader_.number("the offset", 0, design_.buffer_bytes - number_bytes), number_bytes});
      port.scalar_bits = 8 * number_bytes;
      port.is_public = port.is_uint = true;
      return;
    }
    if (reader_.accept("bytes")) {
      while (reader_.at(Token::Kind::number)) {
        if (port.ranges.size() == max_port_ranges)
          reader_.fail(name.at, fmt::format("this may have {} ranges at most", max_port_ranges));
        port.ranges.push_back(byte_range());
        reader_.accept(",");
      }
      if (reader_.accept("scalar"))
        port.scalar_bits = reader_.number("the count of bits", 1, 8ULL * port.byte_count());
      return;
    }
    port.words.push_back(reader_.ram_word());
    if (reader_.accept(",")) port.words.push_back(reader_.ram_word());
    // A port that is called r5 must not hide the RAM word.
    if (port.words.size() == 1 && !is_ram_word_name(name.text))
      reader_.give_name(name.text, port.words[0]);
    if (port.words.size() == 2) {
      reader_.give_name(name.text + ".re", port.words[0]);
      reader_.give_name(name.text + ".im", port.words[1]);
    }
  }

  void labelled_word() {
    if (reader_.peek(1).text == ":") {
      define(labels_, reader_.expect(Token::Kind::name, "a label"));
      reader_.next();
      if (reader_.at(Token::Kind::line_end)) return;
    }
    const Location at = reader_.peek().at;
    if (here() == design_.rom_words)
      reader_.break_rule("rom", at,
                         fmt::format("the ROM is too small: rom.words is {}", design_.rom_words));
    ParsedWord parsed = parse_word(reader_, machine_, encoding_);
    if (parsed.target) targets_.emplace(here(), std::move(*parsed.target));
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      if (parsed.issues[lane])
        collections_.push_back({here(), lane, std::move(*parsed.issues[lane])});
    }
    image_.words.push_back(parsed.word);
    image_.notes.push_back({{0, at.line}});
  }

  const Machine& machine_;
  const Design& design_;
  Encoding encoding_;
  OperandReader reader_;
  Image image_;
  Addresses labels_;
  Addresses routines_;
  Addresses entries_;
  std::map<RomAddress, Token> targets_;
  std::vector<Collection> collections_;
};

}  // namespace

std::optional<Prime> prime_of_assembly(const Source& source) {
  TokenStream tokens(source, 0);
  while (!tokens.at(Token::Kind::file_end)) {
    if (tokens.accept(".") && tokens.accept("prime")) return prime_operand(tokens);
    while (!tokens.at(Token::Kind::line_end)) tokens.next();
    tokens.skip_line_ends();
  }
  return std::nullopt;
}

Image assemble(const Source& source, const Machine& machine) {
  return Assembler(source, machine).assemble();
}

}  // namespace isovp

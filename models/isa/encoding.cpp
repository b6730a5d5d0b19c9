#include "models/isa/encoding.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "models/support/integers.hpp"

namespace isovp {
namespace {

constexpr unsigned low_results = static_cast<unsigned>(WordClass::call);
constexpr std::uint32_t converter_start = 1U << Machine::converter_unit;

/// The paper's converter has a start bit and a reset bit. It never sets both, so that code marks
/// the last word of a routine.
enum ConverterField : std::uint8_t { no_action, start_converter, reset_converter, last_word };

}  // namespace

Encoding::Encoding(const Machine& machine)
    : results_(machine.results),
      opcodes_(opcodes_of(machine)),
      lanes_(machine.read_lanes()),
      ram_words_(machine.design.ram_words),
      buffer_bytes_(machine.design.buffer_bytes) {
  const unsigned ram_bits = bits_for(ram_words_);
  const unsigned buffer_bits = bits_for(buffer_bytes_);
  WordLayout& l = layout_;
  if (machine.shares_ports) {
    l.select = TransferFormat::transfer;
    l.bits = transfers_.emplace(machine).bits();
  } else {
    lay_out_datapath(machine);
  }

  l.target = {0, bits_for(machine.design.rom_words)};
  l.repeats = after(l.target, 12);
  l.op = {0, bits_for(std::ranges::max(opcodes_, {}, &OpcodeInfo::code).code + 1)};
  l.operand = after(l.op, operand_bits);
  l.address = after(l.op, std::max(buffer_bits, ram_bits));
  l.length = after(l.address, buffer_bits);
  const unsigned payload_bits = std::max({l.repeats.end(), l.operand.end(), l.length.end()});
  l.bits = std::max(l.bits, payload_bits + l.select.width);
}

void Encoding::lay_out_datapath(const Machine& machine) {
  for (unsigned unit = 0; unit < machine.units.size(); ++unit) {
    if (unit != Machine::converter_unit && machine.units[unit].needs_start()) {
      started_units_.push_back(unit);
    }
  }
  const unsigned ram_bits = bits_for(ram_words_);
  WordLayout& l = layout_;
  l.converter = {0, 2};
  l.select = after(l.converter, 3);
  l.write_enable = after(l.select, 1);
  l.bits = l.write_enable.end();
  const auto append = [&](unsigned width) {
    return BitField{std::exchange(l.bits, l.bits + width), width};
  };
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const auto count =
        static_cast<unsigned>(std::ranges::count(results_, lane, &Result::read_lane));
    first_result_[lane + 1] = first_result_[lane] + count;
    LaneFields& fields = l.lanes[lane];
    if (lane > 0) fields.select = append(bits_for(count));
    fields.write = append(ram_bits);
    fields.read_a = append(ram_bits);
    fields.read_b = append(ram_bits);
    if (lane > 0) continue;
    // The published word ends here. What a larger first lane needs follows it.
    l.starts = append(static_cast<unsigned>(started_units_.size()));
    fields.select = append(bits_for(divided_up(count, low_results)));
  }
}

unsigned Encoding::start_bit_of(unsigned unit) const {
  return layout_.starts.offset +
         static_cast<unsigned>(std::ranges::find(started_units_, unit) - started_units_.begin());
}

unsigned Encoding::max_count(Operands operands) const {
  if (operands == Operands::target_count) return static_cast<unsigned>(layout_.repeats.values());
  if (operands == Operands::count) return static_cast<unsigned>(layout_.operand.values());
  return buffer_bytes_;
}

RawWord Encoding::encode(const Word& word) const {
  if (word.opcode == Opcode::datapath)
    return transfers_ ? RawWord{transfers_->encode(word)} : encode_datapath(word);
  const bool is_legal = word.opcode != Opcode::illegal;
  const WordClass word_class = is_legal ? info_of(word.opcode).word_class : WordClass::control;
  const std::uint64_t payload = is_legal ? encode_payload(word) : layout_.op.values() - 1;
  return {layout_.converter.take(payload) |
          layout_.select.place(static_cast<unsigned>(word_class)) |
          (payload >> layout_.select.offset) << layout_.select.end()};
}

Word Encoding::decode(const RawWord& raw) const {
  const std::uint64_t low = raw[0];
  const unsigned select = layout_.select.take(low);
  if (select < low_results) return transfers_ ? transfers_->decode(low) : decode_datapath(raw);
  const std::uint64_t above_select = low >> layout_.select.end();
  return decode_payload(static_cast<WordClass>(select),
                        layout_.converter.take(low) | above_select << layout_.select.offset);
}

RawWord Encoding::trimmed(RawWord raw) const {
  for (unsigned limb = layout_.bits / 64; limb < raw.size(); ++limb)
    raw[limb] &= limb == layout_.bits / 64 ? (std::uint64_t{1} << layout_.bits % 64) - 1 : 0;
  return raw;
}

RawWord Encoding::encode_datapath(const Word& word) const {
  const WordLayout& l = layout_;
  ConverterField converter = no_action;
  if ((word.starts & converter_start) != 0) converter = start_converter;
  if (word.resets_converter) converter = reset_converter;
  if (word.returns) converter = last_word;
  RawWord raw{l.converter.place(converter) | l.write_enable.place(word.lanes[0].writes() ? 1 : 0) |
              l.select.place(word.lanes[0].result % low_results)};
  for (unsigned bit = 0; bit < started_units_.size(); ++bit)
    BitField{l.starts.offset + bit, 1}.put(raw, (word.starts >> started_units_[bit]) & 1);
  for (unsigned index = 0; index < lanes_; ++index) {
    const Lane& lane = word.lanes[index];
    const LaneFields& fields = l.lanes[index];
    fields.read_a.put(raw, lane.read_a);
    fields.read_b.put(raw, lane.read_b);
    fields.write.put(raw, lane.write);
    if (!lane.writes()) continue;
    fields.select.put(raw,
                      index == 0 ? lane.result / low_results : lane.result - first_result_[index]);
  }
  return raw;
}

Word Encoding::decode_datapath(const RawWord& raw) const {
  const WordLayout& l = layout_;
  const unsigned converter = l.converter.take(raw);
  Word word{.returns = converter == last_word,
            .resets_converter = converter == reset_converter,
            .starts = converter == start_converter ? converter_start : 0};
  for (unsigned bit = 0; bit < started_units_.size(); ++bit) {
    word.starts |= ((l.starts.take(raw) >> bit) & 1) << started_units_[bit];
  }
  for (unsigned index = 0; index < lanes_; ++index) {
    const LaneFields& fields = l.lanes[index];
    const unsigned read_a = fields.read_a.take(raw);
    const unsigned read_b = fields.read_b.take(raw);
    const bool is_enabled = index > 0 || l.write_enable.take(raw) != 0;
    const unsigned write = is_enabled ? fields.write.take(raw) : idle_address;
    const unsigned select = fields.select.take(raw);
    unsigned result = 0;
    if (write != idle_address)
      result =
          index == 0 ? l.select.take(raw) + low_results * select : first_result_[index] + select;
    if (result >= first_result_[index + 1] || std::max({read_a, read_b, write}) >= ram_words_)
      return {.opcode = Opcode::illegal};
    word.lanes[index] = {static_cast<RamAddress>(read_a), static_cast<RamAddress>(read_b),
                         static_cast<RamAddress>(write), static_cast<std::uint8_t>(result)};
  }
  return word;
}

std::uint64_t Encoding::encode_payload(const Word& word) const {
  const WordLayout& l = layout_;
  const OpcodeInfo& info = info_of(word.opcode);
  const std::uint64_t op = l.op.place(info.code);
  switch (info.operands) {
    case Operands::none: return op;
    case Operands::target_count:
      return l.target.place(word.operand) | l.repeats.place(word.count - 1);
    case Operands::count: return op | l.operand.place(word.count - 1);
    case Operands::word: return op | l.address.place(word.named());
    case Operands::target:
    case Operands::number:
    case Operands::bit: return op | l.operand.place(word.operand);
    case Operands::address: return op | l.address.place(word.operand);
    case Operands::address_count:
      return op | l.address.place(word.operand) | l.length.place(word.count - 1);
    case Operands::word_count:
      return op | l.address.place(word.named()) | l.length.place(word.count - 1);
  }
  return op;
}

Word Encoding::decode_payload(WordClass word_class, std::uint64_t payload) const {
  const WordLayout& l = layout_;
  const unsigned code = word_class == WordClass::call ? 0 : l.op.take(payload);
  const auto info = std::ranges::find_if(opcodes_, [&](const OpcodeInfo& candidate) {
    return candidate.word_class == word_class && candidate.code == code;
  });
  if (info == opcodes_.end()) return {.opcode = Opcode::illegal};

  Word word{.opcode = info->opcode};
  switch (info->operands) {
    case Operands::none: break;
    case Operands::target_count:
      word.operand = l.target.take(payload);
      word.count = l.repeats.take(payload) + 1;
      break;
    case Operands::count: word.count = l.operand.take(payload) + 1; break;
    case Operands::number: word.operand = l.operand.take(payload); break;
    case Operands::target: word.operand = l.target.take(l.operand.take(payload)); break;
    case Operands::bit: word.operand = l.operand.take(payload) % (8 * buffer_bytes_); break;
    case Operands::address: word.operand = l.address.take(payload) % buffer_bytes_; break;
    case Operands::address_count:
      word.operand = l.address.take(payload) % buffer_bytes_;
      word.count = l.length.take(payload) + 1;
      break;
    case Operands::word_count: word.count = l.length.take(payload) + 1; [[fallthrough]];
    case Operands::word:
      word.lanes[0].read_a =
          static_cast<RamAddress>(l.address.take(payload) % std::bit_ceil(ram_words_));
      if (word.named() >= ram_words_ ||
          (word.opcode != Opcode::store && word.named() == idle_address))
        return {.opcode = Opcode::illegal};
      break;
  }
  return word;
}

std::string Encoding::reference() const {
  std::string text = fmt::format("A word has {} bits.\n", layout_.bits);
  const auto list = [&](std::string_view title, const NamedFields& fields) {
    text += fmt::format("\n{}\n", title);
    for (const auto& [name, field] : fields) {
      if (field.width > 0)
        text += fmt::format("  {:<14}{}:{}\n", name, field.end() - 1, field.offset);
    }
  };
  const WordLayout& l = layout_;
  NamedFields datapath = {{"converter", l.converter},
                          {"select", l.select},
                          {"write_enable", l.write_enable},
                          {"starts", l.starts}};
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    const std::string prefix = std::array{"", "second_", "third_", "fourth_"}.at(lane);
    const auto& [select, write, read_a, read_b] = l.lanes[lane];
    datapath.insert(datapath.end(), {{lane == 0 ? "select_high" : prefix + "select", select},
                                     {prefix + "write", write},
                                     {prefix + "read_a", read_a},
                                     {prefix + "read_b", read_b}});
  }
  std::ranges::sort(datapath, {}, [](const auto& named) { return named.second.offset; });
  list("Datapath fields", transfers_ ? transfers_->fields() : datapath);
  list("Payload fields", {{"target", l.target},
                          {"count", l.repeats},
                          {"op", l.op},
                          {"operand", l.operand},
                          {"address", l.address},
                          {"length", l.length}});
  text += "\nResults         index  written back at\n";
  for (unsigned index = 0; index < results_.size(); ++index) {
    text +=
        fmt::format("  {:<14}{:<7}t + {}\n", results_[index].name, index, results_[index].delay);
  }
  text += "\nSequencer words select, op  cycles\n";
  for (const OpcodeInfo& info : opcodes_) {
    text += fmt::format(
        "  {:<14}{}, {:<9}{}\n", info.mnemonic, static_cast<unsigned>(info.word_class), info.code,
        info.cycles_per_count == 0 ? std::to_string(info.fixed_cycles)
                                   : fmt::format("{} x count", info.cycles_per_count));
  }
  return text;
}

std::vector<std::uint32_t> rom_beats(const Machine& machine, std::span<const Word> words) {
  const Encoding encoding(machine);
  const unsigned beats = machine.rom_stride() / sizeof(std::uint32_t);
  std::vector<std::uint32_t> rom(words.size() * beats);
  for (std::size_t i = 0; i < words.size(); ++i)
    std::memcpy(&rom[i * beats], encoding.encode(words[i]).data(), machine.rom_stride());
  return rom;
}

std::string hex_text(const RawWord& word, unsigned bits) {
  std::size_t top = word.size() - 1;
  while (top > 0 && word[top] == 0) --top;
  std::string text = fmt::format("{:x}", word[top]);
  while (top-- > 0) text += fmt::format("{:016x}", word[top]);
  return fmt::format("{:0>{}}", text, (bits + 3) / 4);
}

}  // namespace isovp

#include "firmware/toolchain/analysis/secret_judge.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/isa/opcodes.hpp"

namespace isovp {
namespace {

bool equally_secret(Taint a, Taint b) { return (a == untainted) == (b == untainted); }

void add_taint(Taint& own, Taint other) { own = std::min(own, other); }

/// The words that each run takes to be public, whatever ran before.
std::vector<RamAddress> public_words(const Image& image) {
  std::vector<RamAddress> words = image.public_memory.words;
  for (const Constant& constant : image.constants) words.push_back(constant.word);
  return words;
}

}  // namespace

SecretJudge::SecretJudge(const Machine& machine, const Image& image, const Entry& entry,
                         SecretTrail& trail)
    : machine_(&machine),
      image_(&image),
      trail_(&trail),
      longest_delay_(machine.longest_delay()),
      clock_(longest_delay_ + 1),
      issues_(longest_delay_) {
  for (unsigned word = 0; word < machine.design.ram_words; ++word)
    ram_.push_back(trail.left_in_word(word));
  for (unsigned byte = 0; byte < machine.design.buffer_bytes; ++byte)
    buffer_.push_back(trail.left_in_byte(byte));
  for (const RamAddress word : public_words(image)) ram_[word] = untainted;
  for (const auto& [offset, length] : image.public_memory.ranges)
    write_bytes(NumberRange::of(offset), length, untainted);

  // Where inputs overlap, the secret one counts.
  for (const bool is_public : {true, false}) {
    for (std::size_t index = 0; index < entry.inputs.size(); ++index) {
      const Port& port = entry.inputs[index];
      if (port.is_public != is_public) continue;
      const Taint taint = is_public ? untainted : SecretTrail::of_input(index);
      for (const RamAddress word : port.words) ram_[word] = taint;
      for (const auto& [offset, length] : port.ranges)
        write_bytes(NumberRange::of(offset), length, taint);
    }
  }
  for (const auto& [word, range] : entry.decoded) {
    const bool is_input = ram_[word] < SecretTrail::of_input(entry.inputs.size());
    ram_[word] = std::min(is_input ? ram_[word] : untainted, bytes_at(range));
  }
}

std::optional<Objection> SecretJudge::step(Cycle /*now*/, RomAddress pc, const Word& word,
                                           const Reach& reach) {
  if (word.opcode == Opcode::datapath) {
    if (!machine_->design.bypass) issue(word, reach);
    write_back(pc, word, reach);
    if (machine_->design.bypass) issue(word, reach);
  } else if (word.is_jump()) {
    if (is_conditional_jump(word.opcode) && flag_ != untainted)
      return leak("a secret steers a branch", flag_);
  } else if (reads_number(word.opcode)) {
    if (const Taint taint = bytes_at(reach.named, word.count); taint != untainted)
      return leak("a secret becomes a uint, and could steer a count or an address", taint);
    if (sets_flag(word.opcode)) flag_ = untainted;
  } else {
    move_bytes(pc, word, reach);
  }
  clock_ += duration(word);
  return std::nullopt;
}

void SecretJudge::issue(const Word& word, const Reach& reach) {
  Issue& issue = issues_[clock_] = {clock_};
  for (unsigned index = 0; index < machine_->read_lanes(); ++index) {
    const Lane& lane = word.lanes[index];
    if (!lane.reads()) continue;
    const Taint both = std::min(ram_[lane.read_a], ram_[lane.read_b]);
    issue.lanes[index] = {ram_[lane.read_a], both,
                          lane.read_a == lane.read_b ? both : std::min(both, flag_)};
  }
  if (!reach.read_at) return;
  Taint any = untainted;
  reach.read_at->for_each([&](unsigned address) { add_taint(any, ram_[address]); });
  issue.lanes[0] = {any, any, any};
}

void SecretJudge::write_back(RomAddress pc, const Word& word, const Reach& reach) {
  for (unsigned index = 0; index < machine_->write_lanes(); ++index) {
    const Lane& lane = word.lanes[index];
    if (!lane.writes()) continue;
    const Result& result = machine_->results[lane.result];
    const LaneTaints& read = issue_before(result.delay).lanes[result.read_lane];
    Taint taint = result.kind == OpKind::select ? read.choice : read.both;
    if (result.kind == OpKind::convert || result.kind == OpKind::invert) taint = read.first;
    if (result.reads() == 2)
      add_taint(
          taint,
          issue_before(result.delay - machine_->transfer_cycles()).lanes[result.read_lane].both);
    taint = trail_->through(taint, pc, index);

    const NumberRange targets =
        index == 0 && reach.write_at ? *reach.write_at : NumberRange::of(lane.write);
    if (targets.is_single()) ram_[targets.low] = untainted;
    targets.for_each([&](unsigned address) { add_taint(ram_[address], taint); });
  }
}

void SecretJudge::move_bytes(RomAddress pc, const Word& word, const Reach& reach) {
  const auto passed = [&](Taint taint) { return trail_->through(taint, pc); };
  switch (word.opcode) {
    case Opcode::reveal: flag_ = untainted; break;
    case Opcode::seek: last_bit_ = untainted; break;
    case Opcode::next_bit:
    case Opcode::next_change:
    case Opcode::prior_bit: {
      const Taint bit = passed(bytes_at(reach.pointer.shifted_right(3), 1));
      flag_ = word.opcode == Opcode::next_change ? std::min(bit, last_bit_) : bit;
      last_bit_ = bit;
      break;
    }
    case Opcode::test_zero: flag_ = passed(ram_[word.named()]); break;
    case Opcode::compare:
      flag_ =
          passed(std::min(bytes_at(reach.named, word.count), bytes_at(reach.cursor, word.count)));
      break;
    case Opcode::clear: sponge_ = untainted; break;
    case Opcode::absorb: add_taint(sponge_, passed(bytes_at(reach.named, word.count))); break;
    case Opcode::squeeze: write_bytes(reach.named, word.count, passed(sponge_)); break;
    case Opcode::put: write_bytes(reach.named, word.count, untainted); break;
    case Opcode::store: write_bytes(reach.cursor, word.count, passed(ram_[word.named()])); break;
    case Opcode::load: ram_[word.named()] = passed(bytes_at(reach.cursor, word.count)); break;
    case Opcode::copy:
    case Opcode::exclusive_or:
    case Opcode::pick:
      // Byte by byte as in hardware, since the two strings may overlap.
      for (unsigned index = 0; index < word.count; ++index) {
        const NumberRange target = reach.cursor.plus(NumberRange::of(index));
        Taint taint = bytes_at(reach.named.plus(NumberRange::of(index)), 1);
        if (word.opcode == Opcode::pick) add_taint(taint, flag_);
        taint = passed(taint);
        if (word.opcode != Opcode::copy && target.is_single())
          add_taint(taint, bytes_at(target, 1));
        write_bytes(target, 1, taint);
      }
      break;
    default: break;
  }
}

std::vector<Objection> SecretJudge::finish(Cycle /*cycles*/, const Entry& entry) const {
  for (const Port& port : entry.outputs) {
    Taint taint = untainted;
    for (const RamAddress word : port.words) add_taint(taint, ram_[word]);
    for (const ByteRange& range : port.ranges) add_taint(taint, bytes_at(range));
    if (port.is_public && taint != untainted)
      return {leak(fmt::format("the public result '{}' holds a secret", port.name), taint)};
  }
  const auto left_in = [&](const std::string& place, Taint taint) {
    return leak(fmt::format("{} leaves a secret in {}, which the next run takes to be public",
                            entry.name, place),
                taint);
  };
  for (const RamAddress word : public_words(*image_)) {
    if (ram_[word] != untainted) return {left_in(trail_->word_name(word), ram_[word])};
  }
  for (const ByteRange& range : image_->public_memory.ranges) {
    if (const Taint taint = bytes_at(range); taint != untainted)
      return {left_in(fmt::format("the bytes at {}", range.offset), taint)};
  }
  return {};
}

bool SecretJudge::agrees(Cycle /*now*/, const SecretJudge& other, Cycle /*other_now*/) const {
  const auto same_lane = [](const LaneTaints& a, const LaneTaints& b) {
    return equally_secret(a.first, b.first) && equally_secret(a.both, b.both) &&
           equally_secret(a.choice, b.choice);
  };
  for (Cycle age = 1; age <= longest_delay_; ++age) {
    if (!std::ranges::equal(issue_before(age).lanes, other.issue_before(age).lanes, same_lane))
      return false;
  }
  return equally_secret(flag_, other.flag_) && equally_secret(last_bit_, other.last_bit_) &&
         equally_secret(sponge_, other.sponge_) &&
         std::ranges::equal(ram_, other.ram_, equally_secret) &&
         (buffer_ == other.buffer_ || std::ranges::equal(buffer_, other.buffer_, equally_secret));
}

void SecretJudge::merge(Cycle /*now*/, const SecretJudge& other, Cycle /*other_now*/) {
  for (std::size_t word = 0; word < ram_.size(); ++word) add_taint(ram_[word], other.ram_[word]);
  for (std::size_t byte = 0; byte < buffer_.size(); ++byte)
    add_taint(buffer_[byte], other.buffer_[byte]);
  add_taint(flag_, other.flag_);
  add_taint(last_bit_, other.last_bit_);
  add_taint(sponge_, other.sponge_);
  for (Cycle age = 1; age <= longest_delay_; ++age) {
    Issue& own = issues_[clock_ - age] = {clock_ - age, issue_before(age).lanes};
    for (unsigned lane = 0; lane < max_lanes; ++lane) {
      const LaneTaints& others = other.issue_before(age).lanes[lane];
      add_taint(own.lanes[lane].first, others.first);
      add_taint(own.lanes[lane].both, others.both);
      add_taint(own.lanes[lane].choice, others.choice);
    }
  }
}

const SecretJudge::Issue& SecretJudge::issue_before(Cycle age) const {
  static const Issue none;
  const Issue& issue = issues_[clock_ - age];
  return issue.cycle == clock_ - age ? issue : none;
}

Taint SecretJudge::bytes_at(const NumberRange& address, unsigned length) const {
  Taint taint = untainted;
  address.for_each_byte(
      length, [&](unsigned byte) { add_taint(taint, buffer_[byte & (buffer_.size() - 1)]); });
  return taint;
}

Taint SecretJudge::bytes_at(const ByteRange& range) const {
  return bytes_at(NumberRange::of(range.offset), range.length);
}

/// Where the address is not known, each byte may also keep what it held.
void SecretJudge::write_bytes(const NumberRange& address, unsigned length, Taint taint) {
  address.for_each_byte(length, [&](unsigned unwrapped) {
    Taint& byte = buffer_[unwrapped & (buffer_.size() - 1)];
    byte = address.is_single() ? taint : std::min(byte, taint);
  });
}

Objection SecretJudge::leak(const std::string& what, Taint taint) const {
  return {kind, what + trail_->path_text(taint), Objection::Ends::walk};
}

}  // namespace isovp

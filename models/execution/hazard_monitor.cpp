#include "models/execution/hazard_monitor.hpp"

#include <bit>
#include <utility>

#include <fmt/format.h>

#include "models/design/datapath.hpp"
#include "models/execution/decoded_block.hpp"
#include "models/isa/opcodes.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

using Kind = Hazard::Kind;

struct Breach : MachineError {
  Breach(Kind its_kind, const std::string& text) : MachineError(text), kind(its_kind) {}
  Kind kind;
};

template <typename... Args>
[[noreturn, gnu::cold]] void fail(Kind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Breach(kind, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace

HazardMonitor::HazardMonitor(const Machine& machine, const Image& image)
    : machine_(&machine), image_(&image), issues_(0) {
  forget_memory();
}

void HazardMonitor::forget_memory() {
  ram_.assign(machine_->design.ram_words, {});
  buffer_.assign(machine_->design.buffer_bytes, Content::unwritten);
  records_.clear();
}

void HazardMonitor::on_host_write(RamAddress address, const Value& /*value*/) {
  ram_[address] = {.content = Content::element};
}

void HazardMonitor::on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
  mark_written(NumberRange::of(offset), static_cast<unsigned>(bytes.size()));
}

void HazardMonitor::on_start(RomAddress /*entry*/) {
  for (RamWord& word : ram_) word.readable_from = 0;
  issues_ = CycleHistory<Issue>(machine_->longest_delay() + extra_history);
  unit_free_from_.assign(machine_->units.size(), 0);
  read_free_from_ = write_free_from_ = converter_reset_at_ = 0;
  cursor_ = pointer_ = 0;
  hazard_.reset();
  recording_ = nullptr;
}

[[gnu::always_inline]] inline Verdict HazardMonitor::judge(const Step& step,
                                                           const Reach& reach) try {
  const Word& word = step.word;
  if (step.pc >= image_->words.size())
    fail(Kind::no_return, "the program ran past its end: a `return` is missing");
  if (word.opcode == Opcode::datapath) {
    check_datapath(step, reach);
  } else {
    check_byte_word(step, reach);
  }
  if (recording_ != nullptr && step.pc == recording_->last()) finish_record();
  return Verdict::go_on;
} catch (const Breach& breach) {
  hazard_ = {step.cycle, step.pc, breach.what(), breach.kind};
  return Verdict::stop;
}

[[gnu::always_inline]] inline void HazardMonitor::check_datapath(const Step& step,
                                                                 const Reach& reach) {
  const Word& word = step.word;
  if (word.starts != 0 || word.resets_converter) check_starts(step);
  take_ports(step);
  if (!machine_->design.bypass && word.issues()) note_issue(step, reach);
  for (unsigned lane = 0; lane < machine_->write_lanes(); ++lane) {
    if (!word.lanes[lane].writes()) continue;
    for (unsigned earlier = 0; earlier < lane; ++earlier) {
      const RamAddress target = word.lanes[lane].write;
      if (earlier == 0 && reach.write_at ? reach.write_at->contains(target)
                                         : word.lanes[earlier].write == target)
        fail(Kind::write_port, "pipeline hazard: {} lanes write r{}",
             machine_->write_lanes() == 2 ? "both" : "two", target);
    }
    check_write_back(step, lane, lane == 0 ? reach.write_at : std::nullopt);
  }
  if (machine_->design.bypass && word.issues()) note_issue(step, reach);
}

void HazardMonitor::check_starts(const Step& step) {
  const Word& word = step.word;
  if (word.resets_converter) {
    converter_reset_at_ = step.cycle;
    unit_free_from_[Machine::converter_unit] = 0;
  }
  for (std::uint32_t starts = word.starts; starts != 0; starts &= starts - 1) {
    const auto index = static_cast<unsigned>(std::countr_zero(starts));
    const Unit& unit = machine_->units[index];
    if (!word.issues())
      fail(Kind::issue, "pipeline hazard: unit {} is started without operands", unit.name);
    for (std::uint32_t needs = 1U << index | unit.borrows; needs != 0; needs &= needs - 1) {
      const auto needed = static_cast<unsigned>(std::countr_zero(needs));
      if (step.cycle < unit_free_from_[needed]) {
        fail(Kind::issue, "pipeline hazard: unit {} is started, but {}is busy until cycle {}",
             unit.name, needed == index ? "" : machine_->units[needed].name + " ",
             unit_free_from_[needed] - 1);
      }
      unit_free_from_[needed] = step.cycle + unit.interval;
    }
  }
}

void HazardMonitor::require_read_port(const Step& step) const {
  if (step.cycle >= read_free_from_) return;
  fail(Kind::issue, "pipeline hazard: the read ports are busy until cycle {}", read_free_from_ - 1);
}

[[gnu::always_inline]] inline void HazardMonitor::take_ports(const Step& step) {
  const Cycle end = step.cycle + machine_->transfer_cycles();
  if (step.word.issues()) {
    require_read_port(step);
    read_free_from_ = end;
  }
  if (step.word.writes()) {
    if (step.cycle < write_free_from_) {
      fail(Kind::write_port, "pipeline hazard: the write port is busy until cycle {}",
           write_free_from_ - 1);
    }
    write_free_from_ = end;
  }
  if (machine_->shares_ports)
    read_free_from_ = write_free_from_ = std::max(read_free_from_, write_free_from_);
}

[[gnu::always_inline]] inline void HazardMonitor::note_issue(const Step& step, const Reach& reach) {
  Issue& issue = issues_[step.cycle];
  issue.cycle = step.cycle;
  issue.pc = step.pc;
  issue.starts = step.word.starts;
  issue.operation = step.word.operation;
  for (unsigned index = 0; index < machine_->read_lanes(); ++index) {
    const Lane& lane = step.word.lanes[index];
    issue.lanes[index] = {read(lane.read_a, step.cycle), read(lane.read_b, step.cycle)};
  }
  if (!reach.read_at) return;
  Operand operand = read(static_cast<RamAddress>(reach.read_at->low), step.cycle);
  reach.read_at->for_each([&](unsigned address) {
    operand = merged(operand, read(static_cast<RamAddress>(address), step.cycle));
  });
  issue.lanes[0] = {operand, operand};
}

[[gnu::always_inline]] inline void HazardMonitor::check_write_back(
    const Step& step, unsigned lane, const std::optional<NumberRange>& targets) {
  const Result& result = machine_->results[step.word.lanes[lane].result];
  const Issue& issue =
      paired_issue(step, result, image_->notes[step.pc].writes[lane].intended_issue);
  const Operands& operands = issue.lanes[result.read_lane];
  const bool moves_converted =
      result.kind == OpKind::select && operands.a.content == Content::converted;
  const Content content = moves_converted ? Content::converted : Content::element;
  const auto require = [&](const Operand& operand) {
    if (operand.content == content) return;
    fail(misuse_of(operand), "the `{}` issued in cycle {} reads {}", result.name, issue.cycle,
         explain(operand));
  };
  require(operands.a);
  if (result.kind != OpKind::convert && result.kind != OpKind::invert) require(operands.b);
  if (result.reads() == 2) {
    const Cycle second_read = machine_->last_read(result, issue.cycle);
    if (issues_[second_read].cycle != second_read) {
      fail(Kind::write_back, "pipeline hazard: `{}` needs its imaginary parts read in cycle {}",
           result.name, second_read);
    }
    require(issues_[second_read].lanes[result.read_lane].a);
    require(issues_[second_read].lanes[result.read_lane].b);
  }
  const RamWord written{result.kind == OpKind::convert ? Content::converted : content,
                        machine_->design.bypass ? step.cycle : write_free_from_};
  if (!targets || targets->is_single()) {
    ram_[targets ? targets->low : step.word.lanes[lane].write] = written;
    return;
  }
  targets->for_each([&](unsigned address) {
    ram_[address] = {merged(ram_[address].content, written.content), written.readable_from};
  });
}

[[gnu::always_inline]] inline const HazardMonitor::Issue& HazardMonitor::paired_issue(
    const Step& step, const Result& result, RomAddress intended) const {
  const Issue& issue = issues_[step.cycle - result.delay];
  if (issue.cycle == 0 || issue.cycle + result.delay != step.cycle || issue.pc != intended) {
    fail(Kind::write_back, "pipeline hazard: {}", explain_pairing(step, result, intended));
  }
  const Unit& unit = machine_->units[result.unit];
  if (unit.needs_start() && ((issue.starts >> result.unit) & 1) == 0) {
    fail(Kind::write_back, "pipeline hazard: the issue in cycle {} did not start unit {}",
         issue.cycle, unit.name);
  }
  if (machine_->shares_ports && !is_output_of(*machine_, issue.operation, result)) {
    fail(Kind::write_back, "pipeline hazard: `{}` is collected, but cycle {} started `{}`",
         result.name, issue.cycle, operation_name(machine_->results[issue.operation]));
  }
  if (result.kind == OpKind::convert && converter_reset_at_ > issue.cycle) {
    fail(Kind::write_back, "pipeline hazard: the conversion was abandoned in cycle {}",
         converter_reset_at_);
  }
  return issue;
}

Verdict HazardMonitor::on_step(const Step& step) {
  static constexpr Reach as_written;
  if (step.word.opcode == Opcode::datapath) return judge(step, as_written);
  const Reach reach{NumberRange::of(step.word.operand), NumberRange::of(cursor_),
                    NumberRange::of(pointer_)};
  move_on(step.word);
  return on_step(step, reach);
}

Verdict HazardMonitor::on_step(const Step& step, const Reach& reach) { return judge(step, reach); }

void HazardMonitor::move_on(const Word& word) {
  if (word.opcode == Opcode::seek) pointer_ = word.operand;
  if (reads_bit(word.opcode))
    pointer_ = word.opcode == Opcode::prior_bit ? pointer_ - 1 : pointer_ + 1;
  if (word.opcode == Opcode::cursor) cursor_ = word.operand;
  if (uses_cursor(word.opcode)) cursor_ += word.count;
}

std::string HazardMonitor::explain_pairing(const Step& step, const Result& result,
                                           RomAddress intended) const {
  for (Cycle age = 0; age < std::min<Cycle>(step.cycle, result.delay + extra_history); ++age) {
    const Issue& issue = issues_[step.cycle - age];
    if (issue.cycle != step.cycle - age || issue.pc != intended) continue;
    const bool early = age < result.delay;
    return fmt::format("`{}` is collected {} {}: its issue in cycle {} is due in cycle {}",
                       result.name,
                       counted(early ? result.delay - age : age - result.delay, "cycle"),
                       early ? "early" : "late", issue.cycle, issue.cycle + result.delay);
  }
  return fmt::format("`{}` is collected, but its issue at ROM address {} did not run {} earlier",
                     result.name, intended, counted(result.delay, "cycle"));
}

void HazardMonitor::check_byte_word(const Step& step, const Reach& reach) {
  const Word& word = step.word;
  switch (word.opcode) {
    case Opcode::next_bit:
    case Opcode::next_change:
    case Opcode::prior_bit: return require_written(reach.pointer.shifted_right(3), 1);
    case Opcode::get:
    case Opcode::add:
    case Opcode::subtract:
    case Opcode::mask:
    case Opcode::absorb: return require_written(reach.named, word.count);
    case Opcode::put:
    case Opcode::squeeze: return mark_written(reach.named, word.count);
    case Opcode::test_zero:
      require_read_port(step);
      if (const Operand source = read(word.named(), step.cycle); misuse_of(source) != Kind::form)
        fail(misuse_of(source), "`test_zero` reads {}", explain(source));
      return;
    case Opcode::store:
      require_read_port(step);
      if (const Operand source = read(word.named(), step.cycle);
          source.content != Content::converted) {
        fail(misuse_of(source), "`store` reads {}", explain(source));
      }
      return mark_written(reach.cursor, word.count);
    case Opcode::load:
      require_written(reach.cursor, word.count);
      ram_[word.named()] = {.content = Content::element};
      return;
    case Opcode::exclusive_or:
    case Opcode::compare:
    case Opcode::pick: require_written(reach.cursor, word.count); [[fallthrough]];
    case Opcode::copy:
      require_written(reach.named, word.count);
      return mark_written(reach.cursor, word.count);
    default: return;
  }
}

void HazardMonitor::require_written(const NumberRange& address, unsigned length) const {
  address.for_each_byte(length, [&](unsigned unwrapped) {
    const std::size_t byte = unwrapped & (buffer_.size() - 1);
    if (buffer_[byte] == Content::element) return;
    fail(Kind::unwritten, "buffer byte {} {} read, but {}", byte,
         address.is_single() ? "is" : "may be", describe(buffer_[byte]));
  });
}

void HazardMonitor::mark_written(const NumberRange& address, unsigned length) {
  address.for_each_byte(length, [&](unsigned unwrapped) {
    Content& byte = buffer_[unwrapped & (buffer_.size() - 1)];
    byte = address.is_single() ? Content::element : merged(byte, Content::element);
  });
}

HazardMonitor::Operand HazardMonitor::read(RamAddress address, Cycle cycle) const {
  const RamWord& word = ram_[address];
  return {address, cycle < word.readable_from ? Content::arriving : word.content};
}

std::string_view HazardMonitor::describe(Content content) {
  constexpr std::array<std::string_view, 6> states = {
      "was never written",
      "is still being written",
      "holds a field element, not a converted word",
      "holds a converted word, not a field element",
      "is not written on every path",
      "may hold a field element or a converted word"};
  return states.at(static_cast<unsigned>(content));
}

std::string HazardMonitor::explain(const Operand& operand) {
  return fmt::format("RAM word r{}, which {}", operand.address, describe(operand.content));
}

Kind HazardMonitor::misuse_of(const Operand& operand) {
  if (operand.content == Content::arriving) return Kind::write_back;
  return operand.content == Content::unwritten || operand.content == Content::maybe_unwritten
             ? Kind::unwritten
             : Kind::form;
}

HazardMonitor::Content HazardMonitor::merged(Content a, Content b) {
  if (a == b) return a;
  if (a == Content::arriving || b == Content::arriving) return Content::arriving;
  const auto is_written = [](Content content) {
    return misuse_of({.content = content}) == Kind::form;
  };
  return is_written(a) && is_written(b) ? Content::either_form : Content::maybe_unwritten;
}

/// It keeps the address that a message should name.
HazardMonitor::Operand HazardMonitor::merged(const Operand& a, const Operand& b) {
  const bool is_fine = a.content == Content::element || a.content == Content::converted;
  return {is_fine && a.content != b.content ? b.address : a.address, merged(a.content, b.content)};
}

std::string HazardMonitor::unreadable(const Port& output) const {
  for (const RamAddress address : output.words) {
    const Operand word = read(address, finished_after_ + 1);
    if (word.content != Content::element) return explain(word);
  }
  for (const ByteRange& range : output.ranges) {
    for (unsigned byte = range.offset; byte < range.end(); ++byte) {
      if (buffer_[byte] != Content::element)
        return fmt::format("buffer byte {}, which {}", byte, describe(buffer_[byte]));
    }
  }
  return "";
}

}  // namespace isovp

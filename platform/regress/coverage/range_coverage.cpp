#include "platform/regress/coverage/range_coverage.hpp"

#include "models/bus/map/register_map.hpp"
#include "models/execution/number_unit.hpp"
#include "models/isa/encoding.hpp"
#include "platform/regress/generator/generator.hpp"

namespace isovp {
namespace {

constexpr std::string_view pc_range = "range: every bit of the program counter";
constexpr std::string_view wait_range = "range: every bit of a wait";
constexpr std::string_view call_range = "range: every bit of a call's count";
constexpr std::string_view call_times_range = "range: every bit of a call_times's count";
constexpr std::string_view length_range = "range: every bit of a length";
constexpr std::string_view limit_range = "range: every bit of LIMIT";
constexpr std::string_view cycles_range = "range: a run of over a million cycles";
constexpr std::string_view pad_range = "range: pad at every position of the sponge";
constexpr std::string_view strobe_range = "range: every pattern of strobes";

}  // namespace

RangeCoverage::RangeCoverage(const Machine& machine) {
  const Design& design = machine.design;
  const auto bits_below = [](std::uint64_t bound) { return Range{std::bit_ceil(bound) - 1}; };
  const auto counts_of = [&](Opcode opcode) {
    return bits_below(Encoding(machine).max_count(info_of(opcode).operands));
  };
  ranges_ = {{pc_range, bits_below(design.rom_words)},
             {wait_range, counts_of(Opcode::wait)},
             {call_range, counts_of(Opcode::call)},
             {length_range, bits_below(design.buffer_bytes)},
             {limit_range, {~std::uint64_t{0}}},
             {cycles_range, {1}},
             {strobe_range, {.wanted_values = BusStep::all_strobes + 1}}};
  if (design.branches) ranges_[call_times_range] = bits_below(1ULL << number_bits);
  if (design.hash != Hash::none) ranges_[pad_range] = {.wanted_values = shake256_rate};
}

Bins RangeCoverage::take() {
  Bins bins;
  for (auto& [name, range] : ranges_) {
    bins[std::string(name)] =
        (range.wanted_bits & ~range.bits) == 0 && range.values.size() >= range.wanted_values;
    range = {range.wanted_bits, range.wanted_values};
  }
  return bins;
}

Verdict RangeCoverage::on_step(const Step& step) {
  using enum Opcode;
  const Word& word = step.word;
  ranges_.at(pc_range).bits |= step.pc;
  if (word.opcode == datapath || word.opcode == illegal) return Verdict::go_on;

  // A word holds its count less one.
  if (word.opcode == wait) ranges_.at(wait_range).bits |= word.count - 1;
  if (word.opcode == call) ranges_.at(call_range).bits |= word.count - 1;
  if (word.opcode == call_times) ranges_.at(call_times_range).bits |= word.count;
  if (info_of(word.opcode).is_bytewise()) ranges_.at(length_range).bits |= word.count - 1;

  if (word.opcode == pad) ranges_.at(pad_range).values.insert(sponge_position_);
  if (word.opcode == clear || word.opcode == permute) sponge_position_ = 0;
  if (word.opcode == absorb || word.opcode == squeeze)
    sponge_position_ = (sponge_position_ + word.count) % shake256_rate;
  return Verdict::go_on;
}

void RangeCoverage::on_finish(Cycle cycles, Fault /*fault*/) {
  if (cycles >> long_run_bits != 0) ranges_.at(cycles_range).bits = 1;
}

void RangeCoverage::on_host_access(const BusStep& step, bool accepted) {
  if (step.kind == BusStep::Kind::read) return;
  ranges_.at(strobe_range).values.insert(step.strobes);
  if (accepted && (step.address == reg::limit_low || step.address == reg::limit_high))
    ranges_.at(limit_range).bits |= std::uint64_t{step.value}
                                    << 8 * (step.address - reg::limit_low);
}

}  // namespace isovp

// The part of HazardMonitor that judges a block once, and afterwards only how it begins.
#include <algorithm>
#include <utility>

#include "models/execution/decoded_block.hpp"
#include "models/execution/hazard_monitor.hpp"

namespace isovp {

bool HazardMonitor::takes_block(const DecodedBlock& block, Cycle cycle) {
  if (std::max({read_free_from_, write_free_from_, std::ranges::max(unit_free_from_)}) > cycle)
    return false;
  if (records_.size() <= block.serial) records_.resize(block.serial + 1);
  BlockRecord& record = records_[block.serial];
  record.inputs.resize(block.inputs.size());
  for (std::size_t index = 0; index < block.inputs.size(); ++index) {
    const RamWord& word = ram_[block.inputs[index]];
    if (word.readable_from > cycle) return false;
    if (std::exchange(record.inputs[index], word.content) != word.content)
      record.has_passed = false;
  }
  if (record.has_passed) return true;
  recording_ = &block;
  recording_from_ = cycle;
  return false;
}

void HazardMonitor::finish_record() {
  const DecodedBlock& block = *std::exchange(recording_, nullptr);
  const auto relative = [&](Cycle cycle) {
    return std::max(cycle, recording_from_) - recording_from_;
  };
  BlockRecord& record = records_[block.serial];
  record.outputs.clear();
  for (const auto& [word, operation] : block.outputs)
    record.outputs.push_back({ram_[word].content, relative(ram_[word].readable_from)});
  record.unit_free_from = unit_free_from_;
  for (Cycle& cycle : record.unit_free_from) cycle = relative(cycle);
  record.read_free_from = relative(read_free_from_);
  record.write_free_from = relative(write_free_from_);
  record.has_passed = true;
}

Verdict HazardMonitor::on_block(const BlockRun& run) {
  const BlockRecord& record = records_[run.block.serial];
  for (std::size_t index = 0; index < record.outputs.size(); ++index) {
    const auto& [content, readable_from] = record.outputs[index];
    ram_[run.block.outputs[index].word] = {content, run.cycle + readable_from};
  }
  for (std::size_t unit = 0; unit < unit_free_from_.size(); ++unit)
    unit_free_from_[unit] = run.cycle + record.unit_free_from[unit];
  read_free_from_ = run.cycle + record.read_free_from;
  write_free_from_ = run.cycle + record.write_free_from;
  return Verdict::go_on;
}

}  // namespace isovp

#include "platform/cosim/rocc_master.hpp"

#include <cstring>

namespace isovp {

void RoccMaster::begin(const RoccTask& task) {
  task_ = &task;
  record = {};
}

std::uint64_t RoccMaster::noise() {
  noise_ = noise_ * 6'364'136'223'846'793'005U + 1;  // Knuth's multiplier.
  return noise_ ^ noise_ >> 32;
}

void RoccMaster::drive(RtlInputs& pins) {
  // While the front end is busy, a stalled core already offers its next request.
  pins.rocc_valid = active();
  if (active() && record.cycles == 0) {
    pins.funct7 = static_cast<std::uint8_t>(task_->request.funct7);
    pins.rs1 = task_->request.rs1;
    pins.rs2 = task_->request.rs2;
  } else {
    pins.rs1 = pins.rs2 = noise();
    pins.funct7 = static_cast<std::uint8_t>(pins.rs1 >> 62);
  }
  pins.memory_data = reads_[0].value_or(~pins.rs1);
  reads_ = {reads_[1], std::nullopt};
}

std::string_view RoccMaster::observe(const RtlOutputs& out) {
  if (!active()) {
    const bool is_quiet = out.rocc_ready && !out.launch && !out.memory_read && !out.memory_write;
    return is_quiet ? "" : "the RoCC front end is busy without a request";
  }
  if (!out.running && ++record.own_cycles > 2 * task_->cycles + 64)
    return "a RoCC request does not end";
  if (out.launch) {
    record.entry = record.launches++ == 0 ? task_->first : out.pc + 1;
    if (record.entry >= task_->end) return "the RoCC front end starts a routine beyond its range";
  }
  if (out.memory_read && out.memory_write) return "the RoCC front end reads and writes at once";
  return out.memory_read ? serve_read(out) : out.memory_write ? serve_write(out) : "";
}

void RoccMaster::end_cycle(const RtlOutputs& out) {
  if (!active()) return;
  ++record.cycles;
  if (out.rocc_ready) task_ = nullptr;
}

std::string_view RoccMaster::serve_read(const RtlOutputs& out) {
  for (const auto& [address, bytes] : task_->sources) {
    const std::uint64_t offset = out.memory_address - address;
    if (offset >= bytes.size() || offset + out.memory_bytes > bytes.size() || out.memory_bytes > 8)
      continue;
    std::memcpy(&reads_[1].emplace(noise()), &bytes[offset], out.memory_bytes);
    return "";
  }
  return "the RoCC front end reads memory that its request does not name";
}

std::string_view RoccMaster::serve_write(const RtlOutputs& out) {
  Bytes& output = record.output;
  if (out.memory_address != task_->request.rs1 + output.size() || out.memory_bytes > 8 ||
      output.size() + out.memory_bytes > task_->output_bytes)
    return "the RoCC front end writes other memory than the next bytes of its result";
  for (unsigned byte = 0; byte < out.memory_bytes; ++byte)
    output.push_back(static_cast<std::uint8_t>(out.memory_data >> 8 * byte));
  return "";
}

}  // namespace isovp

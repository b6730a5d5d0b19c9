#include "platform/hosts/riscv/core.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "platform/hosts/riscv/clock_ratio.hpp"
#include "platform/soc/clock.hpp"

namespace isovp::riscv {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

namespace {

/// Keeps every product of cycles and period far from overflow.
constexpr HostCycle longest_slice = HostCycle{1} << 32;

const char* refusal_text(tlm::tlm_response_status status) {
  switch (status) {
    case tlm::TLM_OK_RESPONSE: return nullptr;
    case tlm::TLM_ADDRESS_ERROR_RESPONSE: return "nothing answers there";
    case tlm::TLM_BURST_ERROR_RESPONSE: return "the device takes no access of this width";
    case tlm::TLM_COMMAND_ERROR_RESPONSE: return "the register is read-only or write-only";
    default: return "the device refused, as it does while busy";
  }
}

}  // namespace

Core::Core(const sc_core::sc_module_name& name, const Design& design, const HostOptions& options)
    : sc_module(name),
      hart_(*this, design.core),
      period_(Clock::period_of(host_mhz(design))),
      quantum_(std::clamp<HostCycle>(options.quantum, 1, longest_slice)),
      wants_dmi_(options.dmi) {
  socket.register_invalidate_direct_mem_ptr(this, &Core::invalidate_direct_mem_ptr);
}

void Core::connect_interrupt(const sc_core::sc_signal_in_if<bool>& line) {
  lines_.push_back(&line);
}

void Core::attach(Coprocessor& coprocessor, HostMemory& memory) {
  coprocessor_ = &coprocessor;
  coprocessor_memory_ = &memory;
}

void Core::reset(std::uint64_t entry) {
  if (coprocessor_ != nullptr) coprocessor_->restart();
  hart_.reset(entry, coprocessor_ != nullptr);
  origin_ = sc_time_stamp();
  synchronized_ = 0;
}

std::optional<Trap> Core::advance(HostCycle until) {
  if (hart_.asleep()) {
    sleep(std::min(until, hart_.cycle() + longest_slice));
    return std::nullopt;
  }
  if (is_listening()) {
    if (interrupt_line()) return Trap{Cause::external_interrupt};
    if (sc_core::sc_pending_activity()) {
      until = std::min(until,
                       first_cycle_after(sc_time_stamp() + sc_core::sc_time_to_pending_activity()));
    }
  } else if (hart_.cycle() >= synchronized_ + quantum_) {
    synchronize();
  }
  return hart_.run(std::min(until, synchronized_ + quantum_));
}

void Core::sleep(HostCycle until) {
  const bool can_wake = is_listening() && !lines_.empty();
  if (can_wake && interrupt_line()) return hart_.wake();
  if (can_wake) {
    sc_core::sc_event_or_list changes;
    for (const auto* line : lines_) changes |= line->value_changed_event();
    sc_core::wait(lead_of(until), changes);
    until = std::min(until, first_cycle_after(sc_time_stamp()));
  }
  hart_.stall_until(until);
  synchronize();
}

bool Core::is_listening() {
  return hart_.csrs().interrupt_unmasked() && (hart_.asleep() || hart_.csrs().interrupts_on());
}

bool Core::may_be_interrupted() {
  return is_listening() && (line_is_high() || sc_core::sc_pending_activity());
}

void Core::synchronize() {
  if (const sc_time lead = lead_of(hart_.cycle()); lead != sc_core::SC_ZERO_TIME) {
    sc_core::wait(lead);
  }
  synchronized_ = hart_.cycle();
}

sc_time Core::lead_of(HostCycle cycle) const {
  const std::uint64_t then = origin_.value() + cycle * period_.value();
  return sc_time::from_value(then - std::min<std::uint64_t>(then, sc_time_stamp().value()));
}

HostCycle Core::first_cycle_after(const sc_time& time) const {
  return (time - origin_).value() / period_.value() + 1;
}

bool Core::line_is_high() const {
  return std::ranges::any_of(lines_, [](const auto* line) { return line->read(); });
}

bool Core::interrupt_line() {
  synchronize();
  return line_is_high();
}

void Core::prepare(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes) {
  txn_.set_command(kind == Access::store ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  txn_.set_address(address);
  txn_.set_data_ptr(bytes.data());
  txn_.set_data_length(static_cast<unsigned>(bytes.size()));
  txn_.set_streaming_width(static_cast<unsigned>(bytes.size()));
  txn_.set_dmi_allowed(false);
  txn_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

BusReply Core::access(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes) {
  prepare(kind, address, bytes);
  sc_time delay = lead_of(hart_.cycle());
  const sc_time began = sc_time_stamp() + delay;
  socket->b_transport(txn_, delay);
  const std::uint64_t taken = (sc_time_stamp() + delay - began).value();
  BusReply reply{(taken + period_.value() - 1) / period_.value(),
                 refusal_text(txn_.get_response_status())};
  if (reply.refusal == nullptr) bus_wait_ += reply.wait_cycles;
  if (kind != Access::fetch) return reply;
  if (!txn_.is_dmi_allowed()) reply.refusal = "there is no memory";
  if (reply.refusal == nullptr && wants_dmi_) request_direct_memory();
  return reply;
}

void Core::request_direct_memory() {
  tlm::tlm_dmi dmi;
  if (!socket->get_direct_mem_ptr(txn_, dmi) || !dmi.is_read_write_allowed()) return;
  hart_.set_direct_memory({dmi.get_dmi_ptr(), dmi.get_start_address(),
                           dmi.get_end_address() - dmi.get_start_address() + 1});
}

void Core::invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) {
  hart_.set_direct_memory({});
}

bool Core::debug_access(Access kind, std::uint64_t address, std::span<std::uint8_t> bytes) {
  prepare(kind, address, bytes);
  return socket->transport_dbg(txn_) == bytes.size();
}

Instruction Core::next_instruction() {
  std::array<std::uint8_t, 4> bits{};
  if (!debug_access(Access::fetch, hart_.pc(), bits))
    debug_access(Access::fetch, hart_.pc(), std::span(bits).first(2));
  return decode(std::bit_cast<std::uint32_t>(bits));
}

std::vector<MemoryUse> Core::next_memory_uses() {
  if (hart_.asleep() || (is_listening() && interrupt_line())) return {};
  const Instruction next = next_instruction();
  if (next.op == Op::custom && coprocessor_ != nullptr)
    return coprocessor_->memory_uses(hart_.rocc_request(next), *coprocessor_memory_);
  if (const std::optional<MemoryUse> use = hart_.memory_use(next)) return {*use};
  return {};
}

RoccResponse Core::issue(const RoccRequest& request) {
  return coprocessor_->issue(request, *coprocessor_memory_);
}

HostCycle Core::coprocessor_idle_from() {
  return coprocessor_ == nullptr ? 0 : coprocessor_->idle_from();
}

}  // namespace isovp::riscv

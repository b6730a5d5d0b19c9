#include "platform/cosim/rtl_accelerator.hpp"

#include <cstring>
#include <limits>
#include <mutex>
#include <utility>

#include "models/bus/map/register_map.hpp"

namespace isovp {
namespace {

std::uint8_t strobes_of(const tlm::tlm_generic_payload& txn) {
  const unsigned length = txn.get_byte_enable_length();
  if (txn.get_byte_enable_ptr() == nullptr || length == 0) return AxiBeat::all_strobes;
  unsigned strobes = 0;
  for (unsigned byte = 0; byte < reg::beat_bytes; ++byte) {
    if (txn.get_byte_enable_ptr()[byte % length] == TLM_BYTE_ENABLED) strobes |= 1U << byte;
  }
  return static_cast<std::uint8_t>(strobes);
}

/// AXI has one code for what TLM tells apart.
tlm::tlm_response_status status_of(const AxiBeat& beat, AxiResponse response) {
  if (response == AxiResponse::decode_error) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (beat.strobes != AxiBeat::all_strobes) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  constexpr std::array writable = {reg::start, reg::status, reg::irq_enable, reg::limit_low,
                                   reg::limit_high};
  const bool is_wrong_command = beat.is_write ? beat.address < reg::registers_end &&
                                                    std::ranges::count(writable, beat.address) == 0
                                              : beat.address == reg::start;
  return is_wrong_command ? tlm::TLM_COMMAND_ERROR_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
}

}  // namespace

RtlAccelerator::RtlAccelerator(const sc_core::sc_module_name& name, Machine description,
                               RtlLibrary library, const RtlOptions& options, Company company,
                               WaveRecorder* recorder)
    : Accelerator(name, std::move(description)),
      lockstep_(company == Company::lockstep
                    ? std::make_unique<Lockstep>("lockstep", machine(), options.compare)
                    : nullptr),
      core_(machine(), library, options.power_up, {observers(), lockstep_.get(), recorder}) {
  if (lockstep_) {
    lockstep_->clk(clk);
    lockstep_->reset_n(reset_n);
  }
  SC_METHOD(on_clock);
  sensitive << clk;
  dont_initialize();
}

void RtlAccelerator::on_clock() {
  if (!clk.read()) {
    if (!reset_n.read()) was_reset_ = true;
    awaits_edge_ = true;
    return core_.settle(reset_n.read());
  }
  core_.clock_edge();
  irq.write(core_.irq());
  awaits_edge_ = false;
  if (is_sending_) edge_done_.notify();
}

void RtlAccelerator::set_back_pressure(std::optional<std::uint64_t> seed) {
  back_pressure_.reset();
  if (seed) back_pressure_.emplace(*seed);
}

std::vector<AxiBeat> RtlAccelerator::under_pressure(std::span<const AxiBeat> given) {
  std::vector<AxiBeat> beats(given.begin(), given.end());
  if (!back_pressure_) return beats;
  std::mt19937_64& rng = *back_pressure_;
  const auto cycles = [&] { return static_cast<unsigned>(rng() % 2 == 0 ? 0 : rng() % 4); };
  for (AxiBeat& beat : beats)
    beat.stalls = {.address = cycles(), .data = cycles(), .response = cycles()};
  if (rng() % 4 == 0 && beats.front().is_write) {
    // A read of ID arrives in the very cycle in which the write is complete.
    AxiStalls stalls = beats.front().stalls;
    stalls.address = std::max(stalls.address, stalls.data);
    beats.push_back({.address = reg::id, .stalls = stalls});
  }
  return beats;
}

void RtlAccelerator::take_bus() {
  bus_.lock();
  // The pins of this cycle were driven when the clock fell.
  if (!clk.read()) sc_core::wait(clk.posedge_event());
}

void RtlAccelerator::b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  take_bus();
  txn.set_response_status(serve(txn));
  bus_.unlock();
}

tlm::tlm_response_status RtlAccelerator::serve(const tlm::tlm_generic_payload& txn) {
  using namespace tlm;
  const std::optional<BusLocation> place =
      locate(machine(), txn.get_address(), txn.get_data_length());
  tlm_response_status status = check_beats(txn);
  if (status == TLM_OK_RESPONSE && !place) status = TLM_ADDRESS_ERROR_RESPONSE;
  const bool is_alive = reset_n.read() && !failure();

  // The RTL judges whatever one beat can say. Only a burst must be refused before it has begun.
  if (is_alive && txn.get_data_length() == reg::beat_bytes && (txn.is_read() || txn.is_write()) &&
      txn.get_address() <= std::numeric_limits<std::uint32_t>::max()) {
    const std::uint8_t strobes = strobes_of(txn);
    const bool is_partial = txn.is_write() && strobes != AxiBeat::all_strobes && place &&
                            txn.get_address() % reg::beat_bytes == 0;
    if (status == TLM_OK_RESPONSE || status == TLM_ADDRESS_ERROR_RESPONSE || is_partial) {
      return send_beats(txn, strobes);
    }
  }
  if (status == TLM_OK_RESPONSE && !is_alive) status = TLM_GENERIC_ERROR_RESPONSE;
  if (status == TLM_OK_RESPONSE && txn.get_command() != TLM_IGNORE_COMMAND) {
    if (place->region != Region::registers) return send_beats(txn, AxiBeat::all_strobes);
    status = TLM_BURST_ERROR_RESPONSE;
  }
  const unsigned beats = status == TLM_OK_RESPONSE ? txn.get_data_length() / reg::beat_bytes : 1;
  wait_cycles(clk, beats * reg::beat_cycles);
  return status;
}

tlm::tlm_response_status RtlAccelerator::send_beats(const tlm::tlm_generic_payload& txn,
                                                    std::uint8_t strobes) {
  const std::span data{txn.get_data_ptr(), txn.get_data_length()};
  for (unsigned at = 0; at < data.size(); at += reg::beat_bytes) {
    AxiBeat beat{.is_write = txn.is_write(),
                 .address = static_cast<std::uint32_t>(txn.get_address() + at),
                 .strobes = strobes};
    if (beat.is_write) std::memcpy(&beat.data, &data[at], reg::beat_bytes);
    AxiAnswer answer;
    if (!send({&beat, 1}, [&](std::size_t /*index*/, const AxiAnswer& given) { answer = given; }))
      return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (answer.response != AxiResponse::okay) return status_of(beat, answer.response);
    if (!beat.is_write) std::memcpy(&data[at], &answer.data, reg::beat_bytes);
  }
  const std::optional<BusLocation> place = locate(machine(), txn.get_address(), data.size());
  if (txn.is_write() && place) report_write(*place, data);
  return tlm::TLM_OK_RESPONSE;
}

void RtlAccelerator::exchange(std::span<const AxiBeat> beats, const AnswerHandler& on_answer) {
  take_bus();
  if (reset_n.read() && !failure()) {
    send(beats, [&](std::size_t index, const AxiAnswer& answer) {
      const AxiBeat& beat = beats[index];
      const std::optional<BusLocation> place = locate(machine(), beat.address, reg::beat_bytes);
      if (beat.is_write && place && answer.response == AxiResponse::okay)
        report_write(*place, {reinterpret_cast<const std::uint8_t*>(&beat.data), reg::beat_bytes});
      on_answer(index, answer);
    });
  }
  bus_.unlock();
}

void RtlAccelerator::offer(const RoccTask& task, const std::function<void()>& after_cycle) {
  take_bus();
  const std::lock_guard held(bus_, std::adopt_lock);
  core_.take_outcome();
  core_.rocc().begin(task);
  is_sending_ = true;
  while (core_.rocc().active() && !failure()) {
    sc_core::wait(edge_done_);
    if (!failure()) after_cycle();
  }
  core_.rocc().abandon();
  is_sending_ = false;
}

void RtlAccelerator::reconfigure(const Machine& other) {
  change_prime(other);
  for (unsigned word = 0; word < other.design.ram_words; ++word)
    core_.ram_word(static_cast<RamAddress>(word)) = {};
  if (lockstep_) lockstep_->reconfigure(other);
}

void RtlAccelerator::note_side_word(RamAddress address, const Value& value) {
  observers().on_host_write(address, core_.ram_word(address) = value);
  if (!lockstep_) return;
  lockstep_->side_write(reg::ram_base + address * reg::ram_stride,
                        {reinterpret_cast<const std::uint8_t*>(value.limbs.data()),
                         machine().representation.limbs() * sizeof(Limb)});
}

void RtlAccelerator::note_side_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
  report_write({Region::buffer, offset}, bytes);
  if (lockstep_) lockstep_->side_write(reg::buffer_base + offset, bytes);
}

bool RtlAccelerator::send(std::span<const AxiBeat> given, const AnswerHandler& on_answer) {
  const std::vector<AxiBeat> beats = under_pressure(given);
  AxiMaster& master = core_.master();
  master.begin(beats);
  is_sending_ = true;
  was_reset_ = false;
  std::vector<std::optional<AxiAnswer>> expected(beats.size());
  for (std::size_t judged = 0; master.active() && !failure();) {
    if (const std::optional<std::size_t> due = master.due(); due && lockstep_) {
      expected[*due] = lockstep_->transport(beats[*due]);
      if (awaits_edge_) sc_core::wait(edge_done_);
    } else {
      sc_core::wait(edge_done_);
    }
    if (was_reset_) break;
    for (; judged < master.answered().size() && !failure(); ++judged) {
      const std::size_t index = master.answered()[judged];
      const AxiAnswer& answer = master.answer(index);
      if (lockstep_) {
        if (auto difference = lockstep_->compare_beat(beats[index], expected[index], answer))
          core_.fail(*difference);
      }
      if (!failure() && index < given.size()) on_answer(index, answer);
    }
  }
  is_sending_ = false;
  if (was_reset_ && lockstep_) {
    for (const AxiBeat& beat : beats) lockstep_->abandon_beat(beat);
  }
  return !was_reset_ && !failure();
}

void RtlAccelerator::report_write(const BusLocation& place, std::span<const std::uint8_t> data) {
  if (place.region == Region::buffer) {
    core_.note_bytes(place.offset, data);
    return observers().on_host_bytes(place.offset, data);
  }
  if (place.region == Region::registers) {
    std::uint32_t value = 0;
    std::memcpy(&value, data.data(), sizeof value);
    return core_.note_register_write(place.offset, value);
  }
  if (place.region != Region::ram) return;
  const auto address = static_cast<RamAddress>(place.offset / reg::ram_stride);
  Value& value = core_.ram_word(address);
  std::ranges::copy(
      data, reinterpret_cast<std::uint8_t*>(value.limbs.data()) + place.offset % reg::ram_stride);
  drop_padding(machine().representation, value);
  observers().on_host_write(address, value);
}

}  // namespace isovp

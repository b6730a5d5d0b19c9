#include "platform/cosim/lockstep.hpp"

#include <fmt/format.h>

#include "models/bus/map/address_map.hpp"
#include "models/bus/map/register_map.hpp"
#include "models/bus/transaction.hpp"
#include "models/reference/integers.hpp"
#include "platform/cosim/signal_groups.hpp"
#include "traces/wave_recorder.hpp"

namespace isovp {
namespace {

RtlFailure difference(std::string subject, std::string detail) {
  return {.subject = std::move(subject), .detail = std::move(detail)};
}

std::string differing_digits(const Representation& form, const RamWrite& model, const Value& rtl) {
  const auto digit_text = [&](const Value& value, unsigned digit) {
    return fmt::format("0x{:0{}x}", form.digit(value, digit), (form.digit_bits + 3) / 4);
  };
  std::string detail;
  for (unsigned digit = 0; digit < form.digits; ++digit) {
    if (form.digit(model.data, digit) == form.digit(rtl, digit)) continue;
    detail += both_sides(fmt::format("r{} digit {}", model.address, digit),
                         digit_text(model.data, digit), digit_text(rtl, digit));
  }
  return detail;
}

/// Collects the fields that differ. The first one names the failure.
class Differences {
 public:
  template <typename T>
  void check(std::string_view name, T model, T rtl) {
    if (model == rtl) [[likely]] {
      return;
    }
    if (!failure) failure = difference(std::string(name), "");
    failure->detail += both_sides(name, text_of(model), text_of(rtl));
  }

  std::optional<RtlFailure> failure;

 private:
  static std::string text_of(const RawWord& word) { return "0x" + hex_text(word); }
  static std::string text_of(auto number) {
    return std::to_string(static_cast<std::uint64_t>(number));
  }
};

std::string_view name_of(AxiResponse response) {
  constexpr std::array<std::string_view, 4> names = {"OKAY", "EXOKAY", "SLVERR", "DECERR"};
  return names.at(static_cast<unsigned>(response));
}

}  // namespace

Lockstep::Lockstep(const sc_core::sc_module_name& name, const Machine& machine,
                   Comparison comparison)
    : sc_module(name),
      model_("model", machine),
      comparison_(comparison),
      encoding_(model_.machine()),
      known_(model_.machine()) {
  model_.clk(clk);
  model_.reset_n(reset_n);
  model_.irq(irq_);
  socket_.bind(model_.socket);
  model_.attach(*this);
}

std::string both_sides(std::string_view label, std::string_view model, std::string_view rtl) {
  return fmt::format("\n  {0}, cycle model: {1}\n  {0}, RTL:         {2}", label, model, rtl);
}

void Lockstep::reconfigure(const Machine& machine) {
  model_.reconfigure(machine);
  for (unsigned word = 0; word < machine.design.ram_words; ++word)
    known_.forget_word(static_cast<RamAddress>(word));
}

void Lockstep::side_write(std::uint32_t address, std::span<const std::uint8_t> bytes) {
  Bytes data(bytes.begin(), bytes.end());
  Transaction txn(tlm::TLM_WRITE_COMMAND, address, data.data(), data.size());
  socket_->transport_dbg(txn);
  known_.set_bytes(address, static_cast<unsigned>(data.size()));
}

std::optional<RtlFailure> Lockstep::compare_control(const RtlCycle& rtl) {
  const TraceSample& ours = history_[cycles_].model = model_.sample();
  const TraceSample& theirs = rtl.sample;
  if (!rtl.inputs.rst_n || !ours.running) forget_unfinished_store();
  if (!rtl.inputs.rst_n) {
    // The model's reset acts at once and the RTL's at an edge, so these may land in only one.
    known_.set_written(history_[cycles_ - 1].model, false);
    known_.set_written(theirs, false);
    return std::nullopt;
  }
  Differences found;
  found.check("busy", ours.busy, theirs.busy);
  found.check("done", ours.done, theirs.done);
  found.check("fault", ours.fault, theirs.fault);
  found.check("irq", ours.irq, theirs.irq);
  found.check("running", ours.running, theirs.running);
  if (found.failure || !ours.running) return found.failure;

  found.check("program counter", ours.pc, theirs.pc);
  found.check("first cycle of the word", ours.first, theirs.first);
  found.check("flag", ours.flag, theirs.flag);
  if (found.failure) return found.failure;
  if (!known_.has_word(ours.pc)) {
    return RtlFailure{.kind = RtlFailure::Kind::unloaded_word,
                      .subject = "the program ran past its end: a `return` is missing"};
  }
  found.check("ROM word", ours.word, theirs.word);
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    const RamWrite& our = ours.ram_writes[lane];
    const RamWrite& their = theirs.ram_writes[lane];
    if (our.enabled == their.enabled && our.address == their.address) continue;
    const std::string of_lane = lane == 0 ? "" : fmt::format(" of lane {}", lane);
    found.check("RAM write" + of_lane, our.enabled, their.enabled);
    found.check("RAM address" + of_lane, our.address, their.address);
  }
  found.check("byte write", ours.byte_write, theirs.byte_write);
  found.check("byte address", ours.byte_address, theirs.byte_address);
  return found.failure;
}

/// The model stores a word at once and the RTL row by row, which a reset or the host may interrupt.
void Lockstep::forget_unfinished_store() {
  for (unsigned age = 1; age < model_.machine().transfer_cycles() && age <= cycles_; ++age)
    known_.set_written({.ram_writes = history_[cycles_ - age].model.ram_writes}, false);
}

std::optional<RtlFailure> Lockstep::compare_data(const RtlCycle& rtl) {
  const TraceSample& ours = history_[cycles_].model;
  const TraceSample& theirs = rtl.sample;
  known_.set_written(ours, true);
  if (ours.byte_data != theirs.byte_data) {
    return difference("the byte that " + operation_text(ours.word, 0) + " writes",
                      both_sides(fmt::format("byte {}", ours.byte_address),
                                 fmt::format("{:#04x}", ours.byte_data),
                                 fmt::format("{:#04x}", theirs.byte_data)));
  }
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    const RamWrite& write = ours.ram_writes[lane];
    const Value& other = theirs.ram_writes[lane].data;
    if (!write.enabled || write.data == other) continue;
    std::string detail = differing_digits(model_.machine().representation, write, other);
    // The model's word may still have further limbs, from a longer prime before this one.
    if (detail.empty()) continue;
    if (is_other_representative(ours, lane, other)) {
      if (comparison_ == Comparison::residues) {
        known_.forget_word(write.address);
        continue;
      }
      detail += "\n  the two are equal modulo p, which --compare residues accepts";
    }
    return difference("the result of " + operation_text(ours.word, lane), detail);
  }
  return std::nullopt;
}

/// The words of a `load` and of a conversion have only one right form.
bool Lockstep::is_other_representative(const TraceSample& ours, unsigned lane,
                                       const Value& value) const {
  const Machine& machine = model_.machine();
  const Word word = encoding_.decode(ours.word);
  if (is_sequencer(word.opcode) || machine.results[word.lanes[lane].result].kind == OpKind::convert)
    return false;
  const Representation& form = machine.representation;
  return element_of(form, ours.ram_writes[lane].data) == element_of(form, value);
}

std::string Lockstep::operation_text(const RawWord& raw_word, unsigned lane) const {
  const Machine& machine = model_.machine();
  const Word word = encoding_.decode(raw_word);
  return fmt::format("`{}`", is_sequencer(word.opcode)
                                 ? info_of(word.opcode).mnemonic
                                 : machine.results[word.lanes[lane].result].name);
}

void Lockstep::end_cycle(const RtlCycle& rtl, Cycle elapsed) {
  PastCycle& past = history_[cycles_++];
  past.rtl = rtl;
  past.elapsed = elapsed;
}

AxiAnswer Lockstep::transport(const AxiBeat& beat) {
  std::uint32_t data = beat.data;
  std::array<unsigned char, reg::beat_bytes> enables{};
  Transaction txn(beat.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, beat.address,
                  &data, sizeof data);
  if (beat.strobes != AxiBeat::all_strobes) {
    for (unsigned i = 0; i < enables.size(); ++i)
      enables[i] = (beat.strobes >> i & 1) != 0 ? 0xff : 0;
    txn.set_byte_enable_ptr(enables.data());
    txn.set_byte_enable_length(enables.size());
  }
  sc_core::sc_time delay;
  socket_->b_transport(txn, delay);

  AxiAnswer answer{.response = AxiResponse::slave_error, .latency = reg::beat_cycles - 1};
  // Of a bad address and missing bytes together, TLM names the bytes and AXI the address.
  const bool is_mapped = beat.address % reg::beat_bytes == 0 &&
                         locate(model_.machine(), beat.address, reg::beat_bytes);
  if (txn.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE ||
      (txn.get_response_status() == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE && !is_mapped)) {
    answer.response = AxiResponse::decode_error;
  } else if (txn.is_response_ok()) {
    answer.response = AxiResponse::okay;
    answer.data = beat.is_write ? 0 : data;
  }
  return answer;
}

std::optional<RtlFailure> Lockstep::compare_beat(const AxiBeat& beat,
                                                 const std::optional<AxiAnswer>& model,
                                                 const AxiAnswer& rtl) {
  const auto differs = [&](std::string_view aspect, std::string_view ours,
                           std::string_view theirs) {
    const char* kind = beat.is_write ? "write" : "read";
    return difference(fmt::format("the {} of a bus {}", aspect, kind),
                      both_sides(fmt::format("{} at {:#010x}", kind, beat.address), ours, theirs));
  };
  if (!model) return differs("turn", "not yet served", "answered");
  if (model->response != rtl.response) {
    return differs("response", name_of(model->response), name_of(rtl.response));
  }
  if (model->latency != rtl.latency) {
    return differs("latency", std::to_string(model->latency), std::to_string(rtl.latency));
  }
  if (model->response != AxiResponse::okay) return std::nullopt;
  if (beat.is_write) known_.set_beat(beat.address, true);
  if (((model->data ^ rtl.data) & known_.mask(beat.address)) == 0) return std::nullopt;
  return differs("data", fmt::format("{:#010x}", model->data), fmt::format("{:#010x}", rtl.data));
}

void Lockstep::save_history(const std::string& path) const {
  const Machine& machine = model_.machine();
  WaveRecorder recorder({.files = {{path, TraceFormat::vcd}}, .window = {}},
                        machine.design.clock_mhz);
  SampleSignals model(recorder.waveform(), machine, "model");
  SampleSignals rtl(recorder.waveform(), machine, "rtl");
  BusSignals bus(recorder.waveform());
  for (auto cycle = cycles_ - std::min<Cycle>(cycles_, history_cycles); cycle < cycles_; ++cycle) {
    const PastCycle& past = history_[cycle];
    model.set(past.model);
    rtl.set(past.rtl.sample);
    bus.set(past.rtl.inputs, past.rtl.outputs);
    recorder.write({.number = cycle, .elapsed = past.elapsed, .reset_n = past.rtl.inputs.rst_n});
  }
  recorder.waveform().close();
}

}  // namespace isovp

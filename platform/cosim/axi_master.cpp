#include "platform/cosim/axi_master.hpp"

#include <algorithm>
#include <stdexcept>

namespace isovp {
namespace {

constexpr unsigned patience = 256;

}  // namespace

void AxiMaster::begin(std::span<const AxiBeat> beats) {
  beats_.clear();
  answered_.clear();
  writes_ = reads_ = {};
  cycle_ = latest_answer_at_ = 0;
  for (const AxiBeat& beat : beats) {
    if (beat.strobes > AxiBeat::all_strobes) throw std::invalid_argument("AXI4-Lite has 4 strobes");
    (beat.is_write ? writes_ : reads_).beats.push_back(beats_.size());
    beats_.push_back({beat});
  }
}

/// Whether the channel has a further beat, and that beat's stall is over.
bool AxiMaster::has_stalled(const Queue& queue, const Channel& channel) const {
  return channel.done < queue.beats.size() &&
         channel.stalled >= shown_on(queue, channel).stalls.*channel.stall;
}

/// Whether the slave has, or gets in the coming cycle, this channel's part of the next beat to
/// serve.
bool AxiMaster::has_offered(const Queue& queue, const Channel& channel) const {
  return channel.done + (has_stalled(queue, channel) ? 1 : 0) > queue.served;
}

const AxiBeat& AxiMaster::shown_on(const Queue& queue, const Channel& channel) const {
  return (channel.done < queue.beats.size() ? beats_[queue.beats[channel.done]] : beats_.back())
      .beat;
}

std::optional<std::size_t> AxiMaster::due() const {
  if (writes_.served + reads_.served > answered_.size()) return std::nullopt;
  const bool has_write =
      has_offered(writes_, writes_.address) && has_offered(writes_, writes_.data);
  const bool read_has_waited = reads_.address.done > reads_.served;
  if (has_write && !(read_has_waited && wrote_last_)) return writes_.beats[writes_.served];
  if (has_offered(reads_, reads_.address)) return reads_.beats[reads_.served];
  return std::nullopt;
}

void AxiMaster::drive(RtlInputs& pins) const {
  pins.awvalid = has_stalled(writes_, writes_.address);
  pins.wvalid = has_stalled(writes_, writes_.data);
  pins.arvalid = has_stalled(reads_, reads_.address);
  pins.bready = has_stalled(writes_, writes_.response);
  pins.rready = has_stalled(reads_, reads_.response);
  if (!active()) return;

  // Outside their handshakes the lines are wrong, so a slave must keep what it has accepted.
  const auto line = [](bool valid, std::uint32_t value) { return valid ? value : ~value; };
  const AxiBeat& written = shown_on(writes_, writes_.data);
  pins.awaddr = line(pins.awvalid, shown_on(writes_, writes_.address).address);
  pins.wdata = line(pins.wvalid, written.data);
  pins.wstrb = line(pins.wvalid, written.strobes) & AxiBeat::all_strobes;
  pins.araddr = line(pins.arvalid, shown_on(reads_, reads_.address).address);
}

std::string_view AxiMaster::observe(const RtlInputs& in, const RtlOutputs& out) {
  if (!active()) return out.bvalid || out.rvalid ? "a response came without a request" : "";

  if (const std::optional<std::size_t> beat = due()) {
    beats_[*beat].due_at = cycle_;
    wrote_last_ = beats_[*beat].beat.is_write;
    ++(wrote_last_ ? writes_ : reads_).served;
  }
  const auto bresp = static_cast<AxiResponse>(out.bresp);
  const auto rresp = static_cast<AxiResponse>(out.rresp);
  const std::uint32_t rdata = rresp == AxiResponse::okay ? out.rdata : 0;
  const std::size_t whole_writes = std::min(writes_.address.done, writes_.data.done);
  for (const std::string_view breach :
       {observe_response(writes_, whole_writes, out.bvalid, {bresp}),
        observe_response(reads_, reads_.address.done, out.rvalid, {rresp, rdata})}) {
    if (!breach.empty()) return breach;
  }
  observe_request(writes_, writes_.address, in.awvalid, out.awready);
  observe_request(writes_, writes_.data, in.wvalid, out.wready);
  observe_request(reads_, reads_.address, in.arvalid, out.arready);
  return ++cycle_ - latest_answer_at_ > patience ? "a request got no response" : "";
}

void AxiMaster::observe_request(const Queue& queue, Channel& channel, bool valid, bool ready) {
  if (!valid) {
    ++channel.stalled;
  } else if (!ready) {
    beats_[queue.beats[channel.done]].answer.was_held_up = true;
  } else {
    channel = {channel.stall, channel.done + 1};
  }
}

std::string_view AxiMaster::observe_response(Queue& queue, std::size_t requested, bool valid,
                                             const AxiAnswer& shown) {
  Channel& channel = queue.response;
  if (channel.done == requested) return valid ? "a response came without a request" : "";
  const std::size_t beat = queue.beats[channel.done];
  AxiAnswer& answer = beats_[beat].answer;
  if (channel.stalled > 0) {
    if (!valid || shown.response != answer.response || shown.data != answer.data)
      return "a response changed before it was taken";
  } else if (valid) {
    answer = {shown.response, shown.data, cycle_ - beats_[beat].due_at, answer.was_held_up};
  } else {
    return "";
  }
  if (has_stalled(queue, channel)) {
    channel = {channel.stall, channel.done + 1};
    answered_.push_back(beat);
    latest_answer_at_ = cycle_;
  } else {
    ++channel.stalled;
  }
  return "";
}

}  // namespace isovp

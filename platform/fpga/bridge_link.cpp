#include "platform/fpga/bridge_link.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "models/bus/map/register_map.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

constexpr std::uint8_t frame_start = 0x7e;
constexpr std::uint8_t escape = 0x7d;
constexpr std::uint8_t escape_flip = 0x20;
constexpr std::size_t most_frame_bytes = 256 * reg::beat_bytes;
constexpr std::size_t trailer_bytes = 3;  // The status and the CRC.

constexpr std::array<std::uint8_t, 4> magic = {'I', 'S', 'V', 'B'};
constexpr unsigned protocol_version = 1;
constexpr std::size_t greeting_bytes = 15 * reg::beat_bytes;

/// Beyond the time on the line. A simulated board on a busy machine needs this much.
constexpr std::chrono::seconds patience{5};

/// A CRC that has also taken in its own value is zero.
bool is_intact(const Bytes& request, std::span<const std::uint8_t> reply) {
  boost::crc_ccitt_false_t crc;
  crc.process_bytes(request.data(), request.size());
  crc.process_bytes(reply.data(), reply.size());
  return crc.checksum() == 0;
}

unsigned beat_at(std::span<const std::uint8_t> bytes, unsigned index) {
  return static_cast<unsigned>(
      from_little_endian(bytes.subspan(index * reg::beat_bytes, reg::beat_bytes)).get_ui());
}

Greeting parse_greeting(std::span<const std::uint8_t> reply, const std::string& port) {
  if (beat_at(reply, 1) != protocol_version) {
    throw InputError(
        fmt::format("the bridge on {} speaks version {} of the protocol, not {}; build "
                    "its bitstream from a new `isovp export`",
                    port, beat_at(reply, 1), protocol_version));
  }
  return {.radix = to_digit(from_little_endian(reply.subspan(2 * reg::beat_bytes, sizeof(Digit)))),
          .wrap_weight = beat_at(reply, 6),
          .mul_latency = beat_at(reply, 7),
          .add_latency = beat_at(reply, 8),
          .select_latency = beat_at(reply, 9),
          .call_depth = beat_at(reply, 10),
          .lanes = beat_at(reply, 11) + 1,
          .bypass = beat_at(reply, 12) != 0,
          .prime_digest = beat_at(reply, 13),
          .unit_summary = beat_at(reply, 14)};
}

}  // namespace

Greeting BridgeLink::greet() try {
  // The end of a reply to an earlier host may come first. A greeting ignores its address, but the
  // CRC covers it, so a random one tells our reply from that host's.
  const Bytes request = header(Command::greet, std::random_device{}(), greeting_bytes);
  constexpr std::size_t reply_length = greeting_bytes + trailer_bytes;
  constexpr std::size_t most_heard = 4 * most_frame_bytes;
  const SerialPort::Deadline deadline = send(request, most_frame_bytes);
  Bytes heard;
  while (heard.size() < most_heard) {
    const Bytes next = port_.read(1, deadline);
    if (next.empty()) break;
    heard.push_back(next.front());
    if (heard.size() < reply_length) continue;
    const auto reply = std::span(heard).last(reply_length);
    if (std::ranges::equal(reply.first(magic.size()), magic) && is_intact(request, reply)) {
      return parse_greeting(reply, port_name());
    }
  }
  const std::string advice =
      fmt::format("it needs the bitstream of an `isovp export` for {} baud (--baud)", port_.baud());
  if (heard.empty()) {
    throw InputError(fmt::format("no board answers on {}; {}", port_name(), advice));
  }
  heard.resize(std::min<std::size_t>(heard.size(), 16));
  throw InputError(fmt::format("what answers on {} is no isovp bridge, and began with {}; {}",
                               port_name(), hex_text(heard), advice));
} catch (const MachineError& broken_line) {
  throw InputError(broken_line.what());
}

BridgeStatus BridgeLink::read(std::uint32_t address, std::span<std::uint8_t> data) {
  return transfer(Command::read, address, data);
}

BridgeStatus BridgeLink::write(std::uint32_t address, std::span<std::uint8_t> data) {
  return transfer(Command::write, address, data);
}

Bytes BridgeLink::header(Command command, std::uint32_t address, std::size_t length) {
  Bytes bytes = {static_cast<std::uint8_t>(command),
                 static_cast<std::uint8_t>(length / reg::beat_bytes - 1)};
  std::ranges::copy(to_little_endian(address, sizeof address), std::back_inserter(bytes));
  return bytes;
}

BridgeStatus BridgeLink::transfer(Command command, std::uint32_t address,
                                  std::span<std::uint8_t> data) {
  BridgeStatus status;
  while (!data.empty() && status.response == BridgeStatus::Response::okay) {
    const std::size_t length = std::min(data.size(), most_frame_bytes);
    status = exchange(command, address, data.first(length));
    data = data.subspan(length);
    address += static_cast<std::uint32_t>(length);
  }
  return status;
}

BridgeStatus BridgeLink::exchange(Command command, std::uint32_t address,
                                  std::span<std::uint8_t> data) {
  const bool is_write = command == Command::write;
  Bytes request = header(command, address, data.size());
  if (is_write) std::ranges::copy(data, std::back_inserter(request));
  const std::size_t reply_length = (is_write ? 0 : data.size()) + trailer_bytes;
  const Bytes reply = port_.read(reply_length, send(request, reply_length));

  const auto failure = [&](std::string_view what) {
    return MachineError(fmt::format("the board on {} {} in a {} of {} at {:#x}", port_name(), what,
                                    is_write ? "write" : "read", counted(data.size(), "byte"),
                                    address));
  };
  if (reply.size() < reply_length) throw failure("fell silent");
  // A write is done by the time that its damage shows, so trying again could hide a stray one.
  if (!is_intact(request, reply)) throw failure("got or sent damaged bytes");
  if (!is_write) std::copy_n(reply.begin(), data.size(), data.begin());
  const std::uint8_t status = reply[reply_length - trailer_bytes];
  return {.response = static_cast<BridgeStatus::Response>(status & 3), .irq = (status & 4) != 0};
}

SerialPort::Deadline BridgeLink::send(const Bytes& request, std::size_t reply_length) {
  Bytes frame = {frame_start};
  for (const std::uint8_t byte : request) {
    const bool is_special = byte == frame_start || byte == escape;
    if (is_special) frame.push_back(escape);
    frame.push_back(is_special ? byte ^ escape_flip : byte);
  }
  const SerialPort::Deadline deadline =
      SerialPort::Deadline::clock::now() + port_.line_time(frame.size() + reply_length) + patience;
  port_.write(frame, deadline);
  return deadline;
}

}  // namespace isovp

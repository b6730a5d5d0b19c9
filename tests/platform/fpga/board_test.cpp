#include "platform/fpga/board.hpp"

#include <map>
#include <thread>

#include <boost/crc.hpp>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "models/bus/map/register_map.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "platform/fpga/bridge_link.hpp"
#include "platform/fpga/serial_port.hpp"
#include "platform/workloads/loading.hpp"
#include "tests/platform/fpga/virtual_board.hpp"
#include "tests/support/catch.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" int __real_tcsetattr(int port, int when, const termios* settings);
/// Makes every terminal in this program act as a CP2103 does: it takes a lower rate in silence.
extern "C" int __wrap_tcsetattr(int port, int when, const termios* settings) {
  termios limited = *settings;
  if (cfgetospeed(settings) > B1000000) cfsetspeed(&limited, B1000000);
  return __real_tcsetattr(port, when, &limited);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace isovp::test {
namespace {

using Catch::Contains;
using namespace std::string_view_literals;

TEST_CASE("a board gives the model's results and cycles, and says what went unchecked") {
  const VirtualBoard board;
  const Words command = board.program.run_command();
  const nlohmann::json model = isovp_json(command);
  const nlohmann::json real = isovp_json(command + board.options());
  CHECK(real["level"] == "board");
  CHECK(real["out"] == model["out"]);
  CHECK(real["cycles"] == model["cycles"]);
  CHECK(real["ops"] == nlohmann::json{{"checked", 0}});

  const Finished text = isovp(command + board.options());
  CHECK_THAT(text.out, Contains("Not checked: single operations against GMP"));
  CHECK_THAT(text.out, !Contains("agree with GMP"));
}

TEST_CASE("a board serves the next host wherever the last one stopped") {
  const VirtualBoard board;
  const Words command = board.program.run_command();
  const nlohmann::json expected = isovp_json(command)["out"];
  for (const std::string_view left :
       {"~W\xff\0\0\1\0abc"sv, "~R\xff\0\0\1\0"sv, "~W}"sv, "~G\x0b\0\0\0\0"sv, "~?\0\0\0\0\0"sv}) {
    board.send(left);
    CHECK(isovp_json(command + board.options())["out"] == expected);
  }
  check_failure(3, command + board.options() + Words{"--max-cycles", "20"}, "--max-cycles");
  CHECK(isovp_json(command + board.options())["out"] == expected);
}

TEST_CASE("the bridge carries every byte value, long bursts and refusals") {
  using Response = BridgeStatus::Response;
  const VirtualBoard board;
  BridgeLink link({.port = board.port()});
  CHECK(link.greet().mul_latency == 16);

  Bytes written(2 * 1024 + 4);
  for (std::size_t i = 0; i < written.size(); ++i)
    written[i] = static_cast<std::uint8_t>(i + i / 256);
  Bytes read(written.size());
  CHECK(link.write(reg::buffer_base, written).response == Response::okay);
  CHECK(link.read(reg::buffer_base, read).response == Response::okay);
  CHECK(read == written);

  const std::span beats = std::span(read).first(8);
  CHECK(link.read(reg::registers_end, beats).response == Response::decode_error);
  // The second beat is STATUS, which can be read.
  CHECK(link.read(reg::start, beats).response == Response::slave_error);
  CHECK(link.write(reg::id, beats).response == Response::slave_error);

  Bytes one = {1, 0, 0, 0};
  link.write(reg::irq_enable, one);
  link.greet();
  link.read(reg::irq_enable, one);
  CHECK(one == Bytes(4));
}

TEST_CASE("a board that was built for another machine is refused by the key") {
  const VirtualBoard board;
  const Words command = board.program.run_command() + board.options();
  for (const auto& [key, value, there] : {std::array<std::string, 3>{"mul.latency", "17", "16"},
                                          {"add.latency", "2", "3"},
                                          {"select.latency", "2", "1"},
                                          {"control.call_depth", "9", "8"},
                                          {"issue.lanes", "2", "1"},
                                          {"issue.bypass", "true", "0"},
                                          {"ram.words", "128", "256"},
                                          {"rom.words", "4096", "32768"},
                                          {"buffer.bytes", "2048", "4096"}}) {
    const std::string assignment = key + "=" + value;  // NOLINT(performance-inefficient-*)
    check_failure(2, command + Words{"--set", assignment}, (key + " is ").append(there) + " there");
  }
  // p610 has as many digits as p434.
  check_failure(2, Words{"kem", "--prime", "p610"} + board.options(), "the prime's radix is");
}

TEST_CASE("a mont board runs, and is told from one with another prime or other units") {
  const Words units = {"--design", "mont",           "--set", "mul.count=2",
                       "--set",    "mul.interval=2", "--set", "mul.latency=12"};
  const VirtualBoard board({}, units + Words{"--prime", "2^61-1"});
  const Words command = board.program.run_command();
  const nlohmann::json real = isovp_json(command + board.options());
  CHECK(real["out"] == isovp_json(command)["out"]);
  CHECK(real["cycles"] == isovp_json(command)["cycles"]);

  for (const auto& [key, value] : {std::pair<std::string, std::string>{"mul.count", "3"},
                                   {"mul.interval", "1"},
                                   {"add.count", "3"},
                                   {"control.branches", "false"},
                                   {"issue.lanes", "3"}})
    check_failure(2, command + board.options() + Words{"--set", (key + "=").append(value)},
                  key + " is");
  const ShortProgram other(units + Words{"--prime", "2^61-45"});
  check_failure(2, other.run_command() + board.options(), "the prime's digest is");
}

TEST_CASE("a board that fails in mid-run is an error") {
  const auto [mishap, count, message] =
      GENERATE(table<std::string, std::string, std::string>({{"flip", "200", "damaged bytes"},
                                                             {"mute", "150", "fell silent"},
                                                             {"unplug", "150", "has gone"},
                                                             {"reset", "0", "the board on"}}));
  const VirtualBoard board({mishap, count});
  check_failure(3, board.program.run_command() + board.options(), message);
}

using Registers = std::map<std::uint32_t, std::uint32_t>;

/// A bridge before broken hardware: its registers never change, and its interrupt line stays low.
void serve_frozen(const std::stop_token& stop, int line, const Machine& machine,
                  Registers registers) {
  const Design& design = machine.design;
  const Representation& form = machine.representation;
  registers.insert({{reg::id, reg::id_value},
                    {reg::version, reg::version_value},
                    {reg::digits, form.digits},
                    {reg::ram_words, design.ram_words},
                    {reg::rom_words, design.rom_words},
                    {reg::buffer_bytes, design.buffer_bytes}});
  const auto radix = [&](unsigned part) {
    return static_cast<std::uint32_t>(form.radix >> 32 * part);
  };
  std::vector<std::uint32_t> greeting = {0x4256'5349,        1,
                                         radix(0),           radix(1),
                                         radix(2),           radix(3),
                                         form.wrap_weight,   design.mul.latency,
                                         design.add.latency, design.select_latency,
                                         design.call_depth};
  greeting.resize(16);  // As on every bitstream, the further beats are zeros.

  Bytes frame;
  for (std::uint8_t byte = 0, before = 0; !stop.stop_requested();) {
    pollfd waiting{line, POLLIN, 0};
    if (poll(&waiting, 1, 10) <= 0 || read(line, &byte, 1) != 1) continue;
    if (byte != '~' && byte != '}') frame.push_back(before == '}' ? byte ^ 0x20 : byte);
    before = byte;
    constexpr std::size_t header_bytes = 6;
    if (frame.size() < header_bytes) continue;
    for (const std::uint32_t beat :
         frame[0] == 'G' ? std::vector(greeting.begin(), greeting.begin() + frame[1] + 1)
                         : std::vector{registers[frame[2]]}) {
      for (unsigned i = 0; i < 4; ++i) frame.push_back(static_cast<std::uint8_t>(beat >> 8 * i));
    }
    frame.push_back(0);
    boost::crc_ccitt_false_t crc;
    crc.process_bytes(frame.data(), frame.size());
    frame.insert(frame.end(), {static_cast<std::uint8_t>(crc.checksum() >> 8),
                               static_cast<std::uint8_t>(crc.checksum())});
    if (write(line, &frame[header_bytes], frame.size() - header_bytes) < 0) return;
    frame.clear();
  }
}

TEST_CASE("a board whose counter, limit or interrupt line is broken is an error") {
  const Machine machine = load_machine({"", "p434", {}});
  const auto await = [&](const Registers& registers) {
    const SerialLine line;
    const std::jthread bridge(serve_frozen, line.far_end(), machine, registers);
    try {
      return std::to_string(Board(machine, {.port = line.port()}).await_run());
    } catch (const MachineError& error) {
      return std::string(error.what());
    }
  };
  CHECK(await({{reg::status, reg::status_done}, {reg::cycles_low, 7}}) == "7");
  CHECK_THAT(await({{reg::status, reg::status_busy}, {reg::cycles_low, 7}, {reg::limit_low, 7}}),
             Contains("its cycle counter stands still"));
  CHECK_THAT(await({{reg::status, reg::status_busy}, {reg::cycles_low, 8}, {reg::limit_low, 7}}),
             Contains("runs on past --max-cycles"));
  CHECK_THAT(await({{reg::status, reg::status_done}, {reg::irq_enable, 1}}),
             Contains("its interrupt line does not follow"));
}

TEST_CASE("a port without a board is an error") {
  const ShortProgram program;
  SerialLine line;
  const Words command = program.run_command() + line.options();
  SECTION("silent") { check_failure(2, command, "no board answers on " + line.port()); }
  SECTION("an echo") {
    line.connect({"cat"});
    check_failure(2, command, "is no isovp bridge, and began with 7E47");
  }
  SECTION("endless talk") {
    line.connect({"yes", "login:"});
    check_failure(2, command, "is no isovp bridge");
  }
  SECTION("in use") {
    line.lock();
    check_failure(2, command, "another process is using");
  }
}

TEST_CASE("a rate that the serial chip does not reach is refused") {
  const SerialLine line;
  BoardOptions options;
  options.port = line.port();
  options.baud = 1'000'000;
  CHECK(SerialPort(options).baud() == 1'000'000);
  options.baud = 3'000'000;
  CHECK_THROWS_WITH(SerialPort(options), Catch::Contains("cannot run at 3000000 baud"));
}

TEST_CASE("options that a board cannot honour are refused") {
  const ShortProgram program;
  const SerialLine line;
  const Words run = program.run_command();
  const Words on_board = run + line.options();
  check_failure(2, on_board + Words{"--inject", "1"}, "--inject cannot");
  check_failure(2, on_board + Words{"--trace", program.folder.path("t.vcd")}, "--trace cannot");
  check_failure(2, on_board + Words{"--baud", "1234"}, "115200");
  check_failure(2, on_board + Words{"--set", "mul.field=fp2"}, "has no RTL: mul.field");
  check_failure(2, run + Words{"--level", "board"}, "needs --port");
  check_failure(2, run + Words{"--port", line.port()}, "needs --level board");
  check_failure(2, run + Words{"--level", "board", "--port", program.folder.path("none")},
                "cannot open the port");

  const std::string file = program.folder.write("notes", "precious");
  check_failure(2, run + Words{"--level", "board", "--port", file}, "is not a serial port");
  CHECK(read_file(file) == "precious");
}

TEST_CASE("kem and kat run through the bridge", "[extended]") {
  const VirtualBoard board;
  const Words kem = {"kem", "--prime", "p434"};
  const nlohmann::json model = isovp_json(kem);
  const nlohmann::json real = isovp_json(kem + board.options());
  for (const char* key : {"pk", "sk", "ct", "ss", "cycles"}) CHECK(real[key] == model[key]);

  std::string answers = isovp({"kat", "--generate", "--count", "2", "--prime", "p434"}).out;
  char& digit = answers.at(answers.rfind("ss = ") + 5);
  digit = digit == '0' ? '1' : '0';
  const Finished kat = isovp(
      Words{"kat", board.program.folder.write("spoilt.rsp", answers), "--jobs", "2", "--json"} +
      board.options());
  CAPTURE(kat.err);
  CHECK(kat.status == 1);
  CHECK(kat.json()["passed"] == 1);
  CHECK(kat.json()["failed"] == 1);
}

}  // namespace
}  // namespace isovp::test

#include "platform/cosim/axi_master.hpp"

#include "platform/cosim/packed_value.hpp"
#include "tests/support/catch.hpp"

namespace isovp::test {
namespace {

/// The first rule that a slave breaks, when it shows these pins in turn and then the last for good.
std::string breach_of(const AxiBeat& beat, const std::vector<RtlOutputs>& pins) {
  AxiMaster master;
  master.begin({&beat, 1});
  for (std::size_t cycle = 0; master.active() || cycle < pins.size(); ++cycle) {
    RtlInputs inputs;
    master.drive(inputs);
    const std::string_view rule = master.observe(inputs, pins[std::min(cycle, pins.size() - 1)]);
    if (!rule.empty()) return std::string(rule);
  }
  return "";
}

TEST_CASE("the AXI master holds a slave to the protocol") {
  const AxiBeat stalled_read{.stalls = {.response = 1}};
  const RtlOutputs ready{.awready = true, .wready = true, .arready = true};
  const RtlOutputs seven{.rvalid = true, .rdata = 7};
  const RtlOutputs eight{.rvalid = true, .rdata = 8};

  CHECK(breach_of(stalled_read, {ready, seven, seven, {}}).empty());
  CHECK(breach_of(stalled_read, {ready, seven, eight}) == "a response changed before it was taken");
  CHECK(breach_of(stalled_read, {ready, seven, {}}) == "a response changed before it was taken");
  CHECK(breach_of(stalled_read, {seven}) == "a response came without a request");
  CHECK(breach_of(stalled_read, {ready, seven, seven, seven}) ==
        "a response came without a request");
  CHECK(breach_of(stalled_read, {ready, {.bvalid = true}}) == "a response came without a request");
  CHECK(breach_of(stalled_read, {ready}) == "a request got no response");
}

TEST_CASE("the AXI master keeps several requests outstanding, and knows which is due") {
  const std::array<AxiBeat, 4> beats = {
      {{true, 0x10, 1}, {true, 0x20, 2}, {true, 0x30, 3}, {false, 0x40}}};
  AxiMaster master;
  master.begin(beats);
  std::vector<int> due;
  std::vector<std::uint32_t> offered;
  // A slave that holds one request on each channel, and answers in the cycle after it serves.
  const RtlOutputs ready{.awready = true, .wready = true, .arready = true};
  for (const RtlOutputs& slave :
       std::vector<RtlOutputs>{ready,
                               {.awready = true, .wready = true, .bvalid = true},
                               {},
                               {.rvalid = true},
                               {},
                               {.awready = true, .wready = true, .bvalid = true},
                               {},
                               {.bvalid = true}}) {
    RtlInputs pins;
    due.push_back(master.due() ? static_cast<int>(*master.due()) : -1);
    master.drive(pins);
    offered.push_back(pins.awvalid ? pins.awaddr : 0);
    REQUIRE(master.observe(pins, slave).empty());
  }
  // The first write passes the read, which then goes before the second.
  CHECK(due == std::vector{0, -1, 3, -1, 1, -1, 2, -1});
  CHECK(offered == std::vector<std::uint32_t>{0x10, 0x20, 0x30, 0x30, 0x30, 0x30, 0, 0});
  CHECK(master.answered() == std::vector<std::size_t>{0, 3, 1, 2});
  CHECK(!master.active());
  CHECK(!master.answer(1).was_held_up);
  CHECK(master.answer(2).was_held_up);
  CHECK(master.answer(2).latency == 1);
}

TEST_CASE("the AXI master refuses strobes that are one bit too wide") {
  AxiMaster master;
  CHECK_THROWS_AS(master.begin(std::array{AxiBeat{.is_write = true, .strobes = 0x1f}}),
                  std::invalid_argument);
}

TEST_CASE("each bit of a packed port lands in its digit, and none beyond the port does") {
  // The primes' widths, then both sides of 64 and of 512 bits.
  using Shape = std::pair<unsigned, unsigned>;
  const auto [digits, digit_bits] = GENERATE(
      Shape{6, 73}, Shape{10, 51}, Shape{6, 102}, Shape{12, 63}, Shape{3, 21}, Shape{2, 32},
      Shape{5, 13}, Shape{7, 73}, Shape{8, 64}, Shape{9, 57}, Shape{10, 128}, Shape{20, 64});
  const Representation form{.digits = digits, .digit_bits = digit_bits};
  for (unsigned bit = 0; bit < limb_bits * PackedBits{}.size(); ++bit) {
    PackedBits port{};
    port[bit / limb_bits] = Limb{1} << bit % limb_bits;
    std::array<Value, 2> expected{};
    if (const unsigned digit = bit / digit_bits; digit < 2 * digits)
      form.set_digit(expected.at(digit / digits), digit % digits, Digit{1} << bit % digit_bits);
    CAPTURE(digits, digit_bits, bit);
    REQUIRE(unpack_value(form, port, 0) == expected[0]);
    REQUIRE(unpack_value(form, port, 1) == expected[1]);
  }
}

}  // namespace
}  // namespace isovp::test

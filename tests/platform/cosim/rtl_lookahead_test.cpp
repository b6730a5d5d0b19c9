#include "platform/cosim/rtl_lookahead.hpp"

#include <random>
#include <stdexcept>

#include "platform/cosim/rtl_library.hpp"
#include "platform/designs/catalogue.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/seed.hpp"

namespace isovp::test {
namespace {

/// Runs for `wdata` cycles from `wvalid`. Its outputs depend on every pin that it has ever seen.
class DigestRtl final : public RtlInstance {
 public:
  explicit DigestRtl(std::uint64_t fatal_at) : fatal_at_(fatal_at) {}

  void evaluate(bool clock, const RtlInputs& inputs, RtlOutputs& outputs) override {
    if (++state_.evaluations == fatal_at_) throw std::runtime_error("fatal");
    state_.digest = (state_.digest + inputs.flip + (clock ? 2 : 4)) * 0x9e37'79b9'7f4a'7c15;
    if (clock && state_.cycles_left > 0) --state_.cycles_left;
    if (clock && inputs.wvalid) state_.cycles_left = inputs.wdata;
    outputs.running = state_.cycles_left > 0;
    outputs.data = state_.digest;
    outputs.ram_write = state_.digest >> 63;
  }
  void read_ram_data(PackedBits& bits) const override { bits[0] = bits[1] = ~state_.digest; }
  [[nodiscard]] unsigned ram_data_limbs() const override { return 2; }

  bool save() override {
    ++saves;
    saved_ = state_;
    return true;
  }
  void restore() override {
    ++restores;
    state_ = saved_;
  }
  std::string_view dump() override { return {}; }
  void write_coverage(const char* /*path*/) override {}

  unsigned saves = 0;
  unsigned restores = 0;

 private:
  struct State {
    std::uint64_t evaluations = 0;
    std::uint64_t digest = 0;
    std::uint32_t cycles_left = 0;
  };

  std::uint64_t fatal_at_;
  State state_;
  State saved_;
};

/// All that a caller sees of two runs, in which a pin changes during one evaluation.
template <typename Rtl>
std::vector<std::uint64_t> seen_of(Rtl& rtl, std::uint32_t cycles, std::uint64_t flip_at) {
  std::vector<std::uint64_t> seen;
  RtlOutputs outputs;
  const std::uint64_t period = 2 * (std::uint64_t{cycles} + 3);
  for (std::uint64_t index = 0; index < 2 * period; ++index) {
    const bool clock = index % 2 == 1;
    const RtlInputs inputs{.wvalid = index % period < 2, .wdata = cycles, .flip = index == flip_at};
    try {
      rtl.evaluate(clock, inputs, outputs);
    } catch (const std::runtime_error&) {
      break;
    }
    PackedBits bits{};
    if (!clock && outputs.ram_write != 0) rtl.read_ram_data(bits);
    seen.insert(seen.end(), {outputs.data, bits[1]});
  }
  return seen;
}

TEST_CASE("RTL that runs ahead shows what it would otherwise, whatever interrupts it") {
  constexpr std::uint64_t never = ~std::uint64_t{0};
  std::mt19937_64 rng{seed()};
  for (unsigned trial = 0; trial < 90; ++trial) {
    const auto cycles = static_cast<std::uint32_t>(5000 + rng() % 3000);
    // Half of the events lie at the very end of the first run.
    const std::uint64_t event = trial % 2 == 0 ? 8300 + rng() % 1500 : 2 * cycles + rng() % 2;
    const std::uint64_t flip_at = trial % 3 == 1 ? event : never;
    const std::uint64_t fatal_at = trial % 3 == 2 ? event : never;
    CAPTURE(seed(), cycles, flip_at, fatal_at);

    DigestRtl plain(fatal_at);
    auto instance = std::make_unique<DigestRtl>(fatal_at);
    const DigestRtl& inner = *instance;
    RtlLookahead ahead(std::move(instance), /*has_core=*/true);
    const bool is_same = seen_of(ahead, cycles, flip_at) == seen_of(plain, cycles, flip_at);
    REQUIRE(is_same);
    CHECK(inner.saves == (trial % 3 == 0 ? 2 : 1));
    CHECK(inner.restores == (trial % 3 == 0 ? 0 : 1));
  }
}

TEST_CASE("the built-in RTL can be saved, and so may run ahead") {
  const Machine machine = load_machine({"falu", "p434", {}});
  CHECK(RtlLibrary(machine, {}).instantiate({})->save());
}

}  // namespace
}  // namespace isovp::test

#include "platform/workloads/csidh/csidh.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/format.h>

#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "models/support/workers.hpp"
#include "platform/driver/port_text.hpp"
#include "platform/workloads/hex_input.hpp"

namespace isovp {
namespace {

/// CIRCL's, unless the user has set the microcode's constant. Four bits hold no more than 8.
int exponent_bound(const Design& design) {
  const auto set = design.constants.find("EXPONENT_BOUND");
  if (set == design.constants.end()) return 5;
  return static_cast<int>(std::clamp<mpz_class>(mpz_class(set->second), 0, 8).get_si());
}

Bytes example_csidh_key(const Csidh& scheme, int bound, unsigned party) {
  std::mt19937 random(party);
  Csidh::Exponents exponents(scheme.degrees().size());
  for (int& exponent : exponents) exponent = static_cast<int>(random() % (2 * bound + 1)) - bound;
  return scheme.encode_key(exponents);
}

Bytes read_csidh_key(const HexInput& input, std::string_view kind, const Prime& prime,
                     std::size_t length) {
  Bytes key = input.bytes(length, length);
  if (key.size() == length) return key;
  throw InputError(fmt::format("{} has {}, but a {} key for {} has {}", input.option(),
                               counted(key.size(), "byte"), kind, prime.name, length));
}

/// The ROM would take a larger exponent for the bound, and give another key's answer.
void require_exponents_within(const Csidh& scheme, const Bytes& key, int bound) {
  const Csidh::Exponents exponents = scheme.decode_key(key);
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    if (std::abs(exponents[i]) <= bound) continue;
    throw InputError(fmt::format(
        "--sk has the exponent {0} for the degree {1}, but exponents are from -{2} to {2}; "
        "--set const.EXPONENT_BOUND=8 takes any key",
        exponents[i], scheme.degrees()[i], bound));
  }
}

void require_csidh_result(std::string_view name, const Bytes& expected, const Bytes& actual) {
  if (actual == expected) return;
  throw CheckError(
      fmt::format("{} differs from CSIDH on plain integers\n  expected {}\n  actual   {}", name,
                  hex_text(expected), hex_text(actual)));
}

const WorkloadRegistration csidh_registration(
    {"csidh",
     make<CsidhWorkload>,
     {{"--sk", "HEX|FILE", "The private key of csidh", ""},
      {"--pk", "HEX|FILE", "The peer's public key for csidh", ""},
      {"--seed", "HEX", "What csidh hashes into its random points", ""}}});

}  // namespace

CsidhWorkload::CsidhWorkload(const OptionValues& values, std::string file)
    : file_(std::move(file)),
      key_option_("--sk", values.at("--sk")),
      peer_option_("--pk", values.at("--pk")),
      seed_(parse_hex_bytes(values.at("--seed"), "--seed")) {}

MachineChoice CsidhWorkload::completed(MachineChoice choice) const {
  return with_defaults(std::move(choice), "mont", "csidh512");
}

StoredImage CsidhWorkload::load(const Setup& setup) {
  const MachineChoice choice = completed(setup.choice);
  Machine machine = load_machine(choice);
  const Csidh& scheme = reference_.emplace(machine.prime);
  const int bound = exponent_bound(machine.design);
  key_ = key_option_.empty()
             ? example_csidh_key(scheme, bound, 1)
             : read_csidh_key(key_option_, "private", machine.prime, scheme.key_bytes());
  require_exponents_within(scheme, key_, bound);
  peer_key_.clear();
  if (!peer_option_.empty())
    peer_key_ = read_csidh_key(peer_option_, "public", machine.prime, scheme.curve_bytes());
  if (!file_.empty()) return load_program(file_, choice);
  return load_built_in(library_source("csidh").value(), std::move(machine));
}

const Bytes& CsidhWorkload::peer_key() {
  if (peer_key_.empty()) peer_key_ = reference_->public_key(example_csidh_key(*reference_, 1, 2));
  return peer_key_;
}

PortData CsidhWorkload::inputs(const Machine& /*machine*/, const Entry& step) {
  const std::size_t room = input_named(step, "seed").byte_count();
  if (seed_.size() > room) {
    throw InputError(fmt::format("--seed has {}, but at most {} fit; raise const.SEED_BYTES",
                                 counted(seed_.size(), "byte"), room));
  }
  Bytes padded = seed_;
  padded.resize(room);
  PortData given = {{"sk", {{}, key_}},
                    {"seed", {{}, padded}},
                    {"seed_length", {{}, to_little_endian(seed_.size(), 4)}}};
  if (step.name == "derive") given["pk"] = {{}, peer_key()};
  return given;
}

std::optional<Bytes> CsidhWorkload::reference_result(const Entry& step) {
  return step.name == "keygen" ? reference_->public_key(key_)
                               : reference_->shared_secret(key_, peer_key());
}

void CsidhWorkload::begin_reference(const Entry& step) {
  if (!has_spare_core()) return;
  // Without a launch policy, it is deferred if no thread can start.
  begun_ = std::async([this, step] { return reference_result(step); });
}

void CsidhWorkload::verify(const Machine& /*machine*/, const Entry& step, const PortData& outputs) {
  const std::optional<Bytes> expected = begun_.valid() ? begun_.get() : reference_result(step);
  if (step.name == "keygen")
    return require_csidh_result("pk", *expected, output_bytes(outputs, "pk"));
  if (csidh_accepted(outputs) != expected.has_value()) {
    throw CheckError(fmt::format("the machine {} a key that CSIDH on plain integers {}",
                                 expected ? "refuses" : "accepts",
                                 expected ? "accepts" : "refuses"));
  }
  require_csidh_result("ss", expected.value_or(Bytes(reference_->curve_bytes())),
                       output_bytes(outputs, "ss"));
}

std::string CsidhWorkload::input_text() const {
  return key_option_.file_content() + peer_option_.file_content();
}

bool csidh_accepted(const PortData& outputs) {
  return from_little_endian(output_bytes(outputs, "valid")) != 0;
}

Cycle csidh_action_cycles(const RunResult& run) {
  const auto action = run.routine_cycles.find("action");
  return action == run.routine_cycles.end() ? 0 : action->second;
}

}  // namespace isovp

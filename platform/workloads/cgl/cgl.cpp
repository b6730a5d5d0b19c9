#include "platform/workloads/cgl/cgl.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "models/reference/cgl.hpp"
#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"
#include "platform/workloads/registry.hpp"

namespace isovp {
namespace {

/// The value in a line that ends in `: j = (RE, IM)`.
std::optional<Fp2Integer> printed_j(std::string_view line) {
  constexpr std::string_view opening = ": j = (";
  const std::size_t at = line.rfind(opening);
  if (at == std::string_view::npos || !line.ends_with(')')) return std::nullopt;
  line.remove_suffix(1);
  const std::vector<std::string_view> parts = split(line.substr(at + opening.size()), ',');
  const std::optional<mpz_class> re = parse_integer(parts.front());
  const std::optional<mpz_class> im = parse_integer(parts.back());
  return re && im ? std::optional(Fp2Integer{*re, *im}) : std::nullopt;
}

const Datum& hash_output(const RunResult& run, const std::string& name, std::size_t words) {
  const auto found = run.outputs.find(name);
  if (found != run.outputs.end() && found->second.words.size() == words) return found->second;
  throw InputError("the entry 'hash' must give (j: fp2, digest: bytes[32])");
}

void require_same_path(const std::vector<Fp2Integer>& expected,
                       const std::vector<Fp2Integer>& actual) {
  if (actual.size() != expected.size()) {
    throw CheckError(fmt::format("the walk printed j before {}, and the message has {}",
                                 counted(actual.size() - 1, "step"),
                                 counted(expected.size() - 1, "bit")));
  }
  const auto [wanted, got] = std::ranges::mismatch(expected, actual);
  if (wanted == expected.end()) return;
  throw CheckError(fmt::format(
      "after {}, j differs from the walk on plain integers\n  expected {}, {}\n  actual   {}, {}",
      counted(wanted - expected.begin(), "step"), hex_text(wanted->re), hex_text(wanted->im),
      hex_text(got->re), hex_text(got->im)));
}

void require_same_digest(const Bytes& expected, const Bytes& actual) {
  if (actual == expected) return;
  throw CheckError(fmt::format("the digest is {}, where the walk on plain integers gives {}",
                               hex_text(actual), hex_text(expected)));
}

class CglWorkload final : public Workload {
 public:
  explicit CglWorkload(const OptionValues& values)
      : message_(parse_hex_bytes(values.at("--message"), "--message")) {}

 private:
  /// The microcode prints the j-invariants for CglHasher.
  [[nodiscard]] SimulationOptions adjusted(SimulationOptions options) const override {
    options.printer = [](const std::string& /*line*/) {};
    return options;
  }

  StoredImage load(const Setup& setup) override {
    return load_cgl("", setup.choice, message_.size());
  }
  [[nodiscard]] std::vector<std::string> steps() const override { return {"hash"}; }

  PortData inputs(const Machine& /*machine*/, const Entry& /*step*/) override {
    return {{"message", {{}, message_}}};
  }

  void verify(const Machine& machine, const Entry& /*step*/, const PortData& outputs) override {
    require_same_digest(cgl::hash(machine.prime.value, message_).digest,
                        output_bytes(outputs, "digest"));
  }

  /// Also checks each j-invariant on the way, which the microcode prints.
  Measurement measure(const Setup& setup, const SimulationOptions& options) override {
    CglHasher hasher(setup.choice, options, message_.size());
    const CglResult hashed = hasher.hash(message_);
    Simulation& simulation = hasher.simulation();
    simulation.finish();
    return {simulation.machine(),
            footprint_of(simulation.image()),
            hashed.run,
            {{"step", hashed.step_cycles}}};
  }

  Bytes message_;
};

/// The message's length where a program imports cgl.uc, or a command is given a copy of it.
std::optional<Parameter> cgl_parameter(const std::string& name, const Prime& /*prime*/) {
  return name == "HASHED_BYTES" ? std::optional<Parameter>(mpz_class(32)) : std::nullopt;
}

const WorkloadRegistration cgl_registration(
    {"cgl", make<CglWorkload>, {{"--message", "HEX", "What cgl hashes", "a5"}}, cgl_parameter});

}  // namespace

StoredImage load_cgl(const std::string& path, const MachineChoice& choice,
                     std::size_t message_bytes) {
  const OwnParameters length = {{"HASHED_BYTES", message_bytes}};
  if (!path.empty()) return load_program(path, choice, {"hash"}, length);
  try {
    return load_built_in(library_source("cgl").value(), load_machine(choice), {"hash"}, length);
  } catch (const RuleError& error) {
    if (std::string_view(error.rule) != "buffer") throw;
    throw RuleError(error.rule,
                    fmt::format("a message of {} does not fit in the byte buffer beside j and the "
                                "digest; shorten it, or raise buffer.bytes",
                                counted(message_bytes, "byte")));
  }
}

CglHasher::CglHasher(const MachineChoice& choice, SimulationOptions options,
                     std::size_t message_bytes, const std::string& file) {
  auto [machine, image] = load_cgl(file, choice, message_bytes);
  options.printer = [this, other = options.printer](const std::string& line) {
    if (std::optional<Fp2Integer> j = printed_j(line))
      return printed_path_.push_back(std::move(*j));
    other ? other(line) : fmt::print(stderr, "{}\n", line);
  };
  simulation_ = std::make_unique<Simulation>(std::move(machine), std::move(image), options);
}

CglResult CglHasher::hash(const Bytes& message) {
  const Representation& representation = simulation_->machine().representation;
  const mpz_class p = modulus(representation);
  printed_path_.clear();
  CglResult result;
  result.run = simulation_->run(simulation_->image().entry("hash"), {{"message", {{}, message}}});
  result.digest = hash_output(result.run, "digest", 0).bytes;
  if (const auto loop = result.run.routine_cycles.find("hash.loop");
      loop != result.run.routine_cycles.end()) {
    // A routine's cycles include its `call` word, and all the steps share one.
    result.step_cycles = loop->second - 1;
  }

  const cgl::Hash expected = cgl::hash(p, message);
  if (simulation_->options().level != Level::board) {
    const std::vector<Value>& j = hash_output(result.run, "j", 2).words;
    result.path = std::move(printed_path_);
    result.path.push_back({element_of(representation, j[0]), element_of(representation, j[1])});
    require_same_path(expected.path, result.path);
  }
  require_same_digest(expected.digest, result.digest);
  return result;
}

}  // namespace isovp

#include "platform/simulation/probe_runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/isa/opcodes.hpp"
#include "models/reference/integers.hpp"
#include "models/support/text.hpp"

namespace isovp {
namespace {

using When = ProbeSite::When;

constexpr std::string_view unwritten = "(never written)";

}  // namespace

ProbeRunner::ProbeRunner(const Machine& machine, const Image& image, Printer printer)
    : machine_(machine),
      image_(image),
      printer_(std::move(printer)),
      prime_(modulus(machine.representation)),
      ram_(machine.design.ram_words),
      bytes_(machine) {
  if (!printer_) printer_ = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
}

void ProbeRunner::on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, bytes_.buffer().begin() + offset);
}

void ProbeRunner::on_start(RomAddress entry) {
  bytes_.restart();
  registers_.resize(image_.probes.registers);
  sites_.clear();
  for (const ProbeSite& site : image_.probes.sites) sites_[{site.pc, site.when}] = &site;
  calls_.start(entry);
  failure_.reset();
}

Verdict ProbeRunner::on_step(const Step& step) {
  if (sites_.empty()) return Verdict::go_on;
  const Word& word = step.word;
  visit(step.pc, When::before_word);
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    if (word.lanes[lane].writes()) ram_[word.lanes[lane].write] = *step.written[lane];
  }
  if (word.opcode != Opcode::datapath && word.opcode != Opcode::wait) {
    const Value source = ram_[word.named()].value_or(Value{});
    for (unsigned phase = 0; phase < duration(word); ++phase) bytes_.tick(word, phase, source);
  }

  if (word.opcode == Opcode::call) visit(step.pc, When::before_each_run);
  const std::optional<CallStack::Frame> ended = calls_.follow(step.cycle, step.pc, word);
  if (ended && !calls_.frames().empty()) {
    visit(ended->caller, When::after_each_run);
    if (ended->run < ended->runs) visit(ended->caller, When::before_each_run);
  }
  return !failure_ ? Verdict::go_on : Verdict::stop;
}

void ProbeRunner::visit(RomAddress pc, When when) {
  const auto site = sites_.find({pc, when});
  if (site == sites_.end()) return;
  for (const ProbeTerm& term : site->second->terms) compute(term);
  for (const Probe& probe : site->second->probes) {
    if (!failure_) carry_out(probe);
  }
}

void ProbeRunner::compute(const ProbeTerm& term) {
  using Kind = ProbeTerm::Kind;
  std::optional<mpz_class> result;
  if (term.kind == Kind::constant) {
    result = image_.probes.constants[term.a];
  } else if (term.kind == Kind::load) {
    if (ram_[term.a]) result = from_digits(machine_.representation, *ram_[term.a]);
  } else if (term.kind == Kind::copy || term.kind == Kind::select) {
    result = registers_[term.kind == Kind::copy || bytes_.flag() ? term.a : term.b];
  } else if (term.kind == Kind::invert) {
    result = registers_[term.a];
    if (result && mpz_invert(result->get_mpz_t(), result->get_mpz_t(), prime_.get_mpz_t()) == 0)
      result = 0;
  } else if (registers_[term.a] && registers_[term.b]) {
    const mpz_class& a = *registers_[term.a];
    const mpz_class& b = *registers_[term.b];
    if (term.kind == Kind::add) result = a + b;
    if (term.kind == Kind::sub) result = a - b + prime_;
    if (term.kind == Kind::mul) result = a * b;
  }
  if (result) *result %= prime_;
  registers_[term.target] = std::move(result);
}

/// A constant has its bytes in registers, and any other uint in the buffer.
std::string ProbeRunner::uint_text(const ProbeItem& item) {
  Bytes digits;
  for (const unsigned index : item.registers)
    digits.push_back(static_cast<std::uint8_t>(registers_[index].value_or(0).get_ui()));
  for (const auto& [offset, length] : item.ranges)
    std::ranges::copy(bytes_.buffer().subspan(offset, length), std::back_inserter(digits));
  return from_little_endian(digits).get_str();
}

std::string ProbeRunner::value_text(const ProbeItem& item) {
  if (item.is_uint) return uint_text(item);
  std::vector<std::string> parts;
  for (const unsigned index : item.registers) {
    if (!registers_[index]) return std::string(unwritten);
    parts.push_back(hex_text(*registers_[index]));
  }
  std::string text = fmt::to_string(fmt::join(parts, ", "));
  for (const auto& [offset, length] : item.ranges)
    text += hex_text(bytes_.buffer().subspan(offset, length));
  return parts.size() == 2 ? "(" + text + ")" : text;
}

void ProbeRunner::carry_out(const Probe& probe) {
  std::vector<std::string> values;
  std::vector<std::string> shown;
  for (const ProbeItem& item : probe.items) {
    const std::string& value = values.emplace_back(value_text(item));
    shown.push_back(item.text + (item.text.empty() || value.empty() ? "" : " = ") + value);
  }
  const Source& source = image_.sources[probe.origin.file];
  if (probe.kind == Probe::Kind::print)
    return printer_(
        fmt::format("{}:{}: {}", source.name(), probe.origin.line, fmt::join(shown, " ")));

  const auto right = values.begin() + std::ssize(values) / 2;
  const bool are_equal = std::equal(values.begin(), right, right);
  if (are_equal == (probe.kind == Probe::Kind::assert_equal) &&
      std::ranges::count(values, unwritten) == 0)
    return;
  failure_ =
      source.diagnostic(probe.origin.line, "the assertion fails" +
                                               (probe.message.empty() ? "" : ": " + probe.message));
  failure_->text +=
      fmt::format("\n  {}\n  {}", trim(source.line(probe.origin.line)), fmt::join(shown, "\n  "));
}

}  // namespace isovp

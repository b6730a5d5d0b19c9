#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/execution/byte_unit.hpp"
#include "models/execution/call_stack.hpp"
#include "models/isa/image.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// Takes one line of a `print`.
using Printer = std::function<void(const std::string&)>;

/// Carries out an image's `assert` and `print` statements, on its own copy of the memories.
class ProbeRunner final : public Observer {
 public:
  /// Machine and image must outlive the runner. Without a printer, lines go to standard error.
  ProbeRunner(const Machine& machine, const Image& image, Printer printer);

  void on_host_write(RamAddress address, const Value& value) override { ram_[address] = value; }
  void on_load(RamAddress address, const Value& value) override { ram_[address] = value; }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override;
  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;

  /// The assertion that stopped the latest run, if one did.
  [[nodiscard]] const std::optional<Diagnostic>& failure() const { return failure_; }

 private:
  void visit(RomAddress pc, ProbeSite::When when);
  void compute(const ProbeTerm& term);
  void carry_out(const Probe& probe);
  std::string uint_text(const ProbeItem& item);
  [[nodiscard]] std::string value_text(const ProbeItem& item);

  const Machine& machine_;
  const Image& image_;
  Printer printer_;
  mpz_class prime_;
  std::vector<std::optional<Value>> ram_;
  ByteUnit bytes_;
  std::vector<std::optional<mpz_class>> registers_;  ///< Empty where unwritten memory went in.
  std::map<std::pair<RomAddress, ProbeSite::When>, const ProbeSite*> sites_;
  CallStack calls_;
  std::optional<Diagnostic> failure_;
};

}  // namespace isovp

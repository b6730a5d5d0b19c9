#include <algorithm>

#include <fmt/format.h>

#include "firmware/host/cortex_m4/board.h"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/text.hpp"
#include "platform/systems/cortex_m4.hpp"
#include "platform/workloads/sike/hosted_kem.hpp"

namespace isovp {
namespace {

constexpr std::string_view built_in_m4_firmware = "paper";

class CortexM4Kem final : public KemEngine {
 public:
  CortexM4Kem(Machine machine, const SimulationOptions& options, const std::string& elf)
      : KemEngine(std::move(machine), options), emulator_(this->machine(), options, elf) {
    if (!elf.empty()) require_built_for({elf, read_file(elf), ElfMachine::arm}, parameters());
  }

  void keygen(const KemCoins& coins, Exchange& exchange) override {
    run("keygen", "crypto_kem_keypair", {{M4_KEYGEN}, coins.rejection_secret, coins.key},
        {{&exchange.pk, parameters().public_key_bytes()},
         {&exchange.sk, parameters().secret_key_bytes()}},
        exchange);
  }

  void encaps(const KemCoins& coins, Exchange& exchange) override {
    run("encaps", "crypto_kem_enc", {{M4_ENCAPS}, exchange.pk, coins.message},
        {{&exchange.ct, parameters().ciphertext_bytes()},
         {&exchange.ss, parameters().shared_secret_bytes}},
        exchange);
  }

  void decaps(Exchange& exchange) override {
    run("decaps", "crypto_kem_dec", {{M4_DECAPS}, exchange.sk, exchange.ct},
        {{&exchange.ss, parameters().shared_secret_bytes}}, exchange);
  }

  void finish() override { emulator_.require_injection_done(); }

 private:
  struct Output {
    Bytes* bytes;
    unsigned length;
  };

  void run(const std::string& step, const std::string& function, const std::vector<Bytes>& inputs,
           const std::vector<Output>& outputs, Exchange& exchange) {
    Bytes input;
    for (const Bytes& part : inputs) input.insert(input.end(), part.begin(), part.end());
    const HostedRun result = emulator_.run(step, function, input, [&](Cycle cycles) {
      if (on_progress) on_progress(step, cycles);
    });

    std::size_t expected = 0;
    for (const Output& output : outputs) expected += output.length;
    if (result.exit_code != 0 || result.output.size() != expected) {
      throw MachineError(fmt::format(
          "{}: the firmware exits with {} after {} of output, where SIKE{} has {}", step,
          result.exit_code, counted(result.output.size(), "byte"), parameters().name, expected));
    }
    auto next = result.output.begin();
    for (const auto& [bytes, length] : outputs) {
      bytes->assign(next, next + length);
      next += length;
    }
    exchange.steps[step] = static_cast<const RunResult&>(result);
  }

  CortexM4 emulator_;
};

}  // namespace

std::unique_ptr<KemEngine> make_cortex_m4_kem(Machine machine, const std::string& firmware,
                                              const SimulationOptions& options) {
  const bool is_built_in = firmware == built_in_m4_firmware;
  if (is_built_in && !machine.prime.is_sike()) {
    throw InputError(
        fmt::format("the design {} has firmware for p434, p503, p610 and p751, not for {}",
                    machine.design.name, machine.prime.name));
  }
  if (!is_built_in && !names_a_file(firmware)) {
    throw InputError(fmt::format("the Cortex-M4 has no firmware '{}'; use {} or an ELF file{}",
                                 firmware, built_in_m4_firmware,
                                 did_you_mean(firmware, {std::string(built_in_m4_firmware)})));
  }
  return std::make_unique<CortexM4Kem>(std::move(machine), options, is_built_in ? "" : firmware);
}

}  // namespace isovp

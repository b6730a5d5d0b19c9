#include <cstdlib>
#include <filesystem>
#include <limits>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "embedded/benchmark_programs.hpp"
#include "models/design/prime.hpp"
#include "models/support/error.hpp"
#include "models/support/files.hpp"
#include "models/support/process.hpp"
#include "models/support/temporary_folder.hpp"
#include "models/support/text.hpp"
#include "platform/cli/reports/progress.hpp"
#include "platform/systems/cortex_m4.hpp"
#include "platform/workloads/sqisign/signed_message.hpp"

namespace isovp::cli {
namespace {

struct BenchRow {
  std::string name;
  std::vector<std::string> arguments;
  double seconds = std::numeric_limits<double>::infinity();
  double peak_mb = 0;
  std::string output = "/dev/null";
  int status = 0;  ///< With which the command should exit.
  std::string input = "/dev/null";
  bool is_beside_gmp = false;  ///< Its output is JSON, which has its count of products.
  double gmp_seconds = std::numeric_limits<double>::infinity();
};

/// So many chained modular products in bare GMP.
double time_in_gmp(const mpz_class& p, std::uint64_t products) {
  const auto limbs = static_cast<mp_size_t>(mpz_size(p.get_mpz_t()));
  const mpz_class factor = p / 3;
  std::array<mp_limb_t, max_limbs> x{};
  std::array<mp_limb_t, 2 * max_limbs> product{};
  std::array<mp_limb_t, max_limbs + 1> quotient{};
  x.fill(0x0123'4567'89ab'cdef);
  const Stopwatch stopwatch;
  for (std::uint64_t i = 0; i < products; ++i) {
    mpn_mul_n(product.data(), x.data(), mpz_limbs_read(factor.get_mpz_t()), limbs);
    mpn_tdiv_qr(quotient.data(), x.data(), 0, product.data(), 2 * limbs,
                mpz_limbs_read(p.get_mpz_t()), limbs);
  }
  return stopwatch.seconds();
}

/// Y: what bare GMP needs for just the multiplications of one p751 key exchange.
double time_yardstick() { return time_in_gmp(parse_prime("p751").value, 400'000); }

/// Runs this program again, so that start-up counts.
void measure(BenchRow& row, const std::string& folder, bool is_cold) {
  std::vector<std::string> words = {std::filesystem::read_symlink("/proc/self/exe")};
  words.insert(words.end(), row.arguments.begin(), row.arguments.end());
  const Descriptor output(row.output, O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor errors(folder + "/errors", O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor input(row.input, O_RDONLY);
  const Streams streams{.in = input.number(), .out = output.number(), .err = errors.number()};
  std::vector<std::string> settings;
  if (is_cold) settings.push_back("ISOVP_CACHE=" + folder + "/cache");
  std::filesystem::remove_all(folder + "/cache");
  const Stopwatch stopwatch;
  const auto [status, peak_mb] = ChildProcess(std::move(words), streams, ".", settings).wait();
  // Memory is that of the best run too, since a first run may also build the RTL.
  if (const double seconds = stopwatch.seconds(); seconds < row.seconds) {
    row.seconds = seconds;
    row.peak_mb = peak_mb;
  }
  if (status != row.status) {
    throw CheckError(fmt::format("`isovp {}` failed\n{}", fmt::join(row.arguments, " "),
                                 trim(read_file(folder + "/errors"))));
  }
  if (!row.is_beside_gmp) return;
  const Json result = Json::parse(read_file(row.output));
  const Prime prime = parse_prime(plain_text(result["prime"]));
  row.gmp_seconds = std::min(row.gmp_seconds, time_in_gmp(prime.value, result["ops"]["mul"]));
}

/// A process that gets its firmware ready, loads the ROM and stops at the cycle limit.
BenchRow first_cycle(const std::string& firmware) {
  return {.name = "first cycle of " + firmware,
          .arguments = {"kem", "--level", "tlm", "--max-cycles", "1"},
          .status = machine_fault};
}

std::vector<BenchRow> scheme_rows(const std::string& folder) {
  const SignedMessage sample = sample_signed_message(sqisign_levels.front());
  // Its exponents are spread evenly from -5 to 5.
  const std::string key =
      "B2E51D40C3FB2E51D40C3FB2E51D40C3FB2E51D40C3FB2E51D40C3FB2E51D40C3FB2E51D40";
  std::vector<BenchRow> rows = {{"sqisign tlm, level I",
                                 {"sqisign", "--pk", hex_text(sample.key), "--sm",
                                  hex_text(sample.signature) + hex_text(sample.message)}},
                                {"csidh tlm, one action", {"csidh", "--sk", key}}};
  for (BenchRow& row : rows) {
    row.arguments.insert(row.arguments.end(), {"--level", "tlm", "--json"});
    row.output = folder + "/scheme.json";
    row.is_beside_gmp = true;
  }
  return rows;
}

/// The simulator's share of as many runs from Python.
BenchRow served_runs(const std::string& folder) {
  constexpr unsigned runs = 1000;
  write_file(folder + "/square.uc", "routine square(z: fp2) -> (w: fp2) { w = z * z }");
  std::string requests;
  for (unsigned run = 0; run < runs; ++run)
    requests += fmt::format(R"({{"entry": "square", "inputs": {{"z": [{}, 1]}}}}{})", run, '\n');
  write_file(folder + "/requests", requests);
  return {.name = fmt::format("serve tlm, {} runs", runs),
          .arguments = {"serve", folder + "/square.uc", "--level", "tlm"},
          .input = folder + "/requests"};
}

class Bench final : public Command {
  void declare(Arguments& arguments) override {
    arguments.number("--runs", runs_, "Takes the best of N runs [5]", 1, 1000);
    arguments.flag("--cold", is_cold_, "Gives every process an empty cache");
    arguments.flag("--kat", adds_kat_, "Adds 20 known answers with one job and with two");
    arguments.flag("--sweep", sweeps_, "Adds a sweep of 100 points on two cores, which takes long");
  }

  [[nodiscard]] std::vector<BenchRow> rows_for(const SharedOptions& options) const {
    const MachineChoice& choice = options.machine;
    const Design design = load_design(choice);
    std::vector<std::string> machine = {"--firmware", options.firmware(), "--prime",
                                        load_system(choice).prime.name};
    if (!choice.design.empty()) machine.insert(machine.end(), {"--design", choice.design});
    for (const std::string& assignment : choice.overrides)
      machine.insert(machine.end(), {"--set", assignment});

    std::vector<BenchRow> rows;
    for (const std::string level : {"tlm", "cycle"}) {
      // A processor alone has one model for both levels.
      if (level == "tlm" && !design.system().has_accelerator) continue;
      rows.push_back({"kem " + level, {"kem", "--level", level}});
      rows.push_back({"kem " + level + " --no-check", {"kem", "--level", level, "--no-check"}});
    }
    // The RTL takes seconds, so it is measured only when asked for.
    if (const Level level = options.simulation().level; runs_rtl(level)) {
      const std::string name(name_of(level));
      rows.push_back({"kem " + name, {"kem", "--level", name}});
    }
    if (design.system().runs_microcode) rows.push_back(first_cycle(options.firmware()));
    if (adds_kat_) {
      for (const std::string jobs : {"1", "2"}) {
        rows.push_back({"kat tlm --jobs " + jobs,
                        {"kat", "--generate", "--level", "tlm", "--count", "20", "--jobs", jobs}});
      }
    }
    if (sweeps_) {
      rows.push_back({"sweep tlm, 100 points",
                      {"sweep", "--level", "tlm", "--jobs", "2", "--vary", "mul.latency=8..32",
                       "--vary", "add.latency=1..4"}});
    }
    for (BenchRow& row : rows)
      row.arguments.insert(row.arguments.end(), machine.begin(), machine.end());
    if (choice.design.empty() && !choice.prime && choice.overrides.empty() &&
        options.given_firmware().empty()) {
      std::vector<std::string>& arguments = rows.emplace_back(first_cycle("tuned")).arguments;
      arguments.insert(arguments.end(), {"--firmware", "tuned"});
    }
    if (choice.design.empty() && can_run_cortex_m4()) {
      rows.push_back({"kem cortex-m4 p434", {"kem", "--design", "cortex-m4", "--prime", "p434"}});
    }
    return rows;
  }

  Report run(const SharedOptions& options) override {
    std::vector<BenchRow> rows = rows_for(options);
    const TemporaryFolder removed_at_end;
    const std::string folder = removed_at_end.path;
    const std::string core_result = folder + "/result.json";
    if (options.machine.design.empty()) {
      std::ranges::move(scheme_rows(folder), std::back_inserter(rows));
      rows.push_back(served_runs(folder));
    }
    // The RISC-V benchmark is missing without a cross-compiler.
    for (const auto& [name, elf] : benchmark_programs()) {
      const std::string program = fmt::format("{}/{}", folder, name);
      write_file(program, elf);
      rows.push_back({.name = "rv64imc plain C",
                      .arguments = {"run", program, "--json"},
                      .output = core_result});
    }
    double yardstick = std::numeric_limits<double>::infinity();
    const Progress progress("measuring", runs_);
    for (std::size_t run = 0; run < runs_; ++run) {
      yardstick = std::min(yardstick, time_yardstick());
      for (BenchRow& row : rows) measure(row, folder, is_cold_);
      progress.show(run + 1);
    }

    Report report;
    report.json["yardstick_s"] = yardstick;
    Table table = {{"whole process", "s", "Y", "peak MB", ""}};
    for (const BenchRow& row : rows) {
      const double y = row.seconds / yardstick;
      report.json["rows"].push_back(
          {{"name", row.name}, {"s", row.seconds}, {"y", y}, {"peak_mb", row.peak_mb}});
      table.push_back({row.name, fmt::format("{:.3f}", row.seconds), fmt::format("{:.2f}", y),
                       fmt::format("{:.1f}", row.peak_mb)});
      if (row.is_beside_gmp) {
        report.json["rows"].back()["gmp_s"] = row.gmp_seconds;
        table.back().push_back(fmt::format("{:.2f} times bare GMP", row.seconds / row.gmp_seconds));
      }
      if (row.output == core_result) {
        const double instructions = Json::parse(read_file(core_result))["host"]["instructions"];
        const double mips = instructions / row.seconds / 1e6;
        report.json["rows"].back()["mips"] = mips;
        table.back().push_back(fmt::format("{:.0f} MIPS", mips));
      }
    }
    report.text =
        fmt::format("Y = {:.3f} s, the time of 400,000 751-bit modular products in GMP\n\n{}",
                    yardstick, table_text(table));
    return report;
  }

  std::uint64_t runs_ = 5;
  bool is_cold_ = false;
  bool adds_kat_ = false;
  bool sweeps_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench() { return std::make_unique<Bench>(); }

}  // namespace isovp::cli

#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include "models/types/value.hpp"

/// What isovp and isovp-cortex-m4 say to each other. Unicorn is under the GPL, so they stay two
/// programs.
///
///   isovp-cortex-m4 JOB [ELF]
///
/// The job is JSON. Without an ELF file, the built-in SIKE runs. Each line of the answer is an
/// object: `progress` with the cycles so far, and at last `result` or a failure_json().
namespace isovp::m4 {

inline constexpr unsigned job_format = 3;

struct Job {
  unsigned format = job_format;
  std::string prime{};
  double clock_mhz = 0;
  Bytes input{};
  /// The function whose call the cycles and their limit refer to; empty for the whole run.
  std::string timed{};
  std::uint64_t max_cycles = 0;
  bool check = true;
  std::uint64_t inject = 0;
  bool profile = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, format, prime, clock_mhz, input, timed, max_cycles, check,
                                   inject, profile)

struct CallCount {
  std::uint64_t calls = 0;
  std::uint64_t most_cycles = 0;  ///< From the first instruction to the one after the call.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallCount, calls, most_cycles)

/// Without the functions that it calls.
struct OwnCost {
  std::uint64_t instructions = 0;
  std::uint64_t cycles = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OwnCost, instructions, cycles)

struct JobResult {
  std::int32_t exit_code = 0;
  Bytes output{};
  std::uint64_t cycles = 0;
  std::uint64_t instructions = 0;
  std::uint64_t checked = 0;
  std::map<std::string, CallCount> fields{};  ///< By operation: mul, sqr, add, sub.
  std::map<std::string, CallCount> rounds{};
  /// code_bytes; and with the symbols of our linker script, peak_stack_bytes and ram_bytes.
  std::map<std::string, std::uint64_t> sizes{};
  std::map<std::string, OwnCost> functions{};  ///< With Job::profile.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobResult, exit_code, output, cycles, instructions, checked,
                                   fields, rounds, sizes, functions)

}  // namespace isovp::m4

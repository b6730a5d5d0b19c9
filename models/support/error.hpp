#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace isovp {

/// What is wrong at a place in a user's file.
struct Diagnostic {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string message;
  std::string text;  ///< For people: all of the above, and what else helps, such as the line.
};

struct Error : std::runtime_error {
  explicit Error(const std::string& message, std::vector<Diagnostic> places = {})
      : std::runtime_error(message), diagnostics(std::move(places)) {}
  explicit Error(const Diagnostic& place) : Error(place.text, {place}) {}

  std::vector<Diagnostic> diagnostics;  ///< The message tells of each.
};

/// The user asked for something that cannot be done. The message names the place and the cause.
struct InputError : Error {
  using Error::Error;
};

/// A program breaks a rule of the machine: it does not fit, clashes on a port or branches on data.
/// To `check` that is a finding; to every other command, bad input.
struct RuleError : InputError {
  RuleError(const char* broken, const std::string& message, std::vector<Diagnostic> places = {})
      : InputError(message, std::move(places)), rule(broken) {}
  RuleError(const char* broken, const Diagnostic& place) : InputError(place), rule(broken) {}

  const char* rule;  ///< The kind of finding, such as "ram".
};

/// A result differs from its reference: GMP, a known answer or another level.
struct CheckError : Error {
  using Error::Error;
};

/// The simulated machine faulted, or ran past its cycle limit.
struct MachineError : Error {
  using Error::Error;
};

/// Which of those an exception is, for an exit status, a saved result or another process.
enum class ErrorKind : std::uint8_t { input, check, machine, internal };

inline constexpr std::array<std::string_view, 4> error_kind_names = {"input", "check", "machine",
                                                                     "internal"};

inline ErrorKind kind_of(const std::exception& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return ErrorKind::input;
  if (dynamic_cast<const CheckError*>(&error) != nullptr) return ErrorKind::check;
  return dynamic_cast<const MachineError*>(&error) != nullptr ? ErrorKind::machine
                                                              : ErrorKind::internal;
}

[[noreturn]] inline void throw_error(ErrorKind kind, const std::string& message) {
  if (kind == ErrorKind::input) throw InputError(message);
  if (kind == ErrorKind::check) throw CheckError(message);
  if (kind == ErrorKind::machine) throw MachineError(message);
  throw std::runtime_error(message);
}

}  // namespace isovp

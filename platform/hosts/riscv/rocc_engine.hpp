#pragma once

#include <cstdint>
#include <vector>

#include <gmpxx.h>

#include "models/execution/sequencer.hpp"
#include "models/isa/image.hpp"
#include "platform/hosts/riscv/coprocessor.hpp"

namespace isovp {

/// Hears what a front end does, and throws if a check fails. Cycles are the accelerator's, counted
/// from 0 at the core's reset.
class RoccListener {
 public:
  virtual ~RoccListener() = default;

  virtual void on_prime(const Machine& machine) = 0;
  /// The routine's first word runs in cycle `begin`.
  virtual void before_routine(Cycle /*begin*/) {}
  virtual void after_routine(RomAddress /*first*/, const Outcome& /*outcome*/) {}
  /// Why the host cannot read this output now; empty if it can.
  virtual std::string unreadable(const Port& output) = 0;
  virtual void after_conversion(RamAddress /*word*/, const Value& /*element*/,
                                const mpz_class& /*integer*/) {}
  /// A request kept the accelerator busy, and moved so many bytes to or from memory.
  virtual void after_request(unsigned /*funct7*/, Cycle /*begin*/, Cycle /*cycles*/,
                             std::uint64_t /*bytes*/) {}
};

/// A request that has been found legal, with all that it reads of the host's memory.
struct RoccTask {
  struct Block {
    std::uint64_t address = 0;
    Bytes bytes;
  };
  struct Item {
    RamAddress word = idle_address;
    Value value;

    bool operator==(const Item&) const = default;
  };

  RoccRequest request;
  std::vector<Block> sources{};
  Cycle cycles = 0;  ///< As docs/cgrha.md counts them, without those of its routines.

  // What goes into the accelerator, in this order.
  const Machine* prime = nullptr;
  std::vector<Item> items{};
  unsigned buffer_offset = 0;
  Bytes buffer_bytes{};

  // The routines to run.
  RomAddress first = 0;
  RomAddress end = 0;

  // What goes out: a RAM word, or else bytes from buffer_offset.
  RamAddress output_word = idle_address;
  unsigned output_bytes = 0;
};

/// Carries out tasks on one level of the accelerator. Call it from a thread.
class RoccEngine {
 public:
  struct Result {
    Cycle cycles = 0;
    Bytes output{};  ///< For the host's memory.
  };

  virtual ~RoccEngine() = default;

  virtual void load_rom(const std::vector<Word>& words) = 0;
  /// Comes before a task that changes the prime.
  virtual void reconfigure(const Machine& machine) = 0;
  /// `begin` is the cycle in which the request is taken.
  virtual Result carry_out(const RoccTask& task, Cycle begin, RoccListener& listener) = 0;
};

}  // namespace isovp

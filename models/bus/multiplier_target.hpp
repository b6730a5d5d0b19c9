#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <systemc>

#include <tlm_utils/simple_target_socket.h>

#include "models/arith/arithmetic.hpp"
#include "models/design/machine.hpp"

namespace isovp {

struct Multiplication {
  std::uint64_t cycle = 0;  ///< The first in which the multiplier worked on it; time 0 begins 1.
  Value a;
  Value b;
  Value product;
};

/// A multiplier alone on a bus, behind the registers of models/bus/map/multiplier_registers.h.
///
/// An access begins on an edge of the multiplier's clock. One that needs the product is held until
/// that is ready. The levels differ only in how they find that time.
class MultiplierTarget : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<MultiplierTarget> socket{"socket"};

  /// Sees each product before the initiator does, and in its thread.
  std::function<void(const Multiplication&)> on_product;

  /// Flips one bit in the nth product from now, counted from 1.
  virtual void inject_error(std::uint64_t nth) { products_to_error_ = nth; }

  /// What the socket calls.
  virtual void b_transport(tlm::tlm_generic_payload& txn, sc_core::sc_time& delay);

  /// Extends `delay` to an edge at which the multiplier is idle. It may wait, as b_transport may.
  void settle(sc_core::sc_time& delay);

  [[nodiscard]] const sc_core::sc_time& period() const { return period_; }

 protected:
  /// Of the machine it takes the representation, and the design's multiplier and clock.
  MultiplierTarget(const sc_core::sc_module_name& name, const Machine& machine);

  /// The multiplier is idle, and takes the operands at the edge that lies `delay` ahead.
  virtual void begin(const Value& a, const Value& b, sc_core::sc_time& delay) = 0;
  /// Extends `delay` to the edge after which the product is ready, if that is later.
  virtual const Value& await_product(sc_core::sc_time& delay) = 0;

  /// Extends `delay` to an edge.
  void align(sc_core::sc_time& delay) const;
  /// How far `time` lies ahead of the kernel's; zero if it has passed.
  static sc_core::sc_time time_until(const sc_core::sc_time& time);

  std::unique_ptr<Arithmetic> arithmetic_;
  unsigned latency_;

 private:
  [[nodiscard]] tlm::tlm_response_status check_access(const tlm::tlm_generic_payload& txn) const;

  sc_core::sc_time period_;
  sc_core::sc_time access_time_;
  unsigned limbs_;
  Value a_;
  Value b_;
  Multiplication latest_;
  bool is_pending_ = false;  ///< The latest product has yet to be awaited.
  std::uint64_t products_to_error_ = 0;
};

/// Computes at once, and annotates the time.
class TlmMultiplier : public MultiplierTarget {
 public:
  TlmMultiplier(const sc_core::sc_module_name& name, const Machine& machine)
      : MultiplierTarget(name, machine) {}

 protected:
  void begin(const Value& a, const Value& b, sc_core::sc_time& delay) override;
  const Value& await_product(sc_core::sc_time& delay) override;

 private:
  Value product_;
  sc_core::sc_time ready_;
};

}  // namespace isovp

#pragma once

#include <vector>

#include "models/types/observer.hpp"

namespace isovp {

/// Passes each event on in the order of attachment. A step goes no further than who stops it.
class ObserverList final : public Observer {
 public:
  void attach(Observer& observer) { observers_.push_back(&observer); }

  void on_host_write(RamAddress address, const Value& value) override {
    for (Observer* observer : observers_) observer->on_host_write(address, value);
  }
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override {
    for (Observer* observer : observers_) observer->on_host_bytes(offset, bytes);
  }
  void on_start(RomAddress entry) override {
    for (Observer* observer : observers_) observer->on_start(entry);
  }
  Verdict on_step(const Step& step) override {
    for (Observer* observer : observers_) {
      if (observer->on_step(step) == Verdict::stop) return Verdict::stop;
    }
    return Verdict::go_on;
  }
  void on_finish(Cycle cycles, Fault fault) override {
    for (Observer* observer : observers_) observer->on_finish(cycles, fault);
  }

 private:
  std::vector<Observer*> observers_;
};

}  // namespace isovp

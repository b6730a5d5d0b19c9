#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "models/design/machine.hpp"
#include "models/types/observer.hpp"
#include "platform/regress/coverage/bins.hpp"
#include "platform/regress/host_script.hpp"

namespace isovp {

/// The bins that ask for the whole range of an address, a count or a position within one test. It
/// watches all runs, also those of words that the host has written.
class RangeCoverage final : public Observer {
 public:
  explicit RangeCoverage(const Machine& machine);

  /// Every bin. Taking them starts the count anew.
  Bins take();

  void on_start(RomAddress /*entry*/) override { sponge_position_ = 0; }
  Verdict on_step(const Step& step) override;
  void on_finish(Cycle cycles, Fault fault) override;
  void on_host_access(const BusStep& step, bool accepted);

 private:
  /// Values that are counted by the bits that they set, or one by one.
  struct Range {
    std::uint64_t wanted_bits = 0;
    std::size_t wanted_values = 0;
    std::uint64_t bits = 0;
    std::set<unsigned> values{};
  };

  std::map<std::string_view, Range> ranges_;
  unsigned sponge_position_ = 0;
};

}  // namespace isovp

#pragma once

#include <bitset>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/execution/number_unit.hpp"
#include "models/types/observer.hpp"

namespace isovp {

/// Follows one run, and tells which bins of a design with branches it has reached.
class BranchCoverage {
 public:
  static std::vector<std::string> all_bins();

  /// `in_rom` is the step's word before it was resolved.
  void see(const Step& step, const Word& in_rom, const Machine& machine, bool stack_is_full);
  void see_end(Fault fault);

  [[nodiscard]] const std::set<std::string>& reached() const { return reached_; }

 private:
  void hit(const std::string& name, bool condition = true);
  void see_outcome_of_previous(bool flag);
  void see_addresses(const Word& word, const Word& in_rom);
  void see_zero_test(RamAddress address, const Representation& form);

  std::set<std::string> reached_;
  Opcode previous_ = Opcode::datapath;
  std::map<Opcode, std::bitset<number_bits>> shifts_;
  std::map<RamAddress, Value> results_;
  std::set<RomAddress> taken_jumps_;
  std::set<unsigned> single_bits_;  ///< The places in which a `test_zero` has met one.
};

}  // namespace isovp

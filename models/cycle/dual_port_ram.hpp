#pragma once

#include <systemc>
#include <vector>

#include "models/cycle/signals.hpp"

namespace isovp {

/// One read port and one write port. Data follows its address by a cycle, and a read in the cycle
/// of a write gives the old content.
class DualPortRam final : public sc_core::sc_module {
 public:
  sc_core::sc_in<bool> clk{"clk"};
  sc_core::sc_in<Instruction> instruction{"instruction"};
  sc_core::sc_in<Value> write_data{"write_data"};
  sc_core::sc_out<Value> read_data{"read_data"};

  /// `read_field` is the field of the instruction that is wired to the read address.
  DualPortRam(const sc_core::sc_module_name& name, unsigned words, RamAddress Word::* read_field);

  /// The host's access, which is allowed only while the ports are idle.
  [[nodiscard]] const Value& peek(RamAddress address) const { return words_[address]; }
  void poke(RamAddress address, const Value& value) { words_[address] = value; }

 private:
  SC_HAS_PROCESS(DualPortRam);

  void on_clock();

  std::vector<Value> words_;
  RamAddress Word::* read_field_;
};

}  // namespace isovp

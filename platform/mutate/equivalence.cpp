#include "platform/mutate/equivalence.hpp"

#include <deque>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/support/files.hpp"
#include "models/support/temporary_folder.hpp"

namespace isovp {
namespace {

/// The cells behind the fault, and as many again before them. A small window is quick to prove,
/// and a large one knows more.
constexpr std::array<std::size_t, 3> window_sizes = {4, 24, 150};
constexpr unsigned solver_seconds = 5;

nlohmann::json bits_json(const std::vector<Net>& nets) {
  nlohmann::json bits = nlohmann::json::array();
  for (const Net net : nets)
    bits.push_back(is_wire(net) ? nlohmann::json(net)
                                : nlohmann::json(net == undefined_net ? "x" : std::to_string(net)));
  return bits;
}

nlohmann::json cell_json(const NetlistCell& cell) {
  nlohmann::json json = {{"type", cell.type},
                         {"parameters", nlohmann::json::parse(cell.parameters)}};
  for (const NetlistPort& port : cell.ports) json["connections"][port.name] = bits_json(port.nets);
  return json;
}

}  // namespace

/// Logic without state around a fault. A buffer stands in for the faulty port, so that the cell
/// itself may lie outside, as a register must.
class EquivalenceProver::Window {
 public:
  Window(const EquivalenceProver& prover, const Mutant& mutant, std::size_t size)
      : prover_(prover),
        all_(prover.netlist_.cells),
        mutant_(mutant),
        port_(all_[mutant.cell].ports[mutant.port]) {
    if (is_logic(mutant.cell)) cells_.insert(mutant.cell);
    if (port_.is_output) {
      grow(prover.readers_[port_.nets[mutant.bit]], /*forward=*/true, size);
    } else if (is_logic(mutant.cell)) {
      grow(neighbours(mutant.cell, /*forward=*/true), /*forward=*/true, size);
    }
    std::vector<std::size_t> before;
    for (const Net net : port_.nets) {
      if (is_wire(net)) before.push_back(prover.drivers_[net]);
    }
    for (const std::size_t cell : cells_) {
      const std::vector<std::size_t> drivers = neighbours(cell, /*forward=*/false);
      before.insert(before.end(), drivers.begin(), drivers.end());
    }
    grow(before, /*forward=*/false, size);
  }

  /// As a module for Yosys's `read_json`. The buffer is the cell `site`.
  [[nodiscard]] std::string text() const {
    // The cell's own end of the buffer gets new nets.
    std::vector<Net> inner(port_.nets.size());
    std::iota(inner.begin(), inner.end(), static_cast<Net>(prover_.drivers_.size()));
    const std::string width = std::to_string(inner.size());
    std::vector<NetlistCell> cells = {
        {"site",
         "$pos",
         fmt::format(R"({{"A_SIGNED":0,"A_WIDTH":{0},"Y_WIDTH":{0}}})", width),
         {{"A", false, port_.is_output ? inner : port_.nets},
          {"Y", true, port_.is_output ? port_.nets : inner}},
         {}}};
    for (const std::size_t index : cells_) {
      NetlistCell& cell = cells.emplace_back(all_[index]);
      cell.name = fmt::format("cell{}", index);
      if (index == mutant_.cell) cell.ports[mutant_.port].nets = inner;
    }

    nlohmann::json module;
    std::set<Net> driven;
    std::set<Net> read;
    for (const NetlistCell& cell : cells) {
      module["cells"][cell.name] = cell_json(cell);
      for (const NetlistPort& port : cell.ports)
        (port.is_output ? driven : read).insert(port.nets.begin(), port.nets.end());
    }
    std::vector<Net> inputs;
    std::vector<Net> outputs = {0};
    std::ranges::copy_if(read, std::back_inserter(inputs),
                         [&](Net net) { return is_wire(net) && !driven.contains(net); });
    std::ranges::copy_if(driven, std::back_inserter(outputs),
                         [&](Net net) { return is_wire(net) && is_read_outside(net); });
    if (!inputs.empty())
      module["ports"]["in"] = {{"direction", "input"}, {"bits", bits_json(inputs)}};
    module["ports"]["out"] = {{"direction", "output"}, {"bits", bits_json(outputs)}};
    return nlohmann::json{{"modules", {{"window", module}}}}.dump();
  }

 private:
  /// Products are left out, since a SAT solver is lost in them.
  [[nodiscard]] bool is_logic(std::size_t cell) const {
    return cell < all_.size() && !all_[cell].holds_state() &&
           (all_[cell].type != "$mul" || cell == mutant_.cell);
  }

  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t cell, bool forward) const {
    std::set<std::size_t> found;
    for (const NetlistPort& port : all_[cell].ports) {
      for (const Net net : port.nets) {
        if (port.is_output != forward || !is_wire(net)) continue;
        if (forward) {
          found.insert(prover_.readers_[net].begin(), prover_.readers_[net].end());
        } else {
          found.insert(prover_.drivers_[net]);
        }
      }
    }
    return {found.begin(), found.end()};
  }

  /// Adds up to `most` cells, breadth first.
  void grow(const std::vector<std::size_t>& first, bool forward, std::size_t most) {
    for (std::deque<std::size_t> queue(first.begin(), first.end()); !queue.empty() && most > 0;
         queue.pop_front()) {
      if (!is_logic(queue.front()) || !cells_.insert(queue.front()).second) continue;
      --most;
      for (const std::size_t next : neighbours(queue.front(), forward)) queue.push_back(next);
    }
  }

  [[nodiscard]] bool is_read_outside(Net net) const {
    if (std::cmp_greater_equal(net, prover_.readers_.size()))
      return !port_.is_output && !cells_.contains(mutant_.cell);
    return std::ranges::any_of(prover_.readers_[net],
                               [&](std::size_t cell) { return !cells_.contains(cell); });
  }

  const EquivalenceProver& prover_;
  const std::vector<NetlistCell>& all_;
  const Mutant& mutant_;
  const NetlistPort& port_;
  std::set<std::size_t> cells_;
};

EquivalenceProver::EquivalenceProver(const Yosys& yosys, const Netlist& netlist)
    : yosys_(yosys), netlist_(netlist) {
  const std::size_t top = netlist.cells.size();
  const auto connect = [&](const NetlistPort& port, std::size_t cell, bool drives) {
    for (const Net net : port.nets) {
      if (!is_wire(net)) continue;
      drivers_.resize(std::max<std::size_t>(drivers_.size(), net + 1), top);
      readers_.resize(drivers_.size());
      drives ? void(drivers_[net] = cell) : readers_[net].push_back(cell);
    }
  };
  for (const NetlistPort& port : netlist.ports) connect(port, top, !port.is_output);
  for (std::size_t cell = 0; cell < top; ++cell) {
    for (const NetlistPort& port : netlist.cells[cell].ports) connect(port, cell, port.is_output);
  }
}

bool EquivalenceProver::proves(const Mutant& mutant) const {
  if (proves_in_logic(mutant)) return true;
  // A fault at a register's input is the same fault at its output, while it holds that value.
  const NetlistCell& cell = netlist_.cells[mutant.cell];
  if (!cell.holds_state() || cell.ports[mutant.port].name != "D") return false;
  Mutant later = mutant;
  later.port = std::ranges::find(cell.ports, "Q", &NetlistPort::name) - cell.ports.begin();
  return proves_in_logic(later);
}

bool EquivalenceProver::proves_in_logic(const Mutant& mutant) const {
  const std::string script = fmt::format(
      "read_json window.json\ncopy window faulty\n{}\n"
      "miter -equiv -flatten window faulty miter\nhierarchy -top miter\n"
      "opt -keepdc\ntee -q -o verdict.txt sat -prove trigger 0 -timeout {}\n",
      mutant.command("faulty", "site", "A"), solver_seconds);
  const TemporaryFolder work;
  return std::ranges::any_of(window_sizes, [&](std::size_t size) {
    write_file(work.path / "window.json", Window(*this, mutant, size).text());
    yosys_.run(script, {}, work.path, "the logic around a fault");
    return read_file(work.path / "verdict.txt").find("no model found: SUCCESS") !=
           std::string::npos;
  });
}

}  // namespace isovp

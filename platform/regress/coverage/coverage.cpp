#include "platform/regress/coverage/coverage.hpp"

#include <utility>

#include <fmt/format.h>

#include "models/bus/map/address_map.hpp"
#include "models/isa/opcodes.hpp"
#include "models/reference/integers.hpp"
#include "models/support/integers.hpp"
#include "platform/regress/digit_sums.hpp"

namespace isovp {
namespace {

/// A longer pipeline counts as full with this many products.
constexpr unsigned most_products_in_a_row = 32;

constexpr std::array fault_names = {"none", "illegal word", "call overflow", "bad address",
                                    "cycle limit"};
constexpr std::array region_names = {"registers", "buffer", "RAM", "ROM"};

constexpr std::array situations = {
    "pipeline: full of products",
    "pipeline: in flight through a call",
    "pipeline: in flight through a byte word",
    "operand: 0",
    "operand: p - 1",
    "convert: abandoned",
    "convert: back to back",
    "flag: select with it set",
    "flag: select with it clear",
    "flag: pick with it set",
    "flag: pick with it clear",
    "flag: compare sets it",
    "flag: compare clears it",
    "bytes: wrap round the buffer",
    "bytes: store past the word's end",
    "call: repeated",
    "call: stack full",
    "host: reset in mid-run",
    "host: back-pressure",
    "host: unmapped address",
    "host: some strobes low",
    "host: a read is offered while another is held",
    "host: a write is offered while another is held",
    "host: memory refused while busy",
    "host: START refused while busy",
    "host: register read while busy",
};

constexpr std::string_view cycle_before = "the cycle before";
constexpr std::string_view same_cycle = "in the same cycle";

unsigned stored_bytes(const Representation& form) { return (form.word_bits() + 7) / 8; }

/// The word that spells p - 1, which in Montgomery's form is not that element.
Value largest_word(const Representation& form) {
  return to_digits(form, -from_digits(form, {.limbs = {1}}));
}

std::string compare_bin(unsigned bit) {
  return fmt::format("compare: only bit {} of one byte differs", bit);
}

std::string all_lanes_bin(unsigned lanes, std::string_view action) {
  return fmt::format("lanes: {} {}", lanes == 2 ? "both" : "all", action);
}

/// The RTL has a separate path from each write port to each read port, so each pair is a bin.
std::string fresh_operand_bin(const Machine& machine, char operand, unsigned reader,
                              unsigned writer, std::string_view when) {
  return machine.design.lanes == 1
             ? fmt::format("pipeline: operand {} written {}", operand, when)
             : fmt::format("pipeline: operand {} of lane {} written by lane {} {}", operand, reader,
                           writer, when);
}

}  // namespace

FunctionalCoverage::FunctionalCoverage(const Machine& machine, const Image& image)
    : machine_(machine),
      image_(image),
      largest_(largest_word(machine.representation)),
      zero_as_p_(largest_),
      carries_(make_carry_coverage(machine.representation)),
      bins_(carries_->all_bins()) {
  const Representation& form = machine.representation;
  ++zero_as_p_.limbs[0];
  for (const char* name : situations) bins_[name];
  if (form.form == Form::radix) bins_["operand: digit 0 is the radix"];
  if (has_two_zeros(form)) {
    for (const char* name : {"operand: p", "convert: of p"}) bins_[name];
  } else {
    bins_["operand: the sum is p"];
  }
  for (unsigned bit = 0; bit < 8; ++bit) bins_[compare_bin(bit)];
  if (machine.design.hash != Hash::none) bins_["bytes: wrap round the sponge's rate"];
  if (machine.has_load) bins_["bytes: load past the word's end"];
  if (machine.design.branches) {
    for (const std::string& name : BranchCoverage::all_bins()) bins_[name];
  }
  const unsigned lanes = machine.design.lanes;
  if (machine.shares_ports) bins_.merge(TransferCoverage::all_bins(machine));
  for (unsigned pair = 0; !machine.shares_ports && pair < lanes * lanes; ++pair) {
    bins_["pipeline: issue and write-back in one word"];
    for (const std::string_view when : {cycle_before, same_cycle}) {
      for (const char operand : {'A', 'B'})
        bins_[fresh_operand_bin(machine, operand, pair / lanes, pair % lanes, when)];
    }
  }
  if (lanes > 1)
    bins_.insert(
        {{all_lanes_bin(lanes, "issue"), false}, {all_lanes_bin(lanes, "write back"), false}});
  for (const Result& result : machine.results) bins_["result: " + result.name];
  for (const OpcodeInfo& info : opcodes_of(machine)) bins_[fmt::format("word: {}", info.mnemonic)];
  for (const char* name : fault_names) bins_[fmt::format("fault: {}", name)];
  for (const char* name : region_names) {
    bins_[fmt::format("host: reads the {}", name)];
    bins_[fmt::format("host: writes the {}", name)];
  }
  // Such a conversion is over before it can be abandoned.
  if (machine.conversion_delay() <= 3) bins_.erase("convert: abandoned");
  // A small buffer rules these out.
  if (machine.design.buffer_bytes <= stored_bytes(form)) {
    bins_.erase("bytes: store past the word's end");
    bins_.erase("bytes: load past the word's end");
  }
}

Bins FunctionalCoverage::take() {
  Bins taken = bins_;
  for (auto& [name, reached] : bins_) reached = false;
  run_ = {};
  return taken;
}

void FunctionalCoverage::hit(const std::string& name, bool condition) {
  if (condition) bins_.at(name) = true;
}

void FunctionalCoverage::on_start(RomAddress entry) {
  run_ = {.is_on = true, .previous = {}};
  stack_.start(entry);
}

void FunctionalCoverage::on_finish(Cycle /*cycles*/, Fault fault) {
  run_.is_on = false;
  run_.branches.see_end(fault);
  for (const std::string& name : run_.branches.reached()) hit(name);
  if (const auto code = static_cast<unsigned>(fault); code < fault_names.size()) {
    hit(fmt::format("fault: {}", fault_names[code]));
  }
}

Verdict FunctionalCoverage::on_step(const Step& step) {
  const Word& word = step.word;
  if (run_.previous.opcode == Opcode::compare) {
    hit(step.flag ? "flag: compare sets it" : "flag: compare clears it");
  }
  for (const RetiredOperation& operation : step.retired) see_write_back(operation);
  for (unsigned lane = 0; word.issues() && lane < max_lanes; ++lane) {
    if (word.lanes[lane].reads() && !machine_.shares_ports) see_issue(step, lane);
  }
  if (machine_.shares_ports) run_.transfers.see(step, machine_, bins_);
  if (const unsigned lanes = machine_.design.lanes; lanes > 1 && word.opcode == Opcode::datapath) {
    hit(all_lanes_bin(lanes, "issue"), std::ranges::count_if(word.lanes, &Lane::reads) == lanes);
    hit(all_lanes_bin(lanes, "write back"), step.retired.size() == lanes);
  }
  if (word.issues() && (word.starts >> Machine::converter_unit & 1) != 0)
    see_conversion_start(step);
  if (is_sequencer(word.opcode)) see_sequencer_word(step);
  if (const std::optional<unsigned> bit = run_.compares.see(step, machine_)) hit(compare_bin(*bit));
  if (word.resets_converter && run_.latest_conversion != 0) {
    hit("convert: abandoned",
        machine_.conversion_delay() > 3 &&
            step.cycle + 1 < run_.latest_conversion + machine_.conversion_delay());
  }
  const bool stack_is_full = stack_.frames().size() > machine_.design.call_depth;
  if (machine_.design.branches && step.pc < image_.words.size())
    run_.branches.see(step, image_.words[step.pc], machine_, stack_is_full);
  if (const auto ended = stack_.follow(step.cycle, step.pc, word)) {
    // Only a call that returns shows that its frame was kept.
    hit("call: stack full", stack_is_full);
    hit("call: repeated", ended->run < ended->runs);
  }
  run_.previous = word;
  return Verdict::go_on;
}

void FunctionalCoverage::see_issue(const Step& step, unsigned lane) {
  hit("pipeline: issue and write-back in one word", step.word.writes());
  const auto see_read = [&](char operand, RamAddress address) {
    for (unsigned writer = 0; address != idle_address && writer < max_lanes; ++writer) {
      if (address == step.word.lanes[writer].write)
        hit(fresh_operand_bin(machine_, operand, lane, writer, same_cycle));
      if (address == run_.previous.lanes[writer].write)
        hit(fresh_operand_bin(machine_, operand, lane, writer, cycle_before));
    }
  };
  see_read('A', step.word.lanes[lane].read_a);
  see_read('B', step.word.lanes[lane].read_b);
}

void FunctionalCoverage::see_conversion_start(const Step& step) {
  const unsigned interval = machine_.units[Machine::converter_unit].interval;
  hit("convert: back to back",
      run_.latest_conversion != 0 && step.cycle == run_.latest_conversion + interval);
  run_.latest_conversion = step.cycle;
}

void FunctionalCoverage::see_write_back(const RetiredOperation& operation) {
  const Result& result = *operation.result;
  const Representation& form = machine_.representation;
  const auto& [a, b, flag] = result.part == 0 ? operation.real : operation.imaginary;
  hit("result: " + result.name);
  hit("pipeline: in flight through a call", run_.latest_call > operation.issued);
  hit("pipeline: in flight through a byte word", run_.latest_byte_word > operation.issued);
  if (result.kind == OpKind::select) {
    hit(flag ? "flag: select with it set" : "flag: select with it clear", *a != *b);
  } else if (result.kind == OpKind::convert) {
    hit("convert: of p", has_two_zeros(form) && *a == zero_as_p_);
  } else if (result.kind != OpKind::invert) {
    see_operand(*a);
    see_operand(*b);
    carries_->see(result.kind, *a, *b, *operation.value, bins_);
  }
  if (result.kind == OpKind::mul && result.part == 0) see_product(operation);
  if (result.kind == OpKind::add && !has_two_zeros(form))
    hit("operand: the sum is p", *a != Value{} && *operation.value == Value{});
}

void FunctionalCoverage::see_product(const RetiredOperation& operation) {
  const UnitDesign& mul = machine_.design.mul;
  Streak& streak = run_.products[operation.result->unit];
  // Shared ports may hold a product back until the one before has been stored.
  const Cycle due = streak.latest_issue + mul.interval;
  const Cycle stored = streak.latest_issue + operation.result->delay + machine_.transfer_cycles();
  const bool follows =
      operation.issued == due || (machine_.shares_ports && operation.issued == stored);
  streak = {operation.issued, follows ? streak.length + 1 : 1};
  hit("pipeline: full of products",
      streak.length ==
          std::clamp(divided_up(mul.latency, mul.interval), 2U, most_products_in_a_row));
}

void FunctionalCoverage::see_operand(const Value& value) {
  const Representation& form = machine_.representation;
  hit("operand: 0", value == Value{});
  hit("operand: p - 1", value == largest_);
  hit("operand: p", has_two_zeros(form) && value == zero_as_p_);
  hit("operand: digit 0 is the radix",
      form.form == Form::radix && form.digit(value, 0) == form.radix);
}

void FunctionalCoverage::see_sequencer_word(const Step& step) {
  using enum Opcode;
  const Word& word = step.word;
  const OpcodeInfo& info = info_of(word.opcode);
  hit(fmt::format("word: {}", info.mnemonic));
  if (info.word_class == WordClass::bytes) run_.latest_byte_word = step.cycle;
  if (info.operands == Operands::address_count) {
    hit("bytes: wrap round the buffer", word.operand + word.count > machine_.design.buffer_bytes);
  }
  if (word.calls()) {
    run_.latest_call = step.cycle;
  } else if (word.opcode == load) {
    hit("bytes: load past the word's end", word.count > stored_bytes(machine_.representation));
  } else if (word.opcode == pick) {
    hit(step.flag ? "flag: pick with it set" : "flag: pick with it clear");
  } else if (word.opcode == store) {
    hit("bytes: store past the word's end", word.count > stored_bytes(machine_.representation));
  } else if (word.opcode == clear || word.opcode == permute) {
    run_.sponge_position = 0;
  } else if (word.opcode == absorb || word.opcode == squeeze) {
    run_.sponge_position += word.count;
    hit("bytes: wrap round the sponge's rate", run_.sponge_position > shake256_rate);
  }
}

void FunctionalCoverage::on_host_step(const BusStep& step) {
  hit("host: back-pressure", step.kind == BusStep::Kind::back_pressure);
  if (step.kind == BusStep::Kind::reset)
    hit("host: reset in mid-run", std::exchange(run_.is_on, false));
}

void FunctionalCoverage::on_host_access(const BusStep& step, const AxiAnswer& answer) {
  const bool is_read = step.kind == BusStep::Kind::read;
  const bool accepted = answer.response == AxiResponse::okay;
  hit(fmt::format("host: a {} is offered while another is held", is_read ? "read" : "write"),
      answer.was_held_up);
  if (step.strobes != BusStep::all_strobes) return hit("host: some strobes low");
  hit("host: START refused while busy", !is_read && step.address == reg::start &&
                                            step.value < machine_.design.rom_words && !accepted &&
                                            run_.is_on);
  const std::optional<BusLocation> place = locate(machine_, step.address, reg::beat_bytes);
  if (!place || step.address % reg::beat_bytes != 0) return hit("host: unmapped address");
  const bool is_memory = place->region != Region::registers;
  hit(fmt::format("host: {} the {}", is_read ? "reads" : "writes",
                  region_names.at(static_cast<unsigned>(place->region))),
      accepted);
  hit("host: memory refused while busy", run_.is_on && is_memory && !accepted);
  hit("host: register read while busy", run_.is_on && is_read && accepted);
}

}  // namespace isovp

#include "platform/hosts/cortex_m4/emulator/board.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "firmware/host/cortex_m4/board.h"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp::m4 {
namespace {

/// What RAM holds at first. The stack has been as deep as this is gone.
constexpr std::uint8_t ram_paint = 0xa5;
constexpr std::uint64_t cycles_between_reports = 5'000'000;

}  // namespace

Board::Board(const sc_core::sc_module_name& name, const Job& job, const ElfFile& program,
             Progress progress)
    : sc_module(name),
      job_(job),
      program_(program),
      progress_(std::move(progress)),
      core_("core", sc_core::sc_time(1 / job.clock_mhz, sc_core::SC_US)),
      flash_("flash", M4_FLASH_BYTES),
      ram_("ram", M4_RAM_BYTES) {
  core_.socket.bind(bus_.socket);
  bus_.map(M4_FLASH, M4_FLASH_BYTES, flash_.socket);
  bus_.map(M4_RAM, M4_RAM_BYTES, ram_.socket);
  bus_.map(M4_PORT, 1, port_);
  port_.register_b_transport(this, &Board::serve_port);
  core_.on_block = [this](std::uint32_t address) { on_block(address); };
  load();
  watch_functions();
  SC_THREAD(run);
}

void Board::load() {
  std::ranges::fill(ram_.bytes(), ram_paint);
  for (const ElfSegment& segment : program_.segments()) {
    if (segment.bytes.empty()) continue;  // The start-up code clears these.
    if (segment.address < M4_FLASH ||
        segment.address + segment.bytes.size() > M4_FLASH + M4_FLASH_BYTES) {
      throw InputError(fmt::format(
          "{}: its segment at {:#010x} does not lie in the flash, from {:#010x} to {:#010x}",
          program_.name(), segment.address, M4_FLASH, M4_FLASH + M4_FLASH_BYTES - 1));
    }
    std::ranges::copy(segment.bytes, flash_.bytes().subspan(segment.address - M4_FLASH).begin());
    result_.sizes["code_bytes"] += segment.bytes.size();
  }
}

void Board::watch_functions() {
  const auto address_of = [&](const std::string& name) {
    return static_cast<std::uint32_t>(program_.symbol(name).address);
  };
  const auto count = [](CallCount& so_far, std::uint64_t cycles) {
    so_far = {so_far.calls + 1, std::max(so_far.most_cycles, cycles)};
  };

  for (unsigned i = 0; i < field_operation_names.size(); ++i) {
    const std::string name(field_operation_names[i]);
    if (program_.find("fp_" + name) == nullptr) continue;
    calls_.watch({address_of("fp_" + name),
                  [this, i] { checker_.on_call(static_cast<FieldOperation>(i)); },
                  [this, count, &so_far = result_.fields[name]](std::uint64_t cycles) {
                    count(so_far, cycles);
                    checker_.on_return();
                  }});
  }
  for (const std::string name : {"isogen2", "isogen3", "isoex2", "isoex3"}) {
    if (program_.find(name) == nullptr) continue;
    calls_.watch({address_of(name), nullptr, [this, count, name](std::uint64_t cycles) {
                    count(result_.rounds[name], cycles);
                  }});
  }
  if (job_.timed.empty()) return;
  calls_.watch({address_of(job_.timed), [this] { limit_origin_ = core_.cycles(); },
                [this](std::uint64_t cycles) {
                  enforce_limit();
                  limit_origin_ = core_.cycles();
                  result_.cycles = cycles;
                }});
}

void Board::run() {
  const auto placed = [&](const std::exception& error) {
    return fmt::format("in cycle {}, in the block at {}: {}", core_.cycles(),
                       program_.describe(core_.block_address()), error.what());
  };
  try {
    result_.exit_code = static_cast<std::int32_t>(core_.run());
    enforce_limit();
    if (job_.profile) charge_latest_block();
    if (job_.timed.empty()) result_.cycles = core_.cycles();
    if (result_.cycles == 0)
      throw MachineError(fmt::format("the run ends, but no call of {} has returned", job_.timed));
    result_.instructions = core_.instructions();
    result_.checked = checker_.checked();
    measure_ram();
  } catch (const CheckError& error) {
    failure_ = std::make_exception_ptr(CheckError(placed(error)));
  } catch (const MachineError& error) {
    failure_ = std::make_exception_ptr(MachineError(placed(error)));
  }
}

void Board::on_block(std::uint32_t address) {
  if (job_.profile) charge_latest_block();
  latest_block_ = address;
  calls_.on_block(address);
  enforce_limit();
  if (core_.cycles() < next_progress_) return;
  progress_(core_.cycles());
  next_progress_ += cycles_between_reports;
}

void Board::charge_latest_block() {
  if (core_.instructions() == 0) return;
  OwnCost& cost = result_.functions[std::string(program_.function_name(latest_block_))];
  cost.instructions += core_.instructions() - charged_.instructions;
  cost.cycles += core_.cycles() - charged_.cycles;
  charged_ = {core_.instructions(), core_.cycles()};
}

void Board::enforce_limit() const {
  if (core_.cycles() - limit_origin_ <= job_.max_cycles) return;
  throw MachineError(
      fmt::format("the run takes more than {} (--max-cycles)", counted(job_.max_cycles, "cycle")));
}

void Board::measure_ram() {
  const ElfSymbol* stack_limit = program_.find("stack_limit");
  const ElfSymbol* data_start = program_.find("data_start");
  const ElfSymbol* bss_end = program_.find("bss_end");
  if (stack_limit == nullptr || data_start == nullptr || bss_end == nullptr) return;
  std::uint32_t top = 0;
  std::memcpy(&top, flash_.bytes().data(), sizeof top);
  const auto bottom = static_cast<std::uint32_t>(stack_limit->address);
  const std::span stack = core_.memory(bottom, top - bottom);
  const auto deepest = std::ranges::find_if(stack, [](auto byte) { return byte != ram_paint; });
  const std::uint64_t stack_bytes = (stack.end() - deepest + 3) / 4 * 4;
  result_.sizes["peak_stack_bytes"] = stack_bytes;
  result_.sizes["ram_bytes"] = stack_bytes + bss_end->address - data_start->address;
}

void Board::serve_port(tlm::tlm_generic_payload& transaction, sc_core::sc_time& /*delay*/) {
  const bool input_is_spent = transaction.is_read() && input_taken_ == job_.input.size();
  transaction.set_response_status(input_is_spent ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                                 : tlm::TLM_OK_RESPONSE);
  if (transaction.is_write()) result_.output.push_back(*transaction.get_data_ptr());
  if (transaction.is_read() && !input_is_spent) {
    *transaction.get_data_ptr() = job_.input[input_taken_++];
  }
}

const JobResult& Board::result() const {
  if (failure_) std::rethrow_exception(failure_);
  return result_;
}

}  // namespace isovp::m4

#include "platform/hosts/cortex_m4/emulator/core.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>
#include <unicorn/unicorn.h>

#include "firmware/host/cortex_m4/board.h"
#include "models/bus/transaction.hpp"
#include "models/support/error.hpp"

namespace isovp::m4 {
namespace {

constexpr std::uint64_t peripheral_region = 0x4000'0000;
constexpr std::uint64_t peripheral_region_bytes = 0x2000'0000;
constexpr std::uint32_t breakpoint_exception = 7;  // QEMU's EXCP_BKPT.
constexpr std::uint64_t cycles_between_accounts = 10'000;
constexpr std::array<std::uint8_t, 2> branch_to_itself = {0xfe, 0xe7};

void require(uc_err error) {
  if (error != UC_ERR_OK) throw std::runtime_error(std::string("Unicorn: ") + uc_strerror(error));
}

uc_engine* open_unicorn() {
  uc_engine* engine = nullptr;
  // With UC_MODE_MCLASS, Unicorn would ignore the model and take a Cortex-M33.
  require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine));
  require(uc_ctl_set_cpu_model(engine, UC_CPU_ARM_CORTEX_M4));
  return engine;
}

std::string refusal(uc_mem_type type, std::uint64_t address) {
  const bool fetches = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
  const bool writes = type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT;
  constexpr std::uint64_t largest_frame = 0x1'0000;
  const bool is_just_below_ram = address < M4_RAM && address >= M4_RAM - largest_frame;
  return fmt::format("cannot {} {:#010x}{}",
                     fetches  ? "execute"
                     : writes ? "write to"
                              : "read",
                     address, is_just_below_ram ? ", just below RAM: a stack overflow" : "");
}

}  // namespace

/// Unicorn is C, so an exception waits in the core until Unicorn has returned.
struct Core::Callbacks {
  template <typename Work>
  static void guarded(void* self, const Work& work) {
    Core& core = *static_cast<Core*>(self);
    if (core.failure_) return;
    try {
      work(core);
    } catch (...) {
      core.failure_ = std::current_exception();
      uc_emu_stop(core.unicorn_.get());
    }
  }

  static void block(uc_engine*, std::uint64_t address, std::uint32_t bytes, void* self) {
    guarded(self,
            [&](Core& core) { core.enter_block(static_cast<std::uint32_t>(address), bytes); });
  }

  static void exception(uc_engine* engine, std::uint32_t number, void* self) {
    guarded(self, [&](Core& core) {
      if (number != breakpoint_exception) {
        throw MachineError("an exception was raised, and the model runs no handlers");
      }
      core.exit_code_ = core.reg(0);
      uc_emu_stop(engine);
    });
  }

  static bool bad_access(uc_engine*, uc_mem_type type, std::uint64_t address, int, std::int64_t,
                         void* self) {
    guarded(self, [&](Core&) { throw MachineError(refusal(type, address)); });
    return false;
  }

  static std::uint64_t read(uc_engine*, std::uint64_t offset, unsigned bytes, void* self) {
    std::uint64_t value = 0;
    guarded(self, [&](Core& core) {
      core.transport(tlm::TLM_READ_COMMAND, peripheral_region + offset, bytes, value);
    });
    return value;
  }

  static void write(uc_engine*, std::uint64_t offset, unsigned bytes, std::uint64_t value,
                    void* self) {
    guarded(self, [&](Core& core) {
      core.transport(tlm::TLM_WRITE_COMMAND, peripheral_region + offset, bytes, value);
    });
  }
};

Core::Core(const sc_core::sc_module_name& name, const sc_core::sc_time& clock_period)
    : sc_module(name),
      unicorn_(open_unicorn(), [](uc_engine* engine) { uc_close(engine); }),
      period_(clock_period) {
  const auto hook = [&](int type, auto* callback) {
    uc_hook handle = 0;
    // A range that ends before it begins stands for all addresses.
    require(
        uc_hook_add(unicorn_.get(), &handle, type, reinterpret_cast<void*>(callback), this, 1, 0));
  };
  hook(UC_HOOK_BLOCK, Callbacks::block);
  hook(UC_HOOK_INTR, Callbacks::exception);
  hook(UC_HOOK_MEM_INVALID, Callbacks::bad_access);
  require(uc_mmio_map(unicorn_.get(), peripheral_region, peripheral_region_bytes, Callbacks::read,
                      this, Callbacks::write, this));
}

tlm::tlm_dmi Core::map_directly(std::uint32_t address, std::uint32_t permissions) {
  tlm::tlm_generic_payload request;
  request.set_address(address);
  request.set_read();
  tlm::tlm_dmi dmi;
  if (!socket->get_direct_mem_ptr(request, dmi)) {
    throw std::logic_error("the Cortex-M4 needs direct access to its memories");
  }
  require(uc_mem_map_ptr(unicorn_.get(), dmi.get_start_address(),
                         dmi.get_end_address() - dmi.get_start_address() + 1, permissions,
                         dmi.get_dmi_ptr()));
  return dmi;
}

std::uint32_t Core::run() {
  // Code cannot change, so a block needs to be costed only once.
  flash_ = map_directly(M4_FLASH, UC_PROT_READ | UC_PROT_EXEC);
  ram_ = map_directly(M4_RAM, UC_PROT_READ | UC_PROT_WRITE);
  keeper_.reset();

  std::array<std::uint32_t, 2> vectors{};
  std::memcpy(vectors.data(), memory(M4_FLASH, sizeof vectors).data(), sizeof vectors);
  const auto [stack, reset] = vectors;
  if (reset % 2 == 0) throw MachineError("the reset vector is not that of Thumb code");
  require(uc_reg_write(unicorn_.get(), UC_ARM_REG_SP, &stack));
  constexpr std::uint64_t nowhere = UINT32_MAX;
  const uc_err error = uc_emu_start(unicorn_.get(), reset, nowhere, 0, 0);

  if (failure_) std::rethrow_exception(failure_);
  if (error == UC_ERR_INSN_INVALID) throw MachineError("an instruction is undefined");
  if (error != UC_ERR_OK) throw MachineError(uc_strerror(error));
  if (!exit_code_) throw MachineError("the core waits for an interrupt, and the model has none");
  account_time();
  keeper_.sync();
  return *exit_code_;
}

void Core::enter_block(std::uint32_t address, std::uint32_t bytes) {
  block_address_ = address;
  const BlockTiming& block =
      blocks_.try_emplace(std::uint64_t{bytes} << 32 | address, address, memory(address, bytes))
          .first->second;
  if (previous_ == &block && std::ranges::equal(memory(address, bytes), branch_to_itself)) {
    throw MachineError("the core is in an endless loop");
  }
  if (previous_ != nullptr) cycles_ += block.refill_after(*previous_);
  if (on_block) on_block(address);
  if (cycles_ - accounted_cycles_ >= cycles_between_accounts) account_time();
  cycles_ += block.cycles_after(previous_, straddlers_);
  instructions_ += block.instructions();
  previous_ = &block;
}

void Core::account_time() {
  keeper_.inc(sc_core::sc_time::from_value(period_.value() * (cycles_ - accounted_cycles_)));
  accounted_cycles_ = cycles_;
  if (keeper_.need_sync()) keeper_.sync();
}

void Core::transport(tlm::tlm_command command, std::uint64_t address, unsigned bytes,
                     std::uint64_t& value) {
  Transaction transaction(command, address, &value, bytes);
  account_time();
  sc_core::sc_time delay = keeper_.get_local_time();
  socket->b_transport(transaction, delay);
  keeper_.set(delay);
  if (transaction.is_response_error()) {
    throw MachineError(
        refusal(transaction.is_write() ? UC_MEM_WRITE_UNMAPPED : UC_MEM_READ_UNMAPPED, address));
  }
}

std::uint32_t Core::reg(unsigned number) const {
  const int name = number == sp   ? UC_ARM_REG_SP
                   : number == lr ? UC_ARM_REG_LR
                                  : UC_ARM_REG_R0 + static_cast<int>(number);
  std::uint32_t value = 0;
  require(uc_reg_read(unicorn_.get(), name, &value));
  return value;
}

std::span<std::uint8_t> Core::memory(std::uint32_t address, std::uint32_t count) const {
  const tlm::tlm_dmi& dmi = address < M4_RAM ? flash_ : ram_;
  if (address < dmi.get_start_address() ||
      std::uint64_t{address} + count > dmi.get_end_address() + 1) {
    throw MachineError(fmt::format("there are no {} bytes of memory at {:#010x}", count, address));
  }
  return {dmi.get_dmi_ptr() + (address - dmi.get_start_address()), count};
}

}  // namespace isovp::m4

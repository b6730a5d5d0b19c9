#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// What the program and a Verilated library share. It includes no other header of the project, since
// it is compiled again with each library.

namespace isovp {

/// What registers and memories hold before the first reset.
struct PowerUp {
  enum class Fill : std::uint8_t { zeros, ones, random };

  Fill fill = Fill::random;
  std::uint64_t seed = 1;
  unsigned fault = 0;  ///< For the plusarg `+fault=N`, which a netlist of `isovp mutate` reads.
};

/// The pins of isovp_accelerator, by their names there.
struct RtlInputs {
  bool rst_n = false;
  bool awvalid = false, wvalid = false, bready = false, arvalid = false, rready = false;
  std::uint32_t awaddr = 0, wdata = 0, araddr = 0;
  std::uint8_t wstrb = 0;
  std::uint8_t flip = 0;  ///< A bit for each lane.
  bool halt = false;

  // Only with ISOVP_ROCC, as below.
  bool rocc_valid = false;
  std::uint8_t funct7 = 0;
  std::uint64_t rs1 = 0, rs2 = 0, memory_data = 0;

  // isovp_multiplier has these, and of the others only the reset and `flip`.
  bool valid = false, write = false;
  std::uint32_t address = 0;
  std::uint64_t data = 0;

#if __cplusplus >= 202002L  // The Verilated side is C++17.
  bool operator==(const RtlInputs&) const = default;
#endif
};

struct RtlOutputs {
  bool irq = false;
  bool awready = false, wready = false, bvalid = false, arready = false, rvalid = false;
  std::uint8_t bresp = 0, rresp = 0;
  std::uint32_t rdata = 0;

  bool busy = false, done = false, running = false, first = false, flag = false;
  bool byte_write = false;
  std::uint8_t fault = 0, byte_data = 0;
  std::uint32_t pc = 0, byte_address = 0;
  std::uint64_t ram_write = 0, ram_address = 0;  ///< The lanes side by side, as on the port.
  std::array<std::uint64_t, 4> word{};

  bool rocc_ready = true, launch = false, memory_read = false, memory_write = false;
  std::uint8_t memory_bytes = 0;
  std::uint32_t memory_address = 0;
  std::uint64_t memory_data = 0;

  // isovp_multiplier has these, and `busy`.
  bool ready = false, error = false;
  std::uint64_t data = 0;
};

/// A port of any width, low bits first, with one limb to spare.
using PackedBits = std::array<std::uint64_t, 81>;

/// One Verilated accelerator. `$fatal`, `$stop` and `$finish` throw std::runtime_error.
class RtlInstance {
 public:
  virtual ~RtlInstance() = default;

  /// Drives the pins and lets the logic settle. A clock that rises makes an edge.
  virtual void evaluate(bool clock, const RtlInputs& inputs, RtlOutputs& outputs) = 0;
  /// Of isovp_multiplier, it is the product.
  virtual void read_ram_data(PackedBits& bits) const = 0;
  /// How many limbs that fills.
  [[nodiscard]] virtual unsigned ram_data_limbs() const = 0;

  /// Keeps the whole state for restore(). Returns false unless the library was built for it.
  virtual bool save() = 0;
  virtual void restore() = 0;

  /// VCD text of what changed since the last call; at the first, the header too. Empty unless the
  /// library was built for it, and valid until the next call.
  virtual std::string_view dump() = 0;
  /// Writes Verilator's coverage file, if the library was built for it.
  virtual void write_coverage(const char* path) = 0;
};

inline constexpr const char* rtl_factory_name = "isovp_make_rtl";
using RtlFactory = RtlInstance*(const PowerUp&);

}  // namespace isovp

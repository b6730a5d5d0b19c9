// Joins the class that Verilator generates to RtlInstance. Compiled with it, not by CMake.

#include <cstring>
#include <memory>
#include <string>

#include "Vrtl.h"
#include "fast_operators.hpp"
#include "rtl_instance.hpp"

#if ISOVP_SAVABLE
#include "snapshot.hpp"
#endif
#if VM_TRACE
#include <verilated_vcd_c.h>
#endif

namespace isovp {
namespace {

std::unique_ptr<VerilatedContext> make_context(const PowerUp& power_up) {
  auto context = std::make_unique<VerilatedContext>();
  context->threads(1);
  context->randReset(static_cast<int>(power_up.fill));
  // Verilator takes a seed of 0 to mean a new one each time.
  context->randSeed(static_cast<int>(power_up.seed % 0x7fff'ffff) + 1);
  context->traceEverOn(VM_TRACE);
  const std::string plusarg = "+fault=" + std::to_string(power_up.fault);
  const char* arguments = plusarg.c_str();
  context->commandArgs(1, &arguments);
  return context;
}

/// A port is an integer up to 64 bits and an array above, but little-endian bytes either way.
template <typename Port, typename Limbs>
void copy_port(const Port& port, Limbs& limbs) {
  static_assert(sizeof port <= sizeof limbs);
  std::memcpy(limbs.data(), &port, sizeof port);
}

#if VM_TRACE
struct TextSink final : VerilatedVcdFile {
  bool open(const std::string& /*name*/) override { return true; }
  void close() override {}
  ssize_t write(const char* data, ssize_t length) override {
    text.append(data, length);
    return length;
  }

  std::string text;
};
#endif

class VerilatedInstance final : public RtlInstance {
 public:
  explicit VerilatedInstance(const PowerUp& power_up)
      : context_(make_context(power_up)), top_(context_.get(), "top") {}

  ~VerilatedInstance() override { Verilated::threadContextp(context_.get()); }

#if ISOVP_LONE
  void evaluate(bool clock, const RtlInputs& in, RtlOutputs& out) override {
    Verilated::threadContextp(context_.get());
    top_.clk_i = clock;
    top_.rst_ni = in.rst_n;
    top_.valid_i = in.valid;
    top_.write_i = in.write;
    top_.address_i = in.address;
    top_.data_i = in.data;
    top_.trace_flip_i = in.flip;

    top_.eval();

    out.ready = top_.ready_o;
    out.error = top_.error_o;
    out.data = top_.data_o;
    out.busy = top_.trace_busy_o;
  }

  void read_ram_data(PackedBits& bits) const override { copy_port(top_.trace_product_o, bits); }
  unsigned ram_data_limbs() const override { return (sizeof top_.trace_product_o + 7) / 8; }
#else
  void evaluate(bool clock, const RtlInputs& in, RtlOutputs& out) override {
    Verilated::threadContextp(context_.get());
    top_.clk_i = clock;
    top_.rst_ni = in.rst_n;
    top_.axi_awvalid_i = in.awvalid;
    top_.axi_awaddr_i = in.awaddr;
    top_.axi_wvalid_i = in.wvalid;
    top_.axi_wdata_i = in.wdata;
    top_.axi_wstrb_i = in.wstrb;
    top_.axi_bready_i = in.bready;
    top_.axi_arvalid_i = in.arvalid;
    top_.axi_araddr_i = in.araddr;
    top_.axi_rready_i = in.rready;
    top_.trace_flip_i = in.flip;
    top_.trace_halt_i = in.halt;
#if ISOVP_ROCC
    top_.rocc_valid_i = in.rocc_valid;
    top_.rocc_funct7_i = in.funct7;
    top_.rocc_rs1_i = in.rs1;
    top_.rocc_rs2_i = in.rs2;
    top_.memory_data_i = in.memory_data;
#endif

    top_.eval();

    out.irq = top_.irq_o;
    out.awready = top_.axi_awready_o;
    out.wready = top_.axi_wready_o;
    out.bvalid = top_.axi_bvalid_o;
    out.bresp = top_.axi_bresp_o;
    out.arready = top_.axi_arready_o;
    out.rvalid = top_.axi_rvalid_o;
    out.rresp = top_.axi_rresp_o;
    out.rdata = top_.axi_rdata_o;
    out.busy = top_.trace_busy_o;
    out.done = top_.trace_done_o;
    out.fault = top_.trace_fault_o;
    out.running = top_.trace_running_o;
    out.first = top_.trace_first_o;
    out.pc = top_.trace_pc_o;
    copy_port(top_.trace_word_o, out.word);
    out.flag = top_.trace_flag_o;
    out.ram_write = top_.trace_ram_write_o;
    out.ram_address = top_.trace_ram_address_o;
    out.byte_write = top_.trace_byte_write_o;
    out.byte_address = top_.trace_byte_address_o;
    out.byte_data = top_.trace_byte_data_o;
#if ISOVP_ROCC
    out.rocc_ready = top_.rocc_ready_o;
    out.launch = top_.trace_launch_o;
    out.memory_read = top_.memory_read_o;
    out.memory_write = top_.memory_write_o;
    out.memory_address = top_.memory_address_o;
    out.memory_bytes = top_.memory_bytes_o;
    out.memory_data = top_.memory_data_o;
#endif
  }

  void read_ram_data(PackedBits& bits) const override { copy_port(top_.trace_ram_data_o, bits); }
  unsigned ram_data_limbs() const override { return (sizeof top_.trace_ram_data_o + 7) / 8; }
#endif

  bool save() override {
#if ISOVP_SAVABLE
    SnapshotWriter writer(snapshot_);
    writer << top_;
    writer.flush();
#endif
    return ISOVP_SAVABLE;
  }

  void restore() override {
#if ISOVP_SAVABLE
    SnapshotReader reader(snapshot_);
    reader >> top_;
#endif
  }

  std::string_view dump() override {
#if VM_TRACE
    sink_.text.clear();
    if (!vcd_.isOpen()) {
      top_.trace(&vcd_, /*levels=*/99);
      vcd_.open("memory");
    }
    vcd_.dump(++dumps_);
    vcd_.flush();
    return sink_.text;
#else
    return {};
#endif
  }

  void write_coverage([[maybe_unused]] const char* path) override {
#if VM_COVERAGE
    context_->coveragep()->write(path);
#endif
  }

 private:
  std::unique_ptr<VerilatedContext> context_;
  Vrtl top_;
  std::string snapshot_;
#if VM_TRACE
  TextSink sink_;
  VerilatedVcdC vcd_{&sink_};
  std::uint64_t dumps_ = 0;
#endif
};

}  // namespace
}  // namespace isovp

extern "C" [[gnu::visibility("default")]] isovp::RtlInstance* isovp_make_rtl(
    const isovp::PowerUp& power_up) {
  return new isovp::VerilatedInstance(power_up);
}

// The generated code follows this file. Verilator 5.006 counts each line with an atomic addition,
// which makes a cycle ten times as slow. Only whether a line has run is of interest.
#define fetch_add(amount, order) store(amount, order)

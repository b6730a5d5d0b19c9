#include <map>

#include <fstapi.h>

#include "traces/wave_writer.hpp"

namespace isovp {
namespace {

/// The library holds changes in memory until it is told to write a block.
constexpr std::size_t block_bytes = std::size_t{8} << 20;
constexpr int picosecond_exponent = -12;

class FstWriter final : public WaveWriter {
 public:
  explicit FstWriter(void* context) : context_(context, fstWriterClose) {
    fstWriterSetPackType(context, FST_WR_PT_LZ4);
    fstWriterSetTimescale(context, picosecond_exponent);
    fstWriterSetVersion(context, "isovp");
  }

  void enter_scope(const std::string& name) override {
    fstWriterSetScope(context_.get(), FST_ST_VCD_MODULE, name.c_str(), nullptr);
  }
  void leave_scope() override { fstWriterSetUpscope(context_.get()); }
  void declare(unsigned signal, const std::string& name, unsigned width) override {
    fstHandle& handle = handles_[signal];
    handle = fstWriterCreateVar(context_.get(), FST_VT_VCD_WIRE, FST_VD_IMPLICIT, width,
                                name.c_str(), /*aliasHandle=*/handle);
  }
  void end_declarations() override {}

  void set_time(std::uint64_t picoseconds) override {
    if (held_bytes_ > block_bytes) {
      fstWriterFlushContext(context_.get());
      held_bytes_ = 0;
    }
    fstWriterEmitTimeChange(context_.get(), picoseconds);
  }

  void change(unsigned signal, std::string_view bits) override {
    fstWriterEmitValueChange(context_.get(), handles_.at(signal), bits.data());
    held_bytes_ += bits.size() + sizeof(fstHandle);
  }

  bool close() override {
    const bool failed = fstWriterGetFseekFailed(context_.get()) != 0;
    context_.reset();
    return !failed;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
  std::map<unsigned, fstHandle> handles_;
  std::size_t held_bytes_ = 0;
};

}  // namespace

std::unique_ptr<WaveWriter> make_fst_writer(const std::string& path) {
  void* context = fstWriterCreate(path.c_str(), /*use_compressed_hier=*/1);
  return context != nullptr ? std::make_unique<FstWriter>(context) : nullptr;
}

}  // namespace isovp

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace isovp {

/// One waveform format. All declarations come first, then changes in the order of time.
class WaveWriter {
 public:
  virtual ~WaveWriter() = default;

  virtual void enter_scope(const std::string& name) = 0;
  virtual void leave_scope() = 0;
  /// To declare a signal again gives it another name.
  virtual void declare(unsigned signal, const std::string& name, unsigned width) = 0;
  virtual void end_declarations() = 0;

  virtual void set_time(std::uint64_t picoseconds) = 0;
  /// One character for each bit, the highest first.
  virtual void change(unsigned signal, std::string_view bits) = 0;

  /// Completes the file. False if some of it could not be written.
  virtual bool close() = 0;
};

// These give null, with the cause in errno, if the file cannot be made.
std::unique_ptr<WaveWriter> make_vcd_writer(const std::string& path);
std::unique_ptr<WaveWriter> make_fst_writer(const std::string& path);

}  // namespace isovp

#include <fstream>

#include "traces/wave_writer.hpp"

namespace isovp {
namespace {

/// The signal's number in the printable characters.
std::string code_of(unsigned signal) {
  constexpr unsigned base = '~' - '!' + 1;
  std::string code;
  do {
    code += static_cast<char>('!' + signal % base);
    signal /= base;
  } while (signal != 0);
  return code;
}

class VcdWriter final : public WaveWriter {
 public:
  explicit VcdWriter(std::ofstream file) : file_(std::move(file)) {
    file_ << "$version isovp $end\n$timescale 1ps $end\n";
  }

  void enter_scope(const std::string& name) override {
    file_ << "$scope module " << name << " $end\n";
  }
  void leave_scope() override { file_ << "$upscope $end\n"; }
  void declare(unsigned signal, const std::string& name, unsigned width) override {
    file_ << "$var wire " << width << ' ' << code_of(signal) << ' ' << name << " $end\n";
  }
  void end_declarations() override { file_ << "$enddefinitions $end\n"; }

  void set_time(std::uint64_t picoseconds) override { file_ << '#' << picoseconds << '\n'; }

  void change(unsigned signal, std::string_view bits) override {
    if (bits.size() == 1) {
      file_ << bits;
    } else {
      file_ << 'b' << bits.substr(std::min(bits.find_first_not_of('0'), bits.size() - 1)) << ' ';
    }
    file_ << code_of(signal) << '\n';
  }

  bool close() override {
    file_.close();
    return file_.good();
  }

 private:
  std::ofstream file_;
};

}  // namespace

std::unique_ptr<WaveWriter> make_vcd_writer(const std::string& path) {
  std::ofstream file(path);
  return file ? std::make_unique<VcdWriter>(std::move(file)) : nullptr;
}

}  // namespace isovp

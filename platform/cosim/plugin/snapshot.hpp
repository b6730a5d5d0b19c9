#pragma once

// Verilator saves a model's state only to a file. These two streams keep it in a string.
// Compiled with the generated code, not by CMake.

#include <string>
#include <string_view>

#include <verilated_save.h>

namespace isovp {

class SnapshotWriter final : public VerilatedSerialize {
 public:
  explicit SnapshotWriter(std::string& bytes) : bytes_(bytes) { bytes.clear(); }

  void flush() override {
    bytes_.append(m_bufp, m_cp);
    m_cp = m_bufp;
  }

 private:
  std::string& bytes_;
};

class SnapshotReader final : public VerilatedDeserialize {
 public:
  explicit SnapshotReader(std::string_view bytes) : rest_(bytes) {}

 private:
  void fill() override {
    rest_.remove_prefix(m_cp - m_bufp);
    rest_.copy(reinterpret_cast<char*>(m_bufp), bufferSize());
    m_cp = m_bufp;
    m_endp = m_bufp + bufferSize();
  }

  std::string_view rest_;  ///< From the start of the buffer on.
};

}  // namespace isovp

#include "models/types/error.hpp"
#include "traces/wave_writer.hpp"

namespace isovp {

std::unique_ptr<WaveWriter> make_fst_writer(const std::string& /*path*/) {
  throw InputError(
      "this isovp was built without FST, whose library comes with Verilator and needs zlib; trace "
      "to a .vcd file, or install both and build again");
}

}  // namespace isovp

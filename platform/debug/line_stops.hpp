#pragma once

#include "models/isa/line_table.hpp"
#include "platform/debug/replay.hpp"

namespace isovp {

/// Where a breakpoint on a line stops in one block: at the first word by which all that the line
/// reads has been written. Some of the line's operations may have been issued by then.
struct LineStop {
  RomAddress pc = 0;
  Cycle since_line = 0;   ///< The cycles since the line began.
  Cycle since_block = 0;  ///< And since its block did.
  SourceLine line{};

  /// The moment at this stop, with the names as the line finds them: one that this line or a later
  /// one has already assigned has its earlier value.
  [[nodiscard]] Moment before_line(Moment now, const Image& image) const;
};

/// For the line that begins at `begin`.
LineStop find_line_stop(RomAddress begin, const Machine& machine, const Image& image,
                        const LineTable& lines);

}  // namespace isovp

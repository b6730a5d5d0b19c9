#include "models/support/line_reader.hpp"

#include <fmt/format.h>

namespace isovp {

std::optional<std::string> LineReader::next() {
  ++number_;
  // A piece's last line is the empty one behind its line feed.
  if (!piece_ || lines_taken_ + 1 >= piece_->line_count()) {
    piece_ = read_to_line_feed();
    lines_taken_ = 0;
  }
  if (!piece_) return std::nullopt;
  return std::string(piece_->line(++lines_taken_));
}

std::string LineReader::place() const { return fmt::format("{}:{}", name_, number_); }

std::optional<Source> LineReader::read_to_line_feed() {
  std::string text;
  for (char c = 0; stream_.get(c) && c != '\n'; text += c) {
    if (text.size() == max_line_bytes) {
      throw InputError(
          fmt::format("{}: a line may have {} MiB at most", place(), max_line_bytes >> 20));
    }
  }
  if (text.empty() && !stream_) return std::nullopt;
  return Source(place(), text + "\n");
}

}  // namespace isovp

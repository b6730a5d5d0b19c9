#pragma once

#include <filesystem>
#include <string>

#include "models/support/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace isovp::test {

/// A copy of models/rtl, as a user would make for --rtl.
class RtlCopy {
 public:
  RtlCopy() {
    std::filesystem::copy(source_path("models/rtl"), path(),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] std::string path(const std::string& file = "") const {
    return scratch_.path("my $rtl/" + file);
  }

  /// Replaces text that the file must have exactly once.
  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = read_file(path(file));
    const std::size_t at = text.find(from);
    CAPTURE(file, from);
    REQUIRE(at != std::string::npos);
    REQUIRE(at == text.rfind(from));
    write_file(path(file), text.replace(at, from.size(), to));
  }

 private:
  Scratch scratch_;
};

/// r = a * b + a, whose product is written in cycle 18 and sum in cycle 23. Then two bytes of
/// SHAKE256 of nothing, 0x46 and 0xb9, are written in cycles 50 and 52.
inline constexpr std::string_view short_program = R"(.const r1 3
.const r2 4
.entry main
.out r r3
product: read r1, r2
         wait 16
         write r4, mul product
sum:     read r4, r1
         wait 3
         write r3, add sum
         pad
         permute
         squeeze 8, 2
         return
)";

}  // namespace isovp::test

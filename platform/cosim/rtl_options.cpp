#include "platform/cosim/rtl_options.hpp"

#include <fmt/format.h>

#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {

PowerUp parse_power_up(std::string_view text) {
  if (text == "zeros") return {.fill = PowerUp::Fill::zeros};
  if (text == "ones") return {.fill = PowerUp::Fill::ones};
  const std::optional<mpz_class> seed = parse_integer(text);
  if (!seed || !seed->fits_ulong_p()) {
    throw InputError(fmt::format("--power-up must be zeros, ones or a seed, not '{}'{}", text,
                                 did_you_mean(text, {"zeros", "ones"})));
  }
  return {.seed = seed->get_ui()};
}

Comparison parse_comparison(std::string_view text) {
  const std::string name = lower_case(text);
  if (name == "digits") return Comparison::digits;
  if (name == "residues") return Comparison::residues;
  throw InputError(fmt::format("--compare must be digits or residues, not '{}'{}", text,
                               did_you_mean(text, {"digits", "residues"})));
}

}  // namespace isovp

#include "platform/cosim/rtl_engine.hpp"

#include <fmt/format.h>

#include "models/reference/integers.hpp"
#include "models/support/error.hpp"
#include "models/support/text.hpp"

namespace isovp {

void RtlEngine::load_rom(const std::vector<Word>& words) {
  Image image;
  image.words = words;
  driver_.load(image);
}

RoccEngine::Result RtlEngine::carry_out(const RoccTask& task, Cycle begin, RoccListener& listener) {
  const RunningClock running(gated_);
  // The routine's first word may read these.
  rtl_.note_side_bytes(task.buffer_offset, task.buffer_bytes);
  follow_routines(task, begin, listener);
  check_items(task);
  check_output(task);

  const RoccMaster::Record& record = rtl_.core().rocc().record;
  if (rtl_.lockstep() != nullptr && record.own_cycles != task.cycles) {
    rtl_.core().fail({.subject = "the cycles of a RoCC request",
                      .detail = both_sides("cycles", std::to_string(task.cycles),
                                           std::to_string(record.own_cycles))});
  }
  if (rtl_.failure()) throw MachineError(rtl_.failure()->subject);
  for (const auto& [word, value] : task.items) rtl_.note_side_word(word, value);
  return {record.cycles, record.output};
}

void RtlEngine::follow_routines(const RoccTask& task, Cycle begin, RoccListener& listener) {
  RtlCore& core = rtl_.core();
  const RoccMaster::Record& record = core.rocc().record;
  unsigned begun = 0;
  RomAddress first = 0;
  bool reaches_end = task.first == task.end;
  rtl_.offer(task, [&] {
    if (const std::optional<Outcome> outcome = core.take_outcome(); outcome && begun > 0) {
      reaches_end = outcome->fault != Fault::none || outcome->pc + 1 == task.end;
      listener.after_routine(first, *outcome);
    }
    if (std::exchange(begun, record.launches) == record.launches) return;
    first = record.entry;
    listener.before_routine(begin + record.cycles);
  });
  if (!reaches_end) fail("the RoCC front end does not run its range to the end");
}

void RtlEngine::check_items(const RoccTask& task) {
  const std::vector<RoccTask::Item>& written = rtl_.core().rocc().record.items;
  if (!std::ranges::equal(written, task.items, {}, &RoccTask::Item::word, &RoccTask::Item::word))
    return fail("the RoCC front end fills other RAM words than its request names");
  const auto [actual, expected] = std::ranges::mismatch(written, task.items);
  if (actual == written.end()) return;
  const Representation& form = rtl_.machine().representation;
  fail("load_init_data gives an integer the wrong digits",
       expected_and_actual(digits_text(form, expected->value), digits_text(form, actual->value)));
}

void RtlEngine::check_output(const RoccTask& task) {
  RtlCore& core = rtl_.core();
  const Representation& form = rtl_.machine().representation;
  const Bytes& output = core.rocc().record.output;
  const mpz_class expected =
      task.output_word != idle_address
          ? element_of(form, core.ram_word(task.output_word))
          : from_little_endian(core.buffer().subspan(task.buffer_offset, task.output_bytes));
  if (output == to_little_endian(expected, task.output_bytes)) return;
  fail("results_writeback writes the wrong bytes",
       expected_and_actual(hex_text(expected), hex_text(from_little_endian(output))));
}

void RtlEngine::fail(std::string subject, std::string detail) {
  rtl_.core().fail({RtlFailure::Kind::breach, std::move(subject), std::move(detail)});
}

}  // namespace isovp

#include "platform/hosts/riscv/model_engine.hpp"

#include "models/bus/map/register_map.hpp"
#include "models/design/multipliers.hpp"
#include "models/reference/integers.hpp"

namespace isovp {

void ModelEngine::load_rom(const std::vector<Word>& words) {
  std::vector<std::uint32_t> rom = rom_beats(accelerator_.machine(), words);
  driver_.debug({tlm::TLM_WRITE_COMMAND, reg::rom_base, rom.data(), rom.size() * reg::beat_bytes});
}

void ModelEngine::reconfigure(const Machine& machine) {
  accelerator_.reconfigure(machine);
  converter_ = multiplier_of(machine.design).make_arithmetic(machine.representation);
}

RoccEngine::Result ModelEngine::carry_out(const RoccTask& task, Cycle begin,
                                          RoccListener& listener) {
  for (const auto& [word, value] : task.items) driver_.poke(word, value);
  Bytes input = task.buffer_bytes;
  access_buffer(tlm::TLM_WRITE_COMMAND, task.buffer_offset, input);

  Result result{task.cycles, Bytes(task.output_bytes)};
  for (RomAddress next = task.first; next < task.end;) {
    listener.before_routine(begin + result.cycles);
    const RunningClock running(wave_);
    driver_.start_and_wait(next);
    const Outcome outcome = accelerator_.outcome();
    listener.after_routine(next, outcome);
    result.cycles += outcome.cycles;
    next = outcome.pc + 1;
  }

  if (task.output_word == idle_address) {
    access_buffer(tlm::TLM_READ_COMMAND, task.buffer_offset, result.output);
    return result;
  }
  const Value element = driver_.peek(task.output_word);
  Value converted;
  converter_->convert(element, converted);
  const mpz_class integer = from_converted(accelerator_.machine().representation, converted);
  listener.after_conversion(task.output_word, element, integer);
  return {result.cycles, to_little_endian(integer, task.output_bytes)};
}

void ModelEngine::access_buffer(tlm::tlm_command command, unsigned offset, Bytes& bytes) {
  if (!bytes.empty())
    driver_.debug({command, reg::buffer_base + offset, bytes.data(), bytes.size()});
}

}  // namespace isovp

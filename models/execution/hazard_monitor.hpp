#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/design/machine.hpp"
#include "models/isa/image.hpp"
#include "models/isa/reach.hpp"
#include "models/types/cycle_history.hpp"
#include "models/types/observer.hpp"

namespace isovp {

struct Hazard {
  enum class Kind : std::uint8_t { issue, write_back, write_port, unwritten, form, no_return };

  Cycle cycle = 0;
  RomAddress pc = 0;
  std::string description;
  Kind kind = Kind::issue;
};

/// Stops a run at what hardware cannot see: a write-back that meets the wrong issue, a busy unit
/// or port, and the use of data that was never written.
class HazardMonitor final : public Observer {
 public:
  /// Both must outlive the monitor. The image may change between runs.
  HazardMonitor(const Machine& machine, const Image& image);

  void on_host_write(RamAddress address, const Value& value) override;
  void on_host_bytes(unsigned offset, std::span<const std::uint8_t> bytes) override;
  void on_start(RomAddress entry) override;
  Verdict on_step(const Step& step) override;
  /// It takes a block that it has seen pass word by word, if that begins as it did then.
  bool takes_block(const DecodedBlock& block, Cycle cycle) override;
  Verdict on_block(const BlockRun& run) override;
  void on_finish(Cycle cycles, Fault /*fault*/) override { finished_after_ = cycles; }

  /// Takes all memory for unwritten again, as it is to a program that was just loaded.
  void forget_memory();

  /// What stopped the latest run.
  [[nodiscard]] const std::optional<Hazard>& hazard() const { return hazard_; }

  /// Why the host could not read this output as the run finishes; empty if it can.
  [[nodiscard]] std::string unreadable(const Port& output) const;

  // The rest is for the static check, to which one monitor stands for all paths to a word.

  /// Judges a word of the ROM for all the addresses that it may use.
  Verdict on_step(const Step& step, const Reach& reach);

  /// Whether the words from cycle `now` on get the verdicts that they get from `other` from its
  /// cycle `other_now` on.
  [[nodiscard]] bool agrees(Cycle now, const HazardMonitor& other, Cycle other_now) const;

  /// Allows from now on only what `other` allows too.
  void merge(Cycle now, const HazardMonitor& other, Cycle other_now);

  /// Makes the state of cycle `from` that of cycle `to`.
  void move_in_time(Cycle from, Cycle to);

 private:
  /// Issues are remembered for this many further cycles, so that a message can say how late a
  /// write-back is.
  static constexpr unsigned extra_history = 64;

  /// The last two arise where paths meet. A buffer byte that was written counts as an element.
  enum class Content : std::uint8_t {
    unwritten,
    arriving,
    element,
    converted,
    maybe_unwritten,
    either_form
  };

  struct RamWord {
    Content content = Content::unwritten;
    Cycle readable_from = 0;
  };
  struct Operand {
    RamAddress address = idle_address;
    Content content = Content::unwritten;
  };
  struct Operands {
    Operand a;
    Operand b;
  };
  struct Issue {
    Cycle cycle = 0;
    RomAddress pc = 0;
    std::uint32_t starts = 0;
    std::uint8_t operation = 0;
    std::array<Operands, max_lanes> lanes{};
  };

  /// What a block has needed and left. Its cycles count from the block's first.
  struct BlockRecord {
    bool has_passed = false;
    std::vector<Content> inputs;
    std::vector<RamWord> outputs;
    std::vector<Cycle> unit_free_from;
    Cycle read_free_from = 0;
    Cycle write_free_from = 0;
  };

  void finish_record();
  Verdict judge(const Step& step, const Reach& reach);

  // Each throws the description of a hazard.
  void check_datapath(const Step& step, const Reach& reach);
  void check_starts(const Step& step);
  void take_ports(const Step& step);
  void note_issue(const Step& step, const Reach& reach);
  void check_write_back(const Step& step, unsigned lane, const std::optional<NumberRange>& targets);
  void check_byte_word(const Step& step, const Reach& reach);
  void require_read_port(const Step& step) const;
  void require_written(const NumberRange& address, unsigned length) const;
  [[nodiscard]] const Issue& paired_issue(const Step& step, const Result& result,
                                          RomAddress intended) const;
  [[nodiscard]] std::string explain_pairing(const Step& step, const Result& result,
                                            RomAddress intended) const;

  [[nodiscard]] Operand read(RamAddress address, Cycle cycle) const;
  static std::string_view describe(Content content);
  static std::string explain(const Operand& operand);
  static Hazard::Kind misuse_of(const Operand& operand);
  void mark_written(const NumberRange& address, unsigned length);
  void move_on(const Word& word);
  [[nodiscard]] const Issue* issue_before(Cycle now, Cycle age) const;
  static Content merged(Content a, Content b);
  static Operand merged(const Operand& a, const Operand& b);

  const Machine* machine_;
  const Image* image_;
  std::vector<RamWord> ram_;
  std::vector<Content> buffer_;
  CycleHistory<Issue> issues_;
  std::vector<Cycle> unit_free_from_;
  Cycle read_free_from_ = 0;
  Cycle write_free_from_ = 0;
  Cycle converter_reset_at_ = 0;
  Cycle finished_after_ = 0;
  unsigned cursor_ = 0;
  unsigned pointer_ = 0;
  std::optional<Hazard> hazard_;
  std::vector<BlockRecord> records_;         ///< By DecodedBlock::serial.
  const DecodedBlock* recording_ = nullptr;  ///< The block whose words are being judged.
  Cycle recording_from_ = 0;
};

}  // namespace isovp

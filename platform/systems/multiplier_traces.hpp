#pragma once

#include <memory>
#include <vector>

#include "models/cycle/cycle_multiplier.hpp"
#include "platform/systems/host_tracks.hpp"
#include "traces/trace_options.hpp"

namespace isovp {

class WaveRecorder;

/// What --trace asks of a host with a lone multiplier.
class MultiplierTraces {
 public:
  /// The machine must outlive this object.
  MultiplierTraces(const Machine& machine, const TraceOptions& options);
  ~MultiplierTraces();

  /// Null unless a waveform is wanted. The RTL writes to it itself.
  [[nodiscard]] WaveRecorder* recorder() { return recorder_.get(); }
  /// Gives any waveform the signals of the model, which must outlive this object.
  void follow(const CycleMultiplier& model);

  /// The input has proved good, so the files may replace older ones.
  void begin_run();
  void add(const Multiplication& multiplication);
  /// For the host's instructions.
  [[nodiscard]] HostTracks& tracks() { return tracks_; }
  /// Throws InputError if a file could not be written.
  void close();

 private:
  class Log;
  class Waves;

  const Machine& machine_;
  Image no_microcode_;
  std::vector<std::unique_ptr<RunTrace>> files_;
  std::vector<Log*> logs_;  ///< Among `files_`.
  HostTracks tracks_{files_};
  std::unique_ptr<WaveRecorder> recorder_;
  std::unique_ptr<Waves> waves_;
};

}  // namespace isovp

#pragma once

#include <memory>

#include "models/tlm/register_target.hpp"
#include "platform/simulation/level.hpp"
#include "platform/soc/clock.hpp"

namespace isovp {

class ModelTracer;
class WaveRecorder;

/// The accelerator at the level tlm or cycle, on `clock`.
std::unique_ptr<RegisterTarget> make_model(const Machine& machine, Level level, Clock& clock);

/// What records the cycle level; null for another level, and without a recorder.
std::unique_ptr<ModelTracer> make_tracer(Accelerator& accelerator, WaveRecorder* recorder);

}  // namespace isovp

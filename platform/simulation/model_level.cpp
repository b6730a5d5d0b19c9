#include "platform/simulation/model_level.hpp"

#include "models/cycle/cycle_accelerator.hpp"
#include "models/tlm/tlm_accelerator.hpp"
#include "platform/cosim/model_tracer.hpp"

namespace isovp {

std::unique_ptr<RegisterTarget> make_model(const Machine& machine, Level level, Clock& clock) {
  if (level == Level::tlm) {
    auto model = std::make_unique<TlmAccelerator>("accelerator", machine);
    model->clock_period(clock.period);
    return model;
  }
  auto model = std::make_unique<CycleAccelerator>("accelerator", machine);
  model->clk(clock.wave);
  return model;
}

std::unique_ptr<ModelTracer> make_tracer(Accelerator& accelerator, WaveRecorder* recorder) {
  auto* model = dynamic_cast<CycleAccelerator*>(&accelerator);
  if (model == nullptr || recorder == nullptr) return nullptr;
  return std::make_unique<ModelTracer>("tracer", *model, *recorder);
}

}  // namespace isovp

#include "platform/simulation/job_thread.hpp"

#include <utility>

namespace isovp {

JobThread::JobThread(const sc_core::sc_module_name& name, Job wind_down)
    : sc_module(name), wind_down_(std::move(wind_down)) {
  SC_THREAD(serve);
}

void JobThread::run(const Job& job) {
  job_ = &job;
  if (sc_core::sc_start_of_simulation_invoked()) job_given_.notify(sc_core::SC_ZERO_TIME);
  sc_core::sc_start();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void JobThread::serve() {
  for (;;) {
    while (job_ == nullptr) wait(job_given_);
    try {
      (*job_)();
    } catch (...) {
      failure_ = std::current_exception();
    }
    job_ = nullptr;
    wind_down_();
    sc_core::sc_pause();
  }
}

}  // namespace isovp

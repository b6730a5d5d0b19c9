#pragma once

#include <exception>
#include <functional>
#include <systemc>

namespace isovp {

/// Lets plain code run a job that waits for simulated time. No time passes between jobs.
class JobThread final : public sc_core::sc_module {
 public:
  using Job = std::function<void()>;

  /// `wind_down` follows each job, whether or not that has thrown, and may wait too.
  explicit JobThread(const sc_core::sc_module_name& name, Job wind_down = [] {});

  /// Simulates until `job` has returned. Its exceptions come out here.
  void run(const Job& job);

 private:
  SC_HAS_PROCESS(JobThread);

  void serve();

  Job wind_down_;
  const Job* job_ = nullptr;
  std::exception_ptr failure_;
  sc_core::sc_event job_given_;
};

}  // namespace isovp

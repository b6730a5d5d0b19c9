// A workload that shows on standard error how a command uses it.
#include <cstdio>

#include <fmt/format.h>

#include "platform/workloads/registry.hpp"

namespace isovp {
namespace {

class Talking final : public Workload {
  StoredImage load(const Setup& setup) override {
    return load_built_in({"talk.uc", "entry talk(x: fp) -> (y: fp) {\n print x\n y = x * x\n}"},
                         load_machine(setup.choice));
  }

  [[nodiscard]] std::vector<std::string> steps() const override { return {"talk"}; }

  PortData inputs(const Machine& /*machine*/, const Entry& step) override {
    fmt::print(stderr, "inputs of {}\n", step.name);
    return {{"x", {{Value{}}, {}}}};
  }

  void verify(const Machine& /*machine*/, const Entry& /*step*/,
              const PortData& /*outputs*/) override {}
};

const WorkloadRegistration talking_registration({"talking", make<Talking>});

}  // namespace
}  // namespace isovp

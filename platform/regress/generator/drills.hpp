#pragma once

#include "platform/regress/generator/random_choices.hpp"
#include "platform/regress/plan.hpp"

// A drill is a test that goes through the cases of one kind, where a mixed program would meet
// only a few. These are programs; host_drills.hpp has those that need little but the host.

namespace isovp {

/// Operations on solved operands, each on every unit that can do it.
Plan operand_drill(const Machine& machine, OpKind kind, RandomChoices& random);

/// Every RAM word is written by random lanes, and read through random ports, often around the
/// cycle of its write.
Plan ram_drill(const Machine& machine, RandomChoices& random);

/// Compares bytes that differ in one bit.
Plan compare_drill(const Machine& machine, RandomChoices& random);

/// Pads the sponge at each of its positions. It needs a design with one.
Plan padding_drill(const Machine& machine, RandomChoices& random);

/// Byte words with lengths up to that of the whole buffer.
Plan length_drill(const Machine& machine, RandomChoices& random);

/// A `wait` of more than 2^bits cycles, and with branches a `call_times` of an eighth as many runs.
Plan long_run(const Machine& machine, unsigned bits, RandomChoices& random);

}  // namespace isovp

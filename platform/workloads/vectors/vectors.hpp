#pragma once

#include <string>
#include <vector>

#include "platform/simulation/simulation.hpp"

namespace isovp {

/// One `op a b expected` line.
struct Vector {
  unsigned line = 0;
  std::string op;
  Value a;
  Value b;
  mpz_class expected;
};

/// The prime that the file's opening comments name; empty unless there is just one. If they name a
/// prime of SIKE, other names are ignored.
std::string prime_named_in(const Source& source);

/// Throws InputError.
std::vector<Vector> parse_vectors(const Source& source, const Machine& machine);

/// A program that does each operation and converts its result.
Image vector_program(const Machine& machine);

/// Runs one on a simulation of vector_program(). Returns what is wrong, or nothing.
std::string run_vector(Simulation& simulation, const Vector& vector);

}  // namespace isovp

#include "models/isa/field_units.hpp"

#include "models/arith/radix_arithmetic.hpp"

namespace isovp {

FieldUnits::FieldUnits(const Machine& machine)
    : arithmetic_(make_radix_arithmetic(machine.representation)) {}

void FieldUnits::compute(const Result& result, const OperandPair& real,
                         const OperandPair& imaginary, Value& out) {
  switch (result.kind) {
    case OpKind::add: arithmetic_->add(*real.a, *real.b, out); break;
    case OpKind::sub: arithmetic_->sub(*real.a, *real.b, out); break;
    case OpKind::convert: arithmetic_->convert(*real.a, out); break;
    case OpKind::select: out = real.flag ? *real.a : *real.b; break;
    case OpKind::mul:
      if (result.degree == 1) {
        arithmetic_->mul(*real.a, *real.b, out);
      } else {
        multiply_fp2(result.part, real, imaginary, out);
      }
      break;
  }
  if (operations_to_error_ == 0 || !result.is_field_operation()) return;
  if (--operations_to_error_ == 0) out.limbs[0] ^= 1;
}

void FieldUnits::multiply_fp2(unsigned part, const OperandPair& real, const OperandPair& imaginary,
                              Value& out) const {
  Value first;
  Value second;
  if (part == 0) {
    arithmetic_->mul(*real.a, *real.b, first);
    arithmetic_->mul(*imaginary.a, *imaginary.b, second);
    arithmetic_->sub(first, second, out);
  } else {
    arithmetic_->mul(*real.a, *imaginary.b, first);
    arithmetic_->mul(*imaginary.a, *real.b, second);
    arithmetic_->add(first, second, out);
  }
}

}  // namespace isovp

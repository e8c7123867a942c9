// Short idioms over the builder that many instructions share.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

enum class Signedness : uint8_t { Unsigned, Signed };

// Extends or truncates an integer.
Value resize(ir::Builder& builder, Value value, ir::Type type, Signedness signedness = Signedness::Unsigned);
Value isNonZero(ir::Builder& builder, Value integer);
Value zeroOrOne(ir::Builder& builder, Value truth, ir::Type type);
// One link in the chain of selects that a dynamic index into a vector becomes.
Value replaceIfChosen(ir::Builder& builder, Value index, uint32_t position, Value replacement, Value otherwise);
// One of the four words by which SPIR-V passes a B64 mask of lanes.
Value ballotWord(ir::Builder& builder, Value mask, uint32_t word);

// Float arithmetic for one instruction, which heeds its NoContraction.
class FloatMath {
 public:
  FloatMath(Context& context, const Instruction& in)
      : builder_(context.builder),
        flags_(context.module.marks(in.result()).has(Mark::NoContraction) ? ir::Flag::Exact : context.floatFlags) {}

  ir::Builder& builder() const { return builder_; }
  ir::Flags flags() const { return flags_; }
  // The same, but rewrites may not assume that there are no NaNs or infinities.
  FloatMath exact() const {
    FloatMath math = *this;
    math.flags_ = ir::Flag::Exact;
    return math;
  }

  // Whether NaN, infinity, the sign of zero and the flushing of denormals may be disregarded.
  bool isOrdinary() const {
    const ir::FloatMode& mode = builder_.shader().floatMode;
    return !flags_.has(ir::Flag::Exact) && !mode.keepSpecialValues && !mode.mustFlush;
  }

  Value emit(ir::Op op, Value a, Value b = {}, Value c = {}) const { return builder_.emit(op, a, b, c, flags_); }
  Value number(Value like, double number) const { return builder_.floating(builder_.typeOf(like), number); }
  Value convert(Value value, ir::Type type) const;
  // For the result of a sign operation, which by itself passes denormals on.
  Value flushIfRequired(Value value) const;

  Value negate(Value a) const { return emit(ir::Op::FNeg, a); }
  Value absolute(Value a) const { return emit(ir::Op::FAbs, a); }
  Value add(Value a, Value b) const { return emit(ir::Op::FAdd, a, b); }
  Value add(Value a, double b) const { return add(a, number(a, b)); }
  Value subtract(Value a, Value b) const { return add(a, negate(b)); }
  Value subtract(double a, Value b) const { return add(negate(b), a); }
  Value multiply(Value a, Value b) const { return emit(ir::Op::FMul, a, b); }
  Value multiply(Value a, double b) const { return multiply(a, number(a, b)); }
  Value multiplyAdd(Value a, Value b, Value c) const;
  Value divide(Value a, Value b) const { return emit(ir::Op::FDiv, a, b); }
  Value inverseSquareRoot(Value a) const;
  Value less(Value a, Value b) const { return emit(ir::Op::FLt, a, b); }
  Value less(Value a, double b) const { return less(a, number(a, b)); }
  Value select(Value condition, Value a, Value b) const { return builder_.emit(ir::Op::Select, condition, a, b); }
  Value copySign(Value magnitude, Value sign) const;
  // Of `count` values from each list.
  Value dot(const Value* a, const Value* b, uint32_t count, uint32_t strideOfA = 1) const;

 private:
  ir::Builder& builder_;
  ir::Flags flags_;
};

}  // namespace wavecc::spirv

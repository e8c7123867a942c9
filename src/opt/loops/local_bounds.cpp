#include "opt/loops/local_bounds.h"

#include <algorithm>
#include <cstdlib>

#include "opt/loops/counters.h"
#include "opt/memory/local_variables.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr int kMostTerms = 32;  // Of one offset.

// How much an offset grows, modulo 2^32, from one iteration to the next. Inner loops are taken at their start.
class Strider {
 public:
  Strider(const Function& function, const Scope& loop, Value access)
      : function_(function), loop_(loop), access_(access) {}

  std::optional<uint32_t> strideOf(Value value) {
    if (value < loop_.begin) return 0;
    const Instruction& instruction = function_[value];
    if (--budget_ < 0 || instruction.type != Type::B32) return std::nullopt;
    if (instruction.op == Op::LoopPhi) return ofPhi(value);
    if (instruction.op != Op::Add && instruction.op != Op::Shl && instruction.op != Op::Mul) return std::nullopt;

    const std::optional<uint32_t> first = strideOf(instruction.operands[0]);
    if (!first) return std::nullopt;
    if (instruction.op == Op::Add) {
      const std::optional<uint32_t> second = strideOf(instruction.operands[1]);
      return second ? std::optional(*first + *second) : std::nullopt;
    }
    const std::optional<uint64_t> factor = function_.constantOf(instruction.operands[1]);
    if (!factor) return std::nullopt;
    return instruction.op == Op::Shl ? *first << *factor % 32 : *first * uint32_t(*factor);
  }

 private:
  std::optional<uint32_t> ofPhi(Value phi) {
    Value marker = phi;
    while (function_[marker].op != Op::Loop) marker = marker - 1;
    if (!function_.scopes[function_[marker].scope()].contains(access_)) return std::nullopt;
    if (marker != loop_.begin) return strideOf(function_[phi].operands[0]);
    return stepOf(function_, phi);
  }

  const Function& function_;
  const Scope& loop_;
  Value access_;
  int budget_ = kMostTerms;
};

// How many iterations can make this access.
std::optional<uint32_t> roomFor(const Function& function, const Scope& loop, Value position) {
  const Instruction& access = function[position];
  const std::optional<uint32_t> stride = Strider(function, loop, position).strideOf(access.offset());
  const uint32_t size = function.shader->locals[localOf(function, access)].bytes;
  const uint32_t bytes = Places(function, access).bytes();
  if (stride.value_or(0) == 0 || size < bytes) return std::nullopt;
  return uint32_t((size - bytes) / std::abs(int64_t{int32_t(*stride)}) + 1);
}

// Programs do load past an array and then discard the value, as HLSL's `i < 4 ? a[i] : 0` does. So a load sets a bound
// only after this position, where nothing in the iteration can discard it any more.
Value lastChoiceIn(const Function& function, const Scope& loop) {
  Value position = loop.end - 1;
  for (; position > loop.begin; position = position - 1) {
    const Instruction& instruction = function[position];
    if (instruction.type == Type::Bool || instruction.op == Op::Select || instruction.op == Op::If ||
        instruction.op == Op::Exit)
      break;
  }
  return position;
}

}  // namespace

std::optional<TripCount> boundByLocals(const Function& function, const Scope& loop, const InnerLoops& inner) {
  std::optional<TripCount> best;
  Value lastExit;                   // The latest way out of the loop, unless an iteration may get round it.
  Value skippedUntil = loop.begin;  // Some iterations may not run what lies before this.
  Value nestedUntil = loop.begin;
  const Value lastChoice = lastChoiceIn(function, loop);
  for (const Value position : IdRange(loop.begin + 1, loop.end)) {
    const Instruction& instruction = function[position];
    if (instruction.op == Op::If || instruction.op == Op::Loop) {
      Value& until = instruction.op == Op::If ? skippedUntil : nestedUntil;
      until = std::max(until, function.scopes[instruction.scope()].end);
    } else if (instruction.op == Op::Exit) {
      const Scope& target = function.scopes[instruction.scope()];
      const std::optional<TripCount>& count = inner.fixedCount(instruction.scope());
      if (target.begin <= loop.begin) {
        lastExit = position > std::max(skippedUntil, nestedUntil) ? position : Value();
      } else if (!count || count->exit != position || count->first == 0) {
        skippedUntil = std::max(skippedUntil, target.end);
      }
    } else if (instruction.op == Op::Discard) {
      lastExit = Value();
    } else if (instruction.space == Space::Local && lastExit && position > skippedUntil &&
               (instruction.op == Op::Store || position > lastChoice)) {
      const std::optional<uint32_t> room = roomFor(function, loop, position);
      if (room && (!best || *room < best->last)) best = {lastExit, 0, *room};
    }
  }
  return best;
}

}  // namespace wavecc::opt

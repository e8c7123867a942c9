// Gives each access through a kernel's private or generic pointer the place that it reaches.
//
// A generic pointer whose space is not known is tested against the apertures, and the code branches. That needs no
// flat instructions, works at 32 bits, and leaves a local in registers even if only one branch reaches it.
#include <algorithm>

#include "ir/kernel.h"
#include "ir/rebuilder.h"
#include "opt/memory/local_variables.h"
#include "opt/memory/pointer_origins.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// A pointer that is kept in a local is known only once that local has become values. Each level takes two rounds.
constexpr unsigned kMostRounds = 8;

// In the order of ops.def, from AtomicAdd on.
constexpr Op kCombiningOperations[] = {Op::Add,  Op::And,  Op::Or,   Op::Xor,  Op::UMin, Op::UMax,
                                       Op::SMin, Op::SMax, Op::FAdd, Op::FMin, Op::FMax};
static_assert(std::size(kCombiningOperations) == unsigned(Op::AtomicFMax) - unsigned(Op::AtomicAdd) + 1);

bool needsResolving(const Function& function) {
  return function.spaces.hasAny({Space::Generic, Space::Scratch}) ||
         std::ranges::any_of(function.instructions, [](const Instruction& instruction) {
           return instruction.op == Op::LocalAddress || instruction.op == Op::ToGeneric;
         });
}

struct LocalUse {
  std::optional<Origin> addressTaken;
  bool isAccessed = false;
  bool isIndexed = false;
  bool holdsPointer = false;
  uint32_t address = 0;  // In scratch.
};

// What one round can do.
struct Survey {
  Survey(const Function& function, bool mustFinish);

  PointerOrigins origins;
  IdVector<LocalId, LocalUse> uses;
  Vector<bool> promoted;
  Spaces reachable = Space::Global;  // By a generic pointer that nothing is known of.
  bool isLast = true;
};

Survey::Survey(const Function& function, bool mustFinish)
    : origins(function), uses(function.arena(), function.shader->locals.size()), promoted(function.arena()) {
  for (const Instruction& instruction : function.instructions) {
    if (instruction.op == Op::LocalAddress) uses[LocalId(instruction.immediate)].addressTaken = instruction.origin;
    if (instruction.op == Op::ToGeneric && Space(instruction.immediate) == Space::Shared) reachable |= Space::Shared;
    LocalId local;
    if (instruction.space == Space::Local) local = LocalId(localOf(function, instruction));
    if (instruction.space == Space::Scratch || instruction.space == Space::Generic)
      local = origins.localOf(instruction.operands[origins.pointerOperand(instruction)]);
    if (!local) continue;
    uses[local].isAccessed = true;
    uses[local].isIndexed |= instruction.space == Space::Local && !function.constantOf(instruction.offset());
    uses[local].holdsPointer |= instruction.op == Op::Store && !origins.spacesOf(instruction.data()).empty();
  }
  for (const LocalId local : uses.ids()) {
    const LocalUse& use = uses[local];
    const bool escapes = use.addressTaken && origins.escapes(local);
    const bool suits = !use.isIndexed && function.shader->locals[local.index()].bytes <= kMostVariableBytes;
    promoted.push(suits && use.isAccessed && !use.addressTaken);
    if (escapes) reachable |= Space::Scratch;
    if (suits && use.holdsPointer && !escapes && !mustFinish) isLast = false;
  }
}

class Resolver : public Rebuilder {
 public:
  Resolver(const Function& function, Effort effort, const Survey& survey)
      : Rebuilder(function, effort), survey_(survey), variables_(function, builder, survey.promoted) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    if (instruction.op == Op::LocalAddress) {
      const LocalId local(instruction.immediate);
      if (survey_.isLast || !escapes(local)) return builder.word(survey_.uses[local].address);
    } else if (instruction.op == Op::ToGeneric) {
      const bool marksConstant =
          Space(instruction.immediate) == Space::Generic && builder.constantOf(instruction.operands[0]);
      if (survey_.isLast || marksConstant || isKept(survey_.origins.localOf(old))) return encode(instruction);
    } else if (variables_.holds(source[old])) {
      return variables_.perform(source[old], instruction);
    } else if (instruction.space == Space::Local) {
      if (const LocalId local(localOf(source, source[old])); survey_.isLast && escapes(local)) {
        Instruction access = withPlace(instruction, Space::Scratch, 0, instruction.offset());
        access.immediate += survey_.uses[local].address;
        return builder.emit(access);
      }
    } else if (instruction.space == Space::Scratch) {
      return accessPrivate(instruction, survey_.origins.localOf(source[old].offset()));
    } else if (instruction.space == Space::Generic) {
      return accessGeneric(source[old], instruction);
    }
    return Rebuilder::rewrite(old, instruction);
  }

  bool escapes(LocalId local) const { return survey_.uses[local].addressTaken && survey_.origins.escapes(local); }
  bool isKept(LocalId local) const { return local && !escapes(local); }

  static uint32_t apertureOf(Space space) { return space == Space::Shared ? kSharedAperture : kScratchAperture; }

  Value encode(const Instruction& cast) {
    const auto space = Space(cast.immediate);
    if (space == Space::Global || space == Space::Generic) return cast.operands[0];
    return builder.convert(Op::SignExtend, cast.type,
                           builder.emit(Op::Add, cast.operands[0], builder.word(apertureOf(space))));
  }

  Instruction withPlace(Instruction access, Space space, uint32_t base, Value offset) {
    access.space = space;
    access.operands = {builder.word(base), offset, access.data()};
    access.flags = space == Space::Shared ? access.flags & Flag::Volatile : Flags();
    return access;
  }

  // No other lane can reach the memory, so an atomic is a load and a store.
  Value accessPrivate(Instruction access, LocalId local) {
    if (isKept(local)) {
      access = withPlace(access, Space::Local, local.index(), access.offset());
    } else if (!survey_.reachable.has(Space::Scratch)) {
      return builder.undefined(access.type);  // The pointer is to no variable at all.
    }
    if (access.op == Op::Load || access.op == Op::Store) return builder.emit(access);

    Instruction part = access;
    part.op = Op::Load;
    const Value old = builder.emit(part);
    part.op = Op::Store;
    part.type = Type::Void;
    if (access.op == Op::AtomicCompareExchange) {
      const Value matches =
          builder.emit(Op::Eq, old, builder.extract(access.type, access.data(), bytesOf(access.type)));
      part.operands[2] = builder.emit(Op::Select, matches, builder.extract(access.type, access.data()), old);
    } else if (access.op != Op::AtomicExchange) {
      const Op combine = kCombiningOperations[unsigned(access.op) - unsigned(Op::AtomicAdd)];
      part.operands[2] = builder.emit(combine, old, access.data());
    }
    builder.emit(part);
    return old;
  }

  Value accessIn(Space space, Instruction access, Value pointer, LocalId local) {
    if (space == Space::Global) {
      access.space = space;
      return builder.emit(access);
    }
    const Value offset = builder.emit(Op::Add, builder.extract(Type::B32, pointer), builder.word(-apertureOf(space)));
    access = withPlace(access, space, 0, offset);
    return space == Space::Shared ? builder.emit(access) : accessPrivate(access, local);
  }

  Value accessGeneric(const Instruction& old, const Instruction& access) {
    const unsigned operand = survey_.origins.pointerOperand(old);
    const LocalId local = survey_.origins.localOf(old.operands[operand]);
    Spaces spaces = survey_.origins.spacesOf(old.operands[operand]);
    if (spaces.empty() || spaces.has(Space::Generic)) {
      if (!survey_.isLast && !isKept(local)) return builder.emit(access);
      spaces = (spaces - Space::Generic) | survey_.reachable | (local ? Space::Scratch : Spaces());
    }

    // The spaces lie in this order, and the last one that is possible needs no test.
    const Value pointer = access.operands[operand];
    const Type type = builder.typeOf(pointer);
    const Variable result = builder.declare(access.type);
    unsigned tests = 0;
    for (const auto& [space, end] : {std::pair(Space::Global, kScratchAperture),
                                     std::pair(Space::Scratch, kSharedAperture), std::pair(Space::Shared, 0U)}) {
      if (!spaces.has(space)) continue;
      spaces -= space;
      if (!spaces.empty()) {
        const Value byte =
            builder.emit(Op::Add, pointer, builder.constant(type, uint64_t(signExtend(access.immediate, 32))));
        builder.beginIf(builder.emit(Op::ULt, byte, builder.constant(type, uint64_t(signExtend(end, 32)))));
        ++tests;
      }
      const Value value = accessIn(space, access, pointer, local);
      if (access.type != Type::Void) builder.write(result, value);
      if (!spaces.empty()) builder.beginElse();
    }
    for (; tests > 0; --tests) builder.end();
    return builder.read(result);
  }

  const Survey& survey_;
  LocalVariables variables_;
};

void placeEscapedLocals(Shader& shader, Survey& survey, Effort effort, WarningSink& warnings) {
  for (const LocalId id : survey.uses.ids()) {
    LocalUse& use = survey.uses[id];
    if (!use.addressTaken || !survey.origins.escapes(id)) continue;
    const Local& local = shader.locals[id.index()];
    use.address = placeInScratch(shader, local, *use.addressTaken);
    if (effort == Effort::Simplify)
      warnings.warn(*use.addressTaken, "a private variable of " + std::to_string(local.bytes) +
                                           " bytes lives in scratch memory, as its address is needed at run time");
  }
}

}  // namespace

Function resolvePointers(const Function& function, Effort effort, WarningSink& warnings) {
  Function result = function;
  for (unsigned round = 1; needsResolving(result); ++round) {
    Survey survey(result, round == kMostRounds);
    if (survey.isLast) placeEscapedLocals(*result.shader, survey, effort, warnings);
    result = Resolver(result, effort, survey).run();
    if (survey.isLast) break;
  }
  return result;
}

}  // namespace wavecc::opt

#include "abi/graphics/pixel/quad_plan.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "ir/graphics.h"
#include "ir/image.h"
#include "opt/divergence.h"

namespace wavecc::abi {
namespace {

using namespace ir;

// What is computed early costs every lane time and registers.
constexpr unsigned kMostMoved = 24;

bool isImplicit(const Instruction& instruction) {
  return instruction.op == Op::ImageLod ||
         (usesSampler(instruction.op) && imageAccessOf(instruction).parts.has(ImageAccess::Part::Implicit));
}

// The quad operations of a subgroup are shuffles.
bool usesQuad(const Instruction& instruction) {
  return instruction.op == Op::Derivative || instruction.op == Op::Shuffle || isImplicit(instruction);
}

// Whether a lane that should have ended could hang or fault here, or change what the others get.
bool isRisky(const Instruction& instruction) {
  return instruction.op == Op::Loop || isAddressed(instruction.space) ||
         (has(instruction.op, Trait::Convergent) && instruction.op != Op::Derivative);
}

// Whether it takes an index that no range check covers, so that a lane which the source keeps away could fault.
bool mayStray(const Function& function, const Instruction& instruction, const target::Chip& chip) {
  if (isDescriptor(instruction.op)) return !function.constantOf(instruction.operands[0]);
  const Space space = instruction.space;
  const bool mayBeScalar =
      space == Space::ConstantData || (space == Space::Buffer && instruction.flags.has(Flag::ReadOnly));
  const bool escapesCheck =
      mayBeScalar && chip.has(target::Erratum::UncheckedScalarOffset) && !function.shader->robustBuffers;
  return (space == Space::PushConstant || space == Space::Scratch || space == Space::Local || escapesCheck) &&
         !function.constantOf(instruction.offset());
}

class Planner {
 public:
  Planner(const Function& function, const target::Chip& chip)
      : function_(function),
        chip_(chip),
        plan_{.moves = Vector<QuadPlan::Move>(function.arena()),
              .facts = {function.arena(), function.size()},
              .vanishes = {function.arena(), function.scopes.size()}},
        homes_(function.arena(), function.size()),
        quadUses_(function.arena()),
        strays_(function.arena()),
        loneStrays_(function.arena()) {}

  QuadPlan run() {
    survey();
    if (plan_.discards) softenDiscards();
    if (!quadUses_.empty()) {
      const opt::Divergence divergence(function_, {});
      for (const Value use : quadUses_) protect(use, divergence);
    }
    delayInputs();
    std::ranges::sort(plan_.moves, {}, [](const QuadPlan::Move& move) {
      return std::tuple(move.place, move.value, move.heldUntil, move.isClamped);
    });
    return plan_;
  }

 private:
  const Scope& scope(ScopeId id) const { return function_.scopes[id]; }

  // Such an access ends in a loop that serves some lanes at a time.
  bool mayTakeTurns(const Instruction& access) const {
    const auto varies = [&](Value descriptor) {
      return !isDescriptor(function_[descriptor].op) ||
             (function_[descriptor].flags | access.flags).has(Flag::NonUniform);
    };
    return isImplicit(access) && (varies(access.operands[0]) || varies(access.operands[1]));
  }

  void survey() {
    ScopeId open;
    bool demotes = false;
    for (const Value position : function_.values()) {
      const Instruction& instruction = function_[position];
      homes_[position] = open;
      if (instruction.op == Op::End) open = scope(open).parent;
      if (instruction.op == Op::Block || instruction.op == Op::Loop || instruction.op == Op::If)
        open = instruction.scope();
      plan_.discards |= instruction.op == Op::Discard;
      plan_.writesMemory |= hasSideEffect(instruction);
      if (isRisky(instruction))
        lastRisk_ = instruction.op == Op::Loop ? std::max(lastRisk_, scope(open).end) : std::max(lastRisk_, position);
      if (plan_.discards && mayStray(function_, instruction, chip_)) {
        strays_.push(position);
        // A buffer checks an offset that lanes do not share.
        const bool isChecked = instruction.space == Space::Buffer || instruction.space == Space::ConstantData;
        if (unsigned budget = kMostMoved; !isChecked && !isSameInQuad(position, budget)) loneStrays_.push(position);
      }
      demotes |= instruction.op == Op::Discard && Discard(instruction.immediate) == Discard::Demote;
      if (has(instruction.op, Trait::Convergent) && (plan_.lastQuadUse || demotes) &&
          function_.shader->graphics->fragment.keepsHelpers)
        plan_.lastQuadUse = position;
      if (!usesQuad(instruction)) continue;
      plan_.lastQuadUse = position;
      if (instruction.op != Op::Shuffle && (open || mayTakeTurns(instruction))) quadUses_.push(position);
    }
  }

  // The If, if the Exit is the end of "If { Discard; Exit }".
  ScopeId bareDiscard(Value exit) const {
    const ScopeId id = homes_[exit];
    const bool isBare = scope(id).kind == Op::If && scope(id).begin + 2 == exit && scope(id).end == exit + 2;
    return isBare && function_[exit - 1].op == Op::Discard && !scope(id).thenFallsThrough ? id : ScopeId();
  }

  // Whether a few instructions make it from values that all lanes of a quad share.
  bool isSameInQuad(Value value, unsigned& budget) const {
    const Instruction& instruction = function_[value];
    if (has(instruction.op, Trait::Placeless)) return true;
    if (instruction.op == Op::SystemValue)
      return !info(instruction.systemValue()).perLane || instruction.systemValue() == SystemValue::ViewIndex;
    const bool followsOperands = (has(instruction.op, Trait::Pure) && instruction.op < Op::LaneId) ||
                                 instruction.op == Op::Input || isDescriptor(instruction.op) ||
                                 (instruction.op == Op::Load && instruction.flags.has(Flag::ReadOnly));
    if (!followsOperands || budget-- == 0) return false;
    return std::ranges::all_of(function_.operands(instruction), [&](Value each) { return isSameInQuad(each, budget); });
  }

  // The end of the outermost scope around `position` but `block`, or else the position itself.
  Value leaveScopes(Value position, ScopeId block) const {
    for (ScopeId id = homes_[position]; id && id != block; id = scope(id).parent) position = scope(id).end;
    return position;
  }

  // Whether a lane that is discarded in `arm` could stray before it ends. Past the scopes around the discard, it goes
  // on only beside a living lane of its quad.
  bool straysAfter(ScopeId arm, ScopeId block) const {
    const auto hasAnyUpTo = [&](const Vector<Value>& strays, Value end) {
      const Value* next = std::ranges::upper_bound(strays, scope(arm).end);
      return next != strays.end() && *next <= end;
    };
    return hasAnyUpTo(strays_, leaveScopes(scope(arm).end, block)) ||
           (plan_.lastQuadUse && hasAnyUpTo(loneStrays_, leaveScopes(plan_.lastQuadUse, block)));
  }

  // Lanes that are discarded outside every scope end at once. Others go on as helpers, where that is harmless.
  void softenDiscards() {
    Vector<Value> exits(function_.arena());
    for (const ScopeId id : function_.scopes.ids())
      plan_.vanishes[id] = scope(id).kind == Op::Block && !scope(id).parent && scope(id).fallsThrough;
    const auto endsAtOnce = [&](Value exit, ScopeId arm) {
      return scope(arm).parent == function_[exit].scope() && !(plan_.lastQuadUse && exit < plan_.lastQuadUse);
    };
    for (const Value position : function_.values()) {
      if (function_[position].op != Op::Exit) continue;
      const ScopeId arm = bareDiscard(position);
      if (arm) exits.push(position);
      const ScopeId block = function_[position].scope();
      if (!arm || !(lastRisk_ < position || endsAtOnce(position, arm)) || straysAfter(arm, block))
        plan_.vanishes[block] = false;
    }
    for (const Value exit : exits)
      if (plan_.vanishes[function_[exit].scope()]) plan_.facts[scope(homes_[exit]).begin].isSoftDiscard = true;
    for (const Scope& each : function_.scopes)
      if (each.kind == Op::If && function_[each.begin + 1].op == Op::Discard && each.end == each.begin + 3 &&
          function_.phisAfter(each.end).empty())
        plan_.facts[each.begin].isSoftDiscard = true;
  }

  // Whether `value` can be made before `place` from at most `budget` instructions.
  bool canPrecede(Value value, Value place, unsigned& budget) const {
    if (value < place) return true;
    const Instruction& instruction = function_[value];
    const bool isFixedLoad = instruction.op == Op::Load && instruction.flags.has(Flag::ReadOnly) &&
                             (instruction.space == Space::PushConstant || instruction.space == Space::Buffer);
    const bool canMove = has(instruction.op, Trait::Pure) || instruction.op == Op::Input ||
                         instruction.op == Op::Derivative || isFixedLoad || instruction.op == Op::BufferDescriptor;
    if (!canMove || mayStray(function_, instruction, chip_) || budget-- == 0) return false;
    return std::ranges::all_of(function_.operands(instruction),
                               [&](Value operand) { return canPrecede(operand, place, budget); });
  }

  void protect(Value use, const opt::Divergence& divergence) {
    const Instruction& instruction = function_[use];
    const std::span<const Value> needed =
        instruction.op == Op::Derivative ? std::span(&use, 1) : coordinatesOf(function_, instruction);
    // The outermost divergent scope that all of it can precede.
    Value place = use, end = use;
    for (ScopeId id = homes_[use]; id; id = scope(id).parent) {
      unsigned budget = kMostMoved;
      if (!divergence.isDivergent(id) || plan_.vanishes[id]) continue;
      if (!std::ranges::all_of(needed, [&](Value value) { return canPrecede(value, scope(id).begin, budget); })) break;
      place = scope(id).begin;
      end = scope(id).end;
    }
    if (place == use && !mayTakeTurns(instruction)) return;
    const bool isHeld = instruction.op != Op::Derivative;
    plan_.facts[use].isHeld = isHeld;
    for (const Value& value : needed)
      plan_.moves.push(
          {place, value, isHeld ? end : Value(), isHeld && needsClamp(function_, instruction, value, chip_)});
  }

  // Just before the outermost scope around `use`, so that the input serves later uses too.
  Value latestPlace(Value input, Value use) const {
    for (ScopeId id = homes_[use]; id && !scope(id).contains(input); id = scope(id).parent)
      if (!plan_.vanishes[id]) use = scope(id).begin;
    return use;
  }

  void delayInputs() {
    for (const Value user : function_.values()) {
      for (const Value operand : function_.operands(function_[user])) {
        const Op made = function_[operand].op;
        const bool isOutermost = !homes_[operand] || plan_.vanishes[homes_[operand]];
        if ((made != Op::Input && made != Op::Interpolate) || !isOutermost) continue;
        if (std::exchange(plan_.facts[operand].isLate, true)) continue;
        // A phi's operands are needed inside the scope before it.
        Value use = user;
        while (function_[use].op == Op::Phi) use = use - 1;
        plan_.moves.push({latestPlace(operand, use), operand});
      }
    }
  }

  const Function& function_;
  const target::Chip& chip_;
  QuadPlan plan_;
  IdVector<Value, ScopeId> homes_;  // The innermost scope around each position. An End is inside its own.
  Vector<Value> quadUses_;          // Those that may run without their whole quad.
  Vector<Value> strays_;            // What may stray, after the first discard.
  Vector<Value> loneStrays_;        // Those where a lane may stray although its neighbours do not.
  Value lastRisk_{0};
};

}  // namespace

bool hasSideEffect(const Instruction& instruction) {
  if (isImageAccess(instruction.op)) return has(instruction.op, Trait::Effect);
  return has(instruction.op, Trait::Effect) && (instruction.space == Space::Buffer || isAddressed(instruction.space));
}

std::span<const Value> coordinatesOf(const Function& function, const Instruction& sample) {
  const ImageAccess access = imageAccessOf(sample);
  const Instruction& address = function[imageAddressOf(sample)];
  const std::span<const Value> parts = function.operands(address);
  if (address.op != Op::Collect || parts.size() != dwordsOf(address.type))
    return std::span(sample.operands).last(access.dimension == Dimension::Cube ? 0 : 1);
  const unsigned count = infoOf(access.dimension).coordinates;
  return parts.subspan(access.addressDwords() - count - access.parts.has(ImageAccess::Part::MinLod), count);
}

bool needsClamp(const Function& function, const Instruction& sample, const Value& coordinate,
                const target::Chip& chip) {
  return chip.has(target::Erratum::CubeLayerClamp) && imageAccessOf(sample).dimension == Dimension::Cube &&
         &coordinate == &coordinatesOf(function, sample).back();
}

QuadPlan planQuads(const Function& function, const target::Chip& chip) { return Planner(function, chip).run(); }

}  // namespace wavecc::abi

// The proofs of a schedule, an allocation and its moves object to wrong ones. Every other test shows that they accept
// right ones.
#include <gtest/gtest.h>

#include "backend/emit/move_check.h"
#include "backend/schedule/dependences.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

class Allocated : public testing::Test {
 protected:
  Operand at(Bank bank, uint32_t place) {
    allocation.places.push(place);
    return function.addGroup(bank, 1);
  }

  void add(Kind kind, Operand result, const std::vector<Operand>& sources, LabelId label = {},
           When when = When::Always) {
    Instruction& instruction = function.instructions.push(Instruction{.kind = kind, .when = when});
    instruction.resultCount = bool(result);
    instruction.sourceCount = sources.size();
    instruction.firstOperand = function.operands.size();
    instruction.modifiers.immediate = int32_t(label.index());
    if (result) function.operands.push(result);
    for (const Operand source : sources) function.operands.push(source);
  }
  void define(Operand value) { add(Kind::Copy, value, {Operand::constant(0)}); }
  void use(Operand value) { add(Kind::Fence, {}, {value}); }
  void edge(Kind kind, LabelId label, When when = When::Always) { add(kind, {}, {Operand()}, label, when); }
  void mark(LabelId label) { add(Kind::Label, {}, {}, label); }

  // The else side reads a value whose place the then side takes.
  void reuseOnOneSide(Bank bank) {
    const Operand early = at(bank, 3), late = at(bank, 3);
    const LabelId otherwise = function.labels.add({}), end = function.labels.add({});
    define(early);
    edge(Kind::LaneEdge, otherwise, When::InMask);
    define(late);
    use(late);
    edge(Kind::LaneEdge, end);
    edge(Kind::WaveEdge, otherwise);
    mark(otherwise);
    use(early);
    edge(Kind::Edge, end);
    mark(end);
  }

  Arena arena;
  Function function{arena, *target::findChip("gfx1030"), 64};
  Allocation allocation{.places = IdVector<Register, uint32_t>(arena)};
};

TEST_F(Allocated, TheSidesOfADivergentBranchMayShareAVgpr) {
  reuseOnOneSide(Bank::Vector);
  EXPECT_NO_THROW(validate(function, allocation));
}

TEST_F(Allocated, TheSidesOfADivergentBranchMayNotShareAnSgpr) {
  reuseOnOneSide(Bank::Scalar);
  EXPECT_THROW(validate(function, allocation), Error);
}

TEST_F(Allocated, ALoopMayNotOverwriteWhatItsNextTripReads) {
  const Operand invariant = at(Bank::Vector, 0), temporary = at(Bank::Vector, 0);
  const LabelId loop = function.labels.add({.startsLoop = true});
  define(invariant);
  edge(Kind::Edge, loop);
  mark(loop);
  use(invariant);
  define(temporary);
  use(temporary);
  EXPECT_NO_THROW(validate(function, allocation));
  edge(Kind::Edge, loop, When::SccSet);
  EXPECT_THROW(validate(function, allocation), Error);
}

TEST_F(Allocated, LivenessRefusesToListThousandsOfValuesAtThousandsOfLabels) {
  std::vector<Operand> values(5000);
  for (Operand& value : values) define(value = at(Bank::Vector, 0));
  const auto addLabels = [&](size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const LabelId label = function.labels.add({});
      edge(Kind::Edge, label);
      mark(label);
    }
    add(Kind::Fence, {}, values);
  };
  addLabels(10);
  EXPECT_EQ(Liveness(function).peak().vgprs, values.size());
  addLabels(values.size());
  EXPECT_THROW(Liveness{function}, Error);
}

TEST_F(Allocated, MovesMustGiveEachPlaceItsValueAndTouchNoOther) {
  const Code code{arena, function.chip, 64, 0, Vector<Item>(arena), isa::sgpr(20)};
  const auto checkExchange = [&](std::initializer_list<std::pair<unsigned, unsigned>> moves) {
    MoveCheck check(code, {});
    check.expect({Bank::Scalar, 0}, Location{Bank::Scalar, 1});
    check.expect({Bank::Scalar, 1}, Location{Bank::Scalar, 0});
    std::vector<Item> items;
    for (const auto& [to, from] : moves) items.push_back({makeInstruction(s_mov_b32, isa::sgpr(to), isa::sgpr(from))});
    check.check(items);
  };
  EXPECT_NO_THROW(checkExchange({{20, 0}, {0, 1}, {1, 20}}));
  EXPECT_THROW(checkExchange({{0, 1}, {1, 0}}), Error);
  EXPECT_THROW(checkExchange({{2, 0}, {0, 1}, {1, 2}}), Error);
  EXPECT_THROW(checkExchange({}), Error);
}

TEST_F(Allocated, AScheduleMayExchangeOnlyIndependentInstructions) {
  struct Step {
    isa::Opcode opcode;
    Operand result, source;
    Memory memory = Memory::None;
  };
  const auto mayExchange = [&](const Step& first, const Step& second) {
    function.instructions.clear();
    for (const Step& step : {first, second}) {
      add(Kind::Machine, step.result, {step.source});
      function.instructions.back().opcode = step.opcode;
      function.instructions.back().memory = step.memory;
    }
    const Dependences dependences(function);
    std::swap(function.instructions[0], function.instructions[1]);
    try {
      dependences.validate(function);
    } catch (const Error&) {
      return false;
    }
    return true;
  };
  const Operand a = at(Bank::Vector, 0), b = at(Bank::Vector, 1), c = at(Bank::Vector, 2);
  const Operand s = at(Bank::Scalar, 0), t = at(Bank::Scalar, 1), u = at(Bank::Scalar, 2);
  const Operand whole{0, Operand::Kind::WholeWave, 1};
  const std::pair<Step, Step> dependent[] = {
      {{v_mov_b32, whole, a}, {v_mov_b32, b, whole}},
      {{v_mov_b32, b, whole}, {v_mov_b32, whole, a}},
      {{v_mov_b32, whole, a}, {v_mov_b32, whole, b}},
      {{v_mov_b32, b, a}, {v_mov_b32, c, b}},
      {{s_mov_b32, Operand::fixed(isa::Operand::ExecLo + 1), s}, {v_mov_b32, b, a}},
      {{s_mov_b32, Operand::fixed(isa::Operand::M0), s}, {v_interp_p1_f32, b, a}},
      {{s_not_b32, t, s}, {s_cselect_b32, u, s}},
      {{ds_load_b32, b, a, Memory::Shared}, {ds_store_b32, {}, a, Memory::Shared}},
      {{s_barrier, {}, {}}, {ds_load_b32, b, a, Memory::Shared}},
  };
  for (const auto& [first, second] : dependent) EXPECT_FALSE(mayExchange(first, second)) << isa::name(first.opcode);
  EXPECT_TRUE(mayExchange({v_mov_b32, b, whole}, {v_mov_b32, c, whole}));
  EXPECT_TRUE(mayExchange({s_not_b32, t, s}, {s_not_b32, u, s}));
  EXPECT_TRUE(mayExchange({scratch_load_b32, b, a, Memory::Scratch}, {ds_store_b32, {}, a, Memory::Shared}));
}

}  // namespace
}  // namespace wavecc::backend

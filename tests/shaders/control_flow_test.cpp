// Unusual control flow, most of it in shapes that glslang never writes.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

// Runs the body twice: with %x the lane's own input, and with %x the same in every lane.
void expectBothWays(Assembly assembly, const std::function<void(Lane&, uint32_t x)>& host) {
  const std::string body = assembly.body;
  assembly.body = "%x = OpCopyObject %uint %input\n" + body;
  Shader(assembly).expect([&](Lane& lane) { host(lane, inputs[lane.id]); });
  assembly.decorations += "\nOpDecorate %groupId BuiltIn WorkgroupId";
  assembly.declarations += "\n%groupId = OpVariable %InputPointer Input";
  assembly.interface = "%groupId";
  assembly.body = R"(%groups = OpLoad %uvec3 %groupId
                     %group = OpCompositeExtract %uint %groups 0
                     %xPointer = OpAccessChain %WordPointer %inputs %u0 %group
                     %x = OpLoad %uint %xPointer
                  )" +
                  body;
  Shader(assembly).workgroup(3).groups(32).expect([&](Lane& lane) { host(lane, inputs[lane.group]); });
}

TEST(ControlFlow, ALoopOfOneBlockSwapsItsPhis) {
  expectBothWays({.body = R"(%trips = OpUMod %uint %x %u6
                             OpBranch %loop
                     %loop = OpLabel
                             %a = OpPhi %uint %x %entry %b %loop
                             %b = OpPhi %uint %u1 %entry %c %loop
                             %c = OpPhi %uint %u2 %entry %a %loop
                             %k = OpPhi %uint %u0 %entry %next %loop
                             %next = OpIAdd %uint %k %u1
                             %done = OpIEqual %bool %k %trips
                             OpLoopMerge %end %loop None
                             OpBranchConditional %done %end %loop
                      %end = OpLabel
                             PUT %a PUT %b PUT %c PUT %k PUT %next
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   const uint32_t values[] = {x, 1, 2};
                   for (uint32_t i = 0; i < 3; ++i) lane.put(values[(i + x % 6) % 3]);
                   lane.put(x % 6), lane.put(x % 6 + 1);
                 });
}

TEST(ControlFlow, BreaksAndContinuesNeedNoSelection) {
  expectBothWays({.body = R"(OpBranch %loop
                     %loop = OpLabel
                             %rest = OpPhi %uint %x %entry %shifted %continue
                             %sum = OpPhi %uint %u0 %entry %newSum %continue
                             %digit = OpBitwiseAnd %uint %rest %u7
                             %skips = OpULessThan %bool %digit %u3
                             OpLoopMerge %end %continue None
                             OpBranchConditional %skips %continue %second
                   %second = OpLabel
                             %stops = OpIEqual %bool %digit %u7
                             OpBranchConditional %stops %end %third
                    %third = OpLabel
                             %added = OpIAdd %uint %sum %digit
                             %leaves = OpUGreaterThan %bool %added %u20
                             OpBranchConditional %leaves %end %continue
                 %continue = OpLabel
                             %newSum = OpPhi %uint %sum %loop %added %third
                             %shifted = OpShiftRightLogical %uint %rest %u3
                             %more = OpINotEqual %bool %shifted %u0
                             OpBranchConditional %more %loop %end
                      %end = OpLabel
                             %why = OpPhi %uint %u100 %second %added %third %newSum %continue
                             PUT %why PUT %digit
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   uint32_t sum = 0;
                   for (;; x >>= 3) {
                     if (x % 8 >= 3) sum = x % 8 == 7 ? 100 : sum + x % 8;
                     if (sum > 20 || x < 8) break;
                   }
                   lane.put(sum), lane.put(x % 8);
                 });
}

TEST(ControlFlow, CasesFallThroughWithPhisAndLeaveTheLoop) {
  expectBothWays({.body = R"(OpBranch %loop
                     %loop = OpLabel
                             %rest = OpPhi %uint %x %entry %shifted %continue
                             %digit = OpBitwiseAnd %uint %rest %u7
                             OpLoopMerge %end %continue None
                             OpBranch %switch
                   %switch = OpLabel
                             OpSelectionMerge %merge None
                             OpSwitch %digit %default 0 %break 1 %skip 2 %merge 3 %first 6 %first 4 %last
                    %break = OpLabel
                             OpBranch %end
                     %skip = OpLabel
                             OpBranch %continue
                    %first = OpLabel
                             OpBranch %default
                  %default = OpLabel
                             %d = OpPhi %uint %u10 %switch %u20 %first
                             %even = OpIEqual %bool %digit %u6
                             OpBranchConditional %even %merge %last
                     %last = OpLabel
                             %l = OpPhi %uint %u30 %switch %d %default
                             %more = OpIAdd %uint %l %u1
                             OpBranch %merge
                    %merge = OpLabel
                             %m = OpPhi %uint %u40 %switch %d %default %more %last
                             PUT %m
                             OpBranch %continue
                 %continue = OpLabel
                             %shifted = OpShiftRightLogical %uint %rest %u3
                             OpBranch %loop
                      %end = OpLabel
                             PUT %rest
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   for (; x % 8 != 0; x >>= 3) {
                     if (x % 8 != 1) lane.put(std::array{0, 0, 40, 21, 31, 11, 20, 11}[x % 8]);
                   }
                   lane.put(x);
                 });
}

TEST(ControlFlow, AKnownSelectorPassesOverCasesThatFallThrough) {
  for (uint32_t selector = 0; selector < 5; ++selector) {
    Shader(R"(layout(constant_id = 0) const int selector = 0;
              void main() {
                switch (selector) { case 0: put(0); case 1: put(1); break; case 2: put(2); default: put(3); case 4: put(4); }
                put(id);
              })")
        .constant(0, selector)
        .expect([=](Lane& lane) {
          for (uint32_t k = selector; k <= (selector < 2 ? 1 : 4); ++k) lane.put(k);
          lane.put(lane.id);
        });
  }
}

TEST(ControlFlow, ABreakMayProveCertainOnlyAtTheEndOfItsLoop) {
  EXPECT_LIKE_HOST({
    bool stops = true;
    for (uint k = id % 3; k < 2; ++k) {
      put(k);
      if (stops) break;
      put(id);
    }
    put(7);
  });
}

TEST(ControlFlow, AConditionHoldsWhenItIsTestedAgainMuchLater) {
  EXPECT_LIKE_HOST({
    const uint word = inputs[id];
    const bool low = word < 0x70000000u;
    uint sum = low ? 1 : word;
    for (uint k = 0; k < 30; ++k) sum = (sum * sum ^ sum >> 7) + word;
    if (low) put(sum);
    if (id % 3 == 0) {
      put(id);
      if (!low) put(sum + 1);
    }
    put(word);
    put(sum < 99999999 || id > 40 ? 0 : sum);
  });
}

TEST(ControlFlow, ASwitchWithOnlyADefaultServesAsAForwardJump) {
  expectBothWays({.body = R"(OpSelectionMerge %end None
                             OpSwitch %u0 %outer
                    %outer = OpLabel
                             %low = OpULessThan %bool %x %u3000000000
                             OpSelectionMerge %after None
                             OpBranchConditional %low %inner %after
                    %inner = OpLabel
                             %lower = OpULessThan %bool %x %u1000000000
                             OpBranchConditional %lower %end %rest
                     %rest = OpLabel
                             PUT %u1
                             OpBranch %after
                    %after = OpLabel
                             PUT %u2
                             OpBranch %end
                      %end = OpLabel
                             %how = OpPhi %uint %u3 %inner %u4 %after
                             PUT %how
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   if (x < 1000000000) return lane.put(3);
                   if (x < 3000000000) lane.put(1);
                   lane.put(2), lane.put(4);
                 });
}

TEST(ControlFlow, MergesAndContinueTargetsMayBeUnreachable) {
  expectBothWays({.body = R"(%odd = OpBitwiseAnd %uint %x %u1
                             %isOdd = OpIEqual %bool %odd %u1
                             OpBranch %loop
                     %loop = OpLabel
                             OpLoopMerge %end %continue None
                             OpBranch %body
                     %body = OpLabel
                             OpSelectionMerge %never None
                             OpBranchConditional %isOdd %returns %breaks
                  %returns = OpLabel
                             PUT %u1
                             OpReturn
                   %breaks = OpLabel
                             OpBranch %end
                    %never = OpLabel
                             OpUnreachable
                 %continue = OpLabel
                             OpBranch %loop
                   %orphan = OpLabel
                             PUT %u9
                             OpReturn
                      %end = OpLabel
                             OpSelectionMerge %same None
                             OpBranchConditional %isOdd %same %same
                     %same = OpLabel
                             PUT %u2
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) { lane.put(2 - x % 2); });
}

TEST(ControlFlow, AContinueConstructHoldsALoopAndASelection) {
  expectBothWays({.body = R"(%trips = OpUMod %uint %x %u4
                             OpBranch %loop
                     %loop = OpLabel
                             %k = OpPhi %uint %u0 %entry %next %latch
                             %done = OpUGreaterThan %bool %k %trips
                             OpLoopMerge %end %continue None
                             OpBranchConditional %done %end %continue
                 %continue = OpLabel
                             %next = OpIAdd %uint %k %u1
                             %isOne = OpIEqual %bool %k %u1
                             OpSelectionMerge %latch None
                             OpBranchConditional %isOne %latch %inner
                    %inner = OpLabel
                             %j = OpPhi %uint %k %continue %nextJ %inner
                             %nextJ = OpIAdd %uint %j %u1
                             PUT %j
                             %again = OpULessThan %bool %j %trips
                             OpLoopMerge %innerEnd %inner None
                             OpBranchConditional %again %inner %innerEnd
                 %innerEnd = OpLabel
                             OpBranch %latch
                    %latch = OpLabel
                             OpBranch %loop
                      %end = OpLabel
                             PUT %k
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   for (uint32_t k = 0; k <= x % 4; ++k) {
                     for (uint32_t j = k; k != 1 && j <= x % 4; ++j) lane.put(j);
                   }
                   lane.put(x % 4 + 1);
                 });
}

TEST(ControlFlow, BlocksMayLieOutOfOrderAndPhisHoldAggregates) {
  expectBothWays(
      {.declarations = R"(%Array = OpTypeArray %uint %u2
                                     %Pair = OpTypeStruct %bool %Array
                                     %nothing = OpConstantNull %Pair
                                     %unknown = OpUndef %Pair)",
       .body = R"(%high = OpUGreaterThan %bool %x %u2000000000
                             OpSelectionMerge %end None
                             OpBranchConditional %high %then %else
                      %end = OpLabel
                             %pair = OpPhi %Pair %full %then %other %else
                             %flag = OpCompositeExtract %bool %pair 0
                             %first = OpCompositeExtract %uint %pair 1 0
                             %second = OpCompositeExtract %uint %pair 1 1
                             %chosen = OpSelect %uint %flag %first %u77
                             PUT %chosen PUT %second
                             OpReturn
                     %else = OpLabel
                             %other = OpCompositeInsert %Pair %id %nothing 1 1
                             OpBranch %end
                     %then = OpLabel
                             %array = OpCompositeConstruct %Array %x %u5
                             %half = OpCompositeInsert %Pair %array %unknown 1
                             %full = OpCompositeInsert %Pair %true %half 0
                             OpBranch %end)"},
      [](Lane& lane, uint32_t x) { lane.put(x > 2000000000 ? x : 77), lane.put(x > 2000000000 ? 5 : lane.id); });
}

TEST(ControlFlow, SwitchesTakeWideAndNarrowSelectors) {
  expectBothWays({.capabilities = "OpCapability Int64 OpCapability Int8",
                  .declarations = "%long = OpTypeInt 64 0\n%byte = OpTypeInt 8 1",
                  .body = R"(%digit = OpBitwiseAnd %uint %x %u3
                             %widened = OpUConvert %long %digit
                             %wide = OpShiftLeftLogical %long %widened %u31
                             %negated = OpSNegate %uint %digit
                             %narrow = OpSConvert %byte %negated
                             OpSelectionMerge %middle None
                             OpSwitch %wide %middle 0 %zero 0x180000000 %three
                     %zero = OpLabel
                             OpBranch %middle
                    %three = OpLabel
                             OpBranch %middle
                   %middle = OpLabel
                             %a = OpPhi %uint %u1 %entry %u2 %zero %u3 %three
                             PUT %a
                             OpSelectionMerge %end None
                             OpSwitch %narrow %end -2 %two
                      %two = OpLabel
                             PUT %u4
                             OpBranch %end
                      %end = OpLabel
                             OpReturn)"},
                 [](Lane& lane, uint32_t x) {
                   lane.put(std::array{2, 1, 1, 3}[x % 4]);
                   if (x % 4 == 2) lane.put(4);
                 });
}

TEST(ControlFlow, AVariableIsInitialisedOnEachCallAndAReturnLeavesTwoLoops) {
  expectBothWays(
      {.declarations = "%Search = OpTypeFunction %uint %uint %LocalPointer",
       .variables = "%steps = OpVariable %LocalPointer Function %u0\n%copy = OpVariable %LocalPointer Function",
       .body = R"(%goal = OpUMod %uint %x %u20
                             OpBranch %twice
                    %twice = OpLabel
                             %isFirst = OpPhi %bool %true %entry %false %twice
                             %found = OpFunctionCall %uint %search %goal %steps
                             PUT %found
                             OpLoopMerge %end %twice None
                             OpBranchConditional %isFirst %twice %end
                      %end = OpLabel
                             OpCopyMemory %copy %steps
                             %total = OpLoad %uint %copy
                             PUT %total
                             OpReturn)",
       .functions = R"(
                   %search = OpFunction %uint None %Search
                   %target = OpFunctionParameter %uint
                  %counter = OpFunctionParameter %LocalPointer
                    %start = OpLabel
                             %at = OpVariable %LocalPointer Function %u1
                             OpBranch %outer
                    %outer = OpLabel
                             OpLoopMerge %never %outerLatch None
                             OpBranch %inner
                    %inner = OpLabel
                             %here = OpLoad %uint %at
                             %there = OpIAdd %uint %here %u1
                             OpStore %at %there
                             %arrived = OpUGreaterThan %bool %here %target
                             OpLoopMerge %innerEnd %innerLatch None
                             OpBranchConditional %arrived %leave %innerLatch
                    %leave = OpLabel
                             OpReturnValue %here
               %innerLatch = OpLabel
                             %phase = OpUMod %uint %here %u3
                             %stays = OpINotEqual %bool %phase %u0
                             OpBranchConditional %stays %inner %innerEnd
                 %innerEnd = OpLabel
                             %count = OpLoad %uint %counter
                             %counted = OpIAdd %uint %count %u1
                             OpStore %counter %counted
                             OpBranch %outerLatch
               %outerLatch = OpLabel
                             OpBranch %outer
                    %never = OpLabel
                             OpUnreachable
                             OpFunctionEnd)"},
      [](Lane& lane, uint32_t x) { lane.put(x % 20 + 1), lane.put(x % 20 + 1), lane.put(x % 20 / 3 * 2); });
}

// Each copy of the code finds one more flag to be false, so one of the chain is found by the last copy.
TEST(ControlFlow, AnExitWhoseFlagProvesNeverToBeSetIsNotTaken) {
  std::string flags, exits, updates;
  for (int i = 1; i <= 8; ++i) {
    flags += fmt::format("bool stop{} = false;", i);
    exits += fmt::format("if (stop{0}) break; if (id % 2 == 0) {{ sum += inputs[{0}]; if (stop{0}) break; }}", i);
    updates.insert(0, fmt::format("if (stop{}) stop{} = sum > 3;", i - 1, i));
  }
  Shader(fmt::format(R"(void main() {{
                          bool stop0 = false; {}
                          uint sum = 0;
                          for (uint i = 0; i < inputs[0] % 2 + 2; ++i) {{ {} sum += id; {} }}
                          put(sum);
                        }})",
                     flags, exits, updates))
      .expect([](Lane& lane) {
        uint32_t step = lane.id;
        for (int i = 1; i <= 8; ++i) step += lane.id % 2 == 0 ? inputs[i] : 0;
        lane.put(step * (inputs[0] % 2 + 2));
      });
}

TEST(ControlFlow, ArmsMayMeetBeforeTheirMerge) {
  expectBothWays({.body = R"(%rest = OpUMod %uint %x %u3
                             %low = OpULessThan %bool %rest %u2
                                    OpSelectionMerge %after None
                                    OpBranchConditional %low %then %else
                             %met = OpLabel
                          %chosen = OpPhi %uint %u10 %then %u20 %else
                             %sum = OpIAdd %uint %chosen %x
                                    OpBranch %after
                            %then = OpLabel
                                    OpBranch %met
                            %else = OpLabel
                                    OpBranch %met
                           %after = OpLabel
                                    PUT %sum
                                    OpSelectionMerge %end None
                                    OpBranchConditional %low %first %second
                           %first = OpLabel
                            %none = OpIEqual %bool %rest %u0
                                    OpBranchConditional %none %end %second
                          %second = OpLabel
                           %route = OpPhi %uint %u1 %first %u2 %after
                                    OpBranch %end
                             %end = OpLabel
                          %result = OpPhi %uint %u0 %first %route %second
                                    PUT %result
                                    OpReturn)"},
                 [](Lane& lane, uint32_t x) { lane.put(x + (x % 3 < 2 ? 10 : 20)), lane.put(x % 3); });
}

}  // namespace
}  // namespace wavecc::shaders

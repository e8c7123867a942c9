#include <gtest/gtest.h>

#include <spirv/unified1/spirv.hpp11>

#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Error::Kind;

void expectError(const std::optional<Error>& error, Error::Kind kind, const std::string& cause) {
  ASSERT_TRUE(error) << cause;
  EXPECT_EQ(error->kind(), kind) << error->what();
  EXPECT_NE(std::string(error->what()).find(cause), std::string::npos) << error->what() << "\nlacks: " << cause;
}

struct Refusal {
  Text text;
  spv::Op culprit;
  std::string cause;
};

void expectRefusals(Error::Kind kind, const std::vector<Refusal>& rows) {
  for (const Refusal& row : rows) {
    const Words words = assemble(row.text);
    const std::optional<Error> error = errorOf(words);
    expectError(error, kind, row.cause);
    if (!error) continue;
    EXPECT_EQ(words.at(uint32_t(error->origin())) & spv::OpCodeMask, uint32_t(row.culprit)) << error->what();
  }
}

TEST(Diagnostics, InvalidModulesNameTheCauseAndTheInstruction) {
  const std::string test = "%test = OpIEqual %bool %x %0u\n";
  expectRefusals(
      Invalid,
      {
          {{"%y = OpFAdd %float %x %x OpReturn"}, OpFAdd, "must be a scalar or vector float"},
          {{"%y = OpIAdd %float %x %x OpReturn"}, OpIAdd, "its result must be a scalar 32-bit integer"},
          {{"%y = OpIAdd %uint %x %nothing OpReturn"}, OpIAdd, "is not defined"},
          {{"%y = OpIAdd %uint %x %y OpReturn"}, OpIAdd, "dominates"},
          {{"%y = OpBitcast %float %x OpStore %out %y OpReturn"}, OpStore, "found a scalar 32-bit float where"},
          {{"%y = OpAccessChain %wordPointer %buffer %3u OpReturn"}, OpAccessChain, "has no member 3"},
          {{"%y = OpCompositeExtract %uint %x 0 OpReturn"}, OpCompositeExtract, "the index 0 is out of range"},
          {{"%y = OpExtInst %double %glsl Log2 %one OpReturn", "%double = OpTypeFloat 64 %one = OpConstant %double 1"},
           OpExtInst,
           "Log2 takes only 16-bit and 32-bit floats"},
          {{"%y = OpFunctionCall %void %main OpReturn"}, OpFunctionCall, "cannot recurse"},
          {{"OpBranch %a %a = OpLabel OpBranch %a"}, OpLabel, "is not a loop"},
          {{"OpBranch %a %a = OpLabel %y = OpPhi %uint %x %a OpReturn"}, OpPhi, "no value for the edge"},
          {{"OpNop"}, OpLabel, "does not end in a branch"},
          {{test + R"(OpSelectionMerge %after None OpBranchConditional %test %then %after
                      %then = OpLabel %y = OpIAdd %uint %x %x OpBranch %after
                      %after = OpLabel OpStore %out %y OpReturn)"},
           OpStore,
           "dominates"},
          {{.body = "OpStore %out %x OpReturn", .decorations = "OpDecorate %buffer NonWritable"}, OpStore, "read-only"},
          {{.modes = ""}, OpEntryPoint, "no LocalSize"},
      });
}

TEST(Diagnostics, UnsupportedModulesNameTheFeatureAndTheInstruction) {
  const std::string image = R"(%image = OpTypeImage %float Rect 0 0 0 2 R32f
                               %imagePointer = OpTypePointer UniformConstant %image
                               %picture = OpVariable %imagePointer UniformConstant)";
  const std::string bound = "OpDecorate %picture Binding 1";
  EXPECT_FALSE(errorOf(assemble({.declarations = image, .decorations = bound})));
  expectRefusals(
      Unsupported,
      {
          {{"%y = OpLoad %image %picture %z = OpImageQuerySize %uint %y OpReturn", image, {}, {}, Text().modes, bound},
           OpImageQuerySize,
           "only 1D, 2D, 3D, cube and buffer images"},
          {{"%y = OpDPdx %float %x OpReturn"}, OpDPdx, "works only in a fragment shader"},
          {{"OpNop !0x0001fff0 OpReturn"}, spv::Op(0xfff0), "opcode 65520"},
          {{.capabilities = "OpCapability RayQueryKHR"}, OpCapability, "RayQueryKHR"},
          {{.capabilities = "OpCapability !5116"}, OpCapability, "BFloat16TypeKHR"},
          {{.modes = "OpExecutionMode %main RoundingModeRTZ 16 OpExecutionMode %main RoundingModeRTE 64"},
           OpExecutionMode,
           "rounding mode"},
          {{.capabilities = "OpCapability AtomicFloat16AddEXT"}, OpCapability, "AtomicFloat16AddEXT"},
          {{.modes = "OpExecutionMode %main LocalSize 32 33 1"}, OpEntryPoint, "32x33x1 is over 1024"},
          {{.declarations = "%wide = OpTypeInt 128 0"}, OpTypeInt, "128 bits"},
          {{"%y = OpCompositeExtract %uint %zeros 0 OpReturn", R"(%many = OpConstant %uint 4000000000
                %huge = OpTypeArray %uint %many %zeros = OpConstantNull %huge)"},
           OpConstantNull,
           "parts"},
      });
}

TEST(Diagnostics, BadHeadersAreRefused) {
  const Words good = assemble({});
  const auto changed = [&](size_t word, uint32_t value) {
    Words words = good;
    words[word] = value;
    return errorOf(words);
  };
  expectError(changed(0, 0x464c457f), Invalid, "magic number is 0x464c457f");
  expectError(changed(1, 0x00010700), Unsupported, "version 1.7");
  expectError(changed(3, 2), Invalid, "outside the id bound 2");
  expectError(changed(3, UINT32_MAX), Unsupported, "id bound");
  expectError(changed(5, uint32_t(OpCapability)), Invalid, "OpCapability: its word count is 0");
  expectError(errorOf(good, {.entryPoint = "blur"}), Invalid, "no entry point is named \"blur\"; the module has: main");
}

TEST(Diagnostics, EveryTruncationIsInvalid) {
  const Words whole = assemble({});
  for (size_t size = 0; size < whole.size(); ++size) {
    const std::optional<Error> error = errorOf({whole.begin(), whole.begin() + size});
    ASSERT_TRUE(error) << size;
    EXPECT_EQ(error->kind(), Invalid) << error->what();
    EXPECT_LE(size_t(error->origin()), size);
  }
  expectError(errorOf({whole.begin(), whole.end() - 1}), Invalid, "truncated before this function's OpFunctionEnd");
  expectError(errorOf({whole.begin(), whole.end() - 3}), Invalid, "OpLoad: the module is truncated");
}

// Each function calls the next `calls` times.
Words callTree(int depth, int calls) {
  Text text{"%call = OpFunctionCall %void %f0 OpReturn"};
  for (int level = 0; level <= depth; ++level) {
    text.functions += fmt::format("%f{0} = OpFunction %void None %procedure %start{0} = OpLabel\n", level);
    for (int call = 0; level < depth && call < calls; ++call)
      text.functions += fmt::format("%call{}_{} = OpFunctionCall %void %f{}\n", level, call, level + 1);
    text.functions += "OpReturn OpFunctionEnd\n";
  }
  return assemble(text);
}

Words nestedSwitches(int depth) {
  Text text{""};
  for (int level = 0; level < depth; ++level)
    text.body +=
        fmt::format("OpSelectionMerge %end{0} None OpSwitch %x %end{0} 1 %case{0} %case{0} = OpLabel\n", level);
  for (int level = depth; level-- > 0;) text.body += fmt::format("OpBranch %end{0} %end{0} = OpLabel\n", level);
  text.body += "OpReturn";
  return assemble(text);
}

std::optional<Error> errorOnSmallStack(const Words& words) {
  return onSmallStack([&] { return errorOf(words); });
}

TEST(Limits, NestingIsRefusedBeforeASmallStackRunsOut) {
  EXPECT_FALSE(errorOnSmallStack(nestedSwitches(1023)));
  expectError(errorOnSmallStack(nestedSwitches(1024)), Unsupported, "nest more than 1023 deep");
  expectError(errorOnSmallStack(callTree(1100, 1)), Unsupported, "nest more than 1023 deep");

  Text types{.declarations = "%t0 = OpTypeStruct %uint\n"};
  for (int level = 0; level < 300; ++level)
    types.declarations += fmt::format("%t{} = OpTypeStruct %t{}\n", level + 1, level);
  expectError(errorOnSmallStack(assemble(types)), Unsupported, "types nest more than 255 deep");
}

TEST(Limits, ACallTreeThatMultipliesIsRefused) { expectError(errorOf(callTree(40, 2)), Unsupported, "too large"); }

TEST(Limits, TheIdBoundAndTheModulesSizeHaveTheirs) {
  Words words = assemble({});
  words[3] = 4'194'303;
  EXPECT_FALSE(errorOf(words));
  ++words[3];
  expectError(errorOf(words), Unsupported, "id bound 4194304");
  words.resize((1 << 26) + 1);
  expectError(errorOf(words), Unsupported, "more than 67108864 words");
}

// Each structure holds the one before twice, so a walk over the last would never end.
TEST(Limits, ATypeThatDoublesIsRefusedAtOnce) {
  Text text{"%y = OpLoad %t100 %variable OpReturn", "%t0 = OpTypeStruct\n"};
  for (int level = 0; level < 100; ++level)
    text.declarations += fmt::format("%t{} = OpTypeStruct %t{} %t{}\n", level + 1, level, level);
  text.declarations += "%pointer = OpTypePointer Private %t100 %variable = OpVariable %pointer Private";
  expectError(errorOf(assemble(text)), Unsupported, "over 1048576 parts");
}

TEST(Limits, AVariableHasAtMostAMillionParts) {
  const auto errorWith = [](int words) {
    return errorOf(compile(fmt::format("shared uint s[{}]; void main() {{ d[0] = s[d[0]]; }}", words)));
  };
  EXPECT_FALSE(errorWith((1 << 20) - 1));
  expectError(errorWith(1 << 20), Unsupported, "over 1048576 parts");
}

TEST(Limits, ALongChainOfConstantsNeedsNoStack) {
  Text text{"OpStore %out %s20000 OpReturn", "%s0 = OpSpecConstant %uint 5\n"};
  for (int link = 0; link < 20000; ++link)
    text.declarations += fmt::format("%s{} = OpSpecConstantOp %uint IAdd %s{} %1u\n", link + 1, link);
  const Words words = assemble(text);
  EXPECT_FALSE(errorOnSmallStack(words));
  EXPECT_EQ(Reading(words).run({0, 0})[1], 20005U);
}

}  // namespace
}  // namespace wavecc::spirv

#include <gtest/gtest.h>

#include <spirv/unified1/spirv.hpp11>

#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;
using enum Error::Kind;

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
          {{"%y = OpCopyObject %sampler %fixed OpReturn",
            "%sampler = OpTypeSampler %fixed = OpConstantSampler %sampler Repeat 1 Nearest"},
           OpConstantSampler,
           "only a kernel"},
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

}  // namespace
}  // namespace wavecc::spirv

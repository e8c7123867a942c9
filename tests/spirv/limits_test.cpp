// Each limit of docs/spirv.md, and modules that are small but ask for much, under caps on stack, memory and time.
#include <gtest/gtest.h>

#include "frontend/translate.h"
#include "harness/caps.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum Error::Kind;

std::optional<Error> cappedErrorOf(const Words& words) {
  return harness::underCaps([&] { return errorOf(words); });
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

TEST(Limits, NestingIsRefusedBeforeASmallStackRunsOut) {
  EXPECT_FALSE(cappedErrorOf(nestedSwitches(1023)));
  expectError(cappedErrorOf(nestedSwitches(1024)), Unsupported, "nest more than 1023 deep");
  const Text calls{"%call = OpFunctionCall %void %f0 OpReturn",
                   {},
                   repeated(1100, procedure("f{0}", "%r{0} = OpFunctionCall %void %f{1}")) + procedure("f1100", "")};
  expectError(cappedErrorOf(assemble(calls)), Unsupported, "nest more than 1023 deep");

  Text types{.declarations = "%t0 = OpTypeStruct %uint\n"};
  for (int level = 0; level < 300; ++level)
    types.declarations += fmt::format("%t{} = OpTypeStruct %t{}\n", level + 1, level);
  expectError(cappedErrorOf(assemble(types)), Unsupported, "types nest more than 255 deep");
}

TEST(Limits, TheIdBoundAndTheModulesSizeHaveTheirs) {
  Words words = assemble({});
  words[3] = 4'194'303;
  EXPECT_FALSE(cappedErrorOf(words));
  ++words[3];
  expectError(cappedErrorOf(words), Unsupported, "id bound 4194304");
  words.resize((1 << 26) + 1);
  expectError(cappedErrorOf(words), Unsupported, "more than 67108864 words");
}

// Each structure holds the one before twice, so a walk over the last would never end.
TEST(Limits, ATypeThatDoublesIsRefusedAtOnce) {
  Text text{"%y = OpLoad %t100 %variable OpReturn", "%t0 = OpTypeStruct\n"};
  for (int level = 0; level < 100; ++level)
    text.declarations += fmt::format("%t{} = OpTypeStruct %t{} %t{}\n", level + 1, level, level);
  text.declarations += "%pointer = OpTypePointer Private %t100 %variable = OpVariable %pointer Private";
  expectError(cappedErrorOf(assemble(text)), Unsupported, "over 65536 parts");
}

TEST(Limits, AVariableHasAtMostAMillionParts) {
  const auto errorWith = [](int words) {
    return cappedErrorOf(compile(fmt::format("shared uint s[{}]; void main() {{ d[0] = s[d[0]]; }}", words)));
  };
  EXPECT_FALSE(errorWith((1 << 20) - 1));
  expectError(errorWith(1 << 20), Unsupported, "over 1048576 parts");
}

TEST(Limits, ALongChainOfConstantsNeedsNoStack) {
  Text text{"OpStore %out %s20000 OpReturn", "%s0 = OpSpecConstant %uint 5\n"};
  for (int link = 0; link < 20000; ++link)
    text.declarations += fmt::format("%s{} = OpSpecConstantOp %uint IAdd %s{} %1u\n", link + 1, link);
  const Words words = assemble(text);
  EXPECT_FALSE(cappedErrorOf(words));
  EXPECT_EQ(Reading(words).run({0, 0})[1], 20005U);
}

TEST(Limits, AWorkgroupHasAtMost1024Invocations) {
  const auto errorWith = [](const std::string& size) {
    return cappedErrorOf(assemble({.modes = "OpExecutionMode %main LocalSize " + size}));
  };
  EXPECT_FALSE(errorWith("16 8 8"));
  for (const char* size : {"1025 1 1", "4194304 4194304 4194304"})
    expectError(errorWith(size), Unsupported, "over 1024 invocations");
}

TEST(Limits, LargeCopiesAreRefused) {
  const auto errorWith = [](int length, int copies) {
    return cappedErrorOf(assemble({repeated(copies, "OpCopyMemory %a %b") + "OpReturn",
                                   fmt::format(R"(%length = OpConstant %uint {} %array = OpTypeArray %uint %length
                                   %pointer = OpTypePointer Workgroup %array
                                   %a = OpVariable %pointer Workgroup %b = OpVariable %pointer Workgroup)",
                                               length)}));
  };
  EXPECT_FALSE(errorWith(65535, 1));
  expectError(errorWith(65536, 1), Unsupported, "over 65536 parts, too many for a value");
  expectError(errorWith(65535, 1000), Unsupported, "over 4194304 units of work");
}

TEST(Limits, ACallTreeThatMultipliesIsRefusedWhateverItsLeavesDo) {
  const std::pair<std::string, std::string> rows[] = {
      {"", "units of work"},
      {"%copy{0} = OpCopyObject %blockPointer %buffer", "units of work"},
      {"%load{0} = OpLoad %uint %in Volatile", "units of work"},
      {"%variable{0} = OpVariable %pointer Function", "too many variables"},
  };
  for (const auto& [line, cause] : rows) {
    const Text text{
        "%call = OpFunctionCall %void %f0 OpReturn",
        "%wide = OpTypeVector %uint 4 %pointer = OpTypePointer Function %wide",
        repeated(40, procedure("f{0}", "%a{0} = OpFunctionCall %void %f{1} %b{0} = OpFunctionCall %void %f{1}")) +
            procedure("f40", repeated(100, line))};
    expectError(cappedErrorOf(assemble(text)), Unsupported, cause);
  }
}

// One case writes a thousand scalars, and each then needs a phi with an operand for every case.
TEST(Limits, VariablesTimesBranchesAreBounded) {
  const auto errorWith = [](int cases) {
    return cappedErrorOf(
        assemble({"OpSelectionMerge %after None OpSwitch %x %writer " + repeated(cases, "{0} %case{0}") +
                      repeated(cases, "%case{0} = OpLabel OpBranch %after") +
                      R"(%writer = OpLabel OpStore %variable %zeros OpBranch %after
             %after = OpLabel OpStore %other %zeros OpCopyMemory %other %variable OpReturn)",
                  R"(%length = OpConstant %uint 1000 %array = OpTypeArray %uint %length %zeros = OpConstantNull %array
            %pointer = OpTypePointer Private %array
            %variable = OpVariable %pointer Private %other = OpVariable %pointer Private)"}));
  };
  EXPECT_FALSE(errorWith(500));
  expectError(errorWith(5000), Unsupported, "too many variables cross too many branches");
}

TEST(Limits, TheDeepestConstantFitsUnderTheDeepestCall) {
  const Text text{"%call = OpFunctionCall %void %f0 OpReturn",
                  "%t0 = OpTypeFloat 64 %c0 = OpConstant %t0 1\n" +
                      repeated(255, "%t{1} = OpTypeStruct %t{0} %c{1} = OpConstantComposite %t{1} %c{0}"),
                  repeated(1022, procedure("f{0}", "%r{0} = OpFunctionCall %void %f{1}")) +
                      procedure("f1022", "%y = OpCopyObject %t255 %c255")};
  EXPECT_FALSE(cappedErrorOf(assemble(text)));
}

TEST(Limits, DecorationsAreCounted) {
  const auto errorWith = [](const std::string& decorations) {
    return cappedErrorOf(assemble({.decorations = decorations}));
  };
  const auto group = [](int count) {
    return repeated(count, "OpDecorate %group Offset 0") + "%group = OpDecorationGroup\n";
  };
  EXPECT_FALSE(errorWith(group(64)));
  expectError(errorWith(group(65)), Unsupported, "over 64 decorations");
  expectError(errorWith(group(2) + repeated(40, "OpGroupDecorate %group %group")), Unsupported, "over 64 decorations");
  expectError(errorWith(group(64) + "OpGroupMemberDecorate %group " + repeated(20000, "%block 0")), Unsupported,
              "over 1048576 decorations");
}

TEST(Limits, EmbeddedSourceHasAtMost64MiB) {
  const Text text{
      .declarations = "%source = OpExtInst %void %debug DebugSource %name %name\n" +
                      repeated(1025, "%more{0} = OpExtInst %void %debug DebugSourceContinued %piece"),
      .capabilities = R"(%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100")",
      .modes = Text().modes + fmt::format(R"( %name = OpString "a" %piece = OpString "{}")", std::string(65536, 'x'))};
  expectError(cappedErrorOf(assemble(text)), Unsupported, "the source is over 67108864 bytes");
}

TEST(Limits, ABlockHasAtMost64MiB) {
  for (const char* storage : {"Workgroup", "PushConstant"}) {
    const auto errorWith = [&](int offset) {
      return cappedErrorOf(assemble(
          {.body = "%used = OpCopyObject %pointer %v OpReturn",
           .declarations = fmt::format(
               "%far = OpTypeStruct %uint %pointer = OpTypePointer {0} %far %v = OpVariable %pointer {0}", storage),
           .decorations = fmt::format("OpDecorate %far Block OpMemberDecorate %far 0 Offset {}", offset)}));
    };
    EXPECT_FALSE(errorWith((64 << 20) - 4));
    expectError(errorWith(64 << 20), Unsupported, "more than 67108864 bytes");
  }
}

// No stride leads from one component of a built-in to the next, as it does in the rest of this block.
TEST(Limits, ADynamicIndexIntoABuiltInAmongVaryingsIsRefused) {
  const Words words = frontend::assembleSpirv(R"(
    OpCapability Geometry OpMemoryModel Logical GLSL450 OpEntryPoint Geometry %main "main" %input
    OpMemberDecorate %block 0 Location 0 OpMemberDecorate %block 1 BuiltIn SubgroupEqMask
    %void = OpTypeVoid %procedure = OpTypeFunction %void %uint = OpTypeInt 32 0 %mask = OpTypeVector %uint 4
    %0u = OpConstant %uint 0 %1u = OpConstant %uint 1 %block = OpTypeStruct %uint %mask %array = OpTypeArray %block %1u
    %pointer = OpTypePointer Input %array %word = OpTypePointer Input %uint %input = OpVariable %pointer Input
  )" + procedure("main", R"(%first = OpAccessChain %word %input %0u %0u %index = OpLoad %uint %first
                            %second = OpAccessChain %word %input %0u %1u %index %y = OpLoad %uint %second)"));
  expectError(cappedErrorOf(words), Unsupported, "cannot have a dynamic index");
}

}  // namespace
}  // namespace wavecc::spirv

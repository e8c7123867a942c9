#include <gtest/gtest.h>

#include "frontend/translate.h"
#include "ir/text.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

// The line of each store, in order.
Words linesOfStores(const Reading& reading) {
  Words lines;
  for (const ir::Instruction& store : reading.all(ir::Op::Store)) {
    lines.push_back(0);
    for (const ir::SourceLine& entry : reading.shader.lines)
      if (entry.origin <= store.origin) lines.back() = entry.line;
  }
  return lines;
}

TEST(SourceLines, InlinedCodeKeepsTheLinesOfItsFunction) {
  const std::string source = R"(#version 450
    layout(binding = 0) buffer Data { uint d[]; };
    void clear(uint i) {
      d[i] = 0;
    }
    void main() {
      clear(d[0]);
      d[1] = 2;
    })";
  const Reading reading(frontend::compileGlsl(source, {.lineInformation = true}));
  EXPECT_EQ(linesOfStores(reading), (Words{4, 8}));
  ASSERT_EQ(reading.shader.files.size(), 1);
  EXPECT_TRUE(reading.shader.files[0].text.ends_with(source));
}

TEST(SourceLines, DebugInfoGivesLinesThatEndWithTheirBlock) {
  const Reading reading(assemble({
      .body = R"(%line3 = OpExtInst %void %debug DebugLine %source %3u %3u %5u %5u OpStore %out %1u
                 %none = OpExtInst %void %debug DebugNoLine OpStore %in %2u
                 %line7 = OpExtInst %void %debug DebugLine %source %7u %7u %0u %0u OpStore %out %3u
                 OpBranch %next %next = OpLabel OpStore %in %4u OpReturn)",
      .declarations = R"(%source = OpExtInst %void %debug DebugSource %name %head
                         %more = OpExtInst %void %debug DebugSourceContinued %tail)",
      .capabilities = R"(%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100")",
      .modes = R"(OpExecutionMode %main LocalSize 1 1 1
                  %name = OpString "blur.hlsl" %head = OpString "void " %tail = OpString "main")",
  }));
  EXPECT_EQ(linesOfStores(reading), (Words{3, 0, 7, 0}));
  EXPECT_EQ(reading.shader.lines[0].column, 5);
  ASSERT_EQ(reading.shader.files.size(), 1);
  EXPECT_EQ(reading.shader.files[0].name, "blur.hlsl");
  EXPECT_EQ(reading.shader.files[0].text, "void main");
}

TEST(Module, EitherByteOrderGivesTheSameCode) {
  Words words = frontend::compileGlsl(readShaderFile("many_features.comp"));
  const std::string native = ir::print(Reading(words, {}, 32).function);
  for (uint32_t& word : words) word = __builtin_bswap32(word);
  EXPECT_EQ(ir::print(Reading(words, {}, 32).function), native);
}

TEST(Module, SpecialisationConstantsAreListedAndApplied) {
  const Words words = compile(R"(
    layout(local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 3) const int16_t kStep = int16_t(-2);
    layout(constant_id = 5) const double kScale = 1.5;
    shared uint tile[gl_WorkGroupSize.x * 3];
    void main() { tile[0] = int(kStep) * 4; d[0] = tile[0]; d[1] = uint(kScale); })");
  const Choices choices = listChoices(words);
  ASSERT_EQ(choices.entryPoints.size(), 1);
  EXPECT_EQ(choices.entryPoints[0].name, "main");
  std::string listed;
  for (const SpecializationConstant& c : choices.constants)
    if (c.id) listed += fmt::format("{} {} {}{} {:x};", c.id, c.name, "busf"[int(c.kind)], c.width, c.defaultBits);
  EXPECT_EQ(listed, "3 kStep s16 fffe;5 kScale f64 3ff8000000000000;");

  const Specialization values[] = {{0, 16}, {3, uint64_t(-3)}, {5, std::bit_cast<uint64_t>(7.0)}, {99, 1}};
  const Reading reading(words, {.specializations = values});
  EXPECT_EQ(reading.shader.workgroupSize, (std::array<uint32_t, 3>{16, 2, 1}));
  EXPECT_EQ(reading.shader.sharedBytes, 16 * 3 * 4);
  EXPECT_EQ(reading.run({0, 0}), (Words{uint32_t(-12), 7}));
}

TEST(Module, ExecutionModesSetTheSizeAndTheFloatMode) {
  const Reading reading(assemble({.modes = R"(OpExecutionModeId %main LocalSizeId %4u %3u %2u
                                              OpExecutionMode %main DenormPreserve 32
                                              OpExecutionMode %main DenormFlushToZero 16
                                              OpExecutionMode %main SignedZeroInfNanPreserve 32)"}));
  EXPECT_EQ(reading.shader.workgroupSize, (std::array<uint32_t, 3>{4, 3, 2}));
  EXPECT_TRUE(reading.shader.floatMode.keepDenormals32);
  EXPECT_FALSE(reading.shader.floatMode.keepDenormals16And64);
  EXPECT_TRUE(reading.shader.floatMode.keepSpecialValues);
}

}  // namespace
}  // namespace wavecc::spirv

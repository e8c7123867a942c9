// What a compilation gives back: diagnostics, texts, statistics and source lines.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <thread>

#include "frontend/translate.h"
#include "harness/assembler.h"
#include "harness/ir/program.h"

namespace wavecc::harness {
namespace {

using runner::Compilation;
using runner::Compiler;
using runner::Executable;
using runner::Request;
using Words = std::vector<uint32_t>;

Request requestOf(const Words& spirv) { return {.module = std::as_bytes(std::span(spirv)), .validate = true}; }

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

constexpr std::string_view kScale = R"(#version 450
layout(local_size_x_id = 3) in;
layout(constant_id = 7) const float kFactor = 2.0;
layout(binding = 0) buffer Data { float data[]; };
void main() {
  float root = sqrt(data[gl_LocalInvocationIndex]);
  data[gl_LocalInvocationIndex] = root * kFactor;
})";

// Loads `count` values that are all live at once, since the first store comes after the last load.
std::string loadHeavy(unsigned count) {
  std::string text = R"(binding 0 0 StorageBuffer
    workgroup 32 1 1
    %data = BufferDescriptor 0 binding 0
    %lane = SystemValue LocalIndex
    %at = Shl %lane, 2
  )";
  for (unsigned i = 0; i < count; ++i)
    text += fmt::format("%v{}:b32 = Load Buffer %data[%at + {}] Volatile\n", i, 128 * i);
  for (unsigned i = 0; i < count; ++i)
    text += fmt::format("%w{0} = Add %v{1}, %v{2}\nStore Buffer %data[%at + {3}], %w{0} Volatile\n", i, count - 1 - i,
                        0, 128 * i);
  return text;
}

TEST(Output, AnErrorInSpirvHasItsOffsetAndSourceLine) {
  const Words spirv = frontend::assembleSpirv(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %file = OpString "bad.comp"
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpLine %file 12 5
    %sum = OpIAdd %uint %file %file
    OpReturn
    OpFunctionEnd)");
  constexpr uint32_t kIAddOfFiveWords = 5 << 16 | 128;
  const Compilation compilation = Compiler().compile(requestOf(spirv));
  EXPECT_EQ(compilation.status, WAVECC_INVALID_INPUT);
  ASSERT_EQ(compilation.diagnostics.size(), 1U);
  EXPECT_EQ(compilation.diagnostics[0].location.text(),
            fmt::format("bad.comp:12:5, SPIR-V word {}", std::ranges::find(spirv, kIAddOfFiveWords) - spirv.begin()));
}

TEST(Output, EachTextThatCannotCompileSaysWhy) {
  const struct {
    std::string_view text;
    wavecc_status status;
    std::string_view log;
  } rows[] = {
      {"\n\n%x = Frobnicate 1", WAVECC_INVALID_INPUT, "line 3: error: "},
      {"wave 32", WAVECC_INVALID_INPUT, "is for wave32, but wave64 was asked for"},
      {"%x:b64 = Argument 0\nStore Global %x[0], 1:b32", WAVECC_INVALID_INPUT, "names an argument"},
      {"shared_bytes 65540", WAVECC_UNSUPPORTED, "65540 bytes of shared memory, but gfx1030 has 65536"},
      {"stage Kernel", WAVECC_UNSUPPORTED, "no stage of a pipeline"},
      {"stage Vertex\nAllLanes", WAVECC_INVALID_INPUT, "only the compiler may place"},
      {"Jump 0x1000", WAVECC_INVALID_INPUT, "has Jump, which only the compiler may place"},
      {"%x = PackPair 1, 2\nSendMessage %x", WAVECC_INVALID_INPUT, "has PackPair, which only the compiler may place"},
      {"stage Vertex\n%x:b64 = Argument 0\nStore Global %x[0], 1", WAVECC_INVALID_INPUT, "has Argument, which only"},
      {"stage Vertex\nOutput 0, 0, 1 at 4", WAVECC_INVALID_INPUT, "does not declare that place"},
      {"binding 32 0 StorageBuffer\n%d = BufferDescriptor 0 binding 0\nStore Buffer %d[0], 1:b32", WAVECC_UNSUPPORTED,
       "descriptor set 32"},
  };
  for (const auto& [text, status, log] : rows) {
    const Compilation compilation = Compiler().compile(requestFor(text));
    EXPECT_EQ(compilation.status, status) << text;
    EXPECT_TRUE(contains(compilation.log(), log)) << compilation.log();
  }
}

TEST(Output, SpirvMayLieAtAnyAddressButMustBeWholeWords) {
  const Words spirv = frontend::compileGlsl(kScale);
  std::vector<std::byte> shifted(1 + 4 * spirv.size());
  std::memcpy(&shifted[1], spirv.data(), 4 * spirv.size());
  Request request{.module = std::span(shifted).subspan(1)};
  EXPECT_EQ(executableOf(request).code, executableOf(requestOf(spirv)).code);
  request.module = request.module.first(83);
  const Compilation truncated = Compiler().compile(request);
  EXPECT_EQ(truncated.status, WAVECC_INVALID_INPUT);
  EXPECT_EQ(truncated.diagnostics.at(0).location.wordOffset, 20U);
}

TEST(Output, AModuleListsItsChoicesAndTakesThem) {
  const Words spirv = frontend::compileGlsl(kScale);
  const wavecc_module module{.size = sizeof module, .data = spirv.data(), .bytes = 4 * spirv.size()};
  std::string list;
  wavecc_callbacks callbacks{.size = sizeof callbacks, .user = &list};
  callbacks.summary = [](void* user, const wavecc_module_summary* summary) -> wavecc_status {
    std::string& text = *static_cast<std::string*>(user);
    for (const wavecc_entry_point* each : std::span(summary->entry_points, summary->entry_point_count))
      text += fmt::format("{} {};", each->name, each->kind == WAVECC_KIND_COMPUTE);
    for (const wavecc_constant* each : std::span(summary->constants, summary->constant_count))
      text += fmt::format("{} '{}' {} {} {:x};", each->id, each->name, each->kind == WAVECC_SCALAR_FLOAT, each->width,
                          each->default_bits);
    return WAVECC_OK;
  };
  ASSERT_EQ(wavecc_inspect(Compiler().handle(), &module, &callbacks), WAVECC_OK);
  for (const char* entry : {"main true;", "3 '' false 32 1;", "7 'kFactor' true 32 40000000;"})
    EXPECT_TRUE(contains(list, entry)) << list;

  Request request = requestOf(spirv);
  request.specialisations = {{3, 2}, {7, std::bit_cast<uint32_t>(0.5F)}};
  runner::Launch launch(executableOf(request));
  const runner::Buffer data = bindWords(launch, {}, {std::bit_cast<uint32_t>(16.0F), std::bit_cast<uint32_t>(64.0F)});
  EXPECT_EQ(launch.run({1, 1, 1}).message(), "");
  EXPECT_EQ(wordsOf(launch, data), (Words{std::bit_cast<uint32_t>(2.0F), std::bit_cast<uint32_t>(4.0F)}));
  request.entryPoint = "other";
  EXPECT_TRUE(contains(Compiler().compile(request).log(), "other"));
}

TEST(Output, SourceLinesReachTheMachineCodeAndTheTextAssemblesBack) {
  const Words spirv = frontend::compileGlsl(kScale, {.lineInformation = true});
  for (const char* name : {"gfx1030", "gfx1100"}) {
    Request request = requestOf(spirv);
    request.chip = name;
    request.waveSize = 32;
    request.specialisations = {{3, 32}};
    request.outputs = WAVECC_OUTPUT_SOURCE_MAP | WAVECC_OUTPUT_DISASSEMBLY;
    const Executable executable = executableOf(request);
    const std::string& text = executable.disassembly;
    const target::Chip& chip = *target::findChip(name);
    EXPECT_EQ(assemble(chip, 32, text), executable.code);

    // The assembler says where the square root lies.
    const std::string before = text.substr(0, text.find("v_sqrt_f32"));
    const runner::Location location = executable.locate(4 * int64_t(assemble(chip, 32, before).size()));
    EXPECT_EQ(location.line, 6U) << text;
    constexpr uint32_t kExtInst = 12;
    EXPECT_EQ(spirv.at(location.wordOffset) & 0xffff, kExtInst);
    EXPECT_TRUE(before.substr(before.rfind("; " + location.file)).starts_with("; " + location.file + ":6")) << text;
  }
}

TEST(Output, ConstantDataAssemblesBackAndIrTextIsItsOwnSource) {
  for (Request request : requestsFor("shared_bytes 4\ndata 01020304 05\n%at = LaneId\n"
                                     "%byte:b8 = Load ConstantData[%at]\n  Store Shared[0], %byte Volatile")) {
    request.outputs = WAVECC_OUTPUT_DISASSEMBLY;
    const Executable executable = executableOf(request);
    const std::string& text = executable.disassembly;
    EXPECT_EQ(assemble(*target::findChip(request.chip), request.waveSize, text), executable.code) << text;
    EXPECT_TRUE(contains(text, "; line 5: Store Shared[0], %byte Volatile\n")) << text;
  }
}

TEST(Output, StatisticsHaveTheirNamesAndOrder) {
  const std::string text = "shared_bytes 40000\n" + loadHeavy(3);
  Request request = requestFor(text);
  request.outputs = WAVECC_OUTPUT_STATISTICS;
  const Executable executable = executableOf(request);
  std::string names;
  uint32_t index = 0;
  for (const runner::Statistic& each : executable.statistics) {
    EXPECT_EQ(each.name, wavecc_statistic_name(index++));
    names += each.name + ',';
  }
  EXPECT_EQ(wavecc_statistic_name(index), nullptr);
  EXPECT_EQ(names,
            "Instructions,Code size,SGPRs,VGPRs,Spilled SGPRs,Spilled VGPRs,LDS size,Scratch size,Subgroups per SIMD,"
            "Copies,Branches,VALU,SALU,VMEM,SMEM,Wave size,Estimated cycles,Busiest unit,");
  EXPECT_EQ(executable.statistic("Code size"), executable.executableBytes);
  EXPECT_EQ(executable.statistic("LDS size"), 40960U);
  EXPECT_EQ(executable.statistic("Subgroups per SIMD"), 1U);
  EXPECT_EQ(executable.statistic("VMEM"), 6U);
  EXPECT_EQ(executable.statistic("SMEM"), 1U);
}

TEST(Output, TheTraceShowsEachPassThatRuns) {
  const std::string text = loadHeavy(1);
  for (const bool optimise : {true, false}) {
    Request request = requestFor(text);
    request.optimise = optimise;
    request.trace = true;
    request.outputs = WAVECC_OUTPUT_IR;
    const Compilation compilation = Compiler().compile(request);
    std::string passes;
    for (const runner::Trace& each : compilation.traces) passes += each.pass + (each.text.empty() ? "? " : " ");
    ASSERT_EQ(passes, optimise ? "read sink tidy unroll promote flatten trim abi merge pack lower backend "
                               : "read promote abi lower backend ");
    EXPECT_EQ(compilation.executables.at(0).ir, compilation.traces.end()[-2].text);
  }
}

TEST(Output, TimingNamesEachPassThatRuns) {
  const std::string text = loadHeavy(1);
  Request request = requestFor(text);
  request.optimise = false;
  request.validate = false;
  EXPECT_TRUE(Compiler().compile(request).passTimes.empty());
  request.timesPasses = true;
  std::string passes;
  for (const runner::PassTime& each : Compiler().compile(request).passTimes) passes += each.pass + " ";
  EXPECT_EQ(passes, "read promote abi lower select liveness allocate machine waits hazards assemble describe ");
}

TEST(Output, ASpillIsAWarningAndTheCodeStillRuns) {
  constexpr uint32_t kValues = 40;
  const std::string text = loadHeavy(kValues);
  Words data(32 * kValues);
  Words expected(data.size());
  for (uint32_t i = 0; i < data.size(); ++i) data[i] = i * i;
  for (uint32_t i = 0; i < data.size(); ++i) expected[i] = data[32 * (kValues - 1 - i / 32) + i % 32] + data[i % 32];

  for (Request request : requestsFor(text)) {
    EXPECT_EQ(Compiler().compile(request).log(), "");
    request.vgprLimit = 24;
    request.outputs = WAVECC_OUTPUT_STATISTICS;
    const Compilation compilation = Compiler().compile(request);
    ASSERT_EQ(compilation.status, WAVECC_OK) << compilation.log();
    EXPECT_EQ(compilation.diagnostics.at(0).level, WAVECC_LEVEL_PERFORMANCE);
    EXPECT_NE(compilation.diagnostics[0].location.line, 0U);
    EXPECT_TRUE(contains(compilation.log(), "spill")) << compilation.log();
    EXPECT_GT(compilation.executables.at(0).statistic("Spilled VGPRs"), 0U);

    runner::Launch launch(compilation.executables[0]);
    const runner::Buffer buffer = bindWords(launch, {}, data);
    EXPECT_EQ(launch.run({1, 1, 1}).message(), "") << nameOf(request);
    EXPECT_EQ(wordsOf(launch, buffer), expected) << nameOf(request);
  }
}

TEST(Output, FortyCompilationsOnFourThreadsGiveTheSameBytes) {
  const Words spirv = frontend::compileGlsl(R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) readonly buffer In { vec4 values[]; };
    layout(binding = 1) writeonly buffer Out { vec4 sums[]; };
    void main() {
      vec4 sum[8] = vec4[](vec4(0), vec4(1), vec4(2), vec4(3), vec4(4), vec4(5), vec4(6), vec4(7));
      for (uint row = 0; row < values.length(); row += 2048)
        for (uint i = 0; i < 32; ++i) sum[i % 8] += values[row + 64 * i + gl_LocalInvocationIndex] * sum[(i + 3) % 8].wzyx;
      for (uint i = 0; i < 8; ++i) sums[8 * gl_GlobalInvocationID.x + i] = sum[i];
    })");
  const Request request{.module = std::as_bytes(std::span(spirv)), .chip = "gfx1100", .waveSize = 32};
  const Executable expected = executableOf(request);

  const Compiler compiler;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (unsigned thread = 0; thread < 4; ++thread)
    threads.emplace_back([&, thread] {
      for (unsigned round = 0; round < 10; ++round) {
        // Another shader leaves different junk in the arena each time.
        EXPECT_EQ(compiler.compile(requestFor(loadHeavy(1 + 10 * thread + round))).status, WAVECC_OK);
        const Compilation compilation = compiler.compile(request);
        ASSERT_EQ(compilation.status, WAVECC_OK);
        EXPECT_EQ(compilation.executables[0].code, expected.code);
        EXPECT_EQ(std::memcmp(&compilation.executables[0].registers, &expected.registers, sizeof expected.registers),
                  0);
      }
    });
}

TEST(Output, TheCallersRoundingModeNeitherMattersNorChanges) {
  const Request request = requestFor("shared_bytes 4\n%sum:b32 = FAdd 1.0, 1e-10\nStore Shared[0], %sum Volatile");
  const Words expected = executableOf(request).code;
  std::fesetround(FE_UPWARD);
  const Words code = executableOf(request).code;
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(code, expected);
  EXPECT_EQ(mode, FE_UPWARD);
}

}  // namespace
}  // namespace wavecc::harness

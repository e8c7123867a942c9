// The LLVM back end through the C API.
#include <gmock/gmock.h>

#include "frontend/process.h"
#include "harness/ir/program.h"
#include "random/generator.h"
#include "random/host.h"
#include "random/trial.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace wavecc {
namespace {

using testing::HasSubstr;
using testing::Not;

// After an error, what LLVM had allocated is lost.
class LlvmError : public testing::Test {
#ifdef __SANITIZE_ADDRESS__
  __lsan::ScopedDisabler mayLeak_;
#endif
};

constexpr const char* kChips[] = {"gfx900", "gfx1030", "gfx1100"};

// Each lane fills an array in scratch memory, and reads it back in another order.
constexpr const char* kReversal = R"(
  workgroup 4
  scratch_bytes 4096
  binding 0 0 StorageBuffer
  %buffer = BufferDescriptor 0 binding 0
  %lane = SystemValue LocalIdX
  %at = Mul %lane, 4
  %seed:b32 = Load Buffer %buffer[%at]
  %near = Mul %seed, 4
  %far = Mul %seed, 400
  Store Scratch[%near], %lane Volatile
  Store Scratch[%far], %seed Volatile
  %first:b32 = Load Scratch[%near] Volatile
  %second:b32 = Load Scratch[%far] Volatile
  %scaled = Mul %second, 10
  %sum = Add %first, %scaled
  Store Buffer %buffer[%at], %sum)";

runner::Request requestFor(std::string_view text, const char* chip = "gfx1030") {
  runner::Request request = harness::requestFor(text);
  request.chip = chip;
  request.usesLlvm = true;
  return request;
}

TEST(Llvm, RunsWithTheArgumentsOfTheNativeBackEnd) {
  for (const char* chip : kChips) {
    runner::Request request = requestFor(kReversal, chip);
    runner::Executable executable = harness::executableOf(request);
    request.usesLlvm = false;
    const runner::Executable native = harness::executableOf(request);
    EXPECT_NE(executable.code, native.code);
    EXPECT_GE(executable.registers.scratch_bytes_per_wave, 64 * 4096);

    executable.arguments = native.arguments;
    runner::Launch launch(executable);
    const runner::Buffer buffer = harness::bindWords(launch, {0, 0}, {1, 9, 4, 7});
    EXPECT_EQ(launch.run({1, 1, 1}).message(), "") << chip;
    EXPECT_THAT(harness::wordsOf(launch, buffer), testing::ElementsAre(10, 91, 42, 73)) << chip;
  }
}

TEST(Llvm, TakesFiveDwordsOfAWideScalarLoad) {
  runner::Launch launch(harness::executableOf(requestFor(R"(
    binding 0 0 StorageBuffer
    %buffer = BufferDescriptor 0 binding 0
    %all:b256 = Load Buffer %buffer[4] ReadOnly
    %first:b32 = Extract %all
    %fifth:b32 = Extract %all at 16
    %sum = Add %first, %fifth
    Store Buffer %buffer[0], %sum)")));
  const runner::Buffer buffer = harness::bindWords(launch, {0, 0}, {0, 1, 2, 3, 4, 50, 6, 7, 8});
  EXPECT_EQ(launch.run({1, 1, 1}).message(), "");
  EXPECT_EQ(harness::wordsOf(launch, buffer)[0], 51);
}

TEST(Llvm, GivesItsIrOnRequest) {
  runner::Request request = requestFor(kReversal);
  EXPECT_EQ(harness::executableOf(request).llvmIr, "");
  request.outputs = WAVECC_OUTPUT_LLVM_IR | WAVECC_OUTPUT_DISASSEMBLY | WAVECC_OUTPUT_STATISTICS;
  const runner::Executable executable = harness::executableOf(request);
  EXPECT_THAT(executable.llvmIr, HasSubstr("define amdgpu_cs void @main("));
  EXPECT_THAT(executable.llvmIr, HasSubstr("@llvm.amdgcn.implicit.buffer.ptr"));
  EXPECT_THAT(executable.disassembly, HasSubstr("s_endpgm"));
  request.usesLlvm = false;
  EXPECT_EQ(harness::executableOf(request).llvmIr, "");
}

// Only IR text can ask a chip for an instruction that it lacks. LLVM calls that a fatal error.
TEST_F(LlvmError, IsOnlyADiagnostic) {
  const runner::Compilation compilation = runner::Compiler().compile(requestFor(R"(
    workgroup 64
    binding 0 0 StorageBuffer
    %buffer = BufferDescriptor 0 binding 0
    %half:b128 = Load Buffer %buffer[0]
    %matrix = Collect %half, %half
    %product = MatrixProduct %matrix, %matrix, %half at 0
    Store Buffer %buffer[0], %product)"));
  EXPECT_EQ(compilation.status, WAVECC_UNSUPPORTED);
  EXPECT_THAT(compilation.log(), HasSubstr("LLVM: Cannot select"));
  EXPECT_FALSE(harness::executableOf(requestFor(kReversal)).code.empty());
}

TEST_F(LlvmError, LeavesAsideOnlyTheRegisterLimitsThatCannotBeKept) {
  // LLVM 22 cannot allocate these products beside a scan in 32 VGPRs.
  runner::Request request = requestFor(R"(
    workgroup 64
    binding 0 0 StorageBuffer
    %buffer = BufferDescriptor 0 binding 0
    %lane = SystemValue LocalIdX
    %at = Shl %lane, 7
    %a:b256 = Load Buffer %buffer[%at]
    %b:b256 = Load Buffer %buffer[%at + 32]
    %c:b256 = Load Buffer %buffer[%at + 64]
    %first = MatrixProduct %a, %b, %c at 0
    %second = MatrixProduct %a, %c, %b at 0
    %sum = InclusiveScan Add %lane
    Store Buffer %buffer[%sum], %first
    Store Buffer %buffer[%at + 32], %second)",
                                       "gfx1100");
  request.waveSize = 32;
  request.vgprLimit = 32;
  const runner::Compilation retried = runner::Compiler().compile(request);
  EXPECT_EQ(retried.status, WAVECC_OK);
  EXPECT_THAT(retried.log(), HasSubstr("left aside"));

  request.chip = "gfx1030";  // It has no matrix instructions.
  const runner::Compilation failed = runner::Compiler().compile(request);
  EXPECT_EQ(failed.status, WAVECC_UNSUPPORTED);
  EXPECT_THAT(failed.log(), Not(HasSubstr("left aside")));
}

TEST(Llvm, AMissingOrForeignPlugInIsNamed) {
  const char* rows[][2] = {{"/nonexistent/plugin.so", "the LLVM back end is not installed"},
                           {WAVECC_LIBRARY, "is not the LLVM back end of this version"}};
  for (const auto& [path, message] : rows) {
    setenv("WAVECC_LLVM_PLUGIN", path, 1);
    const runner::Compilation compilation = runner::Compiler().compile(requestFor(kReversal));
    EXPECT_EQ(compilation.status, WAVECC_UNSUPPORTED);
    EXPECT_THAT(compilation.log(), testing::AllOf(HasSubstr(message), HasSubstr(path)));
  }
  unsetenv("WAVECC_LLVM_PLUGIN");
}

TEST(Llvm, IsNotLinkedIntoTheLibrary) {
  const frontend::Outcome outcome = frontend::runProgram({WAVECC_READELF, {"--dynamic", WAVECC_LIBRARY}});
  EXPECT_THAT(outcome.output, HasSubstr("NEEDED"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("LLVM")));
}

TEST(Llvm, RandomProgramsAgreeWithTheHost) {
  constexpr uint32_t kCount = 12;
  std::vector<random::Program> programs;
  programs.reserve(kCount);
  for (uint32_t seed = 0; seed < kCount; ++seed) programs.push_back(random::generate(seed));
  const std::vector<harness::Bytes> expected = random::runOnHost(programs);
  for (size_t i = 0; i < programs.size(); ++i) {
    const harness::Configuration configuration{
        .chip = kChips[i % 3], .waveSize = i % 3 && i % 2 ? 32U : 64U, .usesLlvm = true};
    const random::Trial trial = random::attempt(random::jobFor(programs[i]), expected[i], {&configuration, 1});
    if (trial.failure) ADD_FAILURE() << "seed " << i << ", " << configuration.name() << ": " << trial.failure->message;
  }
}

}  // namespace
}  // namespace wavecc

// How the reader of kernels stands up to large and deep programs, under caps on stack, memory and time.
#include <gmock/gmock.h>

#include "harness/caps.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum Error::Kind;
using testing::HasSubstr;

std::optional<Error> cappedErrorOf(const Words& words) {
  return harness::underCaps([&] { return errorOfKernels({words}); });
}

std::optional<Error> errorOfChain(int count, const std::string& block) {
  const Words words =
      assembleKernel({.body = fmt::format("OpBranch %b0\n{}%b{} = OpLabel\nOpBranch %end\n%end = OpLabel\nOpReturn",
                                          repeated(count,
                                                   "%b{0} = OpLabel\n%v{0} = OpLoad %uint %out Volatile\n"
                                                   "%c{0} = OpIEqual %bool %v{0} %x\n" +
                                                       block),
                                          count)});
  return cappedErrorOf(words);
}

TEST(KernelLimits, LongChainsOfBranchesNeedNoDepth) {
  const std::string arm = "OpBranchConditional %c{0} %a{0} %b{1}\n%a{0} = OpLabel\nOpStore %out %v{0}\n";
  for (const std::string& block :
       {std::string("OpBranchConditional %c{0} %end %b{1}"), arm + "OpBranch %end", arm + "OpBranch %b{1}",
        arm + "OpReturn", std::string("OpBranchConditional %c{0} %b{0} %b{1}"),
        std::string("OpBranchConditional %c{0} %b0 %b{1}")}) {
    const std::optional<Error> error = errorOfChain(3000, block);
    EXPECT_FALSE(error) << block << ": " << error->what();
  }
}

TEST(KernelLimits, NestingIsRefusedBeforeASmallStackRunsOut) {
  const auto nestedLoops = [](int depth) {
    const std::string body =
        "OpBranch %h0\n" +
        repeated(depth, "%h{0} = OpLabel\nOpBranch %h{1}\n%l{1} = OpLabel\nOpBranchConditional %c %h{0} %l{0}");
    const Words words =
        assembleKernel({.body = body + fmt::format("%h{0} = OpLabel\nOpBranch %l{0}\n%l0 = OpLabel\nOpReturn", depth)});
    return cappedErrorOf(words);
  };
  EXPECT_FALSE(nestedLoops(1000));
  EXPECT_THAT(nestedLoops(1100).value().what(), HasSubstr("nest more than 1023 deep"));

  const Words calls = assembleKernel(
      {.body = "%r = OpFunctionCall %void %f0\nOpReturn",
       .functions = repeated(1100, procedure("f{0}", "%r{0} = OpFunctionCall %void %f{1}")) + procedure("f1100", "")});
  EXPECT_THAT(cappedErrorOf(calls).value().what(), HasSubstr("nest more than 1023 deep"));
}

// Each case falls into the next, and so ends a scope that holds all the cases before it.
TEST(KernelLimits, JoinsNestNoDeeperThanTextMay) {
  const auto errorWith = [](int cases) {
    return cappedErrorOf(assembleKernel(
        {fmt::format("OpSwitch %x %b{0} {1} {2} %b{0} = OpLabel OpReturn", cases, repeated(cases, "{0} %b{0}"),
                     repeated(cases, "%b{0} = OpLabel OpStore %out %x OpBranch %b{1}"))}));
  };
  EXPECT_FALSE(errorWith(4000));
  expectError(errorWith(4200), Unsupported, "nest more than 4096 deep");
}

TEST(KernelLimits, LoopsWithSeveralEntriesAreBounded) {
  const std::string loop = R"(OpBranchConditional %c{0} %l{0} %r{0}
                              %l{0} = OpLabel OpBranch %r{0} %r{0} = OpLabel OpBranchConditional %c{0} %l{0} %b{1})";
  EXPECT_FALSE(errorOfChain(100, loop));
  expectError(errorOfChain(2000, loop), Unsupported, "too tangled");
}

TEST(KernelLimits, ACallTreeThatMultipliesIsRefusedWhateverItsLeavesDo) {
  const std::string leaves[] = {
      "", "OpSwitch %one %other " + repeated(30000, "{0} %case") + "%case = OpLabel OpReturn %other = OpLabel"};
  for (const std::string& leaf : leaves) {
    const KernelText text{
        .body = "%call = OpFunctionCall %void %f0 OpReturn",

        .functions =
            repeated(40, procedure("f{0}", "%a{0} = OpFunctionCall %void %f{1} %b{0} = OpFunctionCall %void %f{1}")) +
            procedure("f40", leaf)};
    expectError(cappedErrorOf(assembleKernel(text)), Unsupported, "over 4194304 units of work");
  }
}

TEST(KernelLimits, AProgramsKernelsShareALimit) {
  const auto errorWith = [](int kernels) {
    return cappedErrorOf(
        assembleKernel({.body = repeated(50, "%copy{0} = OpCopyLogical %twin %zeros") + "OpReturn",
                        .declarations = R"(%length = OpConstant %uint 60000 %array = OpTypeArray %uint %length
                            %twin = OpTypeArray %uint %length %zeros = OpConstantNull %array)",
                        .decorations = repeated(kernels, R"(OpEntryPoint Kernel %main "k{0}")")}));
  };
  EXPECT_FALSE(errorWith(10));
  expectError(errorWith(1000), Unsupported, "its kernels take over 67108864 units of work");
}

// Two variables of that many bytes each.
std::optional<Error> errorOfVariables(const std::string& storage, uint32_t bytes, const std::string& initializer = "") {
  const std::string variables = repeated(2, fmt::format("%v{{0}} = OpVariable %pointer {} {}", storage, initializer));
  const bool isLocal = storage == "Function";
  return cappedErrorOf(assembleKernel(
      {(isLocal ? variables : "") + repeated(2, "%use{0} = OpCopyObject %pointer %v{0}") + "OpReturn",
       fmt::format(R"(%length = OpConstant %uint {} %array = OpTypeArray %uint %length %zeros = OpConstantNull %array
                      %record = OpTypeStruct %uint %array %start = OpConstantComposite %record %one %zeros
                      %pointer = OpTypePointer {} %record {})",
                   bytes / 4 - 1, storage, isLocal ? "" : variables)}));
}

TEST(KernelLimits, TheVariablesOfEachSpaceShareALimit) {
  const struct {
    std::string storage, initializer;
    uint32_t bytes;
  } rows[] = {{"Function", "", 64 << 20},
              {"Workgroup", "", 64 << 20},
              {"UniformConstant", "", 64 << 20},
              {"CrossWorkgroup", "%start", 64 << 20},
              {"CrossWorkgroup", "", 256 << 20}};
  for (const auto& [storage, initializer, bytes] : rows) {
    SCOPED_TRACE(storage);
    EXPECT_FALSE(errorOfVariables(storage, bytes / 2, initializer));
    expectError(errorOfVariables(storage, bytes / 2 + 4, initializer), Unsupported,
                fmt::format("more than {} bytes", bytes));
  }
}

TEST(KernelLimits, NoOffsetComesFromATypeOfAGibibyte) {
  const auto errorWith = [](const std::string& indices) {
    return cappedErrorOf(assembleKernel(
        {"%whole = OpBitcast %pointer %out %part = OpPtrAccessChain %global %whole " + indices +
             " OpStore %part %x OpReturn",
         R"(%zero = OpConstant %uint 0 %length = OpConstant %uint 500000000 %array = OpTypeArray %uint %length
            %record = OpTypeStruct %array %uint %pointer = OpTypePointer CrossWorkgroup %record)"}));
  };
  EXPECT_FALSE(errorWith("%zero %zero %x"));
  for (const char* indices : {"%zero %one", "%one %zero %x"})
    expectError(errorWith(indices), Unsupported, "1073741824 bytes or more");
}

}  // namespace
}  // namespace wavecc::spirv

#include "ir/text.h"

#include <gtest/gtest.h>

#include <random>

#include "ir/verify.h"

namespace wavecc::ir {
namespace {

std::string reprint(std::string_view text, Effort effort = Effort::FoldConstants) {
  Arena arena;
  Shader shader(arena);
  const Function function = parse(text, shader, effort);
  verify(function);
  return print(function);
}

// Every kind of line, as the printer writes it.
constexpr std::string_view kEverything = R"(wave 32
workgroup 8 4 2
keep_denormals_32 true
robust_buffers true
shared_bytes 256
push_constant_bytes 16
binding 0 1 StorageBuffer
binding 2 0 UniformBuffer count 0
binding 2 1 CombinedImageSampler
local 64 align 16
data 00010203 ff

%1:b64 = Argument 1
%2:b32 = SystemValue LocalIdX
%3:b128 = BufferDescriptor %2 binding 1 NonUniform
%4:b32 = Load Buffer %3[%2 + 16] align 4 ReadOnly
Loop @loop0 Never {
  %5:b32 = LoopPhi 0, %7
  %6:bool = ULt %4, %5
  Exit @loop0 if %6
  Store Local 0[%5], 7:b16 align 2
  Barrier execution Workgroup memory Device Acquire SharedMemory
  %7:b32 = Add %5, -3
}
%8:bool = FLt %4, 0.1
If %8 {
  %9:b32 = FMul %5, 2.0 Exact
} Else {
  %10:b32 = Reduce UMax %4 cluster 4
}
%11:b32 = Phi %9, %10
Block @block2 {
  Exit @block2 if %8
  %12:b16 = Extract %11 at 2
  %13:b16 = Select %6, %12, undef
  %14:b32 = Collect %13, %12
  %15:b32 = AtomicAdd Shared[%14], %11 align 4
}
%16:b32 = Phi 0xdeadbeef, %15
Store Global %1[0 - 8], %16 align 4 Coherent
%17:b256 = ImageDescriptor 0 binding 2
%18:b128 = SamplerDescriptor 0 binding 2
%19:b32 = ImageProperty %17 Height
%20:b256 = Collect 1, %4, %4, %2, %19, undef, undef, undef
%21:b64 = ImageSample %17, %18, %20 2DArray Offset Lod components 0x9
%22:b32 = ImageAtomic %17, %2, %21 1D AtomicCompareExchange
ImageStore %17, %21, %22 2D components 0x1 Coherent
)";

TEST(Text, PrintsWhatItParsed) { EXPECT_EQ(reprint(kEverything), kEverything); }

TEST(Text, InfersTypesAndAlignments) {
  EXPECT_EQ(reprint(R"(
    // A comment.
    %half:b16 = Load Shared[2]
    %twice = FMul %half, 2   // A float, as FMul reads one.
    %wide = Collect %twice, 0x3c00:b16, 1.0
    Store Shared[8], %wide)"),
            R"(wave 64
workgroup 1 1 1

%1:b16 = Load Shared[2] align 2
%2:b16 = FMul %1, 2.0
%3:b64 = Collect %2, 15360:b16, 0x3f800000
Store Shared[8], %3 align 4
)");
}

TEST(Text, ALabelNamesTheInnermostScopeThatHasIt) {
  const auto nested = [](const std::string& inner) {
    return reprint(fmt::format(R"(
      %c = InverseBallot 5
      Block @a {{
        Block @{0} {{
          Exit @{0} if %c
          Store Shared[0], 1
        }}
        Exit @a if %c
        Store Shared[0], 2
      }})",
                               inner));
  };
  EXPECT_EQ(nested("a"), nested("b"));
}

TEST(Text, BlamesTheLineOfEachFault) {
  const struct {
    std::string_view text;
    uint32_t line;
    std::string_view message;
  } rows[] = {
      {"workgroup 64 64", 1, "a number from 1 to 16, not '64'"},
      {"wave 48", 1, "32 or 64"},
      {"launch_limit 64", 0, "only a kernel has a launch_limit"},
      {"data 1x", 1, "pairs of hexadecimal digits"},
      {"%x = Derivative 1.0 at 4", 1, "no such kind of derivative"},
      {"Block @a {\n}\nExit @a", 3, "no scope around this line is @a"},
      {"data 123", 1, "pairs of hexadecimal digits"},
      {"\n%x = Frobnicate 1", 2, "expected an operation, not 'Frobnicate'"},
      {"%x = Add 1", 1, "expected ',' before the end"},
      {"%x = Add 1, 2, 3", 1, "expected the end of the line"},
      {"%x = Add %y, 1", 1, "%y is not defined"},
      {"%x = LaneId\n%x = LaneId", 2, "%x is defined twice"},
      {"%x:b8 = Add 256, 1", 1, "'256' is no b8 constant"},
      {"%x = Load Shared[0]", 1, "needs a result type"},
      {"%x = LaneId\n%y = Add %x, 1:b64", 2, "operand 2 cannot be b64"},
      {"%x = LaneId\n%y:b16 = Extract %x at 4", 2, "outside the operand"},
      {"%x = LaneId\n%y:b16 = ZeroExtend %x", 2, "must be wider"},
      {"%x = LaneId\n%y = Reduce Sub %x", 2, "Sub cannot combine lanes"},
      {"%x = BufferDescriptor 0 binding 0", 1, "there is no binding 0"},
      {"Store Local 0[0], 1", 1, "index of a local"},
      {"Store PushConstant[0], 1", 1, "cannot be written"},
      {"Block @a {\n\n", 1, "never closed"},
      {"}", 1, "closes nothing"},
      {"Block @a {\nExit @b\n}", 2, "no scope around this line is @b"},
      {"Block @a {\nExit @a\n%x = LaneId\n}", 3, "no lane can get here"},
      {"If true {\n%x = LaneId\n}\n%y = Not %x", 4, "not set on every path"},
      {"Block @a {\nExit @a if false\n%x = LaneId\n}\n%y = Phi %x, %x", 5, "not set on every path"},
      {"If true {\n}\n%y = Phi 1, 2, 3", 3, "3 operands for 2 ways in"},
      {"%y = Phi 1, 2", 1, "must follow the end of a scope"},
      {"Loop @a {\n%i = LoopPhi 0, %next\nExit @a if false\n}\n%next = Add %i, 1", 2, "not set on every path"},
      {"stage Fragment\noutput 0 Float 32\nIf true {\nOutput 0, 0, 1\n}", 4, "outside every scope"},
      {"stage Geometry\ngeometry Points Points 1 1\noutput 0 Float 32\nIf true {\nOutput 0, 0, 1\n}\nEmitVertex", 6,
       "between an Output and its EmitVertex"},
      {"stage Vertex\noutput 0 Float 32 indexed\n%i = LaneId\nOutput 0, %i, 1", 4, "takes no offset in this stage"},
      {"stage Fragment\ninput 0 Float 32 Flat indexed\n%x:b32 = Input 0, 4", 3, "takes no offset in this stage"},
  };
  for (const auto& [text, line, message] : rows) {
    try {
      reprint(text);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), Error::Kind::Invalid) << text;
      EXPECT_EQ(uint32_t(error.origin()), line) << text;
      EXPECT_NE(std::string_view(error.what()).find(message), std::string_view::npos) << error.what();
    }
  }
}

TEST(Text, RefusesImageAccessesThatNoInstructionCouldMake) {
  const std::string start =
      "binding 0 0 CombinedImageSampler\n%i = ImageDescriptor 0 binding 0\n%s = SamplerDescriptor 0 binding 0\n";
  const std::pair<std::string_view, std::string_view> rows[] = {
      {"%x = BufferDescriptor 0 binding 0", "of another kind"},
      {"%x:b32 = ImageLoad %i, 0 Buffer components 1", "does not suit the dimension"},
      {"%x:b32 = ImageLoad %i, 0 2D components 1", "wrong width"},
      {"%x:b32 = ImageLoad %i, 0 1D components 3", "do not suit the data"},
      {"%x:b32 = ImageLoad %i, 0:b64 1D Offset components 1", "these parts"},
      {"%x:b32 = ImageSample %i, %s, 0 Multisampled components 1", "in this dimension"},
      {"%x = ImageAtomic %i, 0, 1 1D Add", "no such operation"},
      {"ImageStore %i, 0, 1 1D components 2", "the first ones"},
  };
  for (const auto& [line, message] : rows) {
    try {
      ADD_FAILURE() << reprint(start + std::string(line));
    } catch (const Error& error) {
      EXPECT_NE(std::string_view(error.what()).find(message), std::string_view::npos) << error.what();
    }
  }
}

TEST(Text, DamagedTextIsRejectedOrWellFormed) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  unsigned accepted = 0;
  for (unsigned round = 0; round < 5000; ++round) {
    std::string text(kEverything);
    const std::string piece = text.substr(random() % text.size(), random() % 4);
    text.replace(random() % text.size(), random() % 4, piece);
    try {
      reprint(text, Effort(round % 2));
      ++accepted;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), Error::Kind::Invalid) << error.what() << " in\n" << text;
    }
  }
  EXPECT_GT(accepted, 100U);
}

}  // namespace
}  // namespace wavecc::ir

// What the reader of kernels refuses, and how it stands up to large and deep functions.
#include <gmock/gmock.h>

#include "frontend/translate.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum Error::Kind;
using testing::HasSubstr;

struct KernelText {
  std::string body = "OpReturn";  // It has %out, %x and the Boolean %c.
  std::string declarations;
  std::string decorations;
  std::string functions;
  std::string name = "k";
  std::string addressing = "Physical64";
};

Words assembleKernel(const KernelText& text) {
  return frontend::assembleSpirv(fmt::format(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpMemoryModel {} OpenCL
    OpEntryPoint Kernel %main "{}"
    {}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %global = OpTypePointer CrossWorkgroup %uint
    %procedure = OpTypeFunction %void
    %signature = OpTypeFunction %void %global
    {}
    %main = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %entry = OpLabel
    %x = OpLoad %uint %out
    %c = OpIEqual %bool %x %one
    {}
    OpFunctionEnd
    {})",
                                             text.addressing, text.name, text.decorations, text.declarations, text.body,
                                             text.functions));
}

std::string procedure(const std::string& name, const std::string& body) {
  return fmt::format("%{0} = OpFunction %void None %procedure\n%{0}Entry = OpLabel\n{1}\nOpReturn\nOpFunctionEnd\n",
                     name, body);
}

TEST(Kernels, BadProgramsAreNamed) {
  const KernelText exporter{.decorations = R"(OpDecorate %f LinkageAttributes "twice" Export)",
                            .functions = procedure("f", "")};
  KernelText secondExporter = exporter;
  secondExporter.name = "other";
  const KernelText importer{.body = "%r = OpFunctionCall %void %f\nOpReturn",
                            .decorations = R"(OpDecorate %f LinkageAttributes "wanted" Import)",
                            .functions = "%f = OpFunction %void None %procedure\nOpFunctionEnd"};
  const KernelText recursive{
      .decorations = R"(OpDecorate %f LinkageAttributes "wanted" Export)",
      .functions = procedure("f", "%r = OpFunctionCall %void %g") + procedure("g", "%s = OpFunctionCall %void %f"),
      .name = "other"};
  const struct {
    std::vector<KernelText> modules;
    Error::Kind kind;
    const char* message;
  } rows[] = {
      {{importer}, Invalid, "no module defines the function 'wanted'"},
      {{importer, recursive}, Invalid, "'wanted' calls itself, and OpenCL does not allow recursion"},
      {{exporter, secondExporter}, Invalid, "module 2: the symbol 'twice' is defined twice; module 1 has it too"},
      {{{}, {}}, Invalid, "the symbol 'k' is defined twice"},
      {{{}, {.name = "other", .addressing = "Physical32"}}, Invalid, "module 2: its pointers have 32 bits"},
      {{{.body = "%three = OpUndef %uint3\n%four = OpBitcast %uint4 %three\nOpReturn",
         .declarations = "%uint3 = OpTypeVector %uint 3\n%uint4 = OpTypeVector %uint 4"}},
       Invalid,
       "differ in size"},
      {{{.addressing = "Logical"}}, Invalid, "must have physical addresses"},
      {{{.body = "OpStore %v %x\nOpReturn",
         .declarations = "%v = OpVariable %global CrossWorkgroup",
         .decorations = R"(OpDecorate %v LinkageAttributes "absent" Import)"}},
       Invalid,
       "no module defines the variable 'absent'"},
      {{{.body = "OpStore %out %nowhere\nOpReturn"}}, Invalid, "is not defined"},
      {{{.body = "OpBranchConditional %c %a %b\n%a = OpLabel\n%y = OpIAdd %uint %x %x\nOpBranch %b\n"
                 "%b = OpLabel\nOpStore %out %y\nOpReturn"}},
       Invalid,
       "dominates this use"},
      {{{.body = "%y = OpUConvert %odd %x\nOpReturn", .declarations = "%odd = OpTypeInt 24 0"}},
       Unsupported,
       "a width of 24 bits is not supported"},
      {{{.body = "%y = OpGroupIAdd %uint %workgroup Reduce %x\nOpReturn",
         .declarations = "%workgroup = OpConstant %uint 2"}},
       Unsupported,
       "only the scope Subgroup"},
      {{{.body = "OpStore %out %a\nOpReturn",
         .declarations = "%a = OpSpecConstantOp %uint IAdd %b %one\n%b = OpSpecConstantOp %uint IAdd %a %one"}},
       Unsupported,
       "nest more than"},
  };
  for (const auto& row : rows) {
    std::vector<Words> modules;
    modules.reserve(row.modules.size());
    for (const KernelText& text : row.modules) modules.push_back(assembleKernel(text));
    const std::optional<Error> error = onSmallStack([&] { return errorOfKernels(modules); });
    ASSERT_TRUE(error) << row.message;
    EXPECT_THAT(error->what(), HasSubstr(row.message));
    EXPECT_EQ(error->kind(), row.kind) << row.message;
  }
}

// `block` is a pattern of its own number and the next.
std::string repeated(int count, const std::string& block) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(block), i, i + 1) + "\n";
  return text;
}

std::optional<Error> errorOfChain(int count, const std::string& block) {
  const Words words =
      assembleKernel({.body = fmt::format("OpBranch %b0\n{}%b{} = OpLabel\nOpBranch %end\n%end = OpLabel\nOpReturn",
                                          repeated(count,
                                                   "%b{0} = OpLabel\n%v{0} = OpLoad %uint %out Volatile\n"
                                                   "%c{0} = OpIEqual %bool %v{0} %x\n" +
                                                       block),
                                          count)});
  return onSmallStack([&] { return errorOfKernels({words}); });
}

TEST(Kernels, LongChainsOfBranchesNeedNoDepth) {
  const std::string arm = "OpBranchConditional %c{0} %a{0} %b{1}\n%a{0} = OpLabel\nOpStore %out %v{0}\n";
  for (const std::string& block :
       {std::string("OpBranchConditional %c{0} %end %b{1}"), arm + "OpBranch %end", arm + "OpBranch %b{1}",
        arm + "OpReturn", std::string("OpBranchConditional %c{0} %b{0} %b{1}"),
        std::string("OpBranchConditional %c{0} %b0 %b{1}")}) {
    const std::optional<Error> error = errorOfChain(3000, block);
    EXPECT_FALSE(error) << block << ": " << error->what();
  }
}

TEST(Kernels, NestingIsRefusedBeforeASmallStackRunsOut) {
  const auto nestedLoops = [](int depth) {
    const std::string body =
        "OpBranch %h0\n" +
        repeated(depth, "%h{0} = OpLabel\nOpBranch %h{1}\n%l{1} = OpLabel\nOpBranchConditional %c %h{0} %l{0}");
    const Words words =
        assembleKernel({.body = body + fmt::format("%h{0} = OpLabel\nOpBranch %l{0}\n%l0 = OpLabel\nOpReturn", depth)});
    return onSmallStack([&] { return errorOfKernels({words}); });
  };
  EXPECT_FALSE(nestedLoops(1000));
  EXPECT_THAT(nestedLoops(1100).value().what(), HasSubstr("nest more than 1023 deep"));

  const Words calls = assembleKernel(
      {.body = "%r = OpFunctionCall %void %f0\nOpReturn",
       .functions = repeated(1100, procedure("f{0}", "%r{0} = OpFunctionCall %void %f{1}")) + procedure("f1100", "")});
  EXPECT_THAT(onSmallStack([&] { return errorOfKernels({calls}); }).value().what(),
              HasSubstr("nest more than 1023 deep"));
}

}  // namespace
}  // namespace wavecc::spirv

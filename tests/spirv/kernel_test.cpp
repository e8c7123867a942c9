// What the reader of kernels refuses.
#include <gmock/gmock.h>

#include "harness/caps.h"
#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

using enum Error::Kind;
using testing::HasSubstr;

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
  const std::string image = "%image = OpTypeImage %uint 1D 0 0 0 0 Unknown %picture = OpUndef %image\n";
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
      {{{.body = "%v = OpVariable %private Function\n%r = OpFunctionCall %void %f\nOpReturn",
         .declarations = "%private = OpTypePointer Function %uint\n%wide = OpTypeVector %uint 16",
         .functions = procedure("f", "%y = OpLoad %wide %v")}},
       Invalid,
       "a variable of another function"},
      {{{.body = "%y = OpExtInst %float %glsl Distance %u %u\nOpReturn",
         .declarations = R"(%glsl = OpExtInstImport "GLSL.std.450" %float = OpTypeFloat 32
                            %wide = OpTypeVector %float 16 %u = OpConstantNull %wide)"}},
       Unsupported,
       "a kernel cannot use GLSL.std.450"},
      {{{.body = "%y = OpImageSparseRead %sparse %picture %x\nOpReturn",
         .declarations = image + "%sparse = OpTypeStruct %uint %uint"}},
       Unsupported,
       "OpImageSparseRead is not supported"},
      {{{.body = "%y = OpImageRead %uint %picture %x Lod %nothing\nOpReturn",
         .declarations = image + "%empty = OpTypeStruct %nothing = OpUndef %empty"}},
       Unsupported,
       "no levels of detail"},
      {{{.body = "OpStore %out %a\nOpReturn",
         .declarations = "%a = OpSpecConstantOp %uint IAdd %b %one\n%b = OpSpecConstantOp %uint IAdd %a %one"}},
       Unsupported,
       "nest more than"},
  };
  for (const auto& row : rows) {
    std::vector<Words> modules;
    modules.reserve(row.modules.size());
    for (const KernelText& text : row.modules) modules.push_back(assembleKernel(text));
    const std::optional<Error> error = harness::underCaps([&] { return errorOfKernels(modules); });
    ASSERT_TRUE(error) << row.message;
    EXPECT_THAT(error->what(), HasSubstr(row.message));
    EXPECT_EQ(error->kind(), row.kind) << row.message;
  }
}

}  // namespace
}  // namespace wavecc::spirv

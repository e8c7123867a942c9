#include "frontend/opencl.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "frontend/process.h"
#include "harness/scratch_folder.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string bytesOf(const OpenClModule& module) {
  return {reinterpret_cast<const char*>(module.words.data()), 4 * module.words.size()};
}

TEST(OpenClOptions, AreSplitAndChecked) {
  const BuildOptions options =
      parseBuildOptions(R"( -D A=1 -DB="x y" -I "my folder" -DS=\"s\" -cl-opt-disable -cl-fast-relaxed-math -g)");
  EXPECT_THAT(options.clangArguments,
              ElementsAre("-DA=1", "-DB=x y", "-Imy folder", "-DS=\"s\"", "-cl-fast-relaxed-math"));
  EXPECT_FALSE(options.optimise);
  EXPECT_TRUE(options.relaxedMaths);
  EXPECT_FALSE(options.flushDenormals);
  for (const char* bad : {"-o file", "-D", "-cl-std=CL9.9", "-DA=\"open"}) EXPECT_THROW(parseBuildOptions(bad), Error);
}

TEST(OpenClSource, GivesValidSpirvWithTheSpellingOfEachArgument) {
  const OpenClModule module = compileOpenCl({.text = "#include \"sub/real.h\"\n"
                                                     "#if defined(cl_khr_subgroups) || !defined(cl_khr_fp64)\n"
                                                     "#error\n#endif\n"
                                                     "kernel void k(global const volatile uint* p, real r) { r == 1; }",
                                             .path = "no/such.cl",
                                             .headers = {{"sub/real.h", "typedef float real;"}},
                                             .useCache = false});
  EXPECT_THAT(module.log, HasSubstr("no/such.cl:5:"));
  EXPECT_THAT(module.log, Not(HasSubstr("define")));
  EXPECT_THAT(bytesOf(module), HasSubstr("kernel_arg_type.k.uint*,real,"));
  EXPECT_THAT(bytesOf(module), HasSubstr("kernel_arg_type_qual.k.const volatile,,"));
  const Outcome validation =
      runProgram({.program = findProgram("spirv-val").value(), .arguments = {"-"}, .input = bytesOf(module)});
  EXPECT_EQ(validation.status, 0) << validation.errors;
}

TEST(OpenClSource, WithErrorsGivesOnlyALog) {
  const OpenClModule module = compileOpenCl({.text = "kernel void k() { missing = 1; }", .useCache = false});
  EXPECT_TRUE(module.words.empty());
  EXPECT_THAT(module.log, HasSubstr("input.cl:1:19: error: use of undeclared identifier 'missing'"));
}

TEST(OpenClSource, IsCachedUntilAnIncludedFileChanges) {
  const harness::ScratchFolder folder;
  setenv("XDG_CACHE_HOME", folder.pathOf("cache").c_str(), 1);
  folder.write("name.h", "#define NAME first_name");
  const OpenClSource source{.text = "#include \"name.h\"\nkernel void NAME() {}", .path = folder.pathOf("k.cl")};
  const OpenClModule first = compileOpenCl(source);
  EXPECT_THAT(bytesOf(first), HasSubstr("first_name"));

  // Without a place for temporary files, clang cannot be run.
  setenv("TMPDIR", folder.pathOf("missing").c_str(), 1);
  EXPECT_EQ(compileOpenCl(source).words, first.words);
  folder.write("name.h", "#define NAME other_name");
  EXPECT_THROW(compileOpenCl(source), Error);
  unsetenv("TMPDIR");
  EXPECT_THAT(bytesOf(compileOpenCl(source)), HasSubstr("other_name"));
}

}  // namespace
}  // namespace wavecc::frontend

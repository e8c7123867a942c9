// libwavecc.so as a C program sees it.
#include <gtest/gtest.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "frontend/process.h"
#include "frontend/translate.h"
#include "harness/ir/program.h"

namespace wavecc {
namespace {

using frontend::runProgram;

TEST(Library, ExportsExactlyWhatTheHeadersDeclare) {
  std::set<std::string> declared;
  for (const auto& file : std::filesystem::directory_iterator(WAVECC_HEADERS)) {
    std::ifstream header(file.path());
    for (std::string line; std::getline(header, line);) {
      if (!line.starts_with("WAVECC_API ")) continue;
      line.resize(line.find('('));
      declared.insert(line.substr(line.rfind(' ') + 1));
    }
  }
  // Programs that were built against a release need these. A name leaves only with a new number in the library's name.
  const std::set<std::string> released = {
      "wavecc_build_id",         "wavecc_build_trap_handler", "wavecc_compile",
      "wavecc_compile_kernels",  "wavecc_compile_part",       "wavecc_create_compiler",
      "wavecc_destroy_compiler", "wavecc_find_chip",          "wavecc_get_chip",
      "wavecc_inspect",          "wavecc_statistic_name",     "wavecc_status_name",
      "wavecc_version"};
  EXPECT_EQ(declared, released);

  std::set<std::string> exported;
  std::istringstream symbols(runProgram({WAVECC_NM, {"--dynamic", "--defined-only", WAVECC_LIBRARY}}).output);
  for (std::string address, kind, name; symbols >> address >> kind >> name;) exported.insert(name);
  EXPECT_EQ(exported, declared);
}

// The example is built as strict C11, which also shows that the header is C.
TEST(Library, TheExampleBuildsABinaryOfItsOwn) {
  const std::vector<uint32_t> spirv = frontend::compileGlsl(R"(#version 450
    layout(local_size_x = 8, local_size_y = 4) in;
    layout(set = 2, binding = 0) buffer Data { uint data[]; };
    void main() { data[gl_LocalInvocationIndex] *= 3; })");
  const std::string_view bytes(reinterpret_cast<const char*>(spirv.data()), 4 * spirv.size());
  const frontend::TemporaryFile input;
  const frontend::TemporaryFile output;
  input.write(bytes);
  const frontend::Outcome outcome = runProgram({WAVECC_EMBED, {"navi31", input.path(), output.path()}});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_TRUE(outcome.output.starts_with("Instructions: "));

  const runner::Executable executable =
      harness::executableOf({.module = std::as_bytes(std::span(spirv)), .chip = "gfx1100"});
  const wavecc_registers& registers = executable.registers;
  std::vector<uint32_t> expected = {uint32_t(4 * executable.code.size()), registers.rsrc1, registers.rsrc2,
                                    registers.rsrc3};
  expected.insert(expected.end(), {64, 8, 4, 1, 0, 1, 2 << 16 | WAVECC_ARGUMENT_DESCRIPTOR_SET});
  expected.resize(expected.size() + 15);
  expected.insert(expected.end(), executable.code.begin(), executable.code.end());
  EXPECT_EQ(output.read(), std::string_view(reinterpret_cast<const char*>(expected.data()), 4 * expected.size()));

  input.write(bytes.substr(0, 40));
  const frontend::Outcome failure = runProgram({WAVECC_EMBED, {"navi31", input.path(), output.path()}});
  EXPECT_EQ(failure.status, 1);
  EXPECT_NE(failure.errors.find("error: "), std::string::npos) << failure.errors;
}

}  // namespace
}  // namespace wavecc

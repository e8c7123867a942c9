#include "command.h"

#include <cstdlib>

#include "support/text.h"

namespace wavecc::cli {

const char* const kScaleShader = R"(#version 450
layout(local_size_x = 2) in;
layout(constant_id = 7) const float bias = 0;
layout(push_constant) uniform Push { float factor; };
layout(binding = 0) readonly buffer In { float x[]; };
layout(binding = 1) writeonly buffer Out { float y[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  y[i] = factor * x[i] + bias;
}
)";

Command::Command() {
  folder.write("scale.comp", kScaleShader);
  setenv("XDG_CACHE_HOME", cacheHome.path().c_str(), 1);
  unsetenv("WAVECC_NO_CACHE");
}

frontend::Outcome Command::wavecc(std::string_view line, const std::string& input) const {
  return frontend::runProgram(
      {.program = WAVECC_COMMAND, .arguments = split(line, ' '), .input = input, .folder = folder.path()});
}

frontend::Outcome Command::tool(std::string_view line) const {
  const std::string program = frontend::findProgram(popUntil(line, ' ')).value();
  const frontend::Outcome outcome =
      frontend::runProgram({.program = program, .arguments = split(line, ' '), .folder = folder.path()});
  EXPECT_EQ(outcome.status, 0) << program << '\n' << outcome.output << outcome.errors;
  return outcome;
}

std::string Command::succeed(std::string_view line) const {
  const frontend::Outcome outcome = wavecc(line);
  EXPECT_EQ(outcome.status, 0) << line;
  EXPECT_EQ(outcome.errors, "") << line;
  return outcome.output;
}

void Command::expectRefusal(std::string_view line, int status, std::string_view cause) const {
  const frontend::Outcome outcome = wavecc(line);
  EXPECT_EQ(outcome.status, status) << line;
  EXPECT_EQ(outcome.output, "") << line;
  EXPECT_PRED2(contains, outcome.errors, cause) << line;
}

std::string Command::assemble(const std::string& text, const std::string& gpu, int waveSize) const {
  folder.write("text.s", text);
  tool("llvm-mc-22 -triple=amdgcn -filetype=obj text.s -o text.o -mcpu=" + gpu + " -mattr=+wavefrontsize" +
       std::to_string(waveSize));
  return tool("llvm-objcopy-22 -O binary --only-section=.text text.o -").output;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) parts.emplace_back(popUntil(text, separator));
  return parts;
}

}  // namespace wavecc::cli

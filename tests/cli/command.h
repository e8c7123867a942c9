// Runs the real wavecc, as a user would, in a folder that starts with one shader: scale.comp.
#pragma once

#include <gtest/gtest.h>

#include "frontend/process.h"
#include "harness/scratch_folder.h"

namespace wavecc::cli {

// It multiplies each float of buffer 0:0 by the pushed factor, adds the constant `bias`, and stores that in 0:1.
extern const char* const kScaleShader;

class Command : public testing::Test {
 protected:
  Command();

  // Spaces part the words of these lines.
  frontend::Outcome wavecc(std::string_view line, const std::string& input = {}) const;
  frontend::Outcome tool(std::string_view line) const;

  // Expects success and no diagnostics, and gives the output.
  std::string succeed(std::string_view line) const;

  // Expects that status, no output, and a diagnostic that contains `cause`.
  void expectRefusal(std::string_view line, int status, std::string_view cause) const;

  // The code words that llvm-mc makes of `text`.
  std::string assemble(const std::string& text, const std::string& gpu, int waveSize) const;

  harness::ScratchFolder folder;
  harness::ScratchFolder cacheHome;  // In place of the user's.
};

bool contains(std::string_view text, std::string_view part);
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace wavecc::cli

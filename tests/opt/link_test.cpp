// Linking, on IR text. Places are numbers there: four for each location, and 256 for the position.
#include "opt/link.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <deque>

#include "ir/text.h"
#include "ir/verify.h"

namespace wavecc::opt {
namespace {

struct Linked final : WarningSink {
  explicit Linked(const std::vector<std::string>& sources, const LinkOptions& options = {}) {
    std::vector<ir::Function> stages;
    stages.reserve(sources.size());
    for (const std::string& source : sources)
      stages.push_back(ir::parse(source, shaders.emplace_back(arena), ir::Effort::Simplify));
    linkStages(stages, options, *this);
    for (const ir::Function& stage : stages) {
      ir::verify(stage);
      texts.push_back(ir::print(stage));
    }
  }
  void warn(Origin, const std::string& message) override { warnings += message + '\n'; }

  Arena arena;
  std::deque<ir::Shader> shaders;
  std::vector<std::string> texts;
  std::string warnings;
};

std::string canonical(const std::string& text) {
  Arena arena;
  ir::Shader shader(arena);
  return ir::print(ir::parse(text, shader, ir::Effort::Simplify));
}

std::string errorOf(const std::vector<std::string>& sources) {
  try {
    const Linked linked(sources);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

TEST(Link, DropsWhatIsUnreadPassesConstantsAndTwinsAndPacksTheRest) {
  const Linked linked({R"(
    stage Vertex
    input 0 Float 32
    input 4 Float 32
    output 8 Float 32
    output 13 Float 32
    output 16 Float 32
    output 20 Float 32
    output 24 Signed 32
    output 28 Float 32
    output 256 Float 32
    %a:b32 = Input 0, 0 at 0
    %b:b32 = Input 0, 0 at 4
    %root:b32 = FSqrt %b
    %whole:b32 = FToS %a
    Output 0, 0, %root at 8
    Output 0, 0, %a at 13
    Output 0, 0, 5 at 16
    Output 0, 0, %a at 20
    Output 0, 0, %whole at 24
    Output 0, 0, %a at 256)",
                       R"(
    stage Fragment
    input 8 Float 32
    input 13 Float 32
    input 16 Float 32
    input 20 Float 32
    input 24 Signed 32 Flat
    input 28 Float 32
    output 0 Float 32
    output 1 Float 32
    output 2 Float 32
    output 3 Float 32
    output 4 Float 32
    output 8 Float 32
    %w:b32 = SystemValue FragCoordW
    %dead:b32 = Interpolate %w, %w at 8
    %first:b32 = Interpolate %w, %w at 13
    %constant:b32 = Interpolate %w, %w at 16
    %twin:b32 = Interpolate %w, %w at 20
    %flat:b32 = Input 0, 0 at 24
    %unwritten:b32 = Interpolate %w, %w at 28
    Output 0, 0, %first at 0
    Output 0, 0, %constant at 1
    Output 0, 0, %twin at 2
    Output 0, 0, %flat at 3
    Output 0, 0, %unwritten at 4
    Output 0, 0, %dead at 8)"},
                      {.colourLocations = 0b11});
  EXPECT_EQ(linked.texts[0], canonical(R"(
    stage Vertex
    input 0 Float 32
    output 0 Float 32
    output 4 Signed 32
    output 256 Float 32 unconsumed
    %a:b32 = Input 0, 0 at 0
    %whole:b32 = FToS %a
    Output 0, 0, %a at 0
    Output 0, 0, %whole at 4
    Output 0, 0, %a at 256)"));
  EXPECT_EQ(linked.texts[1], canonical(R"(
    stage Fragment
    input 0 Float 32
    input 4 Signed 32 Flat
    output 0 Float 32
    output 1 Float 32
    output 2 Float 32
    output 3 Float 32
    output 4 Float 32
    %w:b32 = SystemValue FragCoordW
    %first:b32 = Interpolate %w, %w at 0
    %flat:b32 = Input 0, 0 at 4
    Output 0, 0, %first at 0
    Output 0, 0, 5 at 1
    Output 0, 0, %first at 2
    Output 0, 0, %flat at 3
    Output 0, 0, 0 at 4)"));
  EXPECT_EQ(linked.warnings, "");
}

TEST(Link, KeepsWhatFeedbackTakesAndWhatAnInvariantStageReads) {
  const Linked linked({R"(
    stage Vertex
    output 12 Float 32
    Output 0, 0, 5 at 12)",
                       R"(
    stage Geometry
    geometry Points Points 1 1
    invariants
    feedback_strides 0 8 0 0
    input 12 Float 32
    output 20 Float 32 stream 1 feedback 1 4
    output 24 Float 32 stream 1
    %value:b32 = Input 0, 0 at 12
    Output 0, 0, %value at 20
    Output 0, 0, %value at 24
    EmitVertex at 1)",
                       "stage Fragment"});
  EXPECT_EQ(linked.texts[1], canonical(R"(
    stage Geometry
    geometry Points Points 1 1
    invariants
    feedback_strides 0 8 0 0
    input 0 Float 32
    output 0 Float 32 unconsumed stream 1 feedback 1 4
    %value:b32 = Input 0, 0 at 0
    Output 0, 0, %value at 0
    EmitVertex at 1)"));
}

TEST(Link, NamesWhatDoesNotMatch) {
  const std::string vertex = "stage Vertex\noutput 12 Signed 32\nOutput 0, 0, 1 at 12";
  const auto fragment = [](const std::string& place) {
    return "stage Fragment\ninput " + place + " Float 32\noutput 0 Float 32\n%x:b32 = Input 0, 0 at " + place +
           "\nOutput 0, 0, %x";
  };
  EXPECT_EQ(
      errorOf({vertex, fragment("12")}),
      "location 3, component 0 is a 32-bit integer in the vertex shader, but a 32-bit float in the fragment shader");
  EXPECT_EQ(Linked({vertex, fragment("22")}).warnings,
            "the fragment shader reads location 5, component 2, but the vertex shader has no output at that location, "
            "so it reads zero\n");

  const std::string control = "stage TessellationControl\ntessellation Quads Unknown Clockwise 4";
  const std::string evaluation = "stage TessellationEvaluation\ntessellation ";
  EXPECT_EQ(errorOf({control, evaluation + "Triangles Equal Unknown 0"}),
            "the two tessellation stages disagree on the domain");
  EXPECT_EQ(Linked({control, evaluation + "Unknown FractionalOdd Unknown 0 points"}).texts[1],
            canonical(evaluation + "Quads FractionalOdd Clockwise 4 points"));
}

// Each copy of the code finds that one more offset never leaves 4.
std::string chainOfOffsets(int length) {
  std::string phis, reads, steps;
  for (int i = 1; i <= length; ++i) {
    phis += fmt::format("%k{0} = LoopPhi 4, %next{0}\n", i);
    reads += fmt::format("%x{0}:b32 = Input %i, %k{0} at 0\nStore Shared[{0}], %x{0} align 1\n", i);
    steps += fmt::format("%same{0} = Eq %k{1}, 4\n%next{0} = Select %same{0}, %k{0}, 0\n", i, i - 1);
  }
  return "stage Geometry\ngeometry Triangles Points 1 1\ninput 0 Float 32 indexed\ninput 4 Float 32 indexed\n"
         "%k0 = Const 4\nLoop @each {\n%i = LoopPhi 0, %j\n" +
         phis + reads + steps + "%j = Add %i, 1\n%done = Eq %j, 3\nExit @each if %done\n}";
}

TEST(Link, FollowsOffsetsThatProveConstantOneAfterAnother) {
  const std::string vertex = R"(
    stage Vertex
    input 0 Float 32
    output 0 Float 32
    output 4 Float 32
    %x:b32 = Input 0, 0 at 0
    Output 0, 0, %x at 4)";
  for (int length = 1; length <= 5; ++length) {
    const Linked linked({vertex, chainOfOffsets(length)});
    EXPECT_NE(linked.texts[1].find("Input %1, 0\n"), std::string::npos) << linked.texts[1];
    EXPECT_EQ(linked.texts[1].find("Input %1, 4"), std::string::npos) << linked.texts[1];
  }
  EXPECT_NE(errorOf({vertex, chainOfOffsets(40)}).find("prove constant only once another has"), std::string::npos);
}

}  // namespace
}  // namespace wavecc::opt

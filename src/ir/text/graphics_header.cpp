#include "ir/text/graphics_header.h"

#include "ir/limits.h"

namespace wavecc::ir::text {
namespace {

// Each list is in the order of its enumeration.
constexpr std::string_view kNumbers[] = {"Float", "Signed", "Unsigned"};
constexpr std::string_view kWidths[] = {"16", "32", "64"};
constexpr std::string_view kInterpolations[] = {"Smooth", "Flat", "PerVertex"};
constexpr std::string_view kPrimitives[] = {"Points", "Lines", "Triangles", "LinesWithAdjacency",
                                            "TrianglesWithAdjacency"};
constexpr std::string_view kDomains[] = {"Unknown", "Isolines", "Triangles", "Quads"};
constexpr std::string_view kSpacings[] = {"Unknown", "Equal", "FractionalEven", "FractionalOdd"};
constexpr std::string_view kWindings[] = {"Unknown", "Clockwise", "CounterClockwise"};
constexpr std::string_view kDepths[] = {"Any", "Less", "Greater", "Unchanged"};

void parseVarying(Line& line, Vector<Varying>& list) {
  Varying varying{.place = line.takeNumber(list.empty() ? 0 : list.back().place + 1, kPlaceCount - 1),
                  .origin = line.origin()};
  varying.number = Varying::Number(line.takeOneOf(kNumbers, "Float, Signed or Unsigned"));
  varying.bits = uint8_t(16 << line.takeOneOf(kWidths, "16, 32 or 64"));
  varying.interpolation = Varying::Interpolation(line.acceptOneOf(kInterpolations).value_or(0));
  varying.indexed = line.accept("indexed");
  varying.consumed = !line.accept("unconsumed");
  if (line.accept("stream")) varying.stream = uint8_t(line.takeNumber(0, kStreams - 1));
  if (line.accept("feedback")) {
    varying.feedbackBuffer = uint8_t(line.takeNumber(0, kFeedbackBuffers - 1));
    varying.feedbackOffset = uint16_t(line.takeNumber(0, limits::kFeedbackBytes));
  }
  list.push(varying);
}

std::string printVarying(std::string_view keyword, const Varying& varying) {
  std::string line =
      fmt::format("{} {} {} {}", keyword, varying.place, kNumbers[unsigned(varying.number)], varying.bits);
  if (varying.interpolation != Varying::Interpolation::Smooth)
    line.append(" ").append(kInterpolations[unsigned(varying.interpolation)]);
  if (varying.indexed) line += " indexed";
  if (!varying.consumed) line += " unconsumed";
  if (varying.stream) line += fmt::format(" stream {}", varying.stream);
  if (varying.feedbackBuffer != Varying::kNotCaptured)
    line += fmt::format(" feedback {} {}", varying.feedbackBuffer, varying.feedbackOffset);
  return line + '\n';
}

void parseTessellation(Line& line, TessellationModes& modes) {
  modes.domain = TessellationModes::Domain(line.takeOneOf(kDomains, "a domain"));
  modes.spacing = TessellationModes::Spacing(line.takeOneOf(kSpacings, "a spacing"));
  modes.winding = TessellationModes::Winding(line.takeOneOf(kWindings, "a winding"));
  modes.outputVertices = line.takeNumber(0, kMostPatchVertices);
  modes.points = line.accept("points");
}

void parseGeometry(Line& line, GeometryModes& modes) {
  modes.input = Primitive(line.takeOneOf(kPrimitives, "a primitive"));
  modes.output = Primitive(line.takeOneOf(std::span(kPrimitives).first(3), "Points, Lines or Triangles"));
  modes.mostVertices = line.takeNumber(0, kMostGeometryVertices);
  modes.invocations = line.takeNumber(1, kMostGeometryInvocations);
}

void parseFragment(Line& line, FragmentModes& modes) {
  modes.depth = FragmentModes::Depth(line.takeOneOf(kDepths, "a promise about depth"));
  modes.earlyTests = line.accept("early_tests");
  modes.postDepthCoverage = line.accept("post_depth_coverage");
  modes.perSample = line.accept("per_sample");
  modes.orderedVertices = line.accept("ordered_vertices");
  modes.keepsHelpers = line.accept("keeps_helpers");
}

std::string printModes(Stage stage, const Graphics& graphics) {
  if (stage == Stage::Vertex) return {};
  if (const GeometryModes& modes = graphics.geometry; stage == Stage::Geometry)
    return fmt::format("geometry {} {} {} {}\n", kPrimitives[unsigned(modes.input)],
                       kPrimitives[unsigned(modes.output)], modes.mostVertices, modes.invocations);
  if (const FragmentModes& modes = graphics.fragment; stage == Stage::Fragment)
    return fmt::format("fragment {}{}{}{}{}{}\n", kDepths[unsigned(modes.depth)],
                       modes.earlyTests ? " early_tests" : "", modes.postDepthCoverage ? " post_depth_coverage" : "",
                       modes.perSample ? " per_sample" : "", modes.orderedVertices ? " ordered_vertices" : "",
                       modes.keepsHelpers ? " keeps_helpers" : "");
  const TessellationModes& modes = graphics.tessellation;
  return fmt::format("tessellation {} {} {} {}{}\n", kDomains[unsigned(modes.domain)],
                     kSpacings[unsigned(modes.spacing)], kWindings[unsigned(modes.winding)], modes.outputVertices,
                     modes.points ? " points" : "");
}

}  // namespace

bool parseGraphicsLine(Line& line, Graphics& graphics) {
  if (line.accept("input")) {
    parseVarying(line, graphics.inputs);
  } else if (line.accept("output")) {
    parseVarying(line, graphics.outputs);
  } else if (line.accept("distances")) {
    graphics.clipDistances = uint8_t(line.takeNumber(0, kMostDistances));
    graphics.cullDistances = uint8_t(line.takeNumber(0, kMostDistances - graphics.clipDistances));
  } else if (line.accept("feedback_strides")) {
    for (uint16_t& stride : graphics.feedbackStrides) stride = uint16_t(line.takeNumber(0, limits::kFeedbackBytes));
  } else if (line.accept("invariants")) {
    graphics.hasInvariants = true;
  } else if (line.accept("tessellation")) {
    parseTessellation(line, graphics.tessellation);
  } else if (line.accept("geometry")) {
    parseGeometry(line, graphics.geometry);
  } else if (line.accept("fragment")) {
    parseFragment(line, graphics.fragment);
  } else {
    return false;
  }
  return true;
}

std::string printGraphicsLines(Stage stage, const Graphics& graphics) {
  std::string text = printModes(stage, graphics);
  if (graphics.hasInvariants) text += "invariants\n";
  if (graphics.clipDistances || graphics.cullDistances)
    text += fmt::format("distances {} {}\n", graphics.clipDistances, graphics.cullDistances);
  if (const auto [a, b, c, d] = graphics.feedbackStrides; a || b || c || d)
    text += fmt::format("feedback_strides {} {} {} {}\n", a, b, c, d);
  for (const Varying& input : graphics.inputs) text += printVarying("input", input);
  for (const Varying& output : graphics.outputs) text += printVarying("output", output);
  return text;
}

}  // namespace wavecc::ir::text

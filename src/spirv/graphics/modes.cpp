#include "spirv/graphics/modes.h"

#include <algorithm>

#include "spirv/module/enumerants.h"

namespace wavecc::spirv {
namespace {

using enum spv::ExecutionMode;

uint32_t countOf(const Instruction& instruction, uint32_t most) {
  if (instruction[3] > most)
    instruction.unsupported("{} is {}, but can be at most {}", nameOf(spv::ExecutionMode(instruction[2])),
                            instruction[3], most);
  return instruction[3];
}

bool readTessellationMode(const Instruction& instruction, ir::TessellationModes& modes) {
  using Modes = ir::TessellationModes;
  switch (spv::ExecutionMode(instruction[2])) {
    case Isolines: modes.domain = Modes::Domain::Isolines; break;
    case Triangles: modes.domain = Modes::Domain::Triangles; break;
    case Quads: modes.domain = Modes::Domain::Quads; break;
    case SpacingEqual: modes.spacing = Modes::Spacing::Equal; break;
    case SpacingFractionalEven: modes.spacing = Modes::Spacing::FractionalEven; break;
    case SpacingFractionalOdd: modes.spacing = Modes::Spacing::FractionalOdd; break;
    case VertexOrderCw: modes.winding = Modes::Winding::Clockwise; break;
    case VertexOrderCcw: modes.winding = Modes::Winding::CounterClockwise; break;
    case PointMode: modes.points = true; break;
    case OutputVertices: modes.outputVertices = countOf(instruction, ir::kMostPatchVertices); break;
    default: return false;
  }
  return true;
}

bool readGeometryMode(const Instruction& instruction, ir::GeometryModes& modes) {
  using ir::Primitive;
  switch (spv::ExecutionMode(instruction[2])) {
    case InputPoints: modes.input = Primitive::Points; break;
    case InputLines: modes.input = Primitive::Lines; break;
    case Triangles: modes.input = Primitive::Triangles; break;
    case InputLinesAdjacency: modes.input = Primitive::LinesWithAdjacency; break;
    case InputTrianglesAdjacency: modes.input = Primitive::TrianglesWithAdjacency; break;
    case OutputPoints: modes.output = Primitive::Points; break;
    case OutputLineStrip: modes.output = Primitive::Lines; break;
    case OutputTriangleStrip: modes.output = Primitive::Triangles; break;
    case OutputVertices: modes.mostVertices = countOf(instruction, ir::kMostGeometryVertices); break;
    case Invocations: modes.invocations = std::max(countOf(instruction, ir::kMostGeometryInvocations), 1U); break;
    default: return false;
  }
  return true;
}

bool readFragmentMode(const Instruction& instruction, ir::FragmentModes& modes) {
  using Depth = ir::FragmentModes::Depth;
  switch (spv::ExecutionMode(instruction[2])) {
    case DepthLess: modes.depth = Depth::Less; break;
    case DepthGreater: modes.depth = Depth::Greater; break;
    case DepthUnchanged: modes.depth = Depth::Unchanged; break;
    case EarlyFragmentTests: modes.earlyTests = true; break;
    case PostDepthCoverage: modes.postDepthCoverage = true; break;
    // The outputs say as much.
    case OriginUpperLeft:
    case DepthReplacing:
    case StencilRefReplacingEXT: break;
    default:
      if (spv::ExecutionMode(instruction[2]) != kMaximallyReconverges) return false;
      modes.keepsHelpers = true;
  }
  return true;
}

}  // namespace

bool readGraphicsMode(const Instruction& instruction, ir::Stage stage, ir::Graphics& graphics) {
  switch (stage) {
    case ir::Stage::TessellationControl:
    case ir::Stage::TessellationEvaluation: return readTessellationMode(instruction, graphics.tessellation);
    case ir::Stage::Geometry: return readGeometryMode(instruction, graphics.geometry);
    case ir::Stage::Fragment: return readFragmentMode(instruction, graphics.fragment);
    default: return false;
  }
}

}  // namespace wavecc::spirv

// What a graphics stage passes to and takes from its neighbours, and the modes that it declares.
//
// An interface is an array of dwords, four to a slot. A 16-bit value has the low half of a dword to itself, and a
// 64-bit one is two dwords. Input, Output, ReadOutput and Interpolate name a dword by its Place.
//
// Only a tessellation control shader treats its outputs as memory. A geometry shader has one Output for each dword
// just before each EmitVertex, and the other stages have one for each at their very end, outside every scope. Likewise
// only the inputs of tessellation and geometry stages have an offset that is not zero.
#pragma once

#include <array>
#include <cstdint>

#include "ir/shader.h"

namespace wavecc::ir {

constexpr unsigned kLocations = 32;
constexpr unsigned kColourTargets = 8;
constexpr unsigned kStreams = 4;
constexpr unsigned kFeedbackBuffers = 4;
constexpr unsigned kMostDistances = 8;
constexpr unsigned kMostPatchVertices = 32;
constexpr unsigned kMostGeometryVertices = 256;
constexpr unsigned kMostGeometryInvocations = 32;

// For messages, in lower case.
const char* nameOf(Stage stage);

enum class Slot : uint8_t {
  Location0 = 0,  // Also vertex attributes and colour targets. The second source of a blend is location 1.
  PatchLocation0 = kLocations,
  Position = 2 * kLocations,
  PointSize,
  Distances0,  // The clip distances, and then the cull distances.
  Distances1,
  Layer,
  ViewportIndex,
  PrimitiveId,
  PointCoord,
  OuterLevels,
  InnerLevels,
  Depth,
  StencilReference,
  SampleMask,
  CullDistances0,  // Between two stages that are linked, they move behind the clip distances.
  CullDistances1,
  Count,
};

using Place = uint32_t;
constexpr Place kPlaceCount = 4 * unsigned(Slot::Count);

constexpr Place placeOf(Slot slot, unsigned component = 0) { return 4 * unsigned(slot) + component; }
constexpr Slot slotOf(Place place) { return Slot(place / 4); }
constexpr bool isPerPatch(Slot slot) {
  return (slot >= Slot::PatchLocation0 && slot < Slot::Position) || slot == Slot::OuterLevels ||
         slot == Slot::InnerLevels;
}

// As in "location 2, component 1".
std::string describePlace(Place place);

// One dword that a stage declares. Linking leaves only the inputs that are read and the outputs that are written.
struct Varying {
  enum class Number : uint8_t { Float, Signed, Unsigned };
  enum class Interpolation : uint8_t { Smooth, Flat, PerVertex };  // The code chooses the weights of a smooth one.
  static constexpr uint8_t kNotCaptured = 0xff;

  Place place;
  Number number = Number::Float;
  uint8_t bits = 32;  // Of the scalar that it is, or is half of.
  Interpolation interpolation = Interpolation::Smooth;
  bool indexed = false;  // An offset may reach it, so it keeps its distance from the rest of its variable.
  bool consumed = true;  // The next stage reads this output, or may. Others serve feedback or fixed functions.
  uint8_t stream = 0;
  uint8_t feedbackBuffer = kNotCaptured;
  uint16_t feedbackOffset = 0;
  Origin origin = Origin::Unknown;
};

enum class Primitive : uint8_t { Points, Lines, Triangles, LinesWithAdjacency, TrianglesWithAdjacency };

constexpr unsigned verticesOf(Primitive primitive) {
  constexpr uint8_t kVertices[] = {1, 2, 3, 4, 6};
  return kVertices[unsigned(primitive)];
}

// Either tessellation stage may declare each of these. Linking gives both the whole set.
struct TessellationModes {
  enum class Domain : uint8_t { Unknown, Isolines, Triangles, Quads };
  enum class Spacing : uint8_t { Unknown, Equal, FractionalEven, FractionalOdd };
  enum class Winding : uint8_t { Unknown, Clockwise, CounterClockwise };

  Domain domain = Domain::Unknown;
  Spacing spacing = Spacing::Unknown;
  Winding winding = Winding::Unknown;
  bool points = false;
  uint32_t outputVertices = 0;
};

struct GeometryModes {
  Primitive input = Primitive::Triangles;
  Primitive output = Primitive::Triangles;  // Lines and triangles are strips.
  uint32_t mostVertices = 0;
  uint32_t invocations = 1;
};

struct FragmentModes {
  enum class Depth : uint8_t { Any, Less, Greater, Unchanged };

  Depth depth = Depth::Any;
  bool earlyTests = false;
  bool postDepthCoverage = false;
  bool perSample = false;        // It declares SampleId, SamplePosition or a Sample input, whether or not it uses one.
  bool orderedVertices = false;  // Its inputs for each vertex must come in the API's order, and not the rasteriser's.
  bool keepsHelpers = false;     // Any helper lanes must take part in every subgroup operation.
};

struct Graphics {
  explicit Graphics(Arena& arena) : inputs(arena), outputs(arena) {}

  Vector<Varying> inputs, outputs;  // In order of place.
  uint8_t clipDistances = 0;        // Among the outputs.
  uint8_t cullDistances = 0;
  bool hasInvariants = false;
  std::array<uint16_t, kFeedbackBuffers> feedbackStrides = {};
  TessellationModes tessellation;
  GeometryModes geometry;
  FragmentModes fragment;
};

// What SystemValue::FirstVertex gives for a primitive that is no triangle.
constexpr uint32_t kOfLine = 4, kOfPoint = 5;

// The immediate of Op::Discard. After Terminate, the lanes must also exit to the end of the entry point.
enum class Discard : uint8_t { Demote, Terminate };

// The immediate of Op::Derivative.
enum class Derivative : uint8_t { CoarseX, CoarseY, FineX, FineY };

}  // namespace wavecc::ir

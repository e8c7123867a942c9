// Samples and gathers. Expected values follow the formulas of Vulkan's "Image Operations" chapter.
#include <algorithm>
#include <cmath>

#include "shaders/support/images.h"

namespace wavecc::shaders {
namespace {

using enum target::ImageType;
using target::Filter;
using target::Format;

class Sampling : public ImageTest {};

constexpr Format kFloats = Format::Rgba32Float;
// Between levels, the fourth component is then the level of detail.
constexpr target::SamplerDescription kBlendsLevels{.mipFilter = target::MipFilter::Linear};
constexpr Real kLodTolerance = 0.02;

TEST_F(Sampling, ReachesEveryDimensionLayerAndLevel) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler1D line;
    layout(SET(1)) uniform sampler1DArray lines;
    layout(SET(2)) uniform usampler2D plane;
    layout(SET(3)) uniform sampler2DArray planes;
    layout(SET(4)) uniform sampler3D box;
    void main() {
      vec3 at = (vec3(id % 16, id / 3 % 16, id / 7 % 16) + 0.5) / 16;
      float level = id % 3, layer = id % 21 * 0.25 - 1;
      put(textureLod(line, at.x, level));
      put(textureLod(lines, vec2(at.x, layer), level));
      put(textureLodOffset(plane, at.xy, level, ivec2(-3, 5)));
      put(texture(planes, vec3(at.xy, layer)).yz);
      put(textureLodOffset(box, at, 1, ivec3(1, -2, 3)));
      put(textureProjLod(plane, vec4(at.xy * 4, 9, 4), 0).xy);
    })");
  addImage(shader, 0, {D1, {kFloats, {16, 1, 1}, 3}});
  addImage(shader, 1, {D1Array, {kFloats, {16, 1, 1}, 3}, 4});
  addImage(shader, 2, {D2, {Format::Rgba32Uint, {16, 16, 1}, 3}});
  addImage(shader, 3, {D2Array, {kFloats, {16, 16, 1}}, 4});
  addImage(shader, 4, {D3, {kFloats, {16, 16, 16}, 2}});
  shader.expect([](Lane& lane) {
    const uint32_t x = lane.id % 16, y = lane.id / 3 % 16, z = lane.id / 7 % 16, level = lane.id % 3;
    const Real layer = std::clamp(std::nearbyint(lane.id % 21 * 0.25 - 1), 0.0, 3.0);
    putFloats(lane, {Real(x >> level), 0, 0, Real(level), Real(x >> level), 0, layer, Real(level)});
    const uint32_t last = 15 >> level;
    for (const uint32_t value : {((x >> level) - 3) & last, ((y >> level) + 5) & last, 0U, level}) lane.put(value);
    putFloats(lane, {Real(y), layer, Real((x / 2 + 1) % 8), Real((y / 2 + 6) % 8), Real((z / 2 + 3) % 8), 1});
    lane.put(x), lane.put(y);
  });
}

TEST_F(Sampling, OfASparseImageGivesTheTexelAndItsResidency) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler2D plane;
    void main() {
      vec4 sampled, fetched;
      int first = sparseTextureLodARB(plane, vec2(id % 16 + 0.5, 3.5) / 16, 0, sampled);
      int second = sparseTexelFetchARB(plane, ivec2(2, id % 8), 1, fetched);
      put(vec4(sampled.xy, sparseTexelsResidentARB(first), sparseTexelsResidentARB(second)));
      put(fetched);
    })");
  addImage(shader, 0, {D2, {kFloats, {16, 16, 1}, 2}});
  shader.expect([](Lane& lane) { putFloats(lane, {Real(lane.id % 16), 3, 1, 1, 2, Real(lane.id % 8), 0, 1}); });
}

// The 3D sample has the widest address of all, and the values that live across it leave it no room.
TEST_F(Sampling, GradientsChooseTheLevel) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler1DArray lines;
    layout(SET(1)) uniform sampler2D plane;
    layout(SET(2)) uniform sampler3D box;
    void main() {
      uint kept[12];
      [[unroll]] for (uint i = 0; i < 12; ++i) kept[i] = inputs[id + 200 * i] * id;
      vec3 dx = vec3(0), dy = vec3(0), at = vec3(id % 2 * 0.5 + 0.01);
      dx[id % 3] = (1 << id % 3) / 32.0, dy[id / 3 % 3] = (1 << id / 9 % 4) / 32.0;
      put(textureGrad(lines, vec2(at.x, id % 2), dx.x + 1 / 32.0, 0).zw);
      put(textureGrad(plane, at.xy, dx.xy, dy.xy).w);
      put(textureGradOffsetClampARB(box, at, dx, dy, ivec3(1, 0, -1), id % 2));
      [[unroll]] for (uint i = 0; i < 12; ++i) put(kept[i]);
    })");
  addImage(shader, 0, {D1Array, {kFloats, {32, 1, 1}, 4}, 2});
  addImage(shader, 1, {D2, {kFloats, {32, 64, 1}, 5}});
  addImage(shader, 2, {D3, {kFloats, {32, 32, 32}, 4}});
  shader.expect([](Lane& lane) {
    const uint32_t id = lane.id, xAxis = id % 3, yAxis = id / 3 % 3, ofY = id / 9 % 4;
    const auto inPlane = [](uint32_t axis, uint32_t level) { return axis == 2 ? 0 : level + axis; };
    putFloats(lane, {Real(id % 2), Real(xAxis == 0), Real(std::max(inPlane(xAxis, xAxis), inPlane(yAxis, ofY)))});
    const uint32_t level = std::max({xAxis, ofY, id % 2}), side = 32 >> level, at = id % 2 * side / 2;
    putFloats(lane, {Real(at + 1), Real(at), Real((at + side - 1) % side), Real(level)});
    for (uint32_t i = 0; i < 12; ++i) lane.put(inputs[id + 200 * i] * id);
  });
}

using Direction = std::array<double, 3>;

struct OnFace {
  unsigned face;
  double s, t;
};

// The table "Cube map face and coordinate selection".
OnFace project(Direction r) {
  const auto [x, y, z] = r;
  const auto axis = unsigned(std::ranges::max_element(r, {}, [](double v) { return std::fabs(v); }) - r.begin());
  const unsigned face = 2 * axis + (r[axis] < 0);
  const std::pair<double, double> rows[] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
  return {face, rows[face].first / std::fabs(r[axis]) / 2 + 0.5, rows[face].second / std::fabs(r[axis]) / 2 + 0.5};
}

TEST_F(Sampling, CubesTurnDirectionsAndGradientsIntoFaces) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform samplerCube cube;
    layout(SET(1)) uniform samplerCubeArray cubes;
    void main() {
      vec3 r = vec3(id % 5 - 2.23, id / 5 % 7 - 3.11, id / 35 - 1.737), change = vec3(id % 3 - 0.7, 0.6, id % 4 - 1.4);
      put(textureLod(cube, r, 0).xyz);
      put(textureLod(cube, vec3(0.3, -2, 0.9), 0).xyz);
      put(textureLod(cubes, vec4(r, id % 4 * 0.6), 1).zw);
      put(textureGrad(cube, r, change, vec3(0)).w);
      put(textureGrad(cubes, vec4(r, 1), vec3(0), change.zxy).w);
    })");
  addImage(shader, 0, {Cube, {kFloats, {16, 16, 1}, 5}, 6});
  addImage(shader, 1, {Cube, {kFloats, {16, 16, 1}, 5}, 18});
  shader.sampler({1, 0}, kBlendsLevels).sampler({1, 1}, kBlendsLevels).expect([](Lane& lane) {
    const uint32_t id = lane.id, fifth = id / 5, plane = id / 35;
    const Direction r = {id % 5 - 2.23, fifth % 7 - 3.11, plane - 1.737};
    for (const OnFace place : {project(r), project({0.3, -2, 0.9})})
      putFloats(lane, {std::floor(16 * place.s), std::floor(16 * place.t), Real(place.face)});
    putFloats(lane, {6 * std::nearbyint(id % 4 * 0.6) + project(r).face, 1});
    const auto [x, y, z] = Direction{id % 3 - 0.7, 0.6, id % 4 - 1.4};
    for (const Direction change : {Direction{x, y, z}, {z, x, y}}) {
      constexpr double kStep = 1e-7;
      const OnFace near = project({r[0] + kStep * change[0], r[1] + kStep * change[1], r[2] + kStep * change[2]});
      const double scale = 16 * std::hypot(near.s - project(r).s, near.t - project(r).t) / kStep;
      putFloats(lane, {std::clamp(std::log2(scale), 0.0, 4.0)}, kLodTolerance);
    }
  });
}

TEST_F(Sampling, ComparesWithAReference) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler2DShadow plane;
    layout(SET(1)) uniform sampler2DArrayShadow planes;
    void main() {
      vec2 at = (vec2(id % 8, 2) + 0.5) / 16;
      float reference = id / 8 % 9 + 0.5;
      put(textureLodOffset(plane, vec3(at, reference), 0, ivec2(2, 0)));
      put(textureProjLod(plane, 2 * vec4(at, reference, 1), id % 2));
      put(textureGradOffset(planes, vec4(at, 1, reference), vec2(0.125, 0), vec2(0), ivec2(1, 1)));
      put(textureGather(planes, vec3(at + 0.01, 0), reference));
    })");
  addImage(shader, 0, {D2, {Format::R32Float, {16, 16, 1}, 2}});
  addImage(shader, 1, {D2Array, {Format::R32Float, {16, 16, 1}, 2}, 2});
  const target::SamplerDescription less{.comparison = target::Comparison::Less};
  shader.sampler({1, 0}, less).sampler({1, 1}, less).expect([](Lane& lane) {
    const uint32_t x = lane.id % 8;
    for (const uint32_t depth : {x + 2, x >> lane.id % 2, x / 2 + 1, x, x + 1, x + 1, x})
      lane.put(float(lane.id / 8 % 9 < depth));
  });
}

// The sampler takes the nearest texel, which must not change the four that a gather takes.
TEST_F(Sampling, GathersFourTexels) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform isampler2D plane;
    layout(SET(1)) uniform sampler2DArray planes;
    void main() {
      vec2 at = (vec2(id % 8, id / 8 % 8) + 4.25) / 16;
      put(textureGather(plane, at));
      put(textureGatherOffset(plane, at, ivec2(1, int(id % 5) - 2), 1));
      put(textureGatherOffsets(plane, at, ivec2[](ivec2(0), ivec2(3, 1), ivec2(-2, 1), ivec2(1, 1))));
      put(textureGatherLodAMD(planes, vec3(at, 1), id % 2, 3));
    })");
  addImage(shader, 0, {D2, {Format::Rgba32Sint, {16, 16, 1}}});
  addImage(shader, 1, {D2Array, {kFloats, {16, 16, 1}, 2}, 2});
  shader.expect([](Lane& lane) {
    const uint32_t x = lane.id % 8 + 3, y = lane.id / 8 % 8 + 1 + lane.id % 5;
    for (const uint32_t value : {x, x + 1, x + 1, x, y + 1, y + 1, y, y, x, x + 3, x - 2, x + 1}) lane.put(value);
    for (unsigned i = 0; i < 4; ++i) lane.put(float(lane.id % 2));
  });
}

TEST_F(Sampling, GathersFromCubesOfEveryKindAndClampsTheirLayers) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform isamplerCube bytes;
    layout(SET(1)) uniform usamplerCube words;
    layout(SET(2)) uniform samplerCubeArray floats;
    void main() {
      vec2 at = (vec2(id % 3, id / 3 % 3) + 1.25) / 4;
      vec3 r = vec3(2 * at.x - 1, 1 - 2 * at.y, 1);
      put(textureGather(bytes, r));
      put(textureGather(words, r));
      put(textureGather(floats, vec4(r, 1)));
      put(textureLod(floats, vec4(r, int(id % 4) - 2), 0).z);
    })");
  std::vector<int8_t> bytes(4 * 4 * 4 * 6);
  for (int i = 0; i < int(bytes.size()); ++i) bytes[i] = int8_t(-i / 4);
  shader.buffer({1, 0}, bytesOf(bytes)).image({1, 0}, {Cube, {Format::Rgba8Sint, {4, 4, 1}}, 6});
  addImage(shader, 1, {Cube, {Format::Rgba32Uint, {4, 4, 1}}, 6});
  addImage(shader, 2, {Cube, {kFloats, {4, 4, 1}}, 12});
  shader.expect([](Lane& lane) {
    constexpr uint32_t kPositiveZ = 4;
    const uint32_t x = lane.id % 3, first = 16 * kPositiveZ + 4 * (lane.id / 3 % 3) + x;
    for (const uint32_t texel : {first + 4, first + 5, first + 1, first}) lane.put(-int32_t(texel));
    for (const uint32_t column : {x, x + 1, x + 1, x}) lane.put(column);
    for (const uint32_t column : {x, x + 1, x + 1, x}) lane.put(float(column));
    lane.put(float(kPositiveZ + (lane.id % 4 == 3 ? 6 : 0)));
  });
}

TEST_F(Sampling, LanesChooseTheirOwnImagesAndSamplers) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform texture2D pictures[3];
    layout(SET(1)) uniform sampler samplers[2];
    layout(SET(2)) uniform sampler2D combined[];
    float through(texture2D picture, sampler how) { return textureLod(sampler2D(picture, how), vec2(0.5), 0).x; }
    float among(sampler2D one) { return textureLod(one, vec2(0.5), 0).x; }
    void main() {
      put(textureLod(nonuniformEXT(sampler2D(pictures[id % 3], samplers[id / 3 % 2])), vec2(0.5), 0).x);
      put(through(pictures[group + 1], samplers[group]));
      put(textureLod(combined[nonuniformEXT(id % 2)], vec2(0.5), 0).x);
      put(among(combined[group]));
      put(textureSize(pictures[nonuniformEXT(id % 3)], 0).x);
      if (id % 4 == 1) put(texelFetch(pictures[nonuniformEXT(id % 3)], ivec2(3, 0), 0).x);
    })");
  for (uint32_t i = 0; i < 3; ++i) addImage(shader, 0, {D2, {kFloats, {4U << i, 2, 1}}}, i);
  for (uint32_t i = 0; i < 2; ++i) addImage(shader, 2, {D2, {kFloats, {32U << i, 2, 1}}}, i);
  const target::SamplerDescription linear{Filter::Linear, Filter::Linear};
  shader.sampler({1, 1, 1}, linear).sampler({1, 2, 1}, linear).expect([](Lane& lane) {
    const auto middle = [](uint32_t width, bool blends) { return width / 2.0 - (blends ? 0.5 : 0); };
    putFloats(lane, {middle(4 << lane.id % 3, lane.id / 3 % 2), middle(8 << lane.group, lane.group),
                     middle(32 << lane.id % 2, lane.id % 2), middle(32 << lane.group, lane.group)});
    lane.put(4 << lane.id % 3);
    if (lane.id % 4 == 1) lane.put(3.0F);
  });
}

// Samples and other loads may write their registers out of order, which the checker and the emulator both know.
TEST_F(Sampling, MixesWithOtherLoadsAndWithHalves) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler2D plane;
    layout(SET(1)) uniform f16sampler2D halves;
    void main() {
      for (uint i = 0; i <= id % 3; ++i) {
        uint before = inputs[id + i];
        float sampled = textureLod(plane, vec2((i + 0.5) / 8, 0), 0).x;
        float fetched = texelFetch(plane, ivec2(0, id % 8), 0).y;
        f16vec4 narrow = textureLod(halves, f16vec2(0.3, (id % 4 + 0.5) / 4), 0.0hf);
        put(before), put(sampled), put(fetched), put(vec2(narrow.xy));
      }
    })");
  addImage(shader, 0, {D2, {kFloats, {8, 8, 1}}});
  addImage(shader, 1, {D2, {kFloats, {4, 4, 1}}});
  shader.expect([](Lane& lane) {
    for (uint32_t i = 0; i <= lane.id % 3; ++i) {
      lane.put(inputs[lane.id + i]);
      putFloats(lane, {Real(i), Real(lane.id % 8), 1, Real(lane.id % 4)});
    }
  });
}

TEST_F(Sampling, GathersIntegersAtUnnormalisedCoordinates) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform usampler2D plane;
    void main() { put(textureGather(plane, vec2(id % 8 + 4.25, 3))); })");
  addImage(shader, 0, {D2, {Format::Rgba32Uint, {16, 16, 1}}});
  constexpr target::AddressMode kClamp = target::AddressMode::ClampToEdge;
  shader.sampler({1, 0}, {.addressModes = {kClamp, kClamp, kClamp}, .isUnnormalised = true}).expect([](Lane& lane) {
    const uint32_t x = lane.id % 8 + 3;
    for (const uint32_t column : {x, x + 1, x + 1, x}) lane.put(column);
  });
}

TEST_F(Sampling, GathersAtAChosenLevelWhereTheChipCan) {
  const auto expectColumns = [](const std::string& gather, Format format, bool (*suits)(const target::Chip&),
                                const char* refusal) {
    Shader shader =
        imageShader(std::string("layout(SET(0)) uniform ") + (format == kFloats ? "" : "u") + R"(sampler2D plane;
      void main() { vec2 at = vec2(id % 4 + 2.375, 3) / 8; put(uvec4()" +
                    gather + ")); }");
    addImage(shader, 0, {D2, {format, {16, 16, 1}, 2}});
    shader.needs(suits, refusal).expect([](Lane& lane) {
      const uint32_t x = lane.id % 4 + 1;
      for (const uint32_t column : {x, x + 1, x + 1, x}) lane.put(column);
    });
  };
  using enum target::Generation;
  expectColumns(
      "textureGatherLodAMD(plane, at, 1)", Format::Rgba32Uint,
      [](const target::Chip& chip) { return chip.generation >= Gfx9; }, "cannot gather integers");
  expectColumns(
      "textureGatherLodOffsetAMD(plane, at, 1, ivec2(0, 1))", kFloats,
      [](const target::Chip& chip) { return chip.generation < Gfx11; }, "cannot gather with an offset");
}

}  // namespace
}  // namespace wavecc::shaders

// Texels that are named by integers, and queries of images.
#include <algorithm>

#include "shaders/support/images.h"

namespace wavecc::shaders {
namespace {

using enum target::ImageType;
using target::Format;

class Texels : public ImageTest {};

constexpr Format kWords = Format::Rgba32Uint;

void putAll(Lane& lane, std::initializer_list<uint32_t> values) {
  for (const uint32_t value : values) lane.put(value);
}

TEST_F(Texels, AreFetchedFromEveryDimension) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform utexture1DArray lines;
    layout(SET(1)) uniform usampler2D plane;
    layout(SET(2)) uniform usampler3D box;
    layout(SET(3)) uniform usampler2DMS samples;
    layout(SET(4)) uniform usampler2DMSArray layeredSamples;
    layout(SET(5)) uniform usamplerBuffer row;
    void main() {
      ivec3 at = ivec3(id % 4, id / 4 % 3, id / 12 % 2);
      int level = int(id / 5 % 2), number = int(id / 7 % 4);
      put(texelFetch(lines, at.xy, level));
      put(texelFetchOffset(plane, at.xy, 0, ivec2(2, 1)).yx);
      put(texelFetch(box, at, level).zxw);
      put(texelFetch(samples, at.xy, number));
      put(texelFetch(layeredSamples, at, number).zw);
      put(fragmentFetchAMD(layeredSamples, at, fragmentMaskFetchAMD(layeredSamples, at) >> 4 * number & 15).w);
      put(texelFetch(row, int(id)).y), put(texelFetch(row, int(group)));
    })");
  addImage(shader, 0, {D1Array, {kWords, {8, 1, 1}, 2}, 3});
  addImage(shader, 1, {D2, {kWords, {6, 4, 1}}});
  addImage(shader, 2, {D3, {kWords, {8, 6, 4}, 2}});
  addImage(shader, 3, {Multisampled, {kWords, {4, 3, 1}, 1, 4}});
  addImage(shader, 4, {MultisampledArray, {kWords, {4, 3, 1}, 1, 4}, 2});
  shader.buffer({1, 5}, bytesOf(inputs)).texelFormat({1, 5}, Format::Rg32Uint).expect([](Lane& lane) {
    const uint32_t id = lane.id, x = id % 4, y = id / 4 % 3, z = id / 12 % 2, level = id / 5 % 2, number = id / 7 % 4;
    putAll(lane, {x, 0, y, level, y + 1, x + 2, z, x, level, x, y, 0, number, z, number, number});
    putAll(lane, {inputs[2 * id + 1], inputs[2 * lane.group], inputs[2 * lane.group + 1], 0, 1});
  });
}

TEST_F(Texels, AreReadAndWrittenInEveryDimension) {
  Shader shader = imageShader(R"(
    layout(SET(0), rgba32ui) uniform uimage1D line;
    layout(SET(1), rg32f) uniform image2DArray planes;
    layout(SET(2)) uniform uimage3D box;
    layout(SET(3), rgba32ui) uniform uimageCubeArray cubes;
    layout(SET(4), rgba32ui) uniform uimage2DMS samples;
    layout(SET(5), rgba32ui) uniform uimage2D levels;
    layout(SET(6), r32ui) uniform uimageBuffer row;
    #define BUMP(image, at) imageStore(image, at, imageLoad(image, at) + 7)
    void main() {
      int i = int(id);
      ivec3 at = ivec3(i % 4, i / 4 % 4, i / 16);
      BUMP(line, i), BUMP(planes, at), BUMP(box, at), BUMP(cubes, at), BUMP(row, i);
      imageStore(samples, at.xz, at.y, imageLoad(samples, at.xz, at.y) + 7);
      imageStoreLodAMD(levels, ivec2(i, 0), 1, imageLoadLodAMD(levels, ivec2(i, 0), 1) + 7);
      put(imageLoad(line, i).x);
    })");
  const harness::Image images[] = {{D1, {kWords, {192, 1, 1}}},
                                   {D2Array, {Format::Rg32Float, {4, 4, 1}}, 12},
                                   {D3, {kWords, {4, 4, 12}}},
                                   {Cube, {kWords, {4, 4, 1}}, 12},
                                   {Multisampled, {kWords, {4, 12, 1}, 1, 4}},
                                   {D2, {kWords, {384, 2, 1}, 2}},
                                   {D1, {Format::R32Uint, {192, 1, 1}}}};
  for (uint32_t binding = 0; const harness::Image& image : images) {
    const Bytes after = texelsOf(image, [&](Place place) {
      if (image.shape.levels == 1 || place[3] == 1)
        for (uint32_t& value : place) value += 7;
      return place;
    });
    shader.buffer({1, binding}, texelsOf(image), after);
    if (binding < 6) shader.image({1, binding}, image);
    ++binding;
  }
  shader.texelFormat({1, 6}, Format::R32Uint).workgroup(96).expect([](Lane& lane) { lane.put(lane.id + 7); });
}

TEST_F(Texels, PassBetweenWavesAtABarrier) {
  Shader shader = imageShader(R"(
    layout(SET(0), r32ui) coherent uniform uimage2D plane;
    void main() {
      put(imageLoad(plane, ivec2(74 - local, group)).x);
      barrier();
      imageStore(plane, ivec2(local, group), uvec4(inputs[id]));
      memoryBarrierImage(), barrier();
      put(imageLoad(plane, ivec2(74 - local, group)).x);
    })");
  addImage(shader, 0, {D2, {Format::R32Uint, {75, 2, 1}}});
  shader.expect([](Lane& lane) { putAll(lane, {74 - lane.local, inputs[75 * lane.group + 74 - lane.local]}); });
}

TEST_F(Texels, HaveAtomics) {
  Shader shader = imageShader(R"(
    layout(SET(0), r32ui) uniform uimage2DArray planes;
    layout(SET(1), r32i) uniform iimage2DMS samples;
    layout(SET(2), r32ui) uniform uimageBuffer row;
    layout(SET(3), r32ui) uniform uimage1D counters[2];
    #define ALL(T, image, at) put(imageAtomicAdd(image, at, T(a))), put(imageAtomicMin(image, at, T(b))), \
      put(imageAtomicXor(image, at, T(a))), put(imageAtomicMax(image, at, T(b))), imageAtomicAnd(image, at, T(a)), \
      put(imageAtomicOr(image, at, T(b))), put(imageAtomicExchange(image, at, T(id))), \
      put(imageAtomicCompSwap(image, at, T(id & ~1), T(a))), put(imageAtomicAdd(image, at, T(0)))
    #define SAMPLE ivec2(id, 0), 1
    void main() {
      uint a = inputs[id], b = inputs[id + 200];
      ALL(uint, planes, ivec3(id, 1, 2));
      ALL(uint, row, int(id));
      put(imageAtomicMin(samples, SAMPLE, int(a))), put(imageAtomicMax(samples, SAMPLE, int(b)));
      put(imageAtomicLoad(samples, SAMPLE, gl_ScopeDevice, 0, 0));
      imageAtomicAdd(counters[nonuniformEXT(id % 2)], int(id % 3), 1u);
    })");
  addImage(shader, 0, {D2Array, {Format::R32Uint, {150, 2, 1}}, 3});
  addImage(shader, 1, {Multisampled, {Format::R32Sint, {150, 1, 1}, 1, 2}});
  shader.buffer({1, 2}, texelsOf({D1, {Format::R32Uint, {150, 1, 1}}})).texelFormat({1, 2}, Format::R32Uint);
  const harness::Image counter{D1, {Format::R32Uint, {3, 1, 1}}};
  for (const uint32_t i : {0, 1})
    shader.image({1, 3, i}, counter).buffer({1, 3, i}, texelsOf(counter), bytesOf(std::array{25, 26, 27}));
  shader.expect([](Lane& lane) {
    const uint32_t id = lane.id, a = inputs[id], b = inputs[id + 200];
    const uint32_t least = std::min(id + a, b), masked = std::max(least ^ a, b) & a;
    for (unsigned i = 0; i < 2; ++i)
      putAll(lane, {id, id + a, least, least ^ a, masked, masked | b, id, id % 2 ? id : a});
    const int32_t lowest = std::min(int32_t(id), int32_t(a));
    lane.put(id), lane.put(lowest), lane.put(std::max(lowest, int32_t(b)));
  });
}

TEST_F(Texels, QueriesSeeOnlyTheView) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform sampler1DArray lines;
    layout(SET(1)) uniform texture3D box;
    layout(SET(2)) uniform samplerCubeArray cubes;
    layout(SET(3)) uniform sampler2DMSArray samples;
    layout(SET(4)) uniform image2D plane;
    layout(SET(5)) uniform imageCubeArray storedCubes;
    layout(SET(6)) uniform samplerBuffer row;
    void main() {
      int level = int(id % 3);
      put(textureSize(lines, level)), put(textureQueryLevels(lines));
      put(textureSize(box, level));
      put(textureSize(cubes, 1));
      put(textureSize(samples)), put(textureSamples(samples));
      put(imageSize(plane)), put(imageSize(storedCubes)), put(textureSize(row));
    })");
  constexpr Format kFormat = Format::R32Float;
  addImage(shader, 0, {D1Array, {kFormat, {4099, 1, 1}, 6}, 5, 2, 1});
  addImage(shader, 1, {D3, {kFormat, {13, 3, 22}, 4}, 1, 1});
  addImage(shader, 2, {Cube, {kFormat, {10, 10, 1}, 2}, 24, 0, 6});
  addImage(shader, 3, {MultisampledArray, {kFormat, {5, 7, 1}, 1, 8}, 3});
  addImage(shader, 4, {D2, {kFormat, {1, 301, 1}, 3}, 1, 2});
  addImage(shader, 5, {Cube, {kFormat, {3, 3, 1}}, 12});
  shader.buffer({1, 6}, Bytes(80)).texelFormat({1, 6}, Format::Rgba16Float).expect([](Lane& lane) {
    const uint32_t level = lane.id % 3;
    putAll(lane, {1024U >> level, 4, 4, 6U >> level, 1, 11U >> level, 5, 5, 3, 5, 7, 3, 8, 1, 75, 3, 3, 2, 10});
  });
}

// %chosen points to the element %bit of two images, and each texel holds its image's number.
void expectOwnImage(const std::string& decorations, const std::string& body) {
  Shader shader(Assembly{.capabilities = R"(OpCapability Image1D
                                            OpCapability ShaderNonUniform
                                            OpCapability StorageImageArrayDynamicIndexing
                                            OpCapability StorageImageArrayNonUniformIndexing)",
                         .interface = "%inputs %results %nextWord %images",
                         .decorations = R"(OpDecorate %images DescriptorSet 1
                                           OpDecorate %images Binding 0
                                         )" +
                                        decorations,
                         .declarations = R"(%Image = OpTypeImage %uint 1D 0 0 0 2 R32ui
                                           %Images = OpTypeArray %Image %u2
                                     %ImagePointer = OpTypePointer UniformConstant %Image
                                    %ImagesPointer = OpTypePointer UniformConstant %Images
                                     %TexelPointer = OpTypePointer Image %uint
                                            %uvec4 = OpTypeVector %uint 4
                                           %images = OpVariable %ImagesPointer UniformConstant)",
                         .body = R"(%bit = OpBitwiseAnd %uint %input %u1
                                 %chosen = OpAccessChain %ImagePointer %images %bit
                                 )" +
                                 body + "\nPUT %number\nOpReturn",
                         .minorVersion = 5});
  const harness::Image image{D1, {Format::R32Uint, {1, 1, 1}}};
  for (const uint32_t i : {0, 1}) shader.image({1, 0, i}, image).buffer({1, 0, i}, bytesOf(std::array{i}));
  shader.expect([](Lane& lane) { lane.put(inputs[lane.id] & 1); });
}

TEST_F(Texels, LanesNeedAgreeOnAnImageOnlyWhereTheyUseIt) {
  expectOwnImage("", R"(%image = OpLoad %Image %chosen
                          %odd = OpIEqual %bool %bit %u1
                                 OpSelectionMerge %after None
                                 OpBranchConditional %odd %then %else
                         %then = OpLabel
                       %second = OpImageRead %uvec4 %image %u0
                                 OpBranch %after
                         %else = OpLabel
                        %first = OpImageRead %uvec4 %image %u0
                                 OpBranch %after
                        %after = OpLabel
                        %texel = OpPhi %uvec4 %second %then %first %else
                       %number = OpCompositeExtract %uint %texel 0)");
}

TEST_F(Texels, ANonUniformUseLeavesLaterOnesTheirOwnImage) {
  Shader shader = imageShader(R"(
    layout(SET(0)) uniform utexture1D images[2];
    layout(SET(1)) uniform sampler nearest;
    void main() {
      uint bit = inputs[id] & 1;
      put(textureLod(nonuniformEXT(usampler1D(images[bit], nearest)), 0.5, 0).x);
      if (bit == 1) put(texelFetch(images[bit], 0, 0).x + 2); else put(texelFetch(images[bit], 0, 0).x * 5);
    })");
  const harness::Image image{D1, {Format::R32Uint, {1, 1, 1}}};
  for (const uint32_t i : {0, 1}) shader.image({1, 0, i}, image).buffer({1, 0, i}, bytesOf(std::array{i}));
  shader.sampler({1, 1}, {}).expect([](Lane& lane) {
    lane.put(inputs[lane.id] & 1), lane.put(inputs[lane.id] % 2 * 3);
  });
}

TEST_F(Texels, NonUniformMayDecorateACopyOfATexelPointer) {
  expectOwnImage("OpDecorate %copy NonUniform", R"(%texel = OpImageTexelPointer %TexelPointer %chosen %u0 %u0
                                                    %copy = OpCopyObject %TexelPointer %texel
                                                  %number = OpAtomicOr %uint %copy %u1 %u0 %u0)");
}

}  // namespace
}  // namespace wavecc::shaders

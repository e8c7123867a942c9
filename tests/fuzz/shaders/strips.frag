#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) centroid in vec4 colour;
layout(binding = 1) uniform sampler2D textures[];
layout(binding = 2) uniform samplerCubeShadow shadows;
layout(binding = 3, r32ui) uniform uimage2D counts;
layout(location = 0) out vec4 shaded;
layout(location = 1) out uvec2 ids;

void main() {
  if (colour.a < 0.25) demote;
  shaded = texture(textures[nonuniformEXT(int(colour.z))], colour.xy) * texture(shadows, colour);
  for (int i = 0; i < gl_SampleID; ++i) {
    if (shaded.r > fwidth(shaded.g)) discard;
    shaded += interpolateAtSample(colour, i) * textureGather(textures[0], shaded.xy, 1);
  }
  ids = uvec2(imageAtomicAdd(counts, ivec2(gl_FragCoord.xy), 1), gl_FrontFacing);
  gl_FragDepth = shaded.b;
}

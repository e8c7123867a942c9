#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Each family of image instructions, for the mutation test to break.

layout(binding = 0) uniform texture2DArray pictures[3];
layout(binding = 1) uniform samplerShadow comparing;
layout(binding = 2) uniform samplerCubeArray cubes;
layout(binding = 3) uniform sampler2DMS samples;
layout(binding = 4) uniform sampler2D planes[];
layout(binding = 5, r32ui) coherent uniform uimage3D box;
layout(binding = 6, rg32f) uniform imageBuffer row;

vec4 gather(sampler2D plane, vec2 at) {
  return textureGatherOffsets(plane, at, ivec2[](ivec2(0), ivec2(3, 1), ivec2(-2, 1), ivec2(1)), 2);
}

void main() {
  ivec3 id = ivec3(gl_GlobalInvocationID);
  vec4 v = imageLoad(row, id.x);
  v += textureGrad(cubes, v, v.zyx, v.wxy) + gather(planes[1], v.xy);
  v += textureGradOffset(sampler2DArrayShadow(pictures[nonuniformEXT(id.y)], comparing), v, v.xy, v.zw, ivec2(1));
  v += textureProjLod(planes[id.z], v, v.x) + texelFetch(samples, id.xy, textureSamples(samples));
  v.xyz += textureSize(cubes, textureQueryLevels(cubes)) + imageSize(row);
  v.w += imageAtomicCompSwap(box, id, 1, imageAtomicAdd(box, id, 2));
  imageStore(row, id.x, v);
}

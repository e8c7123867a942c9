#version 450
#include "quality.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) writeonly uniform image2D blurred;

void main() {
  ivec2 centre = ivec2(gl_GlobalInvocationID.xy);
  vec4 sum = vec4(0);
  for (int x = -kBlurRadius; x <= kBlurRadius; ++x) sum += texelFetch(scene, centre + ivec2(x, 0), 0);
  imageStore(blurred, centre, sum / (2 * kBlurRadius + 1));
}

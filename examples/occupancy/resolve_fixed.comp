#version 450
// Temporal anti-aliasing: the history is clamped to the spread of the colours around each pixel.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D frame;
layout(binding = 1, rgba16f) uniform image2D history;

vec2 centre, texel;
vec2 around(int i) { return centre + vec2(i % 5 - 2, i / 5 - 2) * texel; }

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  texel = 1.0 / vec2(textureSize(frame, 0));
  centre = (vec2(pixel) + 0.5) * texel;

  vec4 mean = vec4(0), squares = vec4(0);
  for (int i = 0; i < 25; ++i) {
    vec4 tap = textureLod(frame, around(i), 0);
    mean += tap / 25, squares += tap * tap / 25;
  }
  vec4 variance = squares - mean * mean;

  vec4 spread = sqrt(max(variance, 0));
  vec4 old = clamp(imageLoad(history, pixel), mean - spread, mean + spread);
  imageStore(history, pixel, mix(old, textureLod(frame, centre, 0), 0.1));
}

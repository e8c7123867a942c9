#version 450
// Temporal anti-aliasing: the history is clamped to the spread of the colours around each pixel.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D frame;
layout(binding = 1, rgba32f) uniform image2D history;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec2 texel = 1.0 / vec2(textureSize(frame, 0));
  vec2 centre = (vec2(pixel) + 0.5) * texel;

  vec3 taps[25];
  vec3 mean = vec3(0);
  for (int i = 0; i < 25; ++i) {
    taps[i] = textureLod(frame, centre + vec2(i % 5 - 2, i / 5 - 2) * texel, 0).rgb;
    mean += taps[i] / 25;
  }
  vec3 variance = vec3(0);
  for (int i = 0; i < 25; ++i) variance += (taps[i] - mean) * (taps[i] - mean) / 25;

  vec3 old = imageLoad(history, pixel).rgb;
  vec3 spread = sqrt(max(variance, 0));
  if (any(greaterThan(abs(old - mean), spread))) old = clamp(old, mean - spread, mean + spread);
  imageStore(history, pixel, vec4(mix(old, textureLod(frame, centre, 0).rgb, 0.1), 1));
}

#version 450
// y += a * x, for the first `count` elements.

layout(local_size_x = 64) in;

layout(push_constant) uniform Parameters {
  float a;
  uint count;
};
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) y[i] += a * x[i];
}

#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 7) const float bias = 0;
layout(constant_id = 9) const bool doubles = false;
layout(set = 0, binding = 3) buffer Data { float x[]; };
layout(set = 1, binding = 0) uniform Factor { float factor; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  x[i] = (doubles ? 2 : 1) * factor * x[i] + bias;
}

#version 450
layout(constant_id = 1) const float glow = 1;
layout(set = 1, binding = 0) uniform Factor { float factor; };
layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 first;
layout(location = 2) out vec4 third;
void main() {
  first = factor * colour;
  third = glow * colour;
}

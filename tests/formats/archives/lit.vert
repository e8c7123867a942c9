#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 3) readonly buffer Data { mat4 projection; };
void main() {
  gl_Position = projection * position;
  colour = tint;
}

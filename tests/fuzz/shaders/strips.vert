#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in dvec2 wide;
layout(location = 2) in ivec2 bones;
layout(binding = 0, row_major) uniform Pose { mat4 matrices[8]; };
layout(location = 0) out vec4 colour;
out float gl_ClipDistance[2];

void main() {
  gl_Position = matrices[bones.x] * position;
  gl_PointSize = float(wide.x);
  gl_ClipDistance[bones.y & 1] = position.z;
  colour = vec4(wide, gl_VertexIndex, gl_InstanceIndex);
}

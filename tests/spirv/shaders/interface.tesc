#version 450
layout(vertices = 3) out;
layout(location = 0) in mat2 given[];
layout(location = 0) invariant out vec3 passed[][2];
layout(location = 4) patch out Patch { float sums[3]; } whole;

void scale(inout vec3 value, float by) { value = value * by + 1; }

void main() {
  vec3 value = vec3(given[gl_PatchVerticesIn - 1][gl_PrimitiveID], gl_in[0].gl_ClipDistance[0]);
  scale(value, gl_in[gl_InvocationID].gl_Position.w);
  passed[gl_InvocationID][gl_PrimitiveID] = value;
  barrier();
  whole.sums[gl_InvocationID] = passed[0][1][gl_InvocationID];
  gl_TessLevelOuter[gl_InvocationID] = 2;
}

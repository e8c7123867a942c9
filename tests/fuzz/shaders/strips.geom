#version 450
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 6) out;
layout(location = 0) in vec4 colours[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 colour;
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 4) out float area;

void main() {
  for (int i = 0; i < 3; ++i) {
    gl_Position = gl_in[i].gl_Position;
    gl_Layer = gl_InvocationID;
    colour = colours[(i + gl_PrimitiveIDIn) % 3];
    if (colour.a > 0.5) EmitStreamVertex(0);
    area = colour.r;
    EmitStreamVertex(1);
  }
  EndStreamPrimitive(0);
}

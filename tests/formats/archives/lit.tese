#version 450
layout(triangles) in;
layout(location = 0) out vec4 colour;
void main() { gl_Position = colour = gl_TessCoord.x * gl_in[1].gl_Position; }

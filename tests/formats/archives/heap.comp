#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 1) uniform texture2D textures[];
layout(binding = 1) buffer Result { vec4 colour; } buffers[];
layout(push_constant) uniform Push { uint from, to; };
void main() { buffers[to].colour = texelFetch(textures[from], ivec2(0), 0); }

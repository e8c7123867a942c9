#version 450
layout(binding = 0) uniform sampler2D frame;
layout(binding = 1) uniform sampler2D tints[2];
layout(binding = 2) buffer Result { vec4 colour; };
void main() { colour = textureLod(frame, colour.xy, 0) * textureLod(tints[1], colour.zw, 0); }

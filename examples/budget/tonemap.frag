#version 450
#include "quality.glsl"

layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
  vec3 light = kExposure * texture(scene, place).rgb;
  colour = vec4(light / (1 + light), 1);
}

#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_ARB_sparse_texture2 : require
struct Row { vec2 pair; float list[2]; };
layout(location = 0) in Block { centroid Row rows[2]; flat dvec3 wide; } block;
layout(location = 9) pervertexEXT in vec2 corners[3];
layout(location = 10, component = 1) flat in int choice;
layout(binding = 0) uniform sampler2DArray picture;
layout(binding = 1, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) out vec4 colours[2];

void reject() { discard; }

void main() {
  vec2 at = interpolateAtOffset(block.rows[choice].pair, gl_SamplePosition) + corners[choice] * gl_BaryCoordEXT.x;
  if (at.x < 0) discard;
  if (at.y < 0) reject();
  if (block.wide[choice] > 1) demote;
  vec4 texel;
  if (sparseTexelsResidentARB(sparseTextureARB(picture, at.xyx, texel, 0.5))) gl_FragDepth = fwidth(at.x);
  colours[choice] = texel + subpassLoad(earlier) + textureQueryLod(picture, at).y * block.rows[1].list[choice];
}

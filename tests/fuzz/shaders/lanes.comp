#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 32, local_size_y_id = 0) in;
layout(buffer_reference) buffer Node { uint64_t wide; f16vec2 halves; i16vec2 shorts; u8vec4 bytes; double real; };
layout(push_constant) uniform Roots { Node from, to; uint count; };
shared uint tile[64];

void main() {
  const uint lane = gl_LocalInvocationIndex;
  uint table[6] = {3, 1, 4, 1, 5, lane};
  tile[lane] = subgroupExclusiveAdd(lane) + subgroupClusteredMax(count, 4) + subgroupBallot(lane > count).x;
  barrier();
  for (uint i = 0; i < count; ++i) {
    switch (table[i % 6]++) {
      case 1: to.wide += from.wide / (lane + 1) << i;
      case 3: to.halves = fma(from.halves, f16vec2(from.bytes.xy), f16vec2(0.5)); break;
      case 4: to.shorts = subgroupShuffleXor(from.shorts, 1) * from.shorts.yx; continue;
      default: if (subgroupElect()) return;
    }
    to.bytes = from.bytes.wzyx >> uint8_t(atomicMax(tile[i], subgroupQuadSwapDiagonal(lane)));
    to.real = sqrt(from.real) + bitfieldExtract(tile[lane ^ 1], 4, 9) + findMSB(i);
  }
}

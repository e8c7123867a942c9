#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// A little of everything that the reader takes, for the mutation test to break.

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int kCount = 3;
layout(constant_id = 2) const bool kFancy = true;

struct Item { vec3 position; bool alive; uint16_t parts[2]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint64_t values[]; };
layout(binding = 0) buffer Data { uint counter; Item items[]; } data[];
layout(binding = 1) uniform Scene { layout(row_major) mat3x4 view; mat3 basis; };
layout(push_constant) uniform Push { Node head; uint mode; };
shared float tile[kCount * 2 + 1];
const uvec2 kTable[3] = {uvec2(1, 2), uvec2(3, 4), uvec2(5, 6)};
float total = 1;

float search(inout float values[3], uint key) {
  for (int i = 0; i < 3; ++i) {
    if (values[i] < 0) continue;
    if (uint(values[i]) == key || total > 9) return values[i];
    values[i] += 1;
  }
  return 0;
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  Item item = data[nonuniformEXT(id & 1)].items[id];
  float values[3] = {item.position.x, item.position[mode], float(kTable[id % 3].y)};
  switch (mode) {
    case 0: total = search(values, id);
    default: total += determinant(basis); break;
    case 2: item.position = (view * inverse(basis)[1]).xyz; return;
  }
  do {
    tile[gl_LocalInvocationIndex] = modf(total, values[id & 1]);
    barrier();
  } while (subgroupAny(tile[1] > total++));
  if (kFancy) item.position = refract(normalize(item.position), cross(item.position, basis[0]), atan(total, 2));
  uint carry;
  id = uaddCarry(bitfieldInsert(id, mode, 2, 3), packUnorm4x8(vec4(total)), carry) + findMSB(carry);
  item.alive = subgroupInclusiveXor(item.alive) && subgroupShuffleXor(item.alive, 1);
  item.parts[id & 1] = uint16_t(subgroupClusteredAdd(subgroupQuadSwapDiagonal(id), 4));
  head.next.values[id] = pack64(subgroupBallot(item.alive).xy | gl_SubgroupLtMask.xy);
  atomicAdd(data[0].counter, data[0].items.length(), gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  data[1].items[atomicCompSwap(data[0].counter, id, 7)] = item;
}

#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 5, local_size_y = 3, local_size_z = 3) in;
layout(constant_id = 0) const uint zero = 0u;
#define group gl_WorkGroupID.x
#define local gl_LocalInvocationIndex
#define position gl_LocalInvocationID
#define id (group * 45u + local)
struct Lane { i32vec4 quads[2]; int64_t longs[2]; uint32_t words[8]; uint16_t shorts[4]; int8_t bytes[8]; uint32_t results[96]; };
layout(binding = 0) readonly buffer Inputs { f32vec4 floatQuads[8]; u32vec4 quads[16]; uint64_t longs[32]; i16vec4 shortQuads[16]; u8vec4 byteQuads[16]; uint32_t words[256]; int32_t integers[60]; uint16_t shorts[64]; int16_t signedShorts[24]; uint8_t bytes[64]; int8_t signedBytes[48]; } inputs;
layout(binding = 1) buffer Outputs { uint totals[4]; Lane lanes[]; } outputs;
layout(push_constant) uniform Push { int64_t longs[4]; uint32_t words[12]; int32_t integers[8]; int16_t shorts[4]; uint8_t bytes[8]; } push;
struct Cell { uint64_t longs[1]; uint32_t words[8]; int16_t shorts[2]; f16vec2 halves[2]; uint8_t bytes[3]; };
shared Cell cells[45];
struct Private { int32_t integers[2]; bool flags[1]; float32_t floats[1]; };
Private own;
uint scalarise(uint x) { for (;;) { uint first = subgroupBroadcastFirst(x); if (first == x) return first; } }
uint32_t f102_0(out int8_t p0, out bool p1) {
p0 = int8_t(0);
p1 = bool(0);
uint32_t v2 = uint32_t(0x800u);
uint c3 = 0u;
uint c4 = 0u;
uint c5 = 0u;
if (bool((int32_t(int32_t(push.shorts[3]) ^ push.integers[5]) & int32_t(1)) == int32_t(0))) {
outputs.lanes[id].shorts[uint32_t(group + uint32_t(push.bytes[3])) % 4u] = uint16_t(int8_t(group));
c3 = 0u;
do {
outputs.lanes[id].longs[1] = int64_t(int64_t(id) - int64_t(inputs.longs[v2 % 32u]));
} while (++c3 < 7u && bool(all(bvec2(i64vec2(push.longs[2]) & i64vec2(1)))));
}
[[dont_unroll]] for (c4 = 1u; c4 <= 2u * 7u; c4 += 2u) {
for (c5 = 1u; c5 <= 2u * 1u; c5 += 2u) {
outputs.lanes[id].words[(uint32_t(inputs.integers[(uint32_t(pack32(u8vec4(i32vec4(push.integers[4])) ^ u8vec4(zero))) & 30u) + 0u]) & 4u) + 3u] += uint32_t(subgroupInclusiveAdd(uint32_t(uint32_t(position.x + local) * uint32_t(int8_t(inputs.integers[c4 % 60u])))) - subgroupExclusiveAdd(uint32_t(uint32_t(position.x + local) * uint32_t(int8_t(inputs.integers[c4 % 60u])))));
p1 = bool((push.integers[2] & int32_t(3)) == (int32_t(64) & int32_t(3)));
outputs.lanes[id].shorts[v2 % 4u] = uint16_t(inputs.shorts[30] >> (uint32_t(0x1fffffu) % 16u));
if (bool(uint32_t(max(push.words[7], group)) < uint32_t(0xbe7a4d43u))) break;
}
if (bool(subgroupShuffle(p1, gl_SubgroupInvocationID))) break;
}
return uint32_t(c5 + group);
}
void entry102() {
bool v6 = bool(subgroupShuffle(bool(push.integers[0] & int32_t(1)), gl_SubgroupInvocationID));
int8_t v7 = int8_t(-128);
bool v8 = bool(mix(v6, bool(inputs.floatQuads[push.words[5] % 8u].w), v6));
int8_t v9 = int8_t(51);
int8_t v10 = int8_t(-113);
uint32_t v11 = push.words[4];
uint32_t v12 = uint32_t(v8 ? outputs.lanes[id].words[(uint32_t(v11 ^ group) & 4u) + 2u] : v11);
uint32_t v13 = uint32_t(v11 ^ uint32_t(inputs.shorts[(uint32_t(v11 ^ push.words[3]) & 32u) + 0u]));
int32_t v14 = int32_t(0x1000000u);
int8_t v15 = int8_t(max(int8_t(inputs.longs[7]), v9));
bool v16 = bool(uint32_t(inputs.shorts[(uint32_t(push.shorts[2]) & 32u) + 1u]) > uint32_t(5));
int8_t v17 = int8_t(v15 ^ v10);
int8_t v18 = int8_t(v7 & v17);
int32_t v19 = int32_t(-int32_t(v9));
bool v20 = bool(int8_t(v11) >= int8_t(inputs.shorts[5]));
int8_t v21 = int8_t(v16);
uint32_t v22 = uint32_t(max(subgroupMin(outputs.lanes[id].words[3]), outputs.lanes[id].words[3]));
int32_t v23 = int32_t(subgroupShuffle(v19, gl_SubgroupInvocationID));
uint32_t v24 = uint32_t(u32vec4(v11)[v13 % 4u]);
uint32_t v25 = id;
uint32_t v26[4];
for (uint k = 0u; k < 4u; ++k) v26[k] = uint32_t(uint32_t(group ^ uint32_t(inputs.bytes[uint32_t(push.words[1] << (uint32_t(255) & uint32_t(32 - 1))) % 64u])) * uint32_t((group >> (uint32_t(0xff000000u) & uint32_t(32 - 8))) & uint32_t(255)) + uint32_t(0x6c12c97u));
bool v27 = bool(bool(position.y >> 31) || v8);
int32_t v28 = int32_t(int32_t(v20) ^ inputs.integers[uint32_t(inputs.bytes[20]) % 60u]);
int8_t v29 = int8_t(v6 ? int8_t(v14) : int8_t(inputs.longs[(uint32_t(inputs.integers[44]) & 16u) + 2u]));
int8_t v30 = int8_t(int8_t(v20) + int8_t(inputs.integers[group % 60u]));
uint32_t v31 = v11;
bool v32 = v8;
uint32_t v33 = uint32_t(mix(uint32_t(inputs.shorts[47]), uint32_t(v30), v16));
int8_t v34[8];
for (uint k = 0u; k < 8u; ++k) v34[k] = int8_t(uint32_t(floatBitsToUint(abs(float32_t(mod(float32_t(v16) * float32_t(push.longs[2] & int64_t(127)) + float32_t(v11 >> 25), float32_t(2 * 2048)) - float32_t(2048))))));
uint c35 = 0u;
uint c36 = 0u;
uint c37 = 0u;
uint c38 = 0u;
v24 = uint32_t(v26[uint32_t(group ^ uint32_t(v14)) % 4u] - uint32_t(v29));
[[unroll]] for (c35 = uint32_t(u32vec3(local)[c36 % 3u]) % (1u + 1u); c35 != 0u; --c35) {
outputs.lanes[id].quads[v13 % 2u][uint32_t(255) % 4u] += int32_t(int32_t(v19 + int32_t(c35)) << (int32_t(10) & int32_t(32 - 1)));
for (c36 = 1u; c36 <= 2u * 7u; c36 += 2u) {
outputs.lanes[id].quads[v33 % 2u][uint32_t(42) % 4u] -= v14;
v31 = id;
if (bool(int8_t(group) >> 7)) break;
}
v13 = uint32_t(uint32_t(v6) >> (uint32_t(v11 << (uint32_t(0x80000000u) & uint32_t(32 - 1))) & uint32_t(32 - 1)));
}
v13 = uint32_t(subgroupShuffle(uint32_t(v26[3] + local), gl_SubgroupInvocationID));
for (c37 = uint32_t(c36 + v11) % (2u + 1u); c37 != 0u; --c37) {
outputs.lanes[id].quads[c37 % 2u] = i32vec4(u32vec4(v13));
outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] = outputs.lanes[id].bytes[(v33 & 4u) + 2u] ^ v34[group % 8u]; outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] = outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] ^ v34[group % 8u]; outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] = outputs.lanes[id].bytes[(v33 & 4u) + 3u] ^ v34[group % 8u]; outputs.lanes[id].bytes[(push.words[0] & 4u) + 3u] = outputs.lanes[id].bytes[(push.words[0] & 4u) + 1u] ^ v34[group % 8u]; outputs.lanes[id].bytes[(push.words[0] & 4u) + 0u] = outputs.lanes[id].bytes[(push.words[0] & 4u) + 2u] ^ v34[group % 8u]; 
[[dont_flatten]] if (bool(v20 != v20)) {
[[unroll]] for (c38 = 0u; c38 < uint32_t(subgroupShuffle(v25, gl_SubgroupInvocationID)) % (7u + 1u); ++c38) {
v19 += int32_t(int32_t(group) - inputs.integers[19]);
atomicAdd(outputs.totals[uint32_t(push.integers[0]) % 4u], c38);
if (bool(bool(push.bytes[3] >> 7) ? bool(v30 >> 7) : bool(inputs.bytes[uint32_t(push.words[9] * uint32_t(32) + push.words[4]) % 64u] >> 7))) {
continue;
}
}
v26[c36 % 4u] -= uint32_t(bool(inputs.longs[uint32_t(mix(group, c37, v20)) % 32u] >> 63) ? push.words[10] : uint32_t(0x80000000u));
} else {
v21 = int8_t(int8_t(v13) * v21 + v29);
v17 += int8_t(uint32_t(floatBitsToUint(abs(float32_t(v28 & int32_t(127))))));
}
if (bool(v34[(c36 & 4u) + 0u] != int8_t(-16))) {
break;
}
}
v33 ^= uint32_t(uint32_t(push.words[2] * push.words[1]) & uint32_t(v33 + c37));
atomicAdd(outputs.totals[uint32_t(push.integers[1]) % 4u], uint32_t(clamp(uint32_t(v25 + id), uint32_t(3), uint32_t(100))));
v34[7] -= int8_t(min(max(int8_t(sign(int8_t(v6))), int8_t(-2)), int8_t(subgroupInclusiveAdd(v30) - subgroupExclusiveAdd(v30))));
v25 = uint32_t(pack32(u16vec2(i8vec2(v10)) ^ u16vec2(zero)));
outputs.lanes[id].results[0] = uint(v6); 
outputs.lanes[id].results[1] = uint(v7); 
outputs.lanes[id].results[2] = uint(v8); 
outputs.lanes[id].results[3] = uint(v9); 
outputs.lanes[id].results[4] = uint(v10); 
outputs.lanes[id].results[5] = uint(v11); 
outputs.lanes[id].results[6] = uint(v12); 
outputs.lanes[id].results[7] = uint(v13); 
outputs.lanes[id].results[8] = uint(v14); 
outputs.lanes[id].results[9] = uint(v15); 
outputs.lanes[id].results[10] = uint(v16); 
outputs.lanes[id].results[11] = uint(v17); 
outputs.lanes[id].results[12] = uint(v18); 
outputs.lanes[id].results[13] = uint(v19); 
outputs.lanes[id].results[14] = uint(v20); 
outputs.lanes[id].results[15] = uint(v21); 
outputs.lanes[id].results[16] = uint(v22); 
outputs.lanes[id].results[17] = uint(v23); 
outputs.lanes[id].results[18] = uint(v24); 
outputs.lanes[id].results[19] = uint(v25); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[20] += uint(2 * k + 1) * (uint(v26[k])); 
outputs.lanes[id].results[21] = uint(v27); 
outputs.lanes[id].results[22] = uint(v28); 
outputs.lanes[id].results[23] = uint(v29); 
outputs.lanes[id].results[24] = uint(v30); 
outputs.lanes[id].results[25] = uint(v31); 
outputs.lanes[id].results[26] = uint(v32); 
outputs.lanes[id].results[27] = uint(v33); 
for (int k = 0; k < 8; ++k) outputs.lanes[id].results[28] += uint(2 * k + 1) * (uint(v34[k])); 
outputs.lanes[id].results[29] = uint(c35); 
outputs.lanes[id].results[30] = uint(c36); 
outputs.lanes[id].results[31] = uint(c37); 
outputs.lanes[id].results[32] = uint(c38); 
}
void main() { entry102(); }

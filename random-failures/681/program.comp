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
layout(local_size_x = 100, local_size_y = 1, local_size_z = 1) in;
layout(constant_id = 0) const uint zero = 0u;
#define group gl_WorkGroupID.x
#define local gl_LocalInvocationIndex
#define position gl_LocalInvocationID
#define id (group * 100u + local)
struct Lane { i32vec4 quads[2]; int64_t longs[2]; uint32_t words[8]; uint16_t shorts[4]; int8_t bytes[8]; uint32_t results[96]; };
layout(binding = 0) readonly buffer Inputs { f32vec4 floatQuads[8]; u32vec4 quads[16]; uint64_t longs[32]; i16vec4 shortQuads[16]; u8vec4 byteQuads[16]; uint32_t words[256]; int32_t integers[60]; uint16_t shorts[64]; int16_t signedShorts[24]; uint8_t bytes[64]; int8_t signedBytes[48]; } inputs;
layout(binding = 1) buffer Outputs { uint totals[4]; Lane lanes[]; } outputs;
layout(push_constant) uniform Push { int64_t longs[4]; uint32_t words[12]; int32_t integers[8]; int16_t shorts[4]; uint8_t bytes[8]; } push;
struct Cell { uint64_t longs[1]; uint32_t words[8]; int16_t shorts[2]; f16vec2 halves[2]; uint8_t bytes[3]; };
shared Cell cells[100];
struct Private { int32_t integers[2]; bool flags[1]; float32_t floats[1]; };
Private own;
uint scalarise(uint x) { for (;;) { uint first = subgroupBroadcastFirst(x); if (first == x) return first; } }
void entry681() {
own.integers[0] = int32_t(0x5679d2edu);
own.integers[1] = int32_t(7);
uint8_t v0 = uint8_t(push.bytes[7] << (push.bytes[2] & uint8_t(8 - 1)));
i8vec2 v1 = i8vec2(i8vec2(inputs.signedBytes[37]) + i8vec2(inputs.signedBytes[(inputs.quads[(uint32_t(~inputs.quads[(uint32_t(findLSB(group)) & 8u) + 1u].y) & 8u) + 1u].z & 24u) + 0u]));
uint32_t v2 = uint32_t(255);
bool v3 = bool(bool(own.integers[uint32_t(bitfieldInsert(uint32_t(inputs.bytes[uint32_t(uint32_t(inputs.byteQuads[(uint32_t(uint64_t(push.shorts[0])) & 8u) + 0u].z) + inputs.quads[inputs.quads[(uint32_t((group >> (uint32_t(0xb609c6f0u) & uint32_t(32 - 8))) & uint32_t(255)) & 8u) + 3u].y % 16u].y) % 64u]), uint32_t(0xe0000000u), int(uint32_t(inputs.signedBytes[(group & 24u) + 0u]) % 17u), int(inputs.quads[15].x % 17u))) % 2u] & int32_t(1)) ? bool(push.integers[7] & int32_t(1)) : bool(v1.y & int8_t(1)));
int8_t v4 = int8_t(int8_t(inputs.longs[id % 32u]) - v1.y);
i8vec2 v5 = i8vec2(min(max(i8vec2(u16vec2(inputs.shorts[(uint32_t(inputs.signedBytes[inputs.quads[push.words[1] % 16u].y % 48u]) & 32u) + 1u])), i8vec2(-23)), i8vec2(inputs.signedBytes[46])));
uint64_t v6 = uint64_t(push.integers[5]);
uint64_t v7 = uint64_t(clamp(inputs.longs[(uint32_t(id >> (32 / 2)) & 16u) + 3u], uint64_t(3), uint64_t(100)));
i8vec2 v8 = i8vec2(v5 * v5);
int8_t v9[8];
for (uint k = 0u; k < 8u; ++k) v9[k] = int8_t(int8_t(int32_t(push.shorts[2])) >> (uint32_t(mix(group, uint32_t(inputs.shorts[36]), bool(group >> 31))) % 8u));
uint64_t v10 = uint64_t(push.words[10]);
bool v11 = bool((outputs.lanes[id].words[id % 8u] & uint32_t(-32)) != uint32_t(0));
uint32_t v12 = inputs.quads[(uint32_t(push.longs[3]) & 8u) + 0u].w;
uint32_t v13[3];
for (uint k = 0u; k < 3u; ++k) v13[k] = uint32_t(bitfieldExtract(group, int(outputs.lanes[id].words[(uint32_t(v2 - outputs.lanes[id].words[(uint32_t(k | uint32_t(0xff000000u)) & 4u) + 2u]) & 4u) + 1u] % 17u), int(id % 17u)));
u32vec2 v14 = u32vec2(u32vec2(group) | u32vec2(group));
int32_t v15[3];
for (uint k = 0u; k < 3u; ++k) v15[k] = int32_t(int32_t(int32_t(inputs.bytes[(group & 32u) + 3u]) * int32_t(push.longs[1])) - int32_t(0xff00u));
uint32_t v16 = uint32_t(min(id, position.z));
uint32_t v17[13];
for (uint k = 0u; k < 13u; ++k) v17[k] = uint32_t(uint32_t(k & uint32_t(~group)) + uint32_t(uint32_t(abs(inputs.floatQuads[7].y)) << (uint32_t(v14.y - inputs.quads[6].x) & uint32_t(32 - 1))));
uint32_t v18[8];
for (uint k = 0u; k < 8u; ++k) v18[k] = uint32_t(v6);
int8_t v19 = int8_t(inputs.signedBytes[uint32_t(bitCount(v14.y)) % 48u] - v9[0]);
uint8_t v20[4];
for (uint k = 0u; k < 4u; ++k) v20[k] = uint8_t(push.bytes[3] >> (uint8_t(109) & uint8_t(8 - 1)));
uint64_t v21 = uint64_t(uint64_t(push.integers[6]) >> (uint64_t(0x8e32dc65d3635aul) & uint64_t(64 - 1)));
int32_t v22[4];
for (uint k = 0u; k < 4u; ++k) v22[k] = int32_t(int32_t(min(int32_t(push.shorts[1]), int32_t(59))) / min(int32_t(0x8000u), int32_t(-2)));
bool v23 = bool((outputs.lanes[id].words[uint32_t(v14.y & group) % 8u] & uint32_t(1)) == uint32_t(0));
uint32_t v24 = uint32_t(group >> (uint32_t(0x7ffu) & uint32_t(32 - 1)));
int32_t v25 = int32_t(bitfieldExtract(int32_t(inputs.signedBytes[(v12 & 24u) + 1u]), int(v2 % 17u), int(id % 17u)));
int8_t v26 = int8_t(-15);
uint32_t v27 = uint32_t(v13[v13[1] % 3u] + v16);
int8_t v28 = int8_t(v9[(group & 4u) + 1u] - outputs.lanes[id].bytes[uint32_t(~v12) % 8u]);
i8vec2 v29 = i8vec2(v28);
uint64_t v30 = uint64_t(subgroupShuffle(v7, gl_SubgroupInvocationID));
bool v31 = bool(own.integers[uint32_t(v13[uint32_t(local + push.words[11]) % 3u] - group) % 2u] > push.integers[4]);
int8_t v32 = v9[uint32_t((v12 >> (uint32_t(0x80000000u) & uint32_t(32 - 8))) & uint32_t(255)) % 8u];
uint32_t v33 = uint32_t(subgroupShuffle(v14.x, gl_SubgroupInvocationID));
uint32_t v34 = uint32_t(v14.y % max(push.words[11], uint32_t(1)));
uint32_t v35 = uint32_t(max(subgroupMin(uint32_t(inputs.bytes[uint32_t(inputs.quads[0].y * push.words[1]) % 64u])), uint32_t(inputs.bytes[uint32_t(inputs.quads[0].y * push.words[1]) % 64u])));
uint8_t v36 = uint8_t(min(max(v20[group % 4u], uint8_t(-1)), uint8_t(-1)));
bool v37 = bool(1);
uint64_t v38 = uint64_t(v6 ^ v6);
int32_t v39 = v22[local % 4u];
bool v40 = bool(0);
uint32_t v41 = uint32_t(0xf396d024u);
uint64_t v42 = uint64_t(v7 ^ v38);
uint32_t v43 = uint32_t(v12 >> (v12 % 32u));
int8_t v44 = int8_t(outputs.lanes[id].bytes[(v34 & 4u) + 0u] + int8_t(-128));
int32_t v45 = int32_t(int32_t(v38) + int32_t(v5.x));
uint8_t v46 = uint8_t(inputs.bytes[0] - uint8_t(54));
uint c47 = 0u;
uint c48 = 0u;
uint c49 = 0u;
uint c50 = 0u;
uint c51 = 0u;
switch (uint32_t(v35 * uint32_t(0x96deabc3u)) % 5u) {
case 0u: {
v22[3] += int32_t(bitfieldExtract(int32_t(v26), int(uint32_t(255) % 17u), int(uint32_t(v9[uint32_t(bool(push.bytes[7] & uint8_t(1)) ? v41 : v12) % 8u]) % 17u)));
break;
} break;
default: {
[[dont_flatten]] if (bool((push.integers[7] & int32_t(3)) == (int32_t(v5.y) & int32_t(3)))) {
outputs.lanes[id].quads[uint32_t(v18[(uint32_t(id + position.y) & 4u) + 3u] + push.words[5]) % 2u] = i32vec4(u32vec4(group));
v21 = uint64_t(subgroupShuffle(uint64_t(uint64_t(v3) - uint64_t(local)), gl_SubgroupInvocationID));
v2 = uint32_t(group ^ uint32_t(0xff00u));
v46 = uint8_t(inputs.bytes[group % 64u] >> (uint8_t(0) & uint8_t(8 - 1)));
break;
} else {
if (bool(int32_t((v22[inputs.quads[4].w % 4u] >> (int32_t(0x211a977u) & int32_t(32 - 8))) & int32_t(255)) == int32_t(min(int32_t(inputs.longs[24]), int32_t(0xad8997f6u))))) {
break;
}
for (c47 = 1u; c47 <= 2u * 4u; c47 += 2u) {
v18[1] -= uint32_t((v12 >> (uint32_t(0xff0000u) & uint32_t(32 - 8))) & uint32_t(255));
v7 = uint64_t(v6 >> (uint64_t(0x259c6683be50ecddul) & uint64_t(64 - 1)));
if (bool((uint32_t(v14.x - v24) & uint32_t(1)) == uint32_t(0))) {
[[dont_unroll]] for (c48 = 0u; c48 < uint32_t(v43 ^ v16) % (3u + 1u); ++c48) {
v10 -= uint64_t(uint64_t(outputs.lanes[id].bytes[6]) + uint64_t(v34));
}
if (uint32_t(subgroupShuffle(v18[uint32_t(v43 - v27) % 8u], gl_SubgroupInvocationID)) % 5u == 1u) {
outputs.lanes[id].results[0] = uint32_t(push.words[6] - inputs.quads[uint32_t(u32vec4(v41)[push.words[6] % 4u]) % 16u].w);
return;
}
}
outputs.lanes[id].words[(v27 & 4u) + 3u] = outputs.lanes[id].words[(v27 & 4u) + 0u] ^ c48; outputs.lanes[id].words[(v27 & 4u) + 2u] = outputs.lanes[id].words[(v27 & 4u) + 1u] ^ c48; outputs.lanes[id].words[(v27 & 4u) + 0u] = outputs.lanes[id].words[(v27 & 4u) + 3u] ^ c48; outputs.lanes[id].words[(v27 & 4u) + 2u] = outputs.lanes[id].words[(v27 & 4u) + 1u] ^ c48; 
if (bool(int8_t(v16) <= int8_t(v28 >> (id % 8u)))) break;
}
v42 = uint64_t(v10 << (v10 & uint64_t(64 - 1)));
c49 = uint32_t(position.x >> (32 / 2)) & 1u;
[[dont_unroll]] for (;;) {
if (c49++ >= 4u) break;
[[dont_flatten]] if (v37) {
own.integers[v16 % 2u] = int32_t(subgroupInclusiveAdd(v39) - subgroupExclusiveAdd(v39));
} else {
v39 += int32_t(inputs.floatQuads[v12 % 8u].x);
}
switch (uint32_t(~uint32_t(v19)) % 4u) {
default: {
v18[(c48 & 4u) + 1u] = uint32_t(c47 & uint32_t(v1.y));
}
}
v10 += v6;
}
}
if (bool(int8_t(int8_t(~outputs.lanes[id].bytes[7]) << (int8_t(20) & int8_t(8 - 1))) >> 7)) {
break;
}
v32 = int8_t(mix(v8.x, int8_t(-1), bool(v34 & uint32_t(1))));
} break;
}
for (c50 = v33 % (5u + 1u); c50 != 0u; --c50) {
v41 = uint32_t(-uint32_t(uint32_t(v6) ^ v14.y));
v44 = int8_t(int8_t(int8_t(v9[push.words[2] % 8u] * int8_t(7)) >> (8 / 2)) + int8_t(bool(bool(inputs.signedBytes[(uint32_t(group - inputs.quads[7].y) & 24u) + 2u] & int8_t(1)) ? bool(v26 & int8_t(1)) : bool(push.words[10] & uint32_t(1))) ? int8_t(-64) : int8_t(10)));
[[dont_flatten]] if (bool((int32_t(bitfieldExtract(int32_t(min(v39, int32_t(3))), int(uint32_t(pack32(u16vec2(u64vec2(v6)) ^ u16vec2(zero))) % 17u), int(uint32_t(0x80000000u) % 17u))) & int32_t(1)) == int32_t(0))) {
switch (uint32_t(max(uint32_t(v9[(group & 4u) + 0u]), v14.x)) % 6u) {
case 5u: {
c51 = 0u;
do {
v44 += int8_t(push.longs[2]);
v39 = int32_t(int32_t(v44) >> (uint32_t(0x788bfc44u) % 32u));
if (bool((local & uint32_t(3)) == (c51 & uint32_t(3)))) {
break;
}
} while (++c51 < 5u && bool((push.bytes[7] & uint8_t(1)) != uint8_t(0)));
v37 = bool(subgroupShuffle(bool(!bool(bool(inputs.byteQuads[uint32_t(push.integers[0]) % 16u].z >> 7) && bool(inputs.byteQuads[2].z >> 7))), gl_SubgroupInvocationID));
v28 = int8_t(int8_t(v44 << (int8_t(-104) & int8_t(8 - 1))) >> (int8_t(-34) & int8_t(8 - 1)));
v33 -= uint32_t(v42);
} break;
case 0u: case 1u: {
v42 -= uint64_t(uint64_t(push.shorts[0]) >> (uint64_t(inputs.bytes[62]) & uint64_t(64 - 1)));
} break;
case 2u: {
v3 = bool((int32_t(i32vec2(bvec2(v11))[c50 % 2u]) & int32_t(1)) == int32_t(0));
} break;
}
} else {
v17[(v27 & 6u) + 1u] = uint32_t(v24 << (uint32_t(0x1ba8640fu) & uint32_t(32 - 1)));
}
}
outputs.lanes[id].results[0] = uint(v0); 
outputs.lanes[id].results[1] = uint(v1[0]); outputs.lanes[id].results[2] = uint(v1[1]); 
outputs.lanes[id].results[3] = uint(v2); 
outputs.lanes[id].results[4] = uint(v3); 
outputs.lanes[id].results[5] = uint(v4); 
outputs.lanes[id].results[6] = uint(v5[0]); outputs.lanes[id].results[7] = uint(v5[1]); 
outputs.lanes[id].results[8] = uint(v6) + 3u * uint(v6 >> 32); 
outputs.lanes[id].results[9] = uint(v7) + 3u * uint(v7 >> 32); 
outputs.lanes[id].results[10] = uint(v8[0]); outputs.lanes[id].results[11] = uint(v8[1]); 
for (int k = 0; k < 8; ++k) outputs.lanes[id].results[12] += uint(2 * k + 1) * (uint(v9[k])); 
outputs.lanes[id].results[13] = uint(v10) + 3u * uint(v10 >> 32); 
outputs.lanes[id].results[14] = uint(v11); 
outputs.lanes[id].results[15] = uint(v12); 
for (int k = 0; k < 3; ++k) outputs.lanes[id].results[16] += uint(2 * k + 1) * (uint(v13[k])); 
outputs.lanes[id].results[17] = uint(v14[0]); outputs.lanes[id].results[18] = uint(v14[1]); 
for (int k = 0; k < 3; ++k) outputs.lanes[id].results[19] += uint(2 * k + 1) * (uint(v15[k])); 
outputs.lanes[id].results[20] = uint(v16); 
for (int k = 0; k < 13; ++k) outputs.lanes[id].results[21] += uint(2 * k + 1) * (uint(v17[k])); 
for (int k = 0; k < 8; ++k) outputs.lanes[id].results[22] += uint(2 * k + 1) * (uint(v18[k])); 
outputs.lanes[id].results[23] = uint(v19); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[24] += uint(2 * k + 1) * (uint(v20[k])); 
outputs.lanes[id].results[25] = uint(v21) + 3u * uint(v21 >> 32); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[26] += uint(2 * k + 1) * (uint(v22[k])); 
outputs.lanes[id].results[27] = uint(v23); 
outputs.lanes[id].results[28] = uint(v24); 
outputs.lanes[id].results[29] = uint(v25); 
outputs.lanes[id].results[30] = uint(v26); 
outputs.lanes[id].results[31] = uint(v27); 
outputs.lanes[id].results[32] = uint(v28); 
outputs.lanes[id].results[33] = uint(v29[0]); outputs.lanes[id].results[34] = uint(v29[1]); 
outputs.lanes[id].results[35] = uint(v30) + 3u * uint(v30 >> 32); 
outputs.lanes[id].results[36] = uint(v31); 
outputs.lanes[id].results[37] = uint(v32); 
outputs.lanes[id].results[38] = uint(v33); 
outputs.lanes[id].results[39] = uint(v34); 
outputs.lanes[id].results[40] = uint(v35); 
outputs.lanes[id].results[41] = uint(v36); 
outputs.lanes[id].results[42] = uint(v37); 
outputs.lanes[id].results[43] = uint(v38) + 3u * uint(v38 >> 32); 
outputs.lanes[id].results[44] = uint(v39); 
outputs.lanes[id].results[45] = uint(v40); 
outputs.lanes[id].results[46] = uint(v41); 
outputs.lanes[id].results[47] = uint(v42) + 3u * uint(v42 >> 32); 
outputs.lanes[id].results[48] = uint(v43); 
outputs.lanes[id].results[49] = uint(v44); 
outputs.lanes[id].results[50] = uint(v45); 
outputs.lanes[id].results[51] = uint(v46); 
outputs.lanes[id].results[52] = uint(c47); 
outputs.lanes[id].results[53] = uint(c48); 
outputs.lanes[id].results[54] = uint(c49); 
outputs.lanes[id].results[55] = uint(c50); 
outputs.lanes[id].results[56] = uint(c51); 
}
void main() { entry681(); }

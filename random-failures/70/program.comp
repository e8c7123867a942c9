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
u64vec3 f70_0(in int32_t p0) {
outputs.lanes[id].words[uint32_t(clamp(group, uint32_t(3), uint32_t(100))) % 8u] = uint32_t(bitfieldExtract(local, int(outputs.lanes[id].words[uint32_t(bitfieldInsert(position.z, uint32_t(-128), int(position.x % 17u), int(group % 17u))) % 8u] % 17u), int(position.z % 17u)));
return u64vec3(min(max(u64vec3(cells[local].longs[uint32_t(bitfieldExtract(group, int(group % 17u), int(push.words[7] % 17u))) % 1u], inputs.longs[uint32_t(group >> (uint32_t(0xff00u) & uint32_t(32 - 1))) % 32u], cells[local].longs[0]), u64vec3(0xffffe00000000000ul)), u64vec3(u64vec3(i64vec3(outputs.lanes[id].longs[id % 2u])) * u64vec3(0xe6e192b2d4847cb0ul))));
}
uint32_t f70_1(out bool p1, in float32_t p2) {
p1 = bool(0);
uint c3 = 0u;
[[unroll]] for (c3 = uint32_t(abs(p2)) % (7u + 1u); c3 != 0u; --c3) {
if (bool(uint32_t(c3 & inputs.quads[c3 % 16u].x) < uint32_t(-12))) {
break;
}
}
return uint32_t(pack32(u8vec4(push.bytes[6]) ^ u8vec4(zero)));
}
int32_t f70_2(inout float32_t p4, in int8_t p5, in uint64_t p6) {
int8_t v7 = int8_t(outputs.lanes[id].bytes[(uint32_t(id * group) & 4u) + 3u] << (p5 & int8_t(8 - 1)));
uint32_t v8 = uint32_t(0x1eb43b8cu);
uint64_t v9 = uint64_t(int32_t(group));
uint c10 = 0u;
for (c10 = 0u; c10 < uint32_t(max(subgroupMin(outputs.lanes[id].words[2]), outputs.lanes[id].words[2])) % (1u + 1u); ++c10) {
own.integers[uint32_t(group + v8) % 2u] -= int32_t(i32vec3(i32vec3(push.integers[1]) ^ i32vec3(u64vec3(p6)))[push.words[9] % 3u]);
v7 = int8_t(int8_t(int8_t((v7 >> (int8_t(-1) & int8_t(8 - 8))) & int8_t(255)) * int8_t(int8_t(inputs.longs[24]) >> (p5 & int8_t(8 - 1)))) << (int8_t(p5 >> (int8_t(-76) & int8_t(8 - 1))) & int8_t(8 - 1)));
own.integers[group % 2u] = int32_t(subgroupInclusiveAdd(outputs.lanes[id].quads[uint32_t(push.words[8] * uint32_t(push.longs[3]) + group) % 2u].w) - subgroupExclusiveAdd(outputs.lanes[id].quads[uint32_t(push.words[8] * uint32_t(push.longs[3]) + group) % 2u].w));
}
return int32_t(int32_t(cells[local].longs[uint32_t(local << (uint32_t(0x3ffffffu) & uint32_t(32 - 1))) % 1u]) + int32_t(int32_t(inputs.shorts[uint32_t(push.words[6] >> (uint32_t(-2) & uint32_t(32 - 1))) % 64u]) ^ int32_t(own.floats[uint32_t(c10 ^ local) % 1u])));
}
void entry70() {
cells[local].longs[0] = uint64_t(0x16f1ad4b41f8c77aul);
own.integers[0] = int32_t(26);
own.integers[1] = int32_t(0x40000000u);
own.floats[0] = float32_t(-3);
bool v11 = bool(0);
f32vec4 v12 = f32vec4(min(f32vec4(u32vec4(group) >> 25), f32vec4(u32vec4(push.words[6]) >> 25)));
uint64_t v13 = uint64_t(inputs.longs[(group & 16u) + 1u] ^ uint64_t(63));
u64vec3 v14 = u64vec3(u64vec3(v13) - u64vec3(u8vec3(inputs.bytes[(uint32_t(group ^ outputs.lanes[id].words[(local & 4u) + 1u]) & 32u) + 1u])));
int32_t v15 = int32_t(int32_t(push.bytes[6]) / min(int32_t(2), int32_t(-2)));
int32_t v16 = int32_t(bool(v14.y >> 63) ? int32_t(0x4000u) : int32_t(0x80000000u));
uint32_t v17 = uint32_t(inputs.bytes[37]);
bool v18 = bool(0);
int32_t v19 = int32_t(4);
float32_t v20 = float32_t(int8_t(clamp(v12.y, float32_t(-127), float32_t(127))) >> 1);
f32vec4 v21 = f32vec4(min(f32vec4(v20), f32vec4(2)));
f32vec4 v22 = f32vec4(bool(group & uint32_t(1)) ? inputs.floatQuads[(push.words[2] & 4u) + 1u].yzxx : v12);
f32vec4 v23[13];
for (uint k = 0u; k < 13u; ++k) v23[k] = f32vec4(-f32vec4(u32vec4(k) >> 25));
int32_t v24 = int32_t(pack32(i16vec2(u8vec2(inputs.bytes[uint32_t(group >> (uint32_t(15) & uint32_t(32 - 1))) % 64u])) ^ i16vec2(zero)));
uint32_t v25 = uint32_t(uint32_t(inputs.bytes[(v17 & 32u) + 3u]) * uint32_t(push.longs[2]));
uint64_t v26 = uint64_t(uint64_t(v15) + inputs.longs[2]);
int32_t v27 = int32_t(8);
uint32_t v28 = uint32_t(uint32_t(push.integers[2]) - uint32_t(0x80000000u));
uint64_t v29 = uint64_t(push.bytes[7]);
int32_t v30 = int32_t(own.integers[1] - v27);
uint64_t v31 = uint64_t(inputs.longs[(uint32_t(v25 >> (inputs.quads[(group & 8u) + 1u].y & uint32_t(32 - 1))) & 16u) + 3u] >> (uint64_t(0xff0000000000ul) & uint64_t(64 - 1)));
bool v32 = bool(v15 < v24);
uint32_t v33 = uint32_t(int8_t(own.integers[v25 % 2u]));
u64vec3 v34 = u64vec3(inputs.longs[uint32_t(v17 ^ uint32_t(0xfffff800u)) % 32u], v26, v29);
uint32_t v35 = uint32_t(v28 + local);
int32_t v36 = int32_t(int32_t(v20) + v19);
uint64_t v37 = uint64_t(uint64_t(push.integers[3]) - uint64_t(0xff00000000000000ul));
float32_t v38 = float32_t(mod(v22.x * float32_t(312) + v20, float32_t(2 * 2048)) - float32_t(2048));
uint32_t v39 = uint32_t(v28 | local);
int8_t v40 = int8_t(push.integers[5]);
int32_t v41 = own.integers[v17 % 2u];
float32_t v42[4];
for (uint k = 0u; k < 4u; ++k) v42[k] = float32_t(abs(float32_t(abs(float32_t(mod(fma(float32_t(v18), -v21.y, v12.z), float32_t(2 * 2048)) - float32_t(2048))) - abs(float32_t(clamp(float32_t(v31 >> 57) + v21.x, float32_t(-2048), float32_t(2048)))))) - abs(v21.w));
uint32_t v43 = uint32_t(v28 + v39);
bool v44 = bool((group & uint32_t(3)) == (v33 & uint32_t(3)));
u64vec3 v45[2];
for (uint k = 0u; k < 2u; ++k) v45[k] = u64vec3(v29, v26, uint64_t(v44));
int8_t v46 = int8_t(v36);
uint64_t v47 = uint64_t(u64vec4(v29)[uint32_t(abs(v22.y)) % 4u]);
int32_t v48 = int32_t(sign(int32_t(v25)));
bool v49 = bool(v36 >> 31);
int8_t v50 = int8_t(subgroupInclusiveAdd(int8_t(v13)) - subgroupExclusiveAdd(int8_t(v13)));
float32_t v51 = float32_t(abs(v21.z) - abs(float32_t(541)));
uint32_t v52 = uint32_t(v18 ? uint32_t(0xff00u) : uint32_t(v40));
float32_t v53[3];
for (uint k = 0u; k < 3u; ++k) v53[k] = float32_t(mod(v38 * v38 + float32_t(own.integers[v52 % 2u] >> 25), float32_t(2 * 2048)) - float32_t(2048));
uint64_t v54 = uint64_t(int8_t(v15));
int32_t v55 = int32_t(v19 >> (uint32_t(0x1000000u) % 32u));
uint c56 = 0u;
uint c57 = 0u;
uint c58 = 0u;
v54 -= uint64_t(uint64_t(v49 ? v47 : uint64_t(1)) + uint64_t(2));
if (bool(v49 && bool(uint64_t((uint64_t(abs(v38)) >> (uint64_t(0x8000000000000000ul) & uint64_t(64 - 8))) & uint64_t(255)) > uint64_t(v26 ^ uint64_t(0x8000000000000000ul))))) {
c56 = uint32_t(inputs.quads[13].z ^ uint32_t(abs(v22.z))) & 1u;
for (;;) {
if (c56++ >= 1u) break;
v55 = int32_t(bool(v13 & uint64_t(1)) ? own.integers[push.words[5] % 2u] : int32_t(0xc9d40874u));
v50 ^= int8_t(v40 * int8_t(-1));
cells[local].longs[uint32_t(v29) % 1u] -= uint64_t(uint64_t(uint64_t(max(v29, v26)) - uint64_t(v45[v25 % 2u].z * v13)) >> (uint64_t(0x40000000ul) & uint64_t(64 - 1)));
}
v33 = f70_1(v44, float32_t(abs(float32_t(mod(fma(v22.w, -float32_t(push.integers[4] >> 25), v20), float32_t(2 * 2048)) - float32_t(2048))) - abs(float32_t(-1778))));
atomicAdd(outputs.totals[v52 % 4u], uint32_t(v52 ^ uint32_t(v31)));
}
v46 ^= int8_t(int8_t(int8_t(v18) >> (v40 & int8_t(8 - 1))) + int8_t(v50 >> (int8_t(104) & int8_t(8 - 1))));
v22 = f32vec4(bool(v12.y <= v12.z) ? f32vec4(mod(f32vec4(v20) * f32vec4(-3) + f32vec4(-1298), float32_t(2 * 2048)) - float32_t(2048)) : f32vec4(mod(fma(f32vec4(v38), -f32vec4(v42[2]), v21.zzwy), float32_t(2 * 2048)) - float32_t(2048)));
for (c57 = 0u; c57 < 2u; ++c57) {
switch (uint32_t(uint32_t(v19) & uint32_t(0xffffe000u)) % 6u) {
case 5u: {
c58 = uint32_t(c57 >> (uint32_t(0x9bb07752u) & uint32_t(32 - 1))) & 1u;
for (;;) {
if (c58++ >= 5u) break;
v23[(v28 & 6u) + 3u] = f32vec4(clamp(f32vec4(mod(fma(v12, -v12.zzzy, f32vec4(1734)), float32_t(2 * 2048)) - float32_t(2048)) + f32vec4(u64vec4(v31) >> 57), float32_t(-2048), float32_t(2048)));
v16 = int32_t(bool(c57 == uint32_t(255)) ? int32_t(0xf0000000u) : int32_t(int32_t(bitfieldExtract(v30, int(uint32_t(0xe4f17521u) % 17u), int(local % 17u))) & int32_t(6)));
}
outputs.lanes[id].bytes[7] = int8_t(int8_t(~v50) + int8_t(v34.y));
outputs.lanes[id].words[uint32_t(max(v25, uint32_t(0x80000000u))) % 8u] += uint32_t(position.x ^ uint32_t(0xff0000u));
} break;
case 0u: case 1u: {
v45[uint32_t(push.shorts[2]) % 2u][uint32_t(0xffff8000u) % 3u] -= uint64_t(abs(float32_t(max(subgroupMin(v21.z), v21.z))));
break;
}
case 2u: {
outputs.lanes[id].quads[v28 % 2u][uint32_t(4) % 4u] = int32_t(int32_t(min(max(int32_t(v36 + v19), int32_t(1)), int32_t(bitCount(int32_t(v51))))) << (int32_t(0x800u) & int32_t(32 - 1)));
break;
} break;
}
outputs.lanes[id].longs[inputs.quads[(uint32_t(uint32_t(abs(v20)) & uint32_t(-4)) & 8u) + 2u].y % 2u] += int64_t(int64_t(int64_t(int64_t(v43) | int64_t(v32)) / ((int64_t(v40) | int64_t(1)) & int64_t(-3))) * int64_t(int64_t(int64_t(v49) ^ int64_t(inputs.shorts[45])) / max(int64_t(0x8000000000000000ul) & int64_t(0x7fffffffffffffffl), int64_t(1))) + int64_t(v28));
v50 = int8_t(int8_t(clamp(v42[1], float32_t(-127), float32_t(127))) >> (int8_t(v25) & int8_t(8 - 1)));
v55 ^= v48;
}
outputs.lanes[id].results[0] = uint(v11); 
outputs.lanes[id].results[1] = int(v12[0]); outputs.lanes[id].results[2] = int(v12[1]); outputs.lanes[id].results[3] = int(v12[2]); outputs.lanes[id].results[4] = int(v12[3]); 
outputs.lanes[id].results[5] = uint(v13) + 3u * uint(v13 >> 32); 
outputs.lanes[id].results[6] = uint(v14[0]) + 3u * uint(v14[0] >> 32); outputs.lanes[id].results[7] = uint(v14[1]) + 3u * uint(v14[1] >> 32); outputs.lanes[id].results[8] = uint(v14[2]) + 3u * uint(v14[2] >> 32); 
outputs.lanes[id].results[9] = uint(v15); 
outputs.lanes[id].results[10] = uint(v16); 
outputs.lanes[id].results[11] = uint(v17); 
outputs.lanes[id].results[12] = uint(v18); 
outputs.lanes[id].results[13] = uint(v19); 
outputs.lanes[id].results[14] = int(v20); 
outputs.lanes[id].results[15] = int(v21[0]); outputs.lanes[id].results[16] = int(v21[1]); outputs.lanes[id].results[17] = int(v21[2]); outputs.lanes[id].results[18] = int(v21[3]); 
outputs.lanes[id].results[19] = int(v22[0]); outputs.lanes[id].results[20] = int(v22[1]); outputs.lanes[id].results[21] = int(v22[2]); outputs.lanes[id].results[22] = int(v22[3]); 
for (int k = 0; k < 13; ++k) outputs.lanes[id].results[23] += int(2 * k + 1) * (int(v23[k][0])); for (int k = 0; k < 13; ++k) outputs.lanes[id].results[24] += int(2 * k + 1) * (int(v23[k][1])); for (int k = 0; k < 13; ++k) outputs.lanes[id].results[25] += int(2 * k + 1) * (int(v23[k][2])); for (int k = 0; k < 13; ++k) outputs.lanes[id].results[26] += int(2 * k + 1) * (int(v23[k][3])); 
outputs.lanes[id].results[27] = uint(v24); 
outputs.lanes[id].results[28] = uint(v25); 
outputs.lanes[id].results[29] = uint(v26) + 3u * uint(v26 >> 32); 
outputs.lanes[id].results[30] = uint(v27); 
outputs.lanes[id].results[31] = uint(v28); 
outputs.lanes[id].results[32] = uint(v29) + 3u * uint(v29 >> 32); 
outputs.lanes[id].results[33] = uint(v30); 
outputs.lanes[id].results[34] = uint(v31) + 3u * uint(v31 >> 32); 
outputs.lanes[id].results[35] = uint(v32); 
outputs.lanes[id].results[36] = uint(v33); 
outputs.lanes[id].results[37] = uint(v34[0]) + 3u * uint(v34[0] >> 32); outputs.lanes[id].results[38] = uint(v34[1]) + 3u * uint(v34[1] >> 32); outputs.lanes[id].results[39] = uint(v34[2]) + 3u * uint(v34[2] >> 32); 
outputs.lanes[id].results[40] = uint(v35); 
outputs.lanes[id].results[41] = uint(v36); 
outputs.lanes[id].results[42] = uint(v37) + 3u * uint(v37 >> 32); 
outputs.lanes[id].results[43] = int(v38); 
outputs.lanes[id].results[44] = uint(v39); 
outputs.lanes[id].results[45] = uint(v40); 
outputs.lanes[id].results[46] = uint(v41); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[47] += int(2 * k + 1) * (int(v42[k])); 
outputs.lanes[id].results[48] = uint(v43); 
outputs.lanes[id].results[49] = uint(v44); 
for (int k = 0; k < 2; ++k) outputs.lanes[id].results[50] += uint(2 * k + 1) * (uint(v45[k][0]) + 3u * uint(v45[k][0] >> 32)); for (int k = 0; k < 2; ++k) outputs.lanes[id].results[51] += uint(2 * k + 1) * (uint(v45[k][1]) + 3u * uint(v45[k][1] >> 32)); for (int k = 0; k < 2; ++k) outputs.lanes[id].results[52] += uint(2 * k + 1) * (uint(v45[k][2]) + 3u * uint(v45[k][2] >> 32)); 
outputs.lanes[id].results[53] = uint(v46); 
outputs.lanes[id].results[54] = uint(v47) + 3u * uint(v47 >> 32); 
outputs.lanes[id].results[55] = uint(v48); 
outputs.lanes[id].results[56] = uint(v49); 
outputs.lanes[id].results[57] = uint(v50); 
outputs.lanes[id].results[58] = int(v51); 
outputs.lanes[id].results[59] = uint(v52); 
for (int k = 0; k < 3; ++k) outputs.lanes[id].results[60] += int(2 * k + 1) * (int(v53[k])); 
outputs.lanes[id].results[61] = uint(v54) + 3u * uint(v54 >> 32); 
outputs.lanes[id].results[62] = uint(v55); 
outputs.lanes[id].results[63] = uint(c56); 
outputs.lanes[id].results[64] = uint(c57); 
outputs.lanes[id].results[65] = uint(c58); 
}
void main() { entry70(); }

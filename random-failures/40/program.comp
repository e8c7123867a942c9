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
layout(local_size_x = 8, local_size_y = 8, local_size_z = 1) in;
layout(constant_id = 0) const uint zero = 0u;
#define group gl_WorkGroupID.x
#define local gl_LocalInvocationIndex
#define position gl_LocalInvocationID
#define id (group * 64u + local)
struct Lane { i32vec4 quads[2]; int64_t longs[2]; uint32_t words[8]; uint16_t shorts[4]; int8_t bytes[8]; uint32_t results[96]; };
layout(binding = 0) readonly buffer Inputs { f32vec4 floatQuads[8]; u32vec4 quads[16]; uint64_t longs[32]; i16vec4 shortQuads[16]; u8vec4 byteQuads[16]; uint32_t words[256]; int32_t integers[60]; uint16_t shorts[64]; int16_t signedShorts[24]; uint8_t bytes[64]; int8_t signedBytes[48]; } inputs;
layout(binding = 1) buffer Outputs { uint totals[4]; Lane lanes[]; } outputs;
layout(push_constant) uniform Push { int64_t longs[4]; uint32_t words[12]; int32_t integers[8]; int16_t shorts[4]; uint8_t bytes[8]; } push;
struct Cell { uint64_t longs[1]; uint32_t words[8]; int16_t shorts[2]; f16vec2 halves[2]; uint8_t bytes[3]; };
shared Cell cells[64];
struct Private { int32_t integers[2]; bool flags[1]; float32_t floats[1]; };
Private own;
uint scalarise(uint x) { for (;;) { uint first = subgroupBroadcastFirst(x); if (first == x) return first; } }
float64_t f40_0(out uint32_t p0, inout bool p1) {
p0 = uint32_t(0);
uint32_t v2 = uint32_t(p0 - p0);
u32vec2 v3 = u32vec2(u32vec2(group) & inputs.quads[group % 16u].xw);
uint32_t v4 = uint32_t(0x80000000u);
outputs.lanes[id].words[(v2 & 4u) + 2u] = outputs.lanes[id].words[(v2 & 4u) + 3u] ^ v4; outputs.lanes[id].words[(v2 & 4u) + 2u] = outputs.lanes[id].words[(v2 & 4u) + 1u] ^ v4; outputs.lanes[id].words[(v2 & 4u) + 0u] = outputs.lanes[id].words[(local & 4u) + 1u] ^ v4; 
[[dont_flatten]] if (bool(float64_t(max(float64_t(group >> 25), float64_t(push.shorts[0] >> 9))) > float64_t(-float64_t(cells[local].halves[outputs.lanes[id].words[uint32_t(bitfieldExtract(v2, int(uint32_t(push.bytes[6]) % 17u), int(group % 17u))) % 8u] % 2u].x)))) {
cells[local].halves[group % 2u][position.x % 2u] = float16_t(subgroupShuffle(float16_t(mod(float16_t(push.bytes[0] & uint8_t(31)) * float16_t(push.shorts[0] >> 11) + float16_t(local >> 27), float16_t(2 * 32)) - float16_t(32)), gl_SubgroupInvocationID));
}
if (bool(p1 || p1)) {
if (bool(int32_t(int32_t(push.shorts[0]) + push.integers[3]) >= int32_t(v2))) {
return float64_t(v3.y & uint32_t(127));
}
}
p1 = bool(p0 < inputs.quads[0].y);
return float64_t(floor((float64_t(inputs.floatQuads[5].y) + float64_t(outputs.lanes[id].bytes[(inputs.quads[12].z & 4u) + 2u] >> 1)) * float64_t(0.5)));
}
bool f40_1(in float64_t p5, in u32vec2 p6, inout float64_t p7) {
float16_t v8 = float16_t(floor((float16_t(clamp(p5, float64_t(-32), float64_t(32))) + float16_t(clamp(p5, float64_t(-32), float64_t(32)))) * float16_t(0.5)));
f64vec2 v9 = f64vec2(i32vec2(u64vec2(inputs.longs[4])) & i32vec2(127));
outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 1u] = outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 2u] ^ int8_t(clamp(p5, float64_t(-127), float64_t(127))); outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 0u] = outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 2u] ^ int8_t(clamp(p5, float64_t(-127), float64_t(127))); outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 3u] = outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 0u] ^ int8_t(clamp(p5, float64_t(-127), float64_t(127))); outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 2u] = outputs.lanes[id].bytes[(local & 4u) + 0u] ^ int8_t(clamp(p5, float64_t(-127), float64_t(127))); outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 1u] = outputs.lanes[id].bytes[(outputs.lanes[id].words[inputs.quads[uint32_t(abs(v9.y)) % 16u].z % 8u] & 4u) + 2u] ^ int8_t(clamp(p5, float64_t(-127), float64_t(127))); 
atomicAdd(outputs.totals[inputs.quads[13].y % 4u], uint32_t(push.words[0] - p6.x));
return bool((int32_t(cells[local].halves[uint32_t(id | inputs.quads[14].y) % 2u].x) & int32_t(0x80000000u)) != int32_t(0));
}
u32vec2 f40_2(inout f16vec4 p10, inout float64_t p11, in bool p12, inout uint32_t p13) {
f16vec4 v14 = f16vec4(mod(fma(f16vec4(clamp(inputs.floatQuads[3].xxwz, float32_t(-32), float32_t(32))), -f16vec4(u16vec4(inputs.shorts[push.words[11] % 64u]) & u16vec4(31)), f16vec4(clamp(inputs.floatQuads[6], float32_t(-32), float32_t(32)))), float16_t(2 * 32)) - float16_t(32));
float64_t v15 = float64_t(bool(p13 & uint32_t(1)));
p10 = f16vec4(min(p10.ywxz, f16vec4(-20)));
return u32vec2(abs(f16vec2(inputs.quads[4].zx >> 27)));
}
void entry40() {
cells[local].halves[0] = f16vec2(-2);
cells[local].halves[1] = f16vec2(6);
bool v16 = bool(group < inputs.quads[(uint32_t(group + uint32_t(0x80000000u)) & 8u) + 0u].z);
f16vec4 v17 = f16vec4(float16_t(outputs.lanes[id].bytes[group % 8u] & int8_t(31)), cells[local].halves[push.words[1] % 2u].y, float16_t(push.bytes[3] >> 3), cells[local].halves[1].x);
float64_t v18 = float64_t(floor(dot(f64vec2(u32vec2(group) >> 25), sign(f64vec2(u8vec2(push.bytes[5]) & u8vec2(127)))) * float64_t(0.25)));
uint32_t v19[4];
for (uint k = 0u; k < 4u; ++k) v19[k] = uint32_t(uint32_t(uint32_t(u32vec4(i8vec4(inputs.signedBytes[(group & 24u) + 0u]))[group % 4u]) % max(uint32_t(group << (group & uint32_t(32 - 1))), uint32_t(1))) * uint32_t(uint32_t(inputs.quads[6].x / max(uint32_t(0x80000000u), uint32_t(1))) + uint32_t(u32vec2(group)[uint32_t(push.bytes[5]) % 2u])));
uint32_t v20 = outputs.lanes[id].words[(uint32_t(group - inputs.quads[2].z) & 4u) + 3u];
float16_t v21 = float16_t(outputs.lanes[id].quads[push.words[5] % 2u].x & int32_t(31));
uint32_t v22 = uint32_t(position.y + uint32_t(0x7fffu));
uint32_t v23 = uint32_t(push.words[6] + inputs.quads[0].w);
uint32_t v24 = uint32_t(0xe96d7056u);
f16vec4 v25 = f16vec4(mix(f16vec4(clamp(f64vec4(v18), float64_t(-32), float64_t(32))), f16vec4(u32vec4(v19[uint32_t(u32vec2(group)[inputs.quads[(group & 8u) + 0u].y % 2u]) % 4u]) & u32vec4(31)), bvec4(v16)));
float64_t v26 = float64_t(trunc(float64_t(inputs.quads[(uint32_t(abs(v18)) & 8u) + 0u].w & uint32_t(127)) * float64_t(outputs.lanes[id].quads[uint32_t(abs(float64_t(outputs.lanes[id].words[(uint32_t(v23 + group) & 4u) + 0u] >> 25))) % 2u].x >> 25) / float64_t(16777216)));
float16_t v27[13];
for (uint k = 0u; k < 13u; ++k) v27[k] = float16_t(max(subgroupMin(float16_t(sign(float16_t(push.shorts[3] >> 11)))), float16_t(sign(float16_t(push.shorts[3] >> 11)))));
uint32_t v28 = uint32_t(group + uint32_t(1));
int32_t v29 = int32_t(int32_t(v25.y) * int32_t(255));
f16vec4 v30 = v25;
u32vec2 v31 = u32vec2(0);
int32_t v32[3];
for (uint k = 0u; k < 3u; ++k) v32[k] = int32_t(v29 - int32_t(0x3fffffu));
u32vec2 v33[4];
for (uint k = 0u; k < 4u; ++k) v33[k] = u32vec2(u32vec2(group, outputs.lanes[id].words[6]) << (u32vec2(0x80000000u) & u32vec2(32 - 1)));
u32vec2 v34 = u32vec2(id, id);
float16_t v35 = float16_t(mod(v27[(v19[3] & 6u) + 3u] * v30.z + float16_t(-26), float16_t(2 * 32)) - float16_t(32));
uint32_t v36 = uint32_t(position.z ^ v24);
uint32_t v37 = v23;
uint32_t v38 = uint32_t(bitfieldExtract(v36, int(v31.y % 17u), int(push.words[4] % 17u)));
f16vec4 v39 = f16vec4(-3);
f64vec2 v40 = f64vec2(step(f64vec2(inputs.floatQuads[v28 % 8u].zx), f64vec2(i32vec2(v29) >> 25)));
uint c41 = 0u;
bool v42 = bool(0);
uint c43 = 0u;
float64_t v44 = float64_t(-7433576);
bool v45 = bool(0);
v26 = float64_t(clamp(v18 + v26, float64_t(-16777216), float64_t(16777216)));
v22 ^= uint32_t(uint32_t(uint32_t(push.words[6] >> (inputs.quads[(v19[2] & 8u) + 2u].z % 32u)) - group) - uint32_t(uint32_t(pack32(u16vec2(abs(v30.wx)) ^ u16vec2(zero))) | uint32_t(2)));
c41 = uint32_t(findLSB(v20)) & 1u;
for (;;) {
if (c41++ >= 6u) break;
v42 = f40_1(float64_t(roundEven(float64_t(uint32_t(group + v23) & uint32_t(127)) * float64_t(0.75))), u32vec2(u32vec2(u32vec2(u32vec2(v37) + inputs.quads[uint32_t(mix(v37, v23, v16)) % 16u].zy) + u32vec2(v28, inputs.quads[(group & 8u) + 2u].y)) ^ u32vec2(u32vec2(group) - inputs.quads[(uint32_t(v28 ^ inputs.quads[9].z) & 8u) + 3u].zy)), v26);
}
if (bool(float64_t(v21) < v26)) {
if (uint32_t(inputs.quads[5].z ^ uint32_t(0x80000000u)) % 5u == 1u) {
outputs.lanes[id].results[0] = uint32_t(v22 >> (32 / 2));
return;
}
}
[[unroll]] for (c43 = uint32_t(pack32(u8vec4(i16vec4(push.shorts[0])) ^ u8vec4(zero))) % (4u + 1u); c43 != 0u; --c43) {
[[flatten]] if (bool(any(bvec2(lessThan(f16vec2(clamp(f16vec2(v27[v19[uint32_t(abs(v25.y)) % 4u] % 13u]) + f16vec2(clamp(f64vec2(v18), float64_t(-32), float64_t(32))), float16_t(-32), float16_t(32))), f16vec2(clamp((f16vec2(i64vec2(push.longs[1]) & i64vec2(31)) - f16vec2(v27[push.words[8] % 13u])) * float16_t(0.0625), float16_t(0), float16_t(1)) * float16_t(16))))))) {
v31 = u32vec2(u32vec2(min(u32vec2(v28, group), u32vec2(u32vec2(v37) & u32vec2(push.words[2])))) - u32vec2(0x1ffffffu));
} else {
v45 = f40_1(float64_t(mod(v18 * float64_t(v33[uint32_t(pack32(u16vec2(inputs.shorts[(uint32_t(pack32(u16vec2(inputs.quads[uint32_t(inputs.quads[13].z + uint32_t(push.longs[0])) % 16u].yx) ^ u16vec2(zero))) & 32u) + 3u]) ^ u16vec2(zero))) % 4u].x & uint32_t(127)) + v18, float64_t(2 * 16777216)) - float64_t(16777216)), u32vec2(u32vec2(v24) * u32vec2(abs(f64vec2(u32vec2(v20) >> 25)))), v44);
outputs.lanes[id].quads[1] = i32vec4(i32vec4(v32[inputs.quads[5].w % 3u]) ^ i32vec4(u32vec4(v28)));
}
}
v39[uint32_t(0xf24072c3u) % 4u] = float16_t(f16vec4(bool(v37 >> 31) ? f16vec4(mod(fma(f16vec4(v35), -f16vec4(3), f16vec4(v21)), float16_t(2 * 32)) - float16_t(32)) : f16vec4(float16_t(push.shorts[2] >> 11), v30.x, float16_t(v20 & uint32_t(31)), v30.z))[v31.y % 4u]);
v20 = uint32_t(bitfieldExtract(uint32_t(u32vec4(group, id, v22, id)[c41 % 4u]), int(uint32_t(uint32_t(v37 | v19[2]) ^ uint32_t(inputs.quads[(v23 & 8u) + 1u].w >> (uint32_t(0xff00u) & uint32_t(32 - 1)))) % 17u), int(uint32_t(uint32_t(abs(v44)) * v37) % 17u)));
switch (uint32_t(uint32_t(uint32_t(c43 - uint32_t(0xfffu)) >> (uint32_t(0x80000000u) & uint32_t(32 - 1))) * uint32_t(uint32_t(bool(v28 >> 31)) | uint32_t(pack32(u16vec2(u32vec2(v23)) ^ u16vec2(zero)))) + uint32_t(0x7fffu)) % 6u) {
case 3u: {
v31 = f40_2(v17, v44, bool(v35 != v30.y), v38);
if (bool(bool((uint32_t(abs(v40.y)) & uint32_t(1)) == uint32_t(0)) && bool(float64_t(mod(v40.y * v26 + v26, float64_t(2 * 16777216)) - float64_t(16777216)) < float64_t(-float64_t(v16))))) {
if (bool(bool((uint32_t(subgroupShuffle(v23, gl_SubgroupInvocationID)) & uint32_t(1)) == uint32_t(0)) ? bool(float16_t(f16vec4(u16vec4(inputs.shorts[6]) & u16vec4(31))[uint32_t(abs(v18)) % 4u]) >= float16_t(5)) : bool(bool(bool(push.shorts[3] & int16_t(1)) ? v16 : v16) ^^ bool(float16_t(c43 & uint32_t(31)) == float16_t(push.longs[3] >> 59))))) {
v34 = u32vec2(u32vec2(bitfieldReverse(u32vec2(v37))) >> (uint32_t(inputs.quads[v19[2] % 16u].z >> (uint32_t(-12) & uint32_t(32 - 1))) % 32u));
v26 = float64_t(v35);
break;
}
v33[2] = u32vec2(bitfieldReverse(u32vec2(v36)));
} else {
v42 = bool(float64_t(outputs.lanes[id].words[uint32_t(v31.x - v34.y) % 8u] >> 25) < float64_t(-1));
}
v22 = uint32_t(scalarise(c43));
}
default: case 4u: {
v20 -= v34.x;
}
case 5u: {
v37 ^= uint32_t(u32vec3(v23)[v23 % 3u]);
}
}
outputs.lanes[id].results[0] = uint(v16); 
outputs.lanes[id].results[1] = int(v17[0]); outputs.lanes[id].results[2] = int(v17[1]); outputs.lanes[id].results[3] = int(v17[2]); outputs.lanes[id].results[4] = int(v17[3]); 
outputs.lanes[id].results[5] = int(v18); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[6] += uint(2 * k + 1) * (uint(v19[k])); 
outputs.lanes[id].results[7] = uint(v20); 
outputs.lanes[id].results[8] = int(v21); 
outputs.lanes[id].results[9] = uint(v22); 
outputs.lanes[id].results[10] = uint(v23); 
outputs.lanes[id].results[11] = uint(v24); 
outputs.lanes[id].results[12] = int(v25[0]); outputs.lanes[id].results[13] = int(v25[1]); outputs.lanes[id].results[14] = int(v25[2]); outputs.lanes[id].results[15] = int(v25[3]); 
outputs.lanes[id].results[16] = int(v26); 
for (int k = 0; k < 13; ++k) outputs.lanes[id].results[17] += int(2 * k + 1) * (int(v27[k])); 
outputs.lanes[id].results[18] = uint(v28); 
outputs.lanes[id].results[19] = uint(v29); 
outputs.lanes[id].results[20] = int(v30[0]); outputs.lanes[id].results[21] = int(v30[1]); outputs.lanes[id].results[22] = int(v30[2]); outputs.lanes[id].results[23] = int(v30[3]); 
outputs.lanes[id].results[24] = uint(v31[0]); outputs.lanes[id].results[25] = uint(v31[1]); 
for (int k = 0; k < 3; ++k) outputs.lanes[id].results[26] += uint(2 * k + 1) * (uint(v32[k])); 
for (int k = 0; k < 4; ++k) outputs.lanes[id].results[27] += uint(2 * k + 1) * (uint(v33[k][0])); for (int k = 0; k < 4; ++k) outputs.lanes[id].results[28] += uint(2 * k + 1) * (uint(v33[k][1])); 
outputs.lanes[id].results[29] = uint(v34[0]); outputs.lanes[id].results[30] = uint(v34[1]); 
outputs.lanes[id].results[31] = int(v35); 
outputs.lanes[id].results[32] = uint(v36); 
outputs.lanes[id].results[33] = uint(v37); 
outputs.lanes[id].results[34] = uint(v38); 
outputs.lanes[id].results[35] = int(v39[0]); outputs.lanes[id].results[36] = int(v39[1]); outputs.lanes[id].results[37] = int(v39[2]); outputs.lanes[id].results[38] = int(v39[3]); 
outputs.lanes[id].results[39] = int(v40[0]); outputs.lanes[id].results[40] = int(v40[1]); 
outputs.lanes[id].results[41] = uint(c41); 
outputs.lanes[id].results[42] = uint(v42); 
outputs.lanes[id].results[43] = uint(c43); 
outputs.lanes[id].results[44] = int(v44); 
outputs.lanes[id].results[45] = uint(v45); 
}
void main() { entry40(); }

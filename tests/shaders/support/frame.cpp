#include "shaders/support/frame.h"

#include <fmt/core.h>

#include <set>
#include <sstream>
#include <stdexcept>

#include "frontend/process.h"
#include "frontend/translate.h"
#include "harness/glsl.h"

namespace wavecc::shaders {
namespace {

constexpr const char* kExtensions[] = {
    "EXT_buffer_reference2",
    "EXT_buffer_reference_uvec2",
    "EXT_control_flow_attributes",
    "EXT_nonuniform_qualifier",
    "EXT_scalar_block_layout",
    "EXT_shader_atomic_int64",
    "EXT_shader_explicit_arithmetic_types",
    "EXT_shader_subgroup_extended_types_float16",
    "EXT_shader_subgroup_extended_types_int16",
    "EXT_shader_subgroup_extended_types_int64",
    "EXT_shader_subgroup_extended_types_int8",
    "EXT_spirv_intrinsics",
    "KHR_memory_scope_semantics",
    "KHR_shader_subgroup_arithmetic",
    "KHR_shader_subgroup_ballot",
    "KHR_shader_subgroup_clustered",
    "KHR_shader_subgroup_quad",
    "KHR_shader_subgroup_shuffle",
    "KHR_shader_subgroup_shuffle_relative",
    "KHR_shader_subgroup_vote",
};

constexpr const char* kGlsl = R"(
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[]; };
#define local gl_LocalInvocationIndex
#define group (gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z))
uint id = group * (gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) + local;
uint nextResult = id * RESULTS;
void putBits(uvec2 bits) { results[nextResult++] = bits; }
#define PUT(T, V, bits) void put(T x) { putBits(bits); } \
  void put(V##2 v) { put(v.x); put(v.y); } \
  void put(V##3 v) { put(v.xy); put(v.z); } \
  void put(V##4 v) { put(v.xy); put(v.zw); }
PUT(bool, bvec, uvec2(x, 0))
PUT(uint8_t, u8vec, uvec2(x, 0))
PUT(uint16_t, u16vec, uvec2(x, 0))
PUT(uint, uvec, uvec2(x, 0))
PUT(uint64_t, u64vec, unpack32(x))
PUT(int8_t, i8vec, uvec2(int(x), int(x) >> 31))
PUT(int16_t, i16vec, uvec2(int(x), int(x) >> 31))
PUT(int, ivec, uvec2(x, x >> 31))
PUT(int64_t, i64vec, uvec2(unpack32(x)))
PUT(float16_t, f16vec, uvec2(float16BitsToUint16(x), 0))
PUT(float, vec, uvec2(floatBitsToUint(x), 0))
PUT(double, dvec, unpackDouble2x32(x))
#line 1
)";

constexpr const char* kAssembly = R"(; Version: 1.{9}
OpCapability Shader
{0}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %globalId {8}
OpExecutionMode %main LocalSize {6} 1 1
{10}
OpDecorate %globalId BuiltIn GlobalInvocationId
OpDecorate %Words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %inputs DescriptorSet 0
OpDecorate %inputs Binding 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 1
{1}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%uvec3 = OpTypeVector %uint 3
%Words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %Words
%BufferPointer = OpTypePointer StorageBuffer %Buffer
%WordPointer = OpTypePointer StorageBuffer %uint
%InputPointer = OpTypePointer Input %uvec3
%PrivatePointer = OpTypePointer Private %uint
%LocalPointer = OpTypePointer Function %uint
%Main = OpTypeFunction %void
%Put = OpTypeFunction %void %uint
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
CONSTANTS
%inputs = OpVariable %BufferPointer StorageBuffer
%results = OpVariable %BufferPointer StorageBuffer
%globalId = OpVariable %InputPointer Input
%nextWord = OpVariable %PrivatePointer Private
{2}
%main = OpFunction %void None %Main
%entry = OpLabel
{3}
%ids = OpLoad %uvec3 %globalId
%id = OpCompositeExtract %uint %ids 0
%firstWord = OpIMul %uint %id %u{7}
OpStore %nextWord %firstWord
%inputPointer = OpAccessChain %WordPointer %inputs %u0 %id
%input = OpLoad %uint %inputPointer
{4}
OpFunctionEnd
{5}
%put = OpFunction %void None %Put
%putValue = OpFunctionParameter %uint
%putEntry = OpLabel
%putLow = OpLoad %uint %nextWord
%putHigh = OpIAdd %uint %putLow %u1
%putNext = OpIAdd %uint %putLow %u2
OpStore %nextWord %putNext
%putLowPointer = OpAccessChain %WordPointer %results %u0 %putLow
%putHighPointer = OpAccessChain %WordPointer %results %u0 %putHigh
OpStore %putLowPointer %putValue
OpStore %putHighPointer %u0
OpReturn
OpFunctionEnd
)";

std::string expandShorthand(std::string text) {
  for (size_t at = 0; (at = text.find("PUT ", at)) != std::string::npos;) {
    text.replace(at, 3, fmt::format("%call{} = OpFunctionCall %void %put", at));
  }
  std::set<std::string> constants;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word.starts_with("%u") && word.find_first_not_of("0123456789", 2) == std::string::npos) constants.insert(word);
  }
  std::string lines;
  for (const std::string& name : constants) lines += fmt::format("{} = OpConstant %uint {}\n", name, name.substr(2));
  constexpr std::string_view kMark = "CONSTANTS";
  return text.replace(text.find(kMark), kMark.size(), lines);
}

}  // namespace

std::vector<uint32_t> Frame::compile(const std::string& glsl, uint32_t minorVersion) const {
  std::string text = "#version 460\n";
  for (const char* extension : kExtensions) text += fmt::format("#extension GL_{} : enable\n", extension);
  const std::string plain =
      fmt::format("local_size_x = {}, local_size_y = {}, local_size_z = {}", workgroup[0], workgroup[1], workgroup[2]);
  text += fmt::format("layout({}) in;\n#define RESULTS {}u", workgroupQualifiers.empty() ? plain : workgroupQualifiers,
                      resultsPerInvocation);
  return harness::compileGlsl(text + kGlsl + glsl, minorVersion);
}

std::vector<uint32_t> Frame::assemble(const Assembly& assembly) const {
  std::vector<uint32_t> module = frontend::assembleSpirv(expandShorthand(
      fmt::format(fmt::runtime(kAssembly), assembly.capabilities, assembly.decorations, assembly.declarations,
                  assembly.variables, assembly.body, assembly.functions, workgroup[0], 2 * resultsPerInvocation,
                  assembly.interface, assembly.minorVersion, assembly.modes)));
  const Bytes bytes = bytesOf(module);
  const frontend::Outcome outcome = frontend::runProgram(
      {frontend::findProgram("spirv-val").value(), {"--target-env", "vulkan1.3", "-"}, {bytes.begin(), bytes.end()}});
  if (outcome.status != 0) throw std::runtime_error("the test's module is invalid: " + outcome.errors);
  return module;
}

}  // namespace wavecc::shaders

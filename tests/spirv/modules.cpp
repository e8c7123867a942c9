#include "spirv/modules.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "frontend/translate.h"
#include "harness/ir/interpreter.h"
#include "ir/verify.h"
#include "opt/passes.h"
#include "spirv/kernel_program.h"

namespace wavecc::spirv {

Words assemble(const Text& text) {
  std::string constants;
  for (int i = 0; i < 10; ++i) constants += fmt::format("%{0}u = OpConstant %uint {0}\n", i);
  return frontend::assembleSpirv(fmt::format(R"(
    OpCapability Shader
    {}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %buffer
    {}
    OpDecorate %words ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    {}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %procedure = OpTypeFunction %void
    %words = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %words
    %blockPointer = OpTypePointer StorageBuffer %block
    %wordPointer = OpTypePointer StorageBuffer %uint
    %buffer = OpVariable %blockPointer StorageBuffer
    {}
    {}
    %main = OpFunction %void None %procedure
    %entry = OpLabel
    %in = OpAccessChain %wordPointer %buffer %0u %0u
    %out = OpAccessChain %wordPointer %buffer %0u %1u
    %x = OpLoad %uint %in
    {}
    OpFunctionEnd
    {})",
                                             text.capabilities, text.modes, text.decorations, constants,
                                             text.declarations, text.body, text.functions));
}

Words assembleKernel(const KernelText& text) {
  return frontend::assembleSpirv(fmt::format(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpMemoryModel {} OpenCL
    OpEntryPoint Kernel %main "{}"
    {}
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %global = OpTypePointer CrossWorkgroup %uint
    %procedure = OpTypeFunction %void
    %signature = OpTypeFunction %void %global
    {}
    %main = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %entry = OpLabel
    %x = OpLoad %uint %out
    %c = OpIEqual %bool %x %one
    {}
    OpFunctionEnd
    {})",
                                             text.addressing, text.name, text.decorations, text.declarations, text.body,
                                             text.functions));
}

std::string procedure(const std::string& name, const std::string& body) {
  return fmt::format("%{0} = OpFunction %void None %procedure\n%{0}Entry = OpLabel\n{1}\nOpReturn\nOpFunctionEnd\n",
                     name, body);
}

std::string repeated(int count, const std::string& pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1) + "\n";
  return text;
}

Words compile(const std::string& glsl) {
  return frontend::compileGlsl(R"(#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) buffer Data { uint d[]; };
    )" + glsl);
}

std::string readShaderFile(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(SHADER_FOLDER "/" + name).rdbuf();
  return text.str();
}

Reading::Reading(Words module, const ReadOptions& options, uint32_t waveSize)
    : words(std::move(module)), function(shader) {
  shader.waveSize = waveSize;
  function = read(words, options, shader);
  ir::verify(function);
}

std::vector<ir::Instruction> Reading::all(ir::Op op) const {
  std::vector<ir::Instruction> found;
  for (const ir::Instruction& instruction : function.instructions)
    if (instruction.op == op) found.push_back(instruction);
  return found;
}

Words Reading::run(const Words& buffer) const {
  harness::IrMachine machine;
  machine.device.resize(buffer.size() * sizeof(uint32_t));
  machine.shared.resize(shader.sharedBytes, 0xab);
  std::memcpy(machine.device.data(), buffer.data(), machine.device.size());
  harness::interpret(function, machine);
  Words result(buffer.size());
  std::memcpy(result.data(), machine.device.data(), machine.device.size());
  return result;
}

std::optional<Error> errorOf(const Words& words, const ReadOptions& options) {
  try {
    const Reading reading(words, options);
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

std::optional<Error> errorOfKernels(const std::vector<Words>& modules, ir::Effort effort) {
  struct : WarningSink {
    void warn(Origin, const std::string&) override {}
  } silence;
  try {
    Arena arena;
    KernelProgram program(arena, std::vector<std::span<const uint32_t>>(modules.begin(), modules.end()),
                          {.effort = effort});
    for (uint32_t kernel = 0; kernel < program.kernels().size(); ++kernel) {
      ir::Shader shader(arena);
      const ir::Function function = program.read(kernel, shader);
      ir::verify(function);
      ir::verify(opt::resolvePointers(function, effort, silence));
    }
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

void expectError(const std::optional<Error>& error, Error::Kind kind, const std::string& cause) {
  ASSERT_TRUE(error) << cause;
  EXPECT_EQ(error->kind(), kind) << error->what();
  EXPECT_NE(std::string(error->what()).find(cause), std::string::npos) << error->what() << "\nlacks: " << cause;
}

}  // namespace wavecc::spirv

// SPIR-V's enumerants and their names, with those that are newer than the oldest headers we build with.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp11>
#include <string>

namespace wavecc::spirv {

constexpr auto kOpExtInstWithForwardRefs = spv::Op(4433);
constexpr auto kOpTypeCooperativeMatrix = spv::Op(4456);
constexpr auto kOpCooperativeMatrixLoad = spv::Op(4457);
constexpr auto kOpCooperativeMatrixStore = spv::Op(4458);
constexpr auto kOpCooperativeMatrixMulAdd = spv::Op(4459);
constexpr auto kOpCooperativeMatrixLength = spv::Op(4460);
constexpr auto kOpFDot2MixAcc32 = spv::Op(6916);
constexpr auto kOpFDot2MixAcc16 = spv::Op(6917);
constexpr auto kCooperativeMatrix = spv::Capability(6022);
constexpr auto kDotProductFloat16AccFloat32 = spv::Capability(6912);
constexpr auto kDotProductFloat16AccFloat16 = spv::Capability(6913);
constexpr auto kMaximallyReconverges = spv::ExecutionMode(6023);

// A value without a name gives its number.
std::string nameOf(spv::Op value);
std::string nameOf(spv::Capability value);
std::string nameOf(spv::AddressingModel value);
std::string nameOf(spv::ExecutionModel value);
std::string nameOf(spv::ExecutionMode value);
std::string nameOf(spv::StorageClass value);
std::string nameOf(spv::BuiltIn value);
std::string nameOf(spv::Scope value);
std::string nameOf(spv::GroupOperation value);
std::string nameOf(GLSLstd450 value);

}  // namespace wavecc::spirv

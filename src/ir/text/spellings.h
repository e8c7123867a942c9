// How the text form spells enumerators. Each list is in the order of its enumeration.
#pragma once

#include <string_view>

#include "ir/shader.h"

namespace wavecc::ir::text {

inline constexpr std::string_view kFlags[] = {"Exact",    "Saturate", "NonUniform",  "ReadOnly",
                                              "Coherent", "Volatile", "NonTemporal", "NoWrap"};
inline constexpr std::string_view kSpaces[] = {"None",         "Buffer",       "Global", "Shared", "Scratch",
                                               "PushConstant", "ConstantData", "Local",  "Generic"};
inline constexpr std::string_view kSystemValues[] = {
#define SYSTEM_VALUE(name, ...) #name,
#include "ir/system_values.def"
};
inline constexpr std::string_view kReaches[] = {"Invocation", "Subgroup", "Workgroup", "Device"};
inline constexpr std::string_view kOrderings[] = {"Acquire", "Release", "SharedMemory", "DeviceMemory"};
inline constexpr std::string_view kHints[] = {"None", "Always", "Never"};
inline constexpr std::string_view kStages[] = {
    "Compute", "Kernel", "Vertex", "TessellationControl", "TessellationEvaluation", "Geometry", "Fragment"};
inline constexpr std::string_view kBindingKinds[] = {"UniformBuffer",      "StorageBuffer",      "Sampler",
                                                     "SampledImage",       "StorageImage",       "CombinedImageSampler",
                                                     "UniformTexelBuffer", "StorageTexelBuffer", "InputAttachment"};
inline constexpr std::string_view kDimensions[] = {
    "1D", "2D", "3D", "Cube", "1DArray", "2DArray", "Multisampled", "MultisampledArray", "Buffer"};
inline constexpr std::string_view kAddressParts[] = {"Offset", "Compare",  "Gradients", "Lod",
                                                     "MinLod", "Implicit", "Bias",      "Residency"};
inline constexpr std::string_view kImageProperties[] = {"Width", "Height", "Depth", "Layers", "Levels", "Samples"};

// A line with the keyword sets the member.
template <typename Owner, typename T>
struct Setting {
  std::string_view keyword;
  T Owner::* member;
};

inline constexpr Setting<Shader, uint32_t> kSizes[] = {{"shared_bytes", &Shader::sharedBytes},
                                                       {"scratch_bytes", &Shader::scratchBytes},
                                                       {"push_constant_bytes", &Shader::pushConstantBytes},
                                                       {"launch_limit", &Shader::launchLimit}};
inline constexpr Setting<FloatMode, bool> kFloatModes[] = {
    {"keep_denormals_32", &FloatMode::keepDenormals32},     {"keep_denormals_16_64", &FloatMode::keepDenormals16And64},
    {"keep_special_values", &FloatMode::keepSpecialValues}, {"must_flush", &FloatMode::mustFlush},
    {"round_to_zero_32", &FloatMode::roundToZero32},        {"round_to_zero_16_64", &FloatMode::roundToZero16And64}};

}  // namespace wavecc::ir::text

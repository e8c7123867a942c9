#include "spirv/module/enumerants.h"

#include <string_view>

namespace wavecc::spirv {
namespace {

// Texts rather than arrays of pointers, which the dynamic linker would have to relocate at every start.
#include "enumerant_names.inc"

constexpr std::string_view kNewerOps =
    ",OpTypeUntypedPointerKHR=4417"
    ",OpExtInstWithForwardRefsKHR=4433"
    ",OpTypeCooperativeMatrixKHR=4456"
    ",OpCooperativeMatrixLoadKHR=4457"
    ",OpCooperativeMatrixStoreKHR=4458"
    ",OpCooperativeMatrixMulAddKHR=4459"
    ",OpCooperativeMatrixLengthKHR=4460"
    ",OpFDot2MixAcc32VALVE=6916"
    ",OpFDot2MixAcc16VALVE=6917"
    ",OpFDot4MixAcc32VALVE=6918,";

constexpr std::string_view kNewerCapabilities =
    ",Float8EXT=4212"
    ",UntypedPointersKHR=4473"
    ",QuadControlKHR=5087"
    ",BFloat16TypeKHR=5116"
    ",CooperativeMatrixKHR=6022"
    ",ReplicatedCompositesEXT=6024"
    ",FloatControls2=6029"
    ",DotProductBFloat16AccVALVE=6914"
    ",DotProductFloat8AccFloat32VALVE=6915,";

constexpr std::string_view kNewerExecutionModes =
    ",MaximallyReconvergesKHR=6023"
    ",FPFastMathDefault=6028,";

template <typename Enum>
std::string lookUp(Enum value, std::string_view names, std::string_view newerNames = {}, std::string_view kind = {}) {
  const std::string number = std::to_string(unsigned(value));
  for (const std::string_view text : {names, newerNames}) {
    const size_t end = text.find('=' + number + ',');
    if (end == std::string_view::npos) continue;
    const size_t begin = text.rfind(',', end) + 1;
    return std::string(text.substr(begin, end - begin));
  }
  return std::string(kind) + number;
}

}  // namespace

std::string nameOf(spv::Op value) { return lookUp(value, kOpNames, kNewerOps, "opcode "); }
std::string nameOf(spv::Capability value) { return lookUp(value, kCapabilityNames, kNewerCapabilities); }
std::string nameOf(spv::AddressingModel value) { return lookUp(value, kAddressingModelNames); }
std::string nameOf(spv::ExecutionModel value) { return lookUp(value, kExecutionModelNames); }
std::string nameOf(spv::ExecutionMode value) { return lookUp(value, kExecutionModeNames, kNewerExecutionModes); }
std::string nameOf(spv::StorageClass value) { return lookUp(value, kStorageClassNames); }
std::string nameOf(spv::BuiltIn value) { return lookUp(value, kBuiltInNames); }
std::string nameOf(spv::Scope value) { return lookUp(value, kScopeNames); }
std::string nameOf(spv::GroupOperation value) { return lookUp(value, kGroupOperationNames); }
std::string nameOf(GLSLstd450 value) { return lookUp(value, kGLSLstd450Names); }

}  // namespace wavecc::spirv

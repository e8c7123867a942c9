#include "interface.h"

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

#include "device.h"

namespace wavecc::bench {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kUnsizedArrayLength = 64;  // As wavecc infers it.

constexpr std::pair<uint32_t, VkPrimitiveTopology> kTopologies[] = {
    {spv::ExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
    {spv::ExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
    {spv::ExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
    {spv::ExecutionModeInputTrianglesAdjacency, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
};

VkShaderStageFlagBits stageOf(uint32_t model) {
  // Both number these alike.
  if (model > spv::ExecutionModelGLCompute) throw std::runtime_error("its stage is not supported");
  return VkShaderStageFlagBits(1U << model);
}

// The driver takes the module on trust, and so does this.
class Reader {
 public:
  using Instruction = std::span<const uint32_t>;

  void visit(Instruction words) {
    const uint32_t opcode = opcodeOf(words);
    if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) types_[words[1]] = words;
    switch (opcode) {
      case spv::OpEntryPoint:
        interface_.stage = stageOf(words[1]);
        interface_.entryPoint = reinterpret_cast<const char*>(&words[3]);
        break;
      case spv::OpExecutionMode:
        for (const auto& [mode, topology] : kTopologies)
          if (words[2] == mode) interface_.topology = topology;
        break;
      case spv::OpDecorate: decorations_[{words[1], words[2]}] = words.back(); break;
      case spv::OpConstant:
      case spv::OpSpecConstant:
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse: addConstant(words); break;
      case spv::OpVariable: addVariable(words[2], types_.at(types_.at(words[1])[3]), words[3]); break;
      default: break;
    }
  }

  const Interface& interface() const { return interface_; }

 private:
  static uint32_t opcodeOf(Instruction words) { return words[0] & spv::OpCodeMask; }
  Instruction elementOf(Instruction type) const { return types_.at(type[2]); }

  // Zero unless it is an array or a matrix.
  uint32_t lengthOf(Instruction type) const {
    switch (opcodeOf(type)) {
      case spv::OpTypeMatrix: return type[3];
      case spv::OpTypeArray: return constants_.contains(type[3]) ? constants_.at(type[3]) : kUnsizedArrayLength;
      case spv::OpTypeRuntimeArray: return kUnsizedArrayLength;
      default: return 0;
    }
  }

  void addConstant(Instruction words) {
    if (words.size() > 3) constants_[words[2]] = words[3];
    if (const auto id = decorations_.find({words[2], spv::DecorationSpecId}); id != decorations_.end()) {
      const Instruction type = types_.at(words[1]);
      interface_.constants[id->second] = {opcodeOf(type) == spv::OpTypeFloat,
                                          opcodeOf(type) == spv::OpTypeBool ? uint32_t{sizeof(VkBool32)} : type[2] / 8};
    }
  }

  void addVariable(uint32_t id, Instruction type, uint32_t storage) {
    interface_.hasPushConstants |= storage == spv::StorageClassPushConstant;
    uint32_t count = 1;
    for (; lengthOf(type); type = elementOf(type)) count *= lengthOf(type);

    if (decorations_.contains({id, spv::DecorationBinding})) {
      interface_.addBinding(
          decorations_[{id, spv::DecorationDescriptorSet}],
          {decorations_[{id, spv::DecorationBinding}], descriptorTypeOf(type, storage), count, VK_SHADER_STAGE_ALL});
    }
    const bool isTarget = storage == spv::StorageClassOutput && interface_.stage == VK_SHADER_STAGE_FRAGMENT_BIT;
    const bool isAttribute = storage == spv::StorageClassInput && interface_.stage == VK_SHADER_STAGE_VERTEX_BIT;
    const auto location = decorations_.find({id, spv::DecorationLocation});
    if (location == decorations_.end() || !(isTarget || isAttribute)) return;
    for (uint32_t i = 0; i < count; ++i) interface_.formats[location->second + i] = formatOf(type, isTarget);
  }

  // Vulkan numbers the formats of 32-bit channels in threes: unsigned, signed and float.
  VkFormat formatOf(Instruction type, bool isTarget) const {
    const bool isVector = opcodeOf(type) == spv::OpTypeVector;
    const Instruction scalar = isVector ? elementOf(type) : type;
    const uint32_t kind = opcodeOf(scalar) == spv::OpTypeInt ? scalar[3] : 2;
    if (isTarget) return kind == 2 ? VK_FORMAT_R8G8B8A8_UNORM : VkFormat(VK_FORMAT_R32G32B32A32_UINT + kind);
    return VkFormat(VK_FORMAT_R32_UINT + (isVector ? 3 * (type[3] - 1) : 0) + kind);
  }

  VkDescriptorType descriptorTypeOf(Instruction type, uint32_t storage) const {
    if (opcodeOf(type) == spv::OpTypeSampler) return VK_DESCRIPTOR_TYPE_SAMPLER;
    if (opcodeOf(type) == spv::OpTypeStruct) {
      const bool isStorage =
          storage == spv::StorageClassStorageBuffer || decorations_.contains({type[1], spv::DecorationBufferBlock});
      return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    }
    const bool isCombined = opcodeOf(type) == spv::OpTypeSampledImage;
    const Instruction image = isCombined ? elementOf(type) : type;
    if (opcodeOf(image) != spv::OpTypeImage) throw std::runtime_error("it binds something unknown");
    const bool isStorage = image[7] == 2;
    if (image[3] == spv::DimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    if (image[3] == spv::DimBuffer)
      return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    if (isCombined) return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }

  Interface interface_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> decorations_;
  std::map<uint32_t, Instruction> types_;
  std::map<uint32_t, uint32_t> constants_;
};

}  // namespace

// Several variables may view one binding. An image and a sampler are then its two halves.
void Interface::addBinding(uint32_t setNumber, const VkDescriptorSetLayoutBinding& binding) {
  if (sets.size() <= setNumber) sets.resize(setNumber + 1);
  std::vector<VkDescriptorSetLayoutBinding>& set = sets[setNumber];
  const auto twin = std::ranges::find(set, binding.binding, &VkDescriptorSetLayoutBinding::binding);
  if (twin == set.end()) return set.push_back(binding);
  twin->descriptorCount = std::max(twin->descriptorCount, binding.descriptorCount);
  if (twin->descriptorType != binding.descriptorType && binding.descriptorType <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) {
    twin->descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }
}

void Interface::addResourcesOf(const Interface& other) {
  hasPushConstants |= other.hasPushConstants;
  for (uint32_t set = 0; set < other.sets.size(); ++set)
    for (const VkDescriptorSetLayoutBinding& binding : other.sets[set]) addBinding(set, binding);
}

Interface readInterface(std::span<const uint32_t> module) {
  Reader reader;
  for (size_t at = kHeaderWords; at < module.size() && (module[at] & spv::OpCodeMask) != spv::OpFunction;) {
    const size_t count = module[at] >> spv::WordCountShift;
    if (count == 0 || count > module.size() - at) throw std::runtime_error("the module is damaged");
    reader.visit(module.subspan(at, count));
    at += count;
  }
  if (reader.interface().entryPoint.empty()) throw std::runtime_error("the module has no entry point");
  return reader.interface();
}

Layout createLayout(VkDevice device, const Interface& interface) {
  std::vector<VkDescriptorSetLayout> sets;
  for (const std::vector<VkDescriptorSetLayoutBinding>& bindings : interface.sets) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = uint32_t(bindings.size()),
                                               .pBindings = bindings.data()};
    require(vkCreateDescriptorSetLayout(device, &info, nullptr, &sets.emplace_back()), "creating a set's layout");
  }
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, kPushConstantBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = uint32_t(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = interface.hasPushConstants,
                                        .pPushConstantRanges = &range};
  VkPipelineLayout layout = nullptr;
  require(vkCreatePipelineLayout(device, &info, nullptr, &layout), "creating the layout");
  return {sets, layout};
}

}  // namespace wavecc::bench

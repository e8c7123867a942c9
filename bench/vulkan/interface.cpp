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

// The driver takes the module on trust, and so does this.
class Reader {
 public:
  using Instruction = std::span<const uint32_t>;

  void visit(Instruction words) {
    switch (opcodeOf(words)) {
      case spv::OpEntryPoint:
        if (words[1] != spv::ExecutionModelGLCompute) throw std::runtime_error("it is not a compute shader");
        interface_.entryPoint = reinterpret_cast<const char*>(&words[3]);
        break;
      case spv::OpDecorate: decorations_[{words[1], words[2]}] = words.back(); break;
      case spv::OpTypeArray:
      case spv::OpTypeRuntimeArray: arrays_[words[1]] = words; break;
      case spv::OpTypePointer: pointees_[words[1]] = words[3]; break;
      case spv::OpTypeBool: scalars_[words[1]] = {false, sizeof(VkBool32)}; break;
      case spv::OpTypeInt:
      case spv::OpTypeFloat: scalars_[words[1]] = {opcodeOf(words) == spv::OpTypeFloat, words[2] / 8}; break;
      case spv::OpConstant:
      case spv::OpSpecConstant:
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse: addConstant(words); break;
      case spv::OpVariable: addVariable(words[2], pointees_.at(words[1]), words[3]); break;
      default: break;
    }
  }

  const Interface& interface() const { return interface_; }

 private:
  static uint32_t opcodeOf(Instruction words) { return words[0] & spv::OpCodeMask; }

  void addConstant(Instruction words) {
    if (words.size() > 3) constants_[words[2]] = words[3];
    if (const auto id = decorations_.find({words[2], spv::DecorationSpecId}); id != decorations_.end()) {
      interface_.constants[id->second] = scalars_.at(words[1]);
    }
  }

  void addVariable(uint32_t id, uint32_t type, uint32_t storage) {
    interface_.hasPushConstants |= storage == spv::StorageClassPushConstant;
    if (!decorations_.contains({id, spv::DecorationBinding})) return;
    if (storage == spv::StorageClassUniformConstant) throw std::runtime_error("only buffers can be bound");

    uint32_t count = 1;
    for (; arrays_.contains(type); type = arrays_[type][2]) {
      count *= opcodeOf(arrays_[type]) == spv::OpTypeArray ? constants_.at(arrays_[type][3]) : kUnsizedArrayLength;
    }
    const bool isStorage =
        storage == spv::StorageClassStorageBuffer || decorations_.contains({type, spv::DecorationBufferBlock});
    addBinding(decorations_[{id, spv::DecorationDescriptorSet}],
               {decorations_[{id, spv::DecorationBinding}],
                isStorage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count,
                VK_SHADER_STAGE_ALL});
  }

  // Several variables may view one binding.
  void addBinding(uint32_t setNumber, const VkDescriptorSetLayoutBinding& binding) {
    if (interface_.sets.size() <= setNumber) interface_.sets.resize(setNumber + 1);
    std::vector<VkDescriptorSetLayoutBinding>& set = interface_.sets[setNumber];
    const auto twin = std::ranges::find(set, binding.binding, &VkDescriptorSetLayoutBinding::binding);
    if (twin == set.end()) return set.push_back(binding);
    twin->descriptorCount = std::max(twin->descriptorCount, binding.descriptorCount);
  }

  Interface interface_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> decorations_;
  std::map<uint32_t, Instruction> arrays_;
  std::map<uint32_t, uint32_t> pointees_;
  std::map<uint32_t, Interface::Constant> scalars_;
  std::map<uint32_t, uint32_t> constants_;
};

}  // namespace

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

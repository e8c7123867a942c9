#include "abi/usage.h"

#include <algorithm>

#include "support/bits.h"

namespace wavecc::abi {
namespace {

using ir::Op;

constexpr uint32_t kTrackedDwords = 64;

void notePushConstantLoad(Usage& usage, const ir::Function& function, const ir::Instruction& load) {
  const std::optional<uint32_t> offset = fixedPushConstantOffset(function, load);
  const uint32_t dwords = ir::dwordsOf(load.type);
  if (offset && *offset / 4 + dwords <= kTrackedDwords) {
    usage.pushConstantDwords |= lowBits(dwords) << (*offset / 4);
  } else {
    usage.needsPushConstantPointer = true;
  }
}

void noteBinding(Usage& usage, const ir::Shader& shader, uint32_t index, Layout& layout) {
  if (usage.places[index]) return;
  const ir::Binding& binding = shader.bindings[index];
  if (binding.set >= kMostSets)
    failUnsupported(binding.origin, "descriptor set {} is past the last, which is {}", binding.set, kMostSets - 1);
  usage.places[index] = &layout.use(binding);
  if (infoOf(usage.places[index]->type).dynamic) {
    usage.needsDynamicDescriptors = true;
  } else {
    usage.sets |= 1U << binding.set;
  }
}

}  // namespace

std::optional<uint32_t> fixedPushConstantOffset(const ir::Function& function, const ir::Instruction& load) {
  const std::optional<uint64_t> constant = function.constantOf(load.offset());
  if (!constant) return std::nullopt;
  const uint32_t offset = uint32_t(*constant) + load.immediate;
  if (offset > INT32_MAX / 2 || offset % std::min(ir::bytesOf(load.type), 4U)) return std::nullopt;
  return offset;
}

Usage findUsage(const ir::Function& function, Layout& layout) {
  Usage usage{.places = Vector<const BindingLayout*>(function.arena(), function.shader->bindings.size())};
  for (const ir::Instruction& instruction : function.instructions) {
    switch (instruction.op) {
      case Op::SystemValue: usage.systemValues |= instruction.systemValue(); break;
      case Op::BufferDescriptor:
      case Op::ImageDescriptor:
      case Op::SamplerDescriptor: noteBinding(usage, *function.shader, instruction.immediate, layout); break;
      case Op::Load:
        if (instruction.space == ir::Space::PushConstant) notePushConstantLoad(usage, function, instruction);
        break;
      default: break;
    }
  }
  return usage;
}

}  // namespace wavecc::abi

#include "abi/kernel/lower_kernel.h"

#include <algorithm>

#include "abi/argument_values.h"
#include "abi/compute_arguments.h"
#include "abi/kernel/hidden_arguments.h"
#include "abi/push_constants.h"
#include "abi/resources/image_properties.h"
#include "ir/kernel.h"
#include "opt/hoisting.h"
#include "support/bits.h"

namespace wavecc::abi {
namespace {

using ir::Flag;
using ir::Instruction;
using ir::Op;
using ir::Space;
using ir::SystemValue;
using ir::Type;
using ir::Value;

Usage findKernelUsage(const ir::Function& function) {
  Usage usage{.places = Vector<const BindingLayout*>(function.arena())};
  for (const Instruction& instruction : function.instructions)
    if (instruction.op == Op::SystemValue) usage.systemValues |= instruction.systemValue();
  if (usage.systemValues.has(SystemValue::LocalIndex) && function.shader->launchLimit)
    usage.systemValues |= {SystemValue::WorkgroupSizeX, SystemValue::WorkgroupSizeY};
  return usage;
}

class KernelLowering final : public opt::HoistingRebuilder {
 public:
  KernelLowering(const ir::Function& function, const target::Chip& chip, KernelInterface& interface, const Usage& usage,
                 ir::Effort effort)
      : HoistingRebuilder(function, effort), chip_(chip), arguments_(builder, interface.arguments, 0) {
    // At the start, these loads merge with each other, and wait together with those of the kernel's own arguments.
    for (size_t i = 0; i < hidden_.size(); ++i) {
      const HiddenArgument& row = kHiddenArguments[i];
      if (!row.value || !usage.systemValues.has(*row.value)) continue;
      const Value loaded = loadFixed(ir::typeOfBits(8 * row.bytes), interface.hiddenOffset + row.offset);
      hidden_[i] = row.bytes < 4 ? builder.convert(Op::ZeroExtend, Type::B32, loaded) : loaded;
    }
  }

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    if (instruction.op == Op::SystemValue) return systemValue(instruction.systemValue());
    if (instruction.op == Op::ImageProperty)
      return readImageProperty(builder, chip_, instruction.operands[0], ir::ImageProperty(instruction.immediate));
    if (instruction.space == Space::PushConstant) {
      if (const std::optional<uint32_t> offset = fixedPushConstantOffset(source, source[old]))
        return loadFixed(instruction.type, *offset);
      return loadFrom(arguments_.find(ArgumentKind::KernelArguments), instruction);
    }
    if (instruction.space == Space::ConstantData)
      return loadFrom(builder.emit({.op = Op::DataAddress, .type = Type::B64, .immediate = kOwnConstants}),
                      instruction);
    return Rebuilder::rewrite(old, instruction);
  }

  Value systemValue(SystemValue which) {
    using enum SystemValue;
    if (const auto* row = std::ranges::find(kHiddenArguments, which, &HiddenArgument::value);
        row != std::end(kHiddenArguments))
      return hidden_[row - kHiddenArguments];
    if (which != LocalIndex || !builder.shader().launchLimit) return arguments_.systemValue(which, chip_);

    const auto step = [&](Value index, SystemValue size, SystemValue id) {
      return builder.emit(Op::Add, builder.emit(Op::Mul, index, systemValue(size)), arguments_.systemValue(id, chip_));
    };
    return step(step(arguments_.systemValue(LocalIdZ, chip_), WorkgroupSizeY, LocalIdY), WorkgroupSizeX, LocalIdX);
  }

  Value loadFixed(Type type, uint32_t offset) {
    return loadByDwords(builder, type, offset, [&](uint32_t index) {
      return builder.load(Type::B32, {Space::Global, arguments_.find(ArgumentKind::KernelArguments), builder.word(0),
                                      4 * index, 4, Flag::ReadOnly});
    });
  }

  Value loadFrom(Value base, const Instruction& load) {
    const uint32_t kept = unwrappedImmediate(load);
    const Value offset = builder.emit(Op::Add, load.offset(), builder.word(load.immediate - kept));
    return builder.load(load.type, {Space::Global, base, offset, kept, std::min(load.alignment(), 4U), Flag::ReadOnly});
  }

  const target::Chip& chip_;
  ArgumentValues arguments_;
  std::array<Value, std::size(kHiddenArguments)> hidden_;
};

}  // namespace

ir::Function lowerKernel(const ir::Function& function, const target::Chip& chip, KernelInterface& interface,
                         ir::Effort effort) {
  const Usage usage = findKernelUsage(function);
  const ir::Kernel& kernel = *function.shader->kernel;
  interface.hasHiddenArguments = std::ranges::any_of(
      kHiddenArguments, [&](const HiddenArgument& row) { return row.value && usage.systemValues.has(*row.value); });
  interface.hiddenOffset = roundUp(kernel.parameterBytes, kHiddenArgumentAlignment);
  interface.argumentBytes =
      interface.hasHiddenArguments ? interface.hiddenOffset + kHiddenArgumentBytes : roundUp(kernel.parameterBytes, 4);
  interface.argumentAlignment =
      std::max(kernel.parameterAlignment, interface.hasHiddenArguments ? kHiddenArgumentAlignment : 4);
  interface.pointerUses = findPointerUses(function);
  interface.arguments = chooseKernelArguments(*function.shader, usage, chip, interface.argumentBytes != 0);
  return KernelLowering(function, chip, interface, usage, effort).run();
}

}  // namespace wavecc::abi

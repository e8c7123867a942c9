#include "abi/resource_arguments.h"

#include <bit>

namespace wavecc::abi {

void addArgument(Arguments& arguments, ArgumentKind kind, unsigned index) {
  arguments.push({kind, 0, info(kind).dwords, uint16_t(index)});
}

void addArguments(Arguments& arguments, ArgumentKind kind, uint64_t indices, int most) {
  for (; indices && most > 0; indices &= indices - 1, --most) addArgument(arguments, kind, std::countr_zero(indices));
}

void addResourceArguments(Arguments& arguments, const Usage& usage, int freeUserSgprs) {
  using enum ArgumentKind;
  const uint32_t first = arguments.size();
  const auto left = [&] { return freeUserSgprs - int(arguments.size() - first); };

  if (usage.needsDynamicDescriptors) addArgument(arguments, DynamicDescriptors);
  const bool anyPushConstant = usage.pushConstantDwords || usage.needsPushConstantPointer;
  if (std::popcount(usage.sets) + int{anyPushConstant} <= left()) {
    addArguments(arguments, DescriptorSet, usage.sets);
  } else {
    addArgument(arguments, DescriptorSetTable);
  }
  // Taking the lowest dwords leaves the rest together, for a few wide loads.
  if (usage.needsPushConstantPointer || std::popcount(usage.pushConstantDwords) > left())
    addArgument(arguments, PushConstantPointer);
  addArguments(arguments, PushConstant, usage.pushConstantDwords, left());
}

unsigned placeUserSgprs(Arguments& arguments, unsigned first) {
  for (Argument& argument : arguments) {
    if (!argument.isUserSgpr() || argument.kind == ArgumentKind::RingTable) continue;
    argument.firstRegister = uint8_t(first);
    first += argument.dwords;
  }
  return first;
}

}  // namespace wavecc::abi

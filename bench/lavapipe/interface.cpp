#include "interface.h"

#include <span>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>

namespace wavecc::bench {
namespace {

using Words = std::span<const uint32_t>;

struct Index {
  std::map<uint32_t, Words> definitions;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> decorations;  // By id and kind.
};

uint32_t opcodeOf(Words instruction) { return instruction[0] & spv::OpCodeMask; }

void addVariable(const Index& index, Words variable, Interface& interface) {
  const auto binding = index.decorations.find({variable[2], spv::DecorationBinding});
  if (binding == index.decorations.end()) return;
  Words type = index.definitions.at(index.definitions.at(variable[1])[3]);
  uint32_t count = 1;
  if (opcodeOf(type) != spv::OpTypeStruct) {
    count = opcodeOf(type) == spv::OpTypeArray ? index.definitions.at(type[3])[3] : 0;
    type = index.definitions.at(type[2]);
  }
  const bool isUniform =
      variable[3] == spv::StorageClassUniform && index.decorations.contains({type[1], spv::DecorationBlock});
  const uint32_t set = index.decorations.at({variable[2], spv::DecorationDescriptorSet});
  interface.bindings[{set, binding->second}] = {isUniform, count};
}

void addConstant(const Index& index, Words constant, Interface& interface) {
  const auto id = index.decorations.find({constant[2], spv::DecorationSpecId});
  if (id == index.decorations.end()) return;
  const Words type = index.definitions.at(constant[1]);
  const uint32_t bytes = opcodeOf(type) == spv::OpTypeBool ? 4 : type[2] / 8;
  interface.constants[id->second] = {opcodeOf(type) == spv::OpTypeFloat, bytes};
}

}  // namespace

Interface readInterface(const std::vector<uint32_t>& module) {
  constexpr size_t kHeaderWords = 5;
  if (module.size() < kHeaderWords || module[0] != spv::MagicNumber) throw std::runtime_error("not a SPIR-V module");
  Interface interface;
  Index index;
  for (Words rest = Words(module).subspan(kHeaderWords); !rest.empty();) {
    const size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size()) throw std::runtime_error("the module is cut short");
    const Words words = rest.first(length);
    rest = rest.subspan(length);
    switch (opcodeOf(words)) {
      case spv::OpEntryPoint: interface.entry = reinterpret_cast<const char*>(&words[3]); break;
      case spv::OpDecorate: index.decorations[{words[1], words[2]}] = length > 3 ? words[3] : 0; break;
      case spv::OpTypeBool:
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
      case spv::OpTypeArray:
      case spv::OpTypeRuntimeArray:
      case spv::OpTypeStruct:
      case spv::OpTypePointer: index.definitions[words[1]] = words; break;
      case spv::OpConstant: index.definitions[words[2]] = words; break;
      case spv::OpSpecConstant: index.definitions[words[2]] = words; [[fallthrough]];
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse: addConstant(index, words, interface); break;
      case spv::OpVariable: addVariable(index, words, interface); break;
      default: break;
    }
  }
  return interface;
}

}  // namespace wavecc::bench

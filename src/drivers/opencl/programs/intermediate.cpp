#include "drivers/opencl/programs/intermediate.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "drivers/opencl/api/object.h"

namespace wavecc::opencl {
namespace {

constexpr size_t kHeaderWords = 5;

std::vector<std::span<uint32_t>> instructionsOf(Module& module) {
  std::vector<std::span<uint32_t>> instructions;
  for (std::span<uint32_t> rest = std::span(module).subspan(kHeaderWords); !rest.empty();) {
    const uint32_t length = rest[0] >> spv::WordCountShift;
    require(length > 0 && length <= rest.size());
    instructions.push_back(rest.first(length));
    rest = rest.subspan(length);
  }
  return instructions;
}

void setBoolean(std::span<uint32_t> instruction, std::span<const std::byte> value) {
  require(value.size() == 1);
  instruction[0] &= ~spv::OpCodeMask;
  instruction[0] |= value[0] != std::byte{0} ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse;
}

// The integers of a kernel have no sign, so zeros extend a narrow one.
void setNumber(std::span<uint32_t> literal, uint32_t bits, std::span<const std::byte> value) {
  require(value.size() == bits / 8 && value.size() <= literal.size_bytes());
  std::ranges::fill(literal, 0);
  std::ranges::copy(value, std::as_writable_bytes(literal).begin());
}

}  // namespace

Module moduleFrom(std::span<const std::byte> bytes) {
  require(bytes.data() && bytes.size() % 4 == 0 && bytes.size() > 4 * kHeaderWords);
  Module module(bytes.size() / 4);
  std::memcpy(module.data(), bytes.data(), bytes.size());
  if (module[0] != spv::MagicNumber)
    for (uint32_t& word : module) word = __builtin_bswap32(word);
  require(module[0] == spv::MagicNumber);
  instructionsOf(module);
  return module;
}

void specialise(Module& module, uint32_t id, std::span<const std::byte> value) {
  std::set<uint32_t> named;
  std::map<uint32_t, uint32_t> bitsOfType;
  bool found = false;
  for (const std::span<uint32_t> words : instructionsOf(module)) {
    if (words.size() < 3) continue;
    switch (const uint32_t opcode = words[0] & spv::OpCodeMask) {
      case spv::OpDecorate:
        if (words[2] == spv::DecorationSpecId && words.back() == id) named.insert(words[1]);
        break;
      case spv::OpTypeInt:
      case spv::OpTypeFloat: bitsOfType[words[1]] = words[2]; break;
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse:
      case spv::OpSpecConstant:
        if (!named.contains(words[2])) break;
        require(value.data() != nullptr);
        found = true;
        if (opcode == spv::OpSpecConstant) {
          setNumber(words.subspan(3), bitsOfType[words[1]], value);
        } else {
          setBoolean(words, value);
        }
        break;
      default: break;
    }
  }
  require(found, CL_INVALID_SPEC_ID);
}

}  // namespace wavecc::opencl

#include "harness/khronos_matrices.h"

#include <map>
#include <spirv/unified1/spirv.hpp>

namespace wavecc::harness {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kNumbers = 4;  // Enough for every layout, use and scope.
constexpr uint32_t kKhronosCapability = 6022;
constexpr uint32_t kKhronosType = 4456;

// The five instructions have the same order in both extensions.
uint32_t khronosOpcode(uint32_t opcode) {
  const bool isNvidias = opcode >= spv::OpTypeCooperativeMatrixNV && opcode <= spv::OpCooperativeMatrixLengthNV;
  return isNvidias ? opcode - spv::OpTypeCooperativeMatrixNV + kKhronosType : opcode;
}

}  // namespace

std::vector<uint32_t> toKhronosMatrices(std::span<const uint32_t> module, uint32_t productOperands, uint32_t scope) {
  std::vector<uint32_t> result(module.begin(), module.begin() + kHeaderWords);
  const auto append = [&](uint32_t opcode, const std::vector<uint32_t>& operands) {
    result.push_back(uint32_t(operands.size() + 1) << spv::WordCountShift | opcode);
    result.insert(result.end(), operands.begin(), operands.end());
  };
  const uint32_t zero = result[kBoundWord];  // The ids of the numbers from 0 follow it.
  result[kBoundWord] += kNumbers;
  std::map<uint32_t, uint32_t> constants;
  for (auto rest = module.subspan(kHeaderWords); !rest.empty(); rest = rest.subspan(rest[0] >> spv::WordCountShift)) {
    const uint32_t opcode = rest[0] & spv::OpCodeMask;
    std::vector<uint32_t> operands(rest.begin() + 1, rest.begin() + (rest[0] >> spv::WordCountShift));
    switch (opcode) {
      case spv::OpCapability:
        if (operands[0] == spv::CapabilityCooperativeMatrixNV) operands[0] = kKhronosCapability;
        break;
      case spv::OpConstantTrue: constants[operands[1]] = 1; break;
      case spv::OpConstant: constants[operands[1]] = operands[2]; break;
      case spv::OpSpecConstantOp: operands[2] = khronosOpcode(operands[2]); break;
      case spv::OpTypeCooperativeMatrixNV:
        operands.push_back(zero + constants[operands[2]] - 1);
        operands[2] = zero + scope;
        break;
      case spv::OpCooperativeMatrixLoadNV:
      case spv::OpCooperativeMatrixStoreNV: {
        const size_t stride = opcode == spv::OpCooperativeMatrixLoadNV ? 3 : 2;
        const uint32_t layout = zero + constants[operands[stride + 1]];
        operands[stride + 1] = operands[stride];
        operands[stride] = layout;
        break;
      }
      case spv::OpCooperativeMatrixMulAddNV: operands.push_back(productOperands); break;
      default: break;
    }
    append(khronosOpcode(opcode), operands);
    if (opcode != spv::OpTypeInt || operands[1] != 32 || operands[2] != 0) continue;
    for (uint32_t number = 0; number < kNumbers; ++number)
      append(spv::OpConstant, {operands[0], zero + number, number});
  }
  return result;
}

}  // namespace wavecc::harness

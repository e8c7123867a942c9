// The registers that an instruction reads and writes, those that no operand names included.
#pragma once

#include <array>
#include <cstdint>

#include "isa/image.h"
#include "isa/instruction.h"

namespace wavecc::isa {

// SGPRs (VCC, M0 and EXEC among them), VGPRs, or Operand::Scc.
struct RegisterRange {
  Operand first;
  uint16_t count;

  constexpr Operand end() const { return first + count; }
  constexpr bool contains(Operand operand) const { return operand >= first && operand < end(); }
  constexpr bool overlaps(RegisterRange other) const { return first < other.end() && other.first < end(); }
  constexpr bool operator==(const RegisterRange&) const = default;
};

class RegisterRanges {
 public:
  void push(RegisterRange range) { ranges_[size_++] = range; }
  const RegisterRange* begin() const { return ranges_.data(); }
  const RegisterRange* end() const { return ranges_.data() + size_; }
  unsigned size() const { return size_; }

  bool overlaps(RegisterRange other) const {
    for (const RegisterRange range : *this)
      if (range.overlaps(other)) return true;
    return false;
  }

 private:
  std::array<RegisterRange, 9> ranges_;
  uint32_t size_ = 0;
};

// The width of one source. A vector address is as wide as offen, idxen or the scalar base make it. Of a scattered
// image address, this counts only the first register: see imageAddressRanges.
inline unsigned sourceDwords(const Instruction& instruction, unsigned index, unsigned waveSize) {
  if (instruction.encoding == Encoding::Mimg) return imageSourceDwords(instruction, index);
  if (index == 1 && isBuffer(instruction.encoding))
    return instruction.modifiers.offsetEnable + instruction.modifiers.indexEnable + 2 * instruction.modifiers.address64;
  if (index == 1 && instruction.encoding == Encoding::Global && instruction.sources[0] != Operand::None) return 1;
  return dwords(info(instruction.opcode).sources[index], waveSize);
}

inline unsigned resultDwords(const Instruction& instruction, unsigned index, unsigned waveSize) {
  if (instruction.encoding == Encoding::Mimg && index == 0) return imageResultDwords(instruction);
  if (index == 1 && instruction.results[1] != Operand::None) return waveSize / 32;
  return dwords(info(instruction.opcode).results[index], waveSize);
}

// The VGPRs of an image instruction's address, in order.
RegisterRanges imageAddressRanges(const Instruction& instruction);

// Constants and Null are left out. A register can appear twice. For Trait::Relative, these are the registers before
// M0 is added. A 16-bit result counts as a write of its register, and not as a read.
RegisterRanges registersRead(const Instruction& instruction, unsigned waveSize);
RegisterRanges registersWritten(const Instruction& instruction, unsigned waveSize);

}  // namespace wavecc::isa

#include <algorithm>
#include <cstring>

#include "backend/backend.h"
#include "isa/encoding/encode.h"
#include "support/bits.h"

namespace wavecc::backend {
namespace {

// RDNA fetches up to three lines of 128 bytes past the last instruction.
constexpr uint32_t kLineWords = 32;
constexpr uint32_t kPrefetchedLines = 3;

}  // namespace

Program emptyProgram(Arena& arena) {
  return {.words = Vector<uint32_t>(arena),
          .dataReferences = Vector<DataReference>(arena),
          .instructions = Vector<isa::Instruction>(arena),
          .origins = Vector<Origin>(arena),
          .llvmIr = Vector<char>(arena)};
}

RegisterCounts launchRegisters(const abi::Arguments& arguments) {
  RegisterCounts counts;
  for (const abi::Argument& argument : arguments) {
    if (!argument.isVgpr() && isa::sgpr(argument.firstRegister) >= isa::Operand::Ttmp0) continue;
    uint32_t& count = argument.isVgpr() ? counts.vgprs : counts.sgprs;
    count = std::max<uint32_t>(count, argument.firstRegister + argument.dwords);
  }
  return counts;
}

void padCode(const target::Chip& chip, Vector<uint32_t>& words) {
  const bool prefetches = isa::hasOpcode(chip, isa::Opcode::s_code_end);
  const isa::Opcode opcode = prefetches ? isa::Opcode::s_code_end : isa::Opcode::s_nop;
  uint32_t filler = 0;
  isa::encode(chip, 64, isa::Instruction{.opcode = opcode, .encoding = isa::Encoding::Sopp}, &filler);
  words.resize(roundUp(words.size(), kLineWords) + (prefetches ? kPrefetchedLines * kLineWords : 0), filler);
}

void appendConstantData(Program& program, const target::Chip& chip, std::span<const uint8_t> data) {
  Vector<uint32_t>& words = program.words;
  program.executableWords = words.size();
  padCode(chip, words);
  program.constantDataWord = words.size();
  words.resize(words.size() + divideRoundingUp(uint32_t(data.size()), 4));
  if (!data.empty()) std::memcpy(&words[program.constantDataWord], data.data(), data.size());
}

void warnOfSpills(const Program& program, std::array<Origin, 2> firstSpills, WarningSink& warnings) {
  if (program.spilledSgprs)
    warnings.warn(firstSpills[0], fmt::format("{} SGPRs are spilled to VGPRs", program.spilledSgprs));
  if (program.spilledVgprs)
    warnings.warn(firstSpills[1], fmt::format("{} VGPRs are spilled to scratch memory", program.spilledVgprs));
}

}  // namespace wavecc::backend

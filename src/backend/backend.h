// The native back end: lowered IR to machine code.
//
// It selects these operations, and opt::lower leaves no others:
//   Bool        And, Or, Xor, Not, Select
//   B8, B16     Select, Extract, the three extensions to B32, and a Collect of two B16
//   B32         every bit and integer operation but division and remainder
//   B64         Select, Add, Sub, shifts and integer comparisons
//   wider       Select; Collect and Extract of whole dwords, and Extract of one B8 or B16
//   floats      everything at every width, except a 16- or 32-bit FDiv and a 64-bit FSqrt. FLdexp of 16 bits needs an
//               exponent that fits 16 bits. FConvert goes to or from 32 bits. UToF, SToF, FToU and FToS pair a B32
//               integer with a 32- or 64-bit float
//   packed      dot products, pairwise operations and matrix products, where the chip has the instruction
//   lanes       ReadFirstLane, ReadLane and Shuffle of B32; Ballot; AssumeUniform of whole dwords; InverseBallot and
//               LanesBelow of a mask whose upper half is ignored in wave32; reductions and scans of B32 integers and
//               of floats of any width
//   memory      Buffer, Global, Shared and Scratch accesses of B8 to B128, and ReadOnly loads of B256 and B512. The
//               alignment is at least the size or 4, whichever is less, unless the space is Buffer or Global and the
//               chip has UnalignedBufferAccess. Atomics of B32 and B64, except in Scratch
//   images      every access, if all active lanes agree on its descriptors
#pragma once

#include "abi/arguments.h"
#include "ir/function.h"
#include "isa/instruction.h"
#include "target/chip.h"

namespace wavecc::backend {

// Hears of the end of each pass.
class PassClock {
 public:
  virtual ~PassClock() = default;
  virtual void endPass(const char* name) = 0;
};

struct Options {
  bool optimise = true;
  bool validate = false;   // Check the register allocation.
  uint32_t sgprLimit = 0;  // 0 is the chip's own limit.
  uint32_t vgprLimit = 0;
  bool usesLlvm = false;
  bool keepsLlvmIr = false;
  const abi::Arguments* handedOn = nullptr;  // Where Op::PassOn puts its values.
  std::string* listing = nullptr;            // Receives the machine IR after each pass.
  PassClock* clock = nullptr;
};

// The lowest limits that every instruction still fits in.
constexpr uint32_t kFewestSgprs = 32;
constexpr uint32_t kFewestVgprs = 16;

// Two literals that the writer of a code object completes, with the distance from `fromWord` to a program's variable.
struct DataReference {
  uint32_t variable;
  uint32_t fromWord;
  uint32_t lowWord, highWord;
};

struct Program {
  // The instructions, then the padding that prefetch needs, then the constant data.
  Vector<uint32_t> words;
  uint32_t executableWords = 0;
  uint32_t constantDataWord = 0;

  Vector<DataReference> dataReferences;

  Vector<isa::Instruction> instructions;
  Vector<Origin> origins;  // Of each instruction.
  Vector<char> llvmIr;

  uint32_t sgprs = 0;  // In use, arguments included, apart from VCC.
  uint32_t vgprs = 0;
  uint32_t sharedVgprs = 0;
  uint32_t scratchBytes = 0;  // Per lane, spills included.
  uint32_t spilledSgprs = 0;
  uint32_t spilledVgprs = 0;
  uint32_t copies = 0;
};

struct RegisterCounts {
  uint32_t sgprs = 0;
  uint32_t vgprs = 0;
};

// What every back end does alike.
Program emptyProgram(Arena& arena);
// The hardware writes these registers whether or not the code reads them.
RegisterCounts launchRegisters(const abi::Arguments& arguments);
// Adds what the hardware may fetch past the last instruction.
void padCode(const target::Chip& chip, Vector<uint32_t>& words);
// Call it when `words` has all of the instructions.
void appendConstantData(Program& program, const target::Chip& chip, std::span<const uint8_t> data);
// `firstSpills` has the origins for SGPRs and for VGPRs.
void warnOfSpills(const Program& program, std::array<Origin, 2> firstSpills, WarningSink& warnings);

Program compile(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                const Options& options, WarningSink& warnings);

}  // namespace wavecc::backend

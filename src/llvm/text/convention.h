// How the function meets the hardware: abi::Arguments as LLVM's parameters, and a jump to another part as its result.
//
// LLVM gives its parameters the registers in order, so there is one for each register, whether or not it is used. It
// keeps the first two SGPRs for its own pointer to scratch memory, and shows them only through an intrinsic. It takes
// the SGPR after the last parameter as the wave's scratch offset, except in a merged stage.
#pragma once

#include "backend/backend.h"
#include "llvm/text/translation.h"

namespace wavecc::llvm {

class Convention {
 public:
  Convention(Translation& to, const abi::Arguments& arguments, const backend::Options& options);

  void enter();
  Term argument(const ir::Instruction& instruction);
  void leave();

  // The function, up to its opening brace.
  std::string heading() const;
  // The first of the two SGPRs that hold the address of the next part, if the code goes on to one.
  std::optional<uint32_t> nextPartSgpr() const { return nextPartSgpr_; }

 private:
  bool has(ir::Op op) const;
  Term sgpr(unsigned number);
  const char* callingConvention() const;
  std::string attributes() const;

  Translation& to_;
  const abi::Arguments& arguments_;
  const backend::Options& options_;
  const abi::Argument* scratchOffset_ = nullptr;
  backend::RegisterCounts parameters_;
  Terms firstSgprs_;
  std::string resultType_ = "void";
  std::optional<uint32_t> nextPartSgpr_;
};

}  // namespace wavecc::llvm

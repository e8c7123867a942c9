// A view of one SPIR-V instruction. Every access is checked, and every diagnostic about it starts here.
#pragma once

#include <cstdint>
#include <string_view>

#include "spirv/module/enumerants.h"
#include "support/diagnostic.h"

namespace wavecc::spirv {

constexpr bool isTerminator(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpBranch && opcode <= OpUnreachable) || opcode == OpTerminateInvocation;
}

// Specialisation constants too.
constexpr bool isConstant(spv::Op opcode) {
  return opcode >= spv::Op::OpConstantTrue && opcode <= spv::Op::OpSpecConstantOp;
}

class Instruction {
 public:
  Instruction(const uint32_t* words, uint32_t offset) : words_(words), offset_(offset) {}

  spv::Op opcode() const { return spv::Op(words_[0] & spv::OpCodeMask); }
  uint32_t size() const { return words_[0] >> spv::WordCountShift; }
  uint32_t offset() const { return offset_; }
  uint32_t endOffset() const { return offset_ + size(); }
  Origin origin() const { return Origin(offset_); }

  // Words count from the opcode, as in the specification.
  uint32_t operator[](uint32_t word) const {
    if (word >= size()) [[unlikely]]
      failTooShort();
    return words_[word];
  }
  uint32_t result() const { return (*this)[2]; }  // Of an instruction that has a result type.
  uint64_t literal(uint32_t word, uint32_t width) const {
    return (*this)[word] | (width > 32 ? uint64_t{(*this)[word + 1]} << 32 : 0);
  }
  std::string_view string(uint32_t word) const;
  uint32_t wordAfterString(uint32_t word) const { return word + uint32_t(string(word).size()) / 4 + 1; }

  template <typename... Arguments>
  [[noreturn]] void invalid(fmt::format_string<Arguments...> format, Arguments... arguments) const {
    fail(Error::Kind::Invalid, format, fmt::make_format_args(arguments...));
  }
  template <typename... Arguments>
  [[noreturn]] void unsupported(fmt::format_string<Arguments...> format, Arguments... arguments) const {
    fail(Error::Kind::Unsupported, format, fmt::make_format_args(arguments...));
  }
  [[noreturn]] void unsupported() const;  // The opcode itself.

 private:
  [[noreturn]] void fail(Error::Kind kind, fmt::string_view format, fmt::format_args arguments) const;
  [[noreturn]] void failTooShort() const;

  const uint32_t* words_;
  uint32_t offset_;
};

// The instructions between two offsets of a module whose word counts have been checked.
class InstructionRange {
 public:
  struct Iterator {
    const uint32_t* words;
    uint32_t offset;
    Instruction operator*() const { return {words + offset, offset}; }
    void operator++() { offset = (**this).endOffset(); }
    bool operator!=(uint32_t last) const { return offset < last; }
  };

  InstructionRange(const uint32_t* words, uint32_t first, uint32_t last) : words_(words), first_(first), last_(last) {}
  Iterator begin() const { return {words_, first_}; }
  uint32_t end() const { return last_; }

 private:
  const uint32_t* words_;
  uint32_t first_, last_;
};

}  // namespace wavecc::spirv

// Proves that a schedule keeps every dependence, whatever a scheduler believes them to be.
//
// Two orders of the same instructions mean the same if each read and each write of a place follows the same write in
// both. The places are virtual, fixed, whole-wave and shared registers, SCC, and the kinds of memory that may change.
#pragma once

#include <vector>

#include "backend/mir.h"

namespace wavecc::backend {

class Dependences {
 public:
  explicit Dependences(const Function& function);

  // Fails unless the function still has them all, and no others.
  void validate(const Function& function) const;

 private:
  // An instruction, wherever it stands.
  struct Name {
    uint32_t firstOperand = UINT32_MAX;
    int32_t immediate = 0;
    isa::Opcode opcode = isa::Opcode::Count;
    Kind kind = Kind::Machine;

    auto operator<=>(const Name&) const = default;
  };
  struct Dependence {
    Name user;
    uint64_t place;
    Name writer;
    Origin origin;

    auto operator<=>(const Dependence&) const = default;
  };

  std::vector<Dependence> all_;  // Sorted.
};

}  // namespace wavecc::backend

// What the hardware puts in registers when it launches a wave. Every back end reads this one list.
#pragma once

#include <cstdint>

#include "support/vector.h"

namespace wavecc::abi {

enum class ArgumentKind : uint8_t {
#define ARGUMENT(name, ...) name,
#include "abi/arguments.def"
};

// The driver fills user SGPRs, and the hardware the rest.
enum class RegisterFile : uint8_t { UserSgpr, SystemSgpr, Vgpr };

struct ArgumentInfo {
  RegisterFile file;
  uint8_t dwords;
};

inline constexpr ArgumentInfo kArgumentRows[] = {
#define ARGUMENT(name, apiName, file, dwords) {RegisterFile::file, dwords},
#include "abi/arguments.def"
};

constexpr const ArgumentInfo& info(ArgumentKind kind) { return kArgumentRows[unsigned(kind)]; }

struct Argument {
  ArgumentKind kind;
  uint8_t firstRegister;
  uint8_t dwords;
  uint16_t index;

  bool isUserSgpr() const { return info(kind).file == RegisterFile::UserSgpr; }
  bool isVgpr() const { return info(kind).file == RegisterFile::Vgpr; }
};

// An ir::Op::Argument's immediate is an index into this.
using Arguments = Vector<Argument>;

}  // namespace wavecc::abi

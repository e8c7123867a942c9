// The IR's one record.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "ir/op.h"
#include "support/diagnostic.h"
#include "support/id.h"

namespace wavecc::ir {

// Names an instruction, its result, and its position.
using Value = Id<struct ValueTag>;
using ScopeId = Id<struct ScopeTag>;

enum class Flag : uint8_t {
  Exact,        // A float operation that may not be fused or rewritten, or a gather of integers.
  Saturate,     // An integer dot product whose final sum saturates.
  NonUniform,   // A descriptor that lanes may disagree on.
  ReadOnly,     // A load of memory that nothing writes while the shader runs.
  Coherent,     // An access that other workgroups must see, or see through.
  Volatile,     // An access that may not be removed, merged or reordered.
  NonTemporal,  // An access that need not stay in the cache.
  NoWrap,       // An access whose offset plus immediate stays below 2^32.
};
using Flags = EnumSet<Flag, uint8_t>;

// An access reaches the byte (offset + immediate) mod 2^32 of its base. Global alone differs: it reaches
// base + offset + immediate, with the offset unsigned and the immediate signed.
enum class Space : uint8_t {
  None,
  Buffer,        // The base is a B128 descriptor.
  Global,        // The base is a B64 address.
  Shared,        // The base is the constant 0, here and for the next three.
  Scratch,       // Each lane has its own.
  PushConstant,  // The abi folder lowers this and the next.
  ConstantData,  // Shader::constantData.
  Local,         // The base is a constant index into Shader::locals. Each local ends as values, or in Scratch.
  Generic,       // Like Global, but the address may stand for shared or scratch memory; see kernel.h.
};

constexpr bool isAddressed(Space space) { return space == Space::Global || space == Space::Generic; }

enum class SystemValue : uint8_t {
#define SYSTEM_VALUE(name, ...) name,
#include "ir/system_values.def"
};

struct SystemValueInfo {
  Type type;
  bool perLane;
};

inline constexpr SystemValueInfo kSystemValueRows[] = {
#define SYSTEM_VALUE(name, type, perLane) {Type::type, perLane},
#include "ir/system_values.def"
};

constexpr const SystemValueInfo& info(SystemValue which) { return kSystemValueRows[unsigned(which)]; }

enum class Reach : uint8_t { Invocation, Subgroup, Workgroup, Device };

struct Barrier {
  enum class Ordering : uint8_t { Acquire, Release, SharedMemory, DeviceMemory };

  Reach execution = Reach::Invocation;  // Who must arrive before anyone leaves.
  Reach memory = Reach::Invocation;     // Who must see the accesses in order.
  EnumSet<Ordering, uint16_t> ordering;
};

struct Reduction {
  Op op;                // Add, Mul, And, Or, Xor, FAdd, FMul, or a minimum or maximum.
  uint8_t clusterSize;  // A power of two; the wave size for a scan.
  uint16_t padding = 0;
};

struct Instruction {
  Op op = Op::Nop;
  Type type = Type::Void;
  Flags flags;
  // GCC 12 cannot combine default values for bit fields with designated initialisers: always initialise with braces.
  Space space : 4;
  uint8_t alignmentLog2 : 4;      // Of the address that an access reaches.
  std::array<Value, 3> operands;  // Function::operands reads those of every operation, lists too.
  uint32_t immediate = 0;
  Origin origin = Origin::Unknown;

  // Typed views of the fields, for the operations that give them a meaning.
  uint64_t constant() const { return operands[0].index() | uint64_t{operands[1].index()} << 32; }
  ScopeId scope() const { return ScopeId(immediate); }
  uint32_t exitIndex() const { return operands[1].index(); }  // Which operand of its scope's phis this Exit feeds.
  SystemValue systemValue() const { return SystemValue(immediate); }
  Barrier barrier() const { return std::bit_cast<Barrier>(immediate); }
  Reduction reduction() const { return std::bit_cast<Reduction>(immediate); }
  Value base() const { return operands[0]; }
  Value offset() const { return operands[1]; }
  Value data() const { return operands[2]; }
  uint32_t alignment() const { return 1U << alignmentLog2; }
};
static_assert(sizeof(Instruction) == 24);

}  // namespace wavecc::ir

// Cuts each group of access_groups.h into runs that one instruction can serve, and makes those instructions.
//
// The rebuild lowers as it goes, so that opt::lower, which comes next, finds nothing left to do.
#include <algorithm>

#include "opt/lower/lowering_rebuilder.h"
#include "opt/memory/access_groups.h"
#include "opt/packing/packing_plan.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kLargestAlignment = 16;

// What one access can do.
struct Limits {
  uint32_t bytes;
  uint32_t hole;  // Unused bytes in a row. They cost registers.
};
constexpr Limits kStore = {16, 0};
constexpr Limits kLoad = {16, 3};
constexpr Limits kScalarLoad = {32, 8};
constexpr Limits kScalarBufferLoad = {64, 16};  // A matrix, even if a column goes unused.

struct Run {
  std::span<const Access> members;
  Type type = Type::Void;
  uint32_t alignment = 1;
  Value last;    // The position of its last member.
  Value loaded;  // In the new function.
};
using RunId = Id<struct RunTag>;

bool isDeviceSpace(Space space) { return space == Space::Buffer || space == Space::Global; }

// As a descriptor, a push constant, a kernel's argument or a uniform buffer's member has. The load will be scalar.
bool hasFixedAddress(const Function& function, const Instruction& load) {
  const auto isPlaceless = [&](Value value) { return has(function[value].op, Trait::Placeless); };
  const Instruction& base = function[load.base()];
  if (!isPlaceless(load.offset())) return false;
  if (load.space == Space::Buffer && base.op == Op::Load)
    return base.space == Space::Global && hasFixedAddress(function, base);
  return (base.op == Op::Collect || base.op == Op::Argument) &&
         std::ranges::all_of(function.operands(base), isPlaceless);
}

// Cuts one group.
class Cutter {
 public:
  Cutter(const Function& function, const target::Chip& chip, std::span<const Access> group)
      : first_(function[group[0].position]),
        needsAlignment_(!isDeviceSpace(first_.space) || !chip.has(target::Feature::UnalignedBufferAccess)),
        limits_(first_.op == Op::Store ? kStore : kLoad) {
    if (!isDeviceSpace(first_.space))
      modulus_ = 1U << std::countr_zero(function.bounds[first_.offset()].possibleOnes | kLargestAlignment);
    for (const Access& member : group) {
      if (function[member.position].alignment() <= modulus_) continue;
      modulus_ = function[member.position].alignment();
      aligned_ = uint32_t(member.start);
    }
    if (first_.flags.has(Flag::ReadOnly) && modulus_ >= 4 && hasFixedAddress(function, first_)) {
      readsBufferWhole_ = first_.space == Space::Buffer;
      limits_ = readsBufferWhole_ ? kScalarBufferLoad : kScalarLoad;
    }
  }

  // The longest run at the start of `rest`.
  Run cut(std::span<const Access> rest) const {
    const int64_t start = rest[0].start;
    Run run = {rest.first(1), typeOfBits(8 * rest[0].bytes), alignmentAt(start)};
    int64_t end = rest[0].end();
    for (size_t count = 2; count <= rest.size(); ++count) {
      const Access& member = rest[count - 1];
      if (member.start > end + limits_.hole || (member.start - start) % std::min(member.bytes, 4U)) break;
      end = std::max(end, member.end());
      if (end - start > std::max(limits_.bytes, rest[0].bytes)) break;
      const auto bytes = uint32_t(end - start);
      const Type type = bytes == rest[0].bytes ? run.type : typeFor(bytes, run.alignment);
      if (type != Type::Void) run = {rest.first(count), type, run.alignment};
    }
    for (const Access& member : run.members)
      run.last = run.last ? std::max(run.last, member.position) : member.position;
    return run;
  }

 private:
  uint32_t alignmentAt(int64_t start) const { return 1U << std::countr_zero((uint32_t(start) - aligned_) | modulus_); }

  Type typeFor(uint32_t bytes, uint32_t alignment) const {
    // The rest of an aligned dword can always be read.
    if (first_.op == Op::Load && alignment >= 4 && bytes > 2) bytes = roundUp(bytes, 4);
    // Scalar loads come in powers of two, and whole dwords past the end of a buffer do no harm.
    if (readsBufferWhole_ && alignment >= 4 && bytes > 8 && 8 * bytes >= 5 * std::bit_ceil(bytes))
      bytes = std::bit_ceil(bytes);
    const Type type = typeOfBits(8 * bytes);
    uint32_t needed = needsAlignment_ || type > Type::B128 ? std::min(bytes, 4U) : 1;
    if (first_.space == Space::Shared && type > Type::B64) needed = type == Type::B96 ? 16 : 8;
    return alignment >= needed ? type : Type::Void;
  }

  const Instruction& first_;
  bool needsAlignment_;
  bool readsBufferWhole_ = false;
  Limits limits_;
  // The address is a multiple of `modulus_` where the immediate is `aligned_`.
  uint32_t modulus_ = 1;
  uint32_t aligned_ = 0;
};

Vector<Run> findRuns(const Function& function, const target::Chip& chip, std::span<const Access> members) {
  Vector<Run> runs(function.arena());
  while (!members.empty()) {
    size_t count = 1;
    while (count < members.size() && members[count].group == members[0].group) ++count;
    std::span<const Access> rest = members.first(count);
    members = members.subspan(count);
    if (count == 1) continue;

    const Cutter cutter(function, chip, rest);
    while (!rest.empty()) {
      const Run run = cutter.cut(rest);
      if (run.members.size() > 1) runs.push(run);
      rest = rest.subspan(run.members.size());
    }
  }
  return runs;
}

bool mayBecomeReadOnly(const Instruction& instruction) {
  return instruction.op == Op::Load && isDeviceSpace(instruction.space) &&
         !instruction.flags.hasAny({Flag::ReadOnly, Flag::Volatile, Flag::Coherent});
}

class Merger : public LoweringRebuilder {
 public:
  Merger(const Function& function, const target::Chip& chip, const AccessGroups& groups, std::span<Run> runs)
      : LoweringRebuilder(function, chip, Effort::Simplify),
        runs_(runs),
        fates_(function.arena(), function.size()),
        firstChange_(groups.firstChange) {
    for (uint32_t index = 0; index < runs.size(); ++index)
      for (const Access& member : runs[index].members) fates_[member.position].run = RunId(index);
    for (const Redundancy& redundancy : groups.redundancies) fates_[redundancy.access].cause = redundancy.cause;
  }

 private:
  struct Fate {
    RunId run;
    Value cause;  // That makes the access redundant.
  };

  Value rewrite(Value old, const Instruction& instruction) override {
    // Once it is lowered, packValues cannot tell that an integer has 16 bits.
    if (instruction.type == Type::B16 && canPair(instruction, legalizer.chip)) return builder.emit(instruction);
    if (!has(instruction.op, Trait::Memory)) return LoweringRebuilder::rewrite(old, instruction);
    const bool loads = instruction.op == Op::Load;
    if (const Value cause = fates_[old].cause) {
      if (!loads) return {};
      const Value data = source[cause].op == Op::Load ? cause : source[cause].data();
      return builder.extract(instruction.type, newValues[data], source[old].immediate - source[cause].immediate);
    }

    Instruction access = instruction;
    if (old < firstChange_ && mayBecomeReadOnly(access)) access.flags |= Flag::ReadOnly;
    if (!fates_[old].run) return legalizer.emit(access);

    Run& run = runs_[fates_[old].run.index()];
    if (!loads) return old == run.last ? emitRun(run, access) : Value();
    if (!run.loaded) run.loaded = emitRun(run, access);
    return builder.extract(access.type, run.loaded, access.immediate - uint32_t(run.members[0].start));
  }

  // `access` is any member, with its new operands.
  Value emitRun(const Run& run, Instruction access) {
    access.flags = (access.flags - Flag::NoWrap) | source[run.members[0].position].flags;
    access.immediate = uint32_t(run.members[0].start);
    access.alignmentLog2 = std::countr_zero(run.alignment) & 0xf;
    if (access.op == Op::Load) {
      access.type = run.type;
    } else {
      access.operands[2] = collectData(run);
    }
    return legalizer.emit(access);
  }

  Value collectData(const Run& run) {
    std::array<Value, kStore.bytes> parts;
    for (size_t i = 0; i < run.members.size(); ++i) parts[i] = newValues[source[run.members[i].position].data()];
    return legalizer.collect({parts.data(), run.members.size()});
  }

  std::span<Run> runs_;
  IdVector<Value, Fate> fates_;
  Value firstChange_;
};

}  // namespace

Function mergeAccesses(const Function& function, const target::Chip& chip, bool imageWritesWait) {
  if (function.spaces.empty()) return function;
  const AccessGroups groups = groupAccesses(function, imageWritesWait);
  Vector<Run> runs = findRuns(function, chip, groups.members);
  if (runs.empty() && groups.redundancies.empty() &&
      std::ranges::none_of(function.instructions.slice(0, groups.firstChange.index()), mayBecomeReadOnly))
    return function;
  return Merger(function, chip, groups, runs).run();
}

}  // namespace wavecc::opt

// Gives each local a home: variables, constant data or scratch memory.
//
// A local in variables is cut into slots, as fine as its accesses need, so that an access covers whole slots. A dynamic
// offset chooses among the places that its bounds allow.
#include <algorithm>
#include <cstring>

#include "ir/rebuilder.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kLargestSlot = 8;
constexpr uint32_t kMostVariableBytes = 16'384;
constexpr uint32_t kMostIndexedBytes = 256;
// A local stays in variables while it takes no more Selects than this. They replace accesses that each wait on memory.
constexpr uint32_t kFreeSelects = 128;
constexpr uint32_t kSelectsPerAccess = 24;
// A table of constants is worth a load once the average lookup takes more.
constexpr uint32_t kSelectsPerLookup = 4;
constexpr uint32_t kMostTableBytes = 1U << 20;
constexpr uint32_t kMostScratchBytes = 1U << 24;

enum class Home : uint8_t { Nowhere, Variables, Table, Scratch };

struct Slot {
  uint8_t bytes = kLargestSlot;  // Before the cutting, the most that the accesses to this byte allow.
  Variable variable;             // Only the first byte of a slot has one.
};

struct Usage {
  Home home = Home::Nowhere;
  bool loaded = false;
  bool storesOnlyConstants = true;
  uint32_t accesses = 0;
  uint32_t dynamicAccesses = 0;
  uint64_t selects = 0;
  Origin origin = Origin::Unknown;  // Of the access that best explains a warning.
  uint32_t address = 0;             // In constant data or scratch.
  Slot* slots = nullptr;            // One for each byte.
  int16_t* contents = nullptr;      // Of a table. A byte that is never stored is negative.
};

Type typeOfAccess(const Function& function, const Instruction& access) {
  return access.op == Op::Load ? access.type : function[access.data()].type;
}

// Calls `visit` with each place in the local that an access may reach, in order. A place out of range is none.
template <typename Visit>
void forEachPlace(const Function& function, const Instruction& access, const Visit& visit) {
  const Local& local = function.shader->locals[uint32_t(function[access.base()].constant())];
  const uint32_t bytes = bytesOf(typeOfAccess(function, access));
  if (bytes > local.bytes) return;
  if (const std::optional<uint64_t> offset = function.constantOf(access.offset())) {
    if (const auto place = uint32_t(*offset + access.immediate); place <= local.bytes - bytes) visit(place);
    return;
  }
  const Bounds bounds = function.bounds[access.offset()];
  const uint32_t stride = std::clamp(local.alignment, 1U, access.alignment());
  for (uint32_t place = 0; place <= local.bytes - bytes; place += stride) {
    const uint32_t offset = place - access.immediate;
    if (offset <= bounds.largest && (offset & ~bounds.possibleOnes) == 0) visit(place);
  }
}

// Chooses the homes, and claims the constant data and scratch.
class Planner {
 public:
  explicit Planner(const Function& function)
      : function_(function),
        shader_(*function.shader),
        usages_(function.arena(), shader_.locals.size()),
        accesses_(function.arena()),
        tables_(function.arena()) {}

  Vector<Usage> plan(Effort effort, WarningSink& warnings) {
    for (const Value value : function_.values())
      if (function_[value].space == Space::Local) count(function_[accesses_.push(value)]);
    for (const Value value : accesses_)
      if (effort == Effort::Simplify && function_[value].op == Op::Store) fillTable(function_[value]);

    for (uint32_t index = 0; index < usages_.size(); ++index) {
      Usage& usage = usages_[index];
      const Local& local = shader_.locals[index];
      if (!usage.loaded) continue;
      usage.home = effort == Effort::Simplify ? chooseHome(usage, local) : Home::Scratch;
      if (usage.home == Home::Table) placeTable(usage, local);
      if (usage.home == Home::Scratch) placeInScratch(usage, local);
      if (usage.home == Home::Variables) usage.slots = Vector<Slot>(function_.arena(), local.bytes).data();
      if (usage.home == Home::Scratch && effort == Effort::Simplify)
        warnings.warn(usage.origin,
                      "a local array of " + std::to_string(local.bytes) + " bytes lives in scratch memory, as " +
                          (usage.dynamicAccesses ? "it is indexed at run time" : "it is too large for registers"));
    }
    for (const Value value : accesses_) limitSlots(function_[value]);
    return usages_;
  }

 private:
  uint32_t localOf(const Instruction& access) const { return uint32_t(function_[access.base()].constant()); }

  void count(const Instruction& access) {
    if (access.op != Op::Load && access.op != Op::Store)
      failUnsupported(access.origin, "an atomic operation on a variable of one invocation");
    Usage& usage = usages_[localOf(access)];
    const bool dynamic = !function_.constantOf(access.offset());
    ++usage.accesses;
    if (usage.dynamicAccesses == 0) usage.origin = access.origin;
    usage.loaded |= access.op == Op::Load;
    if (access.op == Op::Store && (dynamic || function_[access.data()].op != Op::Const))
      usage.storesOnlyConstants &= function_[access.data()].op == Op::Undef;
    if (!dynamic) return;

    ++usage.dynamicAccesses;
    if (shader_.locals[localOf(access)].bytes > kMostIndexedBytes) return;
    // A store needs a comparison too.
    const uint32_t selects = dwordsOf(typeOfAccess(function_, access)) + (access.op == Op::Store);
    forEachPlace(function_, access, [&](uint32_t) { usage.selects += selects; });
  }

  // If all stores agree on each byte then their order cannot matter: a load that comes too early may see anything.
  void fillTable(const Instruction& store) {
    Usage& usage = usages_[localOf(store)];
    const uint32_t bytes = shader_.locals[localOf(store)].bytes;
    const Instruction& data = function_[store.data()];
    if (!usage.storesOnlyConstants || !usage.dynamicAccesses || bytes > kMostTableBytes || data.op != Op::Const) return;
    if (!usage.contents) usage.contents = Vector<int16_t>(function_.arena(), bytes, -1).data();
    forEachPlace(function_, store, [&](uint32_t place) {
      for (uint32_t i = 0; i < bytesOf(data.type); ++i) {
        const int16_t byte = uint8_t(data.constant() >> 8 * i);
        int16_t& known = usage.contents[place + i];
        usage.storesOnlyConstants &= known < 0 || known == byte;
        known = byte;
      }
    });
  }

  static Home chooseHome(const Usage& usage, const Local& local) {
    if (usage.dynamicAccesses == 0) return local.bytes <= kMostVariableBytes ? Home::Variables : Home::Scratch;
    const bool small = local.bytes <= kMostIndexedBytes;
    if (usage.contents && usage.storesOnlyConstants)
      return small && usage.selects <= kSelectsPerLookup * usage.dynamicAccesses ? Home::Variables : Home::Table;
    return small && usage.selects <= kFreeSelects + kSelectsPerAccess * usage.accesses ? Home::Variables
                                                                                       : Home::Scratch;
  }

  // Front ends copy a constant array into a new local at each place that indexes it, so equal tables are common.
  void placeTable(Usage& usage, const Local& local) {
    Vector<uint8_t>& data = shader_.constantData;
    const uint32_t oldSize = data.size();
    usage.address = roundUp(oldSize, std::max(local.alignment, 4U));
    data.resize(usage.address);
    uint64_t hash = local.alignment;
    for (uint32_t i = 0; i < local.bytes; ++i)
      hash = mixBits(hash) + data.push(uint8_t(std::max<int16_t>(usage.contents[i], 0)));

    const uint32_t* earlier = tables_.find(hash >> 1);
    if (earlier && *earlier + local.bytes <= oldSize && *earlier % std::max(local.alignment, 4U) == 0 &&
        std::memcmp(&data[*earlier], &data[usage.address], local.bytes) == 0) {
      usage.address = *earlier;
      data.truncate(oldSize);
    }
    tables_[hash >> 1] = usage.address;
  }

  void placeInScratch(Usage& usage, const Local& local) {
    usage.address = roundUp(shader_.scratchBytes, std::max(local.alignment, 4U));
    if (uint64_t{usage.address} + local.bytes > kMostScratchBytes)
      failUnsupported(usage.origin, "local arrays take more than {} bytes", kMostScratchBytes);
    shader_.scratchBytes = roundUp(usage.address + local.bytes, 4);
  }

  void limitSlots(const Instruction& access) {
    Slot* slots = usages_[localOf(access)].slots;
    if (!slots) return;
    const uint32_t bytes = bytesOf(typeOfAccess(function_, access));
    forEachPlace(function_, access, [&](uint32_t place) {
      const auto most = uint8_t(1U << std::countr_zero(place | bytes | kLargestSlot));
      for (Slot& slot : std::span(slots + place, bytes)) slot.bytes = std::min(slot.bytes, most);
    });
  }

  const Function& function_;
  Shader& shader_;
  Vector<Usage> usages_;
  Vector<Value> accesses_;
  HashMap<uint32_t> tables_;  // Addresses, by a hash of the contents.
};

class Promoter : public Rebuilder {
 public:
  Promoter(const Function& function, Effort effort, Vector<Usage> usages)
      : Rebuilder(function, effort), usages_(usages), choices_(function.arena()) {
    for (uint32_t index = 0; index < usages_.size(); ++index)
      if (usages_[index].slots) cut({usages_[index].slots, function.shader->locals[index].bytes});
  }

 private:
  // What a load gives if its offset has this value, apart from the bits that have been tested.
  struct Choice {
    uint32_t offset;
    Value value;
  };

  void cut(std::span<Slot> slots) {
    for (uint32_t place = 0; place < slots.size(); place += slots[place].bytes) {
      uint32_t bytes = 1U << std::countr_zero(place | kLargestSlot);
      for (uint32_t i = 0; i < bytes; ++i) {
        const uint32_t most = place + i < slots.size() ? slots[place + i].bytes : 1;
        // A byte that needs a finer slot ends this one before it.
        if (most < bytes) bytes = std::max(most, std::bit_floor(i));
      }
      slots[place] = {uint8_t(bytes), builder.declare(typeOfBits(8 * bytes))};
    }
  }

  Value rewrite(Value old, const Instruction& instruction) override {
    if (instruction.space != Space::Local) return Rebuilder::rewrite(old, instruction);
    const auto index = uint32_t(source[source[old].base()].constant());
    const Usage& usage = usages_[index];
    const bool loads = instruction.op == Op::Load;
    switch (usage.home) {
      case Home::Nowhere: return {};
      case Home::Table: return loads ? move(instruction, Space::ConstantData, index) : Value();
      case Home::Scratch: return move(instruction, Space::Scratch, index);
      case Home::Variables: break;
    }
    if (loads) return load(usage.slots, source[old], instruction.offset());
    store(usage.slots, source[old], instruction.offset(), instruction.data());
    return {};
  }

  Value move(const Instruction& access, Space space, uint32_t index) {
    const Address address = {
        .space = space,
        .offset = access.offset(),
        .immediate = access.immediate + usages_[index].address,
        .alignment = std::min(access.alignment(), std::max(source.shader->locals[index].alignment, 4U)),
        .flags = space == Space::ConstantData ? Flags(Flag::ReadOnly) : Flags()};
    return builder.access(access.op, access.type, address, access.data());
  }

  Value read(const Slot* slots, Type type) {
    if (slots->bytes == bytesOf(type)) return builder.read(slots->variable);
    std::array<Value, bytesOf(Type::B512)> parts;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bytesOf(type); i += slots[i].bytes) parts[count++] = builder.read(slots[i].variable);
    return builder.collect({parts.data(), count});
  }

  void write(const Slot* slots, Value data) {
    const uint32_t bytes = bytesOf(builder.typeOf(data));
    for (uint32_t i = 0; i < bytes; i += slots[i].bytes)
      builder.write(slots[i].variable,
                    slots[i].bytes == bytes ? data : builder.extract(typeOfBits(8 * slots[i].bytes), data, i));
  }

  // A tree that tests one bit of the offset at each level needs half the instructions of a chain of comparisons.
  Value load(const Slot* slots, const Instruction& old, Value offset) {
    choices_.clear();
    forEachPlace(source, old,
                 [&](uint32_t place) { choices_.push({place - old.immediate, read(slots + place, old.type)}); });
    for (uint32_t bit = 1; choices_.size() > 1; bit <<= 1) {
      uint32_t kept = 1;
      for (const Choice choice : choices_.slice(1, choices_.size() - 1)) {
        Choice& other = choices_[kept - 1];
        if ((choice.offset ^ other.offset) & -(2 * bit)) {
          choices_[kept++] = choice;
          continue;
        }
        const Value test = builder.emit(Op::Ne, builder.emit(Op::And, offset, builder.word(bit)), builder.word(0));
        other.value = choice.offset & bit ? builder.emit(Op::Select, test, choice.value, other.value)
                                          : builder.emit(Op::Select, test, other.value, choice.value);
      }
      choices_.truncate(kept);
    }
    return choices_.empty() ? builder.undefined(old.type) : choices_[0].value;
  }

  void store(const Slot* slots, const Instruction& old, Value offset, Value data) {
    const bool dynamic = !source.constantOf(old.offset());
    forEachPlace(source, old, [&](uint32_t place) {
      if (!dynamic) return write(slots + place, data);
      const Value here = builder.emit(Op::Eq, offset, builder.word(place - old.immediate));
      write(slots + place, builder.emit(Op::Select, here, data, read(slots + place, builder.typeOf(data))));
    });
  }

  Vector<Usage> usages_;
  Vector<Choice> choices_;
};

}  // namespace

Function promoteLocals(const Function& function, Effort effort, WarningSink& warnings) {
  if (!function.spaces.has(Space::Local)) return function;
  return Promoter(function, effort, Planner(function).plan(effort, warnings)).run();
}

}  // namespace wavecc::opt

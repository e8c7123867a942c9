// Gives each local a home: variables, constant data or scratch memory.
#include <algorithm>
#include <cstring>

#include "ir/rebuilder.h"
#include "opt/memory/local_variables.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kMostIndexedBytes = 256;
// A local stays in variables while it takes no more Selects than this. They replace accesses that each wait on memory.
constexpr uint32_t kFreeSelects = 128;
constexpr uint32_t kSelectsPerAccess = 24;
// A table of constants is worth a load once the average lookup takes more.
constexpr uint32_t kSelectsPerLookup = 4;
constexpr uint32_t kMostTableBytes = 1U << 20;

enum class Home : uint8_t { Nowhere, Variables, Table, Scratch };

struct Usage {
  Home home = Home::Nowhere;
  bool loaded = false;
  bool storesOnlyConstants = true;
  uint32_t accesses = 0;
  uint32_t dynamicAccesses = 0;
  uint64_t selects = 0;
  Origin origin = Origin::Unknown;  // Of the access that best explains a warning.
  uint32_t address = 0;             // In constant data or scratch.
  int16_t* contents = nullptr;      // Of a table. A byte that is never stored is negative.
};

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
      if (usage.home == Home::Scratch) usage.address = placeInScratch(shader_, local, usage.origin);
      if (usage.home == Home::Scratch && effort == Effort::Simplify)
        warnings.warn(usage.origin,
                      "a local array of " + std::to_string(local.bytes) + " bytes lives in scratch memory, as " +
                          (usage.dynamicAccesses ? "it is indexed at run time" : "it is too large for registers"));
    }
    return usages_;
  }

 private:
  void count(const Instruction& access) {
    if (access.op != Op::Load && access.op != Op::Store)
      failUnsupported(access.origin, "an atomic operation on a variable of one invocation");
    Usage& usage = usages_[localOf(function_, access)];
    const bool dynamic = !function_.constantOf(access.offset());
    ++usage.accesses;
    if (usage.dynamicAccesses == 0) usage.origin = access.origin;
    usage.loaded |= access.op == Op::Load;
    if (access.op == Op::Store && (dynamic || function_[access.data()].op != Op::Const))
      usage.storesOnlyConstants &= function_[access.data()].op == Op::Undef;
    if (!dynamic) return;

    ++usage.dynamicAccesses;
    if (shader_.locals[localOf(function_, access)].bytes > kMostIndexedBytes) return;
    // A store needs a comparison too.
    const Places places(function_, access);
    const uint32_t selects = divideRoundingUp(places.bytes(), 4) + (access.op == Op::Store);
    places.forEach([&](uint32_t) { usage.selects += selects; });
  }

  // If all stores agree on each byte then their order cannot matter: a load that comes too early may see anything.
  void fillTable(const Instruction& store) {
    Usage& usage = usages_[localOf(function_, store)];
    const uint32_t bytes = shader_.locals[localOf(function_, store)].bytes;
    const Instruction& data = function_[store.data()];
    if (!usage.storesOnlyConstants || !usage.dynamicAccesses || bytes > kMostTableBytes || data.op != Op::Const) return;
    if (!usage.contents) usage.contents = Vector<int16_t>(function_.arena(), bytes, -1).data();
    Places(function_, store).forEach([&](uint32_t place) {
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

  const Function& function_;
  Shader& shader_;
  Vector<Usage> usages_;
  Vector<Value> accesses_;
  HashMap<uint32_t> tables_;  // Addresses, by a hash of the contents.
};

Vector<bool> inVariables(Arena& arena, std::span<const Usage> usages) {
  Vector<bool> chosen(arena);
  for (const Usage& usage : usages) chosen.push(usage.home == Home::Variables);
  return chosen;
}

class Promoter : public Rebuilder {
 public:
  Promoter(const Function& function, Effort effort, const Vector<Usage>& usages)
      : Rebuilder(function, effort),
        usages_(usages),
        variables_(function, builder, inVariables(function.arena(), usages)) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    if (instruction.space != Space::Local) return Rebuilder::rewrite(old, instruction);
    const uint32_t index = localOf(source, source[old]);
    switch (usages_[index].home) {
      case Home::Variables: return variables_.perform(source[old], instruction);
      case Home::Table: return instruction.op == Op::Load ? move(instruction, Space::ConstantData, index) : Value();
      case Home::Scratch: return move(instruction, Space::Scratch, index);
      default: return {};
    }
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

  Vector<Usage> usages_;
  LocalVariables variables_;
};

}  // namespace

Function promoteLocals(const Function& function, Effort effort, WarningSink& warnings) {
  if (!function.spaces.has(Space::Local)) return function;
  return Promoter(function, effort, Planner(function).plan(effort, warnings)).run();
}

}  // namespace wavecc::opt

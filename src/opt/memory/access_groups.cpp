#include "opt/memory/access_groups.h"

#include <algorithm>
#include <tuple>

#include "ir/image.h"
#include "support/hash_map.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Each access to a stream looks through its remembered stores.
constexpr uint32_t kMostStores = 64;

Flags flagsOf(const Instruction& access) { return access.flags - Flag::NoWrap; }

bool sameStream(const Instruction& a, const Instruction& b) {
  return a.base() == b.base() && a.offset() == b.offset() && a.space == b.space && flagsOf(a) == flagsOf(b);
}

// Addresses wrap, so these work modulo 2^32.
uint32_t distance(const Access& from, const Access& to) { return uint32_t(to.start) - uint32_t(from.start); }
bool overlap(const Access& a, const Access& b) { return distance(a, b) < a.bytes || distance(b, a) < b.bytes; }
bool covers(const Access& whole, const Access& part) {
  return part.bytes <= whole.bytes && distance(whole, part) <= whole.bytes - part.bytes;
}

class Grouper {
 public:
  explicit Grouper(const Function& function)
      : function_(function),
        groups_{Vector<Access>(function.arena()), Vector<Redundancy>(function.arena()), Value(function.size())},
        device_(function.arena()),
        shared_(function.arena()),
        scratch_(function.arena()),
        loadGroups_(function.arena()),
        loads_(function.arena()) {}

  AccessGroups run(bool imageWritesWait) {
    for (const Value value : function_.values()) {
      const Op op = function_[value].op;
      if (has(op, Trait::Memory)) {
        visit(value);
      } else if (isImageAccess(op) && !usesSampler(op) && !function_[value].flags.has(Flag::ReadOnly)) {
        // An image or a texel buffer may share its memory with any buffer.
        device_.fence = value;
        if (op != Op::ImageLoad) noteChange(value, imageWritesWait || isKernel_);
      } else if (op == Op::KeepLanes) {
        device_.storeGroup = Value();
        lastLanesEnded_ = value;
      } else if (op == Op::Barrier || has(op, Trait::Structure)) {
        const bool onlyNarrows = op == Op::If || op == Op::Block || op == Op::Exit;
        for (Memory* memory : {&device_, &shared_, &scratch_}) {
          memory->storeGroup = Value();
          if (!onlyNarrows) memory->fence = value;
        }
        if (op != Op::Barrier) lastBranch_ = value;
        if (op == Op::Loop && outerLoop_.end <= value) outerLoop_ = function_.scopes[function_[value].scope()];
        if (op == Op::Barrier) noteBarrier(value);
      }
    }
    // Past a barrier, loads may see what other invocations write further on.
    if (isKernel_ || groups_.firstChange.index() < function_.size())
      groups_.firstChange = std::min(groups_.firstChange, firstBarrier_);
    const auto dropped = std::ranges::remove(groups_.members, Value(), &Access::group);
    groups_.members.truncate(groups_.members.size() - uint32_t(dropped.size()));
    std::ranges::sort(groups_.members, [](const Access& a, const Access& b) {
      return std::tie(a.group, a.start, b.bytes, a.position) < std::tie(b.group, b.start, a.bytes, b.position);
    });
    return groups_;
  }

 private:
  // Spaces that may hold the same bytes.
  struct Memory {
    explicit Memory(Arena& arena) : stores(arena) {}

    Value fence{0};           // Nothing moves across it.
    Value lastStore{0};       // Only accesses of its own stream move across it.
    Vector<uint32_t> stores;  // Members: those of the stream of `lastStore` since the fence, oldest first.
    Value storeGroup;         // That the next store of that stream may join.
  };

  Value earliestRunOf(Value position) const { return outerLoop_.contains(position) ? outerLoop_.begin : position; }

  // Loads before a write may use the scalar unit only if the back end makes the write wait for them.
  void noteChange(Value position, bool waits) {
    groups_.firstChange = std::min(groups_.firstChange, waits ? earliestRunOf(position) : Value(0));
  }

  // Acquiring from the whole device shows the writes of other shaders, even to one that writes nothing itself.
  void noteBarrier(Value position) {
    firstBarrier_ = std::min(firstBarrier_, earliestRunOf(position));
    const Barrier barrier = function_[position].barrier();
    if (barrier.memory == Reach::Device && barrier.ordering.has(Barrier::Ordering::Acquire)) noteChange(position, true);
  }

  Memory& memoryOf(Space space) {
    return space == Space::Shared ? shared_ : space == Space::Scratch ? scratch_ : device_;
  }

  void visit(Value position) {
    const Instruction& instruction = function_[position];
    Memory& memory = memoryOf(instruction.space);
    const bool loads = instruction.op == Op::Load;
    if (!loads && &memory == &device_) noteChange(position, isKernel_);
    // A coherent load must reach memory each time. Coherent stores can be joined like any others.
    const bool isOrdered = instruction.flags.has(Flag::Volatile) || (loads && instruction.flags.has(Flag::Coherent));
    if ((!loads && instruction.op != Op::Store) || isOrdered) {
      memory.fence = position;
      return;
    }

    const Type type = loads ? instruction.type : function_[instruction.data()].type;
    if (mustStayApart(instruction, type)) {
      if (!instruction.flags.has(Flag::ReadOnly)) memory.fence = position;
      return;
    }
    const Access access = {.start = int32_t(instruction.immediate), .bytes = bytesOf(type), .position = position};
    if (instruction.flags.has(Flag::ReadOnly)) return addLoad(access, Value(0));

    const bool continues = memory.fence < memory.lastStore && sameStream(instruction, function_[memory.lastStore]);
    if (!loads) return store(memory, access, continues);
    if (continues && loadAfterStores(memory, access)) return;
    memory.storeGroup = Value();
    const Value fence = std::max(memory.fence, memory.lastStore);
    if (!repeatsLoad(position, fence)) addLoad(access, fence);
  }

  // The hardware checks each dword of an access against the buffer's size, without wrapping its address. So only
  // whole dwords whose addresses do not wrap keep their own bounds when they are joined.
  bool mustStayApart(const Instruction& access, Type type) const {
    if (!function_.shader->robustBuffers || access.space != Space::Buffer) return false;
    return type < Type::B32 || access.alignment() < 4 || (access.immediate && !access.flags.has(Flag::NoWrap)) ||
           int32_t(access.immediate) < 0;
  }

  static uint64_t keyOfStream(const Instruction& access) {
    const uint64_t kind = uint64_t{flagsOf(access).bits()} << 4 | unsigned(access.space);
    return access.constant() ^ kind << 52;
  }

  // Whether the same load stands between `fence` and the last branch.
  bool repeatsLoad(Value position, Value fence) {
    if (function_.scopes.empty()) return false;
    const Instruction& load = function_[position];
    Value& earlier = loads_[mixBits(keyOfStream(load) + mixBits(load.immediate)) >> 1];
    const bool repeats = earlier && fence < earlier && earlier < lastBranch_ && sameStream(load, function_[earlier]) &&
                         load.immediate == function_[earlier].immediate && load.type == function_[earlier].type;
    if (repeats) {
      groups_.redundancies.push({position, earlier});
    } else {
      earlier = position;
    }
    return repeats;
  }

  // The driver's tables are mapped whole. They lie at an argument, or in the address window, whose top is a constant.
  bool mayFault(const Instruction& load) const {
    const Instruction& base = function_[load.base()];
    return load.space == Space::Global && base.op != Op::Argument &&
           !(base.op == Op::Collect && function_.constantOf(function_.operands(base).back()));
  }

  void addLoad(Access load, Value fence) {
    const Instruction& instruction = function_[load.position];
    if (mayFault(instruction)) fence = std::max(fence, lastLanesEnded_);
    Value& group = loadGroups_[keyOfStream(instruction) & INT64_MAX];
    if (!group || group < std::max(fence, lastBranch_) || !sameStream(instruction, function_[group]))
      group = load.position;
    load.group = group;
    groups_.members.push(load);
  }

  // Gives false if the load has to wait for the stores.
  bool loadAfterStores(Memory& memory, const Access& load) {
    for (uint32_t i = memory.stores.size(); i-- > 0;) {
      const Access& store = groups_.members[memory.stores[i]];
      if (!overlap(store, load)) continue;
      // A store that is out of bounds is dropped, so it does not tell what the load gives.
      const bool mayBeDropped = function_.shader->robustBuffers && function_[load.position].space == Space::Buffer;
      if (mayBeDropped || !covers(store, load) || distance(store, load) % std::min(load.bytes, 4U)) {
        memory.fence = memory.lastStore;
        return false;
      }
      groups_.redundancies.push({load.position, store.position});
      return true;
    }
    addLoad(load, memory.fence);
    return true;
  }

  void store(Memory& memory, Access store, bool continues) {
    if (!continues || memory.stores.size() == kMostStores) {
      memory.fence = std::max(memory.fence, memory.lastStore);
      memory.stores.clear();
      memory.storeGroup = Value();
    }
    for (const uint32_t index : memory.stores) {
      Access& earlier = groups_.members[index];
      if (!memory.storeGroup || earlier.group != memory.storeGroup || !overlap(earlier, store)) continue;
      if (covers(store, earlier)) {
        earlier.group = Value();
        groups_.redundancies.push({earlier.position, store.position});
      } else {
        memory.storeGroup = Value();
      }
    }
    if (!memory.storeGroup) memory.storeGroup = store.position;
    store.group = memory.storeGroup;
    memory.lastStore = store.position;
    memory.stores.push(groups_.members.size());
    groups_.members.push(store);
  }

  const Function& function_;
  AccessGroups groups_;
  Memory device_, shared_, scratch_;
  HashMap<Value> loadGroups_;  // The latest of each stream.
  HashMap<Value> loads_;       // The latest of each stream and immediate, of memory that may change.
  Value lastBranch_{0};
  Value lastLanesEnded_{0};
  Value firstBarrier_{function_.size()};
  Scope outerLoop_{.begin = Value(0), .end = Value(0)};  // The latest that lies in no other.
  bool isKernel_ = function_.shader->stage == Stage::Kernel;
};

}  // namespace

AccessGroups groupAccesses(const Function& function, bool imageWritesWait) {
  return Grouper(function).run(imageWritesWait);
}

}  // namespace wavecc::opt

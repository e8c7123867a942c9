// What keeps memory in order: the cache bits of accesses, and barriers.
#include "backend/select/selection.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Flag;
using target::Feature;

namespace {

constexpr int32_t kWorkgroupBarrier = -1;

void setScope(Instruction& access, ir::Flags flags) {
  const bool isAtomic = access.has(isa::Trait::Atomic);
  if (isAtomic || flags.hasAny({Flag::Coherent, Flag::Volatile})) access.modifiers.scope = isa::Scope::Device;
  // The hint's first bit makes an atomic return the old value, so its bit for streaming is the second.
  access.modifiers.glc = isAtomic ? access.resultCount > 0 : flags.has(Flag::NonTemporal);
  access.modifiers.slc = isAtomic && flags.has(Flag::NonTemporal);
}

// In an atomic, GLC asks for the old value. Stores write through the near caches, but GCN keeps the line without GLC.
void setCacheBits(const target::Chip& chip, Instruction& access, ir::Flags flags) {
  const bool isCoherent = flags.hasAny({Flag::Coherent, Flag::Volatile});
  const bool isLoad = access.has(isa::Trait::Load);
  access.modifiers.glc = access.has(isa::Trait::Atomic) ? access.resultCount > 0
                                                        : isCoherent && (isLoad || !chip.has(Feature::StoreCounter));
  access.modifiers.dlc = isCoherent && isLoad && chip.has(Feature::ShaderArrayCache);
  access.modifiers.slc = flags.has(Flag::NonTemporal);
}

void meet(Selection& selection) {
  if (!selection.function.chip.has(Feature::SplitBarriers)) {
    selection.append(s_barrier, {}, {});
    return;
  }
  selection.scalar(s_barrier_signal, {constant(uint32_t(kWorkgroupBarrier))});
  selection.append(s_barrier_wait, {}, {}, isa::Modifiers{.immediate = uint16_t(kWorkgroupBarrier)});
}

// A shader's workgroup runs on one compute unit, whose waves share the first cache. A kernel's may span two.
void invalidateCaches(Selection& selection, bool reachesDevice) {
  const target::Chip& chip = selection.function.chip;
  const bool spansUnits = selection.ir.shader->stage == ir::Stage::Kernel && chip.has(Feature::WorkgroupProcessors);
  if (!reachesDevice && !spansUnits) return;
  if (chip.has(Feature::ScopedCaches)) {
    selection.append(global_inv, {}, {},
                     isa::Modifiers{.scope = reachesDevice ? isa::Scope::Device : isa::Scope::ShaderEngine});
  } else if (isa::hasOpcode(chip, buffer_wbinvl1)) {
    selection.append(buffer_wbinvl1, {}, {});
  } else {
    if (reachesDevice) selection.append(buffer_gl1_inv, {}, {});
    selection.append(buffer_gl0_inv, {}, {});
  }
}

}  // namespace

bool readsBeforeWriting(const Selection& selection) { return selection.ir.shader->stage == ir::Stage::Kernel; }

void describeAccess(const target::Chip& chip, Instruction& access, ir::Flags flags, Memory memory) {
  if (isa::isVectorMemory(isa::info(access.opcode).encoding)) {
    if (chip.has(Feature::ScopedCaches)) {
      setScope(access, flags);
    } else {
      setCacheBits(chip, access, flags);
    }
  }
  access.memory = flags.has(Flag::Volatile) || access.has(isa::Trait::Atomic) ? Memory::Ordered
                  : flags.has(Flag::ReadOnly)                                 ? Memory::ReadOnly
                                                                              : memory;
}

void selectBarrier(Selection& selection, ir::Barrier barrier) {
  using enum ir::Barrier::Ordering;
  const bool isOneWave = selection.ir.shader->workgroupLanes() <= selection.function.waveSize;
  const ir::Reach beyondWave = isOneWave ? ir::Reach::Device : ir::Reach::Workgroup;
  const bool meets = barrier.execution >= ir::Reach::Workgroup && !isOneWave;
  const bool ordersShared = barrier.ordering.has(SharedMemory) && barrier.memory >= ir::Reach::Workgroup && !isOneWave;
  const bool ordersDevice = barrier.ordering.has(DeviceMemory) && barrier.memory >= beyondWave;

  Queues queues;
  if (ordersShared || meets) queues |= Queue::Lds;
  if (ordersDevice) queues |= {Queue::VectorLoad, Queue::Sample, Queue::VectorStore, Queue::Scalar};
  selection.append(Kind::Fence, {}, {}).waitsFor = queues;
  if (meets) meet(selection);
  if (ordersDevice && barrier.ordering.has(Acquire)) invalidateCaches(selection, barrier.memory == ir::Reach::Device);
}

}  // namespace wavecc::backend

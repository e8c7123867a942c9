#include "analysis/queues.h"

#include "isa/image.h"

namespace wavecc::analysis {
namespace {

using isa::Counter;
using isa::Encoding;
using isa::Instruction;
using isa::Opcode;
using target::Feature;

// Without Feature::SplitCounters, and with it.
constexpr Counter kCounters[][2] = {
    /* Vector */ {Counter::Vm, Counter::Vm},
    /* Sample */ {Counter::Vm, Counter::Sample},
    /* VectorStore */ {Counter::Vs, Counter::Vs},
    /* Lds */ {Counter::Lgkm, Counter::Lgkm},
    /* Gds */ {Counter::Lgkm, Counter::Lgkm},
    /* Message */ {Counter::Lgkm, Counter::Km},
    /* ScalarLoad */ {Counter::Lgkm, Counter::Km},
    /* Parameter */ {Counter::Exp, Counter::Exp},
};
constexpr const char* kCounterNames[isa::kCounterCount][2] = {
    {"vmcnt", "loadcnt"},  {"expcnt", "expcnt"}, {"lgkmcnt", "dscnt"},
    {"vscnt", "storecnt"}, {"", "samplecnt"},    {"", "kmcnt"},
};

// Where flat is the only way to global memory, code does not show the few accesses that reach LDS.
bool mayReachLds(const target::Chip& chip, const Instruction& instruction) {
  return instruction.encoding == Encoding::Flat && chip.has(Feature::SegmentAddressing);
}

Queue vectorQueueOf(const target::Chip& chip, const Instruction& instruction) {
  if (isa::usesSampler(instruction) && chip.has(Feature::SplitCounters)) return Queue::Sample;
  const bool isStore = instruction.results[0] == isa::Operand::None && instruction.opcode != Opcode::global_inv;
  return isStore && chip.has(Feature::StoreCounter) ? Queue::VectorStore : Queue::Vector;
}

}  // namespace

Queues queuesOf(const target::Chip& chip, const Instruction& instruction) {
  if (instruction.encoding == Encoding::Smem) return Queue::ScalarLoad;
  if (instruction.encoding == Encoding::LdsDirect) return Queue::Parameter;
  if (instruction.encoding == Encoding::Ds) return instruction.modifiers.gds ? Queue::Gds : Queue::Lds;
  if (instruction.opcode == Opcode::s_sendmsg_rtn_b32 || instruction.opcode == Opcode::s_sendmsg_rtn_b64)
    return Queue::Message;
  const bool isUncountedCacheControl = isBuffer(instruction.encoding) && info(instruction.opcode).sourceCount == 0;
  if (!isVectorMemory(instruction.encoding) || isUncountedCacheControl) return {};
  const Queue queue = vectorQueueOf(chip, instruction);
  return mayReachLds(chip, instruction) ? Queues{queue, Queue::Lds} : queue;
}

bool keepsItsPlace(const target::Chip& chip, const Instruction& instruction) {
  if (instruction.encoding == Encoding::Smem) return false;
  return !mayReachLds(chip, instruction) || isa::familyOf(chip) >= isa::Family::Gfx10;
}

Counter counterOf(const target::Chip& chip, Queue queue) {
  return kCounters[unsigned(queue)][chip.has(Feature::SplitCounters)];
}

const char* nameOf(const target::Chip& chip, Counter counter) {
  return kCounterNames[unsigned(counter)][chip.has(Feature::SplitCounters)];
}

}  // namespace wavecc::analysis

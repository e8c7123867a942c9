// The queues that memory operations wait in, and the counter that each chip has for them.
//
// Operations of one queue finish in order. So a wait for "at most n unfinished" proves one finished once n younger
// operations of its queue are behind it, whatever else shares the counter.
#pragma once

#include "isa/waitcnt.h"

namespace wavecc::analysis {

enum class Queue : uint8_t { Vector, Sample, VectorStore, Lds, Gds, Message, ScalarLoad, Parameter };

using Queues = EnumSet<Queue, uint8_t>;

constexpr Queue kQueues[] = {Queue::Vector, Queue::Sample,  Queue::VectorStore, Queue::Lds,
                             Queue::Gds,    Queue::Message, Queue::ScalarLoad,  Queue::Parameter};

// Samples and stores are in Queue::Vector unless the chip counts them apart.
Queues queuesOf(const target::Chip& chip, const isa::Instruction& instruction);

// If not, it may pass others or be passed, and only a wait for zero proves it finished.
bool keepsItsPlace(const target::Chip& chip, const isa::Instruction& instruction);

isa::Counter counterOf(const target::Chip& chip, Queue queue);

// As the chip's assembler spells it.
const char* nameOf(const target::Chip& chip, isa::Counter counter);

}  // namespace wavecc::analysis

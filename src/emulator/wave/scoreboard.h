// The loads that a wave has in flight.
//
// The emulator moves data at once, so a missing wait would go unseen. Instead each operation stays on the scoreboard
// until a wait proves it finished. A counter at N proves that only for an operation with N later ones that must finish
// after it: so each ordered kind has a queue, and a wait leaves the last N of each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "isa/accesses.h"
#include "isa/waitcnt.h"

namespace wavecc::emulator {

// SGPRs and VGPRs, by their operand numbers.
class RegisterSet {
 public:
  void add(isa::RegisterRange range) {
    for (unsigned i = unsigned(range.first); i < unsigned(range.end()); ++i) words_[i / 64] |= uint64_t{1} << i % 64;
  }
  bool overlaps(const RegisterSet& other) const {
    uint64_t common = 0;
    for (unsigned i = 0; i < words_.size(); ++i) common |= words_[i] & other.words_[i];
    return common != 0;
  }

 private:
  std::array<uint64_t, 8> words_{};
};

enum class Queue : uint8_t {
  VectorMemory,  // In order, on vmcnt. Without Feature::StoreCounter, stores are here too.
  Sampler,       // In order, on samplecnt. Only with Feature::SplitCounters.
  Lds,           // In order, on lgkmcnt.
  Unordered,     // Scalar loads, which only lgkmcnt(0) covers, or gfx12's kmcnt(0).
  GlobalShare,   // In order, on lgkmcnt.
  Export,        // In order, on expcnt. Loads of parameters are here too.
  Count,
};

struct InFlight {
  isa::RegisterRange result = {isa::Operand::Sgpr0, 0};
  uint64_t lanes = ~uint64_t{0};  // Those of the result that are unsafe.
  int64_t offset = 0;             // Of the instruction.
  bool writesLds = false;
  bool usesSampler = false;
  // What an export has yet to read, or with Erratum::LateStoreData a store.
  std::array<isa::Operand, 4> sources = {isa::Operand::None, isa::Operand::None, isa::Operand::None,
                                         isa::Operand::None};
};

class Scoreboard {
 public:
  void reset(const target::Chip& chip);
  void issue(Queue queue, const InFlight& operation);
  void wait(isa::Wait wait);
  void waitForExports(uint32_t count) { keepLast(Queue::Export, count); }

  bool mayConflict(const RegisterSet& touched) const { return busy_ && results_.overlaps(touched); }

  // Faults if the instruction touches, in `lanes`, a result that is still in flight.
  void check(const isa::Instruction& instruction, uint32_t waveSize, uint64_t lanes) const;

  // Faults if another wave might not yet see what this one wrote to LDS.
  void checkBarrier() const;

  // Stores guard no register, but the next stage may not run before those to a ring have finished.
  void issueAttributeStore(int64_t offset) { attributeStore_ = offset; }
  void checkAttributeStores() const;

 private:
  void keepLast(Queue queue, size_t count);
  void releaseStoreData(size_t kept);
  void watch(const InFlight& operation);
  void watchAnew();
  bool finishesAfter(const isa::Instruction& instruction, const InFlight& load, Queue queue) const;
  std::string_view counterName(isa::Counter counter) const;
  isa::Counter storeCounter() const;
  isa::Counter counterOf(Queue queue) const;

  const target::Chip* chip_ = nullptr;
  bool busy_ = false;
  RegisterSet results_;
  std::array<std::vector<InFlight>, size_t(Queue::Count)> queues_;
  std::optional<int64_t> attributeStore_;
};

}  // namespace wavecc::emulator

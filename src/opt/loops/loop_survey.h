// Decides which loops unroll. It sizes them innermost first, so that a loop's size counts the copies of those inside.
#pragma once

#include "opt/loops/local_bounds.h"
#include "opt/loops/repetition.h"

namespace wavecc::opt {

class LoopSurvey : Surroundings, InnerLoops {
 public:
  // Instructions that unrolling may add to a whole function.
  static constexpr uint32_t kMostGrowth = 262'144;

  explicit LoopSurvey(const ir::Function& function);

  bool findsWork() const { return findsWork_; }

  // Set if the loop unrolls whatever becomes of the loops round it.
  const std::optional<TripCount>& fixedCount(ir::ScopeId loop) const final { return facts_[loop].count; }

  // Set if the loop unrolls in these surroundings.
  std::optional<TripCount> choose(ir::ScopeId loop, const Surroundings& surroundings);

  // For a loop that does not unroll.
  const Repetition& repetition(ir::ScopeId loop) const { return facts_[loop].repetition; }

  uint64_t unrolledSize(ir::ScopeId loop, const TripCount& count) const;

  // For each local: whether unrolling should leave it only constant offsets, all for accesses of one width.
  Vector<bool> findFixedLocals() const;

 private:
  struct LoopFacts {
    bool indexesLocal = false;
    bool samples = false;
    bool followsCounters = false;  // An exit depends only on counters, so unrolling the loops round it may decide it.
    bool holdsLoop = false;        // One that stays.
    uint32_t growth = 0;           // Of the body, once its inner loops are unrolled.
    std::optional<TripCount> count;
    Repetition repetition;
  };
  struct LocalUse {
    uint32_t widths = 0;  // The sizes of its accesses, as a set of bits.
    uint32_t leastAlignment = UINT32_MAX;
    bool unforeseen = false;  // Some offset depends on more than constants and the counters of loops.
  };
  // A counter of the loop is part of an offset into the local.
  struct Index {
    uint32_t local;
    ir::ScopeId loop;
  };

  Range rangeOf(ir::Value value) const override;
  void followCounters();
  void size(ir::ScopeId id);

  const ir::Function& function_;
  TripCounter counter_;
  IdVector<ir::ScopeId, LoopFacts> facts_;
  Vector<LocalUse> localUses_;
  Vector<Index> indices_;
  uint32_t growth_ = 0;
  bool findsWork_ = false;
};

}  // namespace wavecc::opt

// What the analyses find in a subject, in the terms that every form of the report uses: the rows of its listing.
#pragma once

#include "analysis/cycles.h"
#include "analysis/liveness/liveness.h"
#include "analysis/occupancy.h"
#include "analysis/statistics.h"
#include "report/subject.h"

namespace wavecc::report {

constexpr uint32_t kNone = analysis::Block::kNone;

enum class Mark : uint8_t { None, PartsLanes, DivergentBranch, Scratch, ScalarSpill };

// Empty for Mark::None.
const char* nameOf(Mark mark);

// An instruction that a wave can reach, or a dual-issue pair.
struct Row {
  uint32_t byteOffset;
  std::string label;  // Of a branch's target.
  std::string text;
  SourceLine source;
  uint64_t cycles = 0;
  Mark mark = Mark::None;
};

// A basic block.
struct Node {
  std::string name;
  uint32_t first;  // Rows.
  uint32_t end;
  uint32_t fallThrough;  // Nodes, or kNone.
  uint32_t target;
  uint32_t runs;
};

// The registers that hold the values of one source line.
struct Holder {
  bool isLaunch;  // No instruction made them.
  SourceLine source;
  analysis::RegisterSet registers;
};

struct Study {
  // Throws an Error if a wave can reach no instruction.
  Study(Subject given, const Sources& allSources);

  // "gfx1030 wave64 native".
  std::string target() const;
  // With the names of the pipeline and the subject, and fit for a terminal.
  std::string title() const;

  const analysis::Liveness& liveness(analysis::Bank bank) const {
    return bank == analysis::Bank::Vector ? vgprs : sgprs;
  }
  uint64_t sgprsInUse() const { return subject.sgprs.value_or(counts.sgprs); }
  // The most that it may use to get more waves. None unless VGPRs hold it back.
  std::optional<uint32_t> vgprGoal() const;
  // The largest first.
  std::vector<Holder> holdersAtPeak(analysis::Bank bank) const;

  Subject subject;
  const Sources* sources;
  std::vector<Row> rows;
  std::vector<Node> nodes;
  analysis::Liveness vgprs;  // In these two, instructions are rows.
  analysis::Liveness sgprs;
  analysis::Statistics counts;
  analysis::CycleEstimate cycles;
  analysis::Occupancy occupancy;
};

}  // namespace wavecc::report

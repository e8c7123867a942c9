#include "report/study.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/frequencies.h"
#include "isa/text/disassemble.h"
#include "support/diagnostic.h"
#include "support/trim.h"

namespace wavecc::report {
namespace {

using analysis::Bank;
using analysis::Liveness;

// The disassembler's text, which can be looked up by offset.
class Assembly final : isa::Annotator {
 public:
  explicit Assembly(const Subject& subject)
      : starts_(subject.words.size()),
        text_(isa::disassemble(*subject.chip, subject.resources.waveSize, subject.words, {.annotator = this})) {}

  std::string instructionAt(uint32_t byteOffset) const {
    const size_t start = starts_[byteOffset / 4];
    return std::string(trimmed(std::string_view(text_).substr(start, text_.find('\n', start) - start)));
  }

  std::string labelAt(uint32_t byteOffset) const {
    std::string_view before = std::string_view(text_).substr(0, starts_[byteOffset / 4]);
    if (!before.ends_with(":\n")) return {};
    before.remove_suffix(2);
    return std::string(before.substr(before.rfind('\n') + 1));
  }

 private:
  void annotate(uint32_t byteOffset, std::string& text) override { starts_[byteOffset / 4] = text.size(); }

  std::vector<size_t> starts_;
  std::string text_;
};

class Examiner {
 public:
  explicit Examiner(Study& study)
      : study_(study), program_(*study.subject.chip, study.subject.resources.waveSize, study.subject.words) {}

  void run() {
    study_.counts = statisticsOf(program_);
    if (study_.counts.instructions == 0)
      failInvalid(Origin::Unknown, "the code does not start with an instruction of {}", program_.chip().name);
    study_.cycles = estimateCycles(program_);
    addRows();
    addNodes();
    const std::vector<analysis::Stretch> lanes = lanePaths(program_);
    study_.vgprs = inRows(livenessOf(program_, Bank::Vector, lanes, study_.subject.launchedVgprs));
    study_.sgprs = inRows(livenessOf(program_, Bank::Scalar, wavePaths(program_)));
    for (const analysis::Stretch& stretch : lanes)
      if (stretch.partsLanes) mark(stretch.end - 1, Mark::PartsLanes);
    markSpills();
  }

 private:
  bool isReachable(uint32_t instruction) const { return program_.blocks()[program_.blockOf(instruction)].isReachable; }
  bool startsRow(uint32_t instruction) const { return rowsBefore_[instruction + 1] != rowsBefore_[instruction]; }
  uint32_t rowOf(uint32_t instruction) const { return rowsBefore_[instruction + 1] - 1; }
  void mark(uint32_t instruction, Mark mark) { study_.rows[rowOf(instruction)].mark = mark; }

  SourceLine sourceAt(uint32_t byteOffset) const {
    const std::vector<CodeOrigin>& origins = study_.subject.origins;
    const auto after = std::ranges::upper_bound(origins, byteOffset, {}, &CodeOrigin::byteOffset);
    return after == origins.begin() ? SourceLine() : after[-1].line;
  }

  void addRows() {
    const Assembly assembly(study_.subject);
    std::vector<Row>& rows = study_.rows;
    rowsBefore_.push_back(0);
    for (uint32_t i = 0; i < program_.instructions().size(); ++i) {
      const uint32_t offset = program_.byteOffset(i);
      if (isReachable(i) && program_.instructions()[i].dual != isa::DualSlot::Y)
        rows.push_back({offset, assembly.labelAt(offset), assembly.instructionAt(offset), sourceAt(offset)});
      if (isReachable(i)) rows.back().cycles += study_.cycles.byInstruction[i];
      rowsBefore_.push_back(uint32_t(rows.size()));
    }
  }

  void addNodes() {
    const std::span<const analysis::Block> blocks = program_.blocks();
    const std::vector<analysis::Frequency> frequencies = frequenciesOf(program_);
    std::vector<uint32_t> nodesBefore = {0};
    for (const analysis::Block& block : blocks) nodesBefore.push_back(nodesBefore.back() + block.isReachable);
    const auto nodeOf = [&](uint32_t block) { return block == kNone ? kNone : nodesBefore[block]; };
    for (uint32_t index = 0; index < blocks.size(); ++index) {
      const analysis::Block& block = blocks[index];
      if (!block.isReachable) continue;
      const Row& first = study_.rows[rowOf(block.first)];
      study_.nodes.push_back({first.label.empty() ? fmt::format("{:06x}", first.byteOffset) : first.label,
                              rowsBefore_[block.first], rowsBefore_[block.end], nodeOf(block.fallThrough),
                              nodeOf(block.target), frequencies[index].runs});
      if (branchesOnLanes(program_, block)) mark(block.end - 1, Mark::DivergentBranch);
    }
  }

  Liveness inRows(const Liveness& liveness) const {
    Liveness result{.peak = liveness.peak, .peakInstruction = rowOf(liveness.peakInstruction)};
    for (uint32_t i = 0; i < liveness.byInstruction.size(); ++i)
      if (startsRow(i)) result.byInstruction.push_back(liveness.byInstruction[i]);
    for (const auto [number, first, end, writer] : liveness.ranges)
      result.ranges.push_back({number, rowsBefore_[first], rowsBefore_[end], writer == kNone ? kNone : rowOf(writer)});
    return result;
  }

  // Subgroup operations move values between lanes too, so those count only where SGPRs are known to spill.
  void markSpills() {
    const bool spillsSgprs = study_.subject.spilledSgprs.value_or(0) != 0;
    std::bitset<512> holdsSgprs;
    for (uint32_t i = 0; i < program_.instructions().size(); ++i) {
      const isa::Instruction& instruction = program_.instructions()[i];
      if (!isReachable(i)) continue;
      if (instruction.encoding == isa::Encoding::Scratch) mark(i, Mark::Scratch);
      const bool saves = spillsSgprs && instruction.opcode == isa::Opcode::v_writelane_b32;
      if (saves) holdsSgprs.set(unsigned(instruction.results[0]));
      if (saves || (instruction.opcode == isa::Opcode::v_readlane_b32 && holdsSgprs[unsigned(instruction.sources[0])]))
        mark(i, Mark::ScalarSpill);
    }
  }

  Study& study_;
  analysis::Program program_;
  std::vector<uint32_t> rowsBefore_;  // For each instruction, and the end.
};

}  // namespace

const char* nameOf(Mark mark) {
  constexpr const char* kNames[] = {"", "lanes part", "divergent", "scratch", "SGPR spill"};
  return kNames[unsigned(mark)];
}

Study::Study(Subject given, const Sources& allSources) : subject(std::move(given)), sources(&allSources) {
  Examiner(*this).run();
  occupancy = analysis::occupancyOf(*subject.chip, subject.resources);
}

std::string Study::target() const {
  return fmt::format("{} wave{}{}{}", subject.chip->name, subject.resources.waveSize,
                     subject.backEnd.empty() ? "" : " ", subject.backEnd);
}

std::string Study::title() const {
  return printable(fmt::format("{}: {}, {}", subject.pipeline, subject.name, target()));
}

std::optional<uint32_t> Study::vgprGoal() const {
  if (!occupancy.isLimitedByVgprs) return std::nullopt;
  const uint32_t shared = subject.resources.vgprs - subject.vgprs;
  uint32_t goal = occupancy.room.vgprs;
  while (goal && allocatedVgprs(*subject.chip, subject.resources.waveSize, goal) + shared > occupancy.room.vgprs)
    --goal;
  return goal;
}

std::vector<Holder> Study::holdersAtPeak(Bank bank) const {
  const uint32_t peak = liveness(bank).peakInstruction;
  std::map<std::pair<bool, SourceLine>, analysis::RegisterSet> bySource;
  for (const analysis::LiveRange& range : liveness(bank).ranges) {
    if (peak < range.first || peak >= range.end) continue;
    const bool isLaunch = range.writer == analysis::LiveRange::kLaunch;
    bySource[{isLaunch, isLaunch ? SourceLine() : rows[range.writer].source}].set(range.number);
  }
  std::vector<Holder> holders;
  holders.reserve(bySource.size());
  for (const auto& [key, registers] : bySource) holders.push_back({key.first, key.second, registers});
  std::ranges::sort(holders, {}, [](const Holder& holder) {
    return std::tuple(-int(holder.registers.count()), holder.isLaunch, holder.source);
  });
  return holders;
}

}  // namespace wavecc::report

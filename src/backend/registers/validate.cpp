// Proves an allocation by abstract interpretation, as regalloc2's checker does: it finds which register each place
// holds on every path, and requires that of each read. It uses neither liveness nor the allocator's bookkeeping.
#include <vector>

#include "backend/registers/allocate.h"

namespace wavecc::backend {
namespace {

// For each place of a bank, the register that it holds, or none if paths disagree. Empty where no path comes.
using Holders = std::vector<Register>;
using State = std::array<Holders, kBankCount>;

// Gives whether `into` changed.
bool meet(Holders& into, const Holders& other) {
  if (other.empty()) return false;
  if (into.empty()) {
    into = other;
    return true;
  }
  bool changed = false;
  for (size_t place = 0; place < into.size(); ++place) {
    if (!into[place] || into[place] == other[place]) continue;
    into[place] = {};
    changed = true;
  }
  return changed;
}

class Prover {
 public:
  Prover(const Function& function, const Allocation& allocation)
      : function_(function), places_(allocation.places), labels_(function.labels.size()) {
    for (Holders& holders : start_) holders.resize(1);
    for (const Register each : function.registers.ids()) {
      Holders& holders = start_[bankOf(each)];
      if (places_[each] != kNoPlace && places_[each] >= holders.size()) holders.resize(places_[each] + 1);
    }
  }

  // A place that is lost stays lost, so a read that fails in one walk would fail in the last.
  void run() {
    for (bool again = true; again;) {
      again = false;
      State state = start_;
      std::vector<bool> passed(labels_.size());
      for (const Instruction& instruction : function_.instructions) {
        if (instruction.kind == Kind::Label) {
          state = labels_[instruction.label().index()];
          passed[instruction.label().index()] = true;
        }
        for (const Operand source : function_.sources(instruction)) read(state, source, instruction);
        if (instruction.isEdge()) {
          again |= leave(state, instruction) && passed[instruction.label().index()];
        } else if (instruction.kind != Kind::Label) {
          write(state, function_.results(instruction), instruction);
        }
      }
    }
  }

 private:
  unsigned bankOf(Register each) const { return unsigned(function_.registers[each].bank); }

  void checkGroup(Operand operand, const Instruction& instruction) const {
    const uint32_t first = places_[operand.first()];
    for (unsigned i = 0; i < operand.size; ++i)
      if (first == kNoPlace || places_[operand.first() + i] != first + i ||
          first % alignmentOf(function_.bankOf(operand), operand.size))
        failInternal(instruction.origin, "the group at %{} is unplaced, split or misaligned", operand.value);
  }

  void read(const State& state, Operand source, const Instruction& reader) const {
    if (!source.isVirtual()) return;
    checkGroup(source, reader);
    for (const Register each : source.registers())
      if (const Holders& holders = state[bankOf(each)]; !holders.empty() && holders[places_[each]] != each)
        failInternal(reader.origin, "the register %{} is overwritten while it is live", each.index());
  }

  void write(State& state, std::span<const Operand> results, const Instruction& writer) const {
    for (const Operand result : results) {
      if (result.isVirtual()) checkGroup(result, writer);
      for (const Register each : result.registers())
        if (Holders& holders = state[bankOf(each)]; !holders.empty()) holders[places_[each]] = each;
    }
  }

  // Gives whether the state at the edge's label changed.
  bool leave(State& state, const Instruction& edge) {
    State taken = state;
    write(taken, function_.results(edge.label()), edge);
    bool changed = false;
    for (unsigned bank = 0; bank < kBankCount; ++bank) {
      if (!carries(edge.kind, Bank(bank))) continue;
      changed |= meet(labels_[edge.label().index()][bank], taken[bank]);
      // The moves of lanes that leave touch no other lane, and those of the wave happen only if it leaves.
      if (edge.when == When::Always) state[bank].clear();
    }
    return changed;
  }

  const Function& function_;
  const IdVector<Register, uint32_t>& places_;
  State start_;
  std::vector<State> labels_;
};

}  // namespace

void validate(const Function& function, const Allocation& allocation) { Prover(function, allocation).run(); }

}  // namespace wavecc::backend

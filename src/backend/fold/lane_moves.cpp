// The first source of most vector instructions can come from another lane, which saves the move that brought it.
#include <algorithm>

#include "backend/fold/fold.h"

namespace wavecc::backend {
namespace {

using isa::Extension;

constexpr uint32_t kWindow = 24;
constexpr uint32_t kUnspillableWindow = 8;

// It writes every active lane. A spill would keep only the active lanes of what it reads.
bool isFoldableMove(const Function& function, const Instruction& move) {
  const isa::Modifiers& modifiers = move.modifiers;
  return move.opcode == isa::Opcode::v_mov_b32 && (modifiers.boundControl || modifiers.extension == Extension::Dpp8) &&
         function.results(move)[0].isVirtual() && function.sources(move)[0].isVirtual() &&
         (!modifiers.fetchInactive || function.registers[function.sources(move)[0].first()].isReload);
}

bool foldInto(Function& function, const Instruction& move, Instruction& user) {
  if (user.modifiers != isa::Modifiers() || !canTakeExtension(function, user, move.modifiers.extension)) return false;
  const isa::OpcodeInfo& facts = isa::info(user.opcode);
  const std::span<Operand> sources = function.sources(user);
  const Operand moved = function.results(move)[0];
  if (sources.size() > 1 && !(isVirtualVgpr(function, sources[0]) && isVirtualVgpr(function, sources[1]))) return false;
  if (!sources[0].sameAs(moved)) {
    if (!facts.canSwapSources() || !sources[1].sameAs(moved) || !isa::hasOpcode(function.chip, facts.swapped))
      return false;
    user.opcode = facts.swapped;
    sources[1] = sources[0];
  }
  sources[0] = function.sources(move)[0];
  user.modifiers = move.modifiers;
  return true;
}

// The one user of a move, if it is near and has the same lanes.
Instruction* userOf(Function& function, uint32_t index) {
  const Operand moved = function.results(function.instructions[index])[0];
  const uint32_t window = function.instructions[index].modifiers.fetchInactive ? kUnspillableWindow : kWindow;
  for (uint32_t i = index + 1; i < std::min(index + window, function.instructions.size()); ++i) {
    Instruction& instruction = function.instructions[i];
    if (endsStraightCode(function, instruction)) break;
    for (const Operand source : function.sources(instruction))
      if (source.sameAs(moved)) return &instruction;
  }
  return nullptr;
}

}  // namespace

void foldLaneMoves(Function& function, IdVector<Register, uint32_t>& useCounts) {
  bool hasFolded = false;
  for (uint32_t i = 0; i < function.instructions.size(); ++i) {
    Instruction& move = function.instructions[i];
    if (move.modifiers.extension == Extension::None || !isFoldableMove(function, move)) continue;
    uint32_t& uses = useCounts[function.results(move)[0].first()];
    Instruction* user = uses == 1 ? userOf(function, i) : nullptr;
    if (!user || !foldInto(function, move, *user)) continue;
    uses = 0;
    markFolded(move);
    hasFolded = true;
  }
  if (hasFolded) removeFolded(function);
}

}  // namespace wavecc::backend

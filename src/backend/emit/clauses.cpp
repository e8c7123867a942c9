// Marks runs of vector loads as clauses, which the hardware issues without letting another wave in between.
#include "backend/emit/code.h"
#include "isa/image.h"

namespace wavecc::backend {
namespace {

constexpr uint32_t kLongestClause = 32;

bool canJoin(const target::Chip& chip, const Item& item) {
  return item.role == Role::Plain && isa::isVectorMemory(item.instruction.encoding) &&
         isa::info(item.instruction.opcode).has(isa::Trait::Load) &&
         !(isa::hasScatteredAddress(item.instruction) && chip.has(target::Erratum::ScatteredAddressBugs));
}

// A clause pays where its loads are likely to share cache lines. Samples do not mix with other loads.
bool continuesClause(const Item& first, const Item& item) {
  return item.wait == isa::Wait() && item.instruction.encoding == first.instruction.encoding &&
         item.instruction.sources[0] == first.instruction.sources[0] &&
         isa::usesSampler(item.instruction) == isa::usesSampler(first.instruction);
}

}  // namespace

void formClauses(Code& code) {
  if (!isa::hasOpcode(code.chip, isa::Opcode::s_clause)) return;
  for (uint32_t i = 0; i < code.items.size();) {
    Item& first = code.items[i];
    uint32_t length = 1;
    while (canJoin(code.chip, first) && length < kLongestClause && canJoin(code.chip, code.items[i + length]) &&
           continuesClause(first, code.items[i + length]))
      ++length;
    if (length > 1) first.clauseLength = uint8_t(length);
    i += length;
  }
}

}  // namespace wavecc::backend

// On RDNA 3.5, a wave runs at a raised priority, and lowers it for a moment after each run of exports.
#include <algorithm>

#include "backend/emit/code.h"

namespace wavecc::backend {
namespace {

using enum isa::Opcode;

constexpr int32_t kRaisedPriority = 2;

bool endsWave(std::span<const Item> rest) {
  const auto next = std::ranges::find_if(rest, [](const Item& item) { return item.role != Role::Label; });
  return next->instruction.opcode == s_endpgm;
}

}  // namespace

void yieldAfterExports(Code& code) {
  const auto isExport = [](const Item& item) { return item.instruction.opcode == exp; };
  const auto mayExport = [&](const Item& item) { return isExport(item) || item.instruction.opcode == s_setpc_b64; };
  if (!code.chip.has(target::Erratum::ExportPriority) || std::ranges::none_of(code.items, mayExport)) return;

  const Vector<Item> items = code.items;
  code.items = Vector<Item>(code.arena);
  const auto setPriority = [&](int32_t priority, Origin origin) {
    code.add(makeInstruction(s_setprio), origin).instruction.modifiers.immediate = priority;
  };
  setPriority(kRaisedPriority, Origin::Unknown);
  for (uint32_t i = 0; i < items.size(); ++i) {
    code.items.push(items[i]);
    if (!isExport(items[i]) || (isExport(items[i + 1]) && items[i + 1].wait == isa::Wait())) continue;
    const Origin origin = items[i].origin;
    const bool goesOn = !endsWave(items.slice(i + 1, items.size() - i - 1));
    setPriority(0, origin);
    if (goesOn) code.add(makeInstruction(s_waitcnt_expcnt, isa::Operand::None, isa::Operand::Null), origin);
    code.add(makeInstruction(s_nop), origin);
    code.add(makeInstruction(s_nop), origin);
    if (goesOn) setPriority(kRaisedPriority, origin);
  }
}

}  // namespace wavecc::backend

#include "opt/link/traffic.h"

#include <algorithm>

namespace wavecc::opt {

using namespace ir;

std::optional<uint64_t> placeReached(const Function& function, const Instruction& access) {
  if (access.op == Op::Interpolate) return access.immediate;
  const std::optional<uint64_t> offset = function.constantOf(access.offset());
  return offset ? std::optional(access.immediate + *offset) : std::nullopt;
}

const Varying* findVarying(const Vector<Varying>& list, uint64_t place) {
  const Varying* found = std::ranges::lower_bound(list, place, {}, &Varying::place);
  return found != list.end() && found->place == place ? found : nullptr;
}

Traffic::Traffic(const Function& function) {
  for (const Instruction& instruction : function.instructions)
    if (namesPlace(instruction.op)) add(function, instruction);
  read |= indexedInputs;
  written |= indexedOutputs;
  readBack |= indexedOutputs;
}

void Traffic::add(const Function& function, const Instruction& access) {
  const Graphics& graphics = *function.shader->graphics;
  const bool isInput = readsInput(access.op);
  const Vector<Varying>& declared = isInput ? graphics.inputs : graphics.outputs;
  const std::optional<uint64_t> place = placeReached(function, access);
  if (!place) {
    PlaceSet& indexed = isInput ? indexedInputs : indexedOutputs;
    if (indexed.any()) return;
    for (const Varying& varying : declared) indexed[varying.place] = varying.indexed;
    return;
  }
  const bool isVoid = (access.op == Op::Output && function[access.data()].op == Op::Undef) ||
                      (*place != access.immediate && !findVarying(declared, *place));
  isUntidy |= isVoid || *place != access.immediate;
  if (isVoid) return;
  if (access.op == Op::Output)
    values[*place] = !written[*place] || values[*place] == access.data() ? access.data() : Value();
  (isInput ? read : access.op == Op::Output ? written : readBack)[*place] = true;
}

}  // namespace wavecc::opt

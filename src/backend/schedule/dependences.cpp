#include "backend/schedule/dependences.h"

#include <algorithm>
#include <unordered_map>

namespace wavecc::backend {
namespace {

using isa::Trait;

constexpr uint64_t placeOf(Operand operand) { return uint64_t{unsigned(operand.kind)} << 32 | operand.value; }
constexpr uint64_t placeOf(isa::Operand fixed) { return placeOf(Operand::fixed(fixed)); }
constexpr uint64_t placeOf(Memory memory) { return unsigned(memory); }

constexpr uint64_t kScc = placeOf(isa::Operand::Scc);
// Few instructions name these, so all count as reading them. Labels and edges count as writing them.
constexpr uint64_t kAmbient[] = {placeOf(isa::Operand::ExecLo), placeOf(isa::Operand::ExecLo + 1),
                                 placeOf(isa::Operand::M0)};
constexpr uint64_t kMemories[] = {placeOf(Memory::Device), placeOf(Memory::Shared), placeOf(Memory::Scratch)};

using Places = std::vector<uint64_t>;

void addRegisters(std::span<const Operand> operands, Places& places) {
  for (const Operand operand : operands) {
    const bool isRegister = operand.isVirtual() || operand.kind >= Operand::Kind::WholeWave ||
                            (operand.kind == Operand::Kind::Fixed && !operand.is(isa::Operand::Null));
    for (unsigned i = 0; isRegister && i < operand.size; ++i) places.push_back(placeOf(operand.slice(i)));
  }
}

void findPlaces(const Function& function, const Instruction& instruction, Places& read, Places& written) {
  read.assign(std::begin(kAmbient), std::end(kAmbient));
  written.clear();
  addRegisters(function.sources(instruction), read);
  addRegisters(function.results(instruction), written);
  if (instruction.kind >= Kind::Handover || instruction.has(Trait::WritesExec))
    written.insert(written.end(), std::begin(kAmbient), std::end(kAmbient));

  if (instruction.readsScc()) read.push_back(kScc);
  // The last two are lowered with scalar arithmetic.
  if (instruction.has(Trait::WritesScc) || instruction.kind == Kind::ConstantAddress ||
      instruction.opcode == isa::Opcode::v_div_fmas_f64)
    written.push_back(kScc);

  // Fences, barriers, messages and exports have no results.
  const bool signals =
      instruction.memory == Memory::None && !instruction.resultCount && function.hasHiddenEffect(instruction);
  if (signals || instruction.memory == Memory::Ordered) {
    written.insert(written.end(), std::begin(kMemories), std::end(kMemories));
  } else if (instruction.memory > Memory::ReadOnly) {
    (instruction.has(Trait::Store) ? written : read).push_back(placeOf(instruction.memory));
  }
}

}  // namespace

Dependences::Dependences(const Function& function) {
  std::unordered_map<uint64_t, Name> writers;
  Places read, written;
  for (const Instruction& instruction : function.instructions) {
    const Name name{instruction.firstOperand, instruction.modifiers.immediate, instruction.opcode, instruction.kind};
    findPlaces(function, instruction, read, written);
    for (const uint64_t place : read) all_.push_back({name, place, writers[place], instruction.origin});
    for (const uint64_t place : written) {
      // Most values of SCC are never read, and may be made in any order.
      if (place != kScc) all_.push_back({name, place, writers[place], instruction.origin});
      writers[place] = name;
    }
  }
  std::ranges::sort(all_);
}

void Dependences::validate(const Function& function) const {
  const Dependences now(function);
  if (now.all_ == all_) return;
  const auto lost = std::ranges::mismatch(all_, now.all_).in1;
  failInternal(lost == all_.end() ? Origin::Unknown : lost->origin,
               "scheduling has changed which write an instruction follows");
}

}  // namespace wavecc::backend

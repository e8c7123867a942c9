// The machine IR as text, for reading. An asterisk marks an operand with a dead dword.
#include <iterator>

#include "backend/mir.h"

namespace wavecc::backend {
namespace {

constexpr char kBankNames[][8] = {"s", "v", "s.slot", "v.slot"};
constexpr char kKindNames[][20] = {"",      "copy", "constant_address", "fence",    "handover",
                                   "label", "edge", "lane_edge",        "wave_edge"};
constexpr char kWhenNames[][16] = {"", " if scc", " unless scc", " unless exec", " in mask", " for some"};

std::string describe(const Function& function, Operand operand) {
  switch (operand.kind) {
    case Operand::Kind::None: return "off";
    case Operand::Kind::Undefined: return "undef";
    case Operand::Kind::Constant: return fmt::format("{:#x}", operand.value);
    case Operand::Kind::WholeWave: return fmt::format("whole{}", operand.value);
    case Operand::Kind::Shared: return fmt::format("shared{}", operand.value);
    case Operand::Kind::Fixed: return operand.is(isa::Operand::ExecLo) ? "exec" : fmt::format("#{}", operand.value);
    case Operand::Kind::Virtual: break;
  }
  std::string text = fmt::format("%{}{}", kBankNames[unsigned(function.bankOf(operand))], operand.value);
  if (operand.size > 1) text += fmt::format(":{}", operand.value + operand.size - 1);
  return operand.dead ? text + '*' : text;
}

std::string describe(const Function& function, std::span<const Operand> operands) {
  std::string text;
  for (const Operand operand : operands) text += (text.empty() ? "" : ", ") + describe(function, operand);
  return text;
}

}  // namespace

std::string print(const Function& function) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const Instruction& instruction : function.instructions) {
    const std::string results = describe(function, function.results(instruction));
    if (instruction.kind == Kind::Label) {
      fmt::format_to(out, "L{}({}):\n", instruction.label().index(), results);
      continue;
    }
    fmt::format_to(out, "  {}{}{}", results, results.empty() ? "" : " = ",
                   instruction.kind == Kind::Machine ? isa::name(instruction.opcode)
                                                     : std::string_view(kKindNames[unsigned(instruction.kind)]));
    if (instruction.isEdge())
      fmt::format_to(out, " L{}{}", instruction.label().index(), kWhenNames[unsigned(instruction.when)]);
    fmt::format_to(out, " {}", describe(function, function.sources(instruction)));
    if (!instruction.isEdge() && instruction.modifiers.immediate)
      fmt::format_to(out, " +{}", instruction.modifiers.immediate);
    text += '\n';
  }
  return text;
}

}  // namespace wavecc::backend

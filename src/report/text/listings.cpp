#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "report/text/forms.h"

namespace wavecc::report {
namespace {

using analysis::Bank;

constexpr size_t kCommentColumn = 64;

char symbolFor(const analysis::RegisterUse& use, unsigned number) {
  if (use.read[number]) return use.written[number] ? 'x' : 'v';
  if (use.written[number]) return '^';
  return use.live[number] ? ':' : ' ';
}

// Whether this row leaves the source line that was last shown.
bool startsLine(const Row& row, SourceLine& shown) {
  return row.source && std::exchange(shown, row.source) != row.source;
}

std::string footerFor(const Study& study, Bank bank) {
  if (bank == Bank::Scalar)
    return fmt::format("Maximum # SGPR used {:3}, SGPRs allocated : {:3}\n", study.sgprs.peak, study.sgprsInUse());
  return fmt::format("Maximum # VGPR used {:3}, VGPRs allocated by HW: {:3} ({} requested)\n", study.vgprs.peak,
                     study.subject.vgprs, study.counts.vgprs);
}

}  // namespace

std::string listAssembly(const Study& study) {
  std::string text = fmt::format("; {}\n{:{}} ; offset VGPRs SGPRs  cycles\n", study.title(), "", kCommentColumn + 2);
  SourceLine shown;
  for (uint32_t i = 0; i < study.rows.size(); ++i) {
    const Row& row = study.rows[i];
    if (!row.label.empty()) text += row.label + ":\n";
    if (startsLine(row, shown)) {
      const std::string source = study.sources->textOf(row.source);
      text += fmt::format("; {}{}{}\n", study.sources->placeOf(row.source), source.empty() ? "" : ": ", source);
    }
    text +=
        fmt::format("  {:{}} ; {:06x} {:5} {:5} {:7}", row.text, kCommentColumn, row.byteOffset,
                    study.vgprs.byInstruction[i].live.count(), study.sgprs.byInstruction[i].live.count(), row.cycles);
    if (row.mark != Mark::None) text.append("  ").append(nameOf(row.mark));
    text += i == study.vgprs.peakInstruction && study.vgprs.peak ? "  peak\n" : "\n";
  }
  return text;
}

std::string listLiveRegisters(const Study& study, Bank bank) {
  const analysis::Liveness& liveness = study.liveness(bank);
  uint32_t width = 1;
  for (const analysis::LiveRange& range : liveness.ranges) width = std::max(width, range.number + 1);
  std::string text = fmt::format(
      "{}\nRn counts the live registers. Each has a column: ^ is written, v read, x both, and : kept for later.\n\n"
      "  Line | Rn  | {:{}} | Instruction\n{:-<80}\n",
      study.title(), "", width, "");
  SourceLine shown;
  for (uint32_t i = 0; i < study.rows.size(); ++i) {
    const Row& row = study.rows[i];
    const analysis::RegisterUse& use = liveness.byInstruction[i];
    text += fmt::format("{:6} | {:3} | ", i + 1, use.live.count());
    for (unsigned number = 0; number < width; ++number) text += symbolFor(use, number);
    text += fmt::format(" | {}{}{}", row.label, row.label.empty() ? "" : ": ", row.text);
    if (startsLine(row, shown)) text += "  ; " + study.sources->placeOf(row.source);
    text += '\n';
  }
  return text + '\n' + footerFor(study, bank);
}

}  // namespace wavecc::report

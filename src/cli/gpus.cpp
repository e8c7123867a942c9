// wavecc gpus
#include "cli/options.h"
#include "cli/output.h"
#include "formats/table.h"
#include "support/text.h"
#include "wavecc/wavecc.h"

namespace wavecc::cli {
namespace {

std::string spaced(std::string_view list) {
  std::string text;
  while (!list.empty()) text.append(text.empty() ? "" : ", ").append(popUntil(list, ','));
  return text;
}

}  // namespace

Status gpusCommand(const Options& /*options*/) {
  formats::Table table{.columns = {"GPU", "Code name", "Generation", "Waves", "Products"}};
  wavecc_chip chip{.size = sizeof chip};
  for (uint32_t index = 0; wavecc_get_chip(index, &chip) == WAVECC_OK; ++index)
    table.rows.push_back({chip.name, spaced(chip.code_name), chip.generation, chip.wave_sizes & 32 ? "32, 64" : "64",
                          spaced(chip.products)});
  printResult(formats::toText(table));
  return Status::Done;
}

}  // namespace wavecc::cli

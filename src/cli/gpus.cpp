// wavecc gpus
#include "cli/options.h"
#include "cli/output.h"
#include "formats/table.h"
#include "support/text.h"
#include "wavecc/wavecc.h"

namespace wavecc::cli {

Status gpusCommand(const Options& /*options*/) {
  formats::Table table{.columns = {"GPU", "Code name", "Generation", "Waves", "Products"}};
  wavecc_chip chip{.size = sizeof chip};
  for (uint32_t index = 0; wavecc_get_chip(index, &chip) == WAVECC_OK; ++index) {
    std::string products;
    for (std::string_view rest = chip.products; !rest.empty();) {
      products.append(products.empty() ? "" : ", ").append(popUntil(rest, ','));
    }
    table.rows.push_back(
        {chip.name, chip.code_name, chip.generation, chip.wave_sizes & 32 ? "32, 64" : "64", products});
  }
  printResult(formats::toText(table));
  return Status::Done;
}

}  // namespace wavecc::cli

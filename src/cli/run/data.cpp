#include "cli/run/data.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "cli/bytes.h"
#include "cli/failure.h"
#include "cli/line/assignment.h"
#include "cli/output.h"
#include "support/text.h"
#include "support/trim.h"

namespace wavecc::cli {
namespace {

std::string encodeValues(ScalarType type, std::string_view values) {
  std::string bytes;
  do {
    const std::string_view text = trimmed(popUntil(values, ','));
    const std::optional<uint64_t> bits = type.parse(text);
    if (!bits) failUsage("'{}' is not a value of type {}", text, type.name());
    bytes.append(reinterpret_cast<const char*>(&*bits), type.width / 8);
  } while (!values.empty());
  return bytes;
}

std::string formatValues(ScalarType type, std::span<const std::byte> bytes) {
  std::string text;
  for (size_t offset = 0; offset < bytes.size(); offset += type.width / 8) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], type.width / 8);
    text += type.format(bits) + '\n';
  }
  return text;
}

}  // namespace

std::optional<uint32_t> byteCountAfter(std::string_view prefix, std::string_view text) {
  if (!text.starts_with(prefix)) return std::nullopt;
  const std::optional<uint64_t> count = parseCount(text.substr(prefix.size()));
  if (!count || *count > UINT32_MAX) failUsage("'{}' needs a number of bytes, under 4 GiB, after the colon", text);
  return uint32_t(*count);
}

std::string loadData(const std::string& text) {
  if (const std::optional<uint32_t> count = byteCountAfter("zeros:", text)) return std::string(*count, '\0');
  std::string_view values = text;
  if (const std::optional<ScalarType> type = ScalarType::named(popUntil(values, ':'))) {
    return encodeValues(*type, values);
  }
  if (std::error_code ignored; text.find(':') != std::string::npos && !frontend::isStandardInput(text) &&
                               !std::filesystem::exists(text, ignored))
    throw Failure(
        diagnosticLine(text, "error", "this is no file, nor zeros:BYTES, nor values such as f32:1,2 or u8:3"));
  return aboutFile(text, [&] { return frontend::readInput(text).bytes; });
}

emulator::Extent extentOf(const std::vector<uint32_t>& values, std::string_view option) {
  emulator::Extent extent = {1, 1, 1};
  if (values.size() > extent.size()) failUsage("{} takes at most three numbers", option);
  std::ranges::copy(values, extent.begin());
  return extent;
}

emulator::Settings emulatorSettings(const Options& options) {
  emulator::Settings settings{.threads = options.threads};
  settings.instructionBudget = options.run.budget.value_or(settings.instructionBudget);
  return settings;
}

Results::Results(const Options& options, const FindBuffer& findBuffer, const FindEncoder& findEncoder)
    : options_(options) {
  for (const std::string& text : options.run.prints) {
    const Assignment print = Assignment::parse(text, "--print takes BUFFER=TYPE");
    const std::optional<ScalarType> type = ScalarType::named(print.value);
    if (!type) failUsage("--print {}: '{}' is not a type such as u32, i16, x8 or f32", text, print.value);
    const std::span<const std::byte> bytes = findBuffer(print.key);
    if (bytes.size() % (type->width / 8) != 0) {
      failUsage("--print {}: the buffer's {} bytes are not a whole number of values", text, bytes.size());
    }
    prints_.push_back({bytes, *type});
  }
  std::vector<std::string> paths;
  for (const std::string& text : options.run.saves) {
    const Assignment save = Assignment::parse(text, "--save takes BUFFER=FILE");
    paths.push_back(save.value);
    saves_.push_back({findBuffer(save.key), save.value, findEncoder ? findEncoder(save.key, save.value) : Encoder()});
  }
  requireUsableOutputs(paths, options);
}

void Results::deliver(uint64_t instructions, const std::optional<emulator::Fault>& fault,
                      std::string_view place) const {
  if (fault) {
    const std::string_view hint = fault->kind == emulator::Fault::Kind::Budget ? "; --budget sets the limit" : "";
    throw Failure(diagnosticLine(options_.input, "error", fault->message().append(hint), place));
  }
  for (const Save& save : saves_)
    writeFile(save.path, save.encoder ? std::string_view(save.encoder()) : charactersOf(save.bytes));
  for (const Print& print : prints_) printResult(formatValues(print.type, print.bytes));
  if (options_.run.statistics) {
    printDiagnostics(diagnosticLine(options_.input, "note", fmt::format("{} instructions ran", instructions)));
  }
}

}  // namespace wavecc::cli

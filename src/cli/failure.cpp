#include "cli/failure.h"

#include "runner/executable.h"

namespace wavecc::cli {

std::string diagnosticLine(std::string_view path, std::string_view level, std::string_view cause,
                           std::string_view place) {
  return fmt::format("{}: {}: {}{}\n", path, level, cause, place.empty() ? "" : fmt::format(" ({})", place));
}

std::string describe(const std::exception& exception, std::string_view path) {
  if (dynamic_cast<const Failure*>(&exception)) return exception.what();
  if (dynamic_cast<const std::bad_alloc*>(&exception)) return diagnosticLine(path, "error", "out of memory");
  const auto* error = dynamic_cast<const Error*>(&exception);
  const runner::Location location{.wordOffset = error ? uint32_t(error->origin()) : 0};
  return diagnosticLine(path, "error", exception.what(), location.text());
}

}  // namespace wavecc::cli

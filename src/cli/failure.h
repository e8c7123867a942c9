// How a command gives up. A library's Error needs no help: it is about the command's input, and is reported so.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "support/diagnostic.h"

namespace wavecc::cli {

// The command line is wrong, whatever the files hold.
class UsageError : public std::runtime_error {
  using runtime_error::runtime_error;
};

// Its text is whole lines of diagnostics, which name their files.
class Failure : public std::runtime_error {
  using runtime_error::runtime_error;
};

template <typename... Arguments>
[[noreturn]] void failUsage(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw UsageError(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// "blur.spv: error: the cause (the place)", and a line feed.
std::string diagnosticLine(std::string_view path, std::string_view level, std::string_view cause,
                           std::string_view place = {});

// The lines for any exception that arose from `path`.
std::string describe(const std::exception& exception, std::string_view path);

// Does `work`. An Error from it becomes a Failure that names `path`, where it would else be laid to the first input.
template <typename Work>
auto aboutFile(std::string_view path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Failure(describe(error, path));
  }
}

}  // namespace wavecc::cli

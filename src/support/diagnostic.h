// How the library reports problems. It never prints, exits or aborts.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace wavecc {

// The word offset of the SPIR-V instruction that something came from, or its line in IR text. Zero is unknown.
enum class Origin : uint32_t { Unknown = 0 };

// Ends a compilation, or the reading of a file. The C API turns it into a diagnostic and a status.
class Error : public std::runtime_error {
 public:
  enum class Kind : uint8_t {
    Invalid,      // The input breaks its specification.
    Unsupported,  // The input is valid, but asks for something that wavecc or the chip lacks.
    Internal,     // A fault in wavecc.
  };

  Error(Kind kind, Origin origin, const std::string& message) : runtime_error(message), kind_(kind), origin_(origin) {}
  Kind kind() const { return kind_; }
  Origin origin() const { return origin_; }

 private:
  Kind kind_;
  Origin origin_;
};

[[noreturn]] void throwError(Error::Kind kind, Origin origin, fmt::string_view format, fmt::format_args arguments);

template <typename... Arguments>
[[noreturn]] void failInvalid(Origin origin, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throwError(Error::Kind::Invalid, origin, format, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
[[noreturn]] void failUnsupported(Origin origin, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throwError(Error::Kind::Unsupported, origin, format, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
[[noreturn]] void failInternal(Origin origin, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throwError(Error::Kind::Internal, origin, format, fmt::make_format_args(arguments...));
}

// Receives performance warnings, which do not end the compilation.
class WarningSink {
 public:
  virtual ~WarningSink() = default;
  virtual void warn(Origin origin, const std::string& message) = 0;
};

}  // namespace wavecc

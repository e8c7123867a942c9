// One line of IR text, read token by token. Whatever is not as expected ends the parse with the line's number.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "support/diagnostic.h"

namespace wavecc::ir::text {

class Line {
 public:
  Line(std::string_view text, Origin origin);

  Origin origin() const { return origin_; }

  // A token is one punctuation mark, or a run of anything else. It is empty at the end of the line.
  std::string_view peek() const { return token_; }
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  void expectEnd() const;
  [[noreturn]] void failExpecting(std::string_view what) const;

  // Takes a token that starts with `sigil`.
  std::string_view takeName(char sigil, std::string_view what);
  uint32_t takeNumber(uint32_t least = 0, uint32_t most = UINT32_MAX);
  uint32_t takeAlignment();

  // Each gives the token's index in `choices`.
  std::optional<unsigned> acceptOneOf(std::span<const std::string_view> choices);
  unsigned takeOneOf(std::span<const std::string_view> choices, std::string_view what);

 private:
  std::string_view token_;
  std::string_view rest_;
  Origin origin_;
};

// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> readUnsigned(std::string_view token);

}  // namespace wavecc::ir::text

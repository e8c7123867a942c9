#include "ir/text/line.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "ir/limits.h"

namespace wavecc::ir::text {
namespace {

constexpr size_t kLongestQuote = 40;

}  // namespace

Line::Line(std::string_view text, Origin origin) : rest_(text.substr(0, text.find("//"))), origin_(origin) { take(); }

std::string_view Line::take() {
  const std::string_view taken = token_;
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r"), rest_.size()));
  token_ = rest_.substr(0, std::max<size_t>(rest_.find_first_of(" \t\r,:=[]{}"), 1));
  rest_.remove_prefix(token_.size());
  return taken;
}

bool Line::accept(std::string_view token) {
  if (token_ != token) return false;
  take();
  return true;
}

void Line::expect(std::string_view token) {
  if (!accept(token)) failExpecting(fmt::format("'{}'", token));
}

void Line::expectEnd() const {
  if (!token_.empty()) failExpecting("the end of the line");
}

void Line::failExpecting(std::string_view what) const {
  if (token_.empty()) failInvalid(origin_, "expected {} before the end of the line", what);
  failInvalid(origin_, "expected {}, not '{}'", what, token_.substr(0, kLongestQuote));
}

std::string_view Line::takeName(char sigil, std::string_view what) {
  if (token_.size() < 2 || token_[0] != sigil) failExpecting(what);
  return take();
}

uint32_t Line::takeNumber(uint32_t least, uint32_t most) {
  const std::optional<uint64_t> number = readUnsigned(token_);
  if (!number || *number < least || *number > most) failExpecting(fmt::format("a number from {} to {}", least, most));
  take();
  return uint32_t(*number);
}

uint32_t Line::takeAlignment() {
  if (!std::has_single_bit(readUnsigned(token_).value_or(0))) failExpecting("a power of two");
  return takeNumber(1, limits::kAlignment);
}

std::optional<unsigned> Line::acceptOneOf(std::span<const std::string_view> choices) {
  for (unsigned index = 0; index < choices.size(); ++index)
    if (accept(choices[index])) return index;
  return std::nullopt;
}

unsigned Line::takeOneOf(std::span<const std::string_view> choices, std::string_view what) {
  const std::optional<unsigned> index = acceptOneOf(choices);
  if (!index) failExpecting(what);
  return *index;
}

std::optional<uint64_t> readUnsigned(std::string_view token) {
  const bool hexadecimal = token.starts_with("0x");
  if (hexadecimal) token.remove_prefix(2);
  uint64_t number = 0;
  const char* end = token.data() + token.size();
  const std::from_chars_result read =
      std::from_chars(token.data(), token.data() + token.size(), number, hexadecimal ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return number;
}

}  // namespace wavecc::ir::text

// Each component of each argument goes through the host's printf, with the kernel's flags, width and precision.
#include "runner/printf.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "support/bits.h"
#include "support/diagnostic.h"
#include "support/text.h"
#include "target/formats/texel.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::runner {
namespace {

using Bytes = std::span<const std::byte>;

// A few bytes of format or of records could otherwise ask for any amount of text.
constexpr uint32_t kWidestField = 1 << 16;
constexpr size_t kLongestText = size_t{256} << 20;

struct Call {
  std::vector<uint32_t> sizes;
  std::string format;
};

// %[flags][width][.precision][vN][length]letter
struct Conversion {
  std::string prefix;  // Up to the vector's size.
  uint32_t components = 1;
  uint32_t lengthBytes = 0;  // Zero if there is no length modifier.
  char letter = 0;
};

std::string_view popAny(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

uint32_t numberIn(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    failInvalid(Origin::Unknown, "a printf format has '{}' in place of a number", text);
  return number;
}

std::string unescaped(std::string_view text) {
  constexpr std::pair<std::string_view, char> kEscapes[] = {{"\\72", ':'}, {"\\134", '\\'}, {"\\a", '\a'},
                                                            {"\\b", '\b'}, {"\\f", '\f'},   {"\\n", '\n'},
                                                            {"\\r", '\r'}, {"\\v", '\v'}};
  std::string plain;
  while (!text.empty()) {
    const auto* escape = std::ranges::find_if(kEscapes, [&](const auto& each) { return text.starts_with(each.first); });
    const bool found = escape != std::end(kEscapes);
    plain += found ? escape->second : text.front();
    text.remove_prefix(found ? escape->first.size() : 1);
  }
  return plain;
}

std::map<uint32_t, Call> callsById(std::span<const std::string> formats) {
  std::map<uint32_t, Call> calls;
  for (std::string_view rest : formats) {
    Call& call = calls[numberIn(popUntil(rest, ':'))] = {};
    for (uint32_t left = numberIn(popUntil(rest, ':')); left > 0; --left)
      call.sizes.push_back(numberIn(popUntil(rest, ':')));
    call.format = unescaped(rest);
  }
  return calls;
}

constexpr std::string_view kDigits = "0123456789";

// A width or a precision, which may be absent.
std::string_view popFieldSize(std::string_view& text) {
  const std::string_view digits = popAny(text, kDigits);
  if (!digits.empty() && numberIn(digits) > kWidestField)
    failUnsupported(Origin::Unknown, "a printf conversion has a width or a precision over {}", kWidestField);
  return digits;
}

// `text` starts after the percent sign.
Conversion popConversion(std::string_view& text) {
  Conversion conversion = {.prefix = "%"};
  conversion.prefix += popAny(text, "-+ #0");
  conversion.prefix += popFieldSize(text);
  conversion.prefix += popAny(text, ".");
  conversion.prefix += popFieldSize(text);
  if (!popAny(text, "v").empty()) conversion.components = numberIn(popAny(text, kDigits));
  const std::string_view length = popAny(text, "hl");
  conversion.lengthBytes = length == "hh" ? 1 : length == "h" ? 2 : length == "hl" ? 4 : length.empty() ? 0 : 8;
  if (!text.empty()) conversion.letter = text.front();
  text.remove_prefix(!text.empty());
  return conversion;
}

void checkLength(const std::string& text) {
  if (text.size() > kLongestText)
    failUnsupported(Origin::Unknown, "a launch prints more than {} MiB", kLongestText >> 20);
}

template <typename Value>
void print(std::string& text, const std::string& format, Value value) {
  const int length = std::snprintf(nullptr, 0, format.c_str(), value);
  if (length < 0) failInvalid(Origin::Unknown, "printf cannot follow the conversion '{}'", format);
  const size_t start = text.size();
  text.resize(start + length);
  std::snprintf(&text[start], length + 1, format.c_str(), value);
  checkLength(text);
}

uint64_t bitsIn(Bytes bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

double floatIn(Bytes bytes) {
  if (bytes.size() == 2) return std::bit_cast<float>(target::unpackTexel(target::Format::R16Float, bytes.data())[0]);
  return bytes.size() == 4 ? std::bit_cast<float>(uint32_t(bitsIn(bytes))) : std::bit_cast<double>(bitsIn(bytes));
}

bool isFloat(char letter) { return std::string_view("aAeEfFgG").find(letter) != std::string_view::npos; }

void printComponent(std::string& text, const Conversion& conversion, Bytes bytes) {
  const std::string& prefix = conversion.prefix;
  switch (const char letter = conversion.letter) {
    case 'c': return print(text, prefix + letter, int(bitsIn(bytes)));
    case 'd':
    case 'i':
      return print(text, prefix + 'l' + letter, signExtend(bitsIn(bytes), std::min<size_t>(bytes.size(), 8) * 8));
    case 'o':
    case 'u':
    case 'x':
    case 'X': return print(text, prefix + 'l' + letter, bitsIn(bytes));
    case 'p': return print(text, prefix + 's', fmt::format("{:#x}", bitsIn(bytes)).c_str());
    case 's':
      return print(text, prefix + letter,
                   std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()).c_str());
    default:
      if (!isFloat(letter)) failInvalid(Origin::Unknown, "printf has no conversion '{}{}'", prefix, letter);
      return print(text, prefix + letter, floatIn(bytes));
  }
}

void printArgument(std::string& text, const Conversion& conversion, Bytes argument) {
  const uint32_t count = conversion.components;
  // A scalar has been promoted, so only an integer's modifier may narrow it.
  size_t width = argument.size() / std::max(std::bit_ceil(std::min(count, 16U)), 1U);
  if (conversion.lengthBytes && count > 1) width = conversion.lengthBytes;
  if (conversion.lengthBytes && count == 1 && !isFloat(conversion.letter))
    width = std::min<size_t>(width, conversion.lengthBytes);
  if (width == 0 || width * count > argument.size())
    failInvalid(Origin::Unknown, "a printf argument of {} bytes is too small for its conversion", argument.size());
  for (uint32_t index = 0; index < count; ++index) {
    if (index) text += ',';
    printComponent(text, conversion, argument.subspan(index * width, width));
  }
}

Bytes popBytes(Bytes& records, size_t count) {
  if (count > records.size()) failInvalid(Origin::Unknown, "a printf record passes the end of its buffer");
  return std::exchange(records, records.subspan(count)).first(count);
}

void printCall(std::string& text, const Call& call, Bytes& records) {
  std::vector<Bytes> arguments;
  arguments.reserve(call.sizes.size());
  for (const uint32_t size : call.sizes) arguments.push_back(popBytes(records, size));
  size_t next = 0;
  for (std::string_view rest = call.format; !rest.empty();) {
    text += popUntil(rest, '%');
    if (rest.empty()) break;
    const Conversion conversion = popConversion(rest);
    if (conversion.letter == '%') {
      text += '%';
    } else if (next < arguments.size()) {
      printArgument(text, conversion, arguments[next++]);
    } else {
      failInvalid(Origin::Unknown, "a printf call has too few arguments for its format");
    }
  }
}

}  // namespace

void resetPrintfBuffer(std::span<std::byte> buffer) {
  const wavecc_printf_header header = {.used = 0, .capacity = uint32_t(buffer.size() - sizeof header)};
  std::memcpy(buffer.data(), &header, sizeof header);
}

std::string readPrintfBuffer(Bytes buffer, std::span<const std::string> formats) {
  wavecc_printf_header header;
  std::memcpy(&header, popBytes(buffer, sizeof header).data(), sizeof header);
  Bytes records = popBytes(buffer, header.used);
  if (records.empty()) return {};
  const std::map<uint32_t, Call> calls = callsById(formats);
  std::string text;
  while (!records.empty()) {
    const uint32_t id = bitsIn(popBytes(records, sizeof id));
    const auto call = calls.find(id);
    if (call == calls.end()) failInvalid(Origin::Unknown, "a printf record has the unknown id {}", id);
    printCall(text, call->second, records);
    checkLength(text);
  }
  return text;
}

}  // namespace wavecc::runner

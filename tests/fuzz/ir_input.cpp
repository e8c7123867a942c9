#include "fuzz/ir_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "ir/op.h"
#include "ir/text/spellings.h"

namespace wavecc::fuzz {
namespace {

constexpr std::string_view kSeparators = " \n,:[]";
constexpr std::string_view kTypes[] = {"bool", "b8", "b16", "b32", "b64", "b96", "b128", "b256", "b512"};
constexpr std::string_view kNumbers[] = {"0",    "1",     "2",        "3",          "4",          "16",
                                         "31",   "32",    "64",       "127",        "256",        "260",
                                         "1024", "65536", "16777216", "0x7fffffff", "0xffffffff", "undef"};

class Mutator {
 public:
  Mutator(std::string_view input, uint32_t seed) : text(input), random_(std::mt19937{seed}()) {}

  size_t below(size_t limit) { return random_() % limit; }

  void step() {
    const size_t at = below(text.size() + 1);
    const Range line = around(at, "\n");
    switch (below(12)) {
      case 0: text.erase(line.start, line.size + 1); break;
      case 1: text.insert(line.start, textOf(around(below(text.size() + 1), "\n")) + '\n'); break;
      case 2: text.replace(0, text.find('\n'), fmt::format("// settings {:#x}", random_() >> below(2) * 16)); break;
      case 3: text.insert(line.start + line.size, ' ' + anyOf(ir::text::kFlags)); break;
      default: replaceWord(around(at, kSeparators));
    }
  }

  std::string text;

 private:
  struct Range {
    size_t start, size;
  };

  Range around(size_t at, std::string_view separators) const {
    const size_t start = at ? text.find_last_of(separators, at - 1) + 1 : 0;
    return {start, std::min(text.find_first_of(separators, start), text.size()) - start};
  }

  std::string textOf(Range range) const { return text.substr(range.start, range.size); }
  std::string anyOf(const auto& words) { return std::string(words[below(std::size(words))]); }

  // Empty if the word is not in the list.
  std::string another(const std::string& word, const auto& words) {
    return std::ranges::count(words, word) ? anyOf(words) : "";
  }

  std::string anotherOperation(const std::string& word) {
    for (unsigned op = 0; op < ir::kOpCount; ++op)
      if (ir::nameOf(ir::Op(op)) == word)
        return std::string(ir::nameOf(ir::Op((below(2) ? below(ir::kOpCount) : op + below(9) - 4) % ir::kOpCount)));
    return {};
  }

  void replaceWord(Range range) {
    using namespace ir::text;
    const std::string word = textOf(range);
    if (word.empty()) return;
    std::string other;
    if (word[0] == '%' || std::isdigit(uint8_t(word[0]))) {
      const size_t earlier = text.rfind('%', range.start - std::min(range.start, below(200)));
      other = earlier == std::string::npos || below(3) < (word[0] == '%' ? 1 : 2)
                  ? anyOf(kNumbers)
                  : textOf(around(earlier, kSeparators));
    } else {
      other = anotherOperation(word);
      for (const std::string& each : {another(word, kTypes), another(word, kStages), another(word, kSystemValues),
                                      another(word, kSpaces), another(word, kBindingKinds), another(word, kDimensions)})
        if (!each.empty()) other = each;
    }
    if (!other.empty()) text.replace(range.start, range.size, other);
  }

  std::minstd_rand random_;
};

}  // namespace

std::string mutateIrText(std::string_view input, uint32_t seed) {
  Mutator mutator(input, seed);
  for (size_t steps = 1 + mutator.below(3); steps > 0; --steps) mutator.step();
  return mutator.text;
}

}  // namespace wavecc::fuzz

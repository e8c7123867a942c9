// The types of random kernels, and expressions of them that are defined for all operands.
#pragma once

#include <string>
#include <vector>

#include "random/dice.h"

namespace wavecc::test {

// It is unsigned, so that arithmetic wraps. Expressions reinterpret it where they need a sign.
struct Numbers {
  uint32_t elementBytes = 4;
  uint32_t count = 1;

  bool operator==(const Numbers&) const = default;
  Numbers element() const { return {elementBytes, 1}; }
  uint32_t bytes() const { return elementBytes * (count == 3 ? 4 : count); }
  std::string signedName() const;
  std::string name() const { return "u" + signedName(); }
};

// A variable, or a part of one. Each `#` is followed by a digit, and stands for any index below it.
struct Place {
  std::string text;
  Numbers type;
};

class Values {
 public:
  explicit Values(random::Dice& dice) : dice_(dice) {}

  Numbers anyType();
  std::string literal(Numbers type);
  std::string expression(Numbers type, uint32_t depth = 2);
  std::string condition(uint32_t depth = 1);
  std::string below(uint32_t limit);  // A uint.
  std::string spell(const Place& place);
  std::string convert(const std::string& text, Numbers from, Numbers to);

  std::vector<Place> readable;
  uint32_t vectorPercent = 0;

 private:
  std::string leaf(Numbers type);
  std::string expand(std::string_view pattern, Numbers type, uint32_t depth);

  random::Dice& dice_;
};

}  // namespace wavecc::test

// Narrows each image load and sample to the components that the code uses. The rest would cost registers and time in
// the texture unit.
#include <algorithm>

#include "ir/image.h"
#include "ir/rebuilder.h"
#include "opt/passes.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

bool canTrim(const Instruction& instruction) {
  return (instruction.op == Op::ImageSample || instruction.op == Op::ImageLoad) && instruction.type != Type::B32 &&
         !imageAccessOf(instruction).parts.has(ImageAccess::Part::Residency);
}

// For each value that can be trimmed, one bit for each dword that must stay. Empty if all of them must.
IdVector<Value, uint8_t> findKeptDwords(const Function& function) {
  IdVector<Value, uint8_t> kept(function.arena(), function.size());
  for (const Instruction& user : function.instructions) {
    for (const Value operand : function.operands(user)) {
      if (!canTrim(function[operand])) continue;
      kept[operand] |= user.op == Op::Extract ? lowBits(dwordsOf(user.type)) << user.immediate / 4
                                              : lowBits(dwordsOf(function[operand].type));
    }
  }
  bool trims = false;
  for (const Value value : function.values()) {
    if (!kept[value]) continue;
    // A texel buffer gives only leading components.
    if (imageAccessOf(function[value]).dimension == Dimension::Buffer)
      kept[value] = uint8_t(lowBits(std::bit_width(kept[value])));
    trims |= kept[value] != lowBits(dwordsOf(function[value].type));
  }
  if (!trims) kept.clear();
  return kept;
}

class Trimmer final : public Rebuilder {
 public:
  Trimmer(const Function& function, const IdVector<Value, uint8_t>& kept)
      : Rebuilder(function, Effort::Simplify), kept_(kept) {}

 private:
  Value rewrite(Value old, const Instruction& instruction) override {
    const unsigned kept = kept_[old];
    if (!kept) return Rebuilder::rewrite(old, instruction);

    ImageAccess access = imageAccessOf(instruction);
    unsigned dword = 0;
    for (unsigned rest = access.components; rest; rest &= rest - 1)
      if (!(kept >> dword++ & 1)) access.components ^= rest & -rest;
    Instruction narrow = instruction;
    narrow.type = typeOfBits(32 * std::popcount(kept));
    narrow.immediate = std::bit_cast<uint32_t>(access);
    const Value packed = builder.emit(narrow);

    std::array<Value, 4> parts;
    for (unsigned i = 0, taken = 0; i < dword; ++i)
      parts[i] = kept >> i & 1 ? builder.extract(Type::B32, packed, 4 * taken++) : builder.undefined(Type::B32);
    return builder.collect({parts.data(), dword});
  }

  const IdVector<Value, uint8_t>& kept_;
};

}  // namespace

Function trimImages(const Function& function) {
  const auto isImage = [](const Binding& binding) { return binding.kind > Binding::Kind::Sampler; };
  if (std::ranges::none_of(function.shader->bindings, isImage)) return function;
  const IdVector<Value, uint8_t> kept = findKeptDwords(function);
  return kept.empty() ? function : Trimmer(function, kept).run();
}

}  // namespace wavecc::opt

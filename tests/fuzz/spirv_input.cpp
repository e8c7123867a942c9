#include "fuzz/spirv_input.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

namespace wavecc::fuzz {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;

constexpr uint32_t kEdges[] = {0,          1,          2,          3,          4,          8,          16,
                               31,         32,         33,         63,         64,         255,        256,
                               1024,       4095,       4096,       0xffff,     0x10000,    1 << 20,    1 << 24,
                               0x3f800000, 0x7f800000, 0x7fc00000, 0x7fffffff, 0x80000000, 0xfffffffc, 0xffffffff};

struct Instruction {
  spv::Op op;
  Words operands;
  bool hasResult = false;
  bool hasType = false;

  Instruction(spv::Op opcode, Words words) : op(opcode), operands(std::move(words)) {
    spv::HasResultAndType(op, &hasResult, &hasType);
    if (operands.size() < firstInput()) hasResult = hasType = false;
  }

  size_t firstInput() const { return size_t{hasResult} + hasType; }
  uint32_t result() const { return hasResult ? operands[hasType] : 0; }

  // Values of one type can stand for each other, and so can labels, and types of one kind.
  bool isLike(const Instruction& other) const {
    return hasResult && other.hasResult &&
           (hasType ? other.hasType && operands[0] == other.operands[0] : op == other.op);
  }
};

class Mutator {
 public:
  Mutator(const Words& module, std::minstd_rand& random)
      : header_(module.begin(), module.begin() + kHeaderWords), random_(random) {
    for (size_t at = kHeaderWords, count = 0; at < module.size(); at += count) {
      count = std::clamp<size_t>(module[at] >> 16, 1, module.size() - at);
      code_.emplace_back(spv::Op(module[at] & 0xffff), Words(module.begin() + at + 1, module.begin() + at + count));
    }
  }

  void step() {
    using Step = void (Mutator::*)(size_t);
    // A step is listed as often as it should be taken.
    static constexpr Step kSteps[] = {
        &Mutator::swapInput,      &Mutator::swapInput,      &Mutator::swapInput,    &Mutator::swapInput,
        &Mutator::changeConstant, &Mutator::changeConstant, &Mutator::changeOpcode, &Mutator::changeOpcode,
        &Mutator::chainCopy,      &Mutator::chainCopy,      &Mutator::changeWord,   &Mutator::changeWord,
        &Mutator::changeLength,   &Mutator::remove,         &Mutator::move,         &Mutator::repeat};
    if (!code_.empty()) (this->*kSteps[below(std::size(kSteps))])(below(code_.size()));
  }

  Words words() const {
    Words all = header_;
    for (const Instruction& each : code_) {
      all.push_back(uint32_t(each.operands.size() + 1) << 16 | (uint32_t(each.op) & 0xffff));
      all.insert(all.end(), each.operands.begin(), each.operands.end());
    }
    return all;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  // The nearest match before a random place below `end`, going round. Null if there is none.
  template <typename Predicate>
  Instruction* pick(size_t end, Predicate matches) {
    const size_t start = end && below(2) ? below(end) : 0;
    for (size_t i = 0; i < end; ++i)
      if (Instruction& each = code_[end - 1 - (start + i) % end]; matches(each)) return &each;
    return nullptr;
  }

  uint32_t varied(uint32_t word) {
    switch (below(5)) {
      case 0: return word + uint32_t(below(9)) - 4;
      case 1: return word ^ 1U << below(32);
      case 2: return uint32_t(below(64));
      case 3: return uint32_t(below(header_[kBoundWord] | 1));
      default: return kEdges[below(std::size(kEdges))];
    }
  }

  void swapInput(size_t at) {
    Instruction& user = code_[at];
    if (user.operands.size() == user.firstInput()) return;
    uint32_t& input = user.operands[user.firstInput() + below(user.operands.size() - user.firstInput())];
    const Instruction* old = pick(code_.size(), [&](const Instruction& each) { return each.result() == input; });
    if (!old) return;
    const size_t end = old->op == spv::Op::OpLabel ? code_.size() : at;
    if (const Instruction* other =
            pick(end, [&](const Instruction& each) { return &each != old && each.isLike(*old); }))
      input = other->result();
  }

  void changeConstant(size_t at) {
    const auto isNumber = [](const Instruction& each) {
      return (each.op == spv::Op::OpConstant || each.op == spv::Op::OpSpecConstant) && each.operands.size() > 2;
    };
    if (Instruction* constant = pick(at, isNumber)) constant->operands.back() = varied(constant->operands.back());
  }

  // Neighbours in the numbering mostly take the same operands.
  void changeOpcode(size_t at) {
    const uint32_t distance = uint32_t(below(17)) - 8;
    Instruction& old = code_[at];
    if (old.op == spv::Op::OpExtInst && old.operands.size() > 3) {
      old.operands[3] += distance;
    } else {
      old = {spv::Op((uint32_t(old.op) + distance) & 0xffff), old.operands};
    }
  }

  // A copy of some operation takes over the result of one that is like it, and may use that one's value.
  void chainCopy(size_t at) {
    if (!code_[at].hasType) return;
    Instruction copy = *pick(at + 1, [&](const Instruction& each) { return each.isLike(code_[at]); });
    copy.operands[1] = std::exchange(code_[at].operands[1], header_[kBoundWord]++);
    code_.insert(code_.begin() + at + 1, copy);
    if (below(2)) changeOpcode(at + 1);
    swapInput(at + 1);
  }

  void changeWord(size_t at) {
    Words& words = code_[at].operands.empty() ? header_ : code_[at].operands;
    uint32_t& word = words[below(words.size())];
    word = varied(word);
  }

  void changeLength(size_t at) {
    Words words = code_[at].operands;
    if (words.empty() || below(2)) {
      words.push_back(varied(words.empty() ? 0 : words.back()));
    } else {
      words.pop_back();
    }
    code_[at] = {code_[at].op, words};
  }

  void remove(size_t at) { code_.erase(code_.begin() + at); }
  void move(size_t at) { std::swap(code_[at], code_[std::min(at + 1 + below(4), code_.size() - 1)]); }

  void repeat(size_t at) {
    Instruction copy = code_[at];
    if (copy.hasResult) copy.operands[copy.hasType] = header_[kBoundWord]++;
    const size_t place = std::min(at + 1 + below(32), code_.size());
    code_.insert(code_.begin() + place, copy);
    if (below(2)) changeWord(place);
  }

  Words header_;
  std::vector<Instruction> code_;
  std::minstd_rand& random_;
};

Words joined(const std::vector<Words>& modules) {
  Words all;
  for (const Words& module : modules) all.insert(all.end(), module.begin(), module.end());
  return all;
}

}  // namespace

std::vector<Words> splitModules(Bytes input) {
  Words words(input.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), input.data(), words.size() * sizeof(uint32_t));
  std::vector<Words> modules;
  size_t start = 0;
  for (size_t at = kHeaderWords; at < words.size();) {
    if (words[at] == spv::MagicNumber) {
      modules.emplace_back(words.begin() + std::exchange(start, at), words.begin() + at);
      at += kHeaderWords;
    } else {
      at += std::max(words[at] >> 16, 1U);
    }
  }
  modules.emplace_back(words.begin() + start, words.end());
  return modules;
}

Words mutateSpirv(Bytes input, uint32_t seed) {
  std::minstd_rand random(std::mt19937{seed}());
  std::vector<Words> modules = splitModules(input);
  for (Words& module : modules) module.resize(std::max(module.size(), kHeaderWords));
  if (random() % 4 == 0) modules[0][kSettingsWord] = uint32_t(random() % 2 ? random() & 0xffff : random() * 3);
  Words& module = modules[random() % modules.size()];
  Mutator mutator(module, random);
  for (size_t steps = 1 + random() % 3; steps > 0; --steps) mutator.step();
  module = mutator.words();
  return joined(modules);
}

Words crossSpirv(Bytes input, Bytes other, uint32_t seed) {
  std::minstd_rand random(std::mt19937{seed}());
  std::vector<Words> modules = splitModules(input);
  const std::vector<Words> others = splitModules(other);
  const size_t place = random() % (modules.size() + 1);
  modules.resize(std::max(modules.size(), place + 1));
  modules[place] = others[random() % others.size()];
  return joined(modules);
}

}  // namespace wavecc::fuzz

#include "opt/random_function.h"

#include <random>

#include "ir/builder.h"
#include "support/bits.h"

namespace wavecc::opt {
namespace {

using namespace ir;

constexpr uint32_t kMemoryBytes = 1024;
constexpr uint32_t kResults = 768;  // Where the variables are stored at the end.
constexpr unsigned kVariables = 4;
constexpr unsigned kDeepest = 4;

class Generator {
 public:
  Generator(Shader& shader, uint32_t seed)
      : random_(seed), builder_(shader, seed % 4 ? Effort::Simplify : Effort::FoldConstants) {
    shader.workgroupSize = {4, 1, 1};
    shader.sharedBytes = kMemoryBytes;
    shader.pushConstantBytes = 64;
    for (uint32_t i = 0; i < 2; ++i) shader.bindings.push({0, i, 1, Binding::Kind::StorageBuffer});
    memoryShare_ = below(4);
  }

  Function run() {
    for (uint32_t i = 0; i < kVariables; ++i) {
      variables_[i] = builder_.declare(Type::B32);
      builder_.write(variables_[i], builder_.argument(Type::B32, i));
    }
    for (Value& offset : offsets_) offset = masked(variable(), 0x30);
    divisor_ = builder_.emit(Op::Add, masked(variable(), 0xff), builder_.word(1));
    edge_ = oneOf<uint32_t>({INT32_MAX, UINT32_MAX, UINT32_MAX - 1, 0});
    for (Value& term : ordered_) term = builder_.emit(Op::Sub, builder_.word(edge_ + 1), masked(variable(), 3));
    for (Value& condition : conditions_) condition = comparison();
    for (uint32_t count = below(4); count > 0; --count) declareLocal();
    statements(0, 6);
    for (uint32_t i = 0; i < kVariables; ++i)
      builder_.store({Space::Buffer, descriptor(0), builder_.word(0), kResults + 4 * i, 4},
                     builder_.read(variables_[i]));
    return builder_.finish();
  }

 private:
  uint32_t below(size_t bound) { return uint32_t(random_() % bound); }
  bool oneIn(uint32_t chances) { return below(chances) == 0; }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Hint hint() { return oneIn(4) ? oneOf({Hint::Always, Hint::Never}) : Hint::None; }

  Value masked(Value value, uint32_t mask) { return builder_.emit(Op::And, value, builder_.word(mask)); }
  Value variable() { return builder_.read(variables_[below(kVariables)]); }
  Value descriptor(uint32_t binding) {
    return builder_.emit(
        {.op = Op::BufferDescriptor, .type = Type::B128, .operands = {builder_.word(0)}, .immediate = binding});
  }

  Value operand() {
    if (!counters_.empty() && oneIn(3)) return counters_[below(counters_.size())];
    if (oneIn(12)) return builder_.load(Type::B32, {Space::PushConstant, {}, builder_.word(0), 4 * below(16), 4});
    return oneIn(5) ? builder_.word(below(9)) : variable();
  }

  Value expression() {
    const Op op = oneOf({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Xor, Op::Xor, Op::UShr});
    const Value left = variable();
    if (oneIn(12)) return builder_.emit(oneOf({Op::UDiv, Op::SRem}), left, divisor_);
    return builder_.emit(op, left, operand());
  }

  // Among few values, at the places where numbers wrap, so that one often implies another or nearly does.
  Value ordering() {
    const auto side = [&] {
      const Value term = oneIn(4) ? builder_.word(edge_) : ordered_[below(ordered_.size())];
      return oneIn(3) ? builder_.emit(Op::Add, term, builder_.word(1)) : term;
    };
    const Op op = Op(unsigned(edge_ > INT32_MAX ? Op::ULt : Op::SLt) + below(2));
    const Value left = side();
    return builder_.emit(op, left, side());
  }

  Value comparison() {
    if (oneIn(3)) return ordering();
    const Op op = oneOf({Op::ULt, Op::Eq, Op::Ne, Op::SLe});
    const Value left = masked(operand(), 3);
    return builder_.emit(op, left, builder_.word(below(3)));
  }

  Value condition() {
    const Value value = oneIn(2) ? conditions_[below(conditions_.size())] : comparison();
    return oneIn(4) ? builder_.emit(Op::Not, value) : value;
  }

  void assign(Value value) { builder_.write(variables_[below(kVariables)], value); }

  Value dataOf(Type type) {
    if (type <= Type::B32) return builder_.extract(type, operand());
    std::vector<Value> words(dwordsOf(type));
    for (Value& word : words) word = operand();
    return builder_.collect(words);
  }

  void consume(Value data) {
    const Type type = builder_.typeOf(data);
    const Value word = type < Type::B32 ? builder_.convert(Op::ZeroExtend, Type::B32, data)
                                        : builder_.extract(Type::B32, data, 4 * below(dwordsOf(type)));
    const Variable target = variables_[below(kVariables)];
    builder_.write(target, builder_.emit(Op::Sub, word, builder_.read(target)));
  }

  Type accessType() { return oneOf({Type::B8, Type::B16, Type::B32, Type::B32, Type::B32, Type::B64, Type::B128}); }

  void declareLocal() {
    const uint32_t bytes = oneOf({32U, 32U, 64U, 288U});
    const Value base = builder_.word(builder_.shader().locals.size());
    builder_.shader().locals.push({bytes, 16});
    const bool table = oneIn(3);
    tables_.push_back(table);
    for (uint32_t place = 0; place < bytes; place += 8)
      builder_.store({Space::Local, base, builder_.word(0), place, 8},
                     table ? builder_.constant(Type::B64, random_()) : dataOf(Type::B64));
  }

  void accessLocal() {
    if (tables_.empty()) return;
    const uint32_t local = below(tables_.size());
    const Type type = accessType();
    const uint32_t alignment = std::min(bytesOf(type), oneIn(6) ? 1U : 4U);
    Address address = {Space::Local, builder_.word(local), builder_.word(0), alignment * below(8 / alignment),
                       alignment};
    if (!counters_.empty() && oneIn(2)) {
      address.offset = masked(builder_.emit(Op::Mul, counters_.back(), builder_.word(4)), 8);
    } else if (oneIn(4)) {
      address.offset = masked(variable(), oneIn(2) ? 8 : 8 - alignment);
    } else if (oneIn(6)) {
      // The sum of the offset and the immediate wraps.
      address.offset = builder_.emit(Op::Sub, masked(variable(), 12), builder_.word(8));
      address.offset = builder_.emit(Op::SMin, address.offset, builder_.word(0));
      address.immediate += 8;
    }
    if (tables_[local] || oneIn(2)) return consume(builder_.load(type, address));
    builder_.store(address, dataOf(type));
  }

  // Two bindings, the global address and two offsets all reach the same few bytes. Binding 1 also has a read-only part.
  Address stream() {
    Address address = {.space = oneOf({Space::Buffer, Space::Buffer, Space::Global, Space::Shared})};
    address.offset = oneIn(3) ? builder_.word(16) : offsets_[below(offsets_.size())];
    if (address.space == Space::Global) address.base = builder_.constant(Type::B64, 16);
    if (address.space != Space::Buffer) return address;
    const uint32_t binding = below(2);
    address.base = descriptor(binding);
    address.immediate = binding ? 0 : harness::IrMachine::kBufferStride;
    if (binding && oneIn(2)) {
      address.immediate = 128;
      address.flags = Flag::ReadOnly;
    }
    return address;
  }

  void accessMemory() {
    const std::array<Address, 2> streams = {stream(), stream()};
    Type type = accessType();
    bool loads = oneIn(2);
    uint32_t place = 0;
    for (uint32_t count = 1 + below(8); count > 0; --count) {
      if (oneIn(4)) type = accessType();
      if (oneIn(4)) loads = !loads;
      if (oneIn(4)) place = below(20);
      Address address = streams[oneIn(6)];
      address.alignment = std::min(bytesOf(type), address.space == Space::Shared || !oneIn(4) ? 4U : 1U);
      place = roundUp(place, address.alignment) % 48;
      address.immediate += place;
      place += bytesOf(type);
      if (loads || address.flags.has(Flag::ReadOnly)) {
        consume(builder_.load(type, address));
      } else if (type == Type::B32 && address.alignment == 4 && oneIn(8)) {
        consume(builder_.access(Op::AtomicAdd, type, address, operand()));
      } else {
        builder_.store(address, dataOf(type));
      }
    }
  }

  void ifStatement(unsigned depth) {
    const Value test = condition();
    for (uint32_t copies = oneIn(5) ? 2 : 1; copies > 0; --copies) {
      builder_.beginIf(test, hint());
      statements(depth + 1, below(3));
      if (oneIn(4)) leave(builder_.boolean(true));
      if (oneIn(3)) {
        builder_.beginElse();
        statements(depth + 1, below(3));
        if (oneIn(4)) leave(builder_.boolean(true));
      }
      builder_.end();
    }
  }

  // Every path ends by storing to the same places, more or less.
  void storeOnEveryPath(unsigned depth, uint32_t seed) {
    if (depth < kDeepest && !oneIn(3)) {
      builder_.beginIf(condition());
      storeOnEveryPath(depth + 1, seed);
      builder_.beginElse();
      storeOnEveryPath(depth + 1, seed);
      builder_.end();
      return;
    }
    statements(kDeepest, below(2));
    std::minstd_rand shared(seed);
    const Value offset = builder_.emit(Op::Xor, offsets_[0], builder_.word(oneIn(8) ? 4 : 8));
    for (uint32_t count = 1 + shared() % 3; count > 0; --count) {
      const uint32_t place = 4 * (shared() % 3);
      const Type type = shared() % 2 ? Type::B16 : Type::B32;
      for (uint32_t byte = 0; byte < 4 && !oneIn(16); byte += bytesOf(type))
        builder_.store({Space::Shared, {}, offset, place + byte, 4 - byte}, dataOf(type));
      if (oneIn(16)) consume(builder_.load(Type::B32, {Space::Shared, {}, offset, place, 4}));
    }
  }

  void block(unsigned depth) {
    targets_.push_back(builder_.beginBlock());
    statements(depth + 1, 1 + below(4));
    targets_.pop_back();
    builder_.end();
  }

  void loop(unsigned depth) {
    const Variable counter = builder_.declare(Type::B32);
    const Value outer = counters_.empty() ? builder_.word(1) : counters_.back();
    const Value lane = builder_.systemValue(SystemValue::LocalIdX);
    const Value limit = oneOf({builder_.word(below(6)), builder_.word(8), outer, masked(variable(), 3)});
    const Value step = builder_.word(oneOf({1U, 1U, 2U, 4U}));
    const bool testsFirst = !oneIn(4);
    builder_.write(counter, oneOf({builder_.word(0), builder_.word(0), outer, lane}));

    const ScopeId scope = builder_.beginLoop(hint());
    const ScopeId target = !targets_.empty() && oneIn(6) ? targets_.back() : scope;
    counters_.push_back(builder_.read(counter));
    const auto test = [&] { builder_.exitIf(target, builder_.emit(Op::ULe, limit, counters_.back())); };
    targets_.push_back(scope);
    targets_.push_back(builder_.beginBlock());
    if (testsFirst) test();
    statements(depth + 1, 1 + below(3));
    builder_.end();
    if (!testsFirst) test();
    builder_.write(counter, builder_.emit(Op::Add, counters_.back(), step));
    builder_.end();
    targets_.resize(targets_.size() - 2);
    counters_.pop_back();
  }

  // Its count is opaque to the compiler, and its last iteration may reach the end of a local.
  void walkLocal(unsigned depth) {
    if (tables_.empty()) return;
    const uint32_t local = below(tables_.size());
    const uint32_t stride = builder_.shader().locals[local].bytes / 4;
    const Value limit =
        builder_.emit(Op::SMin, builder_.emit(Op::SRem, variable(), builder_.word(8)), builder_.word(4));
    const Variable counter = builder_.declare(Type::B32);
    builder_.write(counter, builder_.word(0));
    const ScopeId scope = builder_.beginLoop(hint());
    const Value index = builder_.read(counter);
    builder_.exitIf(scope, builder_.emit(Op::SLe, limit, index));
    targets_.push_back(scope);
    targets_.push_back(builder_.beginBlock());
    statements(depth + 1, below(2));
    // Only a guard keeps the longer stride within the local.
    const bool guarded = oneIn(3);
    if (guarded) builder_.exitIf(targets_.back(), builder_.emit(Op::ULt, builder_.word(1), index));
    const Value offset = builder_.emit(Op::Mul, index, builder_.word(stride << guarded));
    const Address address = {Space::Local, builder_.word(local), offset, 4, 4};
    if (!tables_[local] && oneIn(2)) builder_.store(address, operand());
    consume(builder_.load(Type::B32, address));
    builder_.end();
    builder_.write(counter, builder_.emit(Op::Add, index, builder_.word(1)));
    builder_.end();
    targets_.resize(targets_.size() - 2);
  }

  // Too long to unroll, with a 64-bit counter.
  void longLoop() {
    const uint64_t step = oneOf<uint64_t>({1, 4, UINT64_MAX});
    const uint64_t start = oneOf<uint64_t>({0, 20, UINT32_MAX - 8});
    const Value limit = builder_.constant(Type::B64, start + step * (34 + below(24)));
    const Variable counter = builder_.declare(Type::B64);
    builder_.write(counter, builder_.constant(Type::B64, start));
    const ScopeId scope = builder_.beginLoop();
    const Value index = builder_.read(counter);
    const bool testsFirst = oneIn(2);
    if (testsFirst) builder_.exitIf(scope, builder_.emit(Op::Eq, index, limit));
    consume(index);
    targets_.push_back(scope);
    statements(kDeepest, below(2));
    targets_.pop_back();
    const Value next = builder_.emit(Op::Add, index, builder_.constant(Type::B64, step));
    if (!testsFirst) builder_.exitIf(scope, builder_.emit(Op::Eq, next, limit));
    builder_.write(counter, next);
    builder_.end();
  }

  void anyLoop(unsigned depth) {
    if (oneIn(5)) return walkLocal(depth);
    if (oneIn(6)) return longLoop();
    loop(depth);
  }

  void leave(Value test) {
    if (!targets_.empty()) builder_.exitIf(oneIn(2) ? targets_.back() : targets_[below(targets_.size())], test);
  }

  void statements(unsigned depth, uint32_t count) {
    for (; count > 0 && builder_.reachable(); --count) {
      const uint32_t choice = depth == kDeepest ? 6 + below(6 + 2 * memoryShare_) : below(12 + 2 * memoryShare_);
      if (choice == 0 && oneIn(2)) {
        storeOnEveryPath(std::max(depth, kDeepest - 2), below(1000) + 1);
      } else if (choice < 3) {
        ifStatement(depth);
      } else if (choice < 5) {
        block(depth);
      } else if (choice < 6) {
        anyLoop(depth);
      } else if (choice < 8) {
        leave(condition());
      } else if (choice < 12) {
        assign(expression());
      } else if (choice % 2) {
        accessLocal();
      } else {
        accessMemory();
      }
    }
  }

  std::mt19937_64 random_;
  Builder builder_;
  uint32_t memoryShare_;
  std::array<Variable, kVariables> variables_;
  std::array<Value, 2> offsets_;
  std::array<Value, 3> conditions_;
  std::array<Value, 2> ordered_;
  uint32_t edge_ = 0;
  Value divisor_;
  std::vector<Value> counters_;
  std::vector<ScopeId> targets_;
  std::vector<bool> tables_;  // For each local, whether it only ever holds constants.
};

}  // namespace

Function randomFunction(Shader& shader, uint32_t seed) { return Generator(shader, seed).run(); }

harness::IrMachine randomMachine(const Shader& shader, uint32_t seed) {
  std::mt19937 random(seed);
  harness::IrMachine machine;
  for (unsigned i = 0; i < kVariables; ++i) machine.arguments.push_back(random());
  machine.systemValues[unsigned(SystemValue::LocalIdX)] = random() % shader.workgroupSize[0];
  for (std::vector<uint8_t>* memory : {&machine.device, &machine.shared, &machine.pushConstants}) {
    memory->resize(kMemoryBytes);
    for (uint8_t& byte : *memory) byte = uint8_t(random());
  }
  return machine;
}

}  // namespace wavecc::opt

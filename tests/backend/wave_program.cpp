#include "wave_program.h"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/text.h"
#include "support/bits.h"

namespace wavecc::backend {

using ir::Op;
using ir::Type;
using ir::Value;

WaveProgram::WaveProgram(uint32_t seed) : random_(seed) {
  while (budget_ > 0)
    for (Statement& statement : generate(0, 0)) statements_.push_back(std::move(statement));
}

std::vector<WaveProgram::Statement> WaveProgram::generate(unsigned scopes, unsigned nesting) {
  std::vector<Statement> list;
  for (unsigned left = below(6); left > 0 && budget_-- > 0; --left) {
    const unsigned parity = below(2);
    const auto pick = [&](unsigned count) {
      return below(count / 2) * 2 + (below(parity ? 2 : 12) ? parity : 1 - parity);
    };
    const unsigned firstKind = nesting < 5 && below(2) ? unsigned(Kind::If) : 0;
    const unsigned kinds = firstKind ? (scopes ? 5 : 3) : unsigned(below(2) ? Kind::CountBallot : Kind::If);
    Statement statement{Kind(firstKind + below(kinds)),
                        below(kNumbers / 2) * 2 + parity,
                        pick(kNumbers),
                        pick(kNumbers),
                        below(kFlags / 2) * 2 + parity,
                        pick(kFlags)};
    if (statement.kind == Kind::If) {
      statement.body = generate(scopes, nesting + 1);
      if (below(2)) statement.otherwise = generate(scopes, nesting + 1);
    } else if (statement.kind == Kind::Block || statement.kind == Kind::Loop) {
      statement.body = generate(scopes + 1, nesting + 1);
    } else if (statement.kind >= Kind::Exit) {
      statement.depth = below(scopes);
    }
    list.push_back(std::move(statement));
  }
  return list;
}

// Runs each statement for all of its lanes before the next. Lanes that leave a scope wait at its end.
class WaveProgram::Model {
 public:
  using Lanes = uint64_t;

  Model(unsigned firstLane, const std::vector<uint32_t>& inputs) {
    for (unsigned lane = 0; lane < 64; ++lane) {
      for (unsigned i = 0; i < kNumbers; ++i) numbers[i][lane] = inputs[i] * (i % 2 ? firstLane + lane + i : 1);
      for (unsigned i = 0; i < kFlags; ++i) flags[i] |= Lanes{numbers[i][lane] < 0x80000000} << lane;
    }
  }

  Lanes run(const std::vector<Statement>& list, Lanes active) {
    for (const Statement& statement : list)
      if (active) active = statement.kind >= Kind::If ? branch(statement, active) : compute(statement, active);
    return active;
  }

  std::array<std::array<uint32_t, 64>, kNumbers> numbers{};
  std::array<Lanes, kFlags> flags{};

 private:
  Lanes compute(const Statement& s, Lanes active) {
    const auto a = numbers[s.a];
    const auto b = numbers[s.b];
    const Lanes flag = flags[s.flag];
    const Lanes other = flags[s.otherFlag];
    const auto setFlag = [&](Lanes lanes, Lanes value) { flags[s.flag] = (flags[s.flag] & ~lanes) | (value & lanes); };
    uint32_t sum = 0;
    uint32_t largest = 0;
    for (unsigned lane = 0; lane < 64; ++lane) sum += (active >> lane & 1) ? a[lane] : 0;

    for (unsigned lane = 0; lane < 64; ++lane) {
      const Lanes self = Lanes{1} << lane;
      if (!(active & self)) continue;
      uint32_t& result = numbers[s.target][lane];
      switch (s.kind) {
        case Kind::Add: result = a[lane] + b[lane]; break;
        case Kind::MultiplyXor: result = a[lane] * 2654435761U ^ b[lane]; break;
        case Kind::Choose: result = (other & self) ? a[lane] : b[lane]; break;
        case Kind::Compare: setFlag(self, a[lane] < b[lane] ? self : 0); break;
        case Kind::Combine: setFlag(self, s.a % 4 < 2 ? flag & other : flag | other); break;
        case Kind::Invert: setFlag(self, ~other); break;
        case Kind::CountBallot: result = b[lane] + std::popcount(other & active); break;
        case Kind::ReadFirst: result = a[std::countr_zero(active)]; break;
        case Kind::Sum: result = sum; break;
        case Kind::PrefixMaximum: result = largest; break;
        default: result = a[(other & self) ? std::countr_zero(active) : lane];
      }
      largest = std::max(largest, a[lane]);
    }
    return active;
  }

  Lanes branch(const Statement& s, Lanes active) {
    const Lanes where = active & flags[s.flag];
    if (s.kind == Kind::If) {
      const Lanes afterFirst = run(s.body, where);
      return afterFirst | run(s.otherwise, active & ~where);
    }
    if (s.kind >= Kind::Exit) {
      const Lanes leaving = s.kind == Kind::Exit ? active : where;
      waiting_[s.depth] |= leaving;
      return active & ~leaving;
    }
    waiting_.push_back(0);
    const auto limits = numbers[s.a];
    for (uint32_t round = 0; active && (round == 0 || s.kind == Kind::Loop); ++round) {
      for (unsigned lane = 0; lane < 64 && s.kind == Kind::Loop; ++lane)
        if (round > limits[lane] >> 30) waiting_.back() |= active & Lanes{1} << lane;
      active = run(s.body, active & ~waiting_.back());
    }
    active |= waiting_.back();
    waiting_.pop_back();
    return active;
  }

  std::vector<Lanes> waiting_;
};

std::vector<uint32_t> WaveProgram::run(unsigned waveSize, unsigned lanes, const std::vector<uint32_t>& inputs) const {
  std::vector<uint32_t> results;
  for (unsigned first = 0; first < lanes; first += waveSize) {
    const unsigned count = std::min(waveSize, lanes - first);
    Model model(first, inputs);
    model.run(statements_, lowBits(count));
    for (unsigned lane = 0; lane < count; ++lane) {
      for (const auto& number : model.numbers) results.push_back(number[lane]);
      for (const uint64_t flag : model.flags) results.push_back(flag >> lane & 1);
    }
  }
  return results;
}

class WaveProgram::Writer {
 public:
  explicit Writer(ir::Shader& shader) : builder_(shader, ir::Effort::FoldConstants) {}

  ir::Function write(const std::vector<Statement>& statements) {
    const Value index = builder_.systemValue(ir::SystemValue::LocalIndex);
    for (uint32_t i = 0; i < kNumbers; ++i) {
      Value value =
          builder_.load(Type::B32, {ir::Space::PushConstant, {}, builder_.word(0), 4 * i, 4, ir::Flag::ReadOnly});
      if (i % 2) value = builder_.emit(Op::Mul, value, builder_.emit(Op::Add, index, builder_.word(i)));
      builder_.write(numbers_.emplace_back(builder_.declare(Type::B32)), value);
      if (i < kFlags)
        builder_.write(flags_.emplace_back(builder_.declare(Type::Bool)),
                       builder_.emit(Op::ULt, value, builder_.word(1U << 31)));
    }
    writeAll(statements);

    ir::Address address{ir::Space::Buffer, builder_.emit(Op::BufferDescriptor, builder_.word(0)),
                        builder_.emit(Op::Mul, index, builder_.word(4 * kResultsPerLane)), 0, 4};
    for (uint32_t i = 0; i < kResultsPerLane; ++i, address.immediate += 4) {
      builder_.store(address, i < kNumbers ? builder_.read(numbers_[i])
                                           : builder_.emit(Op::Select, builder_.read(flags_[i - kNumbers]),
                                                           builder_.word(1), builder_.word(0)));
    }
    return builder_.finish();
  }

 private:
  void writeAll(const std::vector<Statement>& list) {
    for (const Statement& statement : list) {
      if (!builder_.reachable()) return;
      if (statement.kind >= Kind::If) {
        branch(statement);
      } else {
        const Value value = compute(statement);
        builder_.write(builder_.typeOf(value) == Type::Bool ? flags_[statement.flag] : numbers_[statement.target],
                       value);
      }
    }
  }

  Value combineLanes(Op op, Op with, Value value) {
    const ir::Reduction reduction{with, uint8_t(builder_.shader().waveSize)};
    return builder_.emit(
        {.op = op, .type = Type::B32, .operands = {value}, .immediate = std::bit_cast<uint32_t>(reduction)});
  }

  Value compute(const Statement& s) {
    const Value a = builder_.read(numbers_[s.a]);
    const Value b = builder_.read(numbers_[s.b]);
    const Value other = builder_.read(flags_[s.otherFlag]);
    switch (s.kind) {
      case Kind::Add: return builder_.emit(Op::Add, a, b);
      case Kind::MultiplyXor: return builder_.emit(Op::Xor, builder_.emit(Op::Mul, a, builder_.word(2654435761U)), b);
      case Kind::Choose: return builder_.emit(Op::Select, other, a, b);
      case Kind::Compare: return builder_.emit(Op::ULt, a, b);
      case Kind::Combine: return builder_.emit(s.a % 4 < 2 ? Op::And : Op::Or, builder_.read(flags_[s.flag]), other);
      case Kind::Invert: return builder_.emit(Op::Not, other);
      case Kind::CountBallot:
        return builder_.emit(Op::Add, b, builder_.emit(Op::PopCount, builder_.emit(Op::Ballot, other)));
      case Kind::ReadFirst: return builder_.emit(Op::ReadFirstLane, a);
      case Kind::Sum: return combineLanes(Op::Reduce, Op::Add, a);
      case Kind::PrefixMaximum: return combineLanes(Op::ExclusiveScan, Op::UMax, a);
      default: {
        const Value lane = builder_.emit(Op::LaneId);
        return builder_.emit(Op::Shuffle, a,
                             builder_.emit(Op::Select, other, builder_.emit(Op::ReadFirstLane, lane), lane));
      }
    }
  }

  void branch(const Statement& s) {
    if (s.kind >= Kind::Exit) {
      builder_.exitIf(scopes_[s.depth], s.kind == Kind::Exit ? builder_.boolean(true) : builder_.read(flags_[s.flag]));
      return;
    }
    if (s.kind == Kind::If) {
      builder_.beginIf(builder_.read(flags_[s.flag]));
      writeAll(s.body);
      builder_.beginElse();
      writeAll(s.otherwise);
      builder_.end();
      return;
    }
    s.kind == Kind::Loop ? beginCountedLoop(s) : scopes_.push_back(builder_.beginBlock());
    writeAll(s.body);
    scopes_.pop_back();
    builder_.end();
  }

  void beginCountedLoop(const Statement& s) {
    const Value limit = builder_.emit(Op::UShr, builder_.read(numbers_[s.a]), builder_.word(30));
    const ir::Variable counter = builder_.declare(Type::B32);
    builder_.write(counter, builder_.word(0));
    scopes_.push_back(builder_.beginLoop(s.b % 4 < 3 ? ir::Hint::Never : ir::Hint::None));
    const Value round = builder_.read(counter);
    builder_.exitIf(scopes_.back(), builder_.emit(Op::ULt, limit, round));
    builder_.write(counter, builder_.emit(Op::Add, round, builder_.word(1)));
  }

  ir::Builder builder_;
  std::vector<ir::Variable> numbers_, flags_;
  std::vector<ir::ScopeId> scopes_;
};

std::string WaveProgram::text(unsigned waveSize, unsigned lanes) const {
  Arena arena;
  ir::Shader shader(arena);
  shader.waveSize = waveSize;
  shader.workgroupSize = {lanes, 1, 1};
  shader.pushConstantBytes = 4 * kNumbers;
  shader.bindings.push({.set = 0, .binding = 0, .count = 1, .kind = ir::Binding::Kind::StorageBuffer});
  return ir::print(Writer(shader).write(statements_));
}

}  // namespace wavecc::backend

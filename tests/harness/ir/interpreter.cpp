#include "harness/ir/interpreter.h"

#include <cstring>
#include <stdexcept>
#include <string>

#include "ir/evaluate.h"
#include "support/bits.h"

namespace wavecc::harness {
namespace {

using namespace ir;

constexpr uint8_t kJunk = 0xa5;
constexpr uint64_t kJunkWord = UINT64_MAX / 0xff * kJunk;
constexpr uint32_t kMostSteps = 10'000'000;
constexpr uint64_t kConstantAddress = uint64_t{1} << 40;

// A value of any type, little-endian. Bits past its width are zero.
using Bits = std::array<uint64_t, bytesOf(Type::B512) / 8>;

uint8_t* bytesIn(Bits& bits) { return reinterpret_cast<uint8_t*>(bits.data()); }

// The operation that gives the new contents of memory.
Op arithmeticOf(Op atomic) {
  switch (atomic) {
    case Op::AtomicAdd: return Op::Add;
    case Op::AtomicAnd: return Op::And;
    case Op::AtomicOr: return Op::Or;
    case Op::AtomicXor: return Op::Xor;
    case Op::AtomicUMin: return Op::UMin;
    case Op::AtomicUMax: return Op::UMax;
    case Op::AtomicFAdd: return Op::FAdd;
    case Op::AtomicFMin: return Op::FMin;
    case Op::AtomicFMax: return Op::FMax;
    case Op::AtomicSMin: return Op::SMin;
    default: return Op::SMax;
  }
}

class Interpreter {
 public:
  Interpreter(const Function& function, IrMachine& machine)
      : function_(function),
        machine_(machine),
        values_(function.size()),
        scratch_(function.shader->scratchBytes, kJunk),
        constantData_(function.shader->constantData.begin(), function.shader->constantData.end()) {
    for (const Local& local : function.shader->locals) locals_.emplace_back(local.bytes, kJunk);
  }

  void run() {
    for (uint32_t steps = 0; position_.index() < function_.size(); ++steps) {
      if (steps == kMostSteps) fail("does not end");
      const Instruction& instruction = function_[position_];
      if (has(instruction.op, Trait::Structure)) {
        position_ = follow(instruction);
      } else {
        at(position_) = has(instruction.op, Trait::Memory) ? access(instruction) : compute(instruction);
        position_ = position_ + 1;
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const {
    throw std::runtime_error(std::string(nameOf(function_[position_].op)) + " %" + std::to_string(position_.index()) +
                             " " + fault);
  }

  Bits& at(Value value) { return values_[value.index()]; }
  uint64_t operand(const Instruction& instruction, unsigned index) { return at(instruction.operands[index])[0]; }

  // Gives the phis after `marker` one of their operands, all at once, and gives the position after them.
  Value arrive(Value marker, uint32_t index) {
    std::vector<Bits> inputs;
    for (const Value phi : function_.phisAfter(marker)) inputs.push_back(at(function_.operands(function_[phi])[index]));
    for (const Bits& input : inputs) at(marker = marker + 1) = input;
    return marker + 1;
  }

  Value follow(const Instruction& marker) {
    const Scope& scope = function_.scopes[marker.scope()];
    switch (marker.op) {
      case Op::Block: return position_ + 1;
      case Op::Loop: return arrive(scope.begin, 0);
      case Op::If: return (operand(marker, 0) ? position_ : scope.middle) + 1;
      case Op::Else: return arrive(scope.end, 0);
      case Op::Exit: return operand(marker, 0) ? arrive(scope.end, marker.exitIndex()) : position_ + 1;
      case Op::End:
        if (scope.kind == Op::Loop) return arrive(scope.begin, 1);
        return arrive(scope.end, scope.kind == Op::Block ? scope.exitCount : 1);
      default: fail("is out of place");
    }
  }

  Bits compute(const Instruction& instruction) {
    Bits result = {};
    const uint64_t all = lowBits(bitsOf(instruction.type));
    switch (instruction.op) {
      case Op::Const: return {instruction.constant()};
      case Op::Argument: return {machine_.arguments.at(instruction.immediate) & all};
      case Op::SystemValue: return {machine_.systemValues.at(instruction.immediate)};
      case Op::Undef: std::memset(bytesIn(result), kJunk, bytesOf(instruction.type)); return result;
      case Op::AnyExtend:
        return {operand(instruction, 0) |
                (kJunkWord & all & ~lowBits(bitsOf(function_[instruction.operands[0]].type)))};
      case Op::Select: return at(instruction.operands[operand(instruction, 0) ? 1 : 2]);
      case Op::Extract:
        std::memcpy(bytesIn(result), bytesIn(at(instruction.operands[0])) + instruction.immediate,
                    bytesOf(instruction.type));
        return result;
      case Op::Collect: return collect(instruction);
      case Op::BufferDescriptor: return {instruction.immediate * IrMachine::kBufferStride + operand(instruction, 0)};
      case Op::BufferSize: return {machine_.device.size() - uint32_t(operand(instruction, 0))};
      case Op::ConstantAddress: return {kConstantAddress};
      case Op::Barrier:
      case Op::LaneId:
      case Op::LanesBelow: return {};
      case Op::InverseBallot: return {operand(instruction, 0) & 1};
      case Op::AssumeUniform:
      case Op::Ballot:
      case Op::ReadFirstLane:
      case Op::ReadLane:
      case Op::Shuffle:
      case Op::Reduce:
      case Op::InclusiveScan: return at(instruction.operands[0]);
      default: break;
    }
    std::array<uint64_t, 3> operands = {};
    for (unsigned i = 0; i < info(instruction.op).operandCount; ++i) operands[i] = operand(instruction, i);
    return {calculate(instruction, function_[instruction.operands[0]].type, operands)};
  }

  uint64_t calculate(const Instruction& instruction, Type source, std::array<uint64_t, 3> operands) const {
    const std::optional<uint64_t> bits = evaluate(instruction, source, operands, function_.shader->floatMode);
    if (!bits) fail("cannot be evaluated");
    return *bits;
  }

  Bits collect(const Instruction& instruction) {
    Bits result = {};
    uint8_t* next = bytesIn(result);
    for (const Value part : function_.operands(instruction)) {
      std::memcpy(next, bytesIn(at(part)), bytesOf(function_[part].type));
      next += bytesOf(function_[part].type);
    }
    return result;
  }

  uint8_t* locate(const Instruction& instruction, uint32_t bytes) {
    const uint64_t base = operand(instruction, 0);
    uint64_t address = uint32_t(operand(instruction, 1) + instruction.immediate);
    std::vector<uint8_t>* memory = &machine_.device;
    switch (instruction.space) {
      case Space::Buffer: address += uint32_t(base); break;
      case Space::Global:
        address = base + operand(instruction, 1) + int32_t(instruction.immediate);
        if (address >= kConstantAddress) {
          memory = &constantData_;
          address -= kConstantAddress;
        }
        break;
      case Space::Shared: memory = &machine_.shared; break;
      case Space::Scratch: memory = &scratch_; break;
      case Space::PushConstant: memory = &machine_.pushConstants; break;
      case Space::ConstantData: memory = &constantData_; break;
      case Space::Local: memory = &locals_.at(base); break;
      case Space::Generic: fail("is generic");
      case Space::None: fail("has no space");
    }
    if (address >= memory->size() || bytes > memory->size() - address) fail("is out of range");
    if (address % instruction.alignment()) fail("is not aligned as it states");
    return memory->data() + address;
  }

  Bits access(const Instruction& instruction) {
    const Type type = instruction.op == Op::Store ? function_[instruction.data()].type : instruction.type;
    const uint32_t bytes = bytesOf(type);
    uint8_t* memory = locate(instruction, bytes);
    Bits old = {};
    std::memcpy(bytesIn(old), memory, bytes);
    if (instruction.op == Op::Load) return old;

    Bits data = at(instruction.data());
    if (instruction.op == Op::AtomicCompareExchange) {
      if (std::memcmp(memory, bytesIn(data) + bytes, bytes) != 0) return old;
    } else if (instruction.op != Op::Store && instruction.op != Op::AtomicExchange) {
      data[0] = calculate({.op = arithmeticOf(instruction.op), .type = type}, type, {old[0], data[0]});
    }
    std::memcpy(memory, bytesIn(data), bytes);
    return old;
  }

  const Function& function_;
  IrMachine& machine_;
  std::vector<Bits> values_;
  std::vector<uint8_t> scratch_;
  std::vector<uint8_t> constantData_;
  std::vector<std::vector<uint8_t>> locals_;
  Value position_{0};
};

}  // namespace

void interpret(const Function& function, IrMachine& machine) { Interpreter(function, machine).run(); }

}  // namespace wavecc::harness

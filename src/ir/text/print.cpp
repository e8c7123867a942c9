#include <algorithm>
#include <charconv>
#include <cmath>

#include "ir/evaluate.h"
#include "ir/image.h"
#include "ir/signature.h"
#include "ir/text.h"
#include "ir/text/graphics_header.h"
#include "ir/text/spellings.h"
#include "support/bits.h"

namespace wavecc::ir {
namespace {

using namespace text;

constexpr uint32_t kDataBytesPerLine = 32;
constexpr uint32_t kDeepestIndent = 40;

// The fewest digits that read back as the same bits.
std::string floatLiteral(Type type, uint64_t bits) {
  const double number = floatValue(type, bits);
  if (!std::isfinite(number)) return fmt::format("{:#x}", bits);
  for (int digits = std::fabs(number) < 1e6 && number == std::trunc(number) ? 6 : 1;; ++digits) {
    std::string literal = fmt::format("{:.{}g}", number, digits);
    double read = 0;
    std::from_chars(literal.data(), literal.data() + literal.size(), read);
    if (floatBits(type, read) == bits)
      return literal.find_first_of(".e") == std::string::npos ? literal + ".0" : literal;
  }
}

std::string integerLiteral(Type type, uint64_t bits) {
  if (type == Type::Bool) return bits ? "true" : "false";
  const int64_t number = type < Type::B32 ? int64_t(bits) : signExtend(bits, bitsOf(type));
  return number > -0x100 && number < 0xff00 ? fmt::format("{}", number) : fmt::format("{:#x}", bits);
}

class Printer {
 public:
  explicit Printer(const Function& function) : function_(function), names_(function.arena()) {
    uint32_t count = 0;
    for (const Value value : function.values())
      names_.push(isLiteral(value) || function[value].type == Type::Void ? 0 : ++count);
  }

  std::string run() {
    printHeader(*function_.shader);
    for (const Value value : function_.values()) printLine(value, function_[value]);
    return std::move(text_);
  }

 private:
  template <typename... Arguments>
  void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::vformat(format, fmt::make_format_args(arguments...));
  }

  void printHeader(const Shader& shader) {
    if (shader.stage != Stage::Compute) write("stage {}\n", kStages[unsigned(shader.stage)]);
    const auto [x, y, z] = shader.workgroupSize;
    write("wave {}\nworkgroup {} {} {}\n", shader.waveSize, x, y, z);
    for (const auto& [keyword, member] : kFloatModes)
      if (shader.floatMode.*member != FloatMode().*member) write("{} {}\n", keyword, shader.floatMode.*member);
    if (shader.robustBuffers) write("robust_buffers true\n");
    for (const auto& [keyword, member] : kSizes)
      if (shader.*member) write("{} {}\n", keyword, shader.*member);
    if (shader.graphics) text_ += printGraphicsLines(shader.stage, *shader.graphics);
    for (const Binding& binding : shader.bindings) {
      write("binding {} {} {}", binding.set, binding.binding, kBindingKinds[unsigned(binding.kind)]);
      text_ += binding.count == 1 ? "\n" : fmt::format(" count {}\n", binding.count);
    }
    for (const Local& local : shader.locals) write("local {} align {}\n", local.bytes, local.alignment);
    const uint32_t size = shader.constantData.size();
    for (uint32_t i = 0; i < size; ++i) {
      if (i % kDataBytesPerLine == 0) write("data");
      write("{}{:02x}", i % 4 ? "" : " ", shader.constantData[i]);
      if ((i + 1) % kDataBytesPerLine == 0 || i + 1 == size) write("\n");
    }
    write("\n");
  }

  bool isLiteral(Value value) const { return function_[value].op == Op::Const || function_[value].op == Op::Undef; }

  // Whether the parser can tell the type of a literal from the rest of its line.
  bool typeIsImplied(const Instruction& user, unsigned index) const {
    const std::span<const Value> operands = function_.operands(user);
    const Instruction& literal = function_[operands[index]];
    if (literal.type == Type::B32 || (literal.type == Type::Bool && literal.op == Op::Const)) return true;
    const Signature& signature = signatureOf(user.op);
    const auto isCommon = [&](unsigned i) { return signature.operand(i, user.op).empty(); };
    return isCommon(index) && (signature.result.empty() || (index == 1 && isCommon(0) && !isLiteral(operands[0])));
  }

  void printOperand(const Instruction& user, unsigned index) {
    const Value value = function_.operands(user)[index];
    if (!isLiteral(value)) {
      write("%{}", names_[value]);
      return;
    }
    const Instruction& literal = function_[value];
    const auto spell = isFloatOperand(user.op, index) ? floatLiteral : integerLiteral;
    text_ += literal.op == Op::Undef ? "undef" : spell(literal.type, literal.constant());
    if (!typeIsImplied(user, index)) write(":{}", nameOf(literal.type));
  }

  void printOperands(const Instruction& instruction) {
    for (unsigned index = 0; index < function_.operands(instruction).size(); ++index) {
      text_ += index ? ", " : " ";
      printOperand(instruction, index);
    }
  }

  void printLine(Value value, const Instruction& instruction) {
    const Op op = instruction.op;
    if (isLiteral(value) || (op == Op::Else && function_[value + 1].op == Op::End)) return;
    depth_ -= op == Op::Else || op == Op::End;
    text_.append(2 * std::min(depth_, kDeepestIndent), ' ');
    if (instruction.type != Type::Void) write("%{}:{} = ", names_[value], nameOf(instruction.type));
    if (has(op, Trait::Structure) && instruction.type == Type::Void) {
      printMarker(instruction);
    } else {
      text_ += nameOf(op);
      printFields(value, instruction);
      printMembers(kFlags, instruction.flags.bits());
    }
    text_ += '\n';
  }

  void printMembers(std::span<const std::string_view> names, uint32_t set) {
    for (unsigned member = 0; member < names.size(); ++member)
      if (set >> member & 1) write(" {}", names[member]);
  }

  void printMarker(const Instruction& marker) {
    if (marker.op == Op::End || marker.op == Op::Else) {
      text_ += marker.op == Op::End ? "}" : "} Else {";
      depth_ += marker.op == Op::Else;
      return;
    }
    const Scope& scope = function_.scopes[marker.scope()];
    text_ += nameOf(marker.op);
    if (marker.op != Op::If) write(" @{}{}", scope.kind == Op::Loop ? "loop" : "block", marker.immediate);
    if (marker.op == Op::Exit) {
      if (function_.constantOf(marker.operands[0]) == 1) return;
      write(" if");
      printOperands(marker);
      return;
    }
    printOperands(marker);
    if (scope.hint != Hint::None) write(" {}", kHints[unsigned(scope.hint)]);
    write(" {{");
    ++depth_;
  }

  void printFields(Value value, const Instruction& instruction) {
    if (has(instruction.op, Trait::Memory)) {
      printAccess(instruction);
      return;
    }
    switch (instruction.op) {
      case Op::Argument:
        write(" {}", instruction.immediate);
        if (const Bounds bounds = function_.bounds[value]; bounds.largest != UINT32_MAX)
          write(" largest {}", bounds.largest);
        if (const Bounds bounds = function_.bounds[value]; bounds.possibleOnes != UINT32_MAX)
          write(" ones {:#x}", bounds.possibleOnes);
        break;
      case Op::SystemValue: write(" {}", kSystemValues[instruction.immediate]); break;
      case Op::Barrier: {
        const Barrier barrier = instruction.barrier();
        write(" execution {} memory {}", kReaches[unsigned(barrier.execution)], kReaches[unsigned(barrier.memory)]);
        printMembers(kOrderings, barrier.ordering.bits());
        break;
      }
      case Op::Reduce:
      case Op::InclusiveScan:
      case Op::ExclusiveScan: {
        const Reduction reduction = instruction.reduction();
        write(" {}", nameOf(reduction.op));
        printOperands(instruction);
        if (reduction.clusterSize != function_.shader->waveSize) write(" cluster {}", reduction.clusterSize);
        break;
      }
      default:
        if (instruction.op == Op::Pairwise) write(" {}", nameOf(Op(instruction.immediate)));
        printOperands(instruction);
        if (isDescriptor(instruction.op)) write(" binding {}", instruction.immediate);
        if (isImageAccess(instruction.op)) printImageAccess(imageAccessOf(instruction));
        if (instruction.op == Op::ImageProperty) write(" {}", kImageProperties[instruction.immediate]);
        if ((instruction.op == Op::Extract || hasPlainImmediate(instruction.op)) && instruction.immediate)
          write(" at {}", instruction.immediate);
    }
  }

  void printImageAccess(ImageAccess access) {
    write(" {}", kDimensions[unsigned(access.dimension)]);
    printMembers(kAddressParts, access.parts.bits());
    if (access.atomic == Op::Nop) {
      write(" components {:#x}", access.components);
    } else {
      write(" {}", nameOf(access.atomic));
    }
  }

  void printAccess(const Instruction& access) {
    write(" {}", kSpaces[unsigned(access.space)]);
    if (access.space == Space::Buffer || isAddressed(access.space) || access.space == Space::Local) {
      write(" ");
      printOperand(access, 0);
    }
    write("[");
    printOperand(access, 1);
    const int64_t immediate = int32_t(access.immediate);
    if (immediate) write(" {} {}", immediate < 0 ? '-' : '+', std::abs(immediate));
    write("]");
    if (access.op != Op::Load) {
      write(", ");
      printOperand(access, 2);
    }
    write(" align {}", access.alignment());
  }

  const Function& function_;
  IdVector<Value, uint32_t> names_;
  std::string text_;
  uint32_t depth_ = 0;
};

}  // namespace

std::string print(const Function& function) { return Printer(function).run(); }

}  // namespace wavecc::ir

// Text is first transcribed as it stands, so that the verifier can blame its lines, and then goes through the builder.
#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/rebuilder.h"
#include "ir/signature.h"
#include "ir/text.h"
#include "ir/text/header.h"
#include "ir/text/operands.h"
#include "ir/text/spellings.h"
#include "ir/verify.h"

namespace wavecc::ir {
namespace {

using namespace text;

// A line has at most two literals, and one more for each comma.
uint32_t mostLiteralsIn(std::string_view text) {
  const size_t lines = 1 + std::ranges::count(text, '\n');
  const size_t count = std::min(2 * lines + std::ranges::count(text, ','), text.size() / 2);
  return uint32_t(std::min<size_t>(count, limits::kInputInstructions));
}

class Parser {
 public:
  // Placeless values must come first, so room is left for more than the text could hold.
  Parser(std::string_view text, Shader& shader)
      : text_(text), function_(shader), firstPlaced_(mostLiteralsIn(text) + 1) {
    function_.instructions.resize(firstPlaced_, {.op = Op::Undef, .type = Type::B32});
    function_.bounds.resize(firstPlaced_);
  }

  Function run() {
    bool inHeader = true;
    for (uint32_t number = 1; !text_.empty(); ++number) {
      const std::string_view text = text_.substr(0, text_.find('\n'));
      text_.remove_prefix(std::min(text.size() + 1, text_.size()));
      line_ = Line(text, Origin(number));
      if (line_.peek().empty()) continue;
      inHeader = inHeader && parseHeaderLine(line_, *function_.shader);
      if (!inHeader) parseStatement();
      line_.expectEnd();
    }
    checkHeader(*function_.shader);
    if (!open_.empty())
      failInvalid(function_[function_.scopes[open_.back().id].begin].origin, "this '{{' is never closed");
    for (const auto& [phi, name] : nextValues_)
      function_.instructions[phi].operands[1] = find(name, function_[phi].origin);
    function_.bounds.resize(function_.size());
    return function_;
  }

 private:
  struct OpenScope {
    ScopeId id;
    std::string_view label;
    ScopeId hidden;  // The scope further out that has the same label.
  };

  void requireRoom(size_t used) const {
    if (used >= limits::kInputInstructions)
      failUnsupported(line_.origin(), "the text has over {} instructions and literals", limits::kInputInstructions);
  }

  Value add(Instruction instruction) {
    requireRoom(function_.size() - firstPlaced_ + placelessCount_);
    instruction.origin = line_.origin();
    if (!has(instruction.op, Trait::Placeless)) return function_.instructions.add(instruction);
    function_.instructions[Value(placelessCount_)] = instruction;
    return Value(placelessCount_++);
  }

  Value find(std::string_view name, Origin origin) const {
    const auto found = names_.find(name);
    if (found == names_.end()) failInvalid(origin, "{} is not defined", name);
    return found->second;
  }

  Type typeOf(Operand operand) const {
    return operand.token[0] == '%' ? function_[find(operand.token, line_.origin())].type : operand.type;
  }

  Value valueOf(Operand operand, Type implied, bool isFloat = false) {
    if (operand.token[0] == '%') return find(operand.token, line_.origin());
    const Type type = operand.type == Type::Void ? implied : operand.type;
    if (operand.token == "undef") return add({.op = Op::Undef, .type = type});
    const std::optional<uint64_t> bits = readLiteral(operand.token, type, isFloat);
    if (!bits) failInvalid(line_.origin(), "'{}' is no {} constant", operand.token, nameOf(type));
    return add({.op = Op::Const, .type = type, .operands = {Value(uint32_t(*bits)), Value(uint32_t(*bits >> 32))}});
  }

  void parseStatement() {
    if (line_.accept("}")) {
      closeScope();
      return;
    }
    std::string_view name;
    Instruction instruction = {};
    if (line_.peek().starts_with('%')) {
      name = line_.takeName('%', "a name");
      instruction.type = acceptType(line_);
      line_.expect("=");
    }
    const Op op = instruction.op = takeOp(line_);
    if (info(op).result == ResultType::Void && !name.empty())
      failInvalid(line_.origin(), "{} has no result", nameOf(op));
    if (op == Op::Block || op == Op::Loop || op == Op::If) {
      openScope(op);
    } else if (op == Op::Exit) {
      parseExit();
    } else if (op == Op::Else || op == Op::End || op == Op::Nop || op == Op::Forward) {
      failInvalid(line_.origin(), "{} cannot stand here", nameOf(op));
    } else if (const Value value = parseOperation(instruction); !name.empty() && !names_.emplace(name, value).second) {
      failInvalid(line_.origin(), "{} is defined twice", name);
    }
  }

  void openScope(Op kind) {
    if (open_.size() == limits::kNesting)
      failUnsupported(line_.origin(), "scopes nest more than {} deep", limits::kNesting);
    Instruction marker = {.op = kind, .immediate = function_.scopes.size()};
    if (kind == Op::If) marker.operands[0] = valueOf(takeOperand(line_), Type::Bool);
    const std::string_view label = kind == Op::If ? "" : line_.takeName('@', "a label, such as @done");
    const auto hint = Hint(line_.acceptOneOf(kHints).value_or(0));
    line_.expect("{");
    const ScopeId parent = open_.empty() ? ScopeId() : open_.back().id;
    const ScopeId id = function_.scopes.add({.kind = kind, .hint = hint, .parent = parent, .begin = add(marker)});
    open_.push_back({id, label, std::exchange(labels_[label], id)});
  }

  void closeScope() {
    if (open_.empty()) failInvalid(line_.origin(), "this '}}' closes nothing");
    const ScopeId id = open_.back().id;
    Scope& scope = function_.scopes[id];
    if (scope.kind == Op::If && !scope.middle) {
      scope.thenFallsThrough = reachable_;
      scope.middle = add({.op = Op::Else, .immediate = id.index()});
      reachable_ = true;
      if (line_.accept("Else")) {
        line_.expect("{");
        return;
      }
    }
    scope.fallsThrough = reachable_;
    scope.end = add({.op = Op::End, .immediate = id.index()});
    reachable_ = scope.exitCount || scope.thenFallsThrough || (reachable_ && scope.kind != Op::Loop);
    labels_[open_.back().label] = open_.back().hidden;
    open_.pop_back();
  }

  void parseExit() {
    const std::string_view label = line_.takeName('@', "a label");
    const ScopeId target = labels_[label];
    if (!target) failInvalid(line_.origin(), "no scope around this line is {}", label);
    const Value condition = valueOf(line_.accept("if") ? takeOperand(line_) : Operand{"true"}, Type::Bool);
    const Value index(function_.scopes[target].exitCount++);
    add({.op = Op::Exit, .operands = {condition, index}, .immediate = target.index()});
    if (function_.constantOf(condition).value_or(0)) reachable_ = false;
  }

  Value parseOperation(Instruction instruction) {
    const Op op = instruction.op;
    operands_.clear();
    if (op == Op::Const)
      return valueOf(takeOperand(line_), instruction.type == Type::Void ? Type::B32 : instruction.type);
    if (op == Op::Argument) return parseArgument(instruction);
    if (has(op, Trait::Memory)) {
      parseAddress(instruction);
    } else if (op == Op::SystemValue) {
      instruction.immediate = line_.takeOneOf(kSystemValues, "a system value");
      instruction.type = info(instruction.systemValue()).type;
    } else if (op == Op::Pairwise) {
      instruction.immediate = uint32_t(takeOp(line_));
    } else if (op == Op::Barrier) {
      instruction.immediate = std::bit_cast<uint32_t>(takeBarrier(line_));
    } else if (op == Op::Reduce || op == Op::InclusiveScan || op == Op::ExclusiveScan) {
      Reduction reduction = {takeOp(line_), uint8_t(function_.shader->waveSize)};
      takeOperands(op);
      if (line_.accept("cluster")) reduction.clusterSize = uint8_t(line_.takeNumber(1, reduction.clusterSize));
      instruction.immediate = std::bit_cast<uint32_t>(reduction);
    }
    takeOperands(op);
    bindOperands(instruction);
    parseAttributes(instruction);
    return add(instruction);
  }

  Value parseArgument(Instruction instruction) {
    if (instruction.type == Type::Void) instruction.type = Type::B32;
    instruction.immediate = line_.takeNumber();
    const Value value = add(instruction);
    if (line_.accept("largest")) function_.bounds[value].largest = line_.takeNumber();
    if (line_.accept("ones")) function_.bounds[value].possibleOnes = line_.takeNumber();
    return value;
  }

  void parseAddress(Instruction& access) {
    access.space = Space(line_.takeOneOf(kSpaces, "a space, such as Buffer"));
    Operand base = line_.peek() == "[" ? Operand{"0"} : takeOperand(line_);
    if (isAddressed(access.space) && base.type == Type::Void) base.type = Type::B64;
    line_.expect("[");
    operands_ = {base, takeOperand(line_)};
    if (line_.accept("+")) {
      access.immediate = line_.takeNumber();
    } else if (line_.accept("-")) {
      access.immediate = -line_.takeNumber();
    }
    line_.expect("]");
  }

  // Takes those that the operation still lacks.
  void takeOperands(Op op) {
    const uint8_t count = info(op).operandCount;
    while (count == kList ? operands_.empty() || line_.peek() == "," : operands_.size() < count) {
      requireRoom(operands_.size());
      if (!operands_.empty()) line_.expect(",");
      operands_.push_back(takeOperand(line_));
    }
  }

  // The type that the operands and result have in common.
  Type commonType(const Instruction& instruction) const {
    const Signature& signature = signatureOf(instruction.op);
    if (signature.result.empty() && instruction.type != Type::Void) return instruction.type;
    const size_t known = instruction.op == Op::LoopPhi ? 1 : operands_.size();
    for (unsigned i = 0; i < known; ++i)
      if (signature.operand(i, instruction.op).empty() && typeOf(operands_[i]) != Type::Void)
        return typeOf(operands_[i]);
    return onlyType(signature.common, Type::B32);
  }

  void bindOperands(Instruction& instruction) {
    const Op op = instruction.op;
    const Signature& signature = signatureOf(op);
    const Type common = commonType(instruction);
    const bool isList = info(op).operandCount == kList;
    if (isList) instruction.operands = {Value(function_.lists.size()), Value(uint32_t(operands_.size()))};
    unsigned bits = 0;
    for (unsigned i = 0; i < operands_.size(); ++i) {
      if (op == Op::LoopPhi && i == 1 && operands_[i].token[0] == '%') {
        nextValues_.emplace_back(function_.instructions.nextId(), operands_[i].token);
        continue;
      }
      const Types allowed = signature.operand(i, op);
      const Type implied = allowed.empty() ? common : onlyType(allowed, Type::B32);
      const Value value = valueOf(operands_[i], implied, isFloatOperand(op, i));
      (isList ? function_.lists.push({}) : instruction.operands[i]) = value;
      bits += bitsOf(function_[value].type);
    }
    if (instruction.type != Type::Void || info(op).result == ResultType::Void) return;
    instruction.type = signature.result.empty() ? common : onlyType(signature.result, Type::Void);
    if (op == Op::Collect) instruction.type = typeOfBits(bits);
    if (instruction.type == Type::Void) failInvalid(line_.origin(), "{} needs a result type, as in %x:b32", nameOf(op));
  }

  void parseAttributes(Instruction& instruction) {
    if (isDescriptor(instruction.op)) {
      line_.expect("binding");
      instruction.immediate = line_.takeNumber();
    } else if (isImageAccess(instruction.op)) {
      instruction.immediate = std::bit_cast<uint32_t>(takeImageAccess(line_, instruction.op));
    } else if (instruction.op == Op::ImageProperty) {
      instruction.immediate = line_.takeOneOf(kImageProperties, "a property, such as Width");
    } else if ((instruction.op == Op::Extract || hasPlainImmediate(instruction.op)) && line_.accept("at")) {
      instruction.immediate = line_.takeNumber();
    } else if (has(instruction.op, Trait::Memory)) {
      const Type type = instruction.op == Op::Store ? function_[instruction.data()].type : instruction.type;
      const uint32_t usual = instruction.op == Op::Load || instruction.op == Op::Store ? 4 : 8;
      const uint32_t alignment = line_.accept("align") ? line_.takeAlignment() : std::clamp(bytesOf(type), 1U, usual);
      instruction.alignmentLog2 = std::countr_zero(alignment) & 0xf;
    }
    while (const std::optional<unsigned> flag = line_.acceptOneOf(kFlags)) instruction.flags |= Flag(*flag);
  }

  std::string_view text_;
  Function function_;
  Line line_{{}, Origin::Unknown};
  uint32_t firstPlaced_;
  uint32_t placelessCount_ = 0;
  std::unordered_map<std::string_view, Value> names_;
  std::unordered_map<std::string_view, ScopeId> labels_;  // Of the open scopes.
  std::vector<OpenScope> open_;
  std::vector<Operand> operands_;
  std::vector<std::pair<Value, std::string_view>> nextValues_;  // Of loop phis: they are defined further down.
  bool reachable_ = true;
};

}  // namespace

Function parse(std::string_view text, Shader& shader, Effort effort) {
  const Function transcript = Parser(text, shader).run();
  verifyInput(transcript);
  return Rebuilder(transcript, effort).run();
}

}  // namespace wavecc::ir

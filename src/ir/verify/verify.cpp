#include "ir/verify.h"

#include <algorithm>

#include "ir/graphics.h"
#include "ir/image.h"
#include "ir/matrix.h"
#include "ir/pairwise.h"
#include "ir/signature.h"
#include "ir/verify/images.h"
#include "ir/verify/stages.h"

namespace wavecc::ir {
namespace {

// The dominator tree of the runs of code between markers. A parent is older than its children.
class Dominators {
 public:
  using Node = Id<struct RunTag>;

  explicit Dominators(Arena& arena) : nodes_(arena) { nodes_.push({Node(0), Node(0), 0}); }

  // Skew-binary jump pointers (Myers, 1983) make every climb logarithmic.
  Node addChild(Node parent) {
    const Links up = nodes_[parent];
    const Links far = nodes_[up.jump];
    const bool merge = up.depth - far.depth == far.depth - nodes_[far.jump].depth;
    return nodes_.add({parent, merge ? far.jump : parent, up.depth + 1});
  }

  bool dominates(Node ancestor, Node node) const { return climb(node, ancestor) == ancestor; }

  Node commonAncestor(Node a, Node b) const {
    while (a != b) {
      a = climb(a, b);
      b = climb(b, a);
    }
    return a;
  }

 private:
  struct Links {
    Node parent, jump;
    uint32_t depth;
  };

  Node climb(Node node, Node limit) const {
    while (node > limit) node = nodes_[node].jump > limit ? nodes_[node].jump : nodes_[node].parent;
    return node;
  }

  IdVector<Node, Links> nodes_;
};

bool isAligned(uint32_t offset, Type type) { return offset % std::min(bytesOf(type), 4U) == 0; }

bool canReduce(Op op, Type type) {
  using enum Op;
  if (op == And || op == Or || op == Xor) return true;
  if (op == FAdd || op == FMul || op == FMin || op == FMax) return type >= Type::B16;
  return type != Type::Bool && (op == Add || op == Mul || op == UMin || op == UMax || op == SMin || op == SMax);
}

bool canDescribe(Op op, Binding::Kind kind) {
  using enum Binding::Kind;
  if (kind == CombinedImageSampler) return op != Op::BufferDescriptor;
  if (kind == SampledImage || kind == StorageImage || kind == InputAttachment) return op == Op::ImageDescriptor;
  return op == (kind == Sampler ? Op::SamplerDescriptor : Op::BufferDescriptor);
}

class Verifier {
 public:
  Verifier(const Function& function, Error::Kind kind)
      : function_(function),
        shader_(*function.shader),
        kind_(kind),
        dominators_(function.arena()),
        runs_(function.arena(), function.size()),
        edges_(function.arena(), function.scopes.size(), Vector<Node>(function.arena())) {}

  void checkMeaning() {
    for (const Value value : function_.values()) {
      position_ = value;
      const Instruction& instruction = function_[value];
      for (const Value operand : function_.operands(instruction))
        require(operand.index() < function_.size(), "an operand is missing");
      checkTypes(instruction);
      checkFields(instruction);
      checkOutputOrder(instruction.op);
      checkFlow(instruction);
      runs_[value] = current_;
    }
    if (open_) position_ = function_.scopes[open_].begin;
    require(!open_, "the scope has no end");
  }

  void checkTidiness() {
    IdVector<Value, uint32_t> uses(function_.arena(), function_.size());
    for (const Instruction& instruction : function_.instructions)
      for (const Value operand : function_.operands(instruction)) ++uses[operand];
    for (const Value value : function_.values()) {
      position_ = value;
      const Instruction& instruction = function_[value];
      require(uses[value] == function_.useCounts[value], "the use count is wrong");
      require(uses[value] || instruction.type == Type::Void || has(instruction.op, Trait::Effect) ||
                  instruction.flags.has(Flag::Volatile),
              "the value is dead");
      if (instruction.op == Op::Block) require(scopeOf(instruction).exitCount, "nothing exits the scope");
      if (instruction.op == Op::Loop) require(scopeOf(instruction).fallsThrough, "the loop cannot repeat");
    }
  }

 private:
  using Node = Dominators::Node;

  template <typename... Arguments>
  void require(bool holds, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (holds) return;
    const Instruction& instruction = function_[position_];
    const std::string fault = fmt::vformat(format, fmt::make_format_args(arguments...));
    if (kind_ == Error::Kind::Invalid) failInvalid(instruction.origin, "{}: {}", nameOf(instruction.op), fault);
    failInternal(instruction.origin, "malformed IR at instruction {}, {}: {}", position_.index(),
                 nameOf(instruction.op), fault);
  }

  Type typeOf(Value value) const { return function_[value].type; }

  const Scope& scopeOf(const Instruction& marker) const {
    require(marker.immediate < function_.scopes.size(), "there is no such scope");
    return function_.scopes[marker.scope()];
  }

  void checkTypes(const Instruction& instruction) const {
    const Signature& signature = signatureOf(instruction.op);
    Types common = signature.common;
    const auto fits = [&](Type type, Types allowed) {
      if (!allowed.empty()) return allowed.has(type);
      common = common & type;
      return !common.empty();
    };
    unsigned index = 0;
    for (const Value operand : function_.operands(instruction)) {
      const bool allowed = fits(typeOf(operand), signature.operand(index++, instruction.op));
      require(allowed, "operand {} cannot be {}", index, nameOf(typeOf(operand)));
    }
    require(fits(instruction.type, signature.result), "the result cannot be {}", nameOf(instruction.type));
  }

  void checkFields(const Instruction& instruction) const {
    if (has(instruction.op, Trait::Memory)) checkAccess(instruction);
    if (isImageAccess(instruction.op)) {
      const std::string_view fault = findImageFault(function_, instruction);
      require(fault.empty(), "{}", fault);
    }
    if (instruction.op >= Op::Input && instruction.op <= Op::IsHelper) {
      const std::string_view fault = findStageFault(function_, instruction);
      require(fault.empty(), "{}", fault);
    }
    const std::span<const Value> operands = function_.operands(instruction);
    const Type source = operands.empty() ? Type::Void : typeOf(operands[0]);
    switch (instruction.op) {
      case Op::Nop:
      case Op::Forward: require(false, "only a draft may hold this"); break;
      case Op::Collect: checkCollect(instruction); break;
      case Op::Extract:
        require(uint64_t{instruction.immediate} + bytesOf(instruction.type) <= bytesOf(source),
                "the bytes lie outside the operand");
        require(isAligned(instruction.immediate, instruction.type), "the offset is not aligned");
        break;
      case Op::ZeroExtend:
      case Op::SignExtend:
      case Op::AnyExtend: require(source < instruction.type, "the result must be wider than the operand"); break;
      case Op::BufferDescriptor:
      case Op::ImageDescriptor:
      case Op::SamplerDescriptor:
        require(instruction.immediate < shader_.bindings.size(), "there is no binding {}", instruction.immediate);
        require(canDescribe(instruction.op, shader_.bindings[instruction.immediate].kind),
                "binding {} is of another kind", instruction.immediate);
        break;
      case Op::Reduce:
      case Op::InclusiveScan:
      case Op::ExclusiveScan: checkReduction(instruction); break;
      case Op::Pairwise:
        require(instruction.immediate < kOpCount && hasPairwiseForm(halfOperationOf(instruction)),
                "the operation has no pairwise form");
        break;
      case Op::Derivative:
        require(instruction.immediate <= uint32_t(Derivative::FineY), "there is no such kind of derivative");
        break;
      case Op::MatrixProduct:
        require(instruction.immediate <= uint32_t(MatrixProduct::SignedBytes), "there is no such kind of product");
        break;
      default: break;
    }
  }

  // Only a tessellation control shader's outputs are memory. No phi joins those of other stages.
  void checkOutputOrder(Op op) {
    if (has(op, Trait::Structure)) require(!awaitsVertex_, "it stands between an Output and its EmitVertex");
    if (op == Op::EmitVertex) awaitsVertex_ = false;
    if (op != Op::Output || shader_.stage == Stage::TessellationControl) return;
    awaitsVertex_ = shader_.stage == Stage::Geometry;
    require(awaitsVertex_ || !open_, "in this stage it must stand outside every scope");
  }

  void checkCollect(const Instruction& collect) const {
    uint32_t offset = 0;
    for (const Value part : function_.operands(collect)) {
      require(isAligned(offset, typeOf(part)), "the part at byte {} is not aligned", offset);
      offset += bytesOf(typeOf(part));
    }
    require(offset == bytesOf(collect.type), "{} bytes do not make a {}", offset, nameOf(collect.type));
  }

  void checkReduction(const Instruction& instruction) const {
    const auto [op, clusterSize, padding] = instruction.reduction();
    require(canReduce(op, instruction.type), "{} cannot combine lanes of {}", nameOf(op), nameOf(instruction.type));
    require(std::has_single_bit(clusterSize) && clusterSize <= shader_.waveSize,
            "the cluster size must be a power of two, up to the wave size");
    require(instruction.op == Op::Reduce || clusterSize == shader_.waveSize, "a scan spans the whole wave");
  }

  void checkAccess(const Instruction& access) const {
    const Space space = access.space;
    require(space != Space::None, "the access has no space");
    const Type base = space == Space::Buffer ? Type::B128 : isAddressed(space) ? Type::B64 : Type::B32;
    require(typeOf(access.base()) == base, "the base must be {}", nameOf(base));
    const uint64_t index = function_.constantOf(access.base()).value_or(UINT64_MAX);
    if (space == Space::Local) {
      require(index < shader_.locals.size(), "the base must be the index of a local");
    } else if (base == Type::B32) {
      require(index == 0, "the base must be 0");
    }
    if (access.op == Op::Load) return;
    require(space != Space::PushConstant && space != Space::ConstantData && !access.flags.has(Flag::ReadOnly),
            "the memory cannot be written");
    if (access.op == Op::AtomicCompareExchange)
      require(bitsOf(typeOf(access.data())) == 2 * bitsOf(access.type), "the data must be twice as wide as the result");
  }

  void requireAvailable(Value operand, Node run) const {
    require(runs_[operand] && dominators_.dominates(runs_[operand], run), "an operand is not set on every path here");
  }

  void checkFlow(const Instruction& instruction) {
    const Op op = instruction.op;
    const Op previous = position_.index() ? function_[position_ - 1].op : Op::Undef;
    if (has(op, Trait::Placeless)) require(has(previous, Trait::Placeless), "placeless values must come first");
    if (op == Op::LoopPhi) require(previous == op || previous == Op::Loop, "it must follow the start of a loop");
    if (op == Op::Phi) require(previous == op || previous == Op::End, "it must follow the end of a scope");
    if (op != Op::Else && op != Op::End) require(bool(current_), "no lane can get here");
    if (op == Op::LoopPhi) {
      requireAvailable(instruction.operands[0], edges_[open_][0]);
    } else if (op == Op::Phi) {
      checkPhi(instruction);
    } else {
      for (const Value operand : function_.operands(instruction)) requireAvailable(operand, current_);
      if (has(op, Trait::Structure)) checkMarker(instruction, scopeOf(instruction));
    }
  }

  void checkPhi(const Instruction& phi) const {
    const std::span<const Value> inputs = function_.operands(phi);
    const std::span<const Node> ways = waysToEnd(ended_);
    require(inputs.size() == ways.size(), "it has {} operands for {} ways in", inputs.size(), ways.size());
    require(function_.scopes[ended_].kind != Op::If || ways.size() == 2, "both arms must fall through");
    for (unsigned i = 0; i < inputs.size(); ++i) requireAvailable(inputs[i], ways[i]);
  }

  std::span<const Node> waysToEnd(ScopeId id) const { return edges_[id].slice(1, edges_[id].size() - 1); }

  void checkMarker(const Instruction& marker, const Scope& scope) {
    Vector<Node>& edges = edges_[marker.scope()];
    switch (marker.op) {
      case Op::Else:
        require(marker.scope() == open_ && scope.kind == Op::If && scope.middle == position_, "it is misplaced");
        require(scope.thenFallsThrough == bool(current_), "thenFallsThrough is wrong");
        if (current_) edges.push(current_);
        current_ = dominators_.addChild(edges[0]);
        break;
      case Op::Exit:
        require(scope.kind != Op::If && scope.contains(position_), "the target is no Block or Loop around it");
        require(marker.exitIndex() + 1 == edges.size(), "its index is wrong");
        edges.push(current_);
        current_ = function_.constantOf(marker.operands[0]).value_or(0) ? Node() : dominators_.addChild(current_);
        break;
      case Op::End: checkEnd(marker.scope(), scope); break;
      default:
        require(scope.kind == marker.op && scope.begin == position_ && scope.parent == open_, "its scope is wrong");
        edges.push(current_);
        current_ = dominators_.addChild(current_);
        open_ = marker.scope();
    }
  }

  void checkEnd(ScopeId id, const Scope& scope) {
    require(id == open_ && scope.end == position_, "it is misplaced");
    require(scope.fallsThrough == bool(current_), "fallsThrough is wrong");
    require(scope.kind == Op::If ? bool(scope.middle) : scope.exitCount == waysToEnd(id).size(), "its scope is wrong");
    if (current_ && scope.kind == Op::Loop) {
      for (const Value phi : function_.phisAfter(scope.begin)) {
        position_ = phi;
        requireAvailable(function_[phi].operands[1], current_);
      }
    } else if (current_) {
      edges_[id].push(current_);
    }
    Node dominator;
    for (const Node way : waysToEnd(id)) dominator = dominator ? dominators_.commonAncestor(dominator, way) : way;
    current_ = dominator ? dominators_.addChild(dominator) : Node();
    ended_ = id;
    open_ = scope.parent;
  }

  const Function& function_;
  const Shader& shader_;
  Error::Kind kind_;
  Dominators dominators_;
  IdVector<Value, Node> runs_;
  IdVector<ScopeId, Vector<Node>> edges_;  // The run before the scope, then each run that leads to its End.
  Value position_;
  Node current_ = Node(0);  // None in unreachable code.
  ScopeId open_, ended_;
  bool awaitsVertex_ = false;
};

}  // namespace

void verify(const Function& function) {
  Verifier verifier(function, Error::Kind::Internal);
  verifier.checkMeaning();
  verifier.checkTidiness();
}

void verifyInput(const Function& function) { Verifier(function, Error::Kind::Invalid).checkMeaning(); }

}  // namespace wavecc::ir

#define SPV_ENABLE_UTILITY_CODE
#include "spirv/kernel/flow/body_reader.h"

#include <utility>

#include "spirv/control/control_instructions.h"
#include "spirv/kernel/instructions.h"
#include "spirv/kernel/memory/variables.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// A longer chain of conditions that all end in the same place goes on as a flat row of exits.
constexpr uint32_t kLongestChain = 4;

// Where lanes go that fall off the end of the code being read.
struct Tail {
  NodeId next;  // None if they may not.
  uint32_t ifCount = 0;
};

class BodyReader {
 public:
  BodyReader(KernelScope& scope, const FunctionPlan& plan)
      : scope_(scope),
        context_(scope.context),
        module_(context_.module),
        builder_(context_.builder),
        dominators_(context_.dominators),
        plan_(plan),
        nodes_(plan.graph.nodes),
        header_(module_.at(plan.function.offset)),
        resultType_(context_.resultType(header_)),
        states_(context_.arena, nodes_.size()) {}

  std::span<const Value> read() {
    context_.spend(header_, nodes_.size());
    const bool returnsValue = resultType_.kind != Type::Kind::Void;
    if (returnsValue) firstResult_ = context_.declareVariables(header_, resultType_);
    if (plan_.graph.dispatches) declareForDispatch();
    if (nodes_.size() > 1) returnScope_ = builder_.beginBlock();
    readTree(NodeId(0), {});
    if (returnScope_) builder_.end();
    if (!returnsValue) return {};
    Value* values = context_.allocate(header_, resultType_);
    for (uint32_t i = 0; i < resultType_.scalarCount; ++i) values[i] = builder_.read(firstResult_ + i);
    return {values, resultType_.scalarCount};
  }

 private:
  struct State {
    ir::ScopeId scope;             // What a branch to the node leaves.
    Region end = Region::Nowhere;  // Of its instructions.
  };

  // Each of these gives the node that is to be read in its own place, or none. That keeps the recursion shallow.
  void readTree(NodeId node, Tail tail) {
    if (!node) return;
    const KernelReader::Nesting nesting(scope_.reader, header_);
    // Joins and exits open scopes without any recursion here.
    if (builder_.depth() > ir::limits::kNesting)
      header_.unsupported("its control flow needs scopes that nest more than {} deep", ir::limits::kNesting);
    while (node && builder_.reachable()) node = nodes_[node].isLoop ? readLoop(node, tail) : readNode(node, tail);
  }

  NodeId readLoop(NodeId header, Tail tail) {
    const FlowNode& node = nodes_[header];
    for (NodeId exit = node.lastExit; exit != node.firstExit; exit = nodes_[exit].previous)
      states_[exit].scope = builder_.beginBlock();
    const NodeId after = node.firstExit ? node.firstExit : tail.next;
    const ir::ScopeId loop = builder_.beginLoop(unrollHint(node));
    const ir::ScopeId outer = after ? std::exchange(states_[after].scope, loop) : ir::ScopeId();
    states_[header].scope = builder_.beginBlock();
    readTree(readNode(header, {header}), {header});
    builder_.end();
    if (after) states_[after].scope = outer;
    if (node.firstExit) return readFollowers(node.firstExit);
    builder_.end();
    return {};
  }

  NodeId readNode(NodeId id, Tail tail) {
    const FlowNode& node = nodes_[id];
    dominators_.enter(node.dominator ? states_[node.dominator].end : dominators_.current());
    if (node.block) readInstructions(node.block);
    if (!builder_.reachable()) return {};
    states_[id].end = dominators_.current();
    if (!node.firstJoin) return readTerminator(id, tail);

    for (NodeId join = node.lastJoin; join; join = nodes_[join].previous) states_[join].scope = builder_.beginBlock();
    readTree(readTerminator(id, {node.firstJoin}), {node.firstJoin});
    return readFollowers(node.firstJoin);
  }

  // A scope is open for each in the list.
  NodeId readFollowers(NodeId follower) {
    for (builder_.end(); nodes_[follower].next; builder_.end()) {
      readTree(follower, {nodes_[follower].next});
      follower = nodes_[follower].next;
    }
    return follower;
  }

  // The hint is all that a merge instruction is good for.
  ir::Hint unrollHint(const FlowNode& header) const {
    const uint32_t merge = header.block ? module_.blocks[header.block].merge : 0;
    return merge && module_.at(merge).opcode() == OpLoopMerge ? hintOf(module_.at(merge)[3]) : ir::Hint::None;
  }

  void setOrigin(const Instruction& in) {
    if (scope_.reader.isHome(scope_)) builder_.setOrigin(in.origin());
  }

  InstructionRange instructionsOf(BlockId block) const {
    return module_.range(module_.at(module_.blocks[block].label).endOffset(), module_.blocks[block].end);
  }

  [[gnu::noinline]] void readInstructions(BlockId id) {
    const Block& block = module_.blocks[id];
    context_.spend(header_, kBlockWork);
    if (block.phiEnd) scope_.phis.read(id);
    for (const Instruction in : instructionsOf(id)) {
      context_.spend(in, 1);
      setOrigin(in);
      if (in.opcode() == OpVariable) {
        declareLocal(context_, in, plan_);
      } else {
        readKernelInstruction(context_, in);
        if (!builder_.reachable()) return;
      }
    }
    if (!block.terminator) module_.at(block.label).invalid("the block does not end in a branch or a return");
    if (plan_.graph.dispatches) saveResults(id);
  }

  NodeId readTerminator(NodeId id, Tail tail) {
    const FlowNode& node = nodes_[id];
    if (!node.block) return readCases(id, tail, builder_.read(meantBlock_));
    const Instruction in = module_.at(module_.blocks[node.block].terminator);
    setOrigin(in);
    if (node.edges.size() == 1) return take(id, node.edges[0], tail);
    if (in.opcode() == OpSwitch) return readCases(id, tail, context_.scalar(in, 1, Category::Integer));
    if (in.opcode() == OpBranchConditional) return readCondition(id, tail, context_.scalar(in, 1, Category::Bool));
    readReturn(in);
    return {};
  }

  // OpUnreachable returns too, with an undefined result: lanes must go somewhere.
  [[gnu::noinline]] void readReturn(const Instruction& in) {
    if (in.opcode() == OpKill || in.opcode() == OpTerminateInvocation) in.invalid("a kernel cannot use it");
    writeResult(context_, in, resultType_, firstResult_);
    if (returnScope_) builder_.exit(returnScope_);
  }

  bool leadsInline(NodeId from, const FlowEdge& edge) const { return from < edge.to && nodes_[edge.to].isInline; }

  // The edge need not be taken after all: any other edge to the block writes again.
  [[gnu::noinline]] void prepare(NodeId from, const FlowEdge& edge) {
    if (!nodes_[from].block) return;
    dominators_.enter(states_[from].end);
    scope_.phis.write({nodes_[from].block, edge.target});
    if (!nodes_[edge.to].block) builder_.write(meantBlock_, builder_.word(edge.target.index()));
  }

  NodeId take(NodeId from, const FlowEdge& edge, Tail tail) {
    if (!builder_.reachable()) return {};
    prepare(from, edge);
    if (leadsInline(from, edge)) return edge.to;
    if (edge.to != tail.next) builder_.exit(states_[edge.to].scope);
    return {};
  }

  // The lanes that take the edge do not come back here.
  void takeIf(NodeId from, const FlowEdge& edge, Value condition) {
    if (leadsInline(from, edge)) {
      builder_.beginIf(condition);
      readTree(take(from, edge, {}), {});
      builder_.end();
    } else {
      prepare(from, edge);
      builder_.exitIf(states_[edge.to].scope, condition);
    }
  }

  NodeId readCondition(NodeId id, Tail tail, Value condition) {
    const std::span<const FlowEdge> edges = nodes_[id].edges;
    if (const std::optional<uint64_t> known = builder_.constantOf(condition)) return take(id, edges[*known == 0], tail);

    // Of two sides, the one that jumps goes first, and otherwise the smaller.
    const auto rank = [&](const FlowEdge& edge) {
      return leadsInline(id, edge) ? 1 + nodes_[edge.to].weight : uint32_t{edge.to == tail.next};
    };
    const unsigned first = rank(edges[1]) < rank(edges[0]);
    if (rank(edges[first]) == 0 || tail.ifCount >= kLongestChain || !tail.next) {
      takeIf(id, edges[first], first == 0 ? condition : builder_.emit(ir::Op::Not, condition));
      return take(id, edges[1 - first], tail);
    }

    // An arm that only falls through is the Else.
    const unsigned then = leadsInline(id, edges[0]) ? 0 : 1;
    ++tail.ifCount;
    builder_.beginIf(then == 0 ? condition : builder_.emit(ir::Op::Not, condition));
    readTree(take(id, edges[then], tail), tail);
    builder_.beginElse();
    readTree(take(id, edges[1 - then], tail), tail);
    builder_.end();
    return {};
  }

  NodeId readCases(NodeId id, Tail tail, Value selector) {
    const std::span<const FlowEdge> edges = nodes_[id].edges;
    for (const FlowEdge& edge : edges.first(edges.size() - 1))
      if (builder_.reachable()) takeIf(id, edge, matches(id, edge, selector));
    return take(id, edges.back(), tail);
  }

  [[gnu::noinline]] Value matches(NodeId id, const FlowEdge& edge, Value selector) {
    if (!nodes_[id].block) return builder_.emit(ir::Op::Eq, selector, builder_.word(edge.target.index()));
    const Instruction in = module_.at(module_.blocks[nodes_[id].block].terminator);
    const ir::Type type = builder_.typeOf(selector);
    setOrigin(in);
    context_.spend(in, edge.literals.size());
    Value any;
    for (const uint32_t word : edge.literals) {
      const Value equal =
          builder_.emit(ir::Op::Eq, selector, builder_.constant(type, in.literal(word, ir::bitsOf(type))));
      any = any ? builder_.emit(ir::Op::Or, any, equal) : equal;
    }
    return any;
  }

  bool needsSaving(const Instruction& in) const {
    bool hasResult = false;
    bool hasType = false;
    spv::HasResultAndType(in.opcode(), &hasResult, &hasType);
    if (!hasType || in.opcode() == OpVariable) return false;
    const Type& type = context_.resultType(in);
    return !type.obstacle && type.storage != spv::StorageClass::Input;
  }

  // Whatever crosses a dispatch must be declared outside its loop.
  [[gnu::noinline]] void declareForDispatch() {
    meantBlock_ = builder_.declare(ir::Type::B32);
    for (const FlowNode& node : nodes_) {
      if (!node.block) continue;
      scope_.phis.declare(node.block);
      for (const Instruction in : instructionsOf(node.block)) {
        context_.spend(in, 1);
        if (needsSaving(in)) scope_.savedResults[in.result()] = context_.declareVariables(in, context_.resultType(in));
      }
    }
  }

  void saveResults(BlockId block) {
    for (const Instruction in : instructionsOf(block)) {
      if (!needsSaving(in)) continue;
      const Object value = context_.object(in, 2, context_.resultType(in));
      const ir::Variable first = scope_.savedResults[in.result()];
      for (uint32_t i = 0; i < value.size(); ++i) builder_.write(first + i, value[i]);
    }
  }

  KernelScope& scope_;
  Context& context_;
  const Module& module_;
  ir::Builder& builder_;
  Dominators& dominators_;
  const FunctionPlan& plan_;
  const IdVector<NodeId, FlowNode>& nodes_;
  Instruction header_;
  const Type& resultType_;
  IdVector<NodeId, State> states_;
  ir::ScopeId returnScope_;  // A function of one block needs none.
  ir::Variable firstResult_;
  ir::Variable meantBlock_;
};

}  // namespace

std::span<const Value> readBody(KernelScope& scope, const FunctionPlan& plan) { return BodyReader(scope, plan).read(); }

}  // namespace wavecc::spirv

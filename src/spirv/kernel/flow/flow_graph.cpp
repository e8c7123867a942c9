#include "spirv/kernel/flow/flow_graph.h"

#include <algorithm>
#include <utility>

#include "spirv/limits.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

// Only graphs with thousands of loops that have several entries come near this.
constexpr uint64_t kMostSteps = uint64_t{32} * kMaxWork;

// Until they are sorted, the nodes are the function's blocks.
class EdgeFinder {
 public:
  EdgeFinder(const KernelModule& source, const Function& function, Arena& arena)
      : source_(source), function_(function), arena_(arena) {}

  std::span<FlowEdge> edgesOf(const Block& block) const {
    if (!block.terminator) return {};
    const Instruction in = source_.module.at(block.terminator);
    if (in.opcode() == OpSwitch) return edgesOfSwitch(in);
    Vector<FlowEdge> edges(arena_);
    if (in.opcode() == OpBranch) edges.push(edgeAt(in, 1));
    if (in.opcode() == OpBranchConditional) {
      edges.push(edgeAt(in, 2));
      if (in[3] != in[2]) edges.push(edgeAt(in, 3));
    }
    return edges.slice(0, edges.size());
  }

 private:
  FlowEdge edgeAt(const Instruction& in, uint32_t word) const {
    const BlockId target = source_.module.blockNamed(in, in[word], function_);
    return {NodeId(target.index() - function_.firstBlock.index()), target};
  }

  std::span<FlowEdge> edgesOfSwitch(const Instruction& in) const {
    const Instruction selector = source_.module.definition(in, in[1]);
    const uint32_t literalWords = source_.types.named(in, selector[1]).width() > 32 ? 2 : 1;
    Vector<uint32_t> words(arena_);
    for (uint32_t word = 3; word < in.size(); word += literalWords + 1)
      if (in[word + literalWords] != in[2]) words.push(word);
    const auto labelOf = [&](uint32_t word) { return in[word + literalWords]; };
    std::ranges::sort(words, {}, [&](uint32_t word) { return std::pair(labelOf(word), word); });

    Vector<FlowEdge> edges(arena_);
    for (uint32_t first = 0, last = 0; first < words.size(); first = last) {
      while (last < words.size() && labelOf(words[last]) == labelOf(words[first])) ++last;
      edges.push(edgeAt(in, words[first] + literalWords)).literals = words.slice(first, last - first);
    }
    edges.push(edgeAt(in, 2));
    return edges.slice(0, edges.size());
  }

  const KernelModule& source_;
  const Function& function_;
  Arena& arena_;
};

class Structurer {
 public:
  Structurer(const Instruction& header, FlowGraph& graph, uint64_t& steps, Arena& arena)
      : header_(header),
        arena_(arena),
        graph_(graph),
        nodes_(graph.nodes),
        facts_(arena),
        sources_(arena),
        unsorted_(arena),
        numbers_(arena),
        path_(arena),
        pending_(arena),
        ways_(arena),
        steps_(steps) {}

  void run() {
    for (;;) {
      sort();
      findSources();
      const NodeId header = findLoops();
      if (!header) break;
      addDispatch(header);
    }
    findDominators();
    place();
  }

 private:
  struct Facts {
    uint32_t firstSource = 0, sourceCount = 0;
    NodeId loop;       // The header of the innermost one. For a header, of the one around its own.
    NodeId outermost;  // A step towards the header of the outermost loop found so far.
    bool isMember = false;
  };
  struct Step {
    NodeId node;
    uint32_t edgesLeft;
  };

  void spend(uint64_t steps) {
    steps_ += steps;
    if (steps_ > kMostSteps) header_.unsupported("the function's control flow is too tangled");
  }

  // The search takes the last edge first, so that the first comes first in the result.
  void sort() {
    std::swap(nodes_, unsorted_);
    nodes_.clear();
    numbers_.clear();
    numbers_.resize(unsorted_.size());
    const auto visit = [&](NodeId node) {
      numbers_[node] = NodeId(0);
      path_.push({node, uint32_t(unsorted_[node].edges.size())});
      spend(8 * (1 + unsorted_[node].edges.size()));
    };
    for (visit(NodeId(0)); !path_.empty();) {
      if (Step& step = path_.back(); step.edgesLeft == 0) {
        const NodeId node = path_.pop().node;
        numbers_[node] = nodes_.add({unsorted_[node].block, unsorted_[node].edges});
      } else if (const NodeId to = unsorted_[step.node].edges[--step.edgesLeft].to; !numbers_[to]) {
        visit(to);
      }
    }
    std::ranges::reverse(nodes_);
    for (const FlowNode& node : nodes_)
      for (FlowEdge& edge : node.edges) edge.to = NodeId(nodes_.size() - 1 - numbers_[edge.to].index());
  }

  // Each node's come latest first, which keeps the search for its dominator short.
  void findSources() {
    facts_.clear();
    facts_.resize(nodes_.size());
    for (const FlowNode& node : nodes_)
      for (const FlowEdge& edge : node.edges) ++facts_[edge.to].sourceCount;
    uint32_t total = 0;
    for (Facts& facts : facts_) facts.firstSource = total += facts.sourceCount;
    sources_.resize(total);
    for (const NodeId node : nodes_.ids())
      for (const FlowEdge& edge : nodes_[node].edges) sources_[--facts_[edge.to].firstSource] = node;
  }

  std::span<const NodeId> sourcesOf(NodeId node) const {
    return sources_.slice(facts_[node].firstSource, facts_[node].sourceCount);
  }

  NodeId outermostOf(NodeId node) {
    NodeId root = node;
    while (facts_[root].outermost) root = facts_[root].outermost;
    while (node != root) node = std::exchange(facts_[node].outermost, root);
    return root;
  }

  void pushBranchesBack(NodeId header) {
    pending_.clear();
    for (const NodeId source : sourcesOf(header))
      if (source >= header) pending_.push(source);
  }

  // Inner loops first, each then standing for its members. Gives the header of one that has other entries, or none.
  NodeId findLoops() {
    for (uint32_t index = nodes_.size(); index-- > 0;) {
      const NodeId header(index);
      pushBranchesBack(header);
      nodes_[header].isLoop = !pending_.empty();
      while (!pending_.empty()) {
        const NodeId member = outermostOf(pending_.pop());
        if (member < header) return header;
        if (member == header) continue;
        facts_[member].loop = facts_[member].outermost = header;
        pending_.append(sourcesOf(member));
      }
    }
    return {};
  }

  // In reverse post-order, the later nodes that reach the header through later nodes are those of its cycles.
  void markMembers(NodeId header) {
    facts_[header].isMember = true;
    for (pushBranchesBack(header); !pending_.empty();)
      if (const NodeId node = pending_.pop(); node > header && !std::exchange(facts_[node].isMember, true))
        pending_.append(sourcesOf(node));
  }

  void addDispatch(NodeId header) {
    markMembers(header);
    const NodeId dispatch = nodes_.nextId();
    ways_.clear();
    for (const NodeId node : nodes_.ids()) {
      for (FlowEdge& edge : nodes_[node].edges) {
        if (edge.to != header && (facts_[node].isMember || !facts_[edge.to].isMember)) continue;
        ways_.push({edge.to, edge.target});
        edge.to = dispatch;
      }
    }
    // With the old header last, the next search takes the loop in the same order.
    std::ranges::sort(ways_, std::greater(), [](const FlowEdge& way) { return std::pair(way.to, way.target); });
    Vector<FlowEdge> edges(arena_);
    edges.append({ways_.begin(), std::ranges::unique(ways_, {}, &FlowEdge::target).begin()});
    nodes_.push({.edges = edges});
    graph_.dispatches = true;
  }

  // Cooper, Harvey and Kennedy (2001). One pass is enough, since every loop now has one entry.
  void findDominators() {
    for (const NodeId node : nodes_.ids()) {
      NodeId common;
      for (NodeId source : sourcesOf(node)) {
        if (source >= node) continue;
        if (!common) common = source;
        for (; source != common; spend(1)) {
          NodeId& later = source > common ? source : common;
          later = nodes_[later].dominator;
        }
      }
      nodes_[node].dominator = common;
    }
  }

  void place() {
    for (uint32_t index = nodes_.size(); index-- > 1;) {
      const NodeId node(index);
      const NodeId dominator = nodes_[node].dominator;
      FlowNode& owner = nodes_[dominator];
      owner.weight += nodes_[node].weight;

      NodeId left;
      for (NodeId loop = owner.isLoop ? dominator : facts_[dominator].loop; loop != facts_[node].loop; spend(1))
        left = std::exchange(loop, facts_[loop].loop);
      if (left) {
        prepend(node, nodes_[left].firstExit, nodes_[left].lastExit);
      } else if (std::ranges::count_if(sourcesOf(node), [&](NodeId source) { return source < node; }) > 1) {
        prepend(node, owner.firstJoin, owner.lastJoin);
      } else {
        nodes_[node].isInline = true;
      }
    }
  }

  void prepend(NodeId node, NodeId& first, NodeId& last) {
    nodes_[node].next = first;
    (first ? nodes_[first].previous : last) = node;
    first = node;
  }

  Instruction header_;
  Arena& arena_;
  FlowGraph& graph_;
  IdVector<NodeId, FlowNode>& nodes_;
  IdVector<NodeId, Facts> facts_;
  Vector<NodeId> sources_;  // Of edges.
  IdVector<NodeId, FlowNode> unsorted_;
  IdVector<NodeId, NodeId> numbers_;
  Vector<Step> path_;
  Vector<NodeId> pending_;
  Vector<FlowEdge> ways_;
  uint64_t& steps_;
};

}  // namespace

FlowGraph structureFlow(const KernelModule& source, const Function& function, uint64_t& steps, Arena& arena) {
  FlowGraph graph{IdVector<NodeId, FlowNode>(arena)};
  const EdgeFinder finder(source, function, arena);
  for (const BlockId block : IdRange(function.firstBlock, function.endBlock))
    graph.nodes.push({block, finder.edgesOf(source.module.blocks[block])});
  if (graph.nodes.size() > 1 || !graph.nodes.back().edges.empty())
    Structurer(source.module.at(function.offset), graph, steps, arena).run();
  return graph;
}

}  // namespace wavecc::spirv

// The expressions that rules are written in. all.def explains the notation.
#pragma once

#include <array>
#include <bit>

#include "ir/op.h"

namespace wavecc::ir::rules {

constexpr unsigned kVariableCount = 4;
constexpr unsigned kConstantCount = 3;

// Nodes lie in prefix order.
struct Node {
  enum class Kind : uint8_t { Variable, Constant, Integer, Real, Operation };

  Kind kind = Kind::Variable;
  Op op = Op::Nop;
  Type type = Type::Void;  // Of an operation, where the notation fixes it.
  uint8_t size = 1;        // Of this subtree.
  uint8_t operandCount = 0;
  int16_t number = 0;  // The slot of a name, an integer, the bits of a half, or the offset of an Extract.

  constexpr const Node* operand(unsigned index) const {
    const Node* node = this + 1;
    while (index--) node += node->size;
    return node;
  }
  constexpr bool operator==(const Node&) const = default;
};

struct Tree {
  constexpr Tree() = default;
  constexpr Tree(Node node) : nodes{node} {}
  constexpr Tree(int integer) : Tree(Node{.kind = Node::Kind::Integer, .number = int16_t(integer)}) {}
  // The number must be zero, or a normal half.
  constexpr Tree(double real) : Tree(Node{.kind = Node::Kind::Real}) {
    const auto bits = std::bit_cast<uint32_t>(float(real));
    nodes[0].number = int16_t((bits >> 16 & 0xc000) | (bits >> 13 & 0x3fff));
  }

  constexpr const Node* root() const { return nodes.data(); }

  std::array<Node, 12> nodes;
};

// The bits of an Integer or Real node in a type, before they are cut to its width.
constexpr uint64_t literalBits(const Node& node, Type type) {
  if (node.kind == Node::Kind::Integer || type == Type::B16) return uint64_t(int64_t{node.number});
  const auto half = uint16_t(node.number);
  const uint32_t magnitude = half & 0x7fff;
  const uint32_t single = uint32_t(half & 0x8000) << 16 | (magnitude ? (magnitude << 13) + ((127 - 15) << 23) : 0);
  return type == Type::B32 ? single : std::bit_cast<uint64_t>(double(std::bit_cast<float>(single)));
}

struct Rule {
  Tree pattern;
  Tree replacement;
  bool hasCondition;
};

namespace notation {

struct Operation {
  Op op;
  Type type = Type::Void;
  int16_t offset = 0;

  constexpr Operation operator[](Type only) const { return {op, only}; }

  template <typename... Operands>
  constexpr Tree operator()(const Operands&... operands) const {
    Tree tree = Node{
        .kind = Node::Kind::Operation, .op = op, .type = type, .operandCount = sizeof...(Operands), .number = offset};
    for (const Tree& operand : std::array<Tree, sizeof...(Operands)>{operands...})
      for (unsigned i = 0; i < operand.root()->size; ++i) tree.nodes[tree.nodes[0].size++] = operand.nodes[i];
    return tree;
  }
};

using enum Type;
#define OP(name, ...) inline constexpr Operation name = {Op::name};
#include "ir/ops.def"
inline constexpr Operation Low = {Op::Extract, Type::B32, 0};
inline constexpr Operation High = {Op::Extract, Type::B32, 4};

inline constexpr Tree x = Node{.number = 0}, y = Node{.number = 1}, z = Node{.number = 2}, p = Node{.number = 3};
inline constexpr Tree c = Node{.kind = Node::Kind::Constant, .number = 0},
                      d = Node{.kind = Node::Kind::Constant, .number = 1},
                      e = Node{.kind = Node::Kind::Constant, .number = 2};

}  // namespace notation
}  // namespace wavecc::ir::rules

// A random program: a tree whose every node carries its own spelling in GLSL and in C.
//
// Whatever keeps an operation defined (a mask on a shift, a bound on a loop) is part of a node's spelling and never a
// node of its own. So any statement may be dropped, and any expression replaced by another of its type, and the
// program either stops compiling or stays free of undefined behaviour. The shrinker relies on that.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace wavecc::random {

enum class Kind : uint8_t { Bool, Unsigned, Signed, Float };

struct Type {
  Kind kind = Kind::Unsigned;
  uint32_t bits = 32;
  uint32_t components = 1;

  bool operator==(const Type&) const = default;
  Type withComponents(uint32_t count) const { return {kind, bits, count}; }
  Type scalar() const { return withComponents(1); }
  bool isInteger() const { return kind == Kind::Unsigned || kind == Kind::Signed; }
  // Every float is a whole number of at most this magnitude, so a product and a sum of them is exact.
  uint32_t floatLimit() const { return bits == 16 ? 32 : bits == 32 ? 2048 : 1U << 24; }
  std::string glslName() const;
  std::string cName() const;
};

constexpr Type kBool{Kind::Bool};
constexpr Type kWord{Kind::Unsigned};

// In a spelling, `$2` is the third child. C has no vectors, so an expression is printed a component at a time: there
// `$2` is the child's matching component, `$2#1` its second, `$2#*` all of it as a struct, and `@` the current one.
struct Node {
  enum class Role : uint8_t { Expression, Statement, List };

  Role role = Role::List;
  Type type;
  std::string glsl;
  std::vector<std::string> c;  // One for all components, or one for each.
  std::vector<Node> children;
};

Node expression(Type type, std::string glsl, std::string c, std::vector<Node> children = {});
Node statement(std::string glsl, std::string c, std::vector<Node> children = {});
Node literal(Type type, int64_t value);

struct Program {
  uint32_t seed = 0;
  std::array<uint32_t, 3> workgroup{1, 1, 1};
  uint32_t groups = 1;
  Node functions;

  uint32_t workgroupSize() const { return workgroup[0] * workgroup[1] * workgroup[2]; }
};

std::string printGlsl(const Program& program);
std::string printNodeInGlsl(const Node& node);
std::string printNodeInC(const Node& node);

// C text is the prelude and then any number of programs, each a function
// `void run<seed>(const void* inputs, const void* push, void* outputs)` that runs every invocation in turn.
std::string printCPrelude();
std::string printC(const Program& program);

}  // namespace wavecc::random

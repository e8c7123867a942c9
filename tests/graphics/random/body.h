// The variables and statements of a random shader.
//
// Here a uniform value is one that a whole quad, or a whole patch, agrees on. That is kept strictly, since it is what
// makes an operation on a quad defined.
#pragma once

#include <functional>

#include "random/expressions.h"

namespace wavecc::random {

struct Flow {
  bool isUniform = true;
  bool canJump = false;     // There is a loop around it,
  bool loopIsWhole = true;  // whose lanes must stay together.
  uint32_t nesting = 0;
  uint32_t repeats = 1;
};

Node sameStatement(const std::string& spelling, std::vector<Node> children = {});
// Unlike those of a list, the shrinker cannot drop its parts.
Node sequence(std::vector<Node> statements);

class Body {
 public:
  using Maker = std::function<Node(const Flow&)>;

  explicit Body(Dice& source);

  // A kind of statement that the stage adds. Each shader favours some kinds, and lacks others.
  void offer(const Maker& maker, bool always = false);

  // They include the words w0, w1 and w2, which gather the shader's results.
  Node declarations(uint32_t count);
  Node statements(uint32_t count);
  // Folds every variable into w0, which keeps them live.
  Node digest();

  Node value(Type type, bool uniform = false);
  // Folds a word into one of the three.
  Node gather(const std::string& glsl, const std::string& c, std::vector<Node> children = {});
  std::string freshName(char letter);

  Dice& dice;
  std::vector<Variable> scope;
  Expressions expressions;

 private:
  Node assignment(const Flow& flow);
  Node branch(Flow flow);
  Node loop(Flow flow);
  Node selection(Flow flow);
  Node anyStatement(const Flow& flow);
  Node block(const Flow& flow);
  bool enter(Flow& flow);

  std::vector<Maker> makers_;
  uint32_t uniformPercent_;
  uint32_t nestingPercent_;
  uint32_t budget_ = 0;
  uint32_t names_ = 0;
};

}  // namespace wavecc::random

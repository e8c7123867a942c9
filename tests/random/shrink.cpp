#include "random/shrink.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "random/host.h"

namespace wavecc::random {
namespace {

class Shrinker {
 public:
  Shrinker(Program& program, const std::function<bool(const Program&)>& isInteresting)
      : program_(program), isInteresting_(isInteresting) {}

  // Statements go first, since each one that goes saves the tries for all its expressions.
  void run() {
    for (const bool expressions : {false, true}) {
      do {
        changed_ = false;
        visit(program_.functions, expressions);
      } while (changed_);
    }
    if (program_.groups > 1) replace(program_.groups, 1U);
  }

 private:
  template <typename Part>
  bool replace(Part& part, Part candidate) {
    std::swap(part, candidate);
    if (isInteresting_(program_)) return changed_ = true;
    std::swap(part, candidate);
    return false;
  }

  // Backwards, so that a variable's uses go before its declaration is tried.
  void dropStatements(Node& list) {
    for (size_t length = list.children.size(); length > 0; length /= 2) {
      for (size_t end = list.children.size(); end >= length; end -= length) {
        std::vector<Node> rest = list.children;
        rest.erase(rest.begin() + ptrdiff_t(end - length), rest.begin() + ptrdiff_t(end));
        replace(list.children, std::move(rest));
      }
    }
  }

  // Replaces a node with one of its parts: a statement with a block, or an expression with an operand.
  bool hoist(Node& node) {
    for (size_t i = 0; i < node.children.size(); ++i) {
      const Node& child = node.children[i];
      const bool fits = node.role == Node::Role::Statement
                            ? child.role == Node::Role::List
                            : child.role == Node::Role::Expression && child.type == node.type;
      if (fits && replace(node, child)) return true;
    }
    return false;
  }

  void visit(Node& node, bool expressions) {
    if (node.role == Node::Role::Expression) {
      if (!expressions) return;
      const bool isLiteral = node.children.empty() && node.glsl.ends_with(')');
      if (isLiteral || replace(node, literal(node.type, 1))) return;
    }
    while (node.role != Node::Role::List && hoist(node)) {
    }
    if (node.role == Node::Role::List) dropStatements(node);
    for (size_t i = node.children.size(); i-- > 0;) visit(node.children[i], expressions);
  }

  Program& program_;
  const std::function<bool(const Program&)>& isInteresting_;
  bool changed_ = false;
};

// The words before the first detail.
std::string gist(std::string message) {
  constexpr size_t kLetters = 40;
  message = message.substr(0, message.find(" that holds "));
  std::erase_if(message, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return message.substr(0, kLetters);
}

}  // namespace

Program shrink(Program program, const std::function<bool(const Program&)>& isInteresting) {
  Shrinker(program, isInteresting).run();
  return program;
}

bool failsAlike(const Program& program, const Failure& failure) {
  try {
    const harness::Job job = jobFor(program);
    // Only a wrong value needs the host's answer, which is the slowest part.
    const bool needsHost = failure.message.starts_with("wrong value");
    const harness::Bytes expected = needsHost ? runOnHost({&program, 1})[0] : job.buffers.rbegin()->second;
    const Trial trial = attempt(job, expected, {&failure.configuration, 1});
    return trial.failure && gist(trial.failure->message) == gist(failure.message);
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace wavecc::random

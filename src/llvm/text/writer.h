// Writes the instructions of one LLVM function as text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "ir/op.h"

namespace wavecc::llvm {

// A value and its type. It formats as both, which is how most instructions take an operand.
struct Term {
  std::string type, name;

  explicit operator bool() const { return !type.empty(); }
};
using Terms = std::vector<Term>;

}  // namespace wavecc::llvm

template <>
struct fmt::formatter<wavecc::llvm::Term> : formatter<string_view> {
  auto format(const wavecc::llvm::Term& term, format_context& context) const {
    return fmt::format_to(context.out(), "{} {}", term.type, term.name);
  }
};

namespace wavecc::llvm {

// An integer up to B64, and a vector of dwords above.
std::string integerType(ir::Type type);
std::string floatType(ir::Type type);
// One element is no vector.
std::string vectorType(unsigned count, std::string_view element);

inline Term integer(std::string type, uint64_t bits) { return {std::move(type), std::to_string(bits)}; }
inline Term word(uint32_t bits) { return integer("i32", bits); }
inline Term truth(bool value) { return integer("i1", value); }

class Writer {
 public:
  template <typename... Arguments>
  void add(fmt::format_string<Arguments...> format, const Arguments&... arguments) {
    addLine("", format, fmt::make_format_args(arguments...));
  }
  // The same, for an instruction with a result.
  template <typename... Arguments>
  Term let(std::string type, fmt::format_string<Arguments...> format, const Arguments&... arguments) {
    Term result{std::move(type), newName()};
    addLine(result.name, format, fmt::make_format_args(arguments...));
    return result;
  }

  // `name` lacks its "llvm.". The parser declares the intrinsic, and adds the types to its name.
  Term call(const std::string& type, std::string_view name, const Terms& arguments);
  Term binary(std::string_view operation, const Term& a, const Term& b);
  Term compare(std::string_view operation, const Term& a, const Term& b);
  Term select(const Term& condition, const Term& ifTrue, const Term& ifFalse);
  // Both leave a term that has the type already as it is.
  Term cast(std::string_view operation, const Term& term, const std::string& type);
  Term as(const Term& term, const std::string& type) { return cast("bitcast", term, type); }
  // The same value, of which LLVM knows nothing. It counts as uniform only in SGPRs.
  Term hideInVgprs(const Term& term) { return let(term.type, R"(call {} asm "", "=v,0"({}))", term.type, term); }
  Term hideInSgprs(const Term& term) { return let(term.type, R"(call {} asm "", "=s,0"({}))", term.type, term); }

  // Of a term whose type is that of a whole number of dwords.
  Terms split(const Term& term, unsigned dwords);
  Term join(const Terms& dwords);

  // A variable in the function's frame. LLVM's passes make SSA values of it.
  Term declare(const std::string& type);
  Term read(const Term& variable);
  void write(const Term& variable, const Term& value);

  std::string newLabel() { return fmt::format("b{}", count_++); }
  void place(const std::string& label);
  // What follows either of these is unreachable until a label is placed.
  void jump(const std::string& label);
  void branch(const Term& condition, const std::string& ifTrue, const std::string& ifFalse);

  std::string body() const { return frame_ + code_; }

 private:
  std::string newName() { return fmt::format("%t{}", count_++); }
  void addLine(std::string_view result, fmt::string_view format, fmt::format_args arguments);

  std::string frame_, code_;
  unsigned count_ = 0;
  bool isOpen_ = true;  // The last block has no terminator yet.
};

}  // namespace wavecc::llvm

#include "llvm/text/writer.h"

namespace wavecc::llvm {

std::string integerType(ir::Type type) {
  if (type == ir::Type::Void) return "void";
  return type <= ir::Type::B64 ? fmt::format("i{}", ir::bitsOf(type)) : vectorType(ir::dwordsOf(type), "i32");
}

std::string floatType(ir::Type type) {
  return type == ir::Type::B16 ? "half" : type == ir::Type::B32 ? "float" : "double";
}

std::string vectorType(unsigned count, std::string_view element) {
  return count == 1 ? std::string(element) : fmt::format("<{} x {}>", count, element);
}

void Writer::addLine(std::string_view result, fmt::string_view format, fmt::format_args arguments) {
  if (!isOpen_) place(newLabel());
  code_.append("  ").append(result).append(result.empty() ? "" : " = ");
  code_.append(fmt::vformat(format, arguments)).append("\n");
}

Term Writer::call(const std::string& type, std::string_view name, const Terms& arguments) {
  const std::string text = fmt::format("call {} @llvm.{}({})", type, name, fmt::join(arguments, ", "));
  if (type != "void") return let(type, "{}", text);
  add("{}", text);
  return {};
}

Term Writer::binary(std::string_view operation, const Term& a, const Term& b) {
  return let(a.type, "{} {}, {}", operation, a, b.name);
}

Term Writer::compare(std::string_view operation, const Term& a, const Term& b) {
  return {"i1", binary(operation, a, b).name};
}

Term Writer::select(const Term& condition, const Term& ifTrue, const Term& ifFalse) {
  return let(ifTrue.type, "select {}, {}, {}", condition, ifTrue, ifFalse);
}

Term Writer::cast(std::string_view operation, const Term& term, const std::string& type) {
  return term.type == type ? term : let(type, "{} {} to {}", operation, term, type);
}

Terms Writer::split(const Term& term, unsigned dwords) {
  const Term vector = as(term, vectorType(dwords, "i32"));
  if (dwords == 1) return {vector};
  Terms parts;
  for (unsigned i = 0; i < dwords; ++i) parts.push_back(let("i32", "extractelement {}, i32 {}", vector, i));
  return parts;
}

Term Writer::join(const Terms& dwords) {
  if (dwords.size() == 1) return dwords[0];
  Term vector{vectorType(unsigned(dwords.size()), "i32"), "poison"};
  for (size_t i = 0; i < dwords.size(); ++i)
    vector = let(vector.type, "insertelement {}, {}, i32 {}", vector, dwords[i], i);
  return dwords.size() == 2 ? as(vector, "i64") : vector;
}

Term Writer::declare(const std::string& type) {
  Term variable{type, newName()};
  frame_ += fmt::format("  {} = alloca {}, align 16, addrspace(5)\n", variable.name, type);
  return variable;
}

Term Writer::read(const Term& variable) {
  return let(variable.type, "load {}, ptr addrspace(5) {}", variable.type, variable.name);
}

void Writer::write(const Term& variable, const Term& value) {
  add("store {}, ptr addrspace(5) {}", value, variable.name);
}

void Writer::place(const std::string& label) {
  if (isOpen_) jump(label);
  code_.append(label).append(":\n");
  isOpen_ = true;
}

void Writer::jump(const std::string& label) {
  if (isOpen_) add("br label %{}", label);
  isOpen_ = false;
}

void Writer::branch(const Term& condition, const std::string& ifTrue, const std::string& ifFalse) {
  add("br {}, label %{}, label %{}", condition, ifTrue, ifFalse);
  isOpen_ = false;
}

}  // namespace wavecc::llvm

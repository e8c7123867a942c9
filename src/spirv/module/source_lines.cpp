#include "spirv/module/source_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "spirv/limits.h"
#include "support/hash_map.h"

namespace wavecc::spirv {
namespace {

using enum spv::Op;

class LineReader {
 public:
  LineReader(const Module& module, ir::Shader& shader)
      : module_(module), shader_(shader), files_(*shader.arena), text_(*shader.arena) {}

  void read(const Instruction& instruction) {
    switch (instruction.opcode()) {
      case OpSource:
        if (instruction.size() > 4) beginText(fileNamed(instruction, instruction[3]), instruction.string(4));
        break;
      case OpSourceContinued: continueText(instruction, instruction.string(1)); break;
      case OpLine: addLine(instruction, fileNamed(instruction, instruction[1]), instruction[2], instruction[3]); break;
      case OpNoLine: endLine(instruction.offset()); break;
      case OpExtInst:
        if (module_.instructionSet(instruction) == InstructionSet::DebugInfo) readDebugInfo(instruction);
        break;
      default:
        // A line lasts no longer than its block.
        if (isTerminator(instruction.opcode())) endLine(instruction.endOffset());
    }
  }

 private:
  using FileId = Id<struct FileTag>;

  void readDebugInfo(const Instruction& instruction) {
    switch (instruction[4]) {
      case NonSemanticShaderDebugInfo100DebugSource:
        if (instruction.size() > 6) beginText(fileNamed(instruction, instruction[5]), string(instruction, 6));
        break;
      case NonSemanticShaderDebugInfo100DebugSourceContinued: continueText(instruction, string(instruction, 5)); break;
      case NonSemanticShaderDebugInfo100DebugLine: {
        const Instruction source = module_.definition(instruction, instruction[5], OpExtInst);
        addLine(instruction, fileNamed(source, source[5]), number(instruction, 6), number(instruction, 8));
        break;
      }
      case NonSemanticShaderDebugInfo100DebugNoLine: endLine(instruction.offset()); break;
      default: break;
    }
  }

  std::string_view string(const Instruction& user, uint32_t word) const {
    return module_.definition(user, user[word], OpString).string(2);
  }
  uint32_t number(const Instruction& user, uint32_t word) const {
    return module_.definition(user, user[word], OpConstant)[3];
  }

  FileId fileNamed(const Instruction& user, uint32_t stringId) {
    FileId& file = files_[stringId];
    if (!file) {
      file = FileId(shader_.files.size());
      shader_.files.push({.name = module_.definition(user, stringId, OpString).string(2)});
    }
    return file;
  }

  void beginText(FileId file, std::string_view text) {
    continued_ = file;
    text_ = Vector<char>(*shader_.arena);
    shader_.files[file.index()].text = text;
  }

  void continueText(const Instruction& instruction, std::string_view more) {
    if (!continued_) return;
    std::string_view& text = shader_.files[continued_.index()].text;
    const uint32_t before = text_.size();
    if (text_.empty()) text_.append(text);
    text_.append(more);
    text = {text_.data(), text_.size()};
    copiedBytes_ += text_.size() - before;
    if (copiedBytes_ > kMaxSourceBytes) instruction.unsupported("the source is over {} bytes", kMaxSourceBytes);
  }

  void addLine(const Instruction& instruction, FileId file, uint32_t line, uint32_t column) {
    if (!shader_.lines.empty() && shader_.lines.back().origin == instruction.origin()) shader_.lines.pop();
    shader_.lines.push({instruction.origin(), file.index(), line, column});
  }

  void endLine(uint32_t offset) {
    if (!shader_.lines.empty() && shader_.lines.back().line != 0) shader_.lines.push({Origin(offset), 0, 0, 0});
  }

  const Module& module_;
  ir::Shader& shader_;
  HashMap<FileId> files_;  // By the id of the name.
  FileId continued_;
  Vector<char> text_;  // Of that file, once it has more than one piece.
  uint32_t copiedBytes_ = 0;
};

}  // namespace

void readSourceLines(const Module& module, ir::Shader& shader) {
  if (!module.hasSourceLines) return;
  LineReader reader(module, shader);
  for (const Instruction instruction : module.all()) reader.read(instruction);
}

}  // namespace wavecc::spirv

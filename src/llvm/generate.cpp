#include "llvm/generate.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <memory>
#include <vector>

namespace wavecc::llvm {
namespace {

// The only triple under which llvm.amdgcn.implicit.buffer.ptr has registers of its own.
constexpr const char* kTriple = "amdgcn-mesa-mesa3d";

template <typename Reference>
using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, void (*)(Reference)>;

std::string take(char* message) {
  const Owned<char*> owner(message, LLVMDisposeMessage);
  return message ? message : "";
}

[[noreturn]] void fail(Error::Kind kind, std::string_view message) {
  throw Error(kind, Origin::Unknown, fmt::format("LLVM: {}", message.substr(0, message.find('\n'))));
}

// LLVM ends the process if this returns. Its frames have no clean-ups, so what they own is lost.
struct Fatal {
  std::string reason;
};
thread_local bool isGenerating = false;
void onFatalError(const char* reason) {
  if (isGenerating) throw Fatal{reason};
  fmt::print(stderr, "LLVM ERROR: {}\n", reason);
}

LLVMTargetRef amdgpuTarget() {
  static LLVMTarget* const kTarget = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInstallFatalErrorHandler(onFatalError);
    return LLVMGetTargetFromName("amdgcn");
  }();
  return kTarget;
}

std::string featuresOf(const ir::Shader& shader, const target::Chip& chip) {
  std::string features = fmt::format("+wavefrontsize{}", shader.waveSize);
  if (chip.has(target::Feature::WorkgroupProcessors) && shader.stage != ir::Stage::Kernel) features += ",+cumode";
  if (chip.has(target::Feature::Xnack)) features += ",-xnack";
  // With 16-bit registers, LLVM 22 gives some instructions an operand of the wrong class.
  if (chip.has(target::Feature::True16)) features += ",-real-true16";
  // There LLVM would scatter an image's address over more registers than isa::Instruction has room for.
  if (isa::familyOf(chip) == isa::Family::Gfx10) features += ",-nsa-encoding";
  return features;
}

// The IR has been optimised already, so these only tidy up after the translation. Simplifying branches would undo the
// shape that keeps lanes of different iterations apart, and make switches, some of whose phis LLVM 22 then gets wrong.
const char* passesFor(bool optimise) {
  return optimise ? "function(sroa<preserve-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm))"
                  : "function(sroa<preserve-cfg>)";
}

// After an error LLVM would go on with code that it knows to be broken, and may crash.
void onDiagnostic(LLVMDiagnosticInfoRef diagnostic, void* warnings) {
  const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
  if (severity != LLVMDSError && severity != LLVMDSWarning) return;
  constexpr std::string_view kNoPlace = "<unknown>:0:0: ";
  std::string message = take(LLVMGetDiagInfoDescription(diagnostic));
  if (message.starts_with(kNoPlace)) message.erase(0, kNoPlace.size());
  if (severity == LLVMDSError) throw Fatal{message};
  static_cast<std::vector<std::string>*>(warnings)->push_back(message);
}

class Generator {
 public:
  Generator(const ir::Shader& shader, const target::Chip& chip, bool optimise)
      : machine_(LLVMCreateTargetMachine(
                     amdgpuTarget(), kTriple, std::string(chip.name).c_str(), featuresOf(shader, chip).c_str(),
                     optimise ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess, LLVMRelocDefault, LLVMCodeModelDefault),
                 LLVMDisposeTargetMachine) {
    LLVMContextSetDiagnosticHandler(context_.get(), onDiagnostic, &warnings);
  }

  // The context owns the module.
  void parse(const std::string& body) {
    const Owned<LLVMTargetDataRef> layout(LLVMCreateTargetDataLayout(machine_.get()), LLVMDisposeTargetData);
    const std::string text = fmt::format("target datalayout = \"{}\"\ntarget triple = \"{}\"\n{}",
                                         take(LLVMCopyStringRepOfTargetData(layout.get())), kTriple, body);
    const Owned<LLVMMemoryBufferRef> buffer(LLVMCreateMemoryBufferWithMemoryRange(text.data(), text.size(), "", true),
                                            LLVMDisposeMemoryBuffer);
    char* message = nullptr;
    const bool isWrong = LLVMParseIRInContext2(context_.get(), buffer.get(), &module_, &message) ||
                         LLVMVerifyModule(module_, LLVMReturnStatusAction, &message);
    if (const std::string reason = take(message); isWrong) fail(Error::Kind::Internal, reason);
  }

  void runPasses(const std::string& passes) {
    const Owned<LLVMPassBuilderOptionsRef> options(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    if (LLVMErrorRef error = LLVMRunPasses(module_, passes.c_str(), machine_.get(), options.get()))
      fail(Error::Kind::Internal, Owned<char*>(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage).get());
  }

  std::string print() const { return take(LLVMPrintModuleToString(module_)); }

  std::string emit() {
    char* message = nullptr;
    LLVMMemoryBufferRef object = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine_.get(), module_, LLVMObjectFile, &message, &object))
      fail(Error::Kind::Internal, take(message));
    const Owned<LLVMMemoryBufferRef> owner(object, LLVMDisposeMemoryBuffer);
    return {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
  }

  // After an error, LLVM's objects are in no state to be destroyed.
  void abandon() {
    std::ignore = context_.release();
    std::ignore = machine_.release();
  }

  std::vector<std::string> warnings;

 private:
  Owned<LLVMTargetMachineRef> machine_;
  Owned<LLVMContextRef> context_{LLVMContextCreate(), LLVMContextDispose};
  LLVMModuleRef module_ = nullptr;
};

}  // namespace

Generated generate(const ModuleText& module, const ir::Shader& shader, const target::Chip& chip,
                   const backend::Options& options, WarningSink& warnings) {
  Generator generator(shader, chip, options.optimise);
  Generated result;
  isGenerating = true;
  const std::unique_ptr<bool, void (*)(bool*)> reset(&isGenerating, [](bool* flag) { *flag = false; });
  try {
    generator.parse(module.text);
    generator.runPasses(passesFor(options.optimise));
    if (options.keepsLlvmIr) result.ir = generator.print();
    result.object = generator.emit();
  } catch (const Fatal& fatal) {
    generator.abandon();
    fail(Error::Kind::Unsupported, fatal.reason);
  }
  for (const std::string& warning : generator.warnings) warnings.warn(Origin::Unknown, "LLVM: " + warning);
  return result;
}

}  // namespace wavecc::llvm

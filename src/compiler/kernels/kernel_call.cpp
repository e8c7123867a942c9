// The part of a call that compiles a program of kernels.
#include "compiler/call.h"
#include "compiler/kernels/code_object_builder.h"
#include "compiler/records.h"
#include "support/nearest.h"

namespace wavecc::compiler {
namespace {

class MathsSource final : public spirv::LibrarySource {
 public:
  MathsSource(MathsLibraries& libraries, const char* folder) : libraries_(libraries), folder_(folder) {}
  const spirv::KernelLibrary& load(uint32_t pointerBits) override { return libraries_.load(folder_, pointerBits); }

 private:
  MathsLibraries& libraries_;
  const char* folder_;
};

}  // namespace

const Result* Call::compileKernelsAnew(const KernelRequest& request, Arena& arena) {
  warnings_.emplace(arena);
  MathsSource maths(compiler_->maths, request.mathsFolder);
  spirv::KernelProgram program(arena, request.modules, request.reading, &maths);
  CodeObjectBuilder builder(request, program, arena);

  // Each kernel reuses the memory of the one before.
  Arena& work = kernelLease_.emplace(compiler_->arenas).arena();
  stages_ = ir::Stage::Kernel;
  bool found = false;
  for (uint32_t index = 0; index < program.kernels().size(); ++index) {
    if (request.onlyKernel && program.kernels()[index].name != request.onlyKernel) continue;
    found = true;
    locator_ = Locator();
    work.reset();
    ir::Shader& shader = *std::construct_at(work.allocate<ir::Shader>(1), work);
    locator_ = Locator(nullptr, shader, std::nullopt);
    builder.add(compileKernel(request, program, index, shader, *this),
                program.sourceVersion(program.kernels()[index].module));
    endPass("describe");
  }
  if (request.onlyKernel && !found) {
    std::string names;
    for (const spirv::KernelEntry& each : program.kernels()) names.append(names.empty() ? "" : ", ").append(each.name);
    failInvalid(Origin::Unknown, "no kernel is called '{}'{}; the program has {}", request.onlyKernel,
                NearestName(request.onlyKernel).considerList(names).hint(), names.empty() ? "none" : names);
  }
  const Result result{.warningCount = warnings_->size(), .warnings = warnings_->data(), .codeObject = builder.finish()};
  endPass("describe");
  return lend(arena, result);
}

}  // namespace wavecc::compiler

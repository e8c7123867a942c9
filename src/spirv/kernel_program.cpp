#include "spirv/kernel_program.h"

namespace wavecc::spirv {

KernelLibrary::KernelLibrary(std::span<const uint32_t> /*words*/) : module_(nullptr) {}

KernelProgram::KernelProgram(Arena& arena, std::span<const std::span<const uint32_t>>, const KernelOptions&,
                             LibrarySource*)
    : linker_(nullptr), kernels_(arena), entryPoints_(arena) {
  failUnsupported(Origin::Unknown, "Kernel SPIR-V is not supported");
}

uint32_t KernelProgram::pointerBits() const { return 64; }
ir::Function KernelProgram::read(uint32_t, ir::Shader& shader) { return ir::Function(shader); }
std::span<const ir::ProgramVariable> KernelProgram::variables() const { return {}; }
std::span<const std::string_view> KernelProgram::printfFormats() const { return {}; }

}  // namespace wavecc::spirv

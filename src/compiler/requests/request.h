// Checks the structs that a caller of the C API gives, and turns them into the compiler's own.
#pragma once

#include "compiler/job.h"
#include "wavecc/wavecc.h"

namespace wavecc::compiler {

const target::Chip& adoptChip(const char* name);
std::optional<uint32_t> adoptWaveSize(uint32_t size, const target::Chip& chip);
std::span<const spirv::Specialization> adoptSpecialisations(const wavecc_specialisation* const* list, uint32_t count,
                                                            Arena& arena);
backend::Options adoptBackEndOptions(bool optimise, bool validate, uint32_t sgprLimit, uint32_t vgprLimit,
                                     const target::Chip& chip);
// Gives its high half.
uint32_t adoptAddressWindow(uint64_t window);
Source adoptModule(const wavecc_module* theirs, Arena& arena);

// The caller's own pointers.
std::span<const wavecc_stage* const> stagesOf(const wavecc_pipeline& pipeline);

Request adoptRequest(const wavecc_pipeline& pipeline, Arena& arena);

uint32_t adoptOutputs(uint32_t outputs, const char* name);

}  // namespace wavecc::compiler

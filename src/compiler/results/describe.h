// Describes finished work in the C API's structs. What they point to lasts as long as the arena's contents.
#pragma once

#include "compiler/job.h"
#include "compiler/locator.h"

namespace wavecc::compiler {

wavecc_stage_kind kindOf(ir::Stage stage);
wavecc_stage_kind kindsOf(EnumSet<ir::Stage> stages);

const wavecc_registers* describeRegisters(const target::Chip& chip, const Compiled& compiled, Arena& arena);
const wavecc_executable* describeExecutable(const Request& request, const Compiled& compiled, Locator& locator);

const wavecc_module_summary* describeModule(const spirv::Choices& choices, Arena& arena);

}  // namespace wavecc::compiler

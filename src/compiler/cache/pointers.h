// Where the pointers are in the structs of the C API that make up a key or an entry.
//
// The cache takes each struct whole, so a new flag or number is covered by itself. Only a pointer needs a word here.
#pragma once

#include <cstddef>

#include "wavecc/graphics.h"
#include "wavecc/kernels.h"

namespace wavecc::compiler {

// All that an embedder hears of one compile.
struct Result {
  uint32_t size;
  uint32_t warningCount;
  const wavecc_diagnostic* const* warnings;
  const wavecc_code_object* codeObject;  // For kernels, in place of the executables.
  const wavecc_executable* const* executables;
  size_t executableCount;
};

// Structs grow at their end, so naming the last field stops the build until a new one has been considered.
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): it takes a type, and measures pointers too.
// clang-format off
#define POINTERS(Record, last, steps)                                                                                  \
  static_assert(offsetof(Record, last) + sizeof(decltype(Record::last)) == sizeof(Record),                             \
                "name the new last field of " #Record " here, and follow it if it is a pointer");                      \
  template <typename Visitor>                                                                                          \
  void followPointers([[maybe_unused]] Visitor& visit, [[maybe_unused]] Record& the) { steps; }

POINTERS(wavecc_module,         bytes,                  visit.block(the.data, the.bytes))
POINTERS(wavecc_specialisation, bits,                   )
POINTERS(wavecc_ycbcr_conversion, components,           )
POINTERS(wavecc_binding,        conversion,             visit.record(the.conversion))
POINTERS(wavecc_layout,         bindings,               visit.list(the.bindings, the.binding_count))
POINTERS(wavecc_stage,          vgpr_limit,             visit.record(the.module);
                                                        visit.text(the.entry_point);
                                                        visit.list(the.specialisations, the.specialisation_count))
POINTERS(wavecc_vertex_attribute, divisor,              )
POINTERS(wavecc_colour_target,  write_mask,             )
POINTERS(wavecc_graphics_state, rasterised_stream,      visit.list(the.attributes, the.attribute_count);
                                                        visit.list(the.targets, the.target_count))
POINTERS(wavecc_pipeline,       graphics,               visit.text(the.chip);
                                                        visit.list(the.stages, the.stage_count);
                                                        visit.record(the.layout);
                                                        visit.record(the.graphics))
POINTERS(wavecc_program,        kernel_name,            visit.text(the.chip);
                                                        visit.list(the.modules, the.module_count);
                                                        visit.list(the.specialisations, the.specialisation_count);
                                                        visit.text(the.maths_library_folder);
                                                        visit.text(the.kernel_name))

POINTERS(wavecc_registers,      scratch_bytes_per_wave, )
POINTERS(wavecc_argument,       flags,                  )
POINTERS(wavecc_statistic,      value,                  visit.text(the.name);
                                                        visit.text(the.description))
POINTERS(wavecc_location,       stage,                  visit.text(the.file);
                                                        visit.callersStage(the.stage))
POINTERS(wavecc_code_range,     location,               visit.record(the.location))
POINTERS(wavecc_diagnostic,     location,               visit.text(the.message);
                                                        visit.record(the.location))
POINTERS(wavecc_graphics_executable, state,             visit.words(the.register_values, size_t{2} * the.register_count);
                                                        visit.words(the.parameters, the.parameter_count);
                                                        visit.words(the.parameter_controls, the.parameter_count);
                                                        visit.block(the.part_key, the.part_key_bytes);
                                                        visit.record(the.state))
POINTERS(wavecc_executable,     llvm_ir,                visit.text(the.name);
                                                        visit.text(the.chip);
                                                        visit.block(the.code, the.code_bytes);
                                                        visit.record(the.registers);
                                                        visit.record(the.layout);
                                                        visit.list(the.arguments, the.argument_count);
                                                        visit.list(the.statistics, the.statistic_count);
                                                        visit.list(the.source_map, the.source_map_count);
                                                        visit.text(the.ir);
                                                        visit.text(the.disassembly);
                                                        visit.record(the.graphics);
                                                        visit.text(the.llvm_ir))
POINTERS(wavecc_parameter,      pointee_alignment,      visit.text(the.name);
                                                        visit.text(the.type_name))
POINTERS(wavecc_kernel,         source_map_count,       visit.text(the.name);
                                                        visit.list(the.parameters, the.parameter_count);
                                                        visit.text(the.vector_type_hint);
                                                        visit.record(the.registers);
                                                        visit.list(the.statistics, the.statistic_count);
                                                        visit.list(the.source_map, the.source_map_count);
                                                        visit.text(the.ir);
                                                        visit.text(the.disassembly);
                                                        visit.text(the.llvm_ir))
POINTERS(wavecc_code_object,    variable_bytes,         visit.list(the.kernels, the.kernel_count);
                                                        visit.text(the.chip);
                                                        visit.block(the.data, the.bytes))
POINTERS(Result,                executableCount,        visit.list(the.warnings, the.warningCount);
                                                        visit.record(the.codeObject);
                                                        visit.list(the.executables, the.executableCount))
#undef POINTERS
// clang-format on
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

}  // namespace wavecc::compiler

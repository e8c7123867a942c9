// What the reader of an instruction may ask of the program around its kernel.
#pragma once

#include "spirv/context.h"

namespace wavecc::spirv {

// One or the other.
struct Argument {
  std::span<const Value> scalars;
  const Pointer* pointer = nullptr;
};

// Whether the maths library exports the name.
bool libraryHas(Context& context, const Instruction& in, std::string_view name);

// Inlines the library's function of that mangled name, and gives the scalars of its result.
std::span<const Value> callLibrary(Context& context, const Instruction& in, std::string_view name,
                                   std::span<const Argument> arguments);

// Takes "count:size:...:size:format", as kernel_runtime.h describes it, and gives the id. Equal texts share one.
uint32_t addPrintfFormat(Context& context, std::string_view text);

}  // namespace wavecc::spirv

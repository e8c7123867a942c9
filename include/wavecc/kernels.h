// OpenCL kernels: modules of Kernel SPIR-V are linked, and compiled to one AMDHSA code object, version 5.
// The rules at the top of wavecc.h hold here too. docs/kernels.md is the manual.
#ifndef WAVECC_KERNELS_H
#define WAVECC_KERNELS_H

#include "wavecc/wavecc.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- What to compile ------------------------------------------------------------------------------------------------

enum {
  WAVECC_PROGRAM_VALIDATE = 1 << 0,     // As WAVECC_PIPELINE_VALIDATE.
  WAVECC_PROGRAM_CACHED_ONLY = 1 << 1,  // As WAVECC_PIPELINE_CACHED_ONLY.
  WAVECC_PROGRAM_NO_OPTIMISATION = 1 << 2,
  WAVECC_PROGRAM_LIBRARY = 1 << 3,          // A kernel whose name starts with `_` is private, and gets no entry.
  WAVECC_PROGRAM_FLUSH_DENORMALS = 1 << 4,  // -cl-denorms-are-zero.
  WAVECC_PROGRAM_RELAXED_MATHS = 1 << 5,    // -cl-fast-relaxed-math.
  WAVECC_PROGRAM_LLVM = 1 << 6,             // As WAVECC_STAGE_LLVM.
};

enum {
  WAVECC_USUAL_WORKGROUP_LIMIT = 256,
};

typedef struct wavecc_program {
  uint32_t size;
  uint32_t flags;                                       // WAVECC_PROGRAM_*.
  const char* chip;                                     // Any name that wavecc_find_chip knows.
  const wavecc_module* const* modules;                  // SPIR-V. They are linked by their import and export names.
  const wavecc_specialisation* const* specialisations;  // For all of the modules.
  uint32_t module_count;
  uint32_t specialisation_count;
  uint32_t wave_size;  // 32 or 64. Zero is 32 on a chip that has it.
  // The most lanes that a launch may give a workgroup, unless the kernel requires a size. Zero is the usual one.
  uint32_t workgroup_limit;
  uint32_t sgpr_limit;  // As in wavecc_stage.
  uint32_t vgpr_limit;
  uint32_t outputs;  // WAVECC_OUTPUT_*.
  uint32_t reserved;
  // The start of the 4 GiB that a 32-bit global or constant pointer is an offset into. Its low half is zero.
  uint64_t address_window;
  // The folder that holds libclc's SPIR-V, which is read only if a kernel needs it. Null is the build's own default.
  const char* maths_library_folder;
  const char* kernel_name;  // Compile only this kernel. Null is all of them.
} wavecc_program;

// ---- What comes back ------------------------------------------------------------------------------------------------

typedef uint32_t wavecc_parameter_kind;
enum {
  WAVECC_PARAMETER_VALUE = 0,
  WAVECC_PARAMETER_GLOBAL_POINTER = 1,
  WAVECC_PARAMETER_CONSTANT_POINTER = 2,
  WAVECC_PARAMETER_LOCAL_POINTER = 3,  // The launch sets LDS aside, and passes its 32-bit offset.
  WAVECC_PARAMETER_IMAGE = 4,          // This and a sampler are the 64-bit address of a descriptor.
  WAVECC_PARAMETER_SAMPLER = 5,
};

enum {
  WAVECC_QUALIFIER_CONST = 1 << 0,
  WAVECC_QUALIFIER_RESTRICT = 1 << 1,
  WAVECC_QUALIFIER_VOLATILE = 1 << 2,
  WAVECC_QUALIFIER_READABLE = 1 << 3,  // An image has one or both of these two.
  WAVECC_QUALIFIER_WRITABLE = 1 << 4,
};

// An argument that a kernel's source declares.
typedef struct wavecc_parameter {
  uint32_t size;
  wavecc_parameter_kind kind;
  const char* name;       // Empty if the module gives none.
  const char* type_name;  // As OpenCL C spells it: "float4*", "image2d_t".
  uint32_t qualifiers;    // WAVECC_QUALIFIER_*.
  uint32_t offset;        // In the block of arguments.
  uint32_t bytes;
  uint32_t pointee_alignment;
} wavecc_parameter;

typedef struct wavecc_kernel {
  uint32_t size;
  uint32_t parameter_count;
  const char* name;
  const wavecc_parameter* const* parameters;
  uint32_t argument_bytes;  // Of the whole block, which ends in the hidden arguments that the code object lists.
  uint32_t argument_alignment;
  uint32_t required_workgroup_size[3];  // Zeros if the launch may choose.
  uint32_t workgroup_size_hint[3];      // Zeros if there is none.
  const char* vector_type_hint;         // Empty if there is none.
  uint32_t workgroup_limit;             // In lanes.
  uint32_t wave_size;
  uint32_t lds_bytes;  // As declared, without what the launch adds for local pointers.
  uint32_t scratch_bytes_per_lane;
  const wavecc_registers* registers;
  uint32_t code_offset;  // In bytes, from the start of the code object.
  uint32_t code_bytes;

  // These are zero or null unless wavecc_program::outputs asks for them.
  const wavecc_statistic* const* statistics;
  size_t statistic_count;
  const char* ir;           // As the back end receives it.
  const char* disassembly;  // llvm-mc assembles it to the kernel's code.
  const char* llvm_ir;      // As in wavecc_executable.
  // Code offsets count from the kernel's start, and word offsets are in the module that has its entry point.
  const wavecc_code_range* const* source_map;
  size_t source_map_count;
} wavecc_kernel;

typedef struct wavecc_code_object {
  uint32_t size;
  uint32_t kernel_count;
  const wavecc_kernel* const* kernels;  // In the order of the modules, and of their entry points.
  const char* chip;                     // Its wavecc_chip::name.
  const void* data;                     // The ELF file.
  size_t bytes;
  uint32_t pointer_bits;    // 32 or 64.
  uint32_t variable_bytes;  // Of the writable variables at program scope that the kernels use.
} wavecc_code_object;

// It gets wavecc_callbacks::user. A status other than WAVECC_OK ends the call, with that status.
typedef wavecc_status (*wavecc_code_object_callback)(void* user, const wavecc_code_object* object);

// Like wavecc_compile, with `receive` in place of wavecc_callbacks::executable. A location has no stage, and if there
// are several modules, a message that is about one of them starts with "module N: ", counting from 1.
WAVECC_API wavecc_status wavecc_compile_kernels(wavecc_compiler* compiler, const wavecc_program* program,
                                                const wavecc_callbacks* callbacks, wavecc_code_object_callback receive);

#ifdef __cplusplus
}
#endif

#endif

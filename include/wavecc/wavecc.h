// wavecc compiles SPIR-V to machine code for AMD GPUs. It knows no driver: the code, and all that a driver needs to
// launch it, go to a callback. docs/embedding.md is the manual, and examples/embed.c a whole embedder.
//
// These rules let the interface grow without breaking a program that was built against any earlier release:
//   - Every struct starts with its own size, and gains fields only at its end. Zero is each field's default, so
//     `wavecc_stage stage = {.size = sizeof stage};` is how to start one.
//   - No struct holds another, and a list is an array of pointers, so no offset or stride depends on a struct's size.
//   - The library takes fields past the caller's size as zero. If a field or flag that it does not know is not zero,
//     the call gives WAVECC_UNSUPPORTED.
//   - The library gives structs of its own size. WAVECC_HAS tells whether an older library has filled a field.
//
// The library keeps no pointer after a call returns, and what it passes to a callback lasts until that returns.
// Callbacks run on the calling thread, and may call the library. Strings are UTF-8 and end in a zero.
#ifndef WAVECC_WAVECC_H
#define WAVECC_WAVECC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WAVECC_API __attribute__((visibility("default")))

#define WAVECC_HAS(type, object, field) ((object)->size >= offsetof(type, field) + sizeof((object)->field))

// "major.minor.patch", of the library that is loaded.
WAVECC_API const char* wavecc_version(void);

enum {
  WAVECC_KEY_BYTES = 16,
};

// WAVECC_KEY_BYTES that tell this build of the library from any other, as Vulkan's pipelineCacheUUID must.
WAVECC_API const uint8_t* wavecc_build_id(void);

typedef uint32_t wavecc_status;
enum {
  WAVECC_OK = 0,
  WAVECC_INVALID_ARGUMENT = 1,  // The call breaks a rule of this header.
  WAVECC_INVALID_INPUT = 2,     // A module breaks its specification, or does not fit the layout.
  WAVECC_UNSUPPORTED = 3,       // The request is valid, but needs something that wavecc or the chip lacks.
  WAVECC_OUT_OF_MEMORY = 4,
  WAVECC_INTERNAL_ERROR = 5,  // A fault in wavecc.
  WAVECC_CANCELLED = 6,       // For a callback to return.
  WAVECC_NOT_CACHED = 7,      // See WAVECC_PIPELINE_CACHED_ONLY.
};

// A few words, such as "invalid input".
WAVECC_API const char* wavecc_status_name(wavecc_status status);

// ---- Chips ----------------------------------------------------------------------------------------------------------

typedef struct wavecc_chip {
  uint32_t size;
  uint32_t wave_sizes;     // The sum of those that it runs: 64, or 32 + 64.
  const char* name;        // As LLVM spells it: "gfx1030".
  const char* code_name;   // "navi21". Several are separated by commas.
  const char* generation;  // "gfx10.3".
  const char* products;    // Separated by commas.
  uint32_t lds_bytes;      // The most that one workgroup may use.
  uint32_t waves_per_simd;
} wavecc_chip;

// Both fill `chip`, up to the size that the caller has set. Its strings last as long as the library is loaded.
// Past the last chip, or for an unknown name, they give WAVECC_UNSUPPORTED.
WAVECC_API wavecc_status wavecc_get_chip(uint32_t index, wavecc_chip* chip);
// By name, code name or product. Letter case, spaces and punctuation do not matter.
WAVECC_API wavecc_status wavecc_find_chip(const char* name, wavecc_chip* chip);

// ---- What to compile ------------------------------------------------------------------------------------------------

typedef uint32_t wavecc_format;
enum {
  WAVECC_FORMAT_SPIRV = 0,
  WAVECC_FORMAT_IR_TEXT = 1,  // As docs/ir.md describes it.
};

typedef struct wavecc_module {
  uint32_t size;
  wavecc_format format;
  const void* data;  // It needs no alignment, and text needs no zero at its end.
  size_t bytes;
} wavecc_module;

// The value of a specialisation constant. An id that the module lacks has no effect.
typedef struct wavecc_specialisation {
  uint32_t size;
  uint32_t id;
  uint64_t bits;  // In the constant's own type, from bit 0. Any but zero is a true Boolean.
} wavecc_specialisation;

enum {
  WAVECC_STAGE_NO_OPTIMISATION = 1 << 0,
  WAVECC_STAGE_ROBUST_BUFFERS = 1 << 1,  // Past a buffer's end, loads give zero and stores do nothing, dword by dword.
  // LLVM makes the code, and that of any stage which shares a hardware shader with this one. It needs the plug-in.
  WAVECC_STAGE_LLVM = 1 << 2,
};

typedef struct wavecc_stage {
  uint32_t size;
  uint32_t flags;  // WAVECC_STAGE_*.
  const wavecc_module* module;
  const char* entry_point;  // Null for the module's only one, or else its "main".
  const wavecc_specialisation* const* specialisations;
  uint32_t specialisation_count;
  uint32_t wave_size;   // 32 or 64. Zero is what IR text states, or else 64.
  uint32_t sgpr_limit;  // At least WAVECC_FEWEST_SGPRS. Zero is the chip's own limit.
  uint32_t vgpr_limit;  // At least WAVECC_FEWEST_VGPRS. Zero is the chip's own limit.
} wavecc_stage;

enum {
  WAVECC_FEWEST_SGPRS = 32,
  WAVECC_FEWEST_VGPRS = 16,
};

// Descriptors are the hardware's. A buffer's is 16 bytes: raw, with a stride of zero and its size in bytes.
typedef uint32_t wavecc_descriptor_type;
enum {
  WAVECC_DESCRIPTOR_STORAGE_BUFFER = 0,
  WAVECC_DESCRIPTOR_UNIFORM_BUFFER = 1,
  WAVECC_DESCRIPTOR_SAMPLER = 2,        // 16 bytes.
  WAVECC_DESCRIPTOR_SAMPLED_IMAGE = 3,  // 32 bytes, as is every image.
  WAVECC_DESCRIPTOR_STORAGE_IMAGE = 4,
  WAVECC_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 5,  // The image, and then the sampler.
  WAVECC_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 6,    // 16 bytes, with a format.
  WAVECC_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 7,
  WAVECC_DESCRIPTOR_INPUT_ATTACHMENT = 8,
  // The offset of these two is from WAVECC_ARGUMENT_DYNAMIC_DESCRIPTORS, and not from the start of their set.
  WAVECC_DESCRIPTOR_DYNAMIC_STORAGE_BUFFER = 9,
  WAVECC_DESCRIPTOR_DYNAMIC_UNIFORM_BUFFER = 10,
  // The set holds the data itself, and each element is a dword of it.
  WAVECC_DESCRIPTOR_INLINE_UNIFORM_BLOCK = 11,
  // 32 bytes that start with one buffer, texel buffer, image or sampler: whichever the shader takes them for.
  WAVECC_DESCRIPTOR_MUTABLE = 12,
};

enum {
  WAVECC_BINDING_USED = 1 << 0,  // The code reads its descriptors. The library sets this, and ignores it as input.
};

enum {
  WAVECC_YCBCR_NARROW_RANGE = 1 << 0,
  WAVECC_YCBCR_COSITED_X = 1 << 1,  // Chroma lies with the even luma samples, and not midway between two.
  WAVECC_YCBCR_COSITED_Y = 1 << 2,
  // Of a combined image sampler that converts: the first plane's image, the sampler, and two more planes' images.
  WAVECC_YCBCR_DESCRIPTOR_BYTES = 112,
};

// Chroma is filtered as the sampler says.
typedef struct wavecc_ycbcr_conversion {
  uint32_t size;
  uint32_t flags;          // WAVECC_YCBCR_*.
  uint32_t format;         // A VkFormat.
  uint32_t model;          // A VkSamplerYcbcrModelConversion.
  uint32_t components[4];  // Each a VkComponentSwizzle.
} wavecc_ycbcr_conversion;

// Where a binding's descriptors lie in the memory of their set.
typedef struct wavecc_binding {
  uint32_t size;
  uint32_t flags;  // WAVECC_BINDING_*.
  uint32_t set;
  uint32_t binding;
  wavecc_descriptor_type type;
  uint32_t count;                             // Of elements. Zero is one.
  uint32_t offset;                            // In bytes, of the first element; a multiple of 4.
  uint32_t stride;                            // In bytes; a multiple of 4. Zero is the size of the descriptor.
  const wavecc_ycbcr_conversion* conversion;  // Null for none. It serves every element, and does not come back.
} wavecc_binding;

typedef struct wavecc_layout {
  uint32_t size;
  uint32_t binding_count;
  const wavecc_binding* const* bindings;
} wavecc_layout;

enum {
  WAVECC_PIPELINE_VALIDATE = 1 << 0,  // Check the compiler's work after each pass. This is slow.
  // If no cache has the pipeline, give WAVECC_NOT_CACHED, with no diagnostic, rather than compile it.
  WAVECC_PIPELINE_CACHED_ONLY = 1 << 1,
  WAVECC_PIPELINE_TRAPS = 1 << 2,  // The registers send a wave that violates memory to the handler of traps.h.
};

// The parts of a wavecc_executable that cost time, and are made only on request.
enum {
  WAVECC_OUTPUT_STATISTICS = 1 << 0,
  WAVECC_OUTPUT_SOURCE_MAP = 1 << 1,
  WAVECC_OUTPUT_IR = 1 << 2,
  WAVECC_OUTPUT_DISASSEMBLY = 1 << 3,
  WAVECC_OUTPUT_LLVM_IR = 1 << 4,
};

// graphics.h defines these.
typedef struct wavecc_graphics_state wavecc_graphics_state;
typedef struct wavecc_graphics_executable wavecc_graphics_executable;

// Stages that are compiled together: one compute stage, or graphics stages in any order.
typedef struct wavecc_pipeline {
  uint32_t size;
  uint32_t flags;    // WAVECC_PIPELINE_*.
  const char* chip;  // Any name that wavecc_find_chip knows.
  const wavecc_stage* const* stages;
  uint32_t stage_count;
  uint32_t outputs;  // WAVECC_OUTPUT_*.
  // Null packs the bindings that the stages declare, in binding order, with 64 elements for an array without a size.
  const wavecc_layout* layout;
  // The start of the 4 GiB that holds descriptor sets and push constants, so that a pointer to them takes one
  // register. Its low half is zero.
  uint64_t address_window;
  const wavecc_graphics_state* graphics;  // Null infers it from the stages.
} wavecc_pipeline;

// ---- What comes back ------------------------------------------------------------------------------------------------

typedef uint32_t wavecc_stage_kind;
enum {
  WAVECC_KIND_COMPUTE = 1 << 0,
  WAVECC_KIND_KERNEL = 1 << 1,
  WAVECC_KIND_VERTEX = 1 << 2,
  WAVECC_KIND_TESSELLATION_CONTROL = 1 << 3,
  WAVECC_KIND_TESSELLATION_EVALUATION = 1 << 4,
  WAVECC_KIND_GEOMETRY = 1 << 5,
  WAVECC_KIND_FRAGMENT = 1 << 6,
};

// The values of the hardware's program registers, and the resources that they stand for.
typedef struct wavecc_registers {
  uint32_t size;
  uint32_t rsrc1;  // COMPUTE_PGM_RSRC1, and so on.
  uint32_t rsrc2;
  uint32_t rsrc3;
  uint32_t float_mode;              // That field of RSRC1.
  uint32_t user_sgprs;              // Those that no argument names may hold anything.
  uint32_t sgprs;                   // In use, apart from VCC.
  uint32_t vgprs;                   // As allocated.
  uint32_t lds_bytes;               // Per workgroup, as allocated.
  uint32_t scratch_bytes_per_wave;  // A multiple of the unit of COMPUTE_TMPRING_SIZE.
} wavecc_registers;

// A pointer is the low half of an address in the pipeline's address window.
typedef uint32_t wavecc_argument_kind;
enum {
  WAVECC_ARGUMENT_SCRATCH_BASE = 0,           // See WAVECC_SCRATCH_BASE. Anything if no scratch memory is needed.
  WAVECC_ARGUMENT_DESCRIPTOR_SET = 1,         // A pointer to set `index`.
  WAVECC_ARGUMENT_DESCRIPTOR_SET_TABLE = 2,   // A pointer to an array of pointers to sets, by set number.
  WAVECC_ARGUMENT_PUSH_CONSTANT_POINTER = 3,  // To all of the push constants.
  WAVECC_ARGUMENT_PUSH_CONSTANT = 4,          // Dword `index` of the push constants.
  WAVECC_ARGUMENT_WORKGROUP_COUNT = 5,        // In dimension `index`.
  WAVECC_ARGUMENT_WORKGROUP_ID = 6,           // In dimension `index`.
  WAVECC_ARGUMENT_WORKGROUP_INFO = 7,
  WAVECC_ARGUMENT_SCRATCH_OFFSET = 8,
  WAVECC_ARGUMENT_LOCAL_ID = 9,              // In dimension `index`.
  WAVECC_ARGUMENT_PACKED_LOCAL_IDS = 10,     // Those up to dimension `index`, ten bits each.
  WAVECC_ARGUMENT_DYNAMIC_DESCRIPTORS = 11,  // A pointer to the descriptors of all dynamic buffers.
  WAVECC_ARGUMENT_KERNEL_ARGUMENTS = 12,     // The 64-bit address of a kernel's arguments.
};

// How a shader is told where scratch memory is: as the first two dwords of a swizzled buffer's descriptor.
#define WAVECC_SCRATCH_BASE(address) (((address) & UINT64_C(0xffffffffffff)) | UINT64_C(1) << 63)

typedef uint32_t wavecc_register_file;
enum {
  WAVECC_USER_SGPR = 0,    // The driver fills these, and the hardware the others.
  WAVECC_SYSTEM_SGPR = 1,  // From 108 on, the operand number of a trap temporary.
  WAVECC_VGPR = 2,
};

// What a wave finds in some of its registers when it starts.
typedef struct wavecc_argument {
  uint32_t size;
  wavecc_argument_kind kind;
  uint32_t index;
  wavecc_register_file file;
  uint32_t first_register;
  uint32_t register_count;
  uint32_t user_data_register;  // For a user SGPR of a graphics stage: the address of the first register to set.
  uint32_t flags;               // None are defined.
} wavecc_argument;

typedef struct wavecc_statistic {
  uint32_t size;
  uint32_t index;  // For wavecc_statistic_name.
  const char* name;
  const char* description;
  uint64_t value;
} wavecc_statistic;

// The names in the order that every executable gives them, and null past the last.
WAVECC_API const char* wavecc_statistic_name(uint32_t index);

// A place in a module and in its source. Zero and null are unknown.
typedef struct wavecc_location {
  uint32_t size;
  uint32_t word_offset;  // Of the SPIR-V instruction. IR text has only a line.
  uint32_t line;
  uint32_t column;
  const char* file;
  const wavecc_stage* stage;  // The caller's own pointer.
} wavecc_location;

// Instructions that come from one place. The range ends where the next begins.
typedef struct wavecc_code_range {
  uint32_t size;
  uint32_t code_offset;  // In bytes.
  const wavecc_location* location;
} wavecc_code_range;

// The code relies on every dispatch keeping to this in y and z, as Vulkan's limits do.
enum {
  WAVECC_MOST_WORKGROUPS_YZ = 65535,
};

// One program for the hardware to run.
typedef struct wavecc_executable {
  uint32_t size;
  wavecc_stage_kind stages;  // One bit for each that it runs.
  const char* name;          // Of the hardware stage: "Compute Shader".
  const char* chip;          // Its wavecc_chip::name.

  // Instructions, the padding that prefetch needs, and then constant data. Load it whole, at a multiple of 256.
  const void* code;
  uint32_t code_bytes;
  uint32_t executable_bytes;      // Of the instructions alone.
  uint32_t constant_data_offset;  // Equal to code_bytes if there is none.

  uint32_t wave_size;
  uint32_t workgroup_size[3];
  uint32_t push_constant_bytes;  // As declared.
  uint64_t address_window;
  const wavecc_registers* registers;
  const wavecc_layout* layout;  // The one given or inferred, in order of set and binding, with no defaults left.
  const wavecc_argument* const* arguments;
  uint32_t argument_count;

  // These are zero or null unless wavecc_pipeline::outputs asks for them.
  uint32_t statistic_count;
  const wavecc_statistic* const* statistics;
  const wavecc_code_range* const* source_map;
  size_t source_map_count;
  const char* ir;           // As the back end receives it.
  const char* disassembly;  // llvm-mc assembles it to `code`.

  const wavecc_graphics_executable* graphics;  // Null unless it runs a graphics stage.
  const char* llvm_ir;  // What LLVM's code generator received. Null unless it was asked for, and LLVM made the code.
} wavecc_executable;

typedef uint32_t wavecc_level;
enum {
  WAVECC_LEVEL_ERROR = 0,  // A call that fails gives exactly one, unless a callback made it fail.
  WAVECC_LEVEL_PERFORMANCE = 1,
  WAVECC_LEVEL_WARNING = 2,  // The input breaks a rule, and has been given the meaning that drivers give it.
};

typedef struct wavecc_diagnostic {
  uint32_t size;
  wavecc_level level;
  const char* message;              // One line, without the location.
  const wavecc_location* location;  // Never null.
} wavecc_diagnostic;

// The program as one pass left it.
typedef struct wavecc_trace {
  uint32_t size;
  wavecc_stage_kind stages;
  const char* pass;
  const char* text;
} wavecc_trace;

// What one pass took. A pass may run several times in a call, and for several stages.
typedef struct wavecc_timing {
  uint32_t size;
  uint32_t flags;  // None are defined.
  const char* pass;
  uint64_t nanoseconds;  // Of the thread's CPU time, since the pass before or the start of the call.
} wavecc_timing;

typedef struct wavecc_entry_point {
  uint32_t size;
  wavecc_stage_kind kind;  // Zero for a kind that this header does not name.
  const char* name;
} wavecc_entry_point;

typedef uint32_t wavecc_scalar_kind;
enum {
  WAVECC_SCALAR_BOOL = 0,
  WAVECC_SCALAR_SIGNED = 1,
  WAVECC_SCALAR_UNSIGNED = 2,
  WAVECC_SCALAR_FLOAT = 3,
};

// A specialisation constant that a module declares.
typedef struct wavecc_constant {
  uint32_t size;
  uint32_t id;
  wavecc_scalar_kind kind;
  uint32_t width;  // In bits.
  uint64_t default_bits;
  const char* name;  // Empty if the module gives none.
} wavecc_constant;

typedef struct wavecc_module_summary {
  uint32_t size;
  uint32_t entry_point_count;
  const wavecc_entry_point* const* entry_points;
  const wavecc_constant* const* constants;
  size_t constant_count;
} wavecc_module_summary;

// All that one compile gave, for an embedder that keeps a cache of its own. The data is opaque and needs no alignment.
// It holds its key and a checksum, so data that is damaged, or is from another pipeline or build, is only a miss.
typedef struct wavecc_cache_entry {
  uint32_t size;
  uint32_t flags;                 // None are defined.
  uint8_t key[WAVECC_KEY_BYTES];  // A hash of the whole pipeline and of the library's build.
  const void* data;
  size_t bytes;
} wavecc_cache_entry;

// Any callback may be null. One that gives a status other than WAVECC_OK ends the call, with that status.
typedef struct wavecc_callbacks {
  uint32_t size;
  uint32_t flags;  // None are defined.
  void* user;
  void (*diagnostic)(void* user, const wavecc_diagnostic* diagnostic);
  wavecc_status (*executable)(void* user, const wavecc_executable* executable);  // Once for each of the pipeline's.
  void (*trace)(void* user, const wavecc_trace* trace);  // After every pass, even if a later one fails. This is slow.
  wavecc_status (*summary)(void* user, const wavecc_module_summary* summary);
  // Sets `data` and `bytes` if it knows `key`. The library copies them before it next calls back or returns.
  void (*lookup)(void* user, wavecc_cache_entry* entry);
  // Gets each entry that `lookup` did not give, whether from a compile or from the disk, before `executable` runs.
  // With validation, a trace or timing, no cache is used, and neither of these two is called.
  wavecc_status (*store)(void* user, const wavecc_cache_entry* entry);
  void (*timing)(void* user, const wavecc_timing* timing);  // After every pass. Its own time is not counted.
} wavecc_callbacks;

// ---- Compiling ------------------------------------------------------------------------------------------------------

// Keeps memory from one call for the next. Several threads may use one at once, and compile side by side.
typedef struct wavecc_compiler wavecc_compiler;

enum {
  WAVECC_COMPILER_DISK_CACHE = 1 << 0,  // Keep results in a folder. One that cannot be used only costs the cache.
};

typedef struct wavecc_compiler_options {
  uint32_t size;
  uint32_t flags;            // WAVECC_COMPILER_*.
  const char* cache_folder;  // It is made when needed. Null is wavecc in $XDG_CACHE_HOME, or else in $HOME/.cache.
  uint64_t cache_bytes;      // The most that the folder's entries may take. Zero is 1 GiB.
} wavecc_compiler_options;

// `options` may be null.
WAVECC_API wavecc_status wavecc_create_compiler(const wavecc_compiler_options* options, wavecc_compiler** compiler);
// No call on it may still be running. Null is allowed.
WAVECC_API void wavecc_destroy_compiler(wavecc_compiler* compiler);

// The same pipeline gives the same bytes, on any thread and in any run.
WAVECC_API wavecc_status wavecc_compile(wavecc_compiler* compiler, const wavecc_pipeline* pipeline,
                                        const wavecc_callbacks* callbacks);

// Gives the entry points and specialisation constants of a SPIR-V module to the summary callback.
WAVECC_API wavecc_status wavecc_inspect(wavecc_compiler* compiler, const wavecc_module* module,
                                        const wavecc_callbacks* callbacks);

#ifdef __cplusplus
}
#endif

#endif

// Graphics pipelines: the state that their code depends on, and what a driver must set to draw with them. The rules
// of wavecc.h hold here too. Formats and topologies have Vulkan's numbers.
#ifndef WAVECC_GRAPHICS_H
#define WAVECC_GRAPHICS_H

#include "wavecc/wavecc.h"

#ifdef __cplusplus
extern "C" {
#endif

// More flags of a wavecc_stage. They choose among a module's entry points of one name, and at most one may be set.
enum {
  WAVECC_STAGE_VERTEX = WAVECC_KIND_VERTEX << 8,
  WAVECC_STAGE_TESSELLATION_CONTROL = WAVECC_KIND_TESSELLATION_CONTROL << 8,
  WAVECC_STAGE_TESSELLATION_EVALUATION = WAVECC_KIND_TESSELLATION_EVALUATION << 8,
  WAVECC_STAGE_GEOMETRY = WAVECC_KIND_GEOMETRY << 8,
  WAVECC_STAGE_FRAGMENT = WAVECC_KIND_FRAGMENT << 8,
};

// ---- State ----------------------------------------------------------------------------------------------------------

enum {
  WAVECC_ATTRIBUTE_PER_INSTANCE = 1 << 0,
  WAVECC_ATTRIBUTE_FIRST_INSTANCE_ONLY = 1 << 1,  // Vulkan's divisor of zero.
};

// The stride is not here, but in the binding's descriptor.
typedef struct wavecc_vertex_attribute {
  uint32_t size;
  uint32_t flags;  // WAVECC_ATTRIBUTE_*.
  uint32_t location;
  uint32_t binding;
  uint32_t format;  // A VkFormat.
  uint32_t offset;
  uint32_t divisor;  // Zero is one.
} wavecc_vertex_attribute;

enum {
  WAVECC_TARGET_BLEND = 1 << 0,
  WAVECC_TARGET_BLEND_READS_ALPHA = 1 << 1,  // A blend factor needs the source's alpha.
};

typedef struct wavecc_colour_target {
  uint32_t size;
  uint32_t flags;  // WAVECC_TARGET_*.
  uint32_t location;
  uint32_t format;      // A VkFormat.
  uint32_t write_mask;  // Red is bit 0. Zero is all four: leave out a target that is not written.
} wavecc_colour_target;

enum {
  // The stages are all that the pipeline has, so outputs that none of them reads may go. If there is no fragment
  // stage, one that does nothing is made.
  WAVECC_GRAPHICS_WHOLE_PIPELINE = 1 << 0,
  WAVECC_GRAPHICS_VERTEX_PROLOG = 1 << 1,    // A part fetches the attributes, and those here are ignored.
  WAVECC_GRAPHICS_FRAGMENT_EPILOG = 1 << 2,  // A part does the exports, and the targets here are ignored.
  WAVECC_GRAPHICS_DUAL_SOURCE_BLEND = 1 << 3,
  WAVECC_GRAPHICS_ALPHA_TO_COVERAGE = 1 << 4,
  WAVECC_GRAPHICS_ALPHA_TO_ONE = 1 << 5,
  WAVECC_GRAPHICS_SAMPLE_SHADING = 1 << 6,  // Run the fragment shader for each sample.
  WAVECC_GRAPHICS_LAST_VERTEX_PROVOKES = 1 << 7,
  WAVECC_GRAPHICS_LOWER_LEFT_DOMAIN = 1 << 8,  // The origin of the tessellation domain.
  WAVECC_GRAPHICS_DISCARD_DEMOTES = 1 << 9,    // Killing or terminating leaves a helper lane, for later derivatives.
  WAVECC_GRAPHICS_ZERO_NAN_COLOURS = 1 << 10,
  WAVECC_GRAPHICS_MULTIVIEW = 1 << 11,  // The driver draws once for each view, and the view's index is the layer.
  // Infer the attributes, targets, topology and patch size, and whether the pipeline is whole, as with no state at all.
  WAVECC_GRAPHICS_INFER = 1 << 12,
  WAVECC_GRAPHICS_LEGACY_STAGES = 1 << 13,  // Do not use NGG. It matters only on gfx10.x, which has both models.
};

struct wavecc_graphics_state {
  uint32_t size;
  uint32_t flags;  // WAVECC_GRAPHICS_*.
  const wavecc_vertex_attribute* const* attributes;
  const wavecc_colour_target* const* targets;
  uint32_t attribute_count;
  uint32_t target_count;
  uint32_t topology;  // A VkPrimitiveTopology. Any that has as many vertices to a primitive can use the same code.
  uint32_t patch_control_points;
  uint32_t samples;            // Zero is one.
  uint32_t rasterised_stream;  // Of a geometry shader.
};

// ---- Arguments ------------------------------------------------------------------------------------------------------

// More values of wavecc_argument_kind.
enum {
  WAVECC_ARGUMENT_RING_TABLE = 32,        // The 64-bit address of the table below.
  WAVECC_ARGUMENT_VERTEX_BUFFERS = 33,    // A pointer to 16-byte descriptors with strides, by binding number.
  WAVECC_ARGUMENT_BASE_VERTEX = 34,       // The draw's vertex offset, or its first vertex. The code adds it.
  WAVECC_ARGUMENT_BASE_INSTANCE = 35,     // The code adds this too.
  WAVECC_ARGUMENT_DRAW_INDEX = 36,        // Within a multiple draw.
  WAVECC_ARGUMENT_VIEW_INDEX = 37,        // With multiview.
  WAVECC_ARGUMENT_FEEDBACK_BUFFERS = 38,  // A pointer to four raw descriptors. Nothing is captured to one of size zero.
  WAVECC_ARGUMENT_NEXT_PART = 39,         // A pointer to the code to go on with: after a prolog, or else the epilog.
  WAVECC_ARGUMENT_STAGE_SGPR = 40,        // The hardware stage's own input number `index`.
  WAVECC_ARGUMENT_STAGE_VGPR = 41,
  WAVECC_ARGUMENT_PART_VALUE = 42,         // Component `index` % 4 of location `index` / 4, from the part before.
  WAVECC_ARGUMENT_FEEDBACK_COUNTERS = 43,  // A pointer to the counters below, on chips with no global data share.
};

// Byte offsets in the ring table. docs/graphics.md describes each ring's descriptor.
enum {
  WAVECC_RING_SCRATCH = 0,  // WAVECC_SCRATCH_BASE of scratch memory, on chips where the shader sets it up.
  WAVECC_RING_TESSELLATION_FACTORS = 16,
  WAVECC_RING_TESSELLATION_OFFCHIP = 32,
  WAVECC_RING_ATTRIBUTES = 48,
  WAVECC_RING_ES_GS_WRITE = 64,
  WAVECC_RING_ES_GS_READ = 80,
  WAVECC_RING_GS_VS_WRITE = 96,
  WAVECC_RING_GS_VS_READ = 112,
  WAVECC_RING_SAMPLE_POSITIONS = 128,  // Pairs of floats. Sample i of n is pair n - 1 + i.
};

// Byte offsets of the counters that NGG's transform feedback keeps, in the global data share or else in memory.
enum {
  WAVECC_FEEDBACK_OFFSETS = 0,             // In bytes, for each buffer.
  WAVECC_FEEDBACK_PRIMITIVES_NEEDED = 16,  // For each stream.
  WAVECC_FEEDBACK_PRIMITIVES_WRITTEN = 32,
  WAVECC_FEEDBACK_TURN = 48,  // Only in memory: the ordered id of the next workgroup to be launched.
  WAVECC_FEEDBACK_COUNTER_BYTES = 52,
};

// ---- What comes back ------------------------------------------------------------------------------------------------

typedef uint32_t wavecc_hardware_stage;
enum {
  WAVECC_HARDWARE_HULL = 0,      // HS: tessellation control. From gfx9, the vertex shader too.
  WAVECC_HARDWARE_GEOMETRY = 1,  // GS: the geometry shader. From gfx9, the stage before it too; with NGG, even alone.
  WAVECC_HARDWARE_PIXEL = 2,
  WAVECC_HARDWARE_LOCAL = 3,   // LS, up to gfx8: a vertex shader before tessellation.
  WAVECC_HARDWARE_EXPORT = 4,  // ES, up to gfx8: the stage before a geometry shader.
  WAVECC_HARDWARE_VERTEX = 5,  // VS, without NGG: the last stage before the rasteriser, or its copy shader.
};

// Of a wavecc_executable. A register's address is its byte address, as in 0xB028 for SPI_SHADER_PGM_RSRC1_PS.
struct wavecc_graphics_executable {
  uint32_t size;
  wavecc_hardware_stage stage;
  // Every register that the code decides, as pairs of address and value. The driver sets them as they are.
  const uint32_t* register_values;
  uint32_t register_count;
  uint32_t program_register;       // It takes bits 8 to 39 of the code's address,
  uint32_t program_high_register;  // and this one the rest.
  uint32_t flags;                  // None are defined.

  // What the last stage before the rasteriser exports, or the pixel stage reads, in order: a number for each parameter.
  // For pixel parameter i, set SPI_PS_INPUT_CNTL_i to parameter_controls[i] ORed with the position of the same number
  // among those exported, or with 32 if it is not there. SPI_BARYC_CNTL says whether it must run for each sample.
  const uint32_t* parameters;
  const uint32_t* parameter_controls;
  uint32_t parameter_count;

  // What wavecc_compile_part needs to know, if the shader wants a prolog or an epilog. Equal keys can share parts.
  uint32_t part_key_bytes;
  const void* part_key;

  const wavecc_graphics_state* state;  // The one given or inferred, with no defaults left. Null for a part.
};

// ---- Parts ----------------------------------------------------------------------------------------------------------

// A vertex prolog or a fragment epilog, whichever the key's shader wants.
typedef struct wavecc_part {
  uint32_t size;
  uint32_t outputs;  // WAVECC_OUTPUT_*.
  const void* key;
  size_t key_bytes;
  const wavecc_graphics_state* state;
} wavecc_part;

// Gives one executable, whose registers are set after its shader's. A prolog's code is where the stage starts.
WAVECC_API wavecc_status wavecc_compile_part(wavecc_compiler* compiler, const wavecc_part* part,
                                             const wavecc_callbacks* callbacks);

#ifdef __cplusplus
}
#endif

#endif

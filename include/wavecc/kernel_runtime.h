// What a runtime puts in memory for a kernel's images and samplers, and what it finds there after a printf. The layouts
// are those of ROCm's OpenCL runtime.
#ifndef WAVECC_KERNEL_RUNTIME_H
#define WAVECC_KERNEL_RUNTIME_H

#include <stdint.h>

// ---- Images and samplers --------------------------------------------------------------------------------------------

// X(name, HSA's number, OpenCL's number). OpenCL calls the first CL_R.
// clang-format off
#define WAVECC_CHANNEL_ORDERS(X)                                                                           \
  X(R, 1, 0x10B0)          X(A, 0, 0x10B1)          X(RG, 3, 0x10B2)             X(RA, 5, 0x10B3)          \
  X(RGB, 6, 0x10B4)        X(RGBA, 8, 0x10B5)       X(BGRA, 9, 0x10B6)           X(ARGB, 10, 0x10B7)       \
  X(INTENSITY, 16, 0x10B8) X(LUMINANCE, 17, 0x10B9) X(Rx, 2, 0x10BA)             X(RGx, 4, 0x10BB)         \
  X(RGBx, 7, 0x10BC)       X(DEPTH, 18, 0x10BD)     X(DEPTH_STENCIL, 19, 0x10BE) X(sRGB, 12, 0x10BF)       \
  X(sRGBx, 13, 0x10C0)     X(sRGBA, 14, 0x10C1)     X(sBGRA, 15, 0x10C2)         X(ABGR, 11, 0x10C3)

#define WAVECC_CHANNEL_TYPES(X)                                                                            \
  X(SNORM_INT8, 0, 0x10D0)       X(SNORM_INT16, 1, 0x10D1)     X(UNORM_INT8, 2, 0x10D2)                    \
  X(UNORM_INT16, 3, 0x10D3)      X(UNORM_SHORT_565, 6, 0x10D4) X(UNORM_SHORT_555, 5, 0x10D5)               \
  X(UNORM_INT_101010, 7, 0x10D6) X(SIGNED_INT8, 8, 0x10D7)     X(SIGNED_INT16, 9, 0x10D8)                  \
  X(SIGNED_INT32, 10, 0x10D9)    X(UNSIGNED_INT8, 11, 0x10DA)  X(UNSIGNED_INT16, 12, 0x10DB)               \
  X(UNSIGNED_INT32, 13, 0x10DC)  X(HALF_FLOAT, 14, 0x10DD)     X(FLOAT, 15, 0x10DE)                        \
  X(UNORM_INT24, 4, 0x10DF)
// clang-format on

// An image argument is the 64-bit address of one of these, aligned to 16 bytes.
typedef struct wavecc_kernel_image {
  uint32_t descriptor[8];  // For an image1d_buffer_t, a typed buffer's descriptor in the first four.
  uint32_t channel_type;   // HSA's numbers.
  uint32_t channel_order;
  uint32_t width;  // In texels.
  uint32_t reserved;
} wavecc_kernel_image;

// A sampler argument is the 64-bit address of one of these, aligned to 16 bytes. CL_ADDRESS_CLAMP and CL_ADDRESS_NONE
// clamp to a transparent black border, and the image's swizzle gives the alpha of a format that has none. There is no
// filter between levels.
typedef struct wavecc_kernel_sampler {
  uint32_t descriptor[4];
} wavecc_kernel_sampler;

// ---- printf ---------------------------------------------------------------------------------------------------------

// The hidden_printf_buffer argument is the address of this header, which the records follow. A call adds the size of
// its record to `used`, unless it would not fit: then it writes nothing and returns -1.
//
// A record is a 32-bit id and then the arguments. The id is that of a string in the amdhsa.printf metadata,
// "id:count:size:...:size:format", which has a size in bytes for each of the `count` arguments. In the format, a colon
// is written \72, and the control characters \a \b \f \n \r \v as those two characters; a backslash is \134.
//
// Each size is a multiple of four:
// - A scalar integer has 4 or 8 bytes. A scalar float has 4 or 8 too, and the size tells a float from a double.
// - A vector has its components at their own width, which the conversion's length modifier gives. One of three has the
//   room of four, and a char2 is padded.
// - %s has the characters themselves, ended and padded with zeros. %p has 4 or 8 bytes.
typedef struct wavecc_printf_header {
  uint32_t used;      // In bytes, after this header. Zero before a launch.
  uint32_t capacity;  // In bytes, after this header.
} wavecc_printf_header;

#endif

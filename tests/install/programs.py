"""Small programs of a user of wavecc. Each is both C and C++."""

# Compiles the SPIR-V on its standard input. With EMBEDDED, the result must be the code that the build embedded.
COMPILE = r"""
#include <stdio.h>
#include <string.h>
#include <wavecc/wavecc.h>
#ifdef EMBEDDED
#include "fill.h"
#include "saxpy.h"
#endif

static wavecc_status show(void* user, const wavecc_executable* made) {
  printf("%s %u", made->chip, made->workgroup_size[0]);
#ifdef EMBEDDED
  const wavecc_executable* kept = fill_executables[0];
  const int same = kept->code_bytes == made->code_bytes && !memcmp(kept->code, made->code, made->code_bytes);
  printf(" %s %u %s", same ? "same" : "other", kept->workgroup_size[0], saxpy_kernels[0].name);
#endif
  return WAVECC_OK;
}

int main(void) {
  static char spirv[65536];
  const wavecc_module module = {sizeof module, WAVECC_FORMAT_SPIRV, spirv, fread(spirv, 1, sizeof spirv, stdin)};
  const wavecc_stage stage = {sizeof stage, 0, &module, NULL, NULL, 0, 32};
  const wavecc_stage* const stages[] = {&stage};
  const wavecc_pipeline pipeline = {sizeof pipeline, 0, "navi31", stages, 1, 0, NULL, 0xffff800000000000};
  const wavecc_callbacks callbacks = {sizeof callbacks, 0, NULL, NULL, show};
  wavecc_compiler* compiler;
  return wavecc_create_compiler(NULL, &compiler) || wavecc_compile(compiler, &pipeline, &callbacks);
}
"""

# The cube root comes from the maths library.
OPENCL = r"""
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  const char* source = "kernel void root(global float* p) { *p = cbrt(*p); }";
  float value = 1000;
  const size_t one = 1;
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL)) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL)) return 2;
  cl_kernel kernel = clCreateKernel(program, "root", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL);
  printf("%.3f", value);
  return 0;
}
"""

FILL = """#version 450
#ifndef WIDTH
#include "width.glsl"
#endif
layout(local_size_x = WIDTH) in;
layout(binding = 0) buffer Out { uint results[]; };
void main() { results[gl_LocalInvocationIndex] = VALUE + gl_LocalInvocationIndex; }
"""

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES {language})
{get_wavecc}
add_executable(user {source})
target_compile_definitions(user PRIVATE EMBEDDED)
target_link_libraries(user PRIVATE wavecc::wavecc)
wavecc_add_shader(user fill SOURCES fill.comp GPU navi31 WAVE 32 DEFINES VALUE=65 INCLUDE_DIRECTORIES "my headers")
wavecc_add_shader(user saxpy SOURCES saxpy.cl GPU gfx1030)
"""

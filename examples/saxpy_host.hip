// Loads a code object from wavecc with HIP's module API, and checks what it computes.
// NOT RUN by this project, which has no AMD GPU: neither the build nor the tests touch this file.
//
//   wavecc compile saxpy.cl --gpu gfx1100 -o saxpy.hsaco
//   hipcc saxpy_host.hip -o saxpy_host && ./saxpy_host saxpy.hsaco
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(hipError_t status) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(status));
  std::exit(1);
}

int main(int count, char** words) {
  constexpr unsigned kItems = 1024, kGroup = 64;
  constexpr size_t kBytes = kItems * sizeof(float);
  hipModule_t module;
  hipFunction_t saxpy;
  require(hipModuleLoad(&module, count > 1 ? words[1] : "saxpy.hsaco"));
  require(hipModuleGetFunction(&saxpy, module, "saxpy"));

  std::vector<float> x(kItems), y(kItems, 1);
  for (unsigned i = 0; i < kItems; ++i) x[i] = float(i);
  float *deviceX, *deviceY, a = 2.5f;
  require(hipMalloc(&deviceX, kBytes));
  require(hipMalloc(&deviceY, kBytes));
  require(hipMemcpy(deviceX, x.data(), kBytes, hipMemcpyHostToDevice));
  require(hipMemcpy(deviceY, y.data(), kBytes, hipMemcpyHostToDevice));

  // The runtime lays these out from the metadata, and adds the hidden arguments.
  void* arguments[] = {&deviceY, &deviceX, &a};
  require(hipModuleLaunchKernel(saxpy, kItems / kGroup, 1, 1, kGroup, 1, 1, 0, nullptr, arguments, nullptr));
  require(hipMemcpy(y.data(), deviceY, kBytes, hipMemcpyDeviceToHost));

  unsigned wrong = 0;
  for (unsigned i = 0; i < kItems; ++i) wrong += y[i] != a * x[i] + 1;
  std::printf("%u of %u results are wrong\n", wrong, kItems);
  return wrong != 0;
}

// VK_KHR_cooperative_matrix, which Debian's headers and validation layer do not know.
#include <algorithm>
#include <bit>

#include "harness/chips.h"
#include "harness/glsl.h"
#include "harness/khronos_matrices.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

// A structure whose fields are all words.
template <size_t kCount>
struct Record {
  uint32_t type;
  void* next = nullptr;
  std::array<uint32_t, kCount> fields{};
};
using Product = Record<9>;

constexpr uint32_t kFeatures = 1000506000;
constexpr uint32_t kProduct = 1000506001;
constexpr uint32_t kProperties = 1000506002;

bool hasExtension(const Session& session) {
  std::vector<VkExtensionProperties> extensions(256);
  auto count = uint32_t(extensions.size());
  check(vkEnumerateDeviceExtensionProperties(session.physical, nullptr, &count, extensions.data()));
  return std::ranges::any_of(extensions, [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == "VK_KHR_cooperative_matrix";
  });
}

std::vector<Product> productsOf(const Session& session) {
  const auto list = reinterpret_cast<VkResult (*)(VkPhysicalDevice, uint32_t*, Product*)>(
      vkGetInstanceProcAddr(session.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  uint32_t count = 0;
  check(list(session.physical, &count, nullptr));
  std::vector<Product> products(count, {kProduct});
  check(list(session.physical, &count, products.data()));
  return products;
}

TEST(Matrices, AreOfferedExactlyWhereAProductRuns) {
  const Words module = harness::toKhronosMatrices(harness::compileGlsl(R"(#version 460
    #extension GL_NV_cooperative_matrix : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Results { float results[]; };
    #define Sum fcoopmatNV<32, 3, 16, 16>
    void main() {
      Sum sum = coopMatMulAddNV(fcoopmatNV<16, 1, 16, 16>(2.hf), fcoopmatNV<16, 2, 16, 16>(3.hf), Sum(4.0));
      coopMatStoreNV(sum, results, 0, 16, false);
    })"),
                                                  0, VK_SCOPE_SUBGROUP_NV);
  for (const std::string& gpu : harness::chipNames()) {
    SCOPED_TRACE(gpu);
    Session session({.gpu = gpu.c_str(), .validate = false});
    const TestBuffer output = session.buffer(Words(256));
    const bool runs = resultOf([&] { session.dispatch(session.program(module, output)); }) == VK_SUCCESS;
    EXPECT_EQ(output.read(), Words(256, runs ? std::bit_cast<uint32_t>(100.F) : 0));
    EXPECT_EQ(hasExtension(session), runs);

    Record<2> feature{kFeatures};
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &feature};
    vkGetPhysicalDeviceFeatures2(session.physical, &features);
    EXPECT_EQ(feature.fields[0], runs);
    Record<1> stages{kProperties};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &stages};
    vkGetPhysicalDeviceProperties2(session.physical, &properties);
    EXPECT_EQ(stages.fields[0], runs ? uint32_t{VK_SHADER_STAGE_COMPUTE_BIT} : 0);
    const std::array<uint32_t, 9> halvesToFloats = {16, 16, 16, 0, 0, 1, 1, VK_FALSE, VK_SCOPE_SUBGROUP_NV};
    EXPECT_EQ(std::ranges::count(productsOf(session), halvesToFloats, &Product::fields), runs);
  }
}

}  // namespace
}  // namespace wavecc::vulkan

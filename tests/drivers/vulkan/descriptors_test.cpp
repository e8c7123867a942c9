// Every way that data reaches a shader, apart from images.
#include <numeric>

#include "harness/chips.h"
#include "harness/vulkan_session.h"

namespace wavecc::vulkan {
namespace {

constexpr VkDescriptorType kUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr VkDescriptorType kInline = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;

Words counting(uint32_t count, uint32_t first = 0) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

TEST(Descriptors, DynamicOffsetsFollowTheOrderOfSetsAndBindings) {
  Session session;
  const TestBuffer input = session.buffer(counting(64)), output = session.buffer(Words(16));
  constexpr auto kDynamicStorage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
                 kDynamicUniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  const std::vector layouts = {
      session.setLayout({binding(0, kDynamicStorage)}),
      session.setLayout({binding(7, kDynamicStorage), binding(4, kUniform), binding(2, kDynamicUniform, 2)})};
  const VkDescriptorSet sets[] = {session.set(layouts[0]), session.set(layouts[1])};
  session.write(sets[0], 0, kDynamicStorage, {output.range(0, 32)});
  session.write(sets[1], 2, kDynamicUniform, {input.range(0, 16), input.range(16, 16)});
  session.write(sets[1], 4, kUniform, {input.range(240)});
  session.write(sets[1], 7, kDynamicStorage, {input.range(0, 51)});
  VkPipelineLayout layout = session.pipelineLayout(layouts);
  VkPipeline pipeline = session.pipeline(compute(R"(
      layout(set = 1, binding = 2) uniform A { uint value; } a[2];
      layout(set = 1, binding = 4) uniform B { uint b; };
      layout(set = 1, binding = 7) buffer C { uint c[]; };
      void main() { result[0] = a[0].value; result[1] = a[1].value; result[2] = b; result[3] = c[1]; result[4] = c.length(); })"),
                                         layout);

  session.run([&](VkCommandBuffer commands) {
    const uint32_t offsets[] = {0, 32, 64, 128}, later = 32;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 2, sets, 4, offsets);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, sets, 1, &later);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 1, 1, &sets[1], 3, offsets);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(output.read(), (Words{8, 20, 60, 33, 12, 0, 0, 0, 0, 12, 60, 17, 12, 0, 0, 0}));
}

TEST(Descriptors, TemplatesAndCopiesFillInlineBlocksAndRunOnIntoTheNextBinding) {
  Session session;
  const TestBuffer input = session.buffer(counting(16, 50)), output = session.buffer({1, 0, 0, 0});
  VkDescriptorSetLayout bindings =
      session.setLayout({binding(0, kStorage), binding(1, kStorage, 2), binding(2, kInline, 32)});
  VkDescriptorSet source = session.set(bindings), target = session.set(bindings);

  struct Data {
    VkDescriptorBufferInfo buffers[3];
    uint32_t block[8];
  } const data = {{output.range(), input.range(16), input.range(32)}, {10, 11, 12, 13, 14, 15, 16, 17}};
  const VkDescriptorUpdateTemplateEntry entries[] = {
      {0, 0, 1, kStorage, 0, 0},
      {1, 0, 2, kStorage, sizeof data.buffers[0], sizeof data.buffers[0]},
      {2, 0, 32, kInline, offsetof(Data, block), 0}};
  vkUpdateDescriptorSetWithTemplate(
      session.device, source,
      session.make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                   {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 3, entries,
                    VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, bindings}),
      &data);
  const VkCopyDescriptorSet copies[] = {
      {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 0, 0, target, 0, 0, 3},
      {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, source, 2, 0, target, 2, 0, 32}};
  vkUpdateDescriptorSets(session.device, 0, nullptr, 2, copies);
  const uint32_t word = 99;
  const VkWriteDescriptorSetInlineUniformBlock block{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
                                                     nullptr, 4, &word};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &block, target, 2, 8, 4, kInline};
  vkUpdateDescriptorSets(session.device, 1, &write, 0, nullptr);

  VkPipelineLayout layout = session.pipelineLayout({bindings});
  session.dispatch({layout,
                    session.pipeline(compute(R"(
      layout(binding = 1) buffer A { uint value; } a[2];
      layout(binding = 2) uniform B { uvec4 b[2]; };
      void main() { result[0] = b[result[0]].w; result[1] = b[0].z; result[2] = a[0].value; result[3] = a[1].value; })"),
                                     layout),
                    {target}});
  EXPECT_EQ(output.read(), (Words{17, 99, 54, 58}));
}

TEST(Descriptors, LanesIndexAnArrayOfVariableCountThatIsWrittenAfterBinding) {
  Session session;
  const TestBuffer input = session.buffer(counting(32)), output = session.buffer(Words(4));
  VkDescriptorSetLayout bindings = session.setLayout(
      {binding(0, kStorage), binding(1, kStorage, 100000)},
      {0, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
              VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT});
  VkPipelineLayout layout = session.pipelineLayout({bindings});
  const Program program{layout,
                        session.pipeline(compute(R"(
      layout(local_size_x = 4) in;
      layout(binding = 1) buffer A { uint value; } a[];
      void main() {
        uint lane = gl_LocalInvocationIndex;
        result[lane] = result[lane] == 0 ? a[nonuniformEXT(5 - lane % 3)].value : a[99999].value;
      })"),
                                         layout),
                        {session.set(bindings, 6)}};
  session.write(program.sets[0], 0, kStorage, {output.range()});
  VkCommandBuffer recorded = session.record([&](VkCommandBuffer commands) {
    program.bind(commands);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  session.write(program.sets[0], 1, kStorage, {input.range(16), input.range(32), input.range(48)}, 3);
  check(session.submit(recorded));
  check(vkDeviceWaitIdle(session.device));
  EXPECT_EQ(output.read(), (Words{12, 8, 4, 12}));
}

TEST(Descriptors, MoreSetsThanUserRegistersAndIndexedPushConstantsArrive) {
  constexpr uint32_t kSets = 20;
  Session session;
  const TestBuffer input = session.buffer(counting(4 * kSets)), output = session.buffer({60, 0});
  VkDescriptorSetLayout bindings = session.setLayout({binding(0, kStorage)});
  Program program{session.pipelineLayout(std::vector(kSets, bindings))};
  std::string glsl = "layout(push_constant) uniform P { uint pushed[64]; };\n", sum = "0";
  for (uint32_t set = 0; set < kSets; ++set) {
    session.write(program.sets.emplace_back(session.set(bindings)), 0, kStorage,
                  {set ? input.range(16 * set) : output.range()});
    if (set == 0) continue;
    const std::string number = std::to_string(set);
    glsl.append("layout(set = ")
        .append(number)
        .append(", binding = 0) buffer B")
        .append(number)
        .append(" { uint v")
        .append(number)
        .append("; };\n");
    sum += " + v" + number;
  }
  program.pipeline = session.pipeline(
      compute(glsl + "void main() { result[0] = pushed[result[0]] + pushed[1]; result[1] = " + sum + "; }"),
      program.layout);
  session.run([&](VkCommandBuffer commands) {
    program.bind(commands);
    vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 256, counting(64).data());
    vkCmdPushConstants(commands, program.layout, VK_SHADER_STAGE_COMPUTE_BIT, 240, 4, counting(1, 1000).data());
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(output.read(), (Words{1001, 4 * kSets * (kSets - 1) / 2}));
}

TEST(Descriptors, APoolRunsOutAndIsRefilledByFreeing) {
  Session session;
  const VkDescriptorPoolSize size{kStorage, 4};
  VkDescriptorPool pool = session.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                       {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                        VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT, 8, 1, &size});
  const std::vector layouts(3, session.setLayout({binding(0, kStorage, 2)}));
  VkDescriptorSet sets[3];
  const auto allocate = [&](uint32_t count) {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                           layouts.data()};
    return vkAllocateDescriptorSets(session.device, &info, sets);
  };
  EXPECT_EQ(allocate(3), VK_ERROR_OUT_OF_POOL_MEMORY);
  EXPECT_EQ(sets[0], nullptr);
  ASSERT_EQ(allocate(2), VK_SUCCESS);
  check(vkFreeDescriptorSets(session.device, pool, 1, sets));
  EXPECT_EQ(allocate(1), VK_SUCCESS);
  EXPECT_EQ(allocate(1), VK_ERROR_OUT_OF_POOL_MEMORY);
  check(vkResetDescriptorPool(session.device, pool, 0));
  EXPECT_EQ(allocate(2), VK_SUCCESS);
}

TEST(Descriptors, RobustAccessesKeepTheirOwnBounds) {
  for (const std::string& name : harness::chipNames()) {
    const char* gpu = name.c_str();
    Session session({.gpu = gpu, .robust = true});
    const TestBuffer data = session.buffer(counting(8, 1)), output = session.buffer({UINT32_MAX, 2, 0, 0, 0, 0, 0, 0});
    VkDescriptorSetLayout bindings = session.setLayout({binding(0, kStorage), binding(1, kStorage)});
    VkPipelineLayout layout = session.pipelineLayout({bindings});
    const Program program{layout,
                          session.pipeline(compute(R"(
        layout(binding = 1) buffer A { uint a[]; };
        void main() {
          uint before = result[0], last = result[1];
          uvec4 read = uvec4(a[before], a[before + 1], a[last], a[last + 1]);
          a[before] = 20; a[before + 1] = 21; a[last] = 22; a[last + 1] = 23;
          uint dropped = a[last + 1];
          result[2] = read.x; result[3] = read.y; result[4] = read.z; result[5] = read.w; result[6] = dropped;
        })"),
                                           layout),
                          {session.set(bindings)}};
    session.write(program.sets[0], 0, kStorage, {output.range(), data.range(16, 12)});
    session.dispatch(program);
    EXPECT_EQ(output.read(), (Words{UINT32_MAX, 2, 0, 5, 7, 0, 0, 0}));
    EXPECT_EQ(data.read(), (Words{1, 2, 3, 4, 21, 6, 22, 8}));
  }
}

}  // namespace

}  // namespace wavecc::vulkan

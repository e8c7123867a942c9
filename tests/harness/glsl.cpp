#include "harness/glsl.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include <memory>
#include <stdexcept>

namespace wavecc::harness {

std::vector<uint32_t> compileGlsl(const std::string& text, uint32_t minorVersion, GlslStage stage) {
  [[maybe_unused]] static const int started = glslang_initialize_process();
  const glslang_input_t input{
      .language = GLSLANG_SOURCE_GLSL,
      .stage = glslang_stage_t(stage),
      .client = GLSLANG_CLIENT_VULKAN,
      .client_version = GLSLANG_TARGET_VULKAN_1_3,
      .target_language = GLSLANG_TARGET_SPV,
      .target_language_version = glslang_target_language_version_t(GLSLANG_TARGET_SPV_1_0 | minorVersion << 8),
      .code = text.c_str(),
      .default_version = 450,
      .resource = glslang_default_resource(),
  };
  const std::unique_ptr<glslang_shader_t, void (*)(glslang_shader_t*)> shader(glslang_shader_create(&input),
                                                                              glslang_shader_delete);
  if (!glslang_shader_preprocess(shader.get(), &input) || !glslang_shader_parse(shader.get(), &input)) {
    throw std::runtime_error(glslang_shader_get_info_log(shader.get()));
  }
  const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t*)> program(glslang_program_create(),
                                                                                 glslang_program_delete);
  glslang_program_add_shader(program.get(), shader.get());
  if (!glslang_program_link(program.get(), GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT)) {
    throw std::runtime_error(glslang_program_get_info_log(program.get()));
  }
  glslang_spv_options_t options{.disable_optimizer = true};
  glslang_program_SPIRV_generate_with_options(program.get(), input.stage, &options);
  std::vector<uint32_t> module(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), module.data());
  return module;
}

}  // namespace wavecc::harness

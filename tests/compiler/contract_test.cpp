// The rules at the top of wavecc.h, through the bare C API.
#include <gtest/gtest.h>

#include <cstring>
#include <set>

#include "runner/compiler.h"

namespace wavecc {
namespace {

constexpr std::string_view kText = R"(binding 0 3 StorageBuffer count 2
  %out = BufferDescriptor 1 binding 0
  Store Buffer %out[0], 7:b32)";

// A call that succeeds, for a test to change. It points into itself.
struct Call {
  wavecc_status run() { return wavecc_compile(compiler, &pipeline, &callbacks); }

  static void keepError(void* user, const wavecc_diagnostic* diagnostic) {
    static_cast<Call*>(user)->errors.emplace_back(diagnostic->message);
  }
  static wavecc_status keepExecutable(void* user, const wavecc_executable* executable) {
    static_cast<Call*>(user)->executables.push_back(runner::Executable::copyOf(*executable));
    return WAVECC_OK;
  }

  runner::Compiler owner;
  wavecc_compiler* compiler = owner.handle();
  wavecc_module module{sizeof module, WAVECC_FORMAT_IR_TEXT, kText.data(), kText.size()};
  wavecc_stage stage{.size = sizeof stage, .module = &module};
  const wavecc_stage* stages[2] = {&stage, &stage};
  wavecc_binding binding{.size = sizeof binding, .binding = 3, .count = 2};
  const wavecc_binding* bindings[2] = {&binding, &binding};
  wavecc_layout layout{sizeof layout, 1, bindings};
  wavecc_pipeline pipeline{
      .size = sizeof pipeline, .chip = "navi21", .stages = stages, .stage_count = 1, .layout = &layout};
  wavecc_callbacks callbacks{
      .size = sizeof callbacks, .user = this, .diagnostic = keepError, .executable = keepExecutable};
  std::vector<std::string> errors;
  std::vector<runner::Executable> executables;
};

TEST(Contract, EachBadCallGivesItsStatusAndOneError) {
  constexpr wavecc_status kBad = WAVECC_INVALID_ARGUMENT;
  const struct {
    void (*change)(Call&);
    wavecc_status status;
    std::string_view message;
  } rows[] = {
      {[](Call& call) { call.compiler = nullptr; }, kBad, "the compiler is null"},
      {[](Call& call) { call.pipeline.size = 0; }, kBad, "wavecc_pipeline::size is 0"},
      {[](Call& call) { call.stage.size = 0xdeadbee0; }, kBad, "wavecc_stage::size"},
      {[](Call& call) { call.module.size = 10; }, kBad, "wavecc_module::size is 10"},
      {[](Call& call) { call.pipeline.chip = nullptr; }, kBad, "chip is null"},
      {[](Call& call) { call.pipeline.stages = nullptr; }, kBad, "stages is null"},
      {[](Call& call) { call.pipeline.stage_count = 0; }, kBad, "no stage"},
      {[](Call& call) { call.pipeline.address_window = 0x8000; }, kBad, "multiple of 4 GiB"},
      {[](Call& call) { call.stages[0] = nullptr; }, kBad, "a wavecc_stage is null"},
      {[](Call& call) { call.stage.module = nullptr; }, kBad, "a wavecc_module is null"},
      {[](Call& call) { call.module.data = nullptr; }, kBad, "data is null"},
      {[](Call& call) { call.stage.specialisation_count = 1; }, kBad, "specialisations is null"},
      {[](Call& call) { call.stage.wave_size = 16; }, kBad, "32 or 64"},
      {[](Call& call) { call.stage.sgpr_limit = 31; }, kBad, "31 SGPRs"},
      {[](Call& call) { call.stage.vgpr_limit = 15; }, kBad, "15 VGPRs"},
      {[](Call& call) { call.binding.offset = 2; }, kBad, "multiples of 4"},
      {[](Call& call) { call.binding.stride = 8; }, kBad, "at least 16"},
      {[](Call& call) { call.pipeline.chip = "voodoo2"; }, WAVECC_UNSUPPORTED, "'voodoo2'"},
      {[](Call& call) { call.pipeline.stage_count = 2; }, WAVECC_INVALID_INPUT, "2 stages"},
      {[](Call& call) { call.pipeline.flags = 1 << 30; }, WAVECC_UNSUPPORTED, "wavecc_pipeline::flags"},
      {[](Call& call) { call.pipeline.outputs = 1 << 30; }, WAVECC_UNSUPPORTED, "wavecc_pipeline::outputs"},
      {[](Call& call) { call.stage.flags = 1 << 30; }, WAVECC_UNSUPPORTED, "wavecc_stage::flags"},
      {[](Call& call) { call.callbacks.flags = 1; }, WAVECC_UNSUPPORTED, "wavecc_callbacks::flags"},
      {[](Call& call) { call.module.format = 99; }, WAVECC_UNSUPPORTED, "format 99"},
      {[](Call& call) { call.binding.type = 99; }, WAVECC_UNSUPPORTED, "descriptor type 99"},
      {[](Call& call) { call.binding.count = 1 << 30; }, WAVECC_UNSUPPORTED, "2 GiB"},
      {[](Call& call) { call.layout.binding_count = 2; }, WAVECC_INVALID_INPUT, "binding 0:3 twice"},
      {[](Call& call) { call.binding.set = 1; }, WAVECC_INVALID_INPUT, "binding 0:3, which the layout lacks"},
      {[](Call& call) { call.binding.count = 1; }, WAVECC_INVALID_INPUT, "2 elements in the shader, but 1"},
      {[](Call& call) { call.binding.type = WAVECC_DESCRIPTOR_UNIFORM_BUFFER; }, WAVECC_INVALID_INPUT,
       "a uniform buffer in"},
      {[](Call& call) { call.module = {sizeof call.module}; }, WAVECC_INVALID_INPUT, ""},
  };
  for (const auto& [change, status, message] : rows) {
    Call call;
    change(call);
    EXPECT_EQ(call.run(), status) << message;
    EXPECT_TRUE(call.executables.empty()) << message;
    ASSERT_EQ(call.errors.size(), 1U) << message;
    EXPECT_NE(call.errors[0].find(message), std::string::npos) << call.errors[0];
  }
}

TEST(Contract, FieldsPastAnOlderSizeAreZero) {
  Call call;
  call.stage.size = offsetof(wavecc_stage, specialisation_count);
  call.stage.wave_size = 7;
  call.pipeline.size = offsetof(wavecc_pipeline, layout);
  call.pipeline.address_window = 1;
  call.binding.offset = 64;
  ASSERT_EQ(call.run(), WAVECC_OK);
  EXPECT_EQ(call.executables.at(0).waveSize, 64U);
  EXPECT_EQ(call.executables.at(0).bindings.at(0).offset, 0U);
}

TEST(Contract, ANewerStructIsTakenUnlessItSetsANewField) {
  Call call;
  struct {
    wavecc_binding known;
    uint64_t added;  // It leaves no padding, which might not be zero.
  } newer{call.binding, 0};
  newer.known.size = sizeof newer;
  call.bindings[0] = &newer.known;
  EXPECT_EQ(call.run(), WAVECC_OK);
  newer.added = 1;
  EXPECT_EQ(call.run(), WAVECC_UNSUPPORTED);
}

TEST(Contract, NothingIsMadeThatWasNotAskedFor) {
  Call call;
  call.callbacks.executable = [](void*, const wavecc_executable* executable) -> wavecc_status {
    EXPECT_TRUE(WAVECC_HAS(wavecc_executable, executable, disassembly));
    EXPECT_FALSE(executable->statistics || executable->source_map || executable->ir || executable->disassembly);
    EXPECT_EQ(executable->constant_data_offset, executable->code_bytes);
    return WAVECC_CANCELLED;
  };
  EXPECT_EQ(call.run(), WAVECC_CANCELLED);
  EXPECT_TRUE(call.errors.empty());
}

TEST(Contract, CallbacksAreOptionalAndTheirExceptionsStop) {
  Call call;
  EXPECT_EQ(wavecc_compile(call.compiler, &call.pipeline, nullptr), WAVECC_OK);
  EXPECT_EQ(wavecc_compile(call.compiler, nullptr, nullptr), WAVECC_INVALID_ARGUMENT);
  call.callbacks.executable = [](void*, const wavecc_executable*) -> wavecc_status { throw 1; };
  call.callbacks.diagnostic = [](void*, const wavecc_diagnostic*) { throw 2; };
  EXPECT_EQ(call.run(), WAVECC_INTERNAL_ERROR);
}

TEST(Contract, ACallbackMayCompileWithTheSameCompiler) {
  Call call;
  call.callbacks.executable = [](void* user, const wavecc_executable* outer) {
    Call& self = *static_cast<Call*>(user);
    Call::keepExecutable(user, outer);
    self.callbacks.executable = Call::keepExecutable;
    self.pipeline.chip = "gfx1100";
    EXPECT_EQ(self.run(), WAVECC_OK);
    return Call::keepExecutable(user, outer);
  };
  ASSERT_EQ(call.run(), WAVECC_OK);
  EXPECT_NE(call.executables.at(0).code, call.executables.at(1).code);
  EXPECT_EQ(call.executables.at(0).code, call.executables.at(2).code);
}

TEST(Contract, CreatingChecksItsArguments) {
  wavecc_compiler* compiler = nullptr;
  const wavecc_compiler_options newer{sizeof newer, 1 << 30};
  EXPECT_EQ(wavecc_create_compiler(&newer, &compiler), WAVECC_UNSUPPORTED);
  EXPECT_EQ(compiler, nullptr);
  EXPECT_EQ(wavecc_create_compiler(nullptr, nullptr), WAVECC_INVALID_ARGUMENT);
  wavecc_destroy_compiler(nullptr);
}

TEST(Contract, EveryChipThatIsListedIsFoundAndCompiles) {
  std::set<std::string> names;
  wavecc_chip chip{sizeof chip};
  for (uint32_t index = 0; wavecc_get_chip(index, &chip) == WAVECC_OK; ++index) {
    wavecc_chip found{sizeof found};
    const std::string codeName(chip.code_name, std::strcspn(chip.code_name, ","));
    ASSERT_EQ(wavecc_find_chip(codeName.c_str(), &found), WAVECC_OK);
    EXPECT_STREQ(found.name, chip.name);
    Call call;
    call.pipeline.chip = chip.name;
    ASSERT_EQ(call.run(), WAVECC_OK);
    names.insert(call.executables.at(0).chip + ' ' + chip.generation);
  }
  EXPECT_TRUE(names.contains("gfx1030 gfx10.3") && names.contains("gfx1100 gfx11"));
}

TEST(Contract, AChipIsWrittenOnlyUpToTheCallersSize) {
  wavecc_chip older{offsetof(wavecc_chip, code_name)};
  ASSERT_EQ(wavecc_find_chip("Steam Deck", &older), WAVECC_OK);
  EXPECT_STREQ(older.name, "gfx1033");
  EXPECT_EQ(older.code_name, nullptr);
  EXPECT_FALSE(WAVECC_HAS(wavecc_chip, &older, code_name));
  EXPECT_EQ(wavecc_find_chip("voodoo2", &older), WAVECC_UNSUPPORTED);
  EXPECT_EQ(wavecc_find_chip(nullptr, &older), WAVECC_INVALID_ARGUMENT);
  EXPECT_EQ(wavecc_get_chip(0, nullptr), WAVECC_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace wavecc

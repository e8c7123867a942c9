#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "frontend/process.h"
#include "frontend/translate.h"
#include "harness/scratch_folder.h"
#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

using harness::ScratchFolder;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;
using namespace std::string_literals;

const std::string kStoresValue = R"(#version 450
#extension GL_GOOGLE_include_directive : require
#ifndef VALUE
#include "value.glsl"
#endif
layout(binding = 0) buffer Out { uint result; };
void main() { result = VALUE; }
)";

std::string bytesOf(const std::vector<uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

TEST(Input, GetsItsKindFromContentAndThenFromItsName) {
  using enum InputKind;
  const std::pair<const char*, InputKind> rows[] = {{"a.spv", Spirv},      {"a.vert.SPV", Spirv},   {"A.COMP", Glsl},
                                                    {"a.Glsl", Glsl},      {"a.SpvAsm", SpirvText}, {"a.ir", IrText},
                                                    {"a.cl", OpenClC},     {"a.foz", Fossilize},    {"a.txt", Unknown},
                                                    {"a.comp/b", Unknown}, {"comp", Unknown}};
  for (const auto& [path, kind] : rows) EXPECT_EQ(kindOf({path, "text"}), kind) << path;
  EXPECT_EQ(kindOf({"a.comp", "\x03\x02\x23\x07"}), Spirv);
  EXPECT_EQ(kindOf({std::string(kNamelessInput), "\xff\xfe#\0v\0e\0r\0s\0i\0o\0n\0"s}), Glsl);
  EXPECT_EQ(glslStageOf("a.Frag.glsl"), "frag");
  EXPECT_EQ(glslStageOf("a.glsl"), "");
}

TEST(Input, GivesTheSameTextHoweverItWasSaved) {
  for (const std::string& bytes :
       {"é\nb"s, "é\r\nb"s, "é\rb"s, "\xef\xbb\xbfé\r\nb"s, "\xff\xfe\xe9\0\r\0\n\0b\0"s, "\xfe\xff\0\xe9\0\n\0b"s}) {
    EXPECT_EQ(decodeText(bytes), "é\nb");
  }
}

TEST(Input, SaysWhyAFileIsNoText) {
  EXPECT_THAT([] { decodeText("a\0b\0"s); }, ThrowsMessage<Error>(HasSubstr("byte-order mark")));
  EXPECT_THAT([] { decodeText("\xff\xfex\0y"s); }, ThrowsMessage<Error>(HasSubstr("damaged at byte 4")));
  EXPECT_THAT([] { readInput("/"); }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
}

TEST(Input, ThatIsHugeIsRefusedUnread) {
  const TemporaryFile sparse;
  std::filesystem::resize_file(sparse.path(), uint64_t{5} << 30);
  EXPECT_THAT([&] { sparse.read(); }, ThrowsMessage<Error>(HasSubstr("4 GiB or more")));
}

TEST(Process, PassesArgumentsUntouchedAndKeepsTheStreamsApart) {
  const Outcome outcome = runProgram({.program = findProgram("sh").value(),
                                      .arguments = {"-c", "cat; printf %s \"$0\" >&2; exit 3", "a b;$c"},
                                      .input = "in"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.output, "in");
  EXPECT_EQ(outcome.errors, "a b;$c");
}

TEST(Glsl, TakesDefinesAndLooksForIncludesBesideTheSourceFirst) {
  const ScratchFolder folder;
  folder.write("near/value.glsl", "#define VALUE 1001\n");
  folder.write("library/value.glsl", "#define VALUE 1002\n");
  const Options options{.includeFolders = {folder.pathOf("library")}};
  EXPECT_THAT(compileGlsl(kStoresValue, options, folder.pathOf("near/a.comp")), Contains(1001));
  EXPECT_THAT(compileGlsl(kStoresValue, options, folder.pathOf("a.comp")), Contains(1002));
  EXPECT_THAT(compileGlsl(kStoresValue, {.defines = {"VALUE=1002+ONE", "ONE"}}), Contains(1003));
}

TEST(Glsl, NamesItsFileInLineInformationOnlyOnRequest) {
  const std::string name = "a long name.comp";
  const std::string module = bytesOf(compileGlsl(kStoresValue, {.defines = {"VALUE"}, .lineInformation = true}, name));
  const Outcome text = runProgram({.program = findProgram("spirv-dis").value(), .arguments = {"-"}, .input = module});
  EXPECT_THAT(text.output, HasSubstr("OpString \"" + name + '"'));
  EXPECT_THAT(text.output, HasSubstr("OpLine"));
  EXPECT_EQ(bytesOf(compileGlsl(kStoresValue, {.defines = {"VALUE"}}, name)).find(name), std::string::npos);
}

TEST(Glsl, IncludesFilesHoweverTheyWereSavedAndWithoutBeingAsked) {
  const ScratchFolder folder;
  folder.write("sub/é.glsl", "\xef\xbb\xbf#include \"near.glsl\"\r\n#include <far.glsl>");
  folder.write("sub/near.glsl", "#ifndef A\n#define A 1000\n#include \"near.glsl\"\n#endif\n");
  std::string wide = "\xff\xfe";
  for (const char c : "#define B 4\r\n"s) wide += {c, 0};
  folder.write("library/far.glsl", wide);
  folder.write("unread.glsl", "");
  std::vector<std::string> read;
  const char* source = R"(#version 450
    #include "sub\é.glsl" // A comment
    /*
    #include "unread.glsl" */
    #if 0
    #include "missing.glsl"
    #endif
    layout(binding = 0) buffer Out { uint result; };
    void main() { result = A + B; })";
  const Options options{.includeFolders = {folder.pathOf("library")}, .includedFiles = &read};
  EXPECT_THAT(compileGlsl(source, options, folder.pathOf("a.comp")), Contains(1004));
  EXPECT_EQ(read, (std::vector{folder.pathOf("sub/é.glsl"), folder.pathOf("sub/near.glsl"),
                               folder.pathOf("library/far.glsl")}));
}

TEST(Glsl, KeepsEachFilesOwnNameTextAndLineNumbers) {
  const ScratchFolder folder;
  const std::string longText = "// é" + std::string(300'000, '-') + "\nvoid f() {}\n";
  const std::string included = folder.write("é.glsl", longText);
  const std::string source = "#version 450\n#include \"é.glsl\"\nvoid main() { f(); } // é";
  const std::string module = bytesOf(compileGlsl(source, {.lineInformation = true}, folder.pathOf("a.comp")));
  EXPECT_EQ(runProgram({.program = findProgram("spirv-val").value(), .arguments = {"-"}, .input = module}).status, 0);
  for (const std::string& part : {source + '\0', included + '\0', longText.substr(0, 99), "--\nvoid f() {}\n\0"s})
    EXPECT_NE(module.find(part), std::string::npos) << part;

  const auto compile = [&](const std::string& text) {
    return [&, text] { compileGlsl(text, {}, folder.pathOf("a.comp")); };
  };
  EXPECT_THAT(compile(source + "\nwrong"), ThrowsMessage<Error>(HasSubstr("a.comp:4:")));
  EXPECT_THAT(compile("#version 450\n#include \"gone.glsl\"\n"), ThrowsMessage<Error>(HasSubstr("gone.glsl")));
  folder.write("é.glsl", "\nint i = j;\n");
  EXPECT_THAT(compile(source), ThrowsMessage<Error>(HasSubstr(included + ":2: 'j'")));
  folder.write("é.glsl", "a\0b\0"s);
  EXPECT_THAT(compile(source), ThrowsMessage<Error>(HasSubstr(included + ": the file is not text")));
}

TEST(Glsl, WhoseNameHasNoStageTakesItFromAPragmaOrSaysWhatItAssumed) {
  const std::string body = "layout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord; }\n";
  EXPECT_EQ(compileGlsl("#version 450\n#pragma shader_stage(fragment)\n" + body, {}, "a.glsl"),
            compileGlsl("#version 450\n" + body, {}, "a.frag"));
  EXPECT_THAT([&] { compileGlsl("#version 450\n" + body, {}, "a.glsl"); }, ThrowsMessage<Error>(HasSubstr("--stage")));
}

TEST(Glsl, PassesOnErrorsWithFileAndLine) {
  EXPECT_THAT([] { compileGlsl("#version 450\nvoid main() { x = 1; }\n", {}, "blur.comp"); },
              ThrowsMessage<Error>(HasSubstr("blur.comp:2: 'x' : undeclared identifier")));
}

TEST(Glsl, NamesThePackageOfAMissingTool) {
  const std::string path = std::getenv("PATH");
  setenv("PATH", ScratchFolder().path().c_str(), 1);
  EXPECT_THAT([] { compileGlsl(kStoresValue); }, ThrowsMessage<Error>(HasSubstr("glslang-tools")));
  setenv("PATH", path.c_str(), 1);
}

TEST(Spirv, AssemblesToTheVersionThatTheTextStates) {
  const std::vector<uint32_t> words = assembleSpirv("; Version: 1.3\nOpCapability Shader\n");
  EXPECT_EQ(words[1], 0x10300U);
  EXPECT_EQ(std::vector(words.begin() + 5, words.end()), (std::vector<uint32_t>{0x20011, 1}));
  EXPECT_EQ(assembleSpirv("OpCapability Shader\n")[1], 0x10600U);
  EXPECT_THAT([] { assembleSpirv("OpNothing"); }, ThrowsMessage<Error>(HasSubstr("OpNothing")));
}

TEST(Spirv, MayHaveEitherByteOrderButNoPartOfAWord) {
  EXPECT_EQ(toSpirv({"a", "\x07\x23\x02\x03\0\1\3\0"s}), (std::vector<uint32_t>{0x07230203, 0x10300}));
  EXPECT_THAT([] { toSpirv({"a", "\x03\x02\x23\x07?"}); }, ThrowsMessage<Error>(HasSubstr("cut short")));
}

}  // namespace
}  // namespace wavecc::frontend

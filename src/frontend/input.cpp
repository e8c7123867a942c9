#include "frontend/input.h"

#include <iconv.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "support/diagnostic.h"

namespace wavecc::frontend {
namespace {

constexpr std::string_view kNamedInput = "stdin:";
constexpr size_t kLargestFile = size_t{4} << 30;
constexpr size_t kLongestStream = size_t{1} << 30;

struct Extension {
  std::string_view text;
  InputKind kind;
};

constexpr Extension kExtensions[] = {
    {"spv", InputKind::Spirv},     {"spvasm", InputKind::SpirvText}, {"glsl", InputKind::Glsl},
    {"ir", InputKind::IrText},     {"hlsl", InputKind::Hlsl},        {"cl", InputKind::OpenClC},
    {"foz", InputKind::Fossilize},
};

constexpr std::string_view kGlslStages[] = {"comp", "vert", "tesc", "tese",  "geom",  "frag",  "task",
                                            "mesh", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"};

// Takes the last extension off `path`, and gives it in lower case.
std::string popExtension(std::string_view& path) {
  const size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] != '.') return {};
  std::string extension(path.substr(dot + 1));
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  path = path.substr(0, dot);
  return extension;
}

std::string_view findStage(std::string_view extension) {
  const std::string_view* stage = std::ranges::find(kGlslStages, extension);
  return stage == std::end(kGlslStages) ? std::string_view() : *stage;
}

bool isUtf16(std::string_view bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

std::string fromUtf16(std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  const size_t result = iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (result == size_t(-1))
    failInvalid(Origin::Unknown, "the UTF-16 text is damaged at byte {}", bytes.size() - unread);
  text.resize(text.size() - room);
  return text;
}

[[noreturn]] void failToRead() {
  failInvalid(Origin::Unknown, "cannot read the file: {}", std::generic_category().message(errno));
}

// Reads to the end, since a pipe has no size. A device such as /dev/urandom has no end either.
std::string readAll(FILE* file) {
  struct stat status{};
  const size_t size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  if (size >= kLargestFile) failUnsupported(Origin::Unknown, "the file has {} GiB or more", kLargestFile >> 30);
  std::string bytes;
  bytes.reserve(size);
  std::array<char, 65536> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file)) {
    if (bytes.size() + count > std::max(size, kLongestStream))
      failUnsupported(Origin::Unknown, "the input has not ended after {} GiB", kLongestStream >> 30);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file)) failToRead();
  return bytes;
}

InputKind kindOfText(std::string_view bytes) {
  if (bytes.find("#version") != std::string_view::npos) return InputKind::Glsl;
  return bytes.find("OpCapability") != std::string_view::npos ? InputKind::SpirvText : InputKind::Unknown;
}

}  // namespace

bool isStandardInput(std::string_view path) { return path == "-" || path.starts_with(kNamedInput); }

Input readInput(const std::string& path) {
  if (isStandardInput(path)) {
    static const std::string bytes = readAll(stdin);
    return {path == "-" ? std::string(kNamelessInput) : path.substr(kNamedInput.size()), bytes};
  }
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  if (!file) failToRead();
  return {path, readAll(file.get())};
}

std::vector<std::string> filesBelow(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(folder))
      if (std::error_code ignored; !entry.is_directory(ignored) && !entry.path().filename().native().starts_with('.'))
        paths.push_back(entry.path());
  } catch (const std::filesystem::filesystem_error& error) {
    failInvalid(Origin::Unknown, "cannot read the folder, or one in it: {}", error.code().message());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string extensionOf(std::string_view path) { return popExtension(path); }

InputKind kindOf(const Input& input) {
  if (input.bytes.starts_with("\x03\x02\x23\x07") || input.bytes.starts_with("\x07\x23\x02\x03")) {
    return InputKind::Spirv;
  }
  if (input.bytes.starts_with(kFossilizeMagic)) return InputKind::Fossilize;
  if (input.path != kNamelessInput) return kindOfName(input.path);
  return isUtf16(input.bytes) ? kindOfText(fromUtf16(input.bytes)) : kindOfText(input.bytes);
}

InputKind kindOfName(std::string_view path) {
  const std::string extension = popExtension(path);
  if (!findStage(extension).empty()) return InputKind::Glsl;
  const Extension* row = std::ranges::find(kExtensions, extension, &Extension::text);
  return row == std::end(kExtensions) ? InputKind::Unknown : row->kind;
}

std::string_view glslStageOf(std::string_view path) {
  std::string extension = popExtension(path);
  if (extension == "glsl" || extension == "hlsl") extension = popExtension(path);
  return findStage(extension);
}

std::string decodeText(std::string_view bytes) {
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  if (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  const std::string source = isUtf16(bytes) ? fromUtf16(std::string(bytes)) : std::string(bytes);
  if (source.find('\0') != std::string::npos) {
    failInvalid(Origin::Unknown, "the file is not text in UTF-8, nor in UTF-16 with a byte-order mark");
  }
  std::string text;
  for (size_t i = 0; i < source.size(); ++i) {
    if (source[i] != '\r' || source[i + 1] != '\n') text += source[i] == '\r' ? '\n' : source[i];
  }
  return text;
}

}  // namespace wavecc::frontend

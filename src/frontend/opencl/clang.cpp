// Runs clang. Loading it is nearly all of the cost of a small kernel, so it runs once, as -cc1, with the built-in
// functions declared on demand.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <deque>

#include "frontend/make_rule.h"
#include "frontend/opencl.h"
#include "frontend/opencl/argument_types.h"
#include "frontend/opencl/prelude.h"
#include "frontend/opencl/source_cache.h"
#include "frontend/process.h"
#include "support/diagnostic.h"
#include "support/text.h"

namespace wavecc::frontend {
namespace {

constexpr std::string_view kClang = "clang-22";
constexpr std::string_view kHeaderFolder = "/embedded-headers/";
constexpr std::string_view kDumpMark = "*** IR Dump Before ";
constexpr int kStatusOfErrors = 1;

// OpenCL C 2.0 always has these, yet clang declares their built-in functions only if they are named.
constexpr std::string_view kFeaturesOfVersion2[] = {"generic_address_space", "atomic_order_acq_rel",
                                                    "atomic_order_seq_cst", "atomic_scope_device"};

std::vector<std::string> argumentsFor(const OpenClSource& source) {
  std::string extensions = "-cl-ext=-all";
  for (const OpenClCapability& capability : openClCapabilities()) extensions.append(",+").append(capability.name);
  if (std::ranges::count(source.options.clangArguments, "-cl-std=CL2.0"))
    for (const std::string_view feature : kFeaturesOfVersion2) extensions.append(",+__opencl_c_").append(feature);
  std::vector<std::string> arguments = {
      "-cc1",
      source.pointerBits == 32 ? "-triple=spirv32" : "-triple=spirv64",
      "-emit-obj",
      "-disable-free",
      "-disable-llvm-verifier",
      "-finclude-default-header",
      "-fdeclare-opencl-builtins",
      "-Wno-error=incompatible-pointer-types",  // Older compilers only warn.
      "-ferror-limit",
      "19",
      "-cl-std=CL1.2",
      extensions,
      "-D__OPENCL_VERSION__=300",
      "-mllvm",
      "-print-before=prepare-functions",
      "-mllvm",  // Else clang may refuse a printf outside a kernel, whatever its format.
      "-spirv-ext=+SPV_EXT_relaxed_printf_string_address_space",
      source.options.optimise ? "-O2" : "-O0"};
  if (!source.headers.empty()) arguments.push_back("-I" + std::string(kHeaderFolder));
  arguments.insert(arguments.end(), source.options.clangArguments.begin(), source.options.clangArguments.end());
  return arguments;
}

class Translation {
 public:
  Translation(const OpenClSource& source, const std::string& clang, const std::vector<std::string>& arguments)
      : invocation_{.program = clang, .arguments = arguments} {
    for (const Input& header : source.headers) supply(std::string(kHeaderFolder) + header.path, header.bytes);
    add({"-include", supply(fmt::format("{}wavecc-prelude.h", kHeaderFolder), openClPrelude())});
    const std::string path = supply(source.path.starts_with('-') ? "./" + source.path : source.path, source.text);
    add({"-dependency-file", rule_.path(), "-MT", "module", "-o", output_.path(), "-x", "cl", path});
  }

  OpenClModule run() {
    Outcome outcome = runProgram(invocation_);
    // clang's SPIR-V back end gives up on, or gets wrong, some of what its own optimiser makes.
    if ((hasCrashed(outcome) || losesSign(outcome.errors) || hasOddWidth(outcome.errors)) &&
        std::ranges::count(invocation_.arguments, "-O2")) {
      add({"-O0"});
      outcome = runProgram(invocation_);
    }
    if (const std::string name = lostVariable(outcome.errors); !name.empty()) {
      // That name is this module's alone, so the function's is too.
      const std::string anchor = fmt::format("void __wavecc_keep_{}(void) {{}}", name);
      add({"-include", supply(fmt::format("{}wavecc-anchor.h", kHeaderFolder), anchor)});
      outcome = runProgram(invocation_);
    }
    const size_t dump = std::min(outcome.errors.find(kDumpMark), outcome.errors.size());
    OpenClModule module{.log = outcome.errors.substr(0, dump)};
    if (hasCrashed(outcome)) module.log += describeCrash(outcome, dump);
    if (outcome.status != 0) return module;
    if (convertsIntegers(std::string_view(outcome.errors).substr(dump))) {
      module.log +=
          "error: a convert_ function between integers must be called as the macro that it is, with no "
          "parentheses around its name and no #undef\n";
      return module;
    }

    const std::string bytes = output_.read();
    module.words.resize(bytes.size() / 4);
    bytes.copy(reinterpret_cast<char*>(module.words.data()), 4 * module.words.size());
    addArgumentTypes(module.words, std::string_view(outcome.errors).substr(dump));
    module.includedFiles = includedFiles();
    return module;
  }

 private:
  std::vector<std::string> includedFiles() const {
    std::vector<std::string> paths = prerequisitesOf(rule_.read());
    if (!paths.empty()) paths.erase(paths.begin());  // The source itself.
    std::erase_if(paths, [](const std::string& path) { return path.starts_with(kHeaderFolder); });
    return paths;
  }

  void add(std::initializer_list<std::string> more) { invocation_.arguments.insert(invocation_.arguments.end(), more); }

  // Makes clang see `text` as the file of that name.
  std::string supply(std::string path, std::string_view text) {
    std::ranges::replace(path, ';', '_');
    supplied_.emplace_back().write(text);
    add({"-remap-file", path + ';' + supplied_.back().path()});
    return path;
  }

  // Only a source without errors reaches the back end.
  static bool hasCrashed(const Outcome& outcome) {
    return outcome.status > kStatusOfErrors ||
           (outcome.status == kStatusOfErrors && outcome.errors.find(kDumpMark) != std::string::npos);
  }

  // A true bit that is converted as signed should give -1.0, and gives 1.0. The dump shows such a conversion.
  static bool losesSign(std::string_view dump) {
    constexpr std::string_view kStart = " = sitofp ";
    for (size_t at = dump.find(kStart); at != std::string_view::npos; at = dump.find(kStart, at + 1)) {
      const std::string_view operand = dump.substr(at + kStart.size());
      const std::string_view type = operand.substr(0, operand.find(operand.starts_with('<') ? '>' : ' '));
      if (type.ends_with("i1")) return true;
    }
    return false;
  }

  // The back end widens such an integer, and lets the bits that it gains count.
  static bool hasOddWidth(std::string_view dump) {
    constexpr unsigned kWidths[] = {1, 8, 16, 32, 64};
    for (size_t at = dump.find(" i", dump.find(kDumpMark)); at != std::string_view::npos;
         at = dump.find(" i", at + 1)) {
      unsigned width = 1;
      std::from_chars(dump.data() + at + 2, dump.data() + dump.size(), width);
      if (!std::ranges::count(kWidths, width)) return true;
    }
    return false;
  }

  // Such a call has escaped the prelude's macro, and may get the wrong sign.
  static bool convertsIntegers(std::string_view dump) {
    constexpr std::string_view kNames[] = {"convert_char", "convert_uchar", "convert_short", "convert_ushort",
                                           "convert_int",  "convert_uint",  "convert_long",  "convert_ulong"};
    constexpr std::string_view kFloats[] = {"half", "float", "double"};
    while (!dump.empty()) {
      const std::string_view line = popUntil(dump, '\n');
      const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
      if (line.starts_with("declare ") && has("@_Z") && std::ranges::any_of(kNames, has) &&
          std::ranges::none_of(kFloats, has))
        return true;
    }
    return false;
  }

  // The back end leaves out the variables of a module that has no function. This names one that is exported, if any.
  static std::string lostVariable(std::string_view dump) {
    dump.remove_prefix(std::min(dump.find(kDumpMark), dump.size()));
    if (dump.find("\ndefine ") != std::string_view::npos) return {};
    while (!dump.empty()) {
      std::string_view line = popUntil(dump, '\n');
      std::string name(popUntil(line, ' '));
      if (!name.starts_with('@') || line.starts_with("= internal ") || line.starts_with("= private ") ||
          line.starts_with("= external "))
        continue;
      std::erase_if(name, [](unsigned char each) { return !std::isalnum(each) && each != '_'; });
      return name;
    }
    return {};
  }

  static std::string describeCrash(const Outcome& outcome, size_t dump) {
    const size_t message = std::min(outcome.errors.find("error: ", dump), outcome.errors.size());
    return fmt::format("error: {} failed to make SPIR-V of this source (status {})\n{}\n", kClang, outcome.status,
                       outcome.errors.substr(message, outcome.errors.find('\n', message) - message));
  }

  Invocation invocation_;
  std::deque<TemporaryFile> supplied_;
  TemporaryFile rule_;
  TemporaryFile output_;
};

}  // namespace

OpenClModule compileOpenCl(const OpenClSource& source) {
  const std::optional<std::string> clang = findProgram(kClang);
  if (!clang)
    failUnsupported(Origin::Unknown, "OpenCL C needs {0}, which is not on PATH; Debian has it in the package {0}",
                    kClang);
  const std::vector<std::string> arguments = argumentsFor(source);
  if (!source.useCache) return Translation(source, *clang, arguments).run();

  const Digest key = keyOf(source, *clang, arguments);
  if (std::optional<OpenClModule> cached = findCached(key, source)) return std::move(*cached);
  OpenClModule module = Translation(source, *clang, arguments).run();
  if (!module.words.empty()) keepCached(key, source, module);
  return module;
}

}  // namespace wavecc::frontend

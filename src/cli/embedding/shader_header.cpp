#include "cli/embedding/shader_header.h"

#include <fmt/core.h>

#include "cli/embedding/c_text.h"

namespace wavecc::cli {
namespace {

constexpr size_t kWordsPerLine = 8;

// Each function defines a constant, and gives the expression that points to it. Fields go by position, which every
// edition of C and C++ takes.
class Definitions {
 public:
  explicit Definitions(std::string prefix) : prefix_(std::move(prefix)) {}

  template <typename... Fields>
  std::string record(const char* type, const Fields&... fields) {
    const std::string name = nextName();
    text += fmt::format("static const {0} {1} = {{sizeof({0})", type, name);
    ((text += fmt::format(", {}", fields)), ...);
    text += "};\n";
    return '&' + name;
  }

  template <typename Record>
  std::string list(const char* type, const std::vector<Record>& records) {
    std::string pointers;
    for (const Record& each : records) pointers += define(type, each) + ", ";
    if (pointers.empty()) return "NULL";
    const std::string name = nextName();
    text += fmt::format("static const {}* const {}[] = {{{}}};\n", type, name, pointers);
    return name;
  }

  std::string words(const std::vector<uint32_t>& values) {
    if (values.empty()) return "NULL";
    const std::string name = nextName();
    text += fmt::format("static const uint32_t {}[] = {{", name);
    for (size_t i = 0; i < values.size(); ++i)
      text += fmt::format("{}{:#010x},", i % kWordsPerLine ? " " : "\n  ", values[i]);
    text += "\n};\n";
    return name;
  }

  std::string text;

 private:
  std::string nextName() { return fmt::format("{}_part_{}", prefix_, count_++); }

  std::string define(const char* type, const wavecc_binding& it) {
    return record(type, it.flags, it.set, it.binding, it.type, it.count, it.offset, it.stride);
  }
  std::string define(const char* type, const wavecc_argument& it) {
    return record(type, it.kind, it.index, it.file, it.first_register, it.register_count, it.user_data_register);
  }
  std::string define(const char* type, const wavecc_vertex_attribute& it) {
    return record(type, it.flags, it.location, it.binding, it.format, it.offset, it.divisor);
  }
  std::string define(const char* type, const wavecc_colour_target& it) {
    return record(type, it.flags, it.location, it.format, it.write_mask);
  }

  std::string prefix_;
  size_t count_ = 0;
};

// The order of a call's arguments is the compiler's to choose, so whatever defines something has a statement.
std::string defineState(Definitions& out, const runner::GraphicsState& state) {
  const std::string attributes = out.list("wavecc_vertex_attribute", state.attributes);
  const std::string targets = out.list("wavecc_colour_target", state.targets);
  return out.record("wavecc_graphics_state", state.flags, attributes, targets, state.attributes.size(),
                    state.targets.size(), state.topology, state.patchControlPoints, state.samples,
                    state.rasterisedStream);
}

std::string defineGraphics(Definitions& out, const runner::GraphicsProgram& program, const std::string& state) {
  const std::string registers = out.words(program.registerValues);
  const std::string parameters = out.words(program.parameters);
  const std::string controls = out.words(program.parameterControls);
  return out.record("wavecc_graphics_executable", program.stage, registers, program.registerValues.size() / 2,
                    program.programRegister, program.programHighRegister, 0, parameters, controls,
                    program.parameters.size(), program.partKey.size(),
                    program.partKey.empty() ? "NULL" : literalOf(program.partKey), state);
}

std::string defineExecutable(Definitions& out, const runner::Executable& executable, const std::string& state) {
  const wavecc_registers& given = executable.registers;
  const std::string code = out.words(executable.code);
  const std::string registers =
      out.record("wavecc_registers", given.rsrc1, given.rsrc2, given.rsrc3, given.float_mode, given.user_sgprs,
                 given.sgprs, given.vgprs, given.lds_bytes, given.scratch_bytes_per_wave);
  const std::string layout =
      out.record("wavecc_layout", executable.bindings.size(), out.list("wavecc_binding", executable.bindings));
  const std::string arguments = out.list("wavecc_argument", executable.arguments);
  const std::string graphics = executable.graphics ? defineGraphics(out, *executable.graphics, state) : "NULL";
  const auto [x, y, z] = executable.workgroupSize;
  return out.record("wavecc_executable", executable.stages, literalOf(executable.name), literalOf(executable.chip),
                    code, 4 * executable.code.size(), executable.executableBytes, executable.constantDataOffset,
                    executable.waveSize, fmt::format("{{{}, {}, {}}}", x, y, z), executable.pushConstantBytes,
                    fmt::format("UINT64_C({:#x})", executable.addressWindow), registers, layout, arguments,
                    executable.arguments.size(), "0, NULL, NULL, 0, NULL, NULL", graphics);
}

}  // namespace

std::string makeShaderHeader(const runner::Compilation& compilation, const std::string& path) {
  const std::string prefix = namePrefixOf(path, "shader_");
  Definitions out(prefix);
  const std::string state = compilation.graphics ? defineState(out, *compilation.graphics) : "NULL";
  std::string pointers;
  for (const runner::Executable& executable : compilation.executables)
    pointers += defineExecutable(out, executable, state) + ", ";
  return fmt::format(
      "/* Made by wavecc: the executables of a pipeline, for {0}. */\n"
      "#ifndef WAVECC_EMBEDDED_{1}_H\n#define WAVECC_EMBEDDED_{1}_H\n\n#include <wavecc/graphics.h>\n\n"
      "/* The fields that are left out are zero. */\n"
      "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n{2}"
      "#pragma GCC diagnostic pop\n\n"
      "enum {{ {1}_executable_count = {3} }};\n"
      "static const wavecc_executable* const {1}_executables[] __attribute__((unused)) = {{{4}}};\n\n#endif\n",
      compilation.executables.at(0).chip, prefix, out.text, compilation.executables.size(), pointers);
}

}  // namespace wavecc::cli

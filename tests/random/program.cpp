#include "random/program.h"

#include <fmt/core.h>

#include "random/storage.h"

namespace wavecc::random {
namespace {

constexpr const char* kGlslHead = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = {0}, local_size_y = {1}, local_size_z = {2}) in;
layout(constant_id = 0) const uint zero = 0u;
#define group gl_WorkGroupID.x
#define local gl_LocalInvocationIndex
#define position gl_LocalInvocationID
#define id (group * {3}u + local)
struct Lane {{ {4}}};
layout(binding = 0) readonly buffer Inputs {{ {5}}} inputs;
layout(binding = 1) buffer Outputs {{ uint totals[4]; Lane lanes[]; }} outputs;
layout(push_constant) uniform Push {{ {6}}} push;
struct Cell {{ {7}}};
shared Cell cells[{3}];
struct Private {{ {8}}};
Private own;
uint scalarise(uint x) {{ for (;;) {{ uint first = subgroupBroadcastFirst(x); if (first == x) return first; }} }}
)";

constexpr const char* kCHead = R"(#include <stdint.h>
#define SCALAR(host, name) typedef host name; typedef struct {{ name c[4]; }} name##v;
SCALAR(_Bool, b32) SCALAR(float, f16) SCALAR(float, f32) SCALAR(double, f64)
SCALAR(uint8_t, u8) SCALAR(uint16_t, u16) SCALAR(uint32_t, u32) SCALAR(uint64_t, u64)
SCALAR(int8_t, i8) SCALAR(int16_t, i16) SCALAR(int32_t, i32) SCALAR(int64_t, i64)
typedef __int128 wide;
double fmin(double, double), fmax(double, double), fabs(double);
double floor(double), ceil(double), trunc(double), rint(double);
static struct {{ {1}}} inputs;
static struct {{ u32 totals[4]; struct {{ {0}}} lanes[{5}]; }} outputs;
static struct {{ {2}}} push;
static struct {{ {3}}} cells[{5}];
static struct {{ {4}}} own;
static u32 group, local, id;
static u32v position;
static wide least(wide a, wide b) {{ return a < b ? a : b; }}
static wide most(wide a, wide b) {{ return a > b ? a : b; }}
static wide magnitude(wide a) {{ return a < 0 ? -a : a; }}
static int signOf(double a) {{ return (a > 0) - (a < 0); }}
static double wrap(double a, double limit) {{ return a - 2 * limit * floor(a / (2 * limit)) - limit; }}
static u32 bitsOf(float a) {{ u32 bits; __builtin_memcpy(&bits, &a, 4); return bits; }}
static int highestBit(i64 a) {{ return a == 0 || a == -1 ? -1 : 63 - __builtin_clzll(a < 0 ? ~a : a); }}
static u32 reverse(u32 a) {{ u32 r = 0; for (int i = 0; i < 32; ++i) r |= (a >> i & 1) << (31 - i); return r; }}
static i64 extract(i64 a, int isSigned, int offset, int count) {{
  i64 field = a >> offset & ((1ll << count) - 1);
  return isSigned && count && field >> (count - 1) ? field - (1ll << count) : field;
}}
static u32 insert(u32 a, u32 b, int offset, int count) {{
  u32 mask = ((1u << count) - 1) << offset;
  return (a & ~mask) | (b << offset & mask);
}}
static void dispatch(void (*entry)(void), u32 groups, u32 x, u32 y, u32 z, const void* in, const void* constants,
                     void* out) {{
  u64 size = sizeof outputs.totals + sizeof outputs.lanes[0] * groups * x * y * z;
  __builtin_memcpy(&inputs, in, sizeof inputs);
  __builtin_memcpy(&push, constants, sizeof push);
  __builtin_memcpy(&outputs, out, size);
  for (id = 0; id < groups * x * y * z; ++id) {{
    group = id / (x * y * z), local = id % (x * y * z);
    position = (u32v){{{{local % x, local / x % y, local / (x * y)}}}};
    entry();
  }}
  __builtin_memcpy(out, &outputs, size);
}}
)";

enum class Language : uint8_t { Glsl, C };

std::string declareMembers(Place place, Language language) {
  std::string text;
  for (const Member& member : members(place)) {
    text += fmt::format("{} {}[{}]; ", language == Language::C ? member.type.cName() : member.type.glslName(),
                        member.name, member.length);
  }
  return text;
}

class Printer {
 public:
  Printer(Language language, std::string head) : language_(language), text_(std::move(head)) {}

  void print(const Node& node, uint32_t component = 0) {
    if (node.role == Node::Role::List) {
      for (const Node& child : node.children) {
        print(child);
        text_ += '\n';
      }
      return;
    }
    if (node.type.components == 1) component = 0;
    const std::string& spelling = language_ == Language::Glsl ? node.glsl : node.c[node.c.size() > 1 ? component : 0];
    for (size_t at = 0; at < spelling.size(); ++at) {
      if (spelling[at] != '$') {
        text_ += spelling[at] == '@' ? char('0' + component) : spelling[at];
        continue;
      }
      const Node& child = node.children.at(spelling[++at] - '0');
      char choice = char('0' + component);
      if (spelling[at + 1] == '#') choice = spelling[at += 2];
      if (choice == '*') {
        printWhole(child);
      } else {
        print(child, choice - '0');
      }
    }
  }

  const std::string& text() const { return text_; }

 private:
  void printWhole(const Node& node) {
    if (language_ == Language::Glsl || node.type.components == 1) return print(node);
    text_ += "(" + node.type.cName() + "){{";
    for (uint32_t component = 0; component < node.type.components; ++component) {
      print(node, component);
      text_ += ", ";
    }
    text_ += "}}";
  }

  Language language_;
  std::string text_;
};

}  // namespace

std::string Type::glslName() const {
  if (kind == Kind::Bool) return components == 1 ? "bool" : fmt::format("bvec{}", components);
  const char* word = kind == Kind::Unsigned ? "uint" : kind == Kind::Signed ? "int" : "float";
  return components == 1 ? fmt::format("{}{}_t", word, bits) : fmt::format("{}{}vec{}", word[0], bits, components);
}

std::string Type::cName() const { return fmt::format("{}{}{}", "buif"[size_t(kind)], bits, components > 1 ? "v" : ""); }

Node expression(Type type, std::string glsl, std::string c, std::vector<Node> children) {
  return {Node::Role::Expression, type, std::move(glsl), {std::move(c)}, std::move(children)};
}

Node statement(std::string glsl, std::string c, std::vector<Node> children) {
  return {Node::Role::Statement, {}, std::move(glsl), {std::move(c)}, std::move(children)};
}

Node literal(Type type, int64_t value) {
  std::string number = std::to_string(value);
  if (type.isInteger() && (value < -1000 || value > 1000)) {
    number = type.bits == 64 ? fmt::format("{:#x}ul", uint64_t(value)) : fmt::format("{:#x}u", uint32_t(value));
  }
  return expression(type, fmt::format("{}({})", type.glslName(), number),
                    fmt::format("(({}){})", type.scalar().cName(), number));
}

std::string printGlsl(const Program& program) {
  const auto declare = [](Place place) { return declareMembers(place, Language::Glsl); };
  Printer printer(Language::Glsl,
                  fmt::format(fmt::runtime(kGlslHead), program.workgroup[0], program.workgroup[1], program.workgroup[2],
                              program.workgroupSize(), declare(Place::Lane), declare(Place::Inputs),
                              declare(Place::Push), declare(Place::Cell), declare(Place::Private)));
  printer.print(program.functions);
  return printer.text() + fmt::format("void main() {{ entry{}(); }}\n", program.seed);
}

std::string printNodeInGlsl(const Node& node) {
  Printer printer(Language::Glsl, "");
  printer.print(node);
  return printer.text();
}

std::string printNodeInC(const Node& node) {
  Printer printer(Language::C, "");
  printer.print(node);
  return printer.text();
}

std::string printCPrelude() {
  const auto declare = [](Place place) { return declareMembers(place, Language::C); };
  return fmt::format(fmt::runtime(kCHead), declare(Place::Lane), declare(Place::Inputs), declare(Place::Push),
                     declare(Place::Cell), declare(Place::Private), kMaxInvocations);
}

std::string printC(const Program& program) {
  Printer printer(Language::C, "");
  printer.print(program.functions);
  return printer.text() + fmt::format(
                              "void run{0}(const void* in, const void* constants, void* out) {{\n"
                              "  dispatch(entry{0}, {1}, {2}, {3}, {4}, in, constants, out);\n}}\n",
                              program.seed, program.groups, program.workgroup[0], program.workgroup[1],
                              program.workgroup[2]);
}

}  // namespace wavecc::random

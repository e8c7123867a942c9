#include "graphics/random/shader.h"

#include <fmt/core.h>

#include "graphics/random/fragment.h"

namespace wavecc::random {
namespace {

// The model defines the same words for C.
constexpr const char* kHead = R"(#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_terminate_invocation : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(constant_id = 0) const uint zero = 0u;
layout(push_constant) uniform Push { uint pushed[4]; };
layout(binding = 0) readonly buffer Table { vec2 corners[256]; uint table[64]; };
uint scalarise(uint x) { for (;;) { uint first = subgroupBroadcastFirst(x); if (first == x) return first; } }
#define VERTEX uint(gl_VertexIndex)
#define INSTANCE uint(gl_InstanceIndex)
#define INVOCATION uint(gl_InvocationID)
#define CORNER uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z)
)";

constexpr const char* kFragmentHead = R"(layout(binding = 1) buffer Memory { uint totals[4]; uint words[]; };
layout(binding = 2, r32ui) coherent uniform uimage2D canvas;
layout(binding = 3) uniform usampler2D pictures[2];
layout(location = 0) in vec3 in0;
void clip(bool ends) { if (ends) discard; }
#define at uvec2(gl_FragCoord.xy)
)";

// The tessellator may start a triangle at any of its corners.
constexpr const char* kOrdered = "#define ORDERED(k) (in0[0].x % 4u == (k) ? 0u : in0[1].x % 4u == (k) ? 1u : 2u)\n";

constexpr Type kFourWords{Kind::Unsigned, 32, 4};

// Varying 0 holds the vertex's place among the corners, and w0. For fragments it holds a coordinate instead of the
// place.
class ShaderWriter {
 public:
  ShaderWriter(Dice& dice, const ShaderPlan& plan)
      : dice_(dice), plan_(plan), pipeline_(plan.pipeline), stage_(plan.stage), body_(dice) {}

  Node run() {
    declareStage();
    declareInputs();
    declareOutputs();
    const std::string start = carriedIn();
    const bool isLarge = dice_.percent(stage_ == kFragment ? 60 : pipeline_.tessellates ? 25 : 15);
    const uint32_t count = isLarge ? dice_.between(10, 30) : dice_.between(1, stage_ == kFragment ? 10 : 5);
    const Node variables = body_.declarations(isLarge ? dice_.pick({2U, 8U, 20U}) : dice_.below(3));
    const Node parts = sequence(statements(count));
    return statement(
        head_ +
            fmt::format("void main() {{\nuint w0 = {}, w1 = 1u, w2 = 2u, emitted = 0u, next = 0u;\n$0$1}}\n", start),
        fmt::format("void shader{}_{}(void) {{\nu32 w0 = {}, w1 = 1, w2 = 2, emitted = 0, next = 0;\n$0$1}}\n",
                    pipeline_.seed, int(stage_), start),
        {variables, parts});
  }

 private:
  // What w0 starts as, so that the stage before this one shows in the picture.
  std::string carriedIn() {
    if (stage_ == kVertex) return "0u";
    if (stage_ == kFragment) return dice_.percent(75) ? "DIGEST" : "0u";
    const std::string first = vertex();
    return fmt::format("CARRIED({}) + 3u * CARRIED({})", first, vertex());
  }

  std::vector<Node> statements(uint32_t count) {
    if (stage_ == kGeometry) {
      body_.offer([this](const Flow&) { return emit(); }, true);
      body_.offer([](const Flow&) { return cut(""); });
      body_.offer([this](const Flow&) { return sameStatement("if ($0 % 5u == 1u) return;", {body_.value(kWord)}); });
      return {body_.statements(count), body_.digest(),
              statement("for (uint n = 0u; n < 4u; ++n) $0", "for (u32 n = 0; n < 4; ++n) $0", {emit()})};
    }
    if (stage_ == kFragment) return {writeTargets(), fragments(count), body_.digest(), finalTargets()};
    if (stage_ == kControl) return controlStatements(count);
    if (stage_ == kEvaluation || dice_.percent(60)) return {body_.statements(count), body_.digest(), writeVertex()};
    const Node first = writeVertex();
    body_.offer([this](const Flow&) { return rewriteVarying(); }, true);
    body_.offer([this](const Flow&) { return sameStatement("if ($0 % 5u == 1u) return;", {body_.value(kWord)}); });
    return {first, body_.statements(count), body_.digest(), writeFirstVarying()};
  }

  Node fragments(uint32_t count) {
    body_.offer([this](const Flow&) { return writeTarget(dice_.below(outputCount())); });
    return fragmentStatements(body_, interpolants_, count);
  }

  // After the barrier, an invocation reads what the others wrote.
  std::vector<Node> controlStatements(uint32_t count) {
    std::vector<Node> all{body_.statements(count), body_.digest(), writeVertex()};
    if (dice_.percent(60)) {
      all.push_back(statement("barrier();", ""));
      for (const Varying& varying : plan_.outputs)
        if (varying.qualifier != "patch")
          addToScope(varying, "out",
                     fmt::format("((INVOCATION + {}u) % {}u)", dice_.below(3), pipeline_.controlPoints));
      all.push_back(body_.statements(count / 2));
    }
    for (const Varying& varying : plan_.outputs) {
      if (varying.qualifier != "patch") continue;
      const uint32_t writer = dice_.below(pipeline_.controlPoints);
      all.push_back(sameStatement(fmt::format("if (INVOCATION == {}u) {{\n$0}}", writer), {writeVarying(varying)}));
    }
    all.push_back(
        statement("gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;\n"
                  "gl_TessLevelInner[0] = 1.0;",
                  ""));
    return all;
  }

  void readable(const std::string& glsl, const std::string& c, Type type, bool isUniform) {
    body_.scope.push_back({glsl, type, 0, isUniform, false, true, c});
  }

  void declareStage() {
    head_ = kHead;
    head_ +=
        stage_ == kGeometry ? "#define PRIMITIVE uint(gl_PrimitiveIDIn)\n" : "#define PRIMITIVE uint(gl_PrimitiveID)\n";
    head_ += stage_ == kGeometry && pipeline_.tessellates ? kOrdered : "#define ORDERED(k) (k)\n";
    head_ +=
        "#define PLACE (in0[0].x & ~3u)\n#define CARRIED(vertex) in0[vertex].y\n#define DIGEST uint(int(in0.z * "
        "16.0))\n";
    if (stage_ == kControl) head_ += fmt::format("layout(vertices = {}) out;\n", pipeline_.controlPoints);
    if (stage_ == kEvaluation) head_ += "layout(triangles, cw) in;\n";
    if (stage_ == kGeometry) {
      mostEmitted_ = dice_.between(3, 8);
      head_ += fmt::format("layout(triangles, invocations = {}) in;\nlayout(triangle_strip, max_vertices = {}) out;\n",
                           pipeline_.invocations,
                           dice_.percent(30) ? std::max(mostEmitted_, roomForVertices()) : mostEmitted_);
    }
    if (stage_ == kFragment) head_ += kFragmentHead;

    body_.scope.push_back({"pushed", kWord, 4, true, false, false});
    body_.scope.push_back({"table", kWord, kTableWords, true, false});
    const auto word = [&](const char* name, bool isUniform) { readable(name, name, kWord, isUniform); };
    if (stage_ == kVertex) word("VERTEX", false), word("INSTANCE", false);
    if (stage_ == kControl || stage_ == kGeometry) word("INVOCATION", false);
    if (stage_ == kEvaluation) word("CORNER", false);
    if (hasPrimitiveId() && dice_.percent(50)) word("PRIMITIVE", stage_ == kEvaluation);
    if (stage_ != kFragment) return;
    readable("at.x", "io->x", kWord, false);
    readable("at.y", "io->y", kWord, false);
    if (dice_.percent(50)) readable("(at.x / 2u)", "(io->x / 2)", kWord, true);
    if (dice_.percent(50)) readable("gl_FrontFacing", "io->isFront", kBool, dice_.percent(50));
    if (dice_.percent(30)) readable("helperInvocationEXT()", "io->isHelper", kBool, false);
    if (dice_.percent(30)) readable("(gl_SubgroupInvocationID & 3u)", "io->lane", kWord, false);
  }

  // A geometry shader may write 1024 components in all.
  uint32_t roomForVertices() const {
    if (plan_.outputs.empty()) return 1024 / 7;
    const Varying& last = plan_.outputs.back();
    return 256 / (last.location + 2 * std::max(last.length, 1U) + 1);
  }

  bool hasPrimitiveId() const {
    if (stage_ == kFragment) return !pipeline_.has(kGeometry);
    return stage_ != kVertex && !(stage_ == kGeometry && pipeline_.tessellates);
  }

  // An index of an input vertex that is the same all over a patch.
  std::string vertex() {
    const uint32_t count = stage_ == kControl ? pipeline_.points : stage_ == kEvaluation ? pipeline_.controlPoints : 3;
    if (stage_ == kControl && pipeline_.controlPoints <= count && dice_.percent(60)) return "INVOCATION";
    return fmt::format("ORDERED({})", dice_.percent(70) ? fmt::format("{}u", dice_.below(count)) : index(count));
  }

  std::string index(uint32_t count) {
    const char* word = stage_ == kFragment     ? "PIXEL"
                       : stage_ == kEvaluation ? "(PLACE / 4u)"
                                               : "(PLACE / 4u + INVOCATION)";
    return fmt::format("({} % {}u)", dice_.percent(50) ? word : "table[5]", count);
  }

  static std::string declaration(const Varying& varying, const char* direction, bool isArrayed) {
    return fmt::format("layout(location = {}{}) {} {} {} {}{}{}{};\n", varying.location,
                       varying.component ? fmt::format(", component = {}", varying.component) : "", varying.qualifier,
                       direction, varying.type.glslName(), direction, varying.number,
                       isArrayed && varying.qualifier != "patch" ? "[]" : "",
                       varying.length ? fmt::format("[{}]", varying.length) : "");
  }

  // Makes one element of one vertex readable.
  void addToScope(const Varying& varying, const char* direction, const std::string& which) {
    const bool isPatch = varying.qualifier == "patch";
    std::string element = std::to_string(dice_.below(std::max(varying.length, 1U)));
    if (varying.length > 0 && dice_.percent(40)) element = index(varying.length);
    std::string glsl = fmt::format("{}{}", direction, varying.number);
    if (stage_ != kFragment && !isPatch) glsl += "[" + which + "]";
    if (varying.length > 0) glsl += "[" + element + "]";
    if (stage_ != kFragment || varying.qualifier == "flat") {
      const bool isUniform = stage_ == kEvaluation || (stage_ == kFragment && varying.length == 0 && dice_.percent(50));
      return readable(glsl,
                      fmt::format("CELL({}, {}[{}], {}, {})", varying.type.cName(), direction,
                                  isPatch ? std::to_string(kPatchVertex) : which, varying.number, element),
                      varying.type, isUniform);
    }
    const uint32_t component = dice_.below(varying.type.components);
    const bool isVector = varying.type.components > 1;
    const Interpolant& input = interpolants_.emplace_back(Interpolant{
        glsl, isVector ? fmt::format(".{}", "xyzw"[component]) : "",
        fmt::format("{}, {} * {} + {}", varying.number, element, isVector ? 4 : 1, component), varying.type.scalar()});
    const uint32_t limit = varying.type.floatLimit();
    readable(
        fmt::format("clamp(floor({0}{1}), {2}(-{3}), {2}({3}))", glsl, input.component, input.type.glslName(), limit),
        fmt::format("fmin(fmax(floor(interpolate({0}, 0, 0)), -{1}), {1})", input.inC, limit), input.type, false);
  }

  void declareInputs() {
    if (stage_ == kVertex) return declareAttributes();
    if (stage_ == kFragment) {
      head_ += "#define PIXEL (at.x + at.y)\n";
      interpolants_.push_back({"in0", ".z", "0, 2", {Kind::Float}});
    } else {
      head_ += "layout(location = 0) in uvec2 in0[];\n";
    }
    for (const Varying& varying : plan_.inputs) {
      if (dice_.percent(10)) continue;
      head_ += declaration(varying, "in", stage_ != kFragment);
      for (uint32_t count = dice_.between(1, 2); count > 0; --count)
        addToScope(varying, "in", stage_ == kFragment ? "0" : vertex());
    }
  }

  void declareAttributes() {
    for (const VertexStream& stream : pipeline_.streams) {
      for (const VertexAttribute& attribute : stream.attributes) {
        const Kind kind = attribute.format.kind();
        const bool isNarrow = kind != Kind::Float && attribute.format.bits[0] <= 16 && dice_.percent(30);
        const Type type{kind, isNarrow ? 16U : 32U, dice_.between(1, 4)};
        const Varying varying{type, attribute.location, attribute.location};
        head_ += declaration(varying, "in", false);
        const Type wide{kind, 32, type.components};
        readable(fmt::format("{}(in{})", wide.glslName(), varying.number),
                 fmt::format("CELL({}, in[0], {}, 0)", wide.cName(), varying.number), wide, false);
      }
    }
  }

  uint32_t outputCount() const { return pipeline_.multipliesSources ? 2 : pipeline_.targets.size(); }
  const Format& formatOf(uint32_t output) const { return pipeline_.targets[pipeline_.multipliesSources ? 0 : output]; }

  void declareOutputs() {
    if (stage_ != kFragment) {
      head_ += fmt::format("layout(location = 0) out {} out0{};\n", plan_.isLastBeforeFragments ? "vec3" : "uvec2",
                           stage_ == kControl ? "[]" : "");
      for (const Varying& varying : plan_.outputs) head_ += declaration(varying, "out", stage_ == kControl);
      return;
    }
    for (uint32_t i = 0; i < outputCount(); ++i) {
      const Format& format = formatOf(i);
      const bool fitsHalf =
          !pipeline_.multipliesSources && format.exactBits(0) <= (format.kind() == Kind::Float ? 10 : 16);
      const Type type = targetTypes_.emplace_back(Type{format.kind(), fitsHalf && dice_.percent(25) ? 16U : 32U, 4});
      head_ += fmt::format("layout(location = {}{}) out {} out{};\n", pipeline_.multipliesSources ? "0, index = " : "",
                           i, type.glslName(), i);
    }
  }

  // Constants, copies and repeats are what linking looks for.
  Node outputValue(const Varying& varying) {
    // Any corner of a tessellated triangle may provoke.
    const bool uniform = stage_ == kEvaluation && varying.qualifier == "flat";
    const uint32_t choice = dice_.below(100);
    if (choice < 15) return body_.expressions.constant(varying.type);
    if (choice < 65) return body_.expressions.make(varying.type, 0, uniform || choice < 25);
    return body_.value(varying.type, uniform);
  }

  Node writeElement(const Varying& varying, const std::string& element, std::vector<Node> parts) {
    const bool isPatch = varying.qualifier == "patch";
    return statement(
        fmt::format("out{}{}{} = $0;", varying.number, stage_ == kControl && !isPatch ? "[gl_InvocationID]" : "",
                    varying.length > 0 ? "[" + element + "]" : ""),
        fmt::format("CELL({}, out[{}], {}, {}) = $0#*;", varying.type.cName(),
                    isPatch ? std::to_string(kPatchVertex) : "io->current", varying.number, element),
        std::move(parts));
  }

  Node writeVarying(const Varying& varying) {
    std::vector<Node> all(std::max(varying.length, 1U));
    for (uint32_t i = 0; i < all.size(); ++i) all[i] = writeElement(varying, std::to_string(i), {outputValue(varying)});
    return sequence(std::move(all));
  }

  Node rewriteVarying() {
    if (plan_.outputs.empty()) return writeFirstVarying();
    const Varying varying = dice_.pick(plan_.outputs);
    return writeElement(varying, fmt::format("$1 % {}u", std::max(varying.length, 1U)),
                        {outputValue(varying), body_.value(kWord)});
  }

  Node writeFirstVarying() {
    const uint32_t cells = std::max(kStripsOfAnInvocation * pipeline_.invocations, 1U);
    const std::string places[] = {fmt::format("{0}u * (INSTANCE * {1}u + VERTEX / {2}u) + VERTEX % {2}u", 4 * cells,
                                              pipeline_.primitives, pipeline_.points),
                                  "PLACE", "PLACE + CORNER",
                                  fmt::format("PLACE + {}u * INVOCATION + next", 4 * kStripsOfAnInvocation)};
    const std::string& place = places[stage_];
    if (!plan_.isLastBeforeFragments)
      return statement(fmt::format("out0{} = uvec2({}, w0);", stage_ == kControl ? "[gl_InvocationID]" : "", place),
                       fmt::format("CELL(u32v, out[io->current], 0, 0) = (u32v){{{{{}, w0}}}};", place));
    return statement(
        fmt::format("gl_Position = vec4(corners[{0}] / 16.0 - 1.0, 1, 2);\n"
                    "out0 = vec3(corners[{0}] / 8.0, w0 % 1021u);",
                    place),
        fmt::format("io->out[io->current].place = {};\nCELL(f32, out[io->current], 0, 2) = w0 % 1021u;", place));
  }

  Node writeVertex() {
    std::vector<Node> all{writeFirstVarying()};
    for (const Varying& varying : plan_.outputs)
      if (varying.qualifier != "patch") all.push_back(writeVarying(varying));
    return sequence(std::move(all));
  }

  // `next` is the corner to emit. A strip that drew nothing leaves its cell to the one after it.
  static Node cut(const std::string& condition) {
    const char* move = "next = (next + 1u) & ~3u;";
    return statement(fmt::format("{}{{ EndPrimitive(); {} }}", condition, move),
                     fmt::format("{}{{ {} }}", condition, move));
  }

  Node emit() {
    const std::string open =
        fmt::format("if (emitted < {}u && next < {}u) {{\n$0", mostEmitted_, 4 * kStripsOfAnInvocation);
    const char* close = "++emitted; ++next;\n$1}";
    return statement(open + "EmitVertex(); " + close, open + "++io->current; " + close,
                     {writeVertex(), cut("if (next % 4u == 0u) ")});
  }

  // The model keeps the four words, and takes from each the bits that the format holds exactly.
  Node writeTarget(uint32_t output, const char* glslMore = "", const char* cMore = "") {
    const Format& format = formatOf(output);
    const auto bitsOf = [&](uint32_t channel) { return format.bits[channel] ? format.exactBits(channel) : 1; };
    const std::string spare =
        fmt::format("uvec4({}, {}, {}, {})", 32 - bitsOf(0), 32 - bitsOf(1), 32 - bitsOf(2), 32 - bitsOf(3));
    std::string value = fmt::format("($0{}) & (uvec4(~0u) >> {})", glslMore, spare);
    if (format.coding == Format::Coding::Signed) value = fmt::format("ivec4(($0{0}) << {1}) >> {1}", glslMore, spare);
    if (format.coding == Format::Coding::Normalised)
      value = fmt::format("vec4({}) / vec4(uvec4(~0u) >> {})", value, spare);
    std::string c;
    for (uint32_t i = 0; i < 4; ++i)
      c += fmt::format("CELL(u32, out[0], {0}, {1}) = $0#{1}{2};", output, i, fill(cMore, i));
    return statement(fmt::format("out{} = {}({});", output, targetTypes_[output].glslName(), value), c,
                     {dice_.percent(15) ? body_.expressions.constant(kFourWords) : body_.value(kFourWords)});
  }

  static std::string fill(const char* spelling, uint32_t channel) {
    return fmt::format(fmt::runtime(spelling), channel);
  }

  Node writeDepthAndMask() {
    std::vector<Node> all;
    if (pipeline_.writesDepth)
      all.push_back(statement("gl_FragDepth = float($0 & 255u) / 256.0;",
                              fmt::format("CELL(f32, out[0], {}, 0) = ($0 & 255u) / 256.0;", kDepthOutput),
                              {body_.value(kWord)}));
    if (pipeline_.writesMask)
      all.push_back(statement("gl_SampleMask[0] = int($0 % 5u != 0u);",
                              fmt::format("CELL(u32, out[0], {}, 0) = $0 % 5u != 0u;", kMaskOutput),
                              {body_.value(kWord)}));
    return sequence(std::move(all));
  }

  Node writeTargets() {
    std::vector<Node> all{writeDepthAndMask()};
    for (uint32_t i = 0; i < outputCount(); ++i) all.push_back(writeTarget(i));
    return sequence(std::move(all));
  }

  Node finalTargets() {
    std::vector<Node> all{writeTarget(0, " + (w0 ^ uvec4(w0) >> uvec4(13, 14, 15, 16))", " + (w0 ^ w0 >> 13 >> {})")};
    if (dice_.percent(50)) all.push_back(writeDepthAndMask());
    for (uint32_t i = 1; i < outputCount(); ++i)
      if (dice_.percent(50)) all.push_back(writeTarget(i));
    return sequence(std::move(all));
  }

  Dice& dice_;
  const ShaderPlan& plan_;
  const Pipeline& pipeline_;
  Stage stage_;
  Body body_;
  std::string head_;
  std::vector<Interpolant> interpolants_;
  std::vector<Type> targetTypes_;
  uint32_t mostEmitted_ = 0;
};

}  // namespace

Node generateShader(Dice& dice, const ShaderPlan& plan) { return ShaderWriter(dice, plan).run(); }

}  // namespace wavecc::random

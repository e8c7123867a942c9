#include "graphics/random/fragment.h"

#include <fmt/core.h>

namespace wavecc::random {
namespace {

constexpr Type kFloat{Kind::Float};

struct Spelling {
  std::string glsl;
  std::string c;
};

struct Row {
  const char* glsl;
  const char* c;
};

// {0} is a word of the pixel's own, and $0 a value.
constexpr Row kStores[] = {
    {"{0} = $0;", "if (!io->isHelper) {0} = $0;"},
    {"{0} = $0;", "if (!io->isHelper) {0} = $0;"},
    {"{0} += $0;", "if (!io->isHelper) {0} += $0;"},
    {"atomicXor({0}, $0);", "if (!io->isHelper) {0} ^= $0;"},
};
constexpr Row kOtherStores[] = {
    {"atomicAdd(totals[1], $0);", "if (!io->isHelper) io->totals[1] += $0;"},
    {"atomicAdd(totals[$1 % 4u], $0);", "if (!io->isHelper) io->totals[$1 % 4u] += $0;"},
    {"imageStore(canvas, ivec2(at), uvec4($0));", "if (!io->isHelper) io->texel = $0;"},
    {"imageAtomicAdd(canvas, ivec2(at), $0);", "if (!io->isHelper) io->texel += $0;"},
};
constexpr Row kLoads[] = {
    {"{0}", "{0}"},
    {"atomicAdd({0}, $0)", "add(&{0}, $0)"},
    {"imageLoad(canvas, ivec2(at)).x", "io->texel"},
    {"imageAtomicAdd(canvas, ivec2(at), $0)", "add(&io->texel, $0)"},
};

constexpr Row kQuadOperations[] = {
    {"subgroupQuadSwapHorizontal($0)", "FROM(io->lane ^ 1, $0)"},
    {"subgroupQuadSwapVertical($0)", "FROM(io->lane ^ 2, $0)"},
    {"subgroupQuadSwapDiagonal($0)", "FROM(io->lane ^ 3, $0)"},
    {"subgroupQuadBroadcast($0, 0u)", "FROM(0, $0)"},
    {"subgroupQuadBroadcast($0, 3u)", "FROM(3, $0)"},
};
constexpr Row kDerivatives[] = {
    {"dFdxFine($0)", "SLOPE(1, $0)"},
    {"dFdyFine($0)", "SLOPE(2, $0)"},
    {"fwidthFine($0)", "fabs(SLOPE(1, $0)) + fabs(SLOPE(2, $0))"},
};

// {0} is an input and {1} its component, or in C {0} is both.
constexpr Row kInterpolations[] = {
    {"{0}{1}", "interpolate({0}, 0, 0)"},
    {"dFdx({0}{1})", "interpolate({0}, 1, 0) - interpolate({0}, 0, 0)"},
    {"dFdyCoarse({0}{1})", "interpolate({0}, 0, 1) - interpolate({0}, 0, 0)"},
    {"interpolateAtCentroid({0}){1}", "interpolate({0}, 0, 0)"},
    {"interpolateAtOffset({0}, vec2(0.25, -0.5)){1}", "interpolate({0}, 0.25, -0.5)"},
    {"interpolateAtOffset({0}, vec2($0 & 3u, 0) * 0.25 - 0.5){1}", "interpolate({0}, ($0 & 3) * 0.25 - 0.5, -0.5)"},
};

// In C a coordinate is a texel of level 0, and the level that its derivatives choose.
constexpr Row kInputCoordinates[] = {
    {"(gl_FragCoord.xy / 16.0)", "(u32v){{io->x, io->y, 0}}"},
    {"(gl_FragCoord.yx * 0.25)", "(u32v){{4 * io->y, 4 * io->x, 2}}"},
    {"in0.xy", "(u32v){{2 * io->x, 2 * io->y, 1}}"},
};
constexpr Row kMadeCoordinate = {
    "((vec2((uvec2($0, $1) & 15u) + (at << (uvec2($2, $3) & 3u))) + 0.5) / 16.0)",
    "(u32v){{($0 & 15) + (io->x << ($2 & 3)), ($1 & 15) + (io->y << ($3 & 3)), most($2 & 3, $3 & 3)}}"};

// $0 is the coordinate, $1 a uniform word, and $2 any word.
constexpr Row kSamples[] = {
    {"texture(pictures[0], $0).x", "texel(0, $0, 0, 0)"},
    {"texture(pictures[1], $0, float($1 & 1u)).x", "texel(1, $0, $1 & 1, 0)"},
    {"textureOffset(pictures[0], $0, ivec2(1)).x", "texel(0, $0, 0, 1)"},
    {"textureOffset(pictures[1], $0, ivec2(1), float($1 & 1u)).x", "texel(1, $0, $1 & 1, 1)"},
    {"texelFetch(pictures[1], ivec2(uvec2($2, $1) & 7u), 1).x", "texel(1, (u32v){{2 * $2, 2 * $1, 1}}, 0, 0)"},
    {"uint(textureQueryLod(pictures[0], $0).y + 0.5)", "($0).c[2]"},
    {"texture(pictures[nonuniformEXT($2 & 1u)], $0).x", "texel($2 & 1, $0, 0, 0)"},
};

std::string fill(const char* spelling, const std::string& first, const std::string& second = "") {
  return fmt::format(fmt::runtime(spelling), first, second);
}

class Fragments {
 public:
  Fragments(Body& body, const std::vector<Interpolant>& interpolants)
      : body_(body), dice_(body.dice), interpolants_(interpolants) {}

  Node run(uint32_t count) {
    for (const auto maker :
         {&Fragments::store, &Fragments::store, &Fragments::otherStore, &Fragments::load, &Fragments::demote,
          &Fragments::end, &Fragments::quad, &Fragments::derivative, &Fragments::sample, &Fragments::interpolation})
      body_.offer([this, maker](const Flow& flow) { return (this->*maker)(flow); });
    Node all;
    const uint32_t whole = dice_.pick({0U, count / 2, count, count});
    for (uint32_t done = 0; done < whole; done += 6) {
      all.children.push_back(hold());
      all.children.push_back(body_.statements(std::min(whole - done, 6U)));
    }
    quadsAreWhole_ = false;
    all.children.push_back(body_.statements(count - whole));
    return all;
  }

 private:
  bool hasQuad(const Flow& flow) const { return quadsAreWhole_ && flow.isUniform; }

  // A condition that few lanes meet, so that most go on.
  Node seldom(bool uniform) {
    const std::string spelling = fmt::format("($0 % {}u == 1u)", dice_.between(3, 7));
    return expression(kBool, spelling, spelling, {body_.value(kWord, uniform)});
  }

  // {0} of a row. Its index is $1.
  Spelling ownWord() {
    const std::string index = dice_.percent(80) ? fmt::format("{}u", dice_.below(4)) : "$1 % 8u";
    return {fmt::format("words[8u * (at.x + 32u * at.y) + {}]", index), fmt::format("io->words[{}]", index)};
  }

  std::vector<Node> twoWords() { return {body_.value(kWord, dice_.percent(20)), body_.value(kWord)}; }

  Node store(const Flow& /*flow*/) {
    const Spelling word = ownWord();
    const Row row = dice_.pick(kStores);
    return statement(fill(row.glsl, word.glsl), fill(row.c, word.c), twoWords());
  }

  Node otherStore(const Flow& /*flow*/) {
    const Row row = dice_.pick(kOtherStores);
    return statement(row.glsl, row.c, twoWords());
  }

  // What a helper lane reads is undefined, and so must not reach its neighbours.
  Node load(const Flow& /*flow*/) {
    const Spelling word = ownWord();
    const Row row = dice_.pick(kLoads);
    const std::string glsl = fill(row.glsl, word.glsl);
    return body_.gather(quadsAreWhole_ ? fmt::format("mix({}, 0u, helperInvocationEXT())", glsl) : glsl,
                        fmt::format("(io->isHelper ? 0 : {})", fill(row.c, word.c)), twoWords());
  }

  Node demote(const Flow& flow) {
    if (flow.nesting > 1 && dice_.percent(30)) return statement("demote;", "io->isHelper = 1;");
    return statement("if ($0) demote;", "if ($0) io->isHelper = 1;", {seldom(dice_.percent(20))});
  }

  Node end(const Flow& flow) {
    if (quadsAreWhole_ && !flow.isUniform) return demote(flow);
    const std::string word = dice_.pick({"discard", "discard", "terminateInvocation", "return"});
    if (word == "discard" && dice_.percent(25))
      return statement("clip($0);", "if ($0) { io->isHelper = 1; return; }", {seldom(quadsAreWhole_)});
    // A lane that has ended takes no part in a vote.
    if (dice_.percent(15))
      return statement(fmt::format("{{ bool votes = $0; if (votes) {}; w1 += uint(subgroupAny(votes)); }}", word),
                       fmt::format("if ($0) {{ io->isHelper |= {}; return; }}", int(word != "return")),
                       {seldom(quadsAreWhole_)});
    const Node before = dice_.percent(20) ? store(flow) : sameStatement("");
    return statement(fmt::format("if ($0) {{ $1 {}; }}", word),
                     fmt::format("if ($0) {{ $1 io->isHelper |= {}; return; }}", int(word != "return")),
                     {seldom(quadsAreWhole_ || dice_.percent(20)), before});
  }

  Node quad(const Flow& flow) {
    if (!hasQuad(flow)) return interpolation(flow);
    const Row row = dice_.pick(kQuadOperations);
    const Type type = dice_.pick({kWord, kWord, kFloat, kBool, Type{Kind::Signed, 16}, Type{Kind::Unsigned, 8},
                                  Type{Kind::Float, 16}, Type{Kind::Float, 64}});
    return body_.gather(fmt::format("uint(int({}))", row.glsl), fmt::format("(u32)(i64){}", row.c),
                        {body_.value(type)});
  }

  // wavecc also serves divergent code, if what it reads was computed before the paths parted.
  Node derivative(const Flow& flow) {
    if (!quadsAreWhole_) return interpolation(flow);
    if (!flow.isUniform) {
      const std::string name = dice_.pick(held_);
      return body_.gather(fmt::format("uint(int(dFdxFine({}f)))", name), fmt::format("(u32)(i64){}f", name));
    }
    const Row row = dice_.pick(kDerivatives);
    return body_.gather(fmt::format("uint(int({}))", row.glsl), fmt::format("(u32)(i64)({})", row.c),
                        {body_.value(kFloat)});
  }

  Node interpolation(const Flow& /*flow*/) {
    const Interpolant input = dice_.pick(interpolants_);
    // A dynamic index may differ within a quad, and takes too many instructions to be moved out of a branch.
    const bool isIndexed = input.variable.find('%') != std::string::npos;
    Row row = dice_.pick(kInterpolations);
    if (input.type != kFloat || (isIndexed && std::string_view(row.glsl).starts_with("dFd"))) row = kInterpolations[0];
    const std::string glsl = fill(row.glsl, input.variable, input.component), c = fill(row.c, input.inC);
    // A half is exact only this far.
    const char* bounds = input.type == kFloat ? "65536" : "32";
    return body_.gather(fmt::format("uint(int(clamp(float({0}), -{1}.0, {1}.0) * 16.0))", glsl, bounds),
                        fmt::format("(u32)(i64)(fmin(fmax({0}, -{1}), {1}) * 16)", c, bounds), {body_.value(kWord)});
  }

  // Its steps are the same all over a quad, so that every way of taking differences gives one level.
  Node madeCoordinate() {
    const auto word = [&] { return body_.expressions.make(kWord, dice_.below(2), true); };
    return statement(kMadeCoordinate.glsl, kMadeCoordinate.c, {word(), word(), word(), word()});
  }

  // Declares a coordinate, and a float for derivatives, outside every branch.
  Node hold() {
    const std::string name = held_.emplace_back(body_.freshName('h'));
    return statement(fmt::format("vec2 {0} = $0; float {0}f = $1;", name),
                     fmt::format("u32v {0} = $0; double {0}f = SLOPE(1, $1);", name),
                     {madeCoordinate(), body_.value(kFloat)});
  }

  Node sample(const Flow& flow) {
    const Row input = dice_.pick(kInputCoordinates);
    Node where = statement(input.glsl, input.c);
    if (quadsAreWhole_ && dice_.percent(70))
      where = flow.isUniform && dice_.percent(50) ? madeCoordinate() : sameStatement(dice_.pick(held_));
    const Row row = dice_.pick(kSamples);
    return body_.gather(row.glsl, row.c, {where, body_.value(kWord, true), body_.value(kWord)});
  }

  Body& body_;
  Dice& dice_;
  const std::vector<Interpolant>& interpolants_;
  std::vector<std::string> held_;
  bool quadsAreWhole_ = true;
};

}  // namespace

Node fragmentStatements(Body& body, const std::vector<Interpolant>& interpolants, uint32_t count) {
  return Fragments(body, interpolants).run(count);
}

}  // namespace wavecc::random

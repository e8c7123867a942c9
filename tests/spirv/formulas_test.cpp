// What the reader builds from simpler operations, against the host's maths library and the specification.
#include <gtest/gtest.h>

#include <cmath>

#include "spirv/modules.h"

namespace wavecc::spirv {
namespace {

struct Formula {
  const char* glsl;
  double (*host)(double x);
  double low, high;
  double absoluteError = 0;  // Beside a relative one of 1e-4. Vulkan allows the inverse functions over twice that.
};

TEST(Formulas, AreWithinVulkansPrecision) {
  const Formula formulas[] = {
      {"asin(x)", std::asin, -1, 1},
      {"asin(x)", std::asin, -0.1, 0.1},
      {"acos(x)", std::acos, -1, 1},
      {"atan(x)", std::atan, -9, 9},
      {"atan(x, -0.7)", [](double x) { return std::atan2(x, -0.7); }, -3, 3},
      {"atan(-2e38, x)", [](double x) { return std::atan2(-2e38, x); }, -3e38, 3e38},
      {"tan(x)", std::tan, -1.5, 1.5},
      {"sinh(x)", std::sinh, -89, 89, 1e-6},
      {"cosh(x)", std::cosh, -9, 9},
      {"tanh(x)", std::tanh, -3, 3, 1e-6},
      {"tanh(x)", std::tanh, -200, 200, 1e-6},
      {"asinh(x)", std::asinh, -9, 9, 1e-6},
      {"acosh(x)", std::acosh, 1, 9},
      {"atanh(x)", std::atanh, -0.99, 0.99, 1e-6},
      {"pow(x, 2.5)", [](double x) { return std::pow(x, 2.5); }, 0, 9},
      {"mod(x, -0.75)", [](double x) { return x + 0.75 * std::floor(x / -0.75); }, -3.1, 3.3, 1e-6},
      {"smoothstep(1, 3, x)", [](double x) { return (x - 1) * (x - 1) * (4 - x) / 4; }, 1, 3},
      {"inverse(mat3(x, 2, 0, 1, 3, 0, 5, 6, 1))[1][0]", [](double x) { return -1 / (3 * x - 2); }, 1, 9},
      {"determinant(mat4(x, 1, 0, 0, 0, 2, 1, 0, 0, 0, 3, 1, 1, 0, 0, 4))", [](double x) { return 24 * x - 1; }, 1, 9},
      {"(transpose(mat2x3(1, 2, 3, 4, x, 6)) * vec3(7, 8, 9)).y", [](double x) { return 82 + 8 * x; }, 1, 9},
      {"refract(vec2(x, -sqrt(1 - x * x)), vec2(0, 1), 0.5).y", [](double x) { return -std::sqrt(1 - x * x / 4); }, 0,
       1},
      {"unpackSnorm2x16(packSnorm2x16(vec2(0, x))).y", [](double x) { return std::fmax(x, -1); }, -2, 1, 2e-5},
      {"findMSB(int(x))", [](double x) { return std::fmax(std::logb(int(x) < 0 ? ~int(x) : int(x)), -1); }, -32, 32},
      {"bitfieldExtract(-5, 0, int(x))", [](double) { return -5.0; }, 4, 32},
      {"bitfieldInsert(0, -1, 0, int(x)) & 0xffff", [](double x) { return std::exp2(std::fmin(int(x), 16)) - 1; }, 0,
       32},
  };
  std::string source = "void main() {\n";
  for (size_t i = 0; i < std::size(formulas); ++i)
    source +=
        fmt::format("{{ float x = uintBitsToFloat(d[{0}]); d[{0}] = floatBitsToUint({1}); }}\n", i, formulas[i].glsl);
  const Reading reading(compile(source + "}"));

  constexpr int kSteps = 200;
  for (int step = 0; step <= kSteps; ++step) {
    Words inputs;
    for (const Formula& formula : formulas)
      inputs.push_back(std::bit_cast<uint32_t>(float(std::lerp(formula.low, formula.high, double(step) / kSteps))));
    const Words outputs = reading.run(inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto x = std::bit_cast<float>(inputs[i]);
      const double expected = formulas[i].host(x);
      ASSERT_NEAR(std::bit_cast<float>(outputs[i]), expected, 1e-4 * std::abs(expected) + formulas[i].absoluteError)
          << formulas[i].glsl << " at " << x;
    }
  }
}

struct Example {
  const char* code;  // From %x to %y.
  uint32_t x, y;
};

TEST(Formulas, InstructionsThatGlslLacksMeetTheSpecification) {
  const std::string declarations = R"(
    %byte = OpTypeInt 8 1 %short = OpTypeInt 16 1 %long = OpTypeInt 64 1 %half = OpTypeFloat 16
    %bytes = OpTypeVector %byte 4 %pair = OpTypeVector %byte 2 %shorts = OpTypeVector %short 2 %halves = OpTypeVector %half 2
    %top = OpConstant %uint 0x7ffffff0 %shortTop = OpConstant %short 32760 %one = OpConstant %float 1
    %29u = OpConstant %uint 29)";
  const char* quantize = "%f = OpBitcast %float %x %q = OpQuantizeToF16 %float %f %y = OpBitcast %uint %q";
  const char* truncate =
      "%f = OpBitcast %float %x %rtz = OpFConvert %half %f %s = OpBitcast %short %rtz %y = OpUConvert %uint %s";
  const Example examples[] = {
      {"%y = OpSDot %uint %x %x PackedVectorFormat4x8Bit", 0xff020380, 1 + 4 + 9 + 128 * 128},
      {"%y = OpUDot %uint %x %x PackedVectorFormat4x8Bit", 0xff020300, 255 * 255 + 4 + 9},
      {"%v = OpBitcast %bytes %x %l = OpSUDot %long %v %v %y = OpUConvert %uint %l", 0xff020000, uint32_t(4 - 255)},
      {"%v = OpBitcast %shorts %x %y = OpSUDot %uint %v %v", 0xffff0003, uint32_t(9 - 65535)},
      {"%v = OpBitcast %shorts %x %y = OpSDotAccSat %uint %v %v %top", 0xfffb0003, 0x7fffffff},
      {"%v = OpBitcast %bytes %x %p = OpVectorShuffle %pair %v %v 0 7 %s = OpSDotAccSat %short %p %p %shortTop"
       " %y = OpUConvert %uint %s",
       0xfe000003, 32767},
      {"%v = OpBitcast %halves %x OpNop !0x00061b04 %float %f %v %v %one %y = OpBitcast %uint %f", 0x42004000,
       0x41600000},
      {"%l = OpSConvert %long %x %b = OpBitFieldUExtract %long %l %29u %6u %y = OpUConvert %uint %b", 0xa0000000, 0x3d},
      {"%s = OpUConvert %short %x %b = OpBitFieldSExtract %short %s %4u %4u %y = OpUConvert %uint %b", 0x1a5, 0xfffa},
      {quantize, 0x3f801800, 0x3f802000},
      {quantize, 0xb8000000, 0x80000000},
      {quantize, 0x47800000, 0x7f800000},
      {truncate, 0xbf801fff, 0xbc00},
      {truncate, 0x47800000, 0x7bff},
  };
  for (const Example& example : examples) {
    const Reading reading(assemble({.body = example.code + std::string(" OpStore %out %y OpReturn"),
                                    .declarations = declarations,
                                    .decorations = "OpDecorate %rtz FPRoundingMode RTZ"}));
    EXPECT_EQ(reading.run({example.x, 0})[1], example.y) << example.code;
  }
}

}  // namespace
}  // namespace wavecc::spirv

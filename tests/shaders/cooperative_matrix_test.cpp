// Cooperative matrices against the host. All numbers are small integers, so no result is rounded.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "frontend/process.h"
#include "harness/glsl.h"
#include "harness/khronos_matrices.h"
#include "isa/opcode.h"
#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

using harness::toKhronosMatrices;
using enum Scalar::Kind;
using Module = std::vector<uint32_t>;
using Element = std::function<Real(uint32_t row, uint32_t column)>;

constexpr Scalar kByte{Unsigned, 8};
constexpr Scalar kSignedByte{Signed, 8};
constexpr Scalar kWord{Unsigned, 32};
constexpr Scalar kSignedWord{Signed, 32};
constexpr uint32_t kSubgroupScope = 3;

constexpr const char* kPrelude = R"(#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require
#define A 1
#define B 2
#define SUM 3
#define ROWS false
#define COLUMNS true
layout(local_size_x_id = 0) in;
layout(buffer_reference) buffer Far { uvec2 pairs[]; };
layout(push_constant) uniform Push { Far far; uint two; };
uint declaresTheIndexType = 0;
)";

std::string matrixOf(Scalar type, std::string_view use) {
  return fmt::format("{}coopmatNV<{}, {}, 16, 16>", "uif"[unsigned(type.kind)], type.width, use);
}

std::string bufferOf(uint32_t binding, const std::string& type, std::string_view name) {
  return fmt::format("layout(binding = {0}) buffer Buffer{0} {{ {1} {2}[]; }};\n", binding, type, name);
}

Bytes rowsOf(Scalar type, uint32_t rows, uint32_t columns, const Element& element) {
  Bytes bytes(rows * columns * type.width / 8);
  for (uint32_t i = 0; i < rows * columns; ++i) {
    const uint64_t bits = type.encode(element(i / columns, i % columns));
    std::memcpy(&bytes[i * type.width / 8], &bits, type.width / 8);
  }
  return bytes;
}

Element randomElements(Scalar type, uint32_t seed) {
  return [=](uint32_t row, uint32_t column) {
    const uint64_t bits = scramble(seed << 16 | row << 8 | column);
    return type.isFloat() ? Real(int(bits % 9) - 4) : Real(type.wrap(bits));
  };
}

Element transposed(const Element& element) {
  return [=](uint32_t first, uint32_t second) { return element(second, first); };
}

// Local variables become phis, and their elements are inserted and extracted.
Module inSsaForm(const Module& module) {
  const Bytes bytes = bytesOf(module);
  const frontend::Outcome outcome =
      frontend::runProgram({frontend::findProgram("spirv-opt").value(),
                            {"--skip-validation", "--convert-local-access-chains", "--ssa-rewrite", "-", "-o", "-"},
                            {bytes.begin(), bytes.end()}});
  Module result(outcome.output.size() / 4);
  std::memcpy(result.data(), outcome.output.data(), 4 * result.size());
  EXPECT_NE(result, module) << outcome.errors;
  return result;
}

bool hasMatrices(const harness::Configuration& configuration) {
  const target::Chip* chip = target::findChip(configuration.chip);
  return chip && (isa::hasOpcode(*chip, isa::Opcode::v_wmma_f32_16x16x16_f16) ||
                  isa::hasOpcode(*chip, isa::Opcode::v_wmma_f32_16x16x16_f16_gfx12));
}

class CooperativeMatrices : public testing::Test {
 protected:
  void SetUp() override {
    std::erase_if(configurations_, std::not_fn(hasMatrices));
    if (configurations_.empty()) GTEST_SKIP() << "no chip has matrix instructions";
  }

  // The result is in the binding after the inputs, and `far` points to it too.
  void expectResult(const Module& module, const std::vector<Bytes>& sources, const Bytes& expected) {
    harness::Job job{.module = module, .push = bytesOf(std::array{0U, 0U, 2U})};
    const Slot result = {0, uint32_t(sources.size()), 0};
    for (uint32_t binding = 0; binding < sources.size(); ++binding) job.buffers[{0, binding, 0}] = sources[binding];
    job.buffers[result] = Bytes(expected.size(), 0xa5);
    job.addresses[0] = result;
    for (const harness::Configuration& plain : configurations_) {
      job.constants[0] = plain.waveSize;
      const bool spills = ++runs_ % 3 != 0;
      for (const harness::Configuration& each : {plain, {plain.chip, plain.waveSize, spills, spills}}) {
        const harness::Run run = harness::run(job, each);
        ASSERT_EQ(run.failure, "") << each.name();
        ASSERT_EQ(run.buffers.at(result), expected) << each.name();
      }
    }
  }

  std::vector<harness::Configuration> configurations_ = harness::configurations();
  uint32_t runs_ = 0;
};

struct Product {
  Scalar a, b, sum;
  bool saturates = false;

  uint32_t operands() const {
    return a.isSigned() * 1 | b.isSigned() * 2 | sum.isSigned() * 0b1100 | saturates * 0b10000;
  }
};

TEST_F(CooperativeMatrices, ProductsOfEveryTypeAccumulateInALoop) {
  for (const Product& product : std::initializer_list<Product>{{kHalf, kHalf, kFloat},
                                                               {kHalf, kHalf, kHalf},
                                                               {kSignedByte, kSignedByte, kSignedWord},
                                                               {kSignedByte, kByte, kSignedWord},
                                                               {kByte, kSignedByte, kSignedWord, true},
                                                               {kByte, kByte, kSignedWord, true},
                                                               {kByte, kByte, kWord},
                                                               {kByte, kByte, kWord, true}}) {
    SCOPED_TRACE(product.sum.name() + " with the operands " + std::to_string(product.operands()));
    const Scalar type = product.sum;
    // GLSL wants one signedness for all. Only the operands count.
    const Scalar factor = {type.kind, product.a.width};
    const std::string glsl =
        kPrelude + bufferOf(0, "uvec4", "a") + bufferOf(1, factor.name(), "b") + bufferOf(2, type.name(), "c") +
        bufferOf(3, type.name(), "d") +
        fmt::format(R"(void main() {{
      {0} first; {1} second; {2} sum;
      coopMatLoadNV(sum, c, 0, 16, ROWS);
      for (uint k = 0; k < two; ++k) {{
        coopMatLoadNV(first, a, k * {3}, 2 * {3}, ROWS);
        coopMatLoadNV(second, b, k * 256, 8 * two, ROWS);
        sum = coopMatMulAddNV(first, second, sum);
      }}
      coopMatStoreNV(sum, d, 0, 16, COLUMNS);
    }})",
                    matrixOf(factor, "A"), matrixOf(factor, "B"), matrixOf(type, "SUM"), factor.width / 8);
    const Element a = randomElements(product.a, 1);
    const Element b = randomElements(product.b, 2);
    const Element c = [&](uint32_t row, uint32_t column) {
      if (type.isFloat()) return randomElements(type, 3)(row, column);
      return Real(row % 2 ? type.greatest() - 40000 * column : type.least() + 40000 * column);
    };
    const Element d = [&](uint32_t row, uint32_t column) {
      auto sum = Wide(c(row, column));
      for (uint32_t k = 0; k < 32; ++k) {
        sum += Wide(a(row, k) * b(k, column));
        if (product.saturates && k % 16 == 15) sum = std::clamp(sum, type.least(), type.greatest());
      }
      return Real(type.isFloat() ? sum : type.wrap(sum));
    };
    expectResult(toKhronosMatrices(harness::compileGlsl(glsl), product.operands(), kSubgroupScope),
                 {rowsOf(product.a, 16, 32, a), rowsOf(product.b, 32, 16, b), rowsOf(type, 16, 16, c)},
                 rowsOf(type, 16, 16, transposed(d)));
  }
}

TEST_F(CooperativeMatrices, EveryUseMovesThroughEveryKindOfMemoryInBothLayouts) {
  for (const Scalar type : {kByte, kHalf, kFloat}) {
    const Element source = [&](uint32_t row, uint32_t column) { return Real(16 * row + column); };
    // Each use transposes the matrix once, on its way from a buffer through shared memory to an address.
    std::string glsl = kPrelude + bufferOf(0, type.name(), "source") +
                       fmt::format(R"(
      shared uint tile[16 * (4 * {0} + 4)];
      #define MOVE(Matrix, index, first, second) {{ Matrix m, n;                      \
        coopMatLoadNV(m, source, 0, 16, first);                                      \
        coopMatStoreNV(m, tile, 0, 4 * {0} + 4, second);                             \
        barrier();                                                                   \
        coopMatLoadNV(n, tile, 0, 4 * {0} + 4, first);                               \
        barrier();                                                                   \
        coopMatStoreNV(n, far.pairs, index * 32 * {0}, two * {0}, first); }}
      void main() {{)",
                                   type.width / 8);
    for (uint32_t index = 0; index < 6; ++index)
      glsl += fmt::format("\n#define Matrix{0} {1}\nMOVE(Matrix{0}, {0}, {2})", index,
                          matrixOf(type, std::to_string(1 + index / 2)), index % 2 ? "ROWS, COLUMNS" : "COLUMNS, ROWS");
    SCOPED_TRACE(type.name());
    expectResult(toKhronosMatrices(harness::compileGlsl(glsl + "}"), 0, kSubgroupScope), {rowsOf(type, 16, 16, source)},
                 rowsOf(type, 6 * 16, 16, [&](uint32_t row, uint32_t column) { return source(column, row % 16); }));
  }
}

TEST_F(CooperativeMatrices, ActElementByElementAndAreValuesLikeAnyOther) {
  const Module module = harness::compileGlsl(kPrelude + bufferOf(0, "float16_t", "x") + bufferOf(1, "float", "d") + R"(
    #define Halves fcoopmatNV<16, SUM, 16, 16>
    #define Floats fcoopmatNV<32, SUM, 16, 16>
    #define Integers icoopmatNV<32, SUM, 16, 16>
    struct Tagged { uint tag; Floats matrix; };
    const Floats threes = Floats(3.0);
    Floats squared(const Floats m) {
      Floats result = m;
      for (int i = 0; i < m.length(); ++i) result[i] *= m[i];
      return result;
    }
    void negate(inout Floats m) { m = -m; }
    void main() {
      fcoopmatNV<16, A, 16, 16> a;
      fcoopmatNV<16, B, 16, 16> b;
      Halves halves;
      coopMatLoadNV(a, x, 0, 16, ROWS);
      coopMatLoadNV(b, x, 0, 16, COLUMNS);
      coopMatLoadNV(halves, x, 0, 16, ROWS);
      Floats m = Floats(halves * float16_t(two) + halves);
      Floats all[6];
      all[0] = squared(m) - threes;
      all[1] = Floats((Integers(m) * 5 - Integers(int(two))) / Integers(7));
      all[two] = coopMatMulAddNV(a + a, -b, Floats(0.0));
      Tagged tagged = Tagged(two, m / Floats(float(two)));
      if (tagged.tag == 2) negate(tagged.matrix);
      all[3] = tagged.matrix;
      Halves sum = halves;
      if (two > 1) sum = coopMatMulAddNV(a, b, sum);
      all[4] = Floats(coopMatMulAddNV(a, b, sum) - halves);
      float first = m[0];
      for (uint i = 0; i < m.length() * two / 2; ++i) m[i] += 1.0;
      m[0] = first + 1.0;
      all[5] = m;
      for (uint i = 0; i < 3 * two; ++i) coopMatStoreNV(all[i], d, 256 * i, 16, ROWS);
    })");
  const Element x = randomElements(kHalf, 4);
  const Element expected = [&](uint32_t line, uint32_t column) {
    const uint32_t row = line % 16;
    const Real m = 3 * x(row, column);
    Real product = 0;
    for (uint32_t k = 0; k < 16; ++k) product += x(row, k) * x(column, k);
    const int quotient = (int(m) * 5 - 2) / 7;
    return std::array{m * m - 3, Real(quotient), 0 - 2 * product, -(m / 2), 2 * product, m + 1}[line / 16];
  };
  for (const Module& form : {module, inSsaForm(module)})
    expectResult(toKhronosMatrices(form, 0, kSubgroupScope), {rowsOf(kHalf, 16, 16, x)},
                 rowsOf(kFloat, 6 * 16, 16, expected));
}

TEST_F(CooperativeMatrices, WhatTheChipLacksIsRefusedByName) {
  const auto expectRefusal = [&](const std::string& cause, const std::string& body, uint32_t operands = 0,
                                 uint32_t scope = kSubgroupScope, const std::string& chip = {}) {
    const Module module = harness::compileGlsl(kPrelude + ("void main() {" + body + "}"));
    const harness::Run run = harness::run({.module = toKhronosMatrices(module, operands, scope)},
                                          {chip.empty() ? configurations_[0].chip : chip});
    EXPECT_NE(run.failure.find(cause), std::string::npos) << run.failure;
  };
  const auto productOf = [](Scalar factor, Scalar sum) {
    return fmt::format("{} a; {} b; {} c; c = coopMatMulAddNV(a, b, c);", matrixOf(factor, "A"), matrixOf(factor, "B"),
                       matrixOf(sum, "SUM"));
  };
  expectRefusal("a matrix of 8 by 16 is not supported", "fcoopmatNV<16, A, 8, 16> m; m = -m;");
  expectRefusal("the scope Workgroup is not supported", productOf(kHalf, kHalf), 0, 2);
  expectRefusal("a product of 32-bit floats and 32-bit floats", productOf(kFloat, kFloat));
  expectRefusal("a saturating sum must be signed", productOf(kByte, kWord), 0b10001);
  expectRefusal("the chip has no cooperative matrices", productOf(kHalf, kHalf), 0, kSubgroupScope, "gfx1030");
}

}  // namespace
}  // namespace wavecc::shaders

// Matrix operations of every shape and width, on small whole numbers so that the results are exact.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "shaders/support/table.h"

namespace wavecc::shaders {
namespace {

using Matrix = std::vector<std::vector<double>>;  // Of columns.

double element(uint32_t id, uint32_t index) { return int(inputs[id] >> index & 3) - 1; }

Matrix matrix(uint32_t id, uint32_t first, uint32_t columns, uint32_t rows) {
  Matrix result(columns, std::vector<double>(rows));
  for (uint32_t i = 0; i < columns * rows; ++i) result[i / rows][i % rows] = element(id, first + i);
  return result;
}

Matrix transpose(const Matrix& a) {
  Matrix result(a[0].size());
  for (const auto& column : a) {
    for (size_t row = 0; row < column.size(); ++row) result[row].push_back(column[row]);
  }
  return result;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix result(b.size(), std::vector<double>(a[0].size()));
  for (size_t column = 0; column < b.size(); ++column) {
    for (size_t row = 0; row < a[0].size(); ++row) {
      for (size_t k = 0; k < a.size(); ++k) result[column][row] += a[k][row] * b[column][k];
    }
  }
  return result;
}

double cofactor(Matrix a, size_t column, size_t row);

double determinant(const Matrix& a) {
  double sum = a.empty() ? 1 : 0;
  for (size_t row = 0; row < a.size(); ++row) sum += a[0][row] * cofactor(a, 0, row);
  return sum;
}

double cofactor(Matrix a, size_t column, size_t row) {
  a.erase(a.begin() + ptrdiff_t(column));
  for (auto& each : a) each.erase(each.begin() + ptrdiff_t(row));
  return (column + row) % 2 == 0 ? determinant(a) : -determinant(a);
}

std::string matrixInGlsl(Scalar type, uint32_t first, uint32_t columns, uint32_t rows) {
  std::string text = fmt::format("f{}mat{}x{}(", type.width, columns, rows);
  for (uint32_t i = 0; i < columns * rows; ++i) text += fmt::format("{}element({})", i > 0 ? ", " : "", first + i);
  return text + ")";
}

constexpr const char* kDeclarations = R"(
  #define element(index) T(int(bitfieldExtract(inputs[id], index, 2)) - 1)
  #define PUT_COLUMNS(M, matrix) { M m = matrix; for (int c = 0; c < m.length(); ++c) put(m[c]); }
)";

void putColumns(Lane& lane, Scalar type, const Matrix& a) {
  for (const auto& column : a) {
    for (const double value : column) lane.put(type, value);
  }
}

TEST(Matrices, MultiplyAndTransposeInEveryShape) {
  for (const Scalar type : kFloatTypes) {
    // Floats take all nine shapes, and the other types some.
    const uint32_t step = type.width == 32 ? 1 : type.width == 16 ? 2 : 5;
    std::string glsl = defineType(type) + kDeclarations + "void main() {";
    for (uint32_t shape = 0; shape < 9; shape += step) {
      glsl += fmt::format(R"({{
        {0}{1}x{2} a = {3};
        {0}{2}x{1} b = {4};
        PUT_COLUMNS({0}{2}x{2}, a * b) PUT_COLUMNS({0}{2}x{1}, transpose(a)) PUT_COLUMNS({0}{1}x{2}, a * b[0][1])
        PUT_COLUMNS({0}{1}x{2}, outerProduct(a[1], b[0]))
        put(a * b[1]), put(a[0] * a), put(a[id % {1}][id / 4 % {2}]);
      }})",
                          fmt::format("f{}mat", type.width), shape / 3 + 2, shape % 3 + 2,
                          matrixInGlsl(type, 0, shape / 3 + 2, shape % 3 + 2),
                          matrixInGlsl(type, 13, shape % 3 + 2, shape / 3 + 2));
    }
    Shader(glsl + "}").groups(1).expect([=](Lane& lane) {
      for (uint32_t shape = 0; shape < 9; shape += step) {
        const Matrix a = matrix(lane.id, 0, shape / 3 + 2, shape % 3 + 2);
        const Matrix b = matrix(lane.id, 13, shape % 3 + 2, shape / 3 + 2);
        Matrix scale(a.size(), std::vector<double>(a.size()));
        for (size_t i = 0; i < a.size(); ++i) scale[i][i] = b[0][1];
        for (const Matrix& result : {a * b, transpose(a), a * scale, Matrix{a[1]} * transpose({b[0]}), a * Matrix{b[1]},
                                     transpose({a[0]}) * a, Matrix{{a[lane.id % a.size()][lane.id / 4 % b.size()]}}}) {
          putColumns(lane, type, result);
        }
      }
    });
  }
}

TEST(Matrices, HaveDeterminantsAndInverses) {
  for (const Scalar type : kFloatTypes) {
    std::string glsl = defineType(type) + kDeclarations + "void main() {";
    for (uint32_t size = 2; size <= 4; ++size) {
      glsl += fmt::format("put(determinant({0})); PUT_COLUMNS(f{1}mat{2}, inverse({0}))",
                          matrixInGlsl(type, 3, size, size), type.width, size);
    }
    const Real error = type.width == 16 ? 0x1p-8 : type.width == 32 ? 0x1p-21 : 0x1p-50;
    Shader(glsl + "}").groups(1).expect([=](Lane& lane) {
      for (uint32_t size = 2; size <= 4; ++size) {
        const Matrix a = matrix(lane.id, 3, size, size);
        const double whole = determinant(a);
        lane.put(type, whole);
        for (uint32_t i = 0; i < size * size; ++i) {
          const Real value = Real(cofactor(a, i % size, i / size)) / whole;
          const Real slack = std::abs(value) * error;
          lane.put(whole == 0 ? Expected::anything() : Expected::between(type, value - slack, value + slack));
        }
      }
    });
  }
}

}  // namespace
}  // namespace wavecc::shaders

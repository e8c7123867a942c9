// Cooperative matrices of 16 by 16 elements. A value is the list of this lane's elements, so all but the instructions
// here treat it much as a vector.
//
// A lane's elements lie on one line: a row of A, or a column of B or of an accumulator. That is line `lane % 16`, and
// the lanes that share it divide it as the chip's instructions want:
//
//   Repeated   Each holds all of a factor's line. They take an accumulator's elements in turn.
//   Spread     Each holds a run of the line. In wave64, lanes 16 to 31 hold the third run and 32 to 47 the second.
//
// A spread factor could be in any order along its lines, if A and B agree. So it takes the accumulator's.
#include "ir/matrix.h"
#include "spirv/instructions/families.h"
#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/access.h"

namespace wavecc::spirv {
namespace {

using ir::Op;
using ir::Space;

constexpr uint32_t kSide = 16;
// Vulkan requires it of the pointer and of the stride.
constexpr uint32_t kLineAlignment = 16;

enum class MemoryLayout : uint8_t { RowMajor, ColumnMajor };
enum class ProductOperand : uint8_t { SignedA, SignedB, SignedC, SignedResult, Saturating };

const Type& requireMatrix(const Instruction& in, const Type& type, std::optional<MatrixUse> use = std::nullopt) {
  if (type.kind != Type::Kind::CooperativeMatrix) in.invalid("the type %{} must be a cooperative matrix", type.id);
  if (use.value_or(type.use) != type.use) in.invalid("the type %{} has the wrong use", type.id);
  return type;  // NOLINT(bugprone-return-const-ref-from-parameter): the module owns every type.
}

// Where a lane's elements lie along its line.
struct Share {
  Value first;
  uint32_t step;
  uint32_t runLength;  // `first` is a multiple of it.
};

Share shareOf(Context& context, const Type& matrix, Value lane) {
  ir::Builder& builder = context.builder;
  if (matrix.length == kSide) return {builder.word(0), 1, kSide};
  const Value group = builder.emit(Op::UShr, lane, builder.word(4));
  if (context.matrixLayout == MatrixLayout::Repeated) return {group, kSide / matrix.length, 1};

  // A nibble for each 16 lanes.
  constexpr uint32_t kFirstOfGroup = 0xc480;
  const Value first = context.shader.waveSize == 32
                          ? builder.emit(Op::Mul, group, builder.word(matrix.length))
                          : builder.emit(Op::UBitField, builder.word(kFirstOfGroup),
                                         builder.emit(Op::Shl, group, builder.word(2)), builder.word(4));
  return {first, 1, matrix.length};
}

// The elements of a matrix in memory, as a load or a store gives them.
class StoredMatrix {
 public:
  StoredMatrix(Context& context, const Instruction& in, const Type& matrix, uint32_t pointerWord, uint32_t layoutWord)
      : builder_(context.builder), start_(context.pointer(in, pointerWord)), unit_(start_.pointee->packedBytes) {
    if (start_.kind != Pointer::Kind::Memory ||
        (start_.space != Space::Buffer && start_.space != Space::Global && start_.space != Space::Shared))
      in.invalid("its pointer must be to a buffer or to shared memory");
    if (start_.pointee->category != Category::Integer && start_.pointee->category != Category::Float)
      in.invalid("its pointer must be to a number or to a vector of them");
    const uint64_t layout = context.integerConstant(in, layoutWord);
    if (layout > uint64_t(MemoryLayout::ColumnMajor)) in.unsupported("the matrix layout {} is not supported", layout);
    linesAreContiguous_ = (MemoryLayout(layout) == MemoryLayout::RowMajor) == (matrix.use == MatrixUse::A);
    stride_ = context.index(in, layoutWord + 1);
    uint32_t word = layoutWord + 2;
    options_ = readMemoryOperands(in, word);

    const Value lane = builder_.emit({.op = Op::LaneId, .type = ir::Type::B32});
    const Value line = builder_.emit(Op::And, lane, builder_.word(kSide - 1));
    share_ = shareOf(context, matrix, lane);
    start_.pointee = matrix.element;
    start_.alignment = 1;
    addStrides(start_, linesAreContiguous_ ? line : share_.first);
    addOffset(start_, linesAreContiguous_ ? share_.first : line, elementBytes());
  }

  Pointer pointerTo(uint32_t element) const {
    Pointer pointer = start_;
    if (linesAreContiguous_) {
      pointer.immediate += element * share_.step * elementBytes();
    } else {
      addStrides(pointer, builder_.word(element * share_.step));
    }
    return pointer;
  }

  AccessOptions optionsFor(uint32_t element) const {
    AccessOptions options = options_;
    const uint32_t distances = linesAreContiguous_ ? share_.runLength | element : 1;
    options.alignment = 1U << std::countr_zero(distances * elementBytes() | kLineAlignment);
    return options;
  }

 private:
  uint32_t elementBytes() const { return start_.pointee->packedBytes; }

  void addOffset(Pointer& pointer, Value count, uint32_t bytes) const {
    const Value product = builder_.emit(Op::Mul, count, builder_.word(bytes));
    pointer.offset = pointer.offset ? builder_.emit(Op::Add, pointer.offset, product) : product;
  }

  void addStrides(Pointer& pointer, Value count) const {
    if (pointer.space != Space::Global) return addOffset(pointer, builder_.emit(Op::Mul, count, stride_), unit_);
    // Lines may lie further apart than a B32 offset reaches.
    const Value units = builder_.emit(Op::Mul, count, builder_.word(unit_));
    const Value bytes =
        builder_.emit(Op::Mul, resize(builder_, units, ir::Type::B64), resize(builder_, stride_, ir::Type::B64));
    pointer.base = builder_.emit(Op::Add, pointer.base, bytes);
  }

  ir::Builder& builder_;
  Pointer start_;
  uint32_t unit_;  // Of the stride, in bytes.
  Value stride_;
  Share share_{};
  AccessOptions options_;
  bool linesAreContiguous_ = false;
};

void readLoad(Context& context, const Instruction& in) {
  const Type& type = requireMatrix(in, context.resultType(in));
  const StoredMatrix stored(context, in, type, 3, 4);
  context.define(in, type, [&](uint32_t i) { return load(context, in, stored.pointerTo(i), stored.optionsFor(i))[0]; });
}

void readStore(Context& context, const Instruction& in) {
  const Object matrix = context.object(in, 2);
  const StoredMatrix stored(context, in, requireMatrix(in, *matrix.type), 1, 3);
  for (uint32_t i = 0; i < matrix.size(); ++i)
    store(context, in, stored.pointerTo(i), {matrix.type->element, matrix.values + i}, stored.optionsFor(i));
}

std::string nameOfElements(const Type& matrix) {
  return fmt::format("{}-bit {}s", matrix.width(), matrix.element->category == Category::Float ? "float" : "integer");
}

ir::MatrixProduct productOf(const Instruction& in, const Type& a, const Type& b, const Type& c, const Type& result,
                            EnumSet<ProductOperand> operands) {
  const auto are = [&](Category category, unsigned factorWidth, unsigned sumWidth) {
    return a.element->isNumbers(category, 1, factorWidth) && b.element->isNumbers(category, 1, factorWidth) &&
           c.element->isNumbers(category, 1, sumWidth) && result.element->isNumbers(category, 1, sumWidth);
  };
  if (are(Category::Integer, 8, 32)) return ir::productOfBytes(operands.bits() & 0b11);
  if (!are(Category::Float, 16, 32) && !are(Category::Float, 16, 16))
    in.unsupported("a product of {} and {}, added to {} to give {}, is not supported", nameOfElements(a),
                   nameOfElements(b), nameOfElements(c), nameOfElements(result));
  if (!operands.empty()) in.invalid("floats are neither signed nor saturating");
  return result.width() == 32 ? ir::MatrixProduct::HalvesToFloats : ir::MatrixProduct::HalvesToHalves;
}

void readMultiplyAdd(Context& context, const Instruction& in) {
  using enum ProductOperand;
  const Type& type = requireMatrix(in, context.resultType(in), MatrixUse::Accumulator);
  const Object a = context.object(in, 3);
  const Object b = context.object(in, 4);
  const Object c = context.object(in, 5);
  const auto operands = EnumSet<ProductOperand>::fromBits(in.size() > 6 ? in[6] : 0);
  const ir::MatrixProduct product =
      productOf(in, requireMatrix(in, *a.type, MatrixUse::A), requireMatrix(in, *b.type, MatrixUse::B),
                requireMatrix(in, *c.type, MatrixUse::Accumulator), type, operands);

  // The hardware saturates only signed sums.
  const bool addsApart = operands == Saturating;
  const bool saturates = operands.has(Saturating) && !addsApart;
  if (saturates && !(operands.has(SignedC) && operands.has(SignedResult)))
    in.unsupported("a saturating sum must be signed, unless all four matrices are unsigned");

  ir::Builder& builder = context.builder;
  const ir::Type slot = context.matrixLayout == MatrixLayout::Repeated ? ir::Type::B32 : type.scalar;
  std::array<Value, kSide> addends;
  for (uint32_t i = 0; i < c.size(); ++i)
    addends[i] = addsApart ? builder.word(0) : builder.convert(Op::AnyExtend, slot, c[i]);
  const Value addend = builder.collect(std::span(addends).first(c.size()));
  const Value sums = builder.emit({.op = Op::MatrixProduct,
                                   .type = builder.typeOf(addend),
                                   .flags = saturates ? ir::Flag::Saturate : ir::Flags(),
                                   .operands = {builder.collect(a.scalars()), builder.collect(b.scalars()), addend},
                                   .immediate = uint32_t(product)});
  context.define(in, type, [&](uint32_t i) {
    const Value sum = builder.extract(type.scalar, sums, i * ir::bytesOf(slot));
    return addsApart ? builder.emit(Op::UAddSat, sum, c[i]) : sum;
  });
}

void readLength(Context& context, const Instruction& in) {
  const Type& matrix = requireMatrix(in, context.types.named(in, in[3]));
  context.defineScalar(in, context.resultType(in, Category::Integer, 1, 32), context.builder.word(matrix.length));
}

void readScale(Context& context, const Instruction& in) {
  const Type& type = context.resultType(in);
  const Object matrix = context.object(in, 3, type);
  const Value factor = context.object(in, 4, *type.element)[0];
  const FloatMath math(context, in);
  context.define(in, type, [&](uint32_t i) {
    return type.element->category == Category::Float ? math.multiply(matrix[i], factor)
                                                     : context.builder.emit(Op::Mul, matrix[i], factor);
  });
}

}  // namespace

void readCooperativeMatrixType(Context& context, Types& types, const Instruction& in) {
  if (context.matrixLayout == MatrixLayout::None) in.unsupported("the chip has no cooperative matrices");
  if (context.shader.stage != ir::Stage::Compute) in.unsupported("only a compute shader can have cooperative matrices");
  if (const auto scope = spv::Scope(context.integerConstant(in, 3)); scope != spv::Scope::Subgroup)
    in.unsupported("the scope {} is not supported, only Subgroup", nameOf(scope));
  const uint64_t rows = context.integerConstant(in, 4);
  const uint64_t columns = context.integerConstant(in, 5);
  if (rows != kSide || columns != kSide)
    in.unsupported("a matrix of {} by {} is not supported, only {} by {}", rows, columns, kSide, kSide);
  const uint64_t use = context.integerConstant(in, 6);
  if (use > uint64_t(MatrixUse::Accumulator)) in.invalid("there is no use {}", use);

  const bool isRepeated = context.matrixLayout == MatrixLayout::Repeated && MatrixUse(use) != MatrixUse::Accumulator;
  types.declareCooperativeMatrix(in, MatrixUse(use), isRepeated ? kSide : kSide * kSide / context.shader.waveSize);
}

void readCooperativeMatrix(Context& context, const Instruction& in) {
  if (in.opcode() == kOpCooperativeMatrixLoad) return readLoad(context, in);
  if (in.opcode() == kOpCooperativeMatrixStore) return readStore(context, in);
  if (in.opcode() == kOpCooperativeMatrixMulAdd) return readMultiplyAdd(context, in);
  if (in.opcode() == kOpCooperativeMatrixLength) return readLength(context, in);
  readScale(context, in);
}

}  // namespace wavecc::spirv

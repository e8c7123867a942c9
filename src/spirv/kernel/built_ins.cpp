// A workgroup always has the size that its launch gave, and a launch has fewer than 2^32 lanes along each axis.
#include "spirv/kernel/built_ins.h"

#include "spirv/instructions/scalar_math.h"
#include "spirv/memory/built_ins.h"

namespace wavecc::spirv {
namespace {

using enum spv::BuiltIn;
using ir::Op;
using ir::SystemValue;

constexpr uint32_t kAxisCount = 3;

class Launch {
 public:
  explicit Launch(Context& context)
      : builder_(context.builder), shader_(context.shader), sizeType_(context.types.addressType()) {}

  Value along(SystemValue x, uint32_t axis) { return builder_.systemValue(SystemValue(uint32_t(x) + axis)); }
  Value size(uint32_t axis) {
    return shader_.launchLimit ? along(SystemValue::WorkgroupSizeX, axis) : builder_.word(shader_.workgroupSize[axis]);
  }
  Value localId(uint32_t axis) {
    return shader_.workgroupSize[axis] == 1 ? builder_.word(0) : along(SystemValue::LocalIdX, axis);
  }
  Value globalSize(uint32_t axis) { return multiply(along(SystemValue::WorkgroupCountX, axis), size(axis)); }
  Value idInGrid(uint32_t axis) {
    const Value group = along(SystemValue::WorkgroupIdX, axis);
    const Value first = multiply(group, size(axis));
    return add(first, localId(axis));
  }
  Value globalId(uint32_t axis) {
    // The local id comes last, so that the rest is the scalar unit's work.
    const Value group = along(SystemValue::WorkgroupIdX, axis);
    const Value first = widen(multiply(group, size(axis)));
    const Value shared = add(first, widen(along(SystemValue::GlobalOffsetX, axis)));
    return add(shared, widen(localId(axis)));
  }

  // Counts along x first.
  Value linearId(Value (Launch::*id)(uint32_t), Value (Launch::*extent)(uint32_t), ir::Type type) {
    Value sum = resize(builder_, (this->*id)(kAxisCount - 1), type);
    for (uint32_t axis = kAxisCount - 1; axis-- > 0;) {
      sum = multiply(sum, resize(builder_, (this->*extent)(axis), type));
      sum = add(sum, resize(builder_, (this->*id)(axis), type));
    }
    return sum;
  }
  Value localIndex() { return linearId(&Launch::localId, &Launch::size, ir::Type::B32); }
  Value globalIndex() { return linearId(&Launch::idInGrid, &Launch::globalSize, sizeType_); }

  Value lanes() {
    Value product = size(0);
    for (uint32_t axis = 1; axis < kAxisCount; ++axis) product = multiply(product, size(axis));
    return product;
  }
  Value waveSize() { return builder_.word(shader_.waveSize); }
  Value waveCount() { return inWaves(add(lanes(), builder_.word(shader_.waveSize - 1))); }
  Value waveId() { return builder_.emit(Op::ReadFirstLane, inWaves(localIndex())); }
  Value lanesInWave() {
    const Value before = multiply(waveId(), waveSize());
    return builder_.emit(Op::UMin, builder_.emit(Op::Sub, lanes(), before), waveSize());
  }

 private:
  Value add(Value a, Value b) { return builder_.emit(Op::Add, a, b); }
  Value multiply(Value a, Value b) { return builder_.emit(Op::Mul, a, b); }
  Value widen(Value value) { return resize(builder_, value, sizeType_); }
  Value inWaves(Value count) {
    return builder_.emit(Op::UShr, count, builder_.word(uint32_t(std::countr_zero(shader_.waveSize))));
  }

  ir::Builder& builder_;
  const ir::Shader& shader_;
  ir::Type sizeType_;
};

}  // namespace

Value readKernelBuiltIn(Context& context, const Instruction& user, spv::BuiltIn builtIn, uint32_t axis) {
  ir::Builder& builder = context.builder;
  Launch launch(context);
  const bool isAxis = axis < kAxisCount;
  switch (builtIn) {
    case WorkgroupSize:
    case EnqueuedWorkgroupSize: return isAxis ? launch.size(axis) : builder.word(1);
    case NumWorkgroups: return isAxis ? launch.along(SystemValue::WorkgroupCountX, axis) : builder.word(1);
    case GlobalSize: return isAxis ? launch.globalSize(axis) : builder.word(1);
    case WorkgroupId: return isAxis ? launch.along(SystemValue::WorkgroupIdX, axis) : builder.word(0);
    case LocalInvocationId: return isAxis ? launch.localId(axis) : builder.word(0);
    case GlobalInvocationId: return isAxis ? launch.globalId(axis) : builder.word(0);
    case GlobalOffset: return isAxis ? launch.along(SystemValue::GlobalOffsetX, axis) : builder.word(0);
    case WorkDim: return builder.systemValue(SystemValue::WorkDimensions);
    case LocalInvocationIndex: return launch.localIndex();
    case GlobalLinearId: return launch.globalIndex();
    case SubgroupMaxSize: return launch.waveSize();
    case SubgroupSize: return launch.lanesInWave();
    case NumSubgroups:
    case NumEnqueuedSubgroups: return launch.waveCount();
    case SubgroupId: return launch.waveId();
    default: return readBuiltIn(context, user, builtIn, axis);
  }
}

}  // namespace wavecc::spirv

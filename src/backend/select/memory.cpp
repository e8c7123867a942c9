// Loads, stores, atomics and barriers.
#include <algorithm>

#include "backend/select/selection.h"
#include "isa/legality.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Flag;
using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;

namespace {

// One operation in each of the spaces Buffer, Global, Shared and Scratch.
using BySpace = std::array<isa::Opcode, 4>;

// clang-format off
#define EVERYWHERE(name) {buffer_##name, global_##name, ds_##name, scratch_##name}
// From B8 to B128.
constexpr BySpace kLoads[] = {EVERYWHERE(load_u8),  EVERYWHERE(load_u16), EVERYWHERE(load_b32),
                              EVERYWHERE(load_b64), EVERYWHERE(load_b96), EVERYWHERE(load_b128)};
constexpr BySpace kStores[] = {EVERYWHERE(store_b8),  EVERYWHERE(store_b16), EVERYWHERE(store_b32),
                               EVERYWHERE(store_b64), EVERYWHERE(store_b96), EVERYWHERE(store_b128)};
constexpr BySpace kHighHalfStores[] = {
    {buffer_store_d16_hi_b8,  global_store_d16_hi_b8,  ds_store_b8_d16_hi,  scratch_store_d16_hi_b8},
    {buffer_store_d16_hi_b16, global_store_d16_hi_b16, ds_store_b16_d16_hi, scratch_store_d16_hi_b16},
};
#undef EVERYWHERE

struct AtomicForms {
  isa::Opcode buffer, global, shared, sharedReturning;
};

#define FORMS(name, type) {buffer_atomic_##name##_##type, global_atomic_##name##_##type, ds_##name##_##type, ds_##name##_rtn_##type}
#define ATOMIC(name, kind) {FORMS(name, kind##32), FORMS(name, kind##64)}
// In the order of ops.def, for 32 and 64 bits.
constexpr AtomicForms kAtomics[][2] = {
    {{buffer_atomic_swap_b32, global_atomic_swap_b32, ds_storexchg_rtn_b32, ds_storexchg_rtn_b32},
     {buffer_atomic_swap_b64, global_atomic_swap_b64, ds_storexchg_rtn_b64, ds_storexchg_rtn_b64}},
    {{buffer_atomic_cmpswap_b32, global_atomic_cmpswap_b32, ds_cmpstore_b32, ds_cmpstore_rtn_b32},
     {buffer_atomic_cmpswap_b64, global_atomic_cmpswap_b64, ds_cmpstore_b64, ds_cmpstore_rtn_b64}},
    ATOMIC(add, u), ATOMIC(and, b), ATOMIC(or, b),  ATOMIC(xor, b),
    ATOMIC(min, u), ATOMIC(max, u), ATOMIC(min, i), ATOMIC(max, i),
    {FORMS(add, f32), {Count, Count, Count, Count}}, ATOMIC(min, f), ATOMIC(max, f),
};
#undef ATOMIC
#undef FORMS

// For 1, 2, 4, 8 and 16 dwords.
constexpr isa::Opcode kScalarLoads[] = {s_load_b32, s_load_b64, s_load_b128, s_load_b256, s_load_b512};
constexpr isa::Opcode kScalarBufferLoads[] = {s_buffer_load_b32,  s_buffer_load_b64, s_buffer_load_b128,
                                              s_buffer_load_b256, s_buffer_load_b512};
// clang-format on
static_assert(std::size(kAtomics) == unsigned(Op::AtomicFMax) - unsigned(Op::AtomicExchange) + 1);

constexpr uint32_t kLargestPairOffset = 255;

// A kernel's scalar loads may be of memory that it goes on to write, and nothing else orders those two.
bool readsBeforeWriting(const Selection& selection) { return selection.ir.shader->stage == ir::Stage::Kernel; }

// An access, or one of the pieces that a wide one is split into.
class Access {
 public:
  Access(Selection& selection, const ir::Instruction& instruction)
      : selection_(selection), instruction_(instruction), chip_(selection.function.chip) {
    if (instruction.space < Space::Buffer || instruction.space > Space::Scratch) failToSelect(instruction);
  }

  Source load();
  void store();
  Source atomic();

 private:
  // The operands and the immediate that reach some byte of the access.
  struct Address {
    Operand base, vector, scalar;
    int32_t immediate = 0;
  };

  isa::Opcode pick(const BySpace& opcodes) const {
    return opcodes[unsigned(instruction_.space) - unsigned(Space::Buffer)];
  }
  bool canLoadScalar() const;
  bool cannotWrap(uint32_t immediate) const;
  unsigned alignmentAt(unsigned byte) const { return 1U << std::countr_zero(instruction_.alignment() | byte); }
  unsigned pieceSize(unsigned dword, unsigned total) const;
  bool needsPair(unsigned dword, unsigned size) const;

  Operand descriptor() { return selectDescriptor(selection_, instruction_.base()); }
  Address address(isa::Opcode opcode, unsigned byte);
  Address scalarAddress(isa::OffsetRange range, uint32_t immediate);
  Address bufferAddress(isa::OffsetRange range, uint32_t immediate);
  Address globalAddress(isa::OffsetRange range, int32_t immediate);
  Address plainAddress(uint32_t largestImmediate, uint32_t immediate);
  Address pairAddress(unsigned byte, unsigned elementBytes);

  Operand loadPiece(unsigned dword, unsigned size);
  void storePiece(Source data, unsigned dword);
  Instruction& emit(isa::Opcode opcode, const Address& where, Operand result, Operand data = {}, Operand second = {});

  Selection& selection_;
  const ir::Instruction& instruction_;
  const target::Chip& chip_;
};

// The scalar cache does not see vector stores.
bool Access::canLoadScalar() const {
  return instruction_.op == Op::Load && instruction_.flags.has(Flag::ReadOnly) && instruction_.space <= Space::Global &&
         instruction_.type >= Type::B32 && instruction_.alignment() >= 4 && selection_.hasScalarOperands(instruction_);
}

// The hardware adds a scalar offset, and anything in scratch, without wrapping at 32 bits.
bool Access::cannotWrap(uint32_t immediate) const {
  return instruction_.flags.has(Flag::NoWrap) ||
         selection_.ir.bounds[instruction_.offset()].largest <= UINT32_MAX - immediate;
}

Access::Address Access::scalarAddress(isa::OffsetRange range, uint32_t immediate) {
  Source base = selection_.use(instruction_.base());
  const Source offset = selection_.use(instruction_.offset());
  // The low bits of each part are dropped before the parts are added.
  const bool isAligned = immediate % 4 == 0;
  if (instruction_.space == Space::Global) {
    const int64_t distance = int32_t(immediate) + int64_t(offset.isConstant() ? offset.bits() : 0);
    const bool fits = distance >= 0 && range.contains(distance) && distance % 4 == 0;
    if (!fits) base = add64(selection_, base, Source::constant(uint64_t(distance), 2));
    if (!offset.isConstant() && selection_.ir.bounds[instruction_.offset()].possibleOnes % 4) {
      base = add64(selection_, base, selection_.copy(Bank::Scalar, std::array{offset, constant(0)}));
      return {selection_.inSgprs(base), {}, {}, fits ? int32_t(distance) : 0};
    }
    return {selection_.inSgprs(base),
            {},
            offset.isConstant() ? Operand() : selection_.inSgprs(offset),
            fits ? int32_t(distance) : 0};
  }
  if (offset.isConstant()) {
    const uint32_t total = uint32_t(offset.bits()) + immediate;
    if (range.contains(total)) return {descriptor(), {}, {}, int32_t(total)};
    return {descriptor(), {}, selection_.inSgprs(constant(total))};
  }
  if (range.contains(immediate) && isAligned && cannotWrap(immediate))
    return {descriptor(), {}, selection_.inSgprs(offset), int32_t(immediate)};
  return {descriptor(), {}, selection_.offsetBy(selection_.inSgprs(offset), immediate)};
}

Access::Address Access::bufferAddress(isa::OffsetRange range, uint32_t immediate) {
  Source offset = selection_.use(instruction_.offset());
  const bool isConstant = offset.isConstant();
  if (isConstant) immediate += uint32_t(offset.bits());
  uint32_t near = immediate & uint32_t(range.highest);
  const uint32_t far = immediate - near;
  const Operand zero = selection_.inSgprsOrInline(constant(0));

  if (isConstant) return {descriptor(), {}, selection_.inSgprsOrInline(constant(far)), int32_t(near)};
  if (!selection_.isVgpr(offset)) {
    if (!cannotWrap(immediate)) near = 0;
    return {descriptor(), {}, selection_.offsetBy(selection_.inSgprs(offset), immediate - near), int32_t(near)};
  }
  if (far && cannotWrap(immediate))
    return {descriptor(), offset.operand, selection_.inSgprs(constant(far)), int32_t(near)};
  return {descriptor(), selection_.offsetBy(offset.operand, far), zero, int32_t(near)};
}

Access::Address Access::globalAddress(isa::OffsetRange range, int32_t immediate) {
  Source base = selection_.use(instruction_.base());
  Source offset = selection_.use(instruction_.offset());
  int64_t distance = immediate;
  if (offset.isConstant()) {
    distance += int64_t(offset.bits());
    offset = constant(0);
  }
  if (!range.contains(distance)) {
    const int64_t near = distance & range.highest;
    base = add64(selection_, base, Source::constant(uint64_t(distance - near), 2));
    distance = near;
  }
  if (!selection_.isVgpr(base)) {
    if (offset.isConstant() && selection_.loopZero) offset = selection_.loopZero;
    return {selection_.inSgprs(base), selection_.inVgprs(offset), {}, int32_t(distance)};
  }
  if (!offset.isConstant()) {
    const Operand low = selection_.vector(v_add_co_u32, {base.slice(0), offset});
    const Operand carry = selection_.lastCarry();
    const Operand high = selection_.vector(v_add_co_ci_u32, {constant(0), base.slice(1), carry});
    base = selection_.copy(Bank::Vector, std::array<Source, 2>{low, high});
  }
  return {{}, base.operand, {}, int32_t(distance)};
}

// For Shared and Scratch. `largestImmediate` is one less than a power of two.
Access::Address Access::plainAddress(uint32_t largestImmediate, uint32_t immediate) {
  const Source offset = selection_.use(instruction_.offset());
  const bool isScratch = instruction_.space == Space::Scratch;
  if (offset.isConstant()) immediate += uint32_t(offset.bits());
  const bool mayFold = !isScratch || offset.isConstant() || cannotWrap(immediate);
  const uint32_t near = mayFold ? immediate & largestImmediate : 0;
  const uint32_t far = immediate - near;

  const Operand inRegister = offset.operand.isVirtual() ? offset.operand : Operand();
  const Source sum = inRegister ? selection_.offsetBy(inRegister, far) : constant(far);
  if (!isScratch || selection_.isVgpr(sum)) return {{}, selection_.inVgprs(sum), {}, int32_t(near)};
  return {inRegister || far ? selection_.inSgprs(sum) : Operand(), {}, {}, int32_t(near)};
}

// Two neighbouring elements for a two-address instruction, whose offsets count elements.
Access::Address Access::pairAddress(unsigned byte, unsigned elementBytes) {
  const uint32_t immediate = instruction_.immediate + byte;
  const uint32_t total = immediate + uint32_t(selection_.ir.constantOf(instruction_.offset()).value_or(0));
  const bool isLast = total / elementBytes % (kLargestPairOffset + 1) == kLargestPairOffset;
  Address where =
      plainAddress(total % elementBytes || isLast ? 0 : (kLargestPairOffset + 1) * elementBytes - 1, immediate);
  const int32_t first = where.immediate / int32_t(elementBytes);
  where.immediate = first | (first + 1) << 8;
  return where;
}

Access::Address Access::address(isa::Opcode opcode, unsigned byte) {
  const isa::OffsetRange range = isa::offsetRange(chip_, opcode);
  const uint32_t immediate = instruction_.immediate + byte;
  switch (isa::info(opcode).encoding) {
    case isa::Encoding::Smem: return scalarAddress(range, immediate);
    case isa::Encoding::Mubuf: return bufferAddress(range, immediate);
    case isa::Encoding::Global: return globalAddress(range, int32_t(immediate));
    default: return plainAddress(uint32_t(range.highest), immediate);
  }
}

Instruction& Access::emit(isa::Opcode opcode, const Address& where, Operand result, Operand data, Operand second) {
  const isa::Encoding encoding = isa::info(opcode).encoding;
  std::array<Operand, 4> sources = {where.base, where.vector, where.scalar, data};
  if (encoding == isa::Encoding::Smem) sources = {where.base, where.scalar};
  if (encoding == isa::Encoding::Ds) sources = {where.vector, data, second};
  Instruction& access = selection_.append(Kind::Machine, std::span(&result, result ? 1 : 0),
                                          std::span(sources.data(), isa::info(opcode).sourceCount));
  access.opcode = opcode;
  access.modifiers.immediate = where.immediate;
  access.modifiers.offsetEnable = encoding == isa::Encoding::Mubuf && where.vector;

  const Space space = instruction_.space;
  describeAccess(chip_, access, instruction_.flags,
                 space == Space::Shared    ? Memory::Shared
                 : space == Space::Scratch ? Memory::Scratch
                                           : Memory::Device);
  return access;
}

// The most dwords that one instruction can move, from `dword` on.
unsigned Access::pieceSize(unsigned dword, unsigned total) const {
  const unsigned rest = total - dword;
  if (canLoadScalar()) return std::bit_floor(rest);
  if (instruction_.space != Space::Shared) return std::min(rest, 4U);
  const unsigned alignment = alignmentAt(4 * dword);
  if (rest >= 4 && alignment >= 8) return 4;
  return rest == 3 && alignment >= 16 ? 3 : std::min(rest, 2U);
}

bool Access::needsPair(unsigned dword, unsigned size) const {
  return instruction_.space == Space::Shared && size % 2 == 0 && alignmentAt(4 * dword) < 4 * size;
}

Operand Access::loadPiece(unsigned dword, unsigned size) {
  const bool isScalar = canLoadScalar();
  isa::Opcode opcode = Count;
  Address where;
  if (needsPair(dword, size)) {
    opcode = size == 2 ? ds_load_2addr_b32 : ds_load_2addr_b64;
    where = pairAddress(4 * dword, 2 * size);
  } else {
    const Type type = std::min(instruction_.type, ir::typeOfBits(32 * size));
    opcode = isScalar
                 ? (instruction_.space == Space::Buffer ? kScalarBufferLoads : kScalarLoads)[std::countr_zero(size)]
                 : pick(kLoads[unsigned(type) - unsigned(Type::B8)]);
    where = address(opcode, 4 * dword);
  }
  const Operand result = isScalar ? selection_.newSgprs(size) : selection_.newVgprs(size);
  emit(opcode, where, result);
  return result;
}

Source Access::load() {
  const unsigned total = ir::dwordsOf(instruction_.type);
  std::array<Source, 8> pieces;
  size_t count = 0;
  for (unsigned dword = 0; dword < total; dword += pieces[count++].size())
    pieces[count] = loadPiece(dword, pieceSize(dword, total));
  if (count == 1) return pieces[0];
  return selection_.copy(selection_.function.bankOf(pieces[0].operand), std::span(pieces.data(), count));
}

void Access::storePiece(Source data, unsigned dword) {
  const unsigned size = data.size();
  if (needsPair(dword, size)) {
    const Address where = pairAddress(4 * dword, 2 * size);
    const Operand first = selection_.inVgprs(data.slice(0, size / 2));
    emit(size == 2 ? ds_store_2addr_b32 : ds_store_2addr_b64, where, {}, first,
         selection_.inVgprs(data.slice(size / 2, size / 2)));
    return;
  }
  const Type type = std::min(selection_[instruction_.data()].type, ir::typeOfBits(32 * size));
  isa::Opcode opcode = pick(kStores[unsigned(type) - unsigned(Type::B8)]);
  if (const Selection::Field field = selection_.fieldOf(instruction_.data()); type < Type::B32 && field.byte == 2) {
    opcode = pick(kHighHalfStores[unsigned(type) - unsigned(Type::B8)]);
    data = field.dword;
  }
  const Address where = address(opcode, 4 * dword);
  emit(opcode, where, {}, selection_.inVgprs(data));
}

void Access::store() {
  const Source data = vectorData(selection_, instruction_.data());
  for (unsigned dword = 0, size = 0; dword < data.size(); dword += size) {
    size = pieceSize(dword, data.size());
    storePiece(data.slice(dword, size), dword);
  }
}

Source Access::atomic() {
  const unsigned size = ir::dwordsOf(instruction_.type);
  if (instruction_.space == Space::Scratch || instruction_.type < Type::B32 || size > 2) failToSelect(instruction_);
  const AtomicForms& forms = kAtomics[unsigned(instruction_.op) - unsigned(Op::AtomicExchange)][size - 1];
  if (forms.buffer == Count) failToSelect(instruction_);
  const bool returns = selection_.ir.useCounts[selection_.position()] > 0;
  Operand data = selection_.inVgprs(vectorData(selection_, instruction_.data()));

  if (instruction_.space == Space::Buffer) {
    // The old value replaces the data, so the instruction gets a copy of its own.
    if (returns) data = selection_.copy(Bank::Vector, data);
    emit(forms.buffer, address(forms.buffer, 0), returns ? data.slice(0, size) : Operand(), data);
    return data.slice(0, size);
  }

  isa::Opcode opcode = instruction_.space == Space::Global ? forms.global
                       : returns                           ? forms.sharedReturning
                                                           : forms.shared;
  Operand second;
  if (instruction_.space == Space::Shared && instruction_.op == Op::AtomicCompareExchange) {
    second = data.slice(size, size);
    data = data.slice(0, size);
    if (!isa::hasOpcode(chip_, opcode)) {
      opcode = size == 1 ? ds_cmpst_rtn_b32 : ds_cmpst_rtn_b64;
      std::swap(data, second);
    }
  }
  const bool hasResult =
      instruction_.space == Space::Global ? returns : isa::info(opcode).results[0] != isa::OperandType::None;
  const Address where = address(opcode, 0);
  const Operand result = hasResult ? selection_.newVgprs(size) : Operand();
  emit(opcode, where, result, data, second);
  return result;
}

}  // namespace

Operand selectDescriptor(Selection& selection, Value descriptor) {
  if (selection.divergence.isDivergent(descriptor))
    failUnsupported(selection[selection.position()].origin,
                    "the lanes of a wave may choose different descriptors here");
  return selection.inSgprs(selection.use(descriptor));
}

std::array<Source, 16> dwordsOf(const Selection& selection, Value value) {
  const ir::Instruction* collect = selection.use(value).size() > 1 ? selection.peek(value, Op::Collect) : nullptr;
  std::array<Source, 16> dwords;
  size_t count = 0;
  for (const Value part : collect ? selection.ir.operands(*collect) : std::span<const Value>(&value, 1))
    for (unsigned i = 0; i < selection.use(part).size(); ++i) dwords[count++] = selection.use(part).slice(i);
  return dwords;
}

Source vectorData(Selection& selection, Value value, unsigned count) {
  const Source whole = selection.use(value);
  if (!count) count = whole.size();
  if (!selection.peek(value, Op::Collect) || whole.size() == 1 || (selection.isVgpr(whole) && count == whole.size()))
    return whole.slice(0, count);
  const std::array<Source, 16> dwords = dwordsOf(selection, value);
  return selection.copy(Bank::Vector, std::span(dwords).first(count));
}

void describeAccess(const target::Chip& chip, Instruction& access, ir::Flags flags, Memory memory) {
  const bool isAtomic = access.has(isa::Trait::Atomic);
  if (isa::isVectorMemory(isa::info(access.opcode).encoding)) {
    // Stores write through the near caches anyway. In an atomic, GLC asks for the old value.
    const bool passesCaches = access.has(isa::Trait::Load) && flags.hasAny({Flag::Coherent, Flag::Volatile});
    access.modifiers.glc = passesCaches || (isAtomic && access.resultCount);
    access.modifiers.dlc = passesCaches && chip.has(target::Feature::ShaderArrayCache);
    access.modifiers.slc = flags.has(Flag::NonTemporal);
  }
  access.memory = flags.has(Flag::Volatile) || isAtomic ? Memory::Ordered
                  : flags.has(Flag::ReadOnly)           ? Memory::ReadOnly
                                                        : memory;
}

Source selectAccess(Selection& selection, const ir::Instruction& instruction) {
  Access access(selection, instruction);
  if (instruction.op == Op::Load) return access.load();
  if (ir::isAddressed(instruction.space) && readsBeforeWriting(selection))
    selection.append(Kind::Fence, {}, {}).waitsFor = Queue::Scalar;
  if (instruction.op != Op::Store) return access.atomic();
  access.store();
  return {};
}

// A shader's workgroup runs on one compute unit, whose waves share the first cache. A kernel's may span two.
void selectBarrier(Selection& selection, ir::Barrier barrier) {
  using enum ir::Barrier::Ordering;
  const bool isOneWave = selection.ir.shader->workgroupLanes() <= selection.function.waveSize;
  const ir::Reach beyondWave = isOneWave ? ir::Reach::Device : ir::Reach::Workgroup;
  const bool meets = barrier.execution >= ir::Reach::Workgroup && !isOneWave;
  const bool ordersShared = barrier.ordering.has(SharedMemory) && barrier.memory >= ir::Reach::Workgroup && !isOneWave;
  const bool ordersDevice = barrier.ordering.has(DeviceMemory) && barrier.memory >= beyondWave;

  Queues queues;
  if (ordersShared || meets) queues |= Queue::Lds;
  if (ordersDevice) queues |= {Queue::VectorLoad, Queue::Sample, Queue::VectorStore};
  if (ordersDevice && readsBeforeWriting(selection)) queues |= Queue::Scalar;
  selection.append(Kind::Fence, {}, {}).waitsFor = queues;
  if (meets) selection.append(s_barrier, {}, {});
  if (!ordersDevice || !barrier.ordering.has(Acquire)) return;
  const bool reachesDevice = barrier.memory == ir::Reach::Device;
  if (reachesDevice) selection.append(buffer_gl1_inv, {}, {});
  if (reachesDevice || selection.ir.shader->stage == ir::Stage::Kernel) selection.append(buffer_gl0_inv, {}, {});
}

}  // namespace wavecc::backend

// Loads, stores and atomics.
#include <algorithm>

#include "backend/scratch.h"
#include "backend/select/memory/addresses.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Flag;
using ir::Op;
using ir::Space;
using ir::Type;
using ir::Value;

namespace {

// The kinds of instruction that reach memory. The first four are in the order of their spaces.
enum class Path : uint8_t { Buffer, Global, Shared, Scratch, Flat };
using ByPath = std::array<isa::Opcode, 5>;

// clang-format off
#define EVERYWHERE(name) {buffer_##name, global_##name, ds_##name, scratch_##name, flat_##name}
// From B8 to B128.
constexpr ByPath kLoads[] = {EVERYWHERE(load_u8),  EVERYWHERE(load_u16), EVERYWHERE(load_b32),
                              EVERYWHERE(load_b64), EVERYWHERE(load_b96), EVERYWHERE(load_b128)};
constexpr ByPath kStores[] = {EVERYWHERE(store_b8),  EVERYWHERE(store_b16), EVERYWHERE(store_b32),
                               EVERYWHERE(store_b64), EVERYWHERE(store_b96), EVERYWHERE(store_b128)};
constexpr ByPath kHighHalfStores[] = {
    {buffer_store_d16_hi_b8,  global_store_d16_hi_b8,  ds_store_b8_d16_hi,  scratch_store_d16_hi_b8,  flat_store_d16_hi_b8},
    {buffer_store_d16_hi_b16, global_store_d16_hi_b16, ds_store_b16_d16_hi, scratch_store_d16_hi_b16, flat_store_d16_hi_b16},
};
#undef EVERYWHERE

struct AtomicForms {
  isa::Opcode buffer, global, flat, shared, sharedReturning;
};

#define VECTOR(name) buffer_atomic_##name, global_atomic_##name, flat_atomic_##name
#define FORMS(name, type) {VECTOR(name##_##type), ds_##name##_##type, ds_##name##_rtn_##type}
#define ATOMIC(name, kind) {FORMS(name, kind##32), FORMS(name, kind##64)}
// In the order of ops.def, for 32 and 64 bits.
constexpr AtomicForms kAtomics[][2] = {
    {{VECTOR(swap_b32), ds_storexchg_rtn_b32, ds_storexchg_rtn_b32},
     {VECTOR(swap_b64), ds_storexchg_rtn_b64, ds_storexchg_rtn_b64}},
    {{VECTOR(cmpswap_b32), ds_cmpstore_b32, ds_cmpstore_rtn_b32},
     {VECTOR(cmpswap_b64), ds_cmpstore_b64, ds_cmpstore_rtn_b64}},
    ATOMIC(add, u), ATOMIC(and, b), ATOMIC(or, b),  ATOMIC(xor, b),
    ATOMIC(min, u), ATOMIC(max, u), ATOMIC(min, i), ATOMIC(max, i),
    {FORMS(add, f32), {Count, Count, Count, Count, Count}}, ATOMIC(min, f), ATOMIC(max, f),
};
#undef ATOMIC
#undef FORMS
#undef VECTOR

struct ScalarLoad {
  unsigned dwords;
  isa::Opcode global, buffer;
};

constexpr ScalarLoad kScalarLoads[] = {
    {16, s_load_b512, s_buffer_load_b512}, {8, s_load_b256, s_buffer_load_b256}, {4, s_load_b128, s_buffer_load_b128},
    {3,  s_load_b96,  s_buffer_load_b96},  {2, s_load_b64,  s_buffer_load_b64},  {1, s_load_b32,  s_buffer_load_b32},
};
// clang-format on
static_assert(std::size(kAtomics) == unsigned(Op::AtomicFMax) - unsigned(Op::AtomicExchange) + 1);

// Without global instructions, a buffer can stand in wherever it can be given the address.
Path pathOf(const Selection& selection, const ir::Instruction& access) {
  if (access.space < Space::Buffer || access.space > Space::Scratch) failToSelect(access);
  const target::Chip& chip = selection.function.chip;
  if (access.space != Space::Global || chip.has(target::Feature::SegmentAddressing))
    return Path(unsigned(access.space) - unsigned(Space::Buffer));
  return chip.has(target::Feature::Address64) || !selection.isVgpr(selection.use(access.base())) ? Path::Buffer
                                                                                                 : Path::Flat;
}

// An access, or one of the pieces that a wide one is split into.
class Access {
 public:
  Access(Selection& selection, const ir::Instruction& instruction)
      : selection_(selection),
        instruction_(instruction),
        chip_(selection.function.chip),
        path_(pathOf(selection, instruction)),
        addressing_(selection, instruction) {}

  Source load();
  void store();
  Source atomic();

 private:
  isa::Opcode pick(const ByPath& opcodes) const { return opcodes[unsigned(path_)]; }
  bool canLoadScalar() const;
  unsigned alignmentAt(unsigned byte) const { return 1U << std::countr_zero(instruction_.alignment() | byte); }
  unsigned pieceSize(unsigned dword, unsigned total) const;
  bool needsPair(unsigned dword, unsigned size) const;

  Operand loadPiece(unsigned dword, unsigned size);
  void storePiece(Source data, unsigned dword);
  Instruction& emit(isa::Opcode opcode, const Address& where, Operand result, Operand data = {}, Operand second = {});

  Selection& selection_;
  const ir::Instruction& instruction_;
  const target::Chip& chip_;
  Path path_;
  Addressing addressing_;
};

// The scalar cache does not see vector stores.
bool Access::canLoadScalar() const {
  if (instruction_.space == Space::Buffer && selection_.ir.shader->robustBuffers &&
      chip_.has(target::Erratum::UncheckedScalarOffset))
    return false;
  return instruction_.op == Op::Load && instruction_.flags.has(Flag::ReadOnly) && instruction_.space <= Space::Global &&
         instruction_.type >= Type::B32 && instruction_.alignment() >= 4 && selection_.hasScalarOperands(instruction_);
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
  access.modifiers.offsetEnable = encoding == isa::Encoding::Mubuf && where.vector.size == 1;
  access.modifiers.address64 = encoding == isa::Encoding::Mubuf && where.vector.size == 2;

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
  if (canLoadScalar()) return rest == 3 && isa::hasOpcode(chip_, s_load_b96) ? 3 : std::bit_floor(rest);
  if (path_ == Path::Scratch && hasScratchBuffer(chip_)) return 1;
  const unsigned alignment = path_ == Path::Shared ? alignmentAt(4 * dword) : 16;
  if (rest >= 4 && alignment >= 8) return 4;
  return rest == 3 && alignment >= 16 && chip_.has(target::Feature::Gfx7Opcodes) ? 3 : std::min(rest, 2U);
}

bool Access::needsPair(unsigned dword, unsigned size) const {
  return path_ == Path::Shared && size % 2 == 0 &&
         (alignmentAt(4 * dword) < 4 * size || (size == 4 && !isa::hasOpcode(chip_, ds_load_b128)));
}

Operand Access::loadPiece(unsigned dword, unsigned size) {
  const bool isScalar = canLoadScalar();
  const bool isPair = needsPair(dword, size);
  isa::Opcode opcode = Count;
  if (isPair) {
    opcode = size == 2 ? ds_load_2addr_b32 : ds_load_2addr_b64;
  } else if (isScalar) {
    const ScalarLoad& forms = *std::ranges::find(kScalarLoads, size, &ScalarLoad::dwords);
    opcode = instruction_.space == Space::Buffer ? forms.buffer : forms.global;
  } else {
    opcode = pick(kLoads[unsigned(std::min(instruction_.type, ir::typeOfBits(32 * size))) - unsigned(Type::B8)]);
  }
  const Address where = isPair ? addressing_.ofPair(4 * dword, 2 * size) : addressing_.of(opcode, 4 * dword);
  const Operand result = isScalar ? selection_.newSgprs(size) : selection_.newVgprs(size);
  emit(opcode, where, result);
  return result;
}

Source Access::load() {
  const unsigned total = ir::dwordsOf(instruction_.type);
  std::array<Source, 16> pieces;
  size_t count = 0;
  for (unsigned dword = 0; dword < total; dword += pieces[count++].size())
    pieces[count] = loadPiece(dword, pieceSize(dword, total));
  if (count == 1) return pieces[0];
  return selection_.copy(selection_.function.bankOf(pieces[0].operand), std::span(pieces.data(), count));
}

void Access::storePiece(Source data, unsigned dword) {
  const unsigned size = data.size();
  if (needsPair(dword, size)) {
    const Address where = addressing_.ofPair(4 * dword, 2 * size);
    const Operand first = selection_.inVgprs(data.slice(0, size / 2));
    emit(size == 2 ? ds_store_2addr_b32 : ds_store_2addr_b64, where, {}, first,
         selection_.inVgprs(data.slice(size / 2, size / 2)));
    return;
  }
  const Type type = std::min(selection_[instruction_.data()].type, ir::typeOfBits(32 * size));
  isa::Opcode opcode = pick(kStores[unsigned(type) - unsigned(Type::B8)]);
  if (const Selection::Field field = selection_.fieldOf(instruction_.data());
      type < Type::B32 && field.byte == 2 && isa::hasOpcode(chip_, buffer_store_d16_hi_b16)) {
    opcode = pick(kHighHalfStores[unsigned(type) - unsigned(Type::B8)]);
    data = field.dword;
  }
  const Address where = addressing_.of(opcode, 4 * dword);
  Instruction& store = emit(opcode, where, {}, selection_.inVgprs(data));
  if (type < Type::B32 && path_ != Path::Shared && chip_.has(target::Erratum::NarrowStoreCorruption))
    store.modifiers.glc = true;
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

  if (path_ == Path::Buffer) {
    // The old value replaces the data, so the instruction gets a copy of its own.
    if (returns) data = selection_.copy(Bank::Vector, data);
    emit(forms.buffer, addressing_.of(forms.buffer, 0), returns ? data.slice(0, size) : Operand(), data);
    return data.slice(0, size);
  }

  isa::Opcode opcode = path_ == Path::Global ? forms.global
                       : path_ == Path::Flat ? forms.flat
                       : returns             ? forms.sharedReturning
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
  const Address where = addressing_.of(opcode, 0);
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

Source selectAccess(Selection& selection, const ir::Instruction& instruction) {
  Access access(selection, instruction);
  if (instruction.op == Op::Load) return access.load();
  if (ir::isAddressed(instruction.space) && readsBeforeWriting(selection))
    selection.append(Kind::Fence, {}, {}).waitsFor = Queue::Scalar;
  if (instruction.op != Op::Store) return access.atomic();
  access.store();
  return {};
}

}  // namespace wavecc::backend

// Accesses to images and texel buffers. The IR has put each address in the hardware's order already.
#include <algorithm>

#include "backend/select/lanes/whole_wave.h"
#include "ir/image.h"
#include "isa/image.h"
#include "support/bits.h"

namespace wavecc::backend {

using enum isa::Opcode;
using ir::Op;
using Part = ir::ImageAccess::Part;

namespace {

// clang-format off
constexpr std::pair<Part, isa::ImagePart> kParts[] = {
    {Part::Offset,    isa::ImagePart::Offset},
    {Part::Compare,   isa::ImagePart::Compare},
    {Part::Gradients, isa::ImagePart::Gradients},
    {Part::Lod,       isa::ImagePart::Lod},
    {Part::Bias,      isa::ImagePart::Bias},
    {Part::MinLod,    isa::ImagePart::Clamp},
};

constexpr isa::Opcode kTexelLoads[] = {buffer_load_format_x,   buffer_load_format_xy,
                                       buffer_load_format_xyz, buffer_load_format_xyzw};
constexpr isa::Opcode kTexelStores[] = {buffer_store_format_x,   buffer_store_format_xy,
                                        buffer_store_format_xyz, buffer_store_format_xyzw};

struct AtomicForms {
  Op op;
  isa::Opcode image, buffer;
};

constexpr AtomicForms kAtomics[] = {
    {Op::AtomicExchange,        image_atomic_swap,    buffer_atomic_swap_b32},
    {Op::AtomicCompareExchange, image_atomic_cmpswap, buffer_atomic_cmpswap_b32},
    {Op::AtomicAdd,             image_atomic_add,     buffer_atomic_add_u32},
    {Op::AtomicAnd,             image_atomic_and,     buffer_atomic_and_b32},
    {Op::AtomicOr,              image_atomic_or,      buffer_atomic_or_b32},
    {Op::AtomicXor,             image_atomic_xor,     buffer_atomic_xor_b32},
    {Op::AtomicUMin,            image_atomic_umin,    buffer_atomic_min_u32},
    {Op::AtomicUMax,            image_atomic_umax,    buffer_atomic_max_u32},
    {Op::AtomicSMin,            image_atomic_smin,    buffer_atomic_min_i32},
    {Op::AtomicSMax,            image_atomic_smax,    buffer_atomic_max_i32},
};
// clang-format on
static_assert(unsigned(ir::Dimension::MultisampledArray) == unsigned(isa::ImageDimension::MultisampledArray));

constexpr size_t kPlainSources = 4;
using Sources = std::array<Operand, kPlainSources + isa::kMostScatteredRanges - 1>;

isa::Opcode opcodeOf(Op op, ir::ImageAccess access) {
  const bool isBuffer = access.dimension == ir::Dimension::Buffer;
  if (op == Op::ImageAtomic) {
    const AtomicForms* forms = std::ranges::find(kAtomics, access.atomic, &AtomicForms::op);
    return forms == std::end(kAtomics) ? Count : isBuffer ? forms->buffer : forms->image;
  }
  if (isBuffer) return (op == Op::ImageLoad ? kTexelLoads : kTexelStores)[std::popcount(access.components) - 1];

  isa::ImageParts parts;
  for (const auto& [part, machinePart] : kParts)
    if (access.parts.has(part)) parts |= machinePart;
  using enum isa::ImageKind;
  if (!ir::usesSampler(op)) return isa::findImageOpcode(op == Op::ImageLoad ? Load : Store, parts);
  if (op == Op::ImageLod) return image_get_lod;
  if (!access.parts.hasAny({Part::Lod, Part::Gradients, Part::Implicit})) parts |= isa::ImagePart::LevelZero;
  return isa::findImageOpcode(op == Op::ImageSample ? Sample : Gather, parts);
}

// Whether inactive lanes keep coordinates in it, for the hardware to take differences of.
bool isHeld(const Selection& selection, ir::Value address) {
  return selection[address].op == Op::Collect &&
         std::ranges::any_of(selection.ir.operands(selection[address]),
                             [&](ir::Value part) { return selection[part].op == Op::Retain; });
}

Operand gatherInEveryLane(Selection& selection, ir::Value address, unsigned dwords) {
  const std::array<Source, 16> parts = dwordsOf(selection, address);
  const Operand run = selection.wholeWaveVgprs(0, dwords);
  WholeWave wave(selection);
  wave.activate(UINT64_MAX);
  for (unsigned i = 0; i < dwords; ++i) wave.move(run.slice(i), parts[i], isa::Modifiers{.fetchInactive = true});
  wave.restore();
  return run;
}

// Gives the number of sources. A short address needs no run of registers, and so no copies: its
// further dwords follow the other sources.
size_t placeAddress(Selection& selection, const ir::Instruction& instruction, Sources& sources) {
  const ir::Value address = ir::imageAddressOf(instruction);
  const unsigned dwords = ir::imageAccessOf(instruction).addressDwords();
  size_t count = kPlainSources;
  if (dwords > isa::mostScatteredDwords(selection.function.chip, ir::usesSampler(instruction.op))) {
    sources[1] = isHeld(selection, address) ? gatherInEveryLane(selection, address, dwords)
                                            : selection.inVgprs(vectorData(selection, address, dwords));
    return count;
  }
  const std::array<Source, 16> parts = dwordsOf(selection, address);
  sources[1] = selection.inVgprs(parts[0]);
  for (unsigned i = 1; i < dwords; ++i) sources[count++] = selection.inVgprs(parts[i]);
  return count;
}

}  // namespace

Source selectImageAccess(Selection& selection, const ir::Instruction& instruction) {
  const Op op = instruction.op;
  const ir::ImageAccess access = ir::imageAccessOf(instruction);
  const isa::Opcode opcode = opcodeOf(op, access);
  if (opcode == Count) failToSelect(instruction);
  const bool isBuffer = access.dimension == ir::Dimension::Buffer;

  // A texel buffer has a scalar offset in the sampler's place.
  Sources sources = {selectDescriptor(selection, instruction.base())};
  if (ir::usesSampler(op)) sources[2] = selectDescriptor(selection, instruction.operands[1]);
  if (isBuffer) sources[2] = selection.asBufferOffset(constant(0));
  const size_t count = placeAddress(selection, instruction, sources);
  Operand& data = sources[3];
  Operand result;
  if (has(op, ir::Trait::Effect)) {
    data = selection.inVgprs(vectorData(selection, instruction.data()));
    // The old value replaces the data, so the instruction gets a copy of its own.
    if (selection.ir.useCounts[selection.position()]) result = (data = selection.copy(Bank::Vector, data)).slice(0);
  } else if (access.parts.has(Part::Residency)) {
    // The hardware may write the status only on a failure.
    const std::array zeros = {constant(0), constant(0), constant(0), constant(0)};
    result = data = selection.copy(Bank::Vector, std::span(zeros).first(ir::dwordsOf(instruction.type)));
  } else {
    result = selection.newVgprs(ir::dwordsOf(instruction.type));
  }
  // The image may share its bytes with a buffer that a scalar load is still reading.
  if (has(op, ir::Trait::Effect)) selection.append(Kind::Fence, {}, {}).waitsFor = Queue::Scalar;
  selection.function.widestVgprs =
      std::max<uint32_t>(selection.function.widestVgprs, access.addressDwords() + data.size);

  Instruction& machine =
      selection.append(Kind::Machine, std::span(&result, result ? 1 : 0), std::span(sources).first(count));
  machine.opcode = opcode;
  machine.modifiers.indexEnable = isBuffer;
  if (!isBuffer)
    machine.modifiers.immediate = isa::packImageControl(
        {.components = uint8_t((has(op, ir::Trait::Effect) ? lowBits(data.size)
                                : op == Op::ImageLod       ? 0b11
                                                           : access.components) &
                               0xf),
         .dimension = isa::ImageDimension(access.dimension),
         .isUnnormalised = !ir::usesSampler(op) && isa::storesNeedUnnormalised(selection.function.chip),
         .hasStatus = access.parts.has(Part::Residency)});
  describeAccess(selection.function.chip, machine,
                 ir::usesSampler(op) ? instruction.flags | ir::Flag::ReadOnly : instruction.flags, Memory::Device);
  if (op == Op::ImageStore && selection.function.chip.has(target::Erratum::NarrowStoreCorruption))
    machine.modifiers.glc = true;
  return result;
}

}  // namespace wavecc::backend

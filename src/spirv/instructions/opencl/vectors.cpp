// The instructions that move the components of vectors: selects, shuffles, and loads and stores at any element.
#include "spirv/instructions/opencl/opencl.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"

namespace wavecc::spirv::opencl {
namespace {

using enum OpenCLLIB::Entrypoints;

const Type& numericResult(const Site& site) {
  const Type& type = site.context.resultType(site.in);
  return site.context.resultType(site.in, type.category == Category::Float ? Category::Float : Category::Integer);
}

struct Access {
  Function function;
  bool stores;
  bool ofHalves;   // Memory holds halves, whatever the value's width.
  bool isAligned;  // To the whole vector, and three components take the room of four.
  bool hasMode;
};

// clang-format off
constexpr Access kAccesses[] = {
    {Vloadn,          false, false, false, false},
    {Vstoren,         true,  false, false, false},
    {Vload_half,      false, true,  false, false},
    {Vload_halfn,     false, true,  false, false},
    {Vstore_half,     true,  true,  false, false},
    {Vstore_half_r,   true,  true,  false, true},
    {Vstore_halfn,    true,  true,  false, false},
    {Vstore_halfn_r,  true,  true,  false, true},
    {Vloada_halfn,    false, true,  true,  false},
    {Vstorea_halfn,   true,  true,  true,  false},
    {Vstorea_halfn_r, true,  true,  true,  true},
};
// clang-format on

// A tree of selects, with a level for each bit of the index that counts.
Bits choose(const Site& site, std::span<const Value> values, Bits index) {
  if (values.size() == 1) return Bits({&site, values[0]});
  const size_t half = values.size() / 2;
  const Truth isUpper = (index & half) != 0;
  if (const auto known = index.builder().constantOf(isUpper.value))
    return choose(site, values.subspan(*known * half, half), index);
  const Bits lower = choose(site, values.first(half), index);
  return select(isUpper, choose(site, values.last(half), index), lower);
}

}  // namespace

void readSelect(const Site& site) {
  const auto& [context, in] = site;
  const Type& type = numericResult(site);
  const bool isBitwise = functionOf(in) == Bitselect;
  const Operand a(site, 0, type.category, type.scalarCount, type.width());
  const Operand b(site, 1, type.category, type.scalarCount, type.width());
  const Operand c(site, 2, isBitwise ? type.category : Category::Integer, type.scalarCount,
                  isBitwise ? type.width() : 0);
  context.define(in, type, [&](uint32_t i) {
    if (isBitwise) return context.builder.emit(ir::Op::BitSelect, c[i].value, b[i].value, a[i].value);
    return select(c.type().scalarCount == 1 ? Bits(c[i]) != 0 : Bits(c[i]) < 0, Bits(b[i]), Bits(a[i])).value;
  });
}

void readShuffle(const Site& site) {
  const auto& [context, in] = site;
  const Type& type = numericResult(site);
  const uint32_t sourceCount = functionOf(in) == Shuffle2 ? 2 : 1;
  Vector<Value> values(context.arena);
  for (uint32_t i = 0; i < sourceCount; ++i)
    values.append(context.numbers(in, kFirstArgument + i, type.category, values.size(), type.width()).scalars());
  if (!std::has_single_bit(values.size())) in.invalid("it does not take vectors of three components");
  const Operand mask(site, sourceCount, Category::Integer, type.scalarCount, 0);
  context.define(in, type,
                 [&](uint32_t i) { return choose(site, values, zeroExtend(Bits(mask[i]), ir::Type::B32)).value; });
}

void readVectorAccess(const Site& site) {
  const auto& [context, in] = site;
  const Access& access = kAccesses[functionOf(in) - Vloadn];
  const Object data = access.stores ? context.object(in, kFirstArgument) : Object{&numericResult(site), nullptr};
  const Type& type = *data.type;
  if (type.category != Category::Float && (access.ofHalves || type.category != Category::Integer))
    in.invalid("it moves only {}", access.ofHalves ? "floats" : "numbers");
  const uint32_t word = kFirstArgument + access.stores;
  const auto mode = access.hasMode ? spv::FPRoundingMode(in[word + 2]) : spv::FPRoundingMode::RTE;
  if (mode > spv::FPRoundingMode::RTN) in.invalid("there is no FPRoundingMode {}", in[word + 2]);

  const ir::Type stored = access.ofHalves ? ir::Type::B16 : type.scalar;
  const uint32_t bytes = ir::bytesOf(stored);
  const uint32_t stride = bytes * (access.isAligned ? std::bit_ceil(type.scalarCount) : type.scalarCount);
  const AccessOptions options{.alignment = access.isAligned ? stride : bytes};
  const Pointer start =
      advance(context, context.pointer(in, word + 1), context.scalar(in, word, Category::Integer), stride);
  if (!access.stores)
    return context.define(in, type, [&](uint32_t i) {
      return convert(Real({&site, loadScalarAt(context, in, start, i * bytes, stored, options)}), type.scalar).value;
    });
  for (uint32_t i = 0; i < data.size(); ++i)
    storeScalarAt(context, in, start, i * bytes, narrow(Real({&site, data[i]}), stored, mode).value, options);
}

}  // namespace wavecc::spirv::opencl

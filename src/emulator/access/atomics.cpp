#include "emulator/access/atomics.h"

#include <atomic>

#include "emulator/vector/float_order.h"

namespace wavecc::emulator {
namespace {

template <typename T, typename Lambda>
uint64_t apply(std::byte* place, uint64_t data, uint64_t second) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  const auto as = [](uint64_t bits) { return std::bit_cast<T>(Bits(bits)); };
  const std::atomic_ref<Bits> word(*reinterpret_cast<Bits*>(place));
  Bits old = word.load();
  while (!word.compare_exchange_weak(old, std::bit_cast<Bits>(T(Lambda{}(as(old), as(data), as(second)))))) {
  }
  return old;
}

struct Atomic {
  std::string_view operation;
  char kind;  // The letter that starts the type.
  AtomicFunction narrow;
  AtomicFunction wide;
};

template <char Kind, typename Lambda>
constexpr Atomic atomic(std::string_view operation, Lambda) {
  if constexpr (Kind == 'f') {
    return {operation, Kind, apply<float, Lambda>, apply<double, Lambda>};
  } else if constexpr (Kind == 'i') {
    return {operation, Kind, apply<int32_t, Lambda>, apply<int64_t, Lambda>};
  } else {
    return {operation, Kind, apply<uint32_t, Lambda>, apply<uint64_t, Lambda>};
  }
}

constexpr auto kReplace = [](auto, auto data, auto) { return data; };
constexpr auto kLesser = [](auto old, auto data, auto) { return std::min(old, data); };
constexpr auto kGreater = [](auto old, auto data, auto) { return std::max(old, data); };
constexpr auto kSum = [](auto old, auto data, auto) { return old + data; };
constexpr auto kCompareWithFirst = [](auto old, auto expected, auto data) { return old == expected ? data : old; };
constexpr auto kCompareWithSecond = [](auto old, auto data, auto expected) { return old == expected ? data : old; };

constexpr Atomic kAtomics[] = {
    atomic<'b'>("swap", kReplace),
    atomic<'b'>("storexchg", kReplace),
    atomic<'b'>("cmpswap", kCompareWithSecond),
    atomic<'f'>("cmpswap", kCompareWithSecond),
    atomic<'b'>("cmpstore", kCompareWithSecond),
    atomic<'f'>("cmpstore", kCompareWithSecond),
    atomic<'b'>("cmpst", kCompareWithFirst),
    atomic<'f'>("cmpst", kCompareWithFirst),
    atomic<'u'>("add", kSum),
    atomic<'f'>("add", kSum),
    atomic<'u'>("sub", [](auto old, auto data, auto) { return old - data; }),
    atomic<'u'>("rsub", [](auto old, auto data, auto) { return data - old; }),
    atomic<'u'>("csub", [](auto old, auto data, auto) { return old < data ? 0 : old - data; }),
    atomic<'u'>("inc", [](auto old, auto limit, auto) { return old >= limit ? 0 : old + 1; }),
    atomic<'u'>("dec", [](auto old, auto limit, auto) { return old == 0 || old > limit ? limit : old - 1; }),
    atomic<'b'>("wrap", [](auto old, auto down, auto up) { return old >= down ? old - down : old + up; }),
    atomic<'u'>("min", kLesser),
    atomic<'i'>("min", kLesser),
    atomic<'f'>("min", [](auto old, auto data, auto) { return minimum(old, data, false); }),
    atomic<'u'>("max", kGreater),
    atomic<'i'>("max", kGreater),
    atomic<'f'>("max", [](auto old, auto data, auto) { return maximum(old, data, false); }),
    atomic<'b'>("and", [](auto old, auto data, auto) { return old & data; }),
    atomic<'b'>("or", [](auto old, auto data, auto) { return old | data; }),
    atomic<'b'>("xor", [](auto old, auto data, auto) { return old ^ data; }),
    atomic<'b'>("mskor", [](auto old, auto mask, auto data) { return (old & ~mask) | data; }),
};

}  // namespace

AtomicFunction findAtomic(std::string_view operation, std::string_view type) {
  for (const Atomic& each : kAtomics)
    if (each.operation == operation && type.starts_with(each.kind))
      return type.ends_with("64") ? each.wide : each.narrow;
  return nullptr;
}

}  // namespace wavecc::emulator

// printf writes a record to a buffer, which the runtime formats after the launch. wavecc/kernel_runtime.h gives the
// layout.
#include <algorithm>
#include <string>

#include "spirv/instructions/opencl/opencl.h"
#include "spirv/kernel/calls.h"
#include "spirv/kernel/memory/access.h"
#include "spirv/kernel/memory/pointers.h"
#include "support/bits.h"
#include "wavecc/kernel_runtime.h"

namespace wavecc::spirv::opencl {
namespace {

using ir::Op;
constexpr uint32_t kWordBytes = 4;

// Removes the format up to its next conversion, and gives that conversion's letter, or 0 at the end.
char takeConversion(std::string_view& format) {
  for (;;) {
    const size_t end = format.find_first_of("%diouxXfFeEgGaAcsp", std::min(format.find('%'), format.size()) + 1);
    if (end == std::string_view::npos) return 0;
    const char letter = format[end];
    format.remove_prefix(end + 1);
    if (letter != '%') return letter;
  }
}

std::string escaped(std::string_view format) {
  constexpr std::pair<char, std::string_view> kEscapes[] = {{'\a', "\\a"}, {'\b', "\\b"},  {'\f', "\\f"},
                                                            {'\n', "\\n"}, {'\r', "\\r"},  {'\v', "\\v"},
                                                            {':', "\\72"}, {'\\', "\\134"}};
  std::string text;
  for (const char& character : format) {
    const auto* escape = std::ranges::find(kEscapes, character, &std::pair<char, std::string_view>::first);
    text += escape == std::end(kEscapes) ? std::string_view(&character, 1) : escape->second;
  }
  return text;
}

// The arguments of one call, as the dwords that follow its id.
class Record {
 public:
  explicit Record(const Site& site) : site_(site), context_(site.context), dwords_(site.context.arena) {}

  // Gives the argument's size in bytes.
  uint32_t add(uint32_t word, char conversion) {
    const uint32_t before = dwords_.size();
    if (conversion == 's') {
      addString(stringAt(word));
    } else {
      addValue(context_.object(site_.in, word));
    }
    context_.spend(site_.in, 1 + dwords_.size() - before);
    return kWordBytes * (dwords_.size() - before);
  }

  std::string_view stringAt(uint32_t word) const {
    const std::optional<std::string_view> text = constantString(context_, context_.pointer(site_.in, word));
    if (!text) site_.in.unsupported("printf's format, and each argument for %s, must be one string literal");
    context_.spend(site_.in, text->size());
    return *text;
  }

  std::span<const Value> dwords() const { return dwords_; }

 private:
  void addString(std::string_view text) {
    for (size_t first = 0; first <= text.size(); first += kWordBytes) {
      uint32_t characters = 0;
      text.copy(reinterpret_cast<char*>(&characters), kWordBytes, first);
      dwords_.push(context_.builder.word(characters));
    }
  }

  void addValue(Object object) {
    const Type& type = *object.type;
    if (type.kind == Type::Kind::Pointer) return addScalar(pointerToBits(context_, type, object[0]));
    if (type.category != Category::Integer && type.category != Category::Float)
      site_.in.invalid("printf takes only numbers, vectors and pointers");
    if (object.size() > 1) return addVector(object);
    const Term scalar{&site_, object[0]};
    const ir::Type promoted = std::max(type.scalar, ir::Type::B32);
    addScalar(type.category == Category::Float ? convert(Real(scalar), promoted).value
                                               : signExtend(Bits(scalar), promoted).value);
  }

  void addVector(Object vector) {
    ir::Builder& builder = context_.builder;
    const uint32_t perDword = std::max(32 / vector.type->width(), 1U);
    std::array<Value, kWordBytes> parts;
    for (uint32_t i = 0; i < roundUp(std::bit_ceil(vector.size()), perDword); ++i) {
      parts[i % perDword] = i < vector.size() ? vector[i] : builder.constant(vector.type->scalar, 0);
      if ((i + 1) % perDword == 0) addScalar(builder.collect({parts.data(), perDword}));
    }
  }

  void addScalar(Value value) {
    for (uint32_t i = 0; i < ir::dwordsOf(context_.builder.typeOf(value)); ++i)
      dwords_.push(context_.builder.extract(ir::Type::B32, value, kWordBytes * i));
  }

  const Site& site_;
  Context& context_;
  Vector<Value> dwords_;
};

// Each lane claims its room with a compare-and-exchange, so that `used` never counts a record that does not fit.
Bits append(const Site& site, uint32_t id, std::span<const Value> dwords) {
  ir::Builder& builder = site.context.builder;
  const Value buffer = builder.systemValue(ir::SystemValue::PrintfBuffer);
  const auto at = [&](Value offset, size_t immediate, ir::Flags flags = {}) {
    return ir::Address{ir::Space::Global, buffer, offset, uint32_t(immediate), kWordBytes, flags};
  };
  const ir::Address used =
      at(builder.word(0), offsetof(wavecc_printf_header, used), {ir::Flag::Coherent, ir::Flag::Volatile});
  const Bits capacity(
      {&site, builder.load(ir::Type::B32, at(builder.word(0), offsetof(wavecc_printf_header, capacity)))});
  const size_t bytes = kWordBytes * (1 + dwords.size());
  Mutable start(Bits({&site, builder.load(ir::Type::B32, used)}));
  Mutable result(capacity.like(UINT32_MAX));

  const ir::ScopeId call = builder.beginBlock();
  const ir::ScopeId attempts = builder.beginLoop(ir::Hint::Never);
  const Bits expected = start.get();
  builder.exitIf(call, below(capacity - expected, bytes).value);
  start.set(Bits(
      {&site, builder.access(Op::AtomicCompareExchange, ir::Type::B32, used, join(expected + bytes, expected).value)}));
  builder.exitIf(attempts, (start.get() == expected).value);
  builder.end();

  builder.store(at(start.get().value, sizeof(wavecc_printf_header)), builder.word(id));
  for (size_t i = 0; i < dwords.size(); ++i)
    builder.store(at(start.get().value, sizeof(wavecc_printf_header) + kWordBytes * (1 + i)), dwords[i]);
  result.set(capacity.like(0));
  builder.end();
  return result.get();
}

}  // namespace

void readPrintf(const Site& site) {
  const auto& [context, in] = site;
  Record record(site);
  const std::string_view format = record.stringAt(kFirstArgument);
  std::string description = fmt::format("{}:", in.size() - kFirstArgument - 1);
  std::string_view rest = format;
  for (uint32_t word = kFirstArgument + 1; word < in.size(); ++word)
    description += fmt::format("{}:", record.add(word, takeConversion(rest)));
  const uint32_t id = addPrintfFormat(context, description + escaped(format));
  context.defineScalar(in, context.resultType(in, Category::Integer, 1, 32), append(site, id, record.dwords()).value);
}

}  // namespace wavecc::spirv::opencl

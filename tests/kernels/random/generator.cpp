// A kernel has numbers, structures, and windows of bytes in every address space. A window is an array, or a pointer
// that always has kWindowBytes before it. Lanes share no byte that is written.
#include "kernels/random/generator.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/random/values.h"

namespace wavecc::test {
namespace {

constexpr uint32_t kWindowBytes = 32;
constexpr uint32_t kWindowAlignment = 16;
constexpr uint32_t kOwnGlobalBytes = 128;  // The results come after them.

struct Window {
  Place pointer;      // Its type means nothing.
  std::string space;  // Empty if it is generic.
  uint32_t bytes = kWindowBytes;
  bool isWritable = true;
};

// Braces evaluate their operands in order, unlike a call, so a seed gives the same text with any compiler.
std::string fill(std::string_view pattern, std::initializer_list<std::string> parts) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i)
    text += pattern[i] == '$' ? parts.begin()[pattern[++i] - '0'] : std::string{pattern[i]};
  return text;
}

using std::to_string;

class Generator {
 public:
  explicit Generator(uint32_t seed) : dice_(seed), values_(dice_), id_(to_string(seed)) {}

  RandomKernel generate() {
    values_.vectorPercent = dice_.pick({0U, 25U, 60U});
    body_ = fill(
        "KERNEL(random$0) {\n#ifdef ON_HOST\n  Arguments arguments = *(const global Arguments*)input;\n#endif\n"
        "  global uchar* out = memory + $1 * LANE;\n  const global uchar* in = input + 64 + $2;\n",
        {id_, to_string(kBytesPerLane), dice_.percent(25) ? "0" : to_string(kInputPerLane) + " * LANE"});
    declareNumbers();
    if (dice_.percent(50)) declareStructures();
    declareArrays();
    declarePointers();
    RandomKernel kernel{"random" + id_, top_ + body_, {}};
    for (uint32_t count = dice_.between(5, 12); count > 0; --count) kernel.statements.push_back(statement(2));
    kernel.statements.insert(kernel.statements.end(), reports_.begin(), reports_.end());
    return kernel;
  }

 private:
  std::string result(uint32_t bytes) {
    const uint32_t place = resultEnd_;
    resultEnd_ += (bytes + kWindowAlignment - 1) & -kWindowAlignment;
    return fmt::format("(out + {})", place);
  }

  // A plain store of three components leaves a fourth undefined.
  static std::string store(const std::string& space, const std::string& address, Numbers type,
                           const std::string& value) {
    if (type.count == 3)
      return fill("VSTORE(3, $0, 0, ($1 whole_$2*)$3);", {value, space, type.element().name(), address});
    return fill("*($0 whole_$1*)$2 = $3;", {space, type.name(), address, value});
  }

  void declareNumbers() {
    for (uint32_t i = 0, count = dice_.between(4, 6); i < count; ++i) {
      const Place place{"n" + to_string(i), i < 2 ? Numbers() : values_.anyType()};
      const std::string name = place.type.name();
      body_ += fill("  $0 $1 = *(const global whole_$0*)($2 + $3);\n",
                    {name, place.text, dice_.percent(30) ? "input" : "in", to_string(16 * dice_.between(4, 20))});
      writable_.push_back(place);
      reports_.push_back(store("global", result(place.type.bytes()), place.type, place.text));
    }
    values_.readable = writable_;
    values_.readable.push_back({"arguments.small", {1, 1}});
  }

  // Gives the members, and one initialiser for each of `initialisers`.
  std::vector<Place> declareStructure(const std::string& name, std::vector<std::string>& initialisers, bool mayNest) {
    std::vector<Place> members;
    std::string text;
    for (std::string& each : initialisers) each += "{";
    for (uint32_t i = 0, count = dice_.between(2, 4); i < count; ++i) {
      const std::string member = "m" + to_string(i);
      if (mayNest && dice_.percent(20)) {
        for (const Place& inner : declareStructure(name + member, initialisers, false))
          members.push_back({"." + member + inner.text, inner.type});
        text += fill(" $0$1 $1;", {name, member});
        continue;
      }
      Numbers type = values_.anyType();
      type.count = std::min(type.count, 4U);
      const uint32_t length = dice_.percent(30) ? dice_.between(1, 5) : 0;
      text += fill(length ? " $0 $1[$2];" : " $0 $1;", {type.name(), member, to_string(length)});
      members.push_back({fill(length ? ".$0[#$1]" : ".$0", {member, to_string(length)}), type});
      for (std::string& each : initialisers)
        each += fill(length > 1 ? "{$0, $1}, "
                     : length   ? "{$0}, "
                                : "$0, ",
                     {values_.literal(type), values_.literal(type)});
    }
    for (std::string& each : initialisers) each += "}, ";
    top_ += fill("typedef struct $0{$1 } $2;\n", {dice_.percent(25) ? "__attribute__((packed)) " : "", text, name});
    return members;
  }

  void declareStructures() {
    std::vector<std::string> initialisers(3);
    const std::string name = "Record" + id_;
    const std::vector<Place> members = declareStructure(name, initialisers, true);
    top_ +=
        fill("constant $0 records$1[3] = {$2$3$4};\n", {name, id_, initialisers[0], initialisers[1], initialisers[2]});
    // The pointer may be to the very structure that was passed by value.
    const Place changed = dice_.pick(members);
    const std::string path =
        changed.text.substr(0, changed.text.find('[')) + (changed.text.ends_with(']') ? "[0]" : "");
    top_ += fill("NOINLINE $0 change$1($0 value, $0* other) {\n  (*other)$2 += ($3)1;\n$4  return value;\n}\n",
                 {name, id_, path, changed.type.name(),
                  dice_.percent(50) ? "  value" + path + " ^= (*other)" + path + ";\n" : ""});
    body_ += fill("  $0 r = records$1[n0 % 3], rs[2] = {$2};\n", {name, id_, dice_.percent(50) ? initialisers[0] : ""});
    records_ = {"r", "rs[#2]"};
    if (dice_.percent(40)) {
      body_ += fill("  SHARED $0 sharedRecords[LANES];\n  sharedRecords[LANE] = r;\n", {name});
      records_.emplace_back("sharedRecords[LANE]");
    }
    for (const Place& member : members) {
      for (const std::string& record : records_) writable_.push_back({record + member.text, member.type});
      values_.readable.push_back({dice_.pick(records_) + member.text, member.type});
      if (dice_.percent(40)) values_.readable.push_back({"records" + id_ + "[#3]" + member.text, member.type});
    }
    for (uint32_t count = 4; count > 0; --count) {
      const Place member = dice_.pick(members);
      const std::string value = values_.spell({dice_.pick(records_) + member.text, {}});
      reports_.push_back(store("global", result(member.type.bytes()), member.type, value));
    }
  }

  void addArray(const std::string& name, const std::string& space, uint32_t bytes, bool needsFilling) {
    windows_.push_back({{name, {}}, space, bytes});
    if (needsFilling)
      body_ += fill("  __builtin_memcpy($0, in + $1, $2);\n", {name, to_string(dice_.below(64)), to_string(bytes)});
    reports_.push_back(fill("__builtin_memcpy($0, $1, $2);", {result(bytes), name, to_string(bytes)}));
  }

  void declareArrays() {
    windows_.push_back({{"out", {}}, "global", kOwnGlobalBytes});
    for (uint32_t i = dice_.below(3); i > 0; --i) {
      const uint32_t bytes = dice_.pick({32U, 32U, 48U, 64U, 272U});
      body_ += fill("  union { uchar bytes[$1]; uint4 wide; } own$0;\n", {to_string(i), to_string(bytes)});
      addArray(fill("own$0.bytes", {to_string(i)}), "private", bytes, true);
    }
    if (dice_.percent(40)) {
      body_ += "  SHARED uchar shared[LANES][48] ALIGNED;\n";
      addArray("shared[LANE]", "LOCAL", 48, true);
    }
    if (dice_.percent(25))
      addArray(fmt::format("((LOCAL uchar*)room + {} * LANE)", kSharedPerLane), "LOCAL", kSharedPerLane, true);
    if (dice_.percent(25)) addArray("arguments.bytes", "private", 48, false);
    if (dice_.percent(25)) {
      top_ +=
          fill("global uchar variable$0[LANES][48] ALIGNED$1;\n", {id_, dice_.percent(50) ? " = {{1, 2}, {3}}" : ""});
      addArray("variable" + id_ + "[LANE]", "global", 48, false);
    }
    arrays_ = windows_;

    windows_.push_back({{dice_.pick({"in", "input"}), {}}, "const global", 512, false});
    if (dice_.percent(40)) {
      top_ += fill("constant uchar table$0[80] ALIGNED = {", {id_});
      for (uint32_t count = dice_.between(60, 80); count > 0; --count) top_ += to_string(dice_.below(256)) + ",";
      top_ += "};\n";
      windows_.push_back({{"table" + id_, {}}, "constant", 80, false});
      top_ += fill("constant uchar* constant rows$0[3] = {table$0 + 32, table$0, &table$0[16]};\n", {id_});
      windows_.push_back({{"rows" + id_ + "[#3]", {}}, "constant", 48, false});
    }
  }

  void declarePointers() {
    for (uint32_t i = dice_.below(4); i > 0; --i) {
      const std::string space = dice_.percent(60) ? "" : dice_.pick(arrays_).space;
      const std::string name = "p" + to_string(i);
      if (dice_.percent(30)) {
        body_ += fill("  $0 uchar* $1[2] = {$2, $3};\n", {space, name, target(space), target(space)});
        pointers_.push_back({{name + "[#2]", {}}, space});
      } else {
        body_ += fill("  $0 uchar* $1 = $2;\n", {space, name, target(space)});
        pointers_.push_back({{name, {}}, space});
      }
      windows_.insert(windows_.end(), 2, pointers_.back());
    }
  }

  Window anyWindow(bool toWrite) {
    Window window = dice_.pick(windows_);
    while (toWrite && !window.isWritable) window = dice_.pick(windows_);
    return window;
  }

  // What a pointer of that space may be given.
  std::string target(const std::string& space) {
    Window window = anyWindow(true);
    while (!space.empty() && window.space != space) window = anyWindow(true);
    return fill("($0 uchar*)$1", {space, address(window, kWindowBytes, kWindowAlignment)});
  }

  std::string address(const Window& window, uint32_t bytes, uint32_t alignment) {
    const uint32_t places = (window.bytes - bytes) / alignment + 1;
    const uint32_t skipped = dice_.below(places);
    const std::string start = values_.spell(window.pointer);
    const std::string step = to_string(alignment);
    switch (dice_.below(8)) {
      case 0:
        return fill("($0 + $1 - $2 * $3)", {start, to_string((places - 1) * alignment), values_.below(places), step});
      case 1:
        return fill("($0 + $1 + ((int)$2 - $3) * $4)",
                    {start, to_string(skipped * alignment), values_.below(places), to_string(skipped), step});
      case 2: {
        const int64_t distance = (int64_t{1} << dice_.pick({8, 11, 12, 13, 16, 20, 23, 24, 31, 32})) - dice_.below(6);
        return fill("(FAR($0, $1 + $2 * $3, $4L))", {window.space, start, values_.below(places), step,
                                                     to_string(dice_.percent(50) ? distance : -distance)});
      }
      case 3:
      case 4: return fill("($0 + $1)", {start, to_string(skipped * alignment)});
      default:
        return fill("($0 + $1 * $2 + $3)",
                    {start, values_.below(places - skipped), step, to_string(skipped * alignment)});
    }
  }

  std::string assign(const std::string& value, Numbers type) {
    const Place place = dice_.pick(writable_);
    return fill("{ $0 t = $1; $2 $3 $4; }", {type.name(), value, values_.spell(place), dice_.pick({"^=", "+="}),
                                             values_.convert("t", type, place.type)});
  }

  std::string access(bool stores) {
    const Window window = anyWindow(stores);
    Numbers type = values_.anyType();
    while (type.bytes() > window.bytes) type = values_.anyType();
    const std::string name = type.name();
    const std::string value = values_.expression(type, 1);
    if (type.count > 1 && (dice_.percent(35) || (stores && type.count == 3))) {
      const uint32_t bytes = type.count * type.elementBytes;
      const uint32_t indices = std::min(window.bytes / bytes, dice_.between(1, 3));
      const std::string rest =
          fill("$0, ($1 $2*)$3)", {values_.below(indices), window.space, "whole_" + type.element().name(),
                                   address(window, indices * bytes, type.elementBytes)});
      if (stores) return fill("VSTORE($0, $1, $2;", {to_string(type.count), value, rest});
      return assign(fill("VLOAD($0, $1, $2", {to_string(type.count), name, rest}), type);
    }
    const bool isLoose = dice_.percent(30);
    const std::string place = fill(
        "*($0 $1$2*)$3", {window.space + (dice_.percent(8) ? " volatile" : ""), isLoose ? "loose_" : "whole_", name,
                          address(window, type.bytes(), isLoose ? 1 : std::min(type.bytes(), kWindowAlignment))});
    return stores ? fill("$0 $1 $2;", {place, dice_.pick({"=", "=", "^="}), value}) : assign(place, type);
  }

  std::string copy() {
    const Window to = anyWindow(true);
    const Window from = anyWindow(false);
    const uint32_t bytes = dice_.between(1, dice_.percent(40) ? 8 : std::min(to.bytes, from.bytes));
    const uint32_t alignment = dice_.pick({1U, 2U, 4U, 8U, 16U});
    const std::string size =
        dice_.percent(25) ? fill("n$0 % $1", {to_string(dice_.below(2)), to_string(bytes + 1)}) : to_string(bytes);
    const std::string destination = address(to, bytes, alignment);
    if (dice_.percent(35)) return fill("__builtin_memset($0, $1, $2);", {destination, values_.below(256), size});
    const std::string source = address(from, bytes, alignment);
    if (!from.isWritable) return fill("__builtin_memcpy($0, $1, $2);", {destination, source, size});
    // The two may overlap.
    if (dice_.percent(40)) return fill("__builtin_memmove($0, $1, $2);", {destination, source, size});
    return fill("{ uchar t[$3]; __builtin_memcpy(t, $1, $2); __builtin_memcpy($0, t, $2); }",
                {destination, source, size, to_string(bytes)});
  }

  std::string movePointer() {
    const Window window = dice_.pick(pointers_);
    const std::string& space = window.space;
    const std::string name = values_.spell(window.pointer);
    switch (dice_.below(space.empty() ? 10 : 7)) {
      case 0: return fill("$0 = $1;", {name, target(space)});
      case 1: return fill("$0 = $1 ? $2 : $3;", {name, values_.condition(), target(space), target(space)});
      case 2: return assign(fill("$0 == $1", {name, target(space)}), {});
      case 3:
        return fill("{ $0 uchar* m = $1 ? $2 : 0; if (m) m[3] += 5; else n1 += 7; }",
                    {space, values_.condition(), name});
      case 4:
        return fill("{ $0 uchar* m = $1; n0 += ($2)[(m + $3) - $1]; }",
                    {space, name, target(""), values_.below(kWindowBytes)});
      case 5:
        return fill("for ($0 whole_ushort *m = ($0 whole_ushort*)$1 + 15, *end = m - $2; m > end; --m) m[-1] += *m;",
                    {space, name, values_.below(16)});
      case 6:
        return fill(
            "{ $0 uchar *a = $1, *b = $2; for (uint i = $3; i > 0; --i) { $0 uchar* c = a + 1; a = b; b = c; *c ^= *a; "
            "} }",
            {space, name, target(space), values_.below(6)});
      case 7: return fill("$0 = either($1, $2, $3);", {name, values_.condition(), target(""), target("")});
      case 8: return fill("{ uchar* m = $1; exchange(&m, &$0); ++m[1]; }", {name, target("")});
      default: return assign(fill("walk($0, $1)", {name, values_.below(9)}), {});
    }
  }

  std::string moveRecord() {
    const auto any = [&] { return values_.spell({dice_.pick(records_), {}}); };
    switch (dice_.below(4)) {
      case 0: return fill("$0 = $1;", {any(), any()});
      case 1: return fill("$0 = records$1[$2];", {any(), id_, values_.below(3)});
      case 2: return fill("$0 = $1 ? $2 : $3;", {any(), values_.condition(), any(), any()});
      default: return fill("{ Record$1 t = change$1($2, &$3); $0 = t; }", {any(), id_, any(), any()});
    }
  }

  std::string atomic() {
    const Window window = dice_.pick(arrays_);
    if (window.space == "private") return access(true);
    return assign(
        fill("ATOMIC($0, (volatile $1 whole_uint*)$2, $3)", {dice_.pick({"add, +", "sub, -", "xor, ^"}), window.space,
                                                             address(window, 4, 4), values_.expression({}, 1)}),
        {});
  }

  std::string block(uint32_t depth) {
    std::string text = "{";
    for (uint32_t count = dice_.between(1, 2); count > 0; --count) text += " " + statement(depth - 1);
    return text + " }";
  }

  std::string control(uint32_t depth) {
    switch (dice_.below(6)) {
      case 3:  // A loop with two entries.
        return fill("{ uint i = 0; if $1 goto second$0; first$0: $2 second$0: $3 if (++i < n1 % 3) goto first$0; }",
                    {to_string(labelCount_++), values_.condition(0), block(depth), block(depth)});
      case 0: return fill("if $0 $1", {values_.condition(), block(depth)});
      case 1: return fill("if $0 $1 else $2", {values_.condition(), block(depth), block(depth)});
      case 2:
        return fill(
            "switch (SELECTOR($0 % 11)) { case 0: case 7: $1 break; case 1: $2 case 4: n1 *= 3; break; default: ++n0; "
            "}",
            {values_.expression(values_.anyType().element(), 1), block(depth), block(depth)});
      default:
        return fill("for (uint i = $0; i < 3; ++i) { $1 if $2 break; n0 += i; }",
                    {values_.below(4), block(depth), values_.condition(0)});
    }
  }

  std::string statement(uint32_t depth) {
    const uint32_t kind = dice_.below(20);
    if (kind < 4 && depth) return control(depth);
    if (kind < 7 && !pointers_.empty()) return movePointer();
    if (kind < 9 && !records_.empty()) return moveRecord();
    if (kind < 11) return copy();
    if (kind < 16) return dice_.percent(8) ? atomic() : access(dice_.percent(50));
    const Numbers type = dice_.pick(writable_).type;
    return assign(values_.expression(type), type);
  }

  random::Dice dice_;
  Values values_;
  std::string id_;
  std::string top_, body_;
  std::vector<Place> writable_;
  std::vector<std::string> records_;
  std::vector<Window> arrays_, pointers_, windows_;
  std::vector<std::string> reports_;
  uint32_t labelCount_ = 0;
  uint32_t resultEnd_ = kOwnGlobalBytes;
};

}  // namespace

std::string RandomKernel::text() const {
  std::string all = start;
  for (const std::string& statement : statements) all += "  " + statement + "\n";
  return all + "}\n";
}

RandomKernel generateKernel(uint32_t seed) { return Generator(seed).generate(); }

}  // namespace wavecc::test

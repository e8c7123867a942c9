// The only way to make IR. Each instruction is folded, simplified and value-numbered as it is made, and control flow
// that cannot run is never made, so a pass that goes through the builder leaves nothing to clean up.
#pragma once

#include "ir/building/draft.h"
#include "ir/building/value_table.h"
#include "ir/building/variables.h"

namespace wavecc::ir {

// Where a load, store or atomic goes. Space says what each field means.
struct Address {
  Space space;
  Value base;  // None for the spaces that have no base.
  Value offset;
  uint32_t immediate = 0;
  uint32_t alignment = 1;
  Flags flags;
};

// How much the builder does beyond appending. It always folds constants, which later stages rely on.
enum class Effort : uint8_t { FoldConstants, Simplify };

class Builder {
 public:
  Builder(Shader& shader, Effort effort, uint32_t expectedSize = 256);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  // What has been built so far.
  Shader& shader() const { return *draft_.shader; }
  const Function& function() const { return draft_; }
  const Instruction& operator[](Value value) const { return draft_[value]; }
  Type typeOf(Value value) const { return draft_[value].type; }
  std::optional<uint64_t> constantOf(Value value) const { return draft_.constantOf(draft_.resolve(value)); }
  Bounds bounds(Value value) const { return draft_.bounds[value]; }
  // Adds to what is known about a value. The fact must hold wherever the value can be used.
  void assume(Value value, Bounds known);
  Effort effort() const { return effort_; }

  // Every instruction takes the origin that was set last.
  void setOrigin(Origin origin) { origin_ = origin; }
  Origin origin() const { return origin_; }

  Value constant(Type type, uint64_t bits);  // Bits beyond the type's width are dropped.
  Value word(uint32_t bits) { return constant(Type::B32, bits); }
  Value boolean(bool truth) { return constant(Type::Bool, truth); }
  Value floating(Type type, double number);
  Value undefined(Type type) { return draft_.undefined(type); }

  // Takes any operation but Const, Undef, Collect and structure. In unreachable code the result is undefined.
  Value emit(const Instruction& given);
  // For an operation whose result type follows from ops.def.
  Value emit(Op op, Value a = {}, Value b = {}, Value c = {}, Flags flags = {});
  // For an extension or a conversion.
  Value convert(Op op, Type type, Value value) { return emit({.op = op, .type = type, .operands = {value}}); }
  Value extract(Type type, Value whole, uint32_t byteOffset = 0) {
    return emit({.op = Op::Extract, .type = type, .operands = {whole}, .immediate = byteOffset});
  }
  Value collect(std::span<const Value> parts);
  Value collect(Value low, Value high) { return collect(std::array{low, high}); }
  Value systemValue(SystemValue which) {
    return emit({.op = Op::SystemValue, .type = info(which).type, .immediate = uint32_t(which)});
  }
  Value argument(Type type, uint32_t index, Bounds bounds = {});

  Value access(Op op, Type type, const Address& address, Value data = {});
  Value load(Type type, const Address& address) { return access(Op::Load, type, address); }
  void store(const Address& address, Value data) { access(Op::Store, Type::Void, address, data); }
  void barrier(Barrier barrier) { emit({.op = Op::Barrier, .immediate = std::bit_cast<uint32_t>(barrier)}); }

  // Every begin needs its end, even in unreachable code. An If needs no Else.
  ScopeId beginBlock();
  ScopeId beginLoop(Hint hint = Hint::None);
  void beginIf(Value condition, Hint hint = Hint::None);
  void beginElse();
  void end();
  void exit(ScopeId target) { exitIf(target, boolean(true)); }
  void exitIf(ScopeId target, Value condition);
  bool reachable() const { return reachable_; }
  uint32_t depth() const { return frames_.size(); }  // Of the scopes that have begun and not ended.

  // Variables are the source of all phis. One that is declared inside a loop starts each iteration undefined.
  Variable declare(Type type) { return variables_.declare(type); }
  void write(Variable variable, Value value) {
    if (reachable_) variables_.write(variable, value);
  }
  Value read(Variable variable) { return variables_.read(variable); }

  Function finish();

 private:
  // A scope that has begun and not ended.
  struct Frame {
    Op kind;
    ScopeId scope;        // None if it cannot be reached, or is an If on a constant.
    bool marked = false;  // Its markers are in the code, and the End is still to come.
    bool inElse = false;
    bool elseReachable = false;
    bool endReachable = false;
    uint32_t tableSize = 0;  // Of the value table, when it began.
  };

  Value number(const Instruction& instruction);
  ScopeId beginScope(Op kind, Hint hint, Value condition);
  Value addMarker(Op op, ScopeId scope, Value condition = {});
  void removeMarkers(Frame& frame);
  void endIf(Frame& frame);
  void endBlockOrLoop(Frame& frame);
  Frame* innermostMarked();
  Value conditionOfBareArm();

  Draft draft_;
  Effort effort_;
  ValueTable placeless_;
  ValueTable values_;
  Variables variables_;
  Vector<Frame> frames_;
  Value lastPlaced_;
  Origin origin_ = Origin::Unknown;
  uint32_t nesting_ = 0;
  bool reachable_ = true;
};

}  // namespace wavecc::ir

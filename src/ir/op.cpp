#include "ir/op.h"

namespace wavecc::ir {

std::string_view nameOf(Op op) {
  static constexpr char kNames[][24] = {
#define OP(name, ...) #name,
#include "ir/ops.def"
  };
  return kNames[unsigned(op)];
}

}  // namespace wavecc::ir

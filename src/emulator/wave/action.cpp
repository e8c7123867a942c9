#include "emulator/wave/action.h"

#include "emulator/wave/apertures.h"
#include "isa/constants.h"

namespace wavecc::emulator {

Action prepare(const Site& site) {
  for (const auto unit : {prepareScalarAlu, prepareGraphics, prepareControl, prepareHardwareRegister, prepareMove,
                          prepareMatrixProduct, prepareVectorAlu, prepareScalarMemory, prepareGlobalShare, prepareLds,
                          prepareImage, prepareTypedBuffer, prepareVectorMemory})
    if (Action action = unit(site)) return action;
  return {};
}

ScalarSource::ScalarSource(const Site& site, isa::Operand operand, isa::OperandType type)
    : dwords_(isa::dwords(type, site.dispatch.waveSize)) {
  using enum isa::Operand;
  // An aperture is a 64-bit address, so its 32-bit form is only the low half.
  const auto aperture = [&](uint64_t high, uint32_t low) { return dwords_ == 2 ? high << 32 | low : low; };
  switch (operand) {
    case None:
    case Null: break;
    case Literal:
      constant_ = dwords_ == 2 ? isa::literalValue(site.instruction.literal, type) : site.instruction.literal;
      break;
    case SharedBase: constant_ = aperture(kSharedAperture, 0); break;
    case SharedLimit: constant_ = aperture(kSharedAperture, UINT32_MAX); break;
    case PrivateBase: constant_ = aperture(kPrivateAperture, 0); break;
    case PrivateLimit: constant_ = aperture(kPrivateAperture, UINT32_MAX); break;
    case Vccz:
    case Execz:
    case Scc: operand_ = operand; break;
    default:
      if (isa::isScalarRegister(operand)) {
        operand_ = operand;
      } else if (isa::isInlineConstant(operand)) {
        constant_ = isa::inlineConstantValue(operand, type) & lowBits(32 * dwords_);
      } else {
        faultUnsupported("this kind of scalar operand");
      }
  }
}

}  // namespace wavecc::emulator

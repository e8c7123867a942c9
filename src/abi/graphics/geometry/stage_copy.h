// Copies one of the API's stages into a merged shader. A subclass says what the stage's inputs and outputs become.
#pragma once

#include "abi/graphics/geometry/places.h"
#include "abi/graphics/geometry/stage_frame.h"
#include "ir/rebuilder.h"

namespace wavecc::abi {

class StageCopy : public ir::Rebuilder {
 public:
  StageCopy(const ir::Function& function, StageFrame& into, StageFrame::Half half)
      : Rebuilder(function, into.builder), frame(into), isSecond_(half == StageFrame::Half::Second) {}

  PlaceValues outputs;  // Unless `write` is overridden.

 protected:
  ir::Value rewrite(ir::Value old, const ir::Instruction& instruction) override;

  // These deal in whole dwords. They give none for what the stage lacks.
  virtual ir::Value systemValue(ir::SystemValue which) = 0;
  virtual ir::Value read(const InterfaceAccess& access) = 0;
  virtual ir::Value readOutput(const InterfaceAccess& /*access*/) { return {}; }
  virtual void write(const InterfaceAccess& access, ir::Value data) { outputs[access.place] = data; }

  const ir::Graphics& graphics() const { return *source.shader->graphics; }

  StageFrame& frame;

 private:
  ir::Value accessInterface(const ir::Instruction& old, const ir::Instruction& instruction);

  bool isSecond_;
};

}  // namespace wavecc::abi

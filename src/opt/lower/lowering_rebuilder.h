// A rebuild that lowers whatever it copies. A pass that derives from it saves opt::lower its own rebuild.
#pragma once

#include "ir/rebuilder.h"
#include "opt/lower/legalizer.h"

namespace wavecc::opt {

class LoweringRebuilder : public ir::Rebuilder {
 public:
  LoweringRebuilder(const ir::Function& function, const target::Chip& chip, ir::Effort effort)
      : Rebuilder(function, effort), legalizer(builder, chip) {}

 protected:
  ir::Value rewrite(ir::Value old, const ir::Instruction& instruction) override;

  Legalizer legalizer;
};

}  // namespace wavecc::opt

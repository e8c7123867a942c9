// A rebuild that lowers whatever it copies. A pass that derives from it saves opt::lower its own rebuild.
#pragma once

#include "ir/rebuilder.h"
#include "opt/lower/legalizer.h"
#include "opt/lower/reciprocals.h"

namespace wavecc::opt {

class LoweringRebuilder : public ir::Rebuilder {
 public:
  LoweringRebuilder(const ir::Function& function, const target::Chip& chip, ir::Effort effort);

 protected:
  ir::Value rewrite(ir::Value old, const ir::Instruction& instruction) override;
  ir::Value step(ir::Value position) final;

  Legalizer legalizer;

 private:
  Vector<EarlyReciprocal> reciprocals_;
  uint32_t nextReciprocal_ = 0;
};

}  // namespace wavecc::opt

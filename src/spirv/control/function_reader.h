// Reads functions by following their control flow, and turns each construct into the IR's scopes:
//
//   selection   If ... Else ... End
//   loop        Loop  body  continue construct  End       a break is an exit from the Loop
//   switch      Block  If case End  If case End ...  End  a break is an exit from the Block
//   call        Block  the callee's body  End             a return is an exit from the Block
//
// A selection, a loop's body or a case gets a Block of its own only if some branch leaves it early, and so do arms that
// meet before their merge block. What the builder finds unreachable is never read.
#pragma once

#include "spirv/control/block_shapes.h"
#include "spirv/control/phis.h"

namespace wavecc::spirv {

class FunctionReader {
 public:
  explicit FunctionReader(Context& context);
  void readEntryPoint(const Instruction& entryPoint);

 private:
  // A block where an open construct ends. Branches to it leave that construct.
  struct Target {
    bool open = false;
    ir::ScopeId scope;                   // None if lanes get there only by falling through.
    Region dominator = Region::Nowhere;  // Of the edges so far.
  };
  struct BlockState {
    Target target;
    Region readIn = Region::Nowhere;
    uint32_t caseNumber = 0;  // From 1, while a switch is sorting its cases.
  };
  struct FunctionState {
    bool hasShapes = false;
    bool active = false;
  };
  struct Call {
    const Function* function = nullptr;
    const Type* resultType = nullptr;
    ir::Variable firstResult;
    ir::ScopeId scope;
  };
  struct Case;
  struct Switch;

  // calls.cpp
  void readCall(const Instruction& call);
  void bindParameters(const Instruction& call, const Function& callee);
  ir::Variable inlineFunction(const Instruction& user, FunctionId id, const Type& resultType);
  void readReturn(const Instruction& terminator);

  // constructs.cpp. `join` is the target that the code being read may fall through to. An Edge result says where
  // reading goes on.
  void follow(Edge edge, BlockId join);
  void arrive(Edge edge);
  Edge readBlock(BlockId block, BlockId join);
  void readBody(BlockId id);
  Edge readLoop(BlockId header);
  Edge readSelection(BlockId header, const Instruction& branch);
  Edge readBareCondition(BlockId block, const Instruction& branch, BlockId join);
  void readArms(BlockId block, const Instruction& branch, BlockId join, ir::Hint hint);
  Target open(BlockId block, ir::ScopeId scope);
  Target openJoin(BlockId block);
  void close(BlockId block, Target outer);
  BlockId blockAt(const Instruction& in, uint32_t word) const {
    return module_.blockNamed(in, in[word], *call_.function);
  }
  Instruction labelOf(BlockId block) const { return module_.at(module_.blocks[block].label); }

  // discards.cpp
  void readDiscard(BlockId block, const Instruction& terminator);
  BlockId findKill(BlockId start) const;
  Edge readDemotingArm(BlockId block, const Instruction& branch, Value condition);

  // switches.cpp
  Edge readSwitch(BlockId header, const Instruction& terminator);
  void sortCases(Switch& choice);
  void orderCases(Switch& choice);
  Value matches(const Switch& choice, const Case& entry);
  void readCases(const Switch& choice);

  Context& context_;
  const Module& module_;
  ir::Builder& builder_;
  Dominators& dominators_;
  Phis phis_;
  BlockShapes shapes_;
  IdVector<BlockId, BlockState> blocks_;
  IdVector<FunctionId, FunctionState> functions_;
  Call call_;
  ir::ScopeId entryScope_;
  BlockId demotingBlock_;  // Lanes fall through its OpKill, to the end of an If.
  uint32_t depth_ = 0;
};

}  // namespace wavecc::spirv

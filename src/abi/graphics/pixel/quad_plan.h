// Decides where a fragment shader needs whole quads, and what it computes elsewhere than its source does.
//
// Helper lanes run from the launch to the last operation that looks at a neighbour. An operation like that in divergent
// code would see lanes that took another path, so what it reads is computed before the paths part, where that can be
// done. Inputs are read as late as they can be, since they cost nothing to keep until then.
#pragma once

#include "ir/function.h"
#include "target/chip.h"

namespace wavecc::abi {

struct QuadPlan {
  // The value, and whatever it needs, is made just before `place`.
  struct Move {
    ir::Value place;
    ir::Value value;
    ir::Value heldUntil;     // If set, every lane keeps the value in one register until after this position.
    bool isClamped = false;  // What is held is a cube's slice, with the cure for CubeLayerClamp.
  };
  struct Facts {
    bool isLate = false;         // Only a move makes it.
    bool isSoftDiscard = false;  // An If that holds only a Discard, and perhaps an Exit that the lanes can do without.
    bool isHeld = false;         // A sample whose coordinates are held.
  };

  ir::Value lastQuadUse;  // None if there is none.
  Vector<Move> moves;     // In order of place.
  IdVector<ir::Value, Facts> facts;
  IdVector<ir::ScopeId, bool> vanishes;  // A Block that only soft discards leave.
  bool discards = false;
  bool writesMemory = false;
};

QuadPlan planQuads(const ir::Function& function, const target::Chip& chip);

// Whether helper lanes must not do it.
bool hasSideEffect(const ir::Instruction& instruction);

// Whether `coordinate`, which lies among those below, needs the cure for CubeLayerClamp.
bool needsClamp(const ir::Function& function, const ir::Instruction& sample, const ir::Value& coordinate,
                const target::Chip& chip);

// The parts of an implicit sample's address that the hardware takes differences of, or the whole if it has none.
std::span<const ir::Value> coordinatesOf(const ir::Function& function, const ir::Instruction& sample);

}  // namespace wavecc::abi

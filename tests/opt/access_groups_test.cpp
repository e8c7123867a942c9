#include "opt/memory/access_groups.h"

#include <gtest/gtest.h>

#include "ir/builder.h"

namespace wavecc::opt {
namespace {

using namespace ir;

// Whether loads of two neighbouring dwords may run as one, with lanes ending between them.
bool joinsLoadsAroundDiscard(bool isInAddressWindow) {
  Arena arena;
  Shader shader(arena);
  shader.stage = Stage::Fragment;
  Builder builder(shader, Effort::Simplify);
  const Value high = isInAddressWindow ? builder.word(0x8000) : builder.argument(Type::B32, 1);
  const Value base = builder.collect(builder.argument(Type::B32, 0), high);
  for (const uint32_t byte : {0, 4}) {
    const Value loaded = builder.load(Type::B32, {Space::Global, base, builder.word(0), byte, 4, Flag::ReadOnly});
    builder.emit(Op::KeepLanes, builder.emit(Op::Eq, loaded, builder.emit(Op::LaneId)));
  }
  const AccessGroups groups = groupAccesses(builder.finish(), true);
  EXPECT_EQ(groups.members.size(), 2U);
  return groups.members[0].group == groups.members.back().group;
}

TEST(AccessGroups, OnlyALoadThatCannotFaultRunsInLanesThatEndBeforeIt) {
  EXPECT_TRUE(joinsLoadsAroundDiscard(true));
  EXPECT_FALSE(joinsLoadsAroundDiscard(false));
}

// Whether a load after the barrier may be taken for one of memory that never changes, in a shader that writes none.
bool takesForUnchanged(Barrier barrier) {
  Arena arena;
  Shader shader(arena);
  shader.stage = Stage::Fragment;
  Builder builder(shader, Effort::Simplify);
  builder.barrier(barrier);
  const Value loaded = builder.load(Type::B32, {Space::Buffer, builder.argument(Type::B128, 0), builder.word(0), 0, 4});
  builder.emit(Op::KeepLanes, builder.emit(Op::Eq, loaded, builder.emit(Op::LaneId)));
  const AccessGroups groups = groupAccesses(builder.finish(), true);
  return groups.members[0].position < groups.firstChange;
}

TEST(AccessGroups, AShaderThatOnlyReadsSeesWhatItAcquiresFromTheDevice) {
  using enum Barrier::Ordering;
  EXPECT_FALSE(takesForUnchanged({Reach::Invocation, Reach::Device, {Acquire, DeviceMemory}}));
  EXPECT_TRUE(takesForUnchanged({Reach::Invocation, Reach::Device, {Release, DeviceMemory}}));
  EXPECT_TRUE(takesForUnchanged({Reach::Workgroup, Reach::Workgroup, {Acquire, Release, DeviceMemory}}));
}

}  // namespace
}  // namespace wavecc::opt

// Pointers into storage buffers and shared memory as values.
#include <gtest/gtest.h>

#include "shaders/support/shader.h"

namespace wavecc::shaders {
namespace {

constexpr uint32_t kLanes = 75;

// %first and %second are an array of two buffers, and %left and %right are arrays in shared memory.
Shader withPointers(const std::string& variables, const std::string& body, const std::string& functions = {}) {
  Shader shader(Assembly{.capabilities = "OpCapability VariablePointers",
                         .interface = "%inputs %results %nextWord %pair %left %right %remembered",
                         .decorations = R"(OpDecorate %WordPointer ArrayStride 4
                                           OpDecorate %pair DescriptorSet 0
                                           OpDecorate %pair Binding 2)",
                         .declarations = R"(%Pair = OpTypeArray %Buffer %u2
                                     %PairPointer = OpTypePointer StorageBuffer %Pair
                                             %Row = OpTypeArray %uint %u75
                                      %RowPointer = OpTypePointer Workgroup %Row
                                     %CellPointer = OpTypePointer Workgroup %uint
                                        %Pointers = OpTypeArray %WordPointer %u3
                                   %LocalPointers = OpTypePointer Function %Pointers
                                      %LocalPlace = OpTypePointer Function %WordPointer
                                    %PrivatePlace = OpTypePointer Private %CellPointer
                                          %Choose = OpTypeFunction %WordPointer %bool %WordPointer %WordPointer
                                          %noWord = OpConstantNull %WordPointer
                                          %noCell = OpConstantNull %CellPointer
                                        %backward = OpConstant %int -1
                                            %pair = OpVariable %PairPointer StorageBuffer
                                            %left = OpVariable %RowPointer Workgroup
                                           %right = OpVariable %RowPointer Workgroup
                                      %remembered = OpVariable %PrivatePlace Private %noCell)",
                         .variables = variables,
                         .body = R"(%first = OpAccessChain %BufferPointer %pair %u0
                                   %second = OpAccessChain %BufferPointer %pair %u1
                                      %bit = OpBitwiseAnd %uint %input %u1
                                      %odd = OpINotEqual %bool %bit %u0
                                 )" +
                                 body + "\nOpReturn",
                         .functions = functions,
                         .minorVersion = 4});
  return shader.groups(1).buffer({0, 2, 0}, Bytes(4 * kLanes, 1)).buffer({0, 2, 1}, Bytes(8 * kLanes, 2));
}

bool isOdd(uint32_t id) { return inputs[id] % 2 != 0; }

TEST(VariablePointers, LanesChooseDifferentBuffers) {
  std::vector<uint32_t> first(kLanes, 0x01010101);
  std::vector<uint32_t> second(2 * kLanes, 0x02020202);
  for (uint32_t id = 0; id < kLanes; ++id) (isOdd(id) ? first : second)[id] = inputs[id] + 5;
  withPointers("", R"(%block = OpSelect %BufferPointer %odd %first %second
                     %length = OpArrayLength %uint %block 0
                               PUT %length
                       %word = OpAccessChain %WordPointer %block %u0 %id
                        %old = OpLoad %uint %word
                               PUT %old
                               OpStore %word %input
                     %stored = OpAtomicIAdd %uint %word %u1 %u0 %u5
                               PUT %stored)")
      .buffer({0, 2, 0}, Bytes(4 * kLanes, 1), bytesOf(first))
      .buffer({0, 2, 1}, Bytes(8 * kLanes, 2), bytesOf(second))
      .expect([](Lane& lane) {
        lane.put(isOdd(lane.id) ? kLanes : 2 * kLanes);
        lane.put(isOdd(lane.id) ? 0x01010101 : 0x02020202);
        lane.put(inputs[lane.id]);
      });
}

TEST(VariablePointers, WalkBackwardsThroughALoopsPhi) {
  withPointers("", R"(%start = OpAccessChain %WordPointer %inputs %u0 %u80
                       %goal = OpAccessChain %WordPointer %inputs %u0 %id
                               OpBranch %loop
                       %loop = OpLabel
                     %cursor = OpPhi %WordPointer %start %entry %next %loop
                        %sum = OpPhi %uint %u0 %entry %total %loop
                       %next = OpPtrAccessChain %WordPointer %cursor %backward
                       %word = OpLoad %uint %next
                      %total = OpIAdd %uint %sum %word
                       %more = OpPtrNotEqual %bool %next %goal
                               OpLoopMerge %end %loop None
                               OpBranchConditional %more %loop %end
                        %end = OpLabel
                               PUT %total
                   %distance = OpPtrDiff %uint %next %start
                               PUT %distance
                       %back = OpISub %uint %u0 %id
                      %early = OpPtrAccessChain %WordPointer %start %back
                    %earlier = OpLoad %uint %early
                               PUT %earlier)")
      .expect([](Lane& lane) {
        uint32_t total = 0;
        for (uint32_t i = lane.id; i < 80; ++i) total += inputs[i];
        lane.put(total);
        lane.put(lane.id - 80);
        lane.put(inputs[80 - lane.id]);
      });
}

TEST(VariablePointers, PassThroughCallsAndIndexedVariables) {
  withPointers("%table = OpVariable %LocalPointers Function",
               R"(%one = OpAccessChain %WordPointer %first %u0 %u7
                  %two = OpAccessChain %WordPointer %second %u0 %u7
               %chosen = OpFunctionCall %WordPointer %choose %odd %one %two
                  %all = OpCompositeConstruct %Pointers %chosen %inputPointer %noWord
                         OpStore %table %all
                %index = OpUMod %uint %id %u3
                %place = OpAccessChain %LocalPlace %table %index
                %found = OpLoad %WordPointer %place
               %isNull = OpPtrEqual %bool %found %noWord
                 %safe = OpSelect %WordPointer %isNull %two %found
                 %word = OpLoad %uint %safe
                         PUT %word
                %isOne = OpPtrEqual %bool %safe %one
                 %flag = OpSelect %uint %isOne %u1 %u0
                         PUT %flag)",
               R"(%choose = OpFunction %WordPointer None %Choose
                   %which = OpFunctionParameter %bool
                       %a = OpFunctionParameter %WordPointer
                       %b = OpFunctionParameter %WordPointer
                    %head = OpLabel
                            OpSelectionMerge %no None
                            OpBranchConditional %which %yes %no
                     %yes = OpLabel
                            OpReturnValue %a
                      %no = OpLabel
                            OpReturnValue %b
                            OpFunctionEnd)")
      .expect([](Lane& lane) {
        const bool isOne = lane.id % 3 == 0 && isOdd(lane.id);
        lane.put(lane.id % 3 == 1 ? inputs[lane.id] : isOne ? 0x01010101 : 0x02020202);
        lane.put(isOne);
      });
}

TEST(VariablePointers, ColumnsOfAMatrixCanBeCompared) {
  Shader(Assembly{.capabilities = "OpCapability VariablePointersStorageBuffer",
                  .interface = "%inputs %results %nextWord %holder",
                  .decorations = R"(OpDecorate %Holder Block
                                    OpMemberDecorate %Holder 0 Offset 0
                                    OpMemberDecorate %Holder 0 RowMajor
                                    OpMemberDecorate %Holder 0 MatrixStride 16
                                    OpDecorate %holder DescriptorSet 0
                                    OpDecorate %holder Binding 2)",
                  .declarations = R"(%Column = OpTypeVector %float 4
                                     %Matrix = OpTypeMatrix %Column 4
                                     %Holder = OpTypeStruct %Matrix
                              %HolderPointer = OpTypePointer StorageBuffer %Holder
                              %ColumnPointer = OpTypePointer StorageBuffer %Column
                                     %holder = OpVariable %HolderPointer StorageBuffer)",
                  .body = R"(%index = OpUMod %uint %id %u4
                               %own = OpAccessChain %ColumnPointer %holder %u0 %index
                             %third = OpAccessChain %ColumnPointer %holder %u0 %u2
                              %same = OpPtrEqual %bool %own %third
                              %flag = OpSelect %uint %same %u1 %u0
                                      PUT %flag
                                      OpReturn)",
                  .minorVersion = 4})
      .buffer({0, 2}, Bytes(64))
      .expect([](Lane& lane) { lane.put(lane.id % 4 == 2); });
}

TEST(VariablePointers, ReachSharedMemoryWhoseFirstByteIsNotNull) {
  withPointers("", R"(%leftCell = OpAccessChain %CellPointer %left %u0
                     %rightCell = OpAccessChain %CellPointer %right %id
                       %atFirst = OpLoad %CellPointer %remembered
                        %wasSet = OpPtrNotEqual %bool %atFirst %noCell
                         %isSet = OpPtrNotEqual %bool %leftCell %noCell
                        %differ = OpLogicalNotEqual %bool %wasSet %isSet
                          %flag = OpSelect %uint %differ %u1 %u0
                                  PUT %flag
                           %own = OpPtrAccessChain %CellPointer %leftCell %id
                                  OpStore %own %u1
                                  OpStore %rightCell %u2
                        %chosen = OpSelect %CellPointer %odd %own %rightCell
                                  OpStore %remembered %chosen
                          %cell = OpLoad %CellPointer %remembered
                                  OpStore %cell %input
                      %leftWord = OpLoad %uint %own
                     %rightWord = OpLoad %uint %rightCell
                      %distance = OpPtrDiff %uint %own %leftCell
                                  PUT %leftWord
                                  PUT %rightWord
                                  PUT %distance)")
      .expect([](Lane& lane) {
        lane.put(1);
        lane.put(isOdd(lane.id) ? inputs[lane.id] : 1);
        lane.put(isOdd(lane.id) ? 2 : inputs[lane.id]);
        lane.put(lane.id);
      });
}

TEST(VariablePointers, APrivateVariableMayStartAsAGlobalOne) {
  Shader(Assembly{.capabilities = "OpCapability VariablePointers",
                  .declarations = R"(%Row = OpTypeArray %uint %u75
                              %RowPointer = OpTypePointer Workgroup %Row
                             %CellPointer = OpTypePointer Workgroup %uint
                                %RowPlace = OpTypePointer Private %RowPointer
                             %BufferPlace = OpTypePointer Private %BufferPointer
                                     %row = OpVariable %RowPointer Workgroup
                                %rowPlace = OpVariable %RowPlace Private %row
                             %bufferPlace = OpVariable %BufferPlace Private %inputs)",
                  .body = R"(%buffer = OpLoad %BufferPointer %bufferPlace
                               %word = OpAccessChain %WordPointer %buffer %u0 %id
                             %loaded = OpLoad %uint %word
                               %cell = OpAccessChain %CellPointer %row %id
                                       OpStore %cell %loaded
                            %sameRow = OpLoad %RowPointer %rowPlace
                           %sameCell = OpAccessChain %CellPointer %sameRow %id
                               %kept = OpLoad %uint %sameCell
                                       PUT %kept
                                       OpReturn)"})
      .groups(1)
      .expect([](Lane& lane) { lane.put(inputs[lane.id]); });
}

}  // namespace
}  // namespace wavecc::shaders

if(NOT TARGET wavecc_llvm_plugin)
  return()
endif()

wavecc_test(llvm wavecc_harness_assembler wavecc_harness_ir_program wavecc_harness_scratch_folder wavecc_random
            wavecc_llvm)
add_dependencies(llvm_tests wavecc_llvm_plugin wavecc_command)
target_compile_definitions(llvm_tests PRIVATE WAVECC_COMMAND="$<TARGET_FILE:wavecc_command>"
                           WAVECC_LIBRARY="$<TARGET_FILE:wavecc_shared>" WAVECC_READELF="${CMAKE_READELF}")

# Runs some tests of another suite with LLVM.
function(wavecc_test_with_llvm name suite filter)
  add_test(NAME llvm.${name} COMMAND ${suite}_tests --gtest_filter=${filter}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/${suite})
  set_tests_properties(llvm.${name} PROPERTIES ENVIRONMENT "WAVECC_TEST_CHIPS=gfx900,gfx1030,gfx1100;${ARGN}")
endfunction()

wavecc_test_with_llvm(RingsAndScratch graphics MergedStages.* WAVECC_BACKEND=llvm)
wavecc_test_with_llvm(Pixels graphics Quads.Give*:Quads.ServeSamplesIn*:Helpers.*:Discards.* WAVECC_BACKEND=llvm)
wavecc_test_with_llvm(MixedPipelines graphics Tessellation.Follows*:MergedStages.Keep* WAVECC_BACKEND=llvm:vert,frag)
wavecc_test_with_llvm(Kernels opencl * WAVECC_BACKEND=llvm)
wavecc_test_with_llvm(FloatModes shaders FloatControls.AChoice*:FloatControls.Operations* WAVECC_TEST_BACKEND=llvm)
# In turn: dual sources, a push constant in s0, samples in a waterfall loop, and a parameter's load after branches.
foreach(seed 11 55 65 67)
  wavecc_test_with_llvm(RandomPipeline${seed} graphics RandomPipelines.Agree* WAVECC_TEST_BACKEND=llvm
                        WAVECC_FIRST_PIPELINE=${seed} WAVECC_PIPELINES=1)
endforeach()

// Takes an input on through code generation, with validation.
#pragma once

#include "fuzz/targets.h"
#include "runner/compiler.h"

namespace wavecc::fuzz {

// How to compile. An input carries these as one word, so that the fuzzer explores them too.
struct Settings {
  uint32_t chip : 8;  // Its index, which wraps around.
  uint32_t wave32 : 1;
  uint32_t unoptimised : 1;
  uint32_t fewestRegisters : 1;
  uint32_t robustBuffers : 1;
  uint32_t allOutputs : 1;
  uint32_t unused : 5;
  uint32_t graphicsFlags : 14;
};

const runner::Compiler& sharedCompiler();

// These three throw a Fault unless the result is code, or else exactly one error that blames the input.
Refusal compile(runner::Request request);
Refusal compileStages(std::span<const Bytes> modules, wavecc_format format, Settings settings);
Refusal compileKernels(std::vector<std::vector<uint32_t>> modules, Settings settings);

}  // namespace wavecc::fuzz

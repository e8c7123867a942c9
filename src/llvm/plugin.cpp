// The LLVM back end: text, LLVM, and then its object file read into the program that the native back end would give.
#include "backend/plugin.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "isa/accesses.h"
#include "isa/encoding/decode.h"
#include "isa/encoding/encode.h"
#include "isa/graphics.h"
#include "isa/waitcnt.h"
#include "llvm/generate.h"
#include "llvm/object_file.h"
#include "llvm/symbols.h"
#include "llvm/text/held_coordinates.h"
#include "llvm/whole_wave.h"
#include "target/registers.h"

namespace wavecc::llvm {
namespace {

using enum isa::Opcode;

constexpr uint32_t kSpilledSgprs = 4, kSpilledVgprs = 8;
constexpr uint32_t kComputeScratchSize = 0xb860, kGraphicsScratchSize = 0x286e8;
constexpr BitField kScratchGranules{12, 18};
constexpr int32_t kLongestWaitStates = 5;

// LLVM has waited for memory, but knows nothing of the hazards that reach into the next part.
void addJump(backend::Program& program, const target::Chip& chip, uint32_t waveSize, uint32_t addressSgpr) {
  const auto add = [&](isa::Opcode opcode, int32_t immediate, isa::Operand source = isa::Operand::None) {
    isa::Instruction instruction{.opcode = opcode, .encoding = isa::info(opcode).encoding};
    instruction.sources[0] = source;
    instruction.modifiers.immediate = immediate;
    std::array<uint32_t, isa::kMaxInstructionWords> words;
    program.words.append(std::span(words).first(isa::encode(chip, waveSize, instruction, words.data())));
  };
  if (chip.has(target::Erratum::ManualWaitStates)) add(s_nop, kLongestWaitStates - 1);
  if (isa::hasOpcode(chip, s_waitcnt_depctr)) add(s_waitcnt_depctr, 0);
  if (chip.has(target::Erratum::LdsBranchVmemWar)) add(s_waitcnt_vscnt, 0, isa::Operand::Null);
  add(s_setpc_b64, 0, isa::sgpr(addressSgpr));
}

// LLVM 22 counts the VALU instructions before a parameter's load along one path, which may not be the shortest.
void waitForAllValus(isa::Instruction& load, const target::Chip& chip, uint32_t waveSize, uint32_t& word) {
  isa::ParameterControl control = isa::parameterControl(load);
  control.valuWait = 0;
  load.modifiers.immediate = isa::immediateOf(control);
  std::array<uint32_t, isa::kMaxInstructionWords> words;
  isa::encode(chip, waveSize, load, words.data());
  word = words[0];
}

// Gives the word after the first s_getpc_b64.
uint32_t decode(backend::Program& program, const target::Chip& chip, uint32_t waveSize) {
  uint32_t programCounter = 0;
  for (uint32_t word = 0; word < program.words.size();) {
    const auto decoded = isa::decode(chip, program.words.slice(word, program.words.size() - word));
    if (!decoded)
      failUnsupported(Origin::Unknown, "LLVM made an instruction that wavecc does not know: {:#010x}",
                      program.words[word]);
    const uint32_t start = std::exchange(word, word + decoded->words);
    for (isa::Instruction instruction : decoded->instructions()) {
      if (instruction.encoding == isa::Encoding::LdsDirect)
        waitForAllValus(instruction, chip, waveSize, program.words[start]);
      program.instructions.push(instruction);
      program.origins.push(Origin::Unknown);
      if (instruction.opcode == s_getpc_b64 && !programCounter) programCounter = word;
      program.copies +=
          instruction.opcode == s_mov_b32 || instruction.opcode == s_mov_b64 || instruction.opcode == v_mov_b32;
      for (const auto accesses : {isa::registersRead, isa::registersWritten})
        for (const isa::RegisterRange range : accesses(instruction, waveSize))
          if (range.first < isa::sgpr(chip.limits.sgprs))
            program.sgprs = std::max(program.sgprs, uint32_t(range.end()));
    }
  }
  return programCounter;
}

void readSettings(backend::Program& program, const ObjectFile& object, const target::Chip& chip, uint32_t waveSize) {
  const uint32_t vgprBlocks = target::rsrc1::kVgprBlocks.get(object.settings[0].value) + 1;
  program.vgprs = std::max(program.vgprs, vgprBlocks * target::rsrc1::vgprBlock(waveSize));
  for (const auto [address, value] : object.settings) {
    if (address == kSpilledSgprs) program.spilledSgprs = value;
    if (address == kSpilledVgprs) program.spilledVgprs = value;
    if (address == kComputeScratchSize || address == kGraphicsScratchSize)
      program.scratchBytes = kScratchGranules.get(value) * chip.limits.scratchGranule / waveSize;
  }
}

// LLVM may load either half of a distance more than once, so each is paired with the first of the other kind.
void relocate(backend::Program& program, const ObjectFile& object, uint32_t programCounter) {
  for (const ObjectFile::Relocation& each : object.relocations) {
    if (each.symbol == kConstantsSymbol) {
      program.words[each.word] = each.isHigh ? 0 : 4 * (program.constantDataWord - programCounter);
      continue;
    }
    const auto other = std::ranges::find_if(object.relocations, [&](const ObjectFile::Relocation& candidate) {
      return candidate.symbol == each.symbol && candidate.isHigh != each.isHigh;
    });
    if (other == object.relocations.end())
      failUnsupported(Origin::Unknown, "LLVM's code takes only half of the address of a variable");
    uint32_t variable = 0;
    std::from_chars(each.symbol.begin() + kVariablePrefix.size(), each.symbol.end(), variable);
    program.dataReferences.push(
        {variable, programCounter, each.isHigh ? other->word : each.word, each.isHigh ? each.word : other->word});
  }
}

backend::Program compileOnce(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                             const backend::Options& options, WarningSink& warnings) {
  const ir::Shader& shader = *function.shader;
  const ModuleText module = translate(function, arguments, chip, options);
  if (options.listing) *options.listing += module.text;
  const Generated generated = generate(module, shader, chip, options, warnings);
  const ObjectFile object(generated.object);

  backend::Program program = backend::emptyProgram(function.arena());
  const backend::RegisterCounts launched = backend::launchRegisters(arguments);
  const backend::RegisterCounts passed = options.handedOn ? backend::launchRegisters(*options.handedOn) : launched;
  program.sgprs = std::max(launched.sgprs, passed.sgprs);
  program.vgprs = std::max(launched.vgprs, passed.vgprs);
  program.words.append(object.code);
  program.llvmIr.append(generated.ir);
  if (module.nextPartSgpr) addJump(program, chip, shader.waveSize, *module.nextPartSgpr);
  const uint32_t programCounter = decode(program, chip, shader.waveSize);
  if (movesValuesOfInactiveLanes(program.instructions, shader.waveSize)) {
    constexpr const char* kFault = "LLVM ran short of registers in a subgroup operation, and values may be wrong";
    if (options.sgprLimit || options.vgprLimit) failUnsupported(Origin::Unknown, kFault);
    warnings.warn(Origin::Unknown, kFault);
  }
  readSettings(program, object, chip, shader.waveSize);
  backend::appendConstantData(program, chip, shader.constantData);
  relocate(program, object, programCounter);
  backend::warnOfSpills(program, {}, warnings);
  for (const ir::Instruction& each : function.instructions)
    if (readsInactiveLanes(function, each))
      warnings.warn(each.origin, "under LLVM, the level of detail may be wrong where the lanes of a quad part ways");
  return program;
}

// LLVM's allocator may give up at a limit where wavecc's would spill. Its errors have no codes, so the limits are to
// blame if the shader compiles without them.
backend::Program compile(const ir::Function& function, const abi::Arguments& arguments, const target::Chip& chip,
                         const backend::Options& options, WarningSink& warnings) {
  try {
    return compileOnce(function, arguments, chip, options, warnings);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Unsupported || !(options.sgprLimit || options.vgprLimit)) throw;
  }
  backend::Options unlimited = options;
  unlimited.sgprLimit = unlimited.vgprLimit = 0;
  const backend::Program program = compileOnce(function, arguments, chip, unlimited, warnings);
  warnings.warn(Origin::Unknown, "LLVM cannot keep to the register limits, so they are left aside");
  return program;
}

}  // namespace
}  // namespace wavecc::llvm

extern "C" __attribute__((visibility("default")))
const wavecc::backend::Plugin wavecc_llvm_plugin = {WAVECC_INTERFACE_ID, wavecc::llvm::compile};

// The wave never resumes, so the handler may spoil its s0 and v0. Every instruction is the same in both wave sizes.
#include "compiler/trap_handler.h"

#include <cstddef>

#include "backend/emit/code.h"
#include "compiler/records.h"
#include "isa/encoding/encode.h"
#include "isa/text/disassemble.h"
#include "target/registers.h"
#include "wavecc/traps.h"

namespace wavecc::compiler {
namespace {

using enum isa::Opcode;
using backend::makeInstruction;
using isa::Operand;

constexpr uint32_t kWaveSize = 64;
constexpr uint8_t kModeRegister = 1, kStatusRegister = 2, kTmaLowRegister = 18, kTmaHighRegister = 19;
constexpr int32_t kGetTmaMessage = 130;

enum class Tma : uint8_t { InOperands, InHardwareRegisters, ByMessage };

// The numbers that s_getreg takes.
struct Model {
  target::Generation since;
  Tma tma;
  uint8_t exceptions;
  uint8_t memoryViolationBit;
  uint8_t hardwareId;
};

// clang-format off
constexpr Model kModels[] = {
    {target::Generation::Gfx12, Tma::ByMessage,           17, 4, 23},
    {target::Generation::Gfx11, Tma::ByMessage,            3, 8, 23},
    {target::Generation::Gfx10, Tma::InHardwareRegisters,  3, 8, 23},
    {target::Generation::Gfx9,  Tma::InHardwareRegisters,  3, 8,  4},
    {target::Generation::Gfx8,  Tma::InOperands,           3, 8,  4},
};
// clang-format on

const Model& modelOf(const target::Chip& chip) {
  const Model* model = kModels;
  while (model->since > chip.generation) ++model;
  return *model;
}

class Writer {
 public:
  Writer(const target::Chip& chip, Arena& arena) : chip_(chip), model_(modelOf(chip)), words_(arena) {}

  Vector<uint32_t> write() {
    readRegister(status_, kStatusRegister);  // Before SCC and EXEC change.
    add(makeInstruction(s_mov_b64, exec_, Operand::ExecLo));
    // The shader's accesses may still be writing registers.
    waitForAll();
    add(makeInstruction(s_mov_b64, Operand::ExecLo, Operand::Zero + 1));
    describeRecord();

    add(makeInstruction(v_mov_b32, kData, Operand::Zero + 1));
    access(buffer_atomic_add_u32, offsetof(wavecc_trap_record, waves));
    waitForAll();
    add(makeInstruction(v_readfirstlane_b32, kScalar, kData));
    waitForRegisters();
    add(makeInstruction(s_cmp_eq_u32, Operand::None, kScalar, Operand::Zero));
    addWithImmediate(makeInstruction(s_cbranch_scc1), 1);
    add(makeInstruction(s_endpgm));

    fillRecord();
    waitForAll();
    add(makeInstruction(s_endpgm));
    return words_;
  }

 private:
  static constexpr Operand kScalar = isa::sgpr(0), kData = isa::vgpr(0);

  void add(const isa::Instruction& instruction) {
    std::array<uint32_t, isa::kMaxInstructionWords> encoded;
    words_.append(std::span(encoded).first(isa::encode(chip_, kWaveSize, instruction, encoded.data())));
  }

  void addWithImmediate(isa::Instruction instruction, int32_t immediate) {
    instruction.modifiers.immediate = immediate;
    add(instruction);
  }

  void addWithLiteral(isa::Instruction instruction, uint32_t literal) {
    instruction.literal = literal;
    add(instruction);
  }

  void readRegister(Operand result, uint8_t number, BitField bits = {0, 32}) {
    addWithImmediate(makeInstruction(s_getreg_b32, result), number | bits.shift << 6 | (bits.width - 1) << 11);
  }

  void waitForRegisters() {
    if (isa::hasOpcode(chip_, s_waitcnt_depctr)) add(makeInstruction(s_waitcnt_depctr));
  }

  void waitForAll() {
    if (chip_.has(target::Feature::SplitCounters)) {
      for (const isa::Opcode wait :
           {s_wait_loadcnt_dscnt, s_wait_samplecnt, s_wait_storecnt, s_wait_expcnt, s_wait_kmcnt})
        add(makeInstruction(wait));
    } else {
      add(makeInstruction(s_waitcnt));
      if (chip_.has(target::Feature::StoreCounter)) add(makeInstruction(s_waitcnt_vscnt, Operand::None, Operand::Null));
    }
    waitForRegisters();
  }

  void describeRecord() {
    if (model_.tma == Tma::InOperands) {
      add(makeInstruction(s_mov_b64, descriptor_, Operand::Ttmp0 + 2));
    } else {
      if (model_.tma == Tma::ByMessage) {
        addWithImmediate(makeInstruction(s_sendmsg_rtn_b64, descriptor_), kGetTmaMessage);
        waitForAll();
      } else {
        readRegister(descriptor_, kTmaLowRegister);
        readRegister(descriptor_ + 1, kTmaHighRegister);
      }
      add(makeInstruction(s_lshl_b64, descriptor_, descriptor_, Operand::Zero + 8));
      waitForRegisters();
    }
    addWithLiteral(makeInstruction(s_and_b32, descriptor_ + 1, descriptor_ + 1, Operand::Literal),
                   target::buffer_descriptor::kWord1AddressHigh.largest());
    add(makeInstruction(s_mov_b32, descriptor_ + 2, Operand::Zero + sizeof(wavecc_trap_record)));
    addWithLiteral(makeInstruction(s_mov_b32, descriptor_ + 3, Operand::Literal),
                   target::rawBufferDescriptor(chip_, 0, 0)[3]);
    waitForRegisters();
  }

  void access(isa::Opcode opcode, size_t offset) {
    const bool isAtomic = opcode == buffer_atomic_add_u32;
    const bool hasScopes = chip_.has(target::Feature::ScopedCaches);
    isa::Instruction instruction = makeInstruction(opcode, isAtomic ? kData : Operand::None, descriptor_);
    instruction.sources[2] = hasScopes ? Operand::Null : Operand::Zero;
    instruction.sources[3] = kData;
    instruction.modifiers.glc = isAtomic;
    if (hasScopes) instruction.modifiers.scope = isa::Scope::System;
    addWithImmediate(instruction, int32_t(offset));
  }

  void save(size_t offset, Operand first, unsigned dwords = 1) {
    for (unsigned i = 0; i < dwords; ++i) {
      add(makeInstruction(v_mov_b32, kData, first + i));
      access(buffer_store_b32, offset + 4 * size_t{i});
    }
  }

  void saveRegister(size_t offset, uint8_t number, BitField bits = {0, 32}) {
    readRegister(kScalar, number, bits);
    waitForRegisters();
    save(offset, kScalar);
  }

  void fillRecord() {
    save(offsetof(wavecc_trap_record, status), status_);
    save(offsetof(wavecc_trap_record, program_counter), programCounter_, 2);
    save(offsetof(wavecc_trap_record, exec), exec_, 2);
    saveRegister(offsetof(wavecc_trap_record, exceptions), model_.exceptions);
    saveRegister(offsetof(wavecc_trap_record, mode), kModeRegister);
    saveRegister(offsetof(wavecc_trap_record, hardware_id), model_.hardwareId);
    saveRegister(offsetof(wavecc_trap_record, is_memory_violation), model_.exceptions, {model_.memoryViolationBit, 1});
  }

  const target::Chip& chip_;
  const Model& model_;
  Vector<uint32_t> words_;
  const Operand programCounter_ = isa::firstTrapTemporary(isa::familyOf(chip_));  // The hardware puts it there.
  const Operand exec_ = programCounter_ + 2;
  const Operand descriptor_ = programCounter_ + 4;
  const Operand status_ = programCounter_ + 8;
};

}  // namespace

void requireTraps(const target::Chip& chip) {
  if (!chip.has(target::Feature::TrapHandlers))
    failUnsupported(Origin::Unknown, "there is no trap handler for {}: it needs gfx8 or later", chip.name);
}

const wavecc_executable* buildTrapHandler(const target::Chip& chip, Arena& arena) {
  requireTraps(chip);
  Vector<uint32_t> words = Writer(chip, arena).write();
  const uint32_t executableBytes = 4 * words.size();
  backend::padCode(chip, words);
  return lend(arena, wavecc_executable{.name = "Trap Handler",
                                       .chip = lendText(arena, chip.name),
                                       .code = words.data(),
                                       .code_bytes = 4 * words.size(),
                                       .executable_bytes = executableBytes,
                                       .constant_data_offset = 4 * words.size(),
                                       .wave_size = kWaveSize,
                                       .registers = lend(arena, wavecc_registers{}),
                                       .layout = lend(arena, wavecc_layout{}),
                                       .disassembly = lendText(arena, isa::disassemble(chip, kWaveSize, words))});
}

}  // namespace wavecc::compiler

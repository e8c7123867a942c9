// Each row is a program, with '|' between instructions, and a word of the finding that it must get or "" for none.
// A row with an instruction in braces is two programs: clean with it, and faulty without.
#pragma once

#include <string>
#include <vector>

namespace wavecc::check {

struct Row {
  std::string program;
  std::string finding;
};

void expectFindings(const char* chipName, unsigned waveSize, bool strict, const std::vector<Row>& rows);

inline std::string valus(unsigned count) { return "|.rept " + std::to_string(count) + "|v_mov_b32 v99, 0|.endr|"; }

// The assembler takes the older mnemonics on the newer chips.
inline const std::string kLoad1 = "|global_load_dword v1, v0, s[0:1]|";
inline const std::string kLoad2 = "|global_load_dword v2, v0, s[0:1]|";
inline const std::string kUse1 = "|v_mov_b32 v9, v1|";

}  // namespace wavecc::check

// Random programs whose results depend on which lanes are active together, and a model of a wave that runs them.
//
// They have what C and GLSL cannot express side by side: exits from several scopes at once, and ballots, reductions
// and shuffles in the middle of divergent control flow.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace wavecc::backend {

class WaveProgram {
 public:
  static constexpr unsigned kNumbers = 40;  // The even ones start uniform, and tend to stay so.
  static constexpr unsigned kFlags = 6;
  static constexpr unsigned kResultsPerLane = kNumbers + kFlags;

  explicit WaveProgram(uint32_t seed);

  // It reads `kNumbers` push constants, and writes the results of each lane to binding 0:0.
  std::string text(unsigned waveSize, unsigned lanes) const;
  std::vector<uint32_t> run(unsigned waveSize, unsigned lanes, const std::vector<uint32_t>& inputs) const;

 private:
  enum class Kind : uint8_t {
    Add,
    MultiplyXor,
    Choose,
    Compare,
    Combine,
    Invert,
    CountBallot,
    ReadFirst,
    Sum,
    PrefixMaximum,
    ShuffleFromFirst,
    If,
    Block,
    Loop,
    Exit,
    ExitIf,
  };

  struct Statement {
    Kind kind;
    unsigned target, a, b;        // Numbers.
    unsigned flag, otherFlag;     // Flags.
    unsigned depth = 0;           // Of the scope that an exit leaves.
    std::vector<Statement> body;  // The first arm of an If.
    std::vector<Statement> otherwise;
  };

  class Model;
  class Writer;

  unsigned below(unsigned limit) { return random_() % limit; }
  std::vector<Statement> generate(unsigned scopes, unsigned nesting);

  std::mt19937 random_;
  int budget_ = 90;
  std::vector<Statement> statements_;
};

}  // namespace wavecc::backend

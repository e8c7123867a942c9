// The data that `wavecc run` takes from its command line, and gives back afterwards.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/line/scalar.h"
#include "cli/options.h"
#include "emulator/dispatch.h"

namespace wavecc::cli {

// The bytes of a file, of "zeros:BYTES" or of "TYPE:VALUE,VALUE,...".
std::string loadData(const std::string& text);

// The count in a text such as "zeros:4096", if it starts with `prefix`.
std::optional<uint32_t> byteCountAfter(std::string_view prefix, std::string_view text);

// Axes that are not given are 1.
emulator::Extent extentOf(const std::vector<uint32_t>& values, std::string_view option);

emulator::Settings emulatorSettings(const Options& options);

// What --print and --save ask for. They are checked before the run, so that a slip does not cost one.
class Results {
 public:
  // Gives the memory of the buffer that an option names, or throws.
  using FindBuffer = std::function<std::span<const std::byte>(const std::string& key)>;

  // Makes a file's bytes after the run. Empty if they are just those of the buffer.
  using Encoder = std::function<std::string()>;
  using FindEncoder = std::function<Encoder(const std::string& key, const std::string& path)>;

  Results(const Options& options, const FindBuffer& findBuffer, const FindEncoder& findEncoder = {});

  // Throws an Error, and writes nothing, if there was a fault. `place` is where in the source it lies.
  void deliver(uint64_t instructions, const std::optional<emulator::Fault>& fault, std::string_view place = {}) const;

 private:
  struct Print {
    std::span<const std::byte> bytes;
    ScalarType type;
  };
  struct Save {
    std::span<const std::byte> bytes;
    std::string path;
    Encoder encoder;
  };

  const Options& options_;
  std::vector<Print> prints_;
  std::vector<Save> saves_;
};

}  // namespace wavecc::cli

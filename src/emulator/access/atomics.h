// Read-modify-write operations, done with the host's atomics because other workgroups run at the same time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace wavecc::emulator {

// Changes the aligned value at `place`, and gives what it was.
using AtomicFunction = uint64_t (*)(std::byte* place, uint64_t data, uint64_t second);

// From words of a mnemonic, such as "min" and "i64". Null if there is no such operation.
AtomicFunction findAtomic(std::string_view operation, std::string_view type);

}  // namespace wavecc::emulator

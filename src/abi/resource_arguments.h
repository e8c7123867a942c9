// The user SGPRs that lead to descriptors and push constants, for any stage.
#pragma once

#include "abi/arguments.h"
#include "abi/usage.h"

namespace wavecc::abi {

// Appends an argument that has no register yet.
void addArgument(Arguments& arguments, ArgumentKind kind, unsigned index = 0);
// One for each of the lowest `most` indices whose bits are set.
void addArguments(Arguments& arguments, ArgumentKind kind, uint64_t indices, int most = 64);

// What does not fit in `freeUserSgprs` is reached through a pointer.
void addResourceArguments(Arguments& arguments, const Usage& usage, int freeUserSgprs);

// Gives the user SGPRs registers in order, from `first` on, and gives the next. The ring table keeps s0 and s1.
unsigned placeUserSgprs(Arguments& arguments, unsigned first);

}  // namespace wavecc::abi

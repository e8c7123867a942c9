// What every call of the C API from this folder needs.
#pragma once

#include "runner/compiler.h"

namespace wavecc::runner {

// Sets the size of each record, and lists them as the C API wants.
template <typename Record>
std::vector<const Record*> listOf(std::vector<Record>& records) {
  std::vector<const Record*> pointers;
  pointers.reserve(records.size());
  for (Record& record : records) {
    record.size = sizeof record;
    pointers.push_back(&record);
  }
  return pointers;
}

std::vector<wavecc_specialisation> recordsOf(std::span<const Specialisation> specialisations);

wavecc_callbacks callbacksInto(Compilation& compilation, bool trace, bool timesPasses);

}  // namespace wavecc::runner

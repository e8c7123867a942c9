// What a shared library gives that holds another back end. It takes the same operations as the native one.
#pragma once

#include "backend/backend.h"

namespace wavecc::backend {

struct Plugin {
  // A hash of the headers whose types cross between the two libraries, and of the plug-in's sources. It stays first.
  const char* interfaceId;
  decltype(&backend::compile) compile;
};

}  // namespace wavecc::backend

#include "support/diagnostic.h"

namespace wavecc {

void throwError(Error::Kind kind, Origin origin, fmt::string_view format, fmt::format_args arguments) {
  throw Error(kind, origin, fmt::vformat(format, arguments));
}

}  // namespace wavecc

#include "compiler/cache/build_id.h"

#include <link.h>

#include <algorithm>
#include <cstring>

namespace wavecc::compiler {
namespace {

using Segment = ElfW(Phdr);

Bytes contentsOf(const dl_phdr_info& object, const Segment& segment) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
  return {reinterpret_cast<const std::byte*>(object.dlpi_addr + segment.p_vaddr), segment.p_memsz};
}

// Empty if `notes` have none.
Bytes findBuildNote(Bytes notes, size_t alignment) {
  const auto align = [&](size_t offset) { return (offset + alignment - 1) & ~(alignment - 1); };
  for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const size_t start = align(sizeof note + note.n_namesz);
    const size_t end = align(start + note.n_descsz);
    if (end > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
        std::memcmp(&notes[sizeof note], ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
      return notes.subspan(start, note.n_descsz);
    notes = notes.subspan(end);
  }
  return {};
}

// The linker has usually hashed the object already. If not, its code and constants are hashed here.
Digest identify(const dl_phdr_info& object) {
  const std::span<const Segment> segments(object.dlpi_phdr, object.dlpi_phnum);
  for (const Segment& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    const Bytes note = findBuildNote(contentsOf(object, segment), std::max<size_t>(segment.p_align, 4));
    if (!note.empty()) return digestOf(note);
  }
  Digest digest{};
  for (const Segment& segment : segments) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_R | PF_W)) != PF_R) continue;
    const Digest pair[] = {digest, digestOf(contentsOf(object, segment))};
    digest = digestOf(std::as_bytes(std::span(pair)));
  }
  return digest;
}

int identifyIfOwn(dl_phdr_info* object, size_t /*size*/, void* result) {
  const auto own = reinterpret_cast<uintptr_t>(&identifyIfOwn);
  for (const Segment& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || own - (object->dlpi_addr + segment.p_vaddr) >= segment.p_memsz) continue;
    *static_cast<Digest*>(result) = identify(*object);
    return 1;
  }
  return 0;
}

}  // namespace

const Digest& buildId() {
  static const Digest id = [] {
    Digest found{};
    dl_iterate_phdr(identifyIfOwn, &found);
    return found;
  }();
  return id;
}

}  // namespace wavecc::compiler

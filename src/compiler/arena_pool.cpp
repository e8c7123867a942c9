#include "compiler/arena_pool.h"

#include <new>

namespace wavecc::compiler {

ArenaPool::Lease::Lease(ArenaPool& pool) : pool_(pool) {
  const std::scoped_lock lock(pool_.mutex_);
  if (pool_.idle_.empty()) pool_.idle_.emplace_front();
  held_.splice(held_.begin(), pool_.idle_, pool_.idle_.begin());
}

ArenaPool::Lease::~Lease() {
  try {
    arena().reset();
  } catch (const std::bad_alloc&) {
    return;  // Memory is short, so the arena is better freed than kept.
  }
  const std::scoped_lock lock(pool_.mutex_);
  pool_.idle_.splice(pool_.idle_.begin(), held_);
}

}  // namespace wavecc::compiler

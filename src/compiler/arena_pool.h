// A compiler's arenas: one for each call that is running, kept for the calls that follow.
#pragma once

#include <list>
#include <mutex>

#include "support/arena.h"

namespace wavecc::compiler {

class ArenaPool {
 public:
  // Has an empty arena to itself for as long as it lives.
  class Lease {
   public:
    explicit Lease(ArenaPool& pool);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    Arena& arena() { return held_.front(); }

   private:
    ArenaPool& pool_;
    std::list<Arena> held_;
  };

 private:
  std::mutex mutex_;
  std::list<Arena> idle_;  // A list, since giving a node back cannot fail.
};

}  // namespace wavecc::compiler

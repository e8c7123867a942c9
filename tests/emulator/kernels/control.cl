KERNEL(divergentLoops) {
  if (IN[0] % 7 == 0) return;
  uint steps = 0, sum = 0;
  for (uint n = IN[1] % 300 + 1; n != 1; ++steps) {
    n = n % 2 ? 3 * n + 1 : n / 2;
    if (n % 5 == 0) continue;
    for (uint i = 0; i < n % 4; ++i) sum += IN[i + steps % 8];
    if (sum % 61 == 1) break;
  }
  OUT[0] = steps;
  OUT[1] = sum;
}

KERNEL(switches) {
  uint state = IN[0];
  for (uint i = 0; i < 16; ++i) {
    switch ((i % 2 ? IN[i] : allIn[i]) % 9) {
      case 0: state += 17;
      case 1: state *= 5; break;
      case 2: OUT[i] = ~state; continue;
      case 4: state = state >> 3 | state << 29; break;
      case 5: state -= IN[state % 16]; break;
      case 7: if (state % 8 == 0) return;
      default: state ^= seed;
    }
    OUT[i] = state;
  }
}

typedef struct {
  ulong sum;
  float mean;
  uint counts[12];
} Summary;

NOINLINE uint mix(uint a, uint b) { return (a ^ b >> 3) * 0x9e3779b1; }

NOINLINE Summary summarise(const global uint* words, uint count) {
  Summary summary = {0};
  for (uint i = 0; i < count; ++i) {
    summary.sum += words[i];
    summary.counts[mix(words[i], i) % 12]++;
  }
  summary.mean = summary.sum / (float)(count + 1);
  return summary;
}

KERNEL(calls) {
  if (IN[1] % 3 == 0) OUT[15] = mix(IN[2], seed);
  const Summary summary = summarise(IN, IN[0] % 16);
  OUT_AS(ulong)[0] = summary.sum;
  OUT[2] = floatBits(summary.mean);
  for (uint i = 0; i < 12; ++i) OUT[3 + i] = summary.counts[i];
}

KERNEL(dynamicStack) {
  const uint count = seed % 50 + 16;
  private uint* words = __builtin_alloca(4 * count);
  for (uint i = 0; i < count; ++i) words[i] = mix(IN[i % 16], i);
  OUT[0] = words[IN[0] % count];
}

KERNEL(barrierAfterReturn) {
  dynamic[localIndex()] = IN[0];
  barrier();
  if (localIndex() >= 64) return;
  const uint value = dynamic[localIndex() + 64];
  barrier();
  dynamic[63 - localIndex()] = value;
  barrier();
  OUT[0] = dynamic[localIndex()];
}

// What lane `from` of this wave holds. The host's way to do any subgroup operation.
INLINE uint fromLane(LOCAL uint* exchange, uint value, uint from) {
  barrier();
  exchange[localIndex()] = value;
  barrier();
  return exchange[localIndex() - laneId() + from];
}
#define FROM(value, from) fromLane(dynamic, value, from)

INLINE ulong hostBallot(LOCAL uint* dynamic, bool condition) {
  ulong mask = 0;
  for (uint lane = 0; lane < waveSize(); ++lane) mask |= (ulong)FROM(condition, lane) << lane;
  return mask;
}

KERNEL(ballots) {
  const uint a = IN[0];
  const ulong mask = ON_GPU(__builtin_amdgcn_ballot_w64(a % 3 == 0), hostBallot(dynamic, a % 3 == 0));
  OUT_AS(ulong)[0] = mask;
  OUT[2] = ON_GPU(__builtin_amdgcn_mbcnt_hi(mask >> 32, __builtin_amdgcn_mbcnt_lo(mask, 0)), __builtin_popcountl(mask & ((1ul << laneId()) - 1)));
  OUT[3] = ON_GPU(__builtin_amdgcn_readlane(a, seed % 32), FROM(a, seed % 32));
  const uint first = ON_GPU(0, FROM(a, __builtin_ctzl(mask | 1ul << 31) ));
  if (a % 3 == 0 && (uint)mask) OUT[4] = ON_GPU(__builtin_amdgcn_readfirstlane(a), first);
}

KERNEL(swizzles) {
  const uint a = IN[0], lane = laneId();
  OUT[0] = ON_GPU(__builtin_amdgcn_ds_swizzle(a, 5 << 10 | 2 << 5 | 0x1b), FROM(a, ((lane & 0x3b) | 2) ^ 5));
  OUT[1] = ON_GPU(__builtin_amdgcn_ds_swizzle(a, 0x801b), FROM(a, lane ^ 3));
}

#define DPP(old, value, control, rows, banks, bound) __builtin_amdgcn_update_dpp(old, value, control, rows, banks, bound)

#if FROM_GFX(8)
KERNEL(shuffles) {
  const uint a = IN[0], lane = laneId(), other = IN[1] % 64, row = lane & ~15;
  const uint reach = GENERATION == 10 || GENERATION == 11 ? 32 : waveSize(), first = lane & -reach;
  OUT[0] = ON_GPU(__builtin_amdgcn_ds_bpermute(4 * other, a), FROM(a, first | other % reach));
  OUT[1] = ON_GPU(__builtin_amdgcn_ds_permute(4 * (lane + 5), a), FROM(a, first | (lane - 5) % reach));
  OUT[2] = ON_GPU(DPP(0u, a, 0x123, 15, 15, 0), FROM(a, row | (lane - 3) % 16)) + IN[2];
  const uint right = ON_GPU(0, FROM(a, row | (lane + 2) % 16));
  OUT[3] = ON_GPU(DPP(seed, a, 0x102, 5, 11, 0), lane % 16 < 14 && lane / 16 % 2 == 0 && lane / 4 % 4 != 2 ? right : seed);
  OUT[4] = ON_GPU(DPP(seed, a, 0x102, 15, 15, 1), lane % 16 < 14 ? right : 0);
}
#endif

#if FROM_GFX(8) && BEFORE_GFX(10)
KERNEL(waveShuffles) {
  const uint a = IN[0], lane = laneId();
  const uint next = ON_GPU(0, FROM(a, (lane + 1) % 64)), previous = ON_GPU(0, FROM(a, (lane - 1) % 64));
  const uint endOfRow = ON_GPU(0, FROM(a, (lane & ~15) + 63 & 63)), middle = ON_GPU(0, FROM(a, 31));
  OUT[0] = ON_GPU(DPP(seed, a, 0x130, 15, 15, 0), lane < 63 ? next : seed);
  OUT[1] = ON_GPU(DPP(a, a, 0x134, 15, 15, 0), next);
  OUT[2] = ON_GPU(DPP(seed, a, 0x138, 15, 15, 1), lane > 0 ? previous : 0);
  OUT[3] = ON_GPU(DPP(a, a, 0x13c, 15, 15, 0), previous);
  OUT[4] = ON_GPU(DPP(seed, a, 0x142, 10, 15, 0), lane & 16 ? endOfRow : seed);
  OUT[5] = ON_GPU(DPP(seed, a, 0x143, 12, 15, 0), lane & 32 ? middle : seed);
}
#endif

#if FROM_GFX(10)
KERNEL(rowShuffles) {
  const uint a = IN[0], lane = laneId();
  OUT[0] = ON_GPU(__builtin_amdgcn_permlane16(0, a, 0x89abcdef, 0x01234567, 0, 0), FROM(a, lane ^ 15));
  OUT[1] = ON_GPU(__builtin_amdgcn_permlanex16(0, a, 0x76543210, 0xfedcba98, 0, 0), FROM(a, lane ^ 16));
  OUT[2] = ON_GPU(__builtin_amdgcn_mov_dpp8(a, 001234567), FROM(a, lane ^ 7));
  OUT[3] = ON_GPU(DPP(0u, a, 0x155, 15, 15, 0), FROM(a, (lane & ~15) | 5));
  OUT[4] = ON_GPU(DPP(0u, a, 0x166, 15, 15, 0), FROM(a, lane ^ 6));
}
#endif

// With a uniform address, clang scans the wave with DPP and does one atomic for all of it.
KERNEL(waveScan) {
  SHARED uint totals[4];
  const uint wave = ON_GPU(__builtin_amdgcn_readfirstlane(localIndex() / waveSize()), localIndex() / waveSize());
  totals[wave] = 0;
  barrier();
  if (IN[0] % 5) OUT[0] = __atomic_fetch_add(totals + wave, IN[1], __ATOMIC_RELAXED);
}

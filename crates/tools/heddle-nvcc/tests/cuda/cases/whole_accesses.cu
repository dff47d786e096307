// Aligned accesses of 8 and 16 bytes do not tear, and a load in an `asm volatile` is repeated.
// PTX promises neither in full, but GPUs do both, and single-pass scans rest on them.
#include "check.h"

namespace whole_accesses {

// Each way moves a pair of equal halves.
struct Relaxed {
  __device__ static void store(uint2 *p, unsigned v) {
    asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %1};" ::"l"(p), "r"(v) : "memory");
  }
  __device__ static void store(ulonglong2 *p, unsigned long long v) {
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(p), "l"(v) : "memory");
  }
  __device__ static void load(uint2 *p, uint2 &v) {
    asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(v.x), "=r"(v.y) : "l"(p));
  }
  __device__ static void load(ulonglong2 *p, ulonglong2 &v) {
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(v.x), "=l"(v.y) : "l"(p));
  }
};

struct Hinted {
  template <class Pair> __device__ static void store(Pair *p, unsigned v) { __stcg(p, Pair{v, v}); }
  template <class Pair> __device__ static void load(Pair *p, Pair &v) { v = __ldcg(p); }
};

struct Volatile {
  __device__ static void store(uint2 *p, unsigned long long v) {
    *(volatile unsigned long long *)p = v << 32 | v;
  }
  __device__ static void store(ulonglong2 *p, unsigned __int128 v) {
    *(volatile unsigned __int128 *)p = v << 64 | v;
  }
  __device__ static void load(uint2 *p, uint2 &v) {
    unsigned long long both = *(volatile unsigned long long *)p;
    v = {unsigned(both), unsigned(both >> 32)};
  }
  __device__ static void load(ulonglong2 *p, ulonglong2 &v) {
    unsigned __int128 both = *(volatile unsigned __int128 *)p;
    v = {(unsigned long long)both, (unsigned long long)(both >> 64)};
  }
};

template <class Way, class Pair> __device__ bool stays_whole(Pair *place, unsigned stamp) {
  Pair seen;
  Way::store(place, stamp);
  Way::load(place, seen);
  return seen.x == seen.y && seen.x != 0;
}

// All blocks fight over the same places, which the lanes reach in a row and in no order.
template <class Way> __global__ void race(uint2 *narrow, ulonglong2 *wide) {
  Verdict verdict;
  unsigned lane = threadIdx.x, anywhere = scramble(lane) % 32;
  for (unsigned trip = 1; trip <= 100; trip++) {
    unsigned stamp = blockIdx.x << 16 | trip;
    REQUIRE(stays_whole<Way>(narrow + lane, stamp));
    REQUIRE(stays_whole<Way>(wide + lane, stamp));
    if ((lane + trip) % 3) REQUIRE(stays_whole<Way>(narrow + anywhere, stamp));
  }
}

CASE(wide_accesses_do_not_tear) {
  for (auto kernel : {race<Relaxed>, race<Hinted>, race<Volatile>}) {
    kernel<<<256, 32>>>(zeros<uint2>(32), zeros<ulonglong2>(32));
    PASSED();
  }
}

__global__ void forms(uint4 *data, int3 *odd) {
  Verdict verdict;
  __shared__ uint4 tile[32];
  unsigned t = threadIdx.x, x, y, z, w;
  unsigned long long low, high;
  auto cell = [&](unsigned index) { return unsigned(__cvta_generic_to_shared(tile + index)); };
  asm volatile("ld.volatile.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(data + t));
  REQUIRE(x == scramble(4 * t) && y == scramble(4 * t + 1) && w == scramble(4 * t + 3));
  asm volatile("ld.v2.s16 {%0, %1}, [%2+8];" : "=r"(x), "=r"(y) : "l"(data + t));
  REQUIRE(x == short(z) && y == int(z) >> 16);
  asm volatile("st.v4.s32 [%0], {%1, 0, %2, 7};" ::"l"(data + t), "r"(-1), "r"(t));
  asm volatile("{ .reg .b128 q; ld.relaxed.gpu.b128 q, [%2]; mov.b128 {%0, %1}, q; }"
               : "=l"(low), "=l"(high)
               : "l"(data + t));
  REQUIRE(low == ~0u && high == (7ull << 32 | t));

  asm volatile("st.shared.v4.u32 [%0], {%1, 1, 2, %2};" ::"r"(cell(t)), "r"(t), "r"(~t) : "memory");
  __syncwarp();
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "r"(cell(t ^ 5)));
  REQUIRE(x == (t ^ 5) && y == 1 && z == 2 && w == ~x);

  __stcs(odd + t, make_int3(t, 1, -t));
  int3 back = __ldcv(odd + t);
  REQUIRE(back.x == t && back.y == 1 && back.z == -t);
}

CASE(wide_accesses_move_the_right_bytes) {
  forms<<<1, 32>>>((uint4 *)upload(scrambled(128)), zeros<int3>(32));
  PASSED();
}

// The first warp waits for the last, in three ways that all look at memory on each trip.
__global__ void handshake(int *flags) {
  Verdict verdict;
  int seen;
  if (threadIdx.x == 0) {
    do asm volatile("ld.global.s32 %0, [%1];" : "=r"(seen) : "l"(flags));
    while (!seen);
    atomicExch(flags + 1, seen + 1);
    while (!(seen = __ldcg(flags + 2))) __nanosleep(20);
    REQUIRE(seen == 9);
  } else if (threadIdx.x == 32) {
    atomicExch(flags, 7);
    do asm("ld.global.s32 %0, [%1+4];" : "=r"(seen) : "l"(flags) : "memory");
    while (!seen);
    __stcg(flags + 2, seen + 1);
  }
}

CASE(a_pinned_load_is_repeated) {
  handshake<<<1, 64>>>(zeros<int>(3));
  PASSED();
}

// A tile publishes its status and its sum in one store, with no fence between the two.
enum Status { kEmpty, kOwnSum, kInclusiveSum };
constexpr int kTile = 64, kTiles = 200;

template <class Pair, class Sum> __device__ Sum look_back(Pair *tiles, int tile, Sum own) {
  int lane = threadIdx.x;
  if (lane == 0) __stcg(tiles + tile, Pair{kOwnSum, own});
  Sum before = 0;
  for (int nearest = tile - 1;; nearest -= 32) {
    Pair seen = {kInclusiveSum, 0};
    do {
      if (lane <= nearest) Relaxed::load(tiles + nearest - lane, seen);
    } while (__any_sync(~0u, seen.x == kEmpty));
    unsigned complete = __ballot_sync(~0u, seen.x == kInclusiveSum);
    Sum part = !complete || lane < __ffs(complete) ? seen.y : 0;
    for (int step = 16; step; step /= 2) part += __shfl_xor_sync(~0u, part, step);
    before += part;
    if (complete) break;
  }
  if (lane == 0) __stcg(tiles + tile, Pair{kInclusiveSum, before + own});
  return before;
}

template <class Pair, class Sum> __global__ void scan(Sum *values, Pair *tiles) {
  __shared__ Sum of_warp[2], before;
  int t = threadIdx.x;
  Sum sum = values[blockIdx.x * kTile + t];
  for (int step = 1; step < 32; step *= 2) {
    Sum below = __shfl_up_sync(~0u, sum, step);
    if (t % 32 >= step) sum += below;
  }
  if (t % 32 == 31) of_warp[t / 32] = sum;
  __syncthreads();
  if (t < 32) {
    Sum found = look_back(tiles, blockIdx.x, of_warp[0] + of_warp[1]);
    if (t == 0) before = found;
  }
  __syncthreads();
  values[blockIdx.x * kTile + t] = before + (t < 32 ? 0 : of_warp[0]) + sum;
}

template <class Pair, class Sum> void check_scan() {
  std::vector<unsigned> input = scrambled(kTiles * kTile);
  std::vector<Sum> sums(input.begin(), input.end());
  Sum *values = upload(sums);
  for (size_t i = 1; i < sums.size(); i++) sums[i] += sums[i - 1];
  scan<<<kTiles, kTile>>>(values, zeros<Pair>(kTiles));
  compare("sums", values, sums);
}

CASE(scan_with_decoupled_look_back) {
  check_scan<uint2, unsigned>();
  check_scan<ulonglong2, unsigned long long>();
}

}

// Lanes that meet from different branches, reductions, counting barriers and fences.
#include "check.h"

namespace synchronization {

__global__ void meet(int split) {
  Verdict verdict;
  __shared__ unsigned cell[64];
  int t = threadIdx.x, lane = t % 32;
  unsigned got;
  if (lane < split) {
    got = __shfl_xor_sync(~0u, scramble(t), 31);
    cell[t] = got + 1;
    __syncwarp();
    REQUIRE(cell[t ^ 31] == scramble(t) + ((lane ^ 31) < split ? 1 : 2));
  } else {
    got = __shfl_xor_sync(~0u, scramble(t), 31);
    cell[t] = got + 2;
    __syncwarp();
  }
  REQUIRE(got == scramble(t ^ 31));
}

CASE(lanes_meet_from_different_branches) {
  meet<<<2, 64>>>(11);
  PASSED();
}

__global__ void reduce_lanes() {
  Verdict verdict;
  int t = threadIdx.x, first = t & ~31, least = INT_MAX;
  unsigned sum = 0, most = 0, parity = 0, members = 0x0f0f0f0fu << (t & 4);
  for (int lane = 0; lane < 32; lane++) {
    unsigned other = scramble(first + lane);
    sum += other;
    least = min(least, (int)other);
    if (members >> lane & 1) most = max(most, other), parity ^= other;
  }
  REQUIRE(__activemask() >> t % 32 & 1);
  REQUIRE(__reduce_add_sync(~0u, scramble(t)) == sum);
  REQUIRE(__reduce_min_sync(~0u, (int)scramble(t)) == least);
  REQUIRE(__reduce_max_sync(members, scramble(t)) == most);
  REQUIRE(__reduce_xor_sync(members, scramble(t)) == parity);
  REQUIRE(__uni_sync(~0u, t < 32) && !__uni_sync(~0u, t % 2));
  REQUIRE(__shfl_up_sync(~0u, t * 0.5, 2, 8) == (t % 8 < 2 ? t : t - 2) * 0.5);
}

CASE(warp_reductions) {
  reduce_lanes<<<1, 64>>>();
  PASSED();
}

__global__ void count_votes() {
  Verdict verdict;
  int t = threadIdx.x;
  REQUIRE(__syncthreads_count(t % 3 == 0) == 24);
  REQUIRE(__syncthreads_count(t) == 69);
  REQUIRE(__syncthreads_and(t < 70) + 2 * __syncthreads_and(t != 33) == 1);
  REQUIRE(__syncthreads_or(t == 69) + 2 * __syncthreads_or(t == 70) == 1);
}

CASE(counting_barriers) {
  count_votes<<<3, 70>>>();
  PASSED();
}

// The last warp relies on volatile alone, and the last block to finish adds up the rest.
__global__ void sum(const unsigned *in, volatile unsigned *partial, unsigned *tickets) {
  __shared__ unsigned cell[128];
  __shared__ bool is_last;
  int t = threadIdx.x;
  cell[t] = in[blockIdx.x * 128 + t];
  __syncthreads();
  if (t < 64) cell[t] += cell[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile unsigned *shared = cell;
    for (int step = 32; step > 0; step /= 2) shared[t] += shared[t + step];
  }
  if (t == 0) {
    partial[blockIdx.x] = cell[0];
    __threadfence();
    is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && t == 0)
    for (unsigned block = 1; block < gridDim.x; block++) partial[0] += partial[block];
}

CASE(volatile_reduction_and_last_block) {
  std::vector<unsigned> in = scrambled(200 * 128), want(1);
  for (unsigned value : in) want[0] += value;
  unsigned *partial = zeros<unsigned>(200), *tickets = zeros<unsigned>(1);
  sum<<<200, 128>>>(upload(in), partial, tickets);
  compare("sum", partial, want);
  compare("tickets", tickets, {0u});
}

}

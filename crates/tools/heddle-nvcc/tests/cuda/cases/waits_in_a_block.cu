// Threads that wait for others of their block, in loops of many shapes and at numbered barriers.
#include "check.h"

namespace waits_in_a_block {

__device__ int any_set(int *flags, int n) {
  return n == 1 ? atomicAdd(flags, 0) : any_set(flags, n / 2) | any_set(flags + n / 2, n - n / 2);
}

__device__ int wait_below(int *flag, int depth) {
  if (depth) return wait_below(flag, depth - 1) * 3 + depth;
  while (!atomicAdd(flag, 0)) {
  }
  return 1;
}

__device__ void wait_by_recursion(volatile int *flag) {
  if (!*flag) wait_by_recursion(flag);
}

enum Shape { watchdog, leader, recursive_poll, inside_recursion, tail_recursion, exchange };

// The first warp waits for one thread of the last.
template <Shape shape> __global__ void wait_for_a_later_warp(int one) {
  Verdict verdict;
  __shared__ int flag, seen, data;
  int t = threadIdx.x;
  if (t == 0) flag = 0;
  __syncthreads();
  if (t == blockDim.x - 1) {
    data = 42;
    __threadfence_block();
    atomicExch(&flag, 1);
  }
  if (t >= 32) return;
  if (shape == watchdog)
    for (int tries = 0; !atomicAdd(&flag, 0);)
      if (++tries > 100000000) __trap();
  if (shape == leader)
    for (int done = 0; !done;) {
      if (t == 0) seen = atomicAdd(&flag, 0);
      __syncwarp();
      done = seen;
      __syncwarp();
    }
  if (shape == recursive_poll)
    while (!any_set(&flag, one)) {
    }
  if (shape == inside_recursion) REQUIRE(wait_below(&flag, t % 3) == (t % 3 ? t % 3 == 1 ? 4 : 14 : 1));
  if (shape == tail_recursion) wait_by_recursion(&flag);
  if (shape == exchange)
    for (int old = 0; !old;) old = atomicCAS(&flag, old, old);
  __threadfence_block();
  REQUIRE(data == 42);
  REQUIRE(__reduce_add_sync(~0u, t) == 31 * 16);
}

CASE(a_wait_of_any_shape_ends) {
  wait_for_a_later_warp<watchdog><<<2, 96>>>(1);
  PASSED();
  wait_for_a_later_warp<leader><<<2, 96>>>(1);
  PASSED();
  wait_for_a_later_warp<recursive_poll><<<2, 96>>>(1);
  PASSED();
  wait_for_a_later_warp<inside_recursion><<<2, 96>>>(1);
  PASSED();
  wait_for_a_later_warp<tail_recursion><<<2, 96>>>(1);
  PASSED();
  wait_for_a_later_warp<exchange><<<2, 96>>>(1);
  PASSED();
}

__global__ void take_turns() {
  Verdict verdict;
  __shared__ int permits, count;
  if (threadIdx.x == 0) permits = 1, count = 0;
  __syncthreads();
  int old = atomicAdd(&permits, 0), assumed;
  do {
    assumed = old;
    old = atomicCAS(&permits, assumed, assumed > 0 ? assumed - 1 : 0);
  } while (old != assumed || assumed == 0);
  __threadfence_block();
  count++;
  __threadfence_block();
  atomicAdd(&permits, 1);
  __syncthreads();
  REQUIRE(count == blockDim.x);
}

CASE(a_semaphore_lets_its_holder_run) {
  take_turns<<<1, 64>>>();
  PASSED();
}

__global__ void draw_tickets(int *drawn) {
  Verdict verdict;
  __shared__ int lock, next;
  if (threadIdx.x == 0) lock = next = 0;
  __syncthreads();
  if (threadIdx.x % 32 || atomicCAS(&lock, 0, 1)) return;
  __threadfence_block();
  int ticket = next++;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  REQUIRE(atomicAdd(&drawn[ticket], 1) == 0);
}

CASE(a_value_read_under_a_lock_crosses_a_barrier) {
  draw_tickets<<<1, 256>>>(zeros<int>(8));
  PASSED();
}

__global__ void shuffle_with_an_earlier_mask() {
  Verdict verdict;
  int t = threadIdx.x, got;
  unsigned mask = __activemask();
  if (t & 1) got = __shfl_xor_sync(mask, t * 2, 1);
  else got = __shfl_xor_sync(mask, t * 3, 1);
  REQUIRE(!(mask >> (t ^ 1) % 32 & 1) || got == (t ^ 1) * (t & 1 ? 3 : 2));
}

CASE(a_mask_may_be_taken_before_a_branch) {
  shuffle_with_an_earlier_mask<<<1, 64>>>();
  PASSED();
}

__device__ void wait_at(int barrier, int count) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(count) : "memory");
}
__device__ void arrive_at(int barrier, int count) {
  asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(count) : "memory");
}

// Two warps fill two buffers in turn, and one warp empties them. A fourth warp takes no part.
__global__ void produce_and_consume(int rounds) {
  Verdict verdict;
  __shared__ unsigned buffers[2][64];
  const int full = 1, empty = 3, takers = 96;
  int t = threadIdx.x;
  if (t < 32) {
    for (int round = 0; round < rounds; round++) {
      wait_at(full + round % 2, takers);
      REQUIRE(buffers[round % 2][t] == scramble(round * 64 + t));
      REQUIRE(buffers[round % 2][63 - t] == scramble(round * 64 + 63 - t));
      if (round + 2 < rounds) arrive_at(empty + round % 2, takers);
    }
  } else if (t >= 64) {
    for (int round = 0; round < rounds; round++) {
      if (round >= 2) wait_at(empty + round % 2, takers);
      buffers[round % 2][t - 64] = scramble(round * 64 + t - 64);
      arrive_at(full + round % 2, takers);
    }
  }
  __syncthreads();
  REQUIRE(buffers[(rounds - 1) % 2][t % 64] == scramble((rounds - 1) * 64 + t % 64));
}

CASE(a_producer_and_a_consumer_use_named_barriers) {
  produce_and_consume<<<3, 128>>>(101);
  PASSED();
}

// Odd threads pass one barrier before the loop and even ones after it, so their trips never agree.
__global__ void stagger() {
  Verdict verdict;
  __shared__ int cells[6][64];
  int t = threadIdx.x, odd = t & 1;
  if (odd) asm volatile("barrier.sync 0;" ::: "memory");
#pragma unroll 1
  for (int trip = 0; trip < 6; trip++) {
    cells[trip][t] = trip * 100 + t;
    asm volatile("barrier.sync 0;" ::: "memory");
    int written = odd ? min(trip + 1, 5) : trip - 1;
    if (written >= 0) REQUIRE(cells[written][t ^ 1] == written * 100 + (t ^ 1));
  }
  if (!odd) asm volatile("barrier.sync 0;" ::: "memory");
}

CASE(unaligned_barriers_pair_different_trips) {
  stagger<<<2, 64>>>();
  PASSED();
}

__device__ int descend(int *counter, int depth) {
  return depth ? descend(counter, depth - 1) * 3 + atomicAdd(counter, 1) : 0;
}
__global__ void recurse(int *counter, int depth) { counter[1] = descend(counter, depth); }

CASE(a_stack_overflow_sticks) {
  recurse<<<1, 1>>>(zeros<int>(2), 500);
  CHECK(cudaDeviceSynchronize());
  recurse<<<1, 1>>>(zeros<int>(2), 1000000);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
}

} // namespace waits_in_a_block

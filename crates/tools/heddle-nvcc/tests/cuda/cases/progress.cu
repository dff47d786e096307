// Blocks that wait for other blocks, for other streams and for the host.
#include <cooperative_groups.h>

#include <thread>

#include "check.h"

namespace progress {

__device__ int gave_up;

// The watchdog would let a GPU wait for many minutes.
__device__ void wait_for(volatile int *counter, int least) {
  for (unsigned tries = 0; *counter < least; tries++) {
    if (tries == 4000000000u) {
      gave_up = 1;
      break;
    }
  }
  __threadfence();
}

void expect_no_block_gave_up() {
  int found = 1;
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpyFromSymbol(&found, gave_up, sizeof found));
  EXPECT(!found);
}

template <class Kernel> int resident_blocks(Kernel kernel, int threads) {
  int multiprocessors, each;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0));
  return multiprocessors * each;
}

int *host_flag() {
  int *flag;
  CHECK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
  *flag = 0;
  return flag;
}

void set(int *flag, int value) { __atomic_store_n(flag, value, __ATOMIC_SEQ_CST); }

void wait_on_host(int *flag, int least) {
  while (__atomic_load_n(flag, __ATOMIC_SEQ_CST) < least) std::this_thread::yield();
}

cudaStream_t free_stream() {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

__global__ void count_on(int *counts) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x > 0) wait_for(&counts[blockIdx.x - 1], 1);
  atomicExch(&counts[blockIdx.x], blockIdx.x > 0 ? counts[blockIdx.x - 1] + 1 : 1);
}

CASE(progress_of_an_earlier_block) {
  const int blocks = 20000;
  int *counts = zeros<int>(blocks);
  count_on<<<blocks, 32>>>(counts);
  expect_no_block_gave_up();
  EXPECT(download(counts, blocks).back() == blocks);
}

__device__ void grid_barrier(int *arrivals, int number) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    wait_for(arrivals, number * gridDim.x);
  }
  __syncthreads();
}

// Passes a value from block to block. It waits in shared memory, which each block must have to itself.
__global__ void rotate(int *arrivals, volatile int *ring, int rounds) {
  Verdict verdict;
  __shared__ int value;
  if (threadIdx.x == 0) value = blockIdx.x;
  for (int round = 0; round < rounds; round++) {
    if (threadIdx.x == 0) ring[blockIdx.x] = value;
    grid_barrier(arrivals, 2 * round + 1);
    if (threadIdx.x == 0) value = ring[(blockIdx.x + 1) % gridDim.x];
    grid_barrier(arrivals, 2 * round + 2);
  }
  REQUIRE(value == (blockIdx.x + rounds) % gridDim.x);
}

CASE(progress_through_a_hand_written_grid_barrier) {
  for (int threads : {32, 1024}) {
    int blocks = resident_blocks(rotate, threads);
    rotate<<<blocks, threads>>>(zeros<int>(1), zeros<int>(blocks), threads == 32 ? 1001 : 11);
    PASSED();
  }
  expect_no_block_gave_up();
}

__global__ void wait_for_next(int *started) {
  atomicExch(&started[blockIdx.x], 1);
  if (blockIdx.x % 100 == 0) wait_for(&started[blockIdx.x + 1], 1);
}

// CUDA does not promise this, but on a GPU neighbouring blocks start together.
CASE(progress_of_the_next_block_in_a_large_grid) {
  wait_for_next<<<5000, 1>>>(zeros<int>(5000));
  expect_no_block_gave_up();
}

__global__ void wait_for_flag(int *flag, int *started) {
  if (threadIdx.x != 0) return;
  if (started) atomicAdd_system(started, 1);
  wait_for(flag, 1);
}

CASE(progress_of_the_host_after_quick_launches) {
  int *flag = host_flag();
  set(flag, 1);
  for (int i = 0; i < 50; i++) {
    wait_for_flag<<<1, 1>>>(flag, nullptr);
    CHECK(cudaDeviceSynchronize());
  }
  set(flag, 0);
  wait_for_flag<<<1, 1>>>(flag, nullptr);
  FAILS(cudaStreamQuery(0), cudaErrorNotReady);
  set(flag, 1);
  expect_no_block_gave_up();
}

CASE(progress_of_a_copy_beside_a_persistent_kernel) {
  const size_t bytes = 4 << 20;
  char *from = zeros<char>(bytes), *to = zeros<char>(bytes);
  int *stop = host_flag(), *started = host_flag(), blocks = resident_blocks(wait_for_flag, 1024);
  cudaStream_t first = free_stream(), second = free_stream();
  wait_for_flag<<<blocks, 1024, 0, first>>>(stop, started);
  wait_on_host(started, blocks);
  CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, second));
  // Asking does not lend the host's thread to the copy, as waiting does.
  while (cudaStreamQuery(second) == cudaErrorNotReady) std::this_thread::yield();
  CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, second));
  CHECK(cudaStreamSynchronize(second));
  set(stop, 1);
  expect_no_block_gave_up();
}

__global__ void take_turns(int *turn, int player, int players) {
  for (int mine = player; mine < 20 * players; mine += players) {
    wait_for(turn, mine);
    atomicAdd_system(turn, 1);
  }
}

CASE(progress_of_kernels_that_wait_for_each_other) {
  for (int players : {2, 9}) {
    int *turn = host_flag();
    for (int player = players - 1; player >= 0; player--)
      take_turns<<<1, 1, 0, free_stream()>>>(turn, player, players);
    wait_on_host(turn, 10 * players);
    expect_no_block_gave_up();
    EXPECT(*turn == 20 * players);
  }
}

__global__ void sum_by_exchange(int *sum) {
  for (int old = *sum, seen; (seen = atomicCAS(sum, old, old + blockIdx.x % 3)) != old;) old = seen;
}

CASE(progress_of_many_blocks_that_only_seem_to_wait) {
  int *sum = zeros<int>(1);
  sum_by_exchange<<<300000, 2>>>(sum);
  EXPECT(download(sum, 1)[0] == 600000);
}

__global__ void wait_for_ever_or_trap(volatile int *never, int trapping_block) {
  if (blockIdx.x == trapping_block) __trap();
  while (!*never) {
  }
}

__global__ void trap_before_grid_sync() {
  if (blockIdx.x == gridDim.x - 1) __trap();
  for (;;) cooperative_groups::this_grid().sync();
}

CASE(progress_ends_in_every_stream_with_a_trap_that_sticks) {
  int *never = zeros<int>(1), blocks = resident_blocks(wait_for_ever_or_trap, 32) / 2;
  cudaStream_t first = free_stream(), second = free_stream();
  wait_for_ever_or_trap<<<1, 32, 0, first>>>(never, -1);
  wait_for_ever_or_trap<<<blocks, 32, 0, second>>>(never, blocks - 1);
  FAILS(cudaDeviceSynchronize(), cudaErrorLaunchFailure);

  CHECK(cudaDeviceReset());
  CHECK(cudaLaunchCooperativeKernel((void *)trap_before_grid_sync, blocks, 32, nullptr));
  FAILS(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

} // namespace progress

// Barriers at which arriving and waiting are separate steps.
#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include "check.h"

namespace split_barriers {

// In each round, the upper half of the threads that are left drops out.
__global__ void halve(const unsigned *from, unsigned *total) {
  __shared__ __mbarrier_t barrier;
  __shared__ unsigned sums[128];
  unsigned t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 128);
  __syncthreads();
  __pipeline_memcpy_async(sums + t, from + t, 4);
  __pipeline_arrive_on(&barrier);
  bool parity = false;
  for (unsigned half = 64; half; half /= 2, parity = !parity) {
    if (t >= half) return (void)__mbarrier_arrive_and_drop(&barrier);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (t % 2 ? !__mbarrier_test_wait(&barrier, token) : !__mbarrier_try_wait_parity(&barrier, parity, 99)) {
    }
    sums[t] += sums[t + half];
  }
  __mbarrier_inval(&barrier);
  *total = sums[0];
}

CASE(barrier_primitives) {
  unsigned *total = zeros<unsigned>(1), want = 0;
  for (unsigned word : scrambled(128)) want += word;
  halve<<<1, 128>>>(upload(scrambled(128)), total);
  compare("total", total, {want});
}

__global__ void mirror() {
  Verdict verdict;
  __shared__ unsigned cells[96];
  auto block = cooperative_groups::this_thread_block();
  cells[threadIdx.x] = scramble(threadIdx.x);
  auto token = block.barrier_arrive();
  unsigned other = 95 - threadIdx.x;
  block.barrier_wait(std::move(token));
  REQUIRE(cells[other] == scramble(other));
}

CASE(a_block_arrives_and_waits) {
  mirror<<<2, 96>>>();
  PASSED();
}

}

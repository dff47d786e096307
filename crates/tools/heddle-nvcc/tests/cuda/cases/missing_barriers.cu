// Races that programs get away with on a GPU, where all warps read long before any writes again.
#include "check.h"

namespace missing_barriers {

constexpr int kThreads = 512;

__device__ unsigned sum_by_warps(unsigned value) {
  __shared__ unsigned sums[32];
  unsigned lane = threadIdx.x % 32;
  value = __reduce_add_sync(~0u, value);
  if (lane == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return __reduce_add_sync(~0u, lane < blockDim.x / 32 ? sums[lane] : 0);
}

__device__ unsigned sum_by_halves(unsigned value) {
  extern __shared__ unsigned tree[];
  tree[threadIdx.x] = value;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
    __syncthreads();
  }
  return tree[0];
}

template <unsigned sum(unsigned)> __global__ void mix(unsigned *data, int rounds) {
  unsigned value = data[threadIdx.x];
  for (int round = 0; round < rounds; round++) {
    value ^= sum(value);
    value ^= sum(value);
  }
  data[threadIdx.x] = value;
}

CASE(a_reduction_that_follows_another) {
  std::vector<unsigned> in = scrambled(kThreads), want = in;
  for (int round = 0; round < 2 * 3; round++) {
    unsigned sum = 0;
    for (unsigned value : want) sum += value;
    for (unsigned &value : want) value ^= sum;
  }
  for (auto kernel : {mix<sum_by_warps>, mix<sum_by_halves>}) {
    unsigned *data = upload(in);
    kernel<<<1, kThreads, kThreads * sizeof(unsigned)>>>(data, 3);
    compare("data", data, want);
  }
}

}

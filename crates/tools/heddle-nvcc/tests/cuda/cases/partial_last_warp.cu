// Blocks whose size is not a multiple of 32, in one to three dimensions, vote
// and reduce with a short last warp. Lanes that do not exist must not store anything.
#include "check.h"

namespace partial_last_warp {

constexpr int kBlocks = 3, kGuard = 32;

__global__ void total(const unsigned *in, unsigned *sums, unsigned *odd_lanes) {
  __shared__ unsigned per_warp[32];
  int size = blockDim.x * blockDim.y * blockDim.z;
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int warp = t / warpSize, lane = t % warpSize, i = blockIdx.x * size + t;
  int present = size - warp * 32 < 32 ? size - warp * 32 : 32;
  unsigned mask = 0xffffffffu >> (32 - present), v = in[i];
  odd_lanes[i] = __ballot_sync(mask, v & 1);
  for (int step = 16; step > 0; step /= 2) {
    unsigned above = __shfl_down_sync(mask, v, step);
    if (lane + step < present) v += above;
  }
  if (lane == 0) per_warp[warp] = v;
  __syncthreads();
  unsigned sum = 0;
  for (int w = 0; w * 32 < size; w++) sum += per_warp[w];
  sums[i] = sum + __shfl_sync(mask, t, present - 1);
}

CASE(partial_last_warp) {
  for (dim3 shape : {dim3(48), dim3(100), dim3(1), dim3(33), dim3(10, 7), dim3(5, 3, 3)}) {
    int size = shape.x * shape.y * shape.z, n = kBlocks * size;
    std::vector<unsigned> in = scrambled(n + kGuard), want_sums(in.size()), want_odd(in.size());
    for (int i = 0; i < n; i++) {
      int t = i % size, base = i - t, last = 0;
      for (int other = 0; other < size; other++) {
        want_sums[i] += in[base + other];
        if (other / 32 != t / 32) continue;
        want_odd[i] |= (in[base + other] & 1) << (other % 32);
        last = other;
      }
      want_sums[i] += last;
    }
    unsigned *d_in = upload(in), *d_sums = zeros<unsigned>(in.size());
    unsigned *d_odd = zeros<unsigned>(in.size());
    total<<<kBlocks, shape>>>(d_in, d_sums, d_odd);
    char label[48];
    snprintf(label, sizeof label, "block of %d: sums", size);
    compare(label, d_sums, want_sums);
    snprintf(label, sizeof label, "block of %d: ballots", size);
    compare(label, d_odd, want_odd);
  }
}

}

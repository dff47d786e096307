// One warp of each block takes a branch that holds shuffles and warp barriers,
// while the other warps go straight to the next block barrier.
#include "check.h"

namespace shuffle_in_one_warp_branch {

constexpr int kBlocks = 6, kThreads = 128;
constexpr unsigned kFull = 0xffffffffu;

__global__ void scan_columns(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[kThreads], totals[32];
  int t = threadIdx.x, lane = t % 32, i = blockIdx.x * kThreads + t;
  unsigned own = in[i];
  tile[t] = own;
  __syncthreads();
  if (t / 32 == blockIdx.x % 4) {
    unsigned sum = tile[lane] + tile[lane + 32] + tile[lane + 64] + tile[lane + 96];
    for (int step = 1; step < 32; step *= 2) {
      unsigned below = __shfl_up_sync(kFull, sum, step);
      if (lane >= step) sum += below;
    }
    totals[lane] = sum;
    __syncwarp();
    unsigned mirrored = totals[31 - lane];
    __syncwarp();
    totals[lane] = mirrored;
    own = __shfl_sync(kFull, sum, 5);
  } else {
    own *= 3;
  }
  __syncthreads();
  out[i] = totals[lane] + own;
}

CASE(shuffle_in_one_warp_branch) {
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), want(in.size());
  for (int b = 0; b < kBlocks; b++) {
    unsigned prefix[32], running = 0;
    for (int lane = 0; lane < 32; lane++) {
      for (int w = 0; w < 4; w++) running += in[b * kThreads + w * 32 + lane];
      prefix[lane] = running;
    }
    for (int t = 0; t < kThreads; t++) {
      int i = b * kThreads + t;
      want[i] = prefix[31 - t % 32] + (t / 32 == b % 4 ? prefix[5] : in[i] * 3);
    }
  }
  unsigned *d_in = upload(in), *d_out = zeros<unsigned>(in.size());
  scan_columns<<<kBlocks, kThreads>>>(d_in, d_out);
  compare("out", d_out, want);
}

}

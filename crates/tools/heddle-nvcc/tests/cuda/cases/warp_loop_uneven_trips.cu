// Each warp runs a loop of warp barriers and shuffles a different number of
// times, some not at all, before the whole block meets at one barrier.
#include "check.h"

namespace warp_loop_uneven_trips {

constexpr int kBlocks = 3, kWarps = 5, kThreads = kWarps * 32;

__global__ void stir(unsigned *data, const int *trips) {
  __shared__ unsigned ring[kWarps][32], finished[kThreads];
  int t = threadIdx.x, warp = t / 32, lane = t % 32;
  unsigned v = data[blockIdx.x * kThreads + t];
  for (int round = 0; round < trips[blockIdx.x * kWarps + warp]; round++) {
    ring[warp][lane] = v;
    __syncwarp();
    v = v * 3 + ring[warp][(lane + round + 1) % 32];
    __syncwarp();
    v += 2 * __shfl_xor_sync(0xffffffffu, v, 1 << (round % 5));
  }
  finished[t] = v;
  __syncthreads();
  data[blockIdx.x * kThreads + t] = v ^ finished[(t + 33) % kThreads];
}

CASE(warp_loop_uneven_trips) {
  std::vector<int> trips = {0, 1, 7, 2, 19, 4, 0, 0, 11, 3, 40, 5, 6, 1, 0};
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), v = in, want(in.size());
  for (int w = 0; w < kBlocks * kWarps; w++) {
    unsigned *row = &v[w * 32], mixed[32];
    for (int round = 0; round < trips[w]; round++) {
      for (int l = 0; l < 32; l++) mixed[l] = row[l] * 3 + row[(l + round + 1) % 32];
      for (int l = 0; l < 32; l++) row[l] = mixed[l] + 2 * mixed[l ^ (1 << (round % 5))];
    }
  }
  for (int b = 0; b < kBlocks; b++)
    for (int t = 0; t < kThreads; t++)
      want[b * kThreads + t] = v[b * kThreads + t] ^ v[b * kThreads + (t + 33) % kThreads];
  unsigned *d_data = upload(in);
  int *d_trips = upload(trips);
  stir<<<kBlocks, kThreads>>>(d_data, d_trips);
  compare("data", d_data, want);
}

}

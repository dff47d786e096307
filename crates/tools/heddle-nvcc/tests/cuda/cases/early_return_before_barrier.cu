// Threads past the end of the data, scattered lanes and one whole warp return
// early. The remaining threads keep using block barriers without them.
#include "check.h"

namespace early_return_before_barrier {

constexpr int kBlocks = 3, kThreads = 96, kCount = 229;

// The number of stages that element i takes part in.
__host__ __device__ int stages(int i) {
  if (i >= kCount || i % 7 == 3) return 0;
  return i % kThreads / 32 == 1 || i % 5 == 0 ? 1 : 2;
}

__global__ void thin_out(unsigned *data) {
  __shared__ unsigned first[kThreads], second[kThreads];
  int t = threadIdx.x, base = blockIdx.x * kThreads, i = base + t;
  if (i >= kCount) return;
  if (i % 7 == 3) return;
  unsigned v = data[i];
  first[t] = v;
  __syncthreads();
  int peer = (t + 35) % kThreads;
  v = v * 5 + (stages(base + peer) >= 1 ? first[peer] : 1);
  data[i] = v;
  if (stages(i) == 1) return;
  second[t] = v;
  __syncthreads();
  peer = kThreads - 1 - t;
  data[i] = v * 9 + (stages(base + peer) == 2 ? second[peer] : 2);
}

CASE(early_return_before_barrier) {
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), middle = in;
  for (int i = 0; i < kCount; i++) {
    int t = i % kThreads, peer = i - t + (t + 35) % kThreads;
    if (stages(i) >= 1) middle[i] = in[i] * 5 + (stages(peer) >= 1 ? in[peer] : 1);
  }
  std::vector<unsigned> want = middle;
  for (int i = 0; i < kCount; i++) {
    int t = i % kThreads, peer = i - t + kThreads - 1 - t;
    if (stages(i) == 2) want[i] = middle[i] * 9 + (stages(peer) == 2 ? middle[peer] : 2);
  }
  unsigned *d_data = upload(in);
  thin_out<<<kBlocks, kThreads>>>(d_data);
  compare("data", d_data, want);
}

}

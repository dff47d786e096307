// Lanes call different virtual methods and function pointers and recurse to different
// depths. Finally the whole block calls, through a pointer, a function that holds barriers.
#include "check.h"

namespace indirect_calls_and_recursion {

constexpr int kBlocks = 2, kThreads = 64;

struct Step {
  __device__ virtual unsigned apply(unsigned v) const = 0;
  __device__ virtual ~Step() {}
};
struct Shift : Step {
  unsigned amount;
  __device__ explicit Shift(unsigned a) : amount(a) {}
  __device__ unsigned apply(unsigned v) const override { return v + amount; }
};
struct Fold : Step {
  __device__ unsigned apply(unsigned v) const override { return v ^ (v >> 7); }
};

__device__ unsigned triple(unsigned v) { return v * 3; }
__device__ unsigned invert(unsigned v) { return ~v; }
__device__ unsigned square(unsigned v) { return v * v; }

__device__ unsigned mirror(unsigned v) {
  __shared__ unsigned cell[kThreads];
  cell[threadIdx.x] = v;
  __syncthreads();
  v = cell[kThreads - 1 - threadIdx.x];
  __syncthreads();
  return v;
}

typedef unsigned (*Unary)(unsigned);
__device__ Unary table[4] = {triple, invert, square, mirror};

__device__ unsigned tilings(int n) { return n < 2 ? 1 : tilings(n - 1) + 2 * tilings(n - 2); }

__global__ void dispatch(unsigned *data, int last_step) {
  int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  unsigned v = data[i];
  Step *step = v % 2 ? static_cast<Step *>(new Shift(t)) : new Fold;
  v = step->apply(v);
  delete step;
  v = table[t % 3](v) + tilings(t % 9);
  data[i] = table[last_step](v);
}

CASE(indirect_calls_and_recursion) {
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  unsigned counts[9] = {1, 1};
  for (int n = 2; n < 9; n++) counts[n] = counts[n - 1] + 2 * counts[n - 2];
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), want(in.size());
  for (int i = 0; i < kBlocks * kThreads; i++) {
    int t = i % kThreads;
    unsigned v = in[i] % 2 ? in[i] + t : in[i] ^ (in[i] >> 7);
    unsigned results[] = {v * 3, ~v, v * v};
    want[i - t + kThreads - 1 - t] = results[t % 3] + counts[t % 9];
  }
  unsigned *d_data = upload(in);
  dispatch<<<kBlocks, kThreads>>>(d_data, 3);
  compare("data", d_data, want);
}

}

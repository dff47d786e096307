// Constant and device variables keep their initializers, hold their values between
// launches, and are reached from the host by symbol, by offset and by address.
#include "check.h"

namespace constant_and_device_symbols {

constexpr int kThreads = 40;

struct Line {
  short slope;
  long long offset;
};

__constant__ int weights[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__constant__ Line line;
__device__ long long history[kThreads];
static __device__ int bias[2] = {100, 200};
__device__ int *chosen_bias = &bias[1];

__global__ void accumulate() {
  int t = threadIdx.x;
  history[t] += weights[t % 8] * line.slope + line.offset + *chosen_bias;
}

CASE(constant_and_device_symbols) {
  int host_weights[8] = {2, 3, 5, 7, 11, 13, 17, 19}, host_bias = 200;
  std::vector<long long> want(kThreads);
  for (int pass = 0; pass < 3; pass++) {
    Line host_line = {short(pass - 4), (1ll << 35) + pass};
    CHECK(cudaMemcpyToSymbol(line, &host_line, sizeof host_line));
    if (pass == 1) {
      host_weights[5] = -6;
      host_weights[6] = 90;
      CHECK(cudaMemcpyToSymbol(weights, host_weights + 5, 2 * sizeof(int), 5 * sizeof(int)));
    }
    if (pass == 2) {
      int *d_bias;
      host_bias = -31;
      CHECK(cudaGetSymbolAddress((void **)&d_bias, bias));
      CHECK(cudaMemcpy(d_bias + 1, &host_bias, sizeof(int), cudaMemcpyHostToDevice));
    }
    accumulate<<<1, kThreads>>>();
    CHECK(cudaGetLastError());
    for (int t = 0; t < kThreads; t++)
      want[t] += host_weights[t % 8] * host_line.slope + host_line.offset + host_bias;
  }

  long long got[kThreads];
  CHECK(cudaMemcpyFromSymbol(got, history, sizeof got));
  for (int t = 0; t < kThreads; t++) expect("history", t, got[t], want[t]);
  int weight;
  CHECK(cudaMemcpyFromSymbol(&weight, weights, sizeof weight, 6 * sizeof(int)));
  expect("weights", 6, weight, 90);
  size_t size;
  CHECK(cudaGetSymbolSize(&size, history));
  expect("size of history", 0, size, sizeof got);
}

}

// Block barriers sit in nested loops that are left by break and continue. The
// conditions come from shared memory, so only at run time are they known to be uniform.
#include "check.h"

namespace barrier_loop_break_continue {

constexpr int kBlocks = 12, kThreads = 96, kRounds = 24;

__global__ void wander(unsigned *data, int *rounds_run) {
  __shared__ unsigned cell[kThreads];
  int t = threadIdx.x, round;
  unsigned v = data[blockIdx.x * kThreads + t];
  for (round = 0; round < kRounds; round++) {
    cell[t] = v;
    __syncthreads();
    unsigned choice = cell[round] >> 8, neighbour = cell[(t + 41) % kThreads];
    __syncthreads();
    if (choice % 3 == 0) {
      v += t;
      continue;
    }
    if (choice % 11 == 1) break;
    for (unsigned inner = 0;; inner++) {
      cell[t] = v + neighbour;
      __syncthreads();
      v = v * 7 + cell[kThreads - 1 - t];
      __syncthreads();
      if (inner == choice % 4) break;
      if (t % 2) continue;
      v ^= inner + 9;
    }
  }
  data[blockIdx.x * kThreads + t] = v;
  if (t == 0) rounds_run[blockIdx.x] = round;
}

CASE(barrier_loop_break_continue) {
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), want = in;
  std::vector<int> want_rounds(kBlocks);
  for (int b = 0; b < kBlocks; b++) {
    unsigned *v = &want[b * kThreads], neighbour[kThreads], cell[kThreads];
    int round = 0;
    for (; round < kRounds; round++) {
      unsigned choice = v[round] >> 8;
      if (choice % 3 == 0) {
        for (int t = 0; t < kThreads; t++) v[t] += t;
        continue;
      }
      if (choice % 11 == 1) break;
      for (int t = 0; t < kThreads; t++) neighbour[t] = v[(t + 41) % kThreads];
      for (unsigned inner = 0; inner <= choice % 4; inner++) {
        for (int t = 0; t < kThreads; t++) cell[t] = v[t] + neighbour[t];
        for (int t = 0; t < kThreads; t++) {
          v[t] = v[t] * 7 + cell[kThreads - 1 - t];
          if (inner < choice % 4 && t % 2 == 0) v[t] ^= inner + 9;
        }
      }
    }
    want_rounds[b] = round;
  }
  unsigned *d_data = upload(in);
  int *d_rounds = zeros<int>(kBlocks);
  wander<<<kBlocks, kThreads>>>(d_data, d_rounds);
  compare("rounds", d_rounds, want_rounds);
  compare("data", d_data, want);
}

}

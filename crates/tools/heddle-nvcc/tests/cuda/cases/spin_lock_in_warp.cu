// Lanes of the same warp compete for one spin lock, and then pass a turn from the
// last thread down to the first. Both hang unless a waiting lane lets the others run.
#include "check.h"

namespace spin_lock_in_warp {

constexpr int kBlocks = 2, kThreads = 64, kVisits = 3;

__global__ void deposit(int *lock, volatile unsigned *account) {
  unsigned id = blockIdx.x * kThreads + threadIdx.x;
  for (int visit = 0; visit < kVisits; visit++) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    account[0] = account[0] + 1;
    account[1] = account[1] + id * id + visit;
    __threadfence();
    atomicExch(lock, 0);
  }
}

__global__ void relay(unsigned *seen) {
  __shared__ int turn;
  __shared__ volatile unsigned baton;
  int t = threadIdx.x;
  if (t == 0) {
    turn = kThreads - 1;
    baton = blockIdx.x + 1;
  }
  __syncthreads();
  while (atomicAdd(&turn, 0) != t) {
  }
  __threadfence_block();
  unsigned next = baton * 31 + t;
  baton = next;
  seen[blockIdx.x * kThreads + t] = next;
  __threadfence_block();
  atomicSub(&turn, 1);
}

CASE(spin_lock_in_warp) {
  std::vector<unsigned> want_account(2), want_seen(kBlocks * kThreads);
  for (unsigned id = 0; id < kBlocks * kThreads; id++)
    for (int visit = 0; visit < kVisits; visit++) {
      want_account[0] += 1;
      want_account[1] += id * id + visit;
    }
  for (int b = 0; b < kBlocks; b++) {
    unsigned baton = b + 1;
    for (int t = kThreads - 1; t >= 0; t--) want_seen[b * kThreads + t] = baton = baton * 31 + t;
  }
  int *d_lock = zeros<int>(1);
  unsigned *d_account = zeros<unsigned>(2), *d_seen = zeros<unsigned>(want_seen.size());
  deposit<<<kBlocks, kThreads>>>(d_lock, d_account);
  compare("account", d_account, want_account);
  relay<<<kBlocks, kThreads>>>(d_seen);
  compare("relay", d_seen, want_seen);
}

}

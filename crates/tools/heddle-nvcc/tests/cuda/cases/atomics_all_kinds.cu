// Every atomic function is applied to global memory from many blocks, and some to
// shared memory. Only results that do not depend on the order of threads are checked.
#include "check.h"

namespace atomics_all_kinds {

constexpr int kBlocks = 7, kThreads = 96, kCount = kBlocks * kThreads;

struct Totals {
  int add, sub, low, high;
  unsigned high_unsigned, all_bits, any_bits, parity, up, down, product, slot, evicted, tickets;
  unsigned long long wide_add;
  long long wide_low;
  float single;
  double twice;
  unsigned short narrow[2];
};

__global__ void hammer(const unsigned *in, Totals *s, int *ticket_uses, int *bins) {
  __shared__ int local_bins[8];
  int t = threadIdx.x;
  unsigned v = in[blockIdx.x * kThreads + t];
  if (t < 8) local_bins[t] = 0;
  __syncthreads();
  atomicAdd(&s->add, int(v % 100) - 50);
  atomicSub(&s->sub, t);
  atomicMin(&s->low, int(v));
  atomicMax(&s->high, int(v));
  atomicMax(&s->high_unsigned, v);
  atomicAnd(&s->all_bits, v | 0x00f0f00fu);
  atomicOr(&s->any_bits, v & 0x0ff00f00u);
  atomicXor(&s->parity, v);
  atomicInc(&s->up, 36);
  atomicDec(&s->down, 52);
  atomicAdd(&s->wide_add, (unsigned long long)v << 9);
  atomicMin(&s->wide_low, -4096ll * v);
  atomicAdd(&s->single, (v % 16) * 0.5f);
  atomicAdd(&s->twice, v * 0.25);
  atomicAdd(&s->evicted, atomicExch(&s->slot, v));
  atomicAdd(&ticket_uses[atomicAdd(&s->tickets, 1u)], 1);
  for (unsigned guess = 1, found; (found = atomicCAS(&s->product, guess, guess * (v | 1))) != guess;)
    guess = found;
  for (unsigned short guess = 0, found;
       (found = atomicCAS(&s->narrow[t % 2], guess, (unsigned short)(guess + t))) != guess;)
    guess = found;
  atomicAdd_block(&local_bins[v % 8], 1);
  __syncthreads();
  if (t < 8) atomicAdd(&bins[t], local_bins[t]);
}

CASE(atomics_all_kinds) {
  std::vector<unsigned> in = scrambled(kCount);
  std::vector<int> want_bins(8);
  Totals start = {};
  start.all_bits = ~0u;
  start.product = 1;
  Totals want = start, got;
  for (int i = 0; i < kCount; i++) {
    unsigned v = in[i];
    int t = i % kThreads;
    want.add += int(v % 100) - 50;
    want.sub -= t;
    if (int(v) < want.low) want.low = int(v);
    if (int(v) > want.high) want.high = int(v);
    if (v > want.high_unsigned) want.high_unsigned = v;
    want.all_bits &= v | 0x00f0f00fu;
    want.any_bits |= v & 0x0ff00f00u;
    want.parity ^= v;
    want.up = (want.up + 1) % 37;
    want.down = (want.down + 52) % 53;
    want.wide_add += (unsigned long long)v << 9;
    if (-4096ll * v < want.wide_low) want.wide_low = -4096ll * v;
    want.single += (v % 16) * 0.5f;
    want.twice += v * 0.25;
    want.evicted += v;
    want.product *= v | 1;
    want.narrow[t % 2] += t;
    want_bins[v % 8]++;
  }

  unsigned *d_in = upload(in);
  Totals *d_totals = upload(std::vector<Totals>(1, start));
  int *d_uses = zeros<int>(kCount), *d_bins = zeros<int>(8);
  hammer<<<kBlocks, kThreads>>>(d_in, d_totals, d_uses, d_bins);
  compare("ticket uses", d_uses, std::vector<int>(kCount, 1));
  compare("bins", d_bins, want_bins);
  CHECK(cudaMemcpy(&got, d_totals, sizeof got, cudaMemcpyDeviceToHost));
  got.evicted += got.slot;
#define FIELD(name) expect(#name, 0, got.name, want.name)
  FIELD(add), FIELD(sub), FIELD(low), FIELD(high), FIELD(high_unsigned);
  FIELD(all_bits), FIELD(any_bits), FIELD(parity), FIELD(up), FIELD(down);
  FIELD(wide_add), FIELD(wide_low), FIELD(single), FIELD(twice);
  FIELD(evicted), FIELD(product), FIELD(narrow[0]), FIELD(narrow[1]);
}

}

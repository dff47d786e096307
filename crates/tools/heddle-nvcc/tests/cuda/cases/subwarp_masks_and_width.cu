// All four shuffles run at every width, and then groups of lanes shuffle under
// their own masks, each group a different number of times.
#include "check.h"

namespace subwarp_masks_and_width {

constexpr int kThreads = 64;
constexpr unsigned kFull = 0xffffffffu;

__global__ void by_width(const unsigned *in, unsigned *out, int width) {
  int t = threadIdx.x;
  unsigned v = in[t], *row = out + 5 * t;
  row[0] = __shfl_sync(kFull, v, t * 3 + 1, width);
  row[1] = __shfl_up_sync(kFull, v, 3, width);
  row[2] = __shfl_down_sync(kFull, v, 1, width);
  row[3] = __shfl_xor_sync(kFull, v, width - 1, width);
  row[4] = __shfl_xor_sync(kFull, v, 4, width);
}

__global__ void by_mask(const unsigned *in, unsigned long long *out) {
  int t = threadIdx.x, lane = t % 32, group = lane / 8;
  unsigned long long v = in[t] * 0x100000001ull + t;
  unsigned mask = 0xffu << (8 * group);
  for (int round = 0; round <= group; round++) v = v * 3 + __shfl_sync(mask, v, lane + 1, 8);
  if (lane % 2 == 0) v -= 5 * __shfl_xor_sync(0x55555555u, v, 10);
  out[t] = v;
}

CASE(subwarp_masks_and_width) {
  std::vector<unsigned> in = scrambled(kThreads);
  unsigned *d_in = upload(in), *d_rows = zeros<unsigned>(5 * kThreads);
  for (int width = 2; width <= 32; width *= 2) {
    std::vector<unsigned> want;
    for (int t = 0; t < kThreads; t++) {
      int place = t % width, first = t - place;
      want.push_back(in[first + (t * 3 + 1) % width]);
      want.push_back(in[place >= 3 ? t - 3 : t]);
      want.push_back(in[place + 1 < width ? t + 1 : t]);
      want.push_back(in[t ^ (width - 1)]);
      // An xor shuffle may read from an earlier segment but not from a later one.
      want.push_back(in[(t ^ 4) < first + width ? t ^ 4 : t]);
    }
    by_width<<<1, kThreads>>>(d_in, d_rows, width);
    char label[32];
    snprintf(label, sizeof label, "width %d", width);
    compare(label, d_rows, want);
  }

  std::vector<unsigned long long> want(kThreads), before;
  for (int t = 0; t < kThreads; t++) want[t] = in[t] * 0x100000001ull + t;
  for (int round = 0; round < 4; round++) {
    before = want;
    for (int t = 0; t < kThreads; t++)
      if (round <= t % 32 / 8) want[t] = before[t] * 3 + before[t / 8 * 8 + (t + 1) % 8];
  }
  before = want;
  for (int t = 0; t < kThreads; t += 2) want[t] -= 5 * before[t ^ 10];
  unsigned long long *d_out = zeros<unsigned long long>(kThreads);
  by_mask<<<1, kThreads>>>(d_in, d_out);
  compare("masked", d_out, want);
}

}

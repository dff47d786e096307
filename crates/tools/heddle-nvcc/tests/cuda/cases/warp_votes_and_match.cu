// Ballot, any, all and both match functions run over whole warps and over a
// subset of lanes that an earlier ballot picked.
#include "check.h"

namespace warp_votes_and_match {

constexpr int kThreads = 128, kFields = 8;
constexpr unsigned kFull = 0xffffffffu;

__global__ void poll(const unsigned *keys, unsigned *out) {
  unsigned key = keys[threadIdx.x], *row = out + kFields * threadIdx.x;
  unsigned large = __ballot_sync(kFull, key >= 3);
  row[0] = large;
  row[1] = __any_sync(kFull, key == 4) != 0;
  row[2] = __all_sync(kFull, key) != 0;
  row[3] = __match_any_sync(kFull, key);
  int same;
  row[4] = __match_all_sync(kFull, key, &same);
  row[5] = same != 0;
  if (key >= 3) {
    // These values differ only in their upper 32 bits.
    row[6] = __match_any_sync(large, (unsigned long long)(key % 2) << 40);
    row[7] = __all_sync(large, key == 3) != 0;
  }
}

CASE(warp_votes_and_match) {
  std::vector<unsigned> keys = scrambled(kThreads), want(kThreads * kFields);
  for (int t = 0; t < kThreads; t++) {
    unsigned choices[] = {keys[t] % 7, 3, keys[t] % 4, 0};
    keys[t] = choices[t / 32];
  }
  for (int t = 0; t < kThreads; t++) {
    unsigned *row = &want[t * kFields];
    row[2] = 1;
    row[7] = keys[t] >= 3;
    for (int lane = 0; lane < 32; lane++) {
      unsigned other = keys[t / 32 * 32 + lane], bit = 1u << lane;
      if (other >= 3) row[0] |= bit;
      if (other == 4) row[1] = 1;
      if (other == 0) row[2] = 0;
      if (other == keys[t]) row[3] |= bit;
      if (keys[t] >= 3 && other >= 3 && other % 2 == keys[t] % 2) row[6] |= bit;
      if (other > 3) row[7] = 0;
    }
    row[5] = row[3] == kFull;
    row[4] = row[5] ? kFull : 0;
  }
  unsigned *d_keys = upload(keys), *d_out = zeros<unsigned>(want.size());
  poll<<<1, kThreads>>>(d_keys, d_out);
  compare("votes", d_out, want);
}

}

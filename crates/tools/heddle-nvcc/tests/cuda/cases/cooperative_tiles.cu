// A two-dimensional block is split into cooperative tiles of 32, 16, 8 and 4 threads,
// which reduce, shuffle, vote and synchronize independently of each other.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "check.h"

namespace cooperative_tiles {

namespace cg = cooperative_groups;

constexpr int kBlocks = 2, kThreads = 96, kFields = 5;

__device__ unsigned rotate_within(cg::thread_group group, unsigned *cells, unsigned v) {
  cells[group.thread_rank()] = v;
  group.sync();
  return cells[(group.thread_rank() + 1) % group.size()];
}

__global__ void tiles(const unsigned *in, unsigned *out) {
  __shared__ unsigned cells[kThreads];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  cg::thread_block_tile<8> eight = cg::tiled_partition<8>(block);
  auto four = cg::tiled_partition<4>(warp);
  int t = block.thread_rank(), i = block.group_index().x * kThreads + t;
  unsigned v = in[i], *row = out + i * kFields;
  row[0] = cg::reduce(warp, v, cg::plus<unsigned>());
  if (eight.meta_group_rank() % 3 != 1) {
    unsigned sum = v;
    for (int step = eight.size() / 2; step > 0; step /= 2) sum += eight.shfl_down(sum, step);
    row[1] = eight.shfl(sum, 0);
  }
  row[2] = four.ballot(v & 1);
  row[3] = four.meta_group_size() * 100 + four.meta_group_rank() * 10 + four.thread_rank();
  row[4] = rotate_within(cg::tiled_partition(block, 16), cells + t / 16 * 16, v);
  block.sync();
  row[4] ^= cells[kThreads - 1 - t];
}

CASE(cooperative_tiles) {
  std::vector<unsigned> in = scrambled(kBlocks * kThreads), want(in.size() * kFields);
  for (int i = 0; i < kBlocks * kThreads; i++) {
    int t = i % kThreads;
    unsigned *row = &want[i * kFields];
    for (int k = 0; k < 32; k++) row[0] += in[i / 32 * 32 + k];
    if (t / 8 % 3 != 1)
      for (int k = 0; k < 8; k++) row[1] += in[i / 8 * 8 + k];
    for (int k = 0; k < 4; k++) row[2] |= (in[i / 4 * 4 + k] & 1) << k;
    row[3] = 800 + t % 32 / 4 * 10 + t % 4;
    row[4] = in[i / 16 * 16 + (i + 1) % 16] ^ in[i - t + kThreads - 1 - t];
  }
  unsigned *d_in = upload(in), *d_out = zeros<unsigned>(want.size());
  tiles<<<kBlocks, dim3(12, 8)>>>(d_in, d_out);
  compare("tiles", d_out, want);
}

}

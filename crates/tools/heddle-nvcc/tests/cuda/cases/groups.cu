// Coalesced groups, scans, tiles of several warps, and the grid's barrier.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"

namespace groups {

namespace cg = cooperative_groups;

__global__ void coalesce(int *next, int *uses) {
  Verdict verdict;
  int t = threadIdx.x, lane = t % 32;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group third = cg::labeled_partition(warp, lane % 3);
  int size = lane % 3 == 2 ? 10 : 11, rank = lane / 3;
  REQUIRE(third.size() == size && third.thread_rank() == rank);
  REQUIRE(third.shfl(t, 1) == t - 3 * rank + 3 && third.ballot(rank == 2) == 4);
  REQUIRE(cg::reduce(third, rank, cg::plus<int>()) == size * (size - 1) / 2);
  REQUIRE(cg::exclusive_scan(third, 2) == 2 * rank);
  REQUIRE(cg::binary_partition(warp, lane < 5).size() == (lane < 5 ? 5 : 27));
  if (scramble(t) % 3) {
    // One atomic for whichever lanes are here.
    cg::coalesced_group here = cg::coalesced_threads();
    int first = here.thread_rank() == 0 ? atomicAdd(next, here.size()) : 0;
    uses[here.shfl(first, 0) + here.thread_rank()]++;
  }
}

CASE(coalesced_groups) {
  std::vector<int> want(64);
  for (int t = 0, slot = 0; t < 64; t++) want[slot] += scramble(t) % 3 != 0, slot += want[slot];
  int *uses = zeros<int>(64);
  coalesce<<<1, 64>>>(zeros<int>(1), uses);
  PASSED();
  compare("uses", uses, want);
}

__global__ void scan_tiles(const unsigned *in) {
  Verdict verdict;
  __shared__ unsigned copy[128];
  auto block = cg::this_thread_block();
  int t = block.thread_rank();
  cg::memcpy_async(block, copy, in, sizeof copy);
  cg::wait(block);
  REQUIRE(copy[127 - t] == scramble(127 - t));
  auto eight = cg::tiled_partition<8>(block);
  REQUIRE(cg::inclusive_scan(eight, t % 8 + 1) == (t % 8 + 1) * (t % 8 + 2) / 2);
  REQUIRE(cg::reduce(eight, t * 0.5, cg::greater<double>()) == (t | 7) * 0.5);
}

__global__ void wide_tiles() {
  Verdict verdict;
  auto wide = cg::tiled_partition<64>(cg::this_thread_block());
  int t = threadIdx.x, tile = wide.meta_group_rank();
  for (int round = 0; round <= tile; round++)
    REQUIRE(cg::reduce(wide, t + round, cg::plus<int>()) == 2016 + 64 * (64 * tile + round));
  REQUIRE(cg::exclusive_scan(wide, 3) == t % 64 * 3);
  REQUIRE(wide.shfl(t, 40) == 64 * tile + 40);
  REQUIRE(wide.any(t == 100) == (tile == 1));
}

CASE(tile_scans_and_wide_tiles) {
  scan_tiles<<<2, 128>>>(upload(scrambled(128)));
  PASSED();
  wide_tiles<<<2, 192>>>();
  PASSED();
}

__global__ void rotate(int *cells, int rounds) {
  Verdict verdict;
  cg::grid_group grid = cg::this_grid();
  int rank = grid.thread_rank(), size = grid.size(), value = rank;
  for (int round = 0; round < rounds; round++) {
    cells[rank] = value;
    grid.sync();
    value = cells[(rank + 50) % size];
    grid.sync();
  }
  REQUIRE(grid.is_valid() && value == (rank + 50 * rounds) % size);
}

CASE(grid_sync) {
  int each = 0, cores = 0, rounds = 5;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, 256, 0));
  CHECK(cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0));
  int *cells = zeros<int>(each * cores * 256);
  void *arguments[] = {&cells, &rounds};
  FAILS(cudaLaunchCooperativeKernel(rotate, each * cores + 1, 256, arguments),
        cudaErrorCooperativeLaunchTooLarge);
  CHECK(cudaLaunchCooperativeKernel(rotate, each * cores, 256, arguments));
  PASSED();

  cudaLaunchAttribute cooperative = {};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config = {dim3(2), dim3(256), 0, 0, &cooperative, 1};
  CHECK(cudaLaunchKernelEx(&config, rotate, cells, short(3)));
  PASSED();
}

// Odd and even threads come to the block's barrier by different calls.
__global__ void meet_from_branches() {
  Verdict verdict;
  __shared__ int cells[96];
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank(), seen;
  if (t % 2) {
    cells[t] = t;
    block.sync();
    seen = -cells[95 - t];
  } else {
    cells[t] = -t;
    cg::sync(block);
    seen = cells[95 - t];
  }
  REQUIRE(seen == 95 - t);
}

CASE(a_block_meets_from_different_branches) {
  meet_from_branches<<<2, 96>>>();
  PASSED();
}

}

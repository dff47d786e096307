// The source of primitives.o, which the first release made with `-c` and which must never be made
// again. Its device code calls each primitive and NVVM intrinsic that that release's headers had.
#include <cooperative_groups.h>

__device__ unsigned arrivals, wrapping[2];
__managed__ int failed_line, threads;

#define REQUIRE(...) ((__VA_ARGS__) ? 0 : atomicMax(&failed_line, __LINE__))

template <class T> __device__ void exchange(unsigned lane) {
  REQUIRE(__shfl_xor_sync(~0u, T(lane), 5) == T(lane ^ 5) && __shfl(T(lane), 7) == T(7));
  REQUIRE(__match_any_sync(~0u, T(lane / 8)) == 255u << (lane & 24));
}

__device__ void warp(unsigned lane) {
  exchange<int>(lane), exchange<long long>(lane), exchange<float>(lane), exchange<double>(lane);
  REQUIRE(__ballot_sync(~0u, lane < 3) == 7 && __ballot(lane == 4) == 16);
  int centred = lane - 16;
  REQUIRE(__reduce_add_sync(~0u, centred) == -16 && __reduce_min_sync(~0u, centred) == -16);
  REQUIRE(__reduce_max_sync(~0u, centred) == 15 && __reduce_min_sync(~0u, lane - 16) == 0);
  REQUIRE(__reduce_max_sync(~0u, lane - 16) == ~0u && __reduce_and_sync(~0u, lane | 64) == 64);
  REQUIRE(__reduce_or_sync(~0u, lane) == 31 && __reduce_xor_sync(~0u, lane + 1) == 32);
  __syncwarp();
  // Declared, but called by nothing in the headers.
  __heddle_warp_sync_active(~0u);
  REQUIRE(__heddle_warp_match_active_i32(~0u, lane / 2) == 3u << (lane & 30));
  REQUIRE(__heddle_warp_match_active_i64(~0u, 1ll << (lane + 20)) == 1u << lane);
}

__global__ void everything() {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned rank = cooperative_groups::this_thread_block().thread_rank();
  REQUIRE(rank == threadIdx.y * blockDim.x + threadIdx.x && blockIdx.x < gridDim.x);
  warp(rank % 32);

  __shared__ unsigned cell[64];
  unsigned own, *heap = (unsigned *)malloc(sizeof *heap);
  REQUIRE(__isShared(cell) && __isLocal(&own) && __isGlobal(heap) && clock64() > 0);
  free(heap);
  cell[rank] = rank;
  __threadfence_block();
  __syncthreads();
  REQUIRE(cell[63 - rank] == 63 - rank && __syncthreads_count(rank < 5) == 5);

  atomicInc(wrapping, 9), atomicDec(wrapping + 1, 9), atomicAdd(&arrivals, 1);
  __threadfence();
  REQUIRE(grid.is_valid());
  grid.sync();
  REQUIRE(arrivals == 128 && wrapping[0] == 8 && wrapping[1] == 2);
  atomicAdd(&threads, 1);
  __threadfence_system();
  if (grid.thread_rank() == 0) printf("%s\n", "printed");
}

__global__ void stop(bool by_assertion) {
  assert(!by_assertion);
  __trap();
}

int main(int count, char **arguments) {
  if (count == 1) cudaLaunchCooperativeKernel((void *)everything, 2, dim3(16, 4), nullptr);
  else stop<<<1, 1>>>(!strcmp(arguments[1], "assert"));
  if (cudaError_t error = cudaDeviceSynchronize()) return puts(cudaGetErrorName(error)), 0;
  printf("%d threads, failed line %d\n", threads, failed_line);
}

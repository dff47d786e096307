// Properties, limits of a launch, occupancy, and errors that stick.
#include <cassert>
#include <cstring>

#include "check.h"

namespace device_api {

CASE(device_properties) {
  int count = 0, value = 0;
  cudaDeviceProp p;
  CHECK(cudaGetDeviceCount(&count));
  CHECK(cudaGetDeviceProperties(&p, 0));
  EXPECT(p.warpSize == 32 && p.maxThreadsPerBlock == 1024 && p.maxThreadsDim[2] == 64);
  EXPECT(p.major >= 8 && p.sharedMemPerBlock == 49152 && p.managedMemory && strlen(p.name) > 0);
  CHECK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(value > 0 && value == p.multiProcessorCount);
  size_t free, total;
  CHECK(cudaMemGetInfo(&free, &total));
  EXPECT(free <= total && total == p.totalGlobalMem);
  FAILS(cudaSetDevice(count), cudaErrorInvalidDevice);
  FAILS(cudaGetDeviceProperties(&p, -1), cudaErrorInvalidDevice);
  EXPECT(!strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"));
  EXPECT(!strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory"));
}

__global__ void use_shared(int words) {
  Verdict verdict;
  __shared__ int fixed[1024];
  extern __shared__ int rest[];
  fixed[threadIdx.x] = rest[words - 1 - threadIdx.x] = threadIdx.x;
  __syncthreads();
  REQUIRE(fixed[5] == 5 && rest[words - 8] == 7);
}

CASE(shared_memory_limits_and_occupancy) {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, use_shared));
  EXPECT(attributes.sharedSizeBytes == 4096 && attributes.maxDynamicSharedSizeBytes == 45056);
  use_shared<<<1, 32, 48 << 10>>>(12 << 10);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  CHECK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10));
  use_shared<<<1, 32, 96 << 10>>>(24 << 10);
  PASSED();

  int light, heavy, grid, block;
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&light, use_shared, 1024, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&heavy, use_shared, 1024, 200 << 10));
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, use_shared, 0, 200));
  EXPECT(light >= 1 && light <= 2 && heavy == 0 && grid >= 1 && block >= 32 && block <= 200);
}

__device__ int launches = 7;

__global__ void fail(bool by_assertion) {
  launches = 8;
  assert(!by_assertion || threadIdx.x != 3);
  if (!by_assertion) __trap();
}

void check_sticks(bool by_assertion, cudaError_t error) {
  void *pointer;
  fail<<<1, 8>>>(by_assertion);
  CHECK(cudaGetLastError());
  FAILS(cudaDeviceSynchronize(), error);
  FAILS(cudaMalloc(&pointer, 4), error);
  FAILS(cudaStreamQuery(0), error);
  EXPECT(cudaGetLastError() == error);
}

CASE(a_failed_assertion_sticks) { check_sticks(true, cudaErrorAssert); }

CASE(a_trap_sticks) { check_sticks(false, cudaErrorLaunchFailure); }

CASE(reset_restores_variables) {
  int value = 1;
  char *pointer = zeros<char>(4);
  CHECK(cudaMemcpyToSymbol(launches, &value, sizeof value));
  CHECK(cudaDeviceReset());
  FAILS(cudaFree(pointer), cudaErrorInvalidValue);
  CHECK(cudaMemcpyFromSymbol(&value, launches, sizeof value));
  EXPECT(value == 7);
}

}

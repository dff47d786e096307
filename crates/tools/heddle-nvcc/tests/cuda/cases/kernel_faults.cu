// A kernel that crashes gives a sticky error that names it, and its other blocks stop.
#include <cooperative_groups.h>

#include <cstring>

#include "check.h"

namespace kernel_faults {

__global__ void poke(int *p) { p[threadIdx.x] = 1; }

__global__ void poke_null() { *static_cast<int *>(nullptr) = 1; }

__global__ void poke_null_in_callee(int index) {
  auto set = [](int *p, int i) { p[i] = 1; };
  set(nullptr, index);
}

__global__ void print(const char *text) { printf("%s\n", text); }

__global__ void strand(volatile int *flag, int *p) {
  if (blockIdx.x == gridDim.x - 1) *flag = *p + 1;
  while (!*flag) {}
}

__global__ void desert(int *passed, int *p) {
  if (blockIdx.x == gridDim.x - 1) *p = 1;
  cooperative_groups::this_grid().sync();
  *passed = 1;
}

template <bool allocates> __device__ size_t descend(size_t depth) {
  if constexpr (allocates) free(malloc(16));
  return depth ? descend<allocates>(depth - 1) / 3 + depth : 0;
}

template <bool allocates> __global__ void recurse(size_t *out, size_t depth) {
  *out = descend<allocates>(depth);
}

__device__ int twice(int x) { return 2 * x; }
__device__ int (*function)(int) = twice;

__global__ void call(int *out) {
  while (*out < 100) *out = function(*out + 1);
}

void expect_crash(const char *words) {
  cudaError_t error = cudaDeviceSynchronize();
  EXPECT(error == cudaErrorIllegalAddress);
  if (!strstr(cudaGetErrorString(error), words)) {
    printf("'%s' does not say '%s'\n", cudaGetErrorString(error), words);
    Case::failures++;
  }
  void *block;
  FAILS(cudaMalloc(&block, 4), cudaErrorIllegalAddress);
  CHECK(cudaDeviceReset());
  cudaGetLastError();
}

CASE(a_crash_sticks) {
  int *const wild = reinterpret_cast<int *>(64);
  poke<<<1000, 1>>>(wild);
  expect_crash("kernel_faults::poke accessed the illegal address 0x40");

  poke_null<<<1, 32>>>();
  expect_crash("poke_null accessed");
  poke_null_in_callee<<<1, 32>>>(3);
  expect_crash("poke_null_in_callee accessed the illegal address 0xc");

  int *freed = zeros<int>(1 << 20);
  CHECK(cudaFree(freed));
  poke<<<1, 32>>>(freed);
  expect_crash("poke accessed");

  print<<<1, 1>>>(reinterpret_cast<char *>(wild));
  expect_crash("print accessed");

  strand<<<8, 32>>>(zeros<int>(1), wild);
  expect_crash("strand accessed");

  static int passed;
  int *mapped, *pointer = wild;
  CHECK(cudaHostRegister(&passed, sizeof passed, cudaHostRegisterMapped));
  CHECK(cudaHostGetDevicePointer(&mapped, &passed, 0));
  void *arguments[] = {&mapped, &pointer};
  CHECK(cudaLaunchCooperativeKernel((void *)desert, dim3(4), dim3(32), arguments));
  expect_crash("desert accessed");
  EXPECT(passed == 0);

  for (auto kernel : {recurse<false>, recurse<true>}) {
    kernel<<<2, 1>>>(zeros<size_t>(1), ~size_t(0));
    expect_crash("made calls that were nested too deeply");
  }

  const size_t no_function = 0x777770;
  CHECK(cudaMemcpyToSymbol(function, &no_function, sizeof no_function));
  call<<<1, 1>>>(zeros<int>(1));
  expect_crash("call called 0x777770");

  int *out = zeros<int>(1);
  call<<<1, 1>>>(out);
  compare("after a reset", out, std::vector<int>{126});
  recurse<true><<<1, 1>>>(zeros<size_t>(1), 10);
  CHECK(cudaDeviceSynchronize());
}

}

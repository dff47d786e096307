// C++ in kernels, managed variables, and the device's C library.
#include "check.h"

namespace language {

struct Odd {
  char tag;
  double3 place;
  short steps[5];
  bool flag;
};

template <int Scale, class Function> __global__ void apply(char shift, Odd odd, float4 v, Function f) {
  Verdict verdict;
  int t = threadIdx.x;
  odd.steps[t % 5] += t;
  REQUIRE(odd.steps[t % 5] == t % 5 * 10 + t && odd.steps[(t + 1) % 5] == (t + 1) % 5 * 10);
  REQUIRE(shift == 3 && odd.tag == 'x' && odd.place.z == 2.5 && odd.flag && v.w == 4);
  REQUIRE(f(t) * Scale == (t + 7) * 3);
  dim3 size = blockDim;
  uint3 index = blockIdx;
  REQUIRE(size.x == 20 && size.y == 2 && gridDim.z == 3 && index.z < 3 && warpSize == 32);
}

void launch_apply(int offset) {
  Odd odd = {'x', make_double3(0, 1, 2.5), {0, 10, 20, 30, 40}, true};
  auto add = [=] __device__(int x) { return x + offset; };
  apply<3><<<dim3(1, 2, 3), dim3(20, 2)>>>(3, odd, make_float4(1, 2, 3, 4), add);
}

CASE(structs_templates_and_lambdas) {
  static_assert(alignof(float4) == 16 && alignof(char4) == 4 && alignof(short2) == 4);
  static_assert(alignof(float3) == 4 && sizeof(float3) == 12 && alignof(double2) == 16);
  launch_apply(7);
  PASSED();
}

__managed__ int counter = 5;
static __managed__ float table[40];
__managed__ int *link = &counter;

__global__ void touch() {
  table[threadIdx.x] *= 2;
  atomicAdd(link, 1);
}

CASE(managed_variables) {
  EXPECT(counter == 5 && table[39] == 0);
  counter += 10;
  for (int i = 0; i < 40; i++) table[i] = i;
  touch<<<1, 40>>>();
  CHECK(cudaDeviceSynchronize());
  EXPECT(counter == 55 && table[39] == 78);
}

__global__ void allocate(int **blocks) {
  int t = threadIdx.x, *block = (int *)malloc((t + 1) * sizeof(int));
  memset(block, 0, (t + 1) * sizeof(int));
  block[t] = t;
  blocks[t] = block;
}

__global__ void release(int **blocks) {
  Verdict verdict;
  int t = threadIdx.x, *block = blocks[39 - t], copy;
  long long start = clock64();
  memcpy(&copy, block + 39 - t, sizeof copy);
  REQUIRE(copy == 39 - t && block[0] == 0 && (size_t)block % 16 == 0);
  free(block);
  REQUIRE(malloc(size_t(1) << 30) == nullptr);
  REQUIRE(clock64() > start);
  __shared__ int cell;
  REQUIRE(__isShared(&cell) && !__isShared(blocks) && __isGlobal(blocks));
}

CASE(device_heap_and_clock) {
  int **blocks = zeros<int *>(40);
  allocate<<<1, 40>>>(blocks);
  release<<<1, 40>>>(blocks);
  PASSED();
}

}

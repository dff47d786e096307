// Shared variables and the built-in indices.
#include "expect.h"
#include <type_traits>

static_assert(std::is_same<decltype(threadIdx), const uint3>::value, "");
static_assert(std::is_same<decltype(gridDim), const dim3>::value, "");

__device__ const uint3 &position() { return threadIdx; }
__global__ void indices() {
  __shared__ uint3 copies[4];
  auto mine = threadIdx;
  copies[2 * mine.y + mine.x] = mine;
  __syncthreads();
  const unsigned &size = mine.x ? blockDim.z : gridDim.x;
  if (blockIdx.x == 0)
    results[2 * position().y + position().x] =
        10 * size + copies[3 - mine.x].x + 100 * (&threadIdx.x)[1];
}

// Neither of these runs for a shared object.
template <class T> struct Loud {
  T value = 1;
  __device__ Loud() { results[1]++; }
  __device__ ~Loud() { results[1]++; }
};
namespace inner {
__shared__ Loud<short> outside;
}
template <class T> __shared__ Loud<T> each;
extern __shared__ Loud<long> declared;
template <class T> __device__ int share(int value) {
  __shared__ Loud<T> one, many[2];
  __shared__ Loud<char> unused;
  if (threadIdx.x == 1) one.value = many[1].value = each<T>.value = value;
  __syncthreads();
  return one.value + many[1].value + each<T>.value;
}
__global__ void objects() {
  __device__ __shared__ int first;
  __shared__ __device__ int second;
  extern __shared__ int sized[4];
  extern __shared__ int dynamic[];
  if (threadIdx.x == 1) {
    first = 1, second = 2, inner::outside.value = 4, declared.value = 8, sized[0] = 16;
    dynamic[0] = 32;
  }
  int shared = share<int>(100);
  if (threadIdx.x == 0)
    results[0] = shared + first + second + inner::outside.value + declared.value + sized[0] +
                 dynamic[0];
}

int main() {
  // A name of the program's own hides a built-in one.
  dim3 blockDim(2, 2, 1);
  indices<<<3, blockDim>>>();
  EXPECT(result(0), 31), EXPECT(result(1), 10), EXPECT(result(2), 131), EXPECT(result(3), 110);
  results[1] = 0;
  objects<<<1, 2, sizeof(int)>>>();
  EXPECT(result(0), 363), EXPECT(result(1), 0);
  return verdict();
}

// Compares what a kernel or the host computes with the right value.
#include <cstdio>

static int failures;
static __managed__ int results[32];

#define EXPECT(value, right) expect(value, right, __LINE__)
static void expect(int value, int right, int line) {
  if (value != right) failures++, printf("line %d: %d, not %d\n", line, value, right);
}

// Waits for the launch before it.
static int result(int index = 0) {
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) failures++, puts(cudaGetErrorString(error));
  return results[index];
}

template <class F> __global__ void evaluate(F function) { results[0] = function(); }

#define EXPECT_ON_DEVICE(value, right)                                                             \
  evaluate<<<1, 1>>>([] __device__ { return value; }), EXPECT(result(), right)

static int verdict() {
  if (!failures) puts("ok");
  return failures;
}

// Launches with impossible shapes must not run and must leave an error that peeking
// keeps and getting clears. A launch of the largest legal block still works afterwards.
#include "check.h"

namespace launch_errors {

__global__ void count(int *threads_run) { atomicAdd(threads_run, 1); }

struct Shape {
  const char *name;
  dim3 grid, block;
  size_t shared_bytes;
};

CASE(launch_errors) {
  const Shape impossible[] = {
      {"1025 threads", dim3(1), dim3(1025), 0},
      {"too many threads in total", dim3(1), dim3(32, 32, 2), 0},
      {"block too deep", dim3(1), dim3(1, 1, 65), 0},
      {"empty block", dim3(1), dim3(0), 0},
      {"empty grid", dim3(0), dim3(32), 0},
      {"grid too tall", dim3(1, 65536), dim3(1), 0},
      {"too much shared memory", dim3(1), dim3(32), size_t(1) << 24},
  };
  int *d_count = zeros<int>(1);
  for (const Shape &shape : impossible) {
    count<<<shape.grid, shape.block, shape.shared_bytes>>>(d_count);
    cudaError_t error = cudaPeekAtLastError();
    if (error != cudaErrorInvalidConfiguration && error != cudaErrorInvalidValue) {
      printf("%s: got %s, expected a rejected launch\n", shape.name, cudaGetErrorName(error));
      exit(1);
    }
    // A call that succeeds does not clear the recorded error.
    CHECK(cudaDeviceSynchronize());
    expect(shape.name, 0, int(cudaPeekAtLastError()), int(error));
    expect(shape.name, 1, int(cudaGetLastError()), int(error));
    expect(shape.name, 2, int(cudaGetLastError()), int(cudaSuccess));
  }
  compare("threads run by rejected launches", d_count, std::vector<int>(1, 0));

  count<<<2, dim3(4, 4, 64)>>>(d_count);
  compare("threads run by a legal launch", d_count, std::vector<int>(1, 2 * 4 * 4 * 64));
}

}

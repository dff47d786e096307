// Dynamic shared memory of several sizes is split into arrays of different types.
// Two extern declarations name the same bytes, and neither overlaps a static array.
#include "check.h"

namespace dynamic_shared_memory {

constexpr int kBlocks = 5, kThreads = 64;

__device__ unsigned char *bytes_after(int n) {
  extern __shared__ unsigned char raw[];
  return raw + n * (sizeof(double) + sizeof(int));
}

__global__ void reverse_three(double *out, int n) {
  extern __shared__ double wide[];
  __shared__ int fixed[kThreads];
  int *medium = reinterpret_cast<int *>(wide + n);
  int t = threadIdx.x, b = blockIdx.x;
  fixed[t] = 1000 * t;
  for (int i = t; i < n; i += kThreads) {
    wide[i] = i * 0.25 + b;
    medium[i] = i * (b + 2);
    bytes_after(n)[i] = (unsigned char)(i * 7 + b);
  }
  __syncthreads();
  const unsigned char *narrow = reinterpret_cast<unsigned char *>(medium + n);
  for (int i = t; i < n; i += kThreads) {
    int j = n - 1 - i;
    out[b * n + i] = wide[j] + medium[j] + narrow[j] + fixed[j % kThreads];
  }
}

CASE(dynamic_shared_memory) {
  for (int n : {3, 3600, 100}) {
    std::vector<double> want;
    for (int b = 0; b < kBlocks; b++)
      for (int j = n - 1; j >= 0; j--)
        want.push_back(j * 0.25 + b + j * (b + 2) + (j * 7 + b) % 256 + 1000 * (j % kThreads));
    double *d_out = zeros<double>(want.size());
    size_t bytes = n * (sizeof(double) + sizeof(int) + 1);
    reverse_three<<<kBlocks, kThreads, bytes>>>(d_out, n);
    char label[32];
    snprintf(label, sizeof label, "%d elements", n);
    compare(label, d_out, want);
  }
}

}

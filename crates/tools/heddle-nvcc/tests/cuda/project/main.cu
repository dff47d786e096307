#define OWN 1
#include <cstdio>

#include "shapes.h"

__global__ void measure(int *total) { atomicAdd(total, area(threadIdx.x)); }

int main() {
  int *total, three = 3;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  cudaMemcpyToSymbol(scale, &three, sizeof three);
  measure<<<1, 4>>>(total);
  cudaDeviceSynchronize();
  printf("total %d, calls %d\n", *total, calls);
  printf("own %d and %d\n", own_value(), own_value_of_shapes());
}

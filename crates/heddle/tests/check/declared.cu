#include <heddle/arrays.h>

#define T threadIdx.x

__global__ void past_the_end(int *a) {
  a[T + 1] = 1;  // finds: out-of-range
}

__global__ void before_the_start(int *a) {
  a[T] = T ? 0 : a[-1];  // finds: out-of-range
}

__global__ void past_a_host_array(int *a) {
  a[T + 1] = 2;  // finds: out-of-range
}

__global__ void sound(int *a) { a[T] += 3; }

__global__ void sound_from_the_end(int **end) { (*end)[-1 - int(T)] = 4; }

// An access through a pointer into no array comes first, and has the pool's bounds.
__global__ void after_the_pool(int *pool, int *a) {
  pool[T] = 5;
  a[T + 1] = 6;  // finds: out-of-range
}

int main() {
  const size_t bytes = 64 * sizeof(int);
  int *pool, **end, host[65] = {};
  cudaMalloc(&pool, 4 * bytes);
  cudaMallocManaged(&end, sizeof *end);
  int *first = pool + 64, *second = pool + 128;
  *end = second;
  for (int *array : {first, second, second, host}) heddleDeclareArray(array, bytes);
  heddleForgetArray(second, bytes);

  past_the_end<<<1, 64>>>(first);
  before_the_start<<<1, 64>>>(second);
  past_a_host_array<<<1, 64>>>(host);
  after_the_pool<<<1, 64>>>(pool, second);
  sound_from_the_end<<<1, 64>>>(end);
  for (int *array : {first, second, host}) sound<<<1, 64>>>(array);
  // Launches that are under way keep their bounds.
  for (int *array : {first, second, host}) heddleForgetArray(array, bytes);
  sound<<<1, 256>>>(pool);
  return cudaDeviceSynchronize() || host[64] || heddleForgetArray(host, bytes) != cudaErrorInvalidValue;
}

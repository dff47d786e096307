// Sorts and sums with Thrust. Run it as: heddle run examples/thrust_sort.cu
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
  thrust::device_vector<int> values(10000);
  thrust::sequence(values.begin(), values.end(), 10000, -1);
  thrust::sort(values.begin(), values.end());
  int first = values.front(), last = values.back();
  printf("%d to %d sum to %d\n", first, last, thrust::reduce(values.begin(), values.end()));
}

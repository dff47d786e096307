#include <cub/iterator/constant_input_iterator.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <cub/iterator/discard_output_iterator.cuh>
#include <cub/iterator/transform_input_iterator.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <thrust/functional.h>

// A program that is ready for CCCL 3 may supply a name itself.
namespace cub {
struct Min { static constexpr int own = 1; };
}

struct Square : thrust::unary_function<int, int> {
  __device__ result_type operator()(argument_type x) const { return x * x; }
};

using Counter = cub::CountingInputIterator<int>;

__global__ void reduce(Counter from) {
  using Reduce = cub::WarpReduce<int, 4>;
  __shared__ Reduce::TempStorage storage;
  cub::TransformInputIterator<int, Square, Counter> squares(from, Square());
  cub::ConstantInputIterator<int> fives(5);
  int sum = Reduce(storage).Reduce(squares[threadIdx.x], cub::Sum());
  int max = Reduce(storage).Reduce(threadIdx.x ? from[threadIdx.x] : fives[9], cub::Max());
  *cub::DiscardOutputIterator<>() = sum;
  if (threadIdx.x == 0) printf("sum %d, max %d, ", sum, thrust::identity<int>()(max));
}

int main() {
  reduce<<<1, 4>>>(Counter(4));
  cudaDeviceSynchronize();
  Counter first(3), last(3);
  thrust::advance(last, 4);
  thrust::pair<int, int> both(*last, thrust::distance(first, last));
  printf("%d after %d, own %d", both.first, both.second, cub::Min::own);
}

// What a program finds built in, and what it may bring itself.
#include "harness.h"

CASE(the_library_is_built_in) {
  const char *head = R"(
    #include <nvfunctional>
    struct Sum {
      int total = 0;
      __device__ Sum(std::initializer_list<int> terms) { for (int term : terms) total += term; }
    };
    __device__ int sum(size_t a, ptrdiff_t b) {
      Sum *made = new Sum{int(a), std::move(int(b)), std::forward<int>(sqrtf(9))};
      int total = made->total;
      assert(made != NULL);
      delete made;
      return total;
    })";
  EXPECT(value_of(head, "nvstd::function<int(int, int)>(sum)(1, 20)") == 24);
  EXPECT(value_of("", "(assert(false), 1)", {"-DNDEBUG"}) == 1);
  EXPECT(value_of("__device__ int calls;", "threadIdx.x ? 0 : (assert(++calls), calls)") == 1);
}

CASE(programs_may_define_what_a_system_would) {
  const char *head = R"(
    #include <cooperative_groups/reduce.h>
    #include <cuComplex.h>
    #include <cuda_fp8.h>
    #include <cuda_pipeline.h>
    #include <cuda_runtime.h>
    #include <curand_kernel.h>
    #include <mma.h>
    #if defined(INFINITY) || defined(INT_MAX) || defined(__GNUC__) || __has_include(<stddef.h>)
    #error
    #endif
    typedef long long int64_t;
    typedef unsigned long long uint64_t;
    typedef char int8_t, uint;
    namespace std {
      template <class, class> struct is_same {};
      template <class> struct remove_reference {};
      __device__ float abs(float) { return 7; }
      struct initializer_list;
      int move;
    })";
  Texts options = {"--builtin-initializer-list=false", "--builtin-move-forward=false"};
  EXPECT(value_of(head, "std::abs(__half2float(__float2half(1)))", options) == 7);
}

CASE(the_device_can_be_the_default_space) {
  const char *head = R"(
    int counter = 2;
    const int table[] = {1, 30};
    struct Step { static int size; int operator()(int x) const { return x + size; } };
    int Step::size = 400;
    template <class T> T twice(T x) { return 2 * x; }
    int total() { return Step()(twice(counter) + table[counter - 1]); })";
  EXPECT(value_of(head, "total()", {"-default-device"}) == 434);
  EXPECT(Program(storing(head, "total()")).compile() == NVRTC_ERROR_COMPILATION);
}

CASE(spellings_of_nvrtc_are_taken) {
  const char *head = R"(
    template <class T, int... n> struct Pair { T first, second; };
    using Ints = Pair<int, >;
    static_assert((size_t) & ((Ints *)0)->second == 4, "");
    namespace space {}
    template <class T> __device__ int never(T x) { return space::absent(x); })";
  EXPECT(value_of(head, "sizeof(Ints)") == 8);
  EXPECT(Program(storing(head, "never(1)")).compile() == NVRTC_ERROR_COMPILATION);
  Program wrong(head + std::string("static_assert((size_t) & ((Ints *)0)->second == 5);"));
  EXPECT(wrong.compile() == NVRTC_ERROR_COMPILATION && has(wrong.log(), "assertion failed"));
}

CASE(cccl_works) {
  const char *head = R"(
    #include <cub/block/block_load.cuh>
    #include <cub/block/block_reduce.cuh>
    #include <cuda/barrier>
    #include <cuda/std/tuple>
    #include <thrust/iterator/counting_iterator.h>
    __device__ int sum() {
      auto pair = cuda::std::make_tuple(thrust::counting_iterator<int>(1)[threadIdx.x], 0);
      return cub::BlockReduce<int, 32>().Sum(cuda::std::get<0>(pair));
    })";
  EXPECT(value_of(head, "sum()", {"-arch=compute_80"}) == 528);
}

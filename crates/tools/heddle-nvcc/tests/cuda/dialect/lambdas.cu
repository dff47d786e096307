// Extended lambdas.
#include "expect.h"

// Each pass sees plain lambdas that the other does not.
#ifdef __CUDA_ARCH__
#define OTHER_LAMBDAS [] { return 0; }();
#else
#define OTHER_LAMBDAS [] { return 0; }(), [] { return 0; }(), [](int) {}(0);
#endif

template <class T> void launch(T value) {
  OTHER_LAMBDAS
  evaluate<<<1, 1>>>([=] __device__ { return value; }), EXPECT(result(), value);
  auto around = [&](int step) {
    OTHER_LAMBDAS
    T copy = value;
    evaluate<<<1, 1>>>([=] __host__ __device__ { return copy + step; });
  };
  around(1), EXPECT(result(), value + 1);
}

struct Member {
  int value;
  void launch() {
    OTHER_LAMBDAS
    evaluate<<<1, 1>>>([*this] __device__ { return value; }), EXPECT(result(), value);
  }
};

template <class T> constexpr int kind() {
  return __nv_is_extended_device_lambda_closure_type(T) +
         2 * __nv_is_extended_host_device_lambda_closure_type(T) +
         4 * __nv_is_extended_device_lambda_with_preserved_return_type(T);
}
template <class F> struct Derived : F {};

template <class T> void traits() {
  auto plain = [] {};
  const auto device = [] __device__(T v) { return v; };
  auto both = [] __host__ __device__(T v) -> T { return v; };
  auto typed = [] __device__(T v) -> T { return v; };
  auto computed = [] __device__(T v) -> decltype(v + 1) { return v; };
  static_assert(kind<decltype(plain)>() == 0 && kind<T>() == 0 && kind<void>() == 0, "");
  static_assert(kind<decltype(device)>() == 1 && kind<decltype(computed)>() == 1, "");
  static_assert(kind<decltype(both)>() == 2 && kind<decltype(typed)>() == 5, "");
  static_assert(kind<Derived<decltype(typed)>>() == 0, "");
}

__global__ void not_extended() {
  auto inner = [] __device__ {};
  static_assert(kind<decltype(inner)>() == 0, "");
}

int main() {
  OTHER_LAMBDAS
  EXPECT_ON_DEVICE(1, 1);
  OTHER_LAMBDAS
  EXPECT_ON_DEVICE(2, 2);
  auto generic = [](auto value) { evaluate<<<1, 1>>>([=] __device__ { return value; }); };
  generic(3), EXPECT(result(), 3);
  generic('a'), EXPECT(result(), 'a');
  launch(4), launch(5L);
  Member{6}.launch();
  traits<int>();
  return verdict();
}

// nvcc's rules for execution spaces.
#include "expect.h"
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

// A later declaration takes the space of an earlier one, and may add to it.
__device__ int bump(int v);
int bump(int v) { return v + 1 + __popc(0); }
int twice(int v);
__host__ __device__ int twice(int v) { return 2 * v; }
__host__ int thrice(int v);
__device__ int thrice(int v) { return 3 * v; }
__global__ void declared_first();
void declared_first() { results[0] = 5; }

// The stream classes befriend an overload of `std::advance`, which does not share its space.
std::string rest(std::istream &&in) { return {std::istreambuf_iterator<char>(in), {}}; }

// Its `constexpr` members call the host, and no kernel reaches them.
template class std::optional<short>;

template <class T> __device__ int peek(const T &);
template <class T> class Box {
  T value;
  template <class U> friend int peek(const U &);

public:
  __host__ __device__ Box(T value);
  __device__ T get() const;
  template <class U> __host__ __device__ U as() const;
};
template <class T> Box<T>::Box(T value) : value(value) {}
template <class T> T Box<T>::get() const { return value; }
template <class T> template <class U> U Box<T>::as() const { return value; }
template <> char Box<char>::get() const { return __popc(value); }
template <class T> __device__ int peek(const T &box) { return box.value; }
template <class T> __host__ Box(T *) -> Box<T>;

// A C function is the same in every namespace.
namespace first {
extern "C" int labelled(int v) { return v; }
extern "C" int toupper(int) noexcept;
} // namespace first
namespace second {
extern "C" int labelled(int v);
}
using namespace first;
using namespace second;

// An override shares its space too.
struct Shape {
  __host__ __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};
struct Triangle : Shape {
  int corners() const { return 3; }
};
__host__ __device__ int corners(const Shape &shape) { return shape.corners(); }

// So does a specialization or an instantiation.
template <class T> __device__ int bonus() { return 1; }
template <> int bonus<char>() { return __popc(3); }
template <> __host__ __device__ int bonus<short>();
template <> __host__ __device__ int bonus<short>() { return 3; }
template int bonus<long>();
template <class T> int width() { return std::to_string(10).size(); }
template <> __device__ int width<char>() { return __syncthreads(), 8; }
namespace kernels {
template <int N> __global__ void store() { results[0] = N; }
template <> void store<2>() { results[0] = 20; }
} // namespace kernels
template void kernels::store<3>();
template __global__ void kernels::store<4>();

// A pass does not check the other side's code.
#ifdef __CUDA_ARCH__
__host__ __device__ inline int marked_late() { return 6; }
__device__ inline int one_side() { return 7; }
#else
inline int marked_late() { return 6; }
inline int one_side() { return 8; }
#endif
__device__ int gives_up(bool now) {
#ifndef __CUDA_ARCH__
  if (now) abort();
#endif
  return one_side();
}
int host_only() {
#ifdef __CUDA_ARCH__
  return __popc(1);
#else
  return one_side();
#endif
}

// A function of both sides may call one of either, on the side that does not run the call.
struct OnHost {
  int get() const { return std::stoi("11"); }
};
struct OnDevice {
  __device__ OnDevice() {}
  __device__ int get() const { return 22; }
};
template <class Source> struct Reader {
#pragma nv_exec_check_disable
  __host__ __device__ int read() const { return Source().get(); }
};
template struct Reader<OnHost>;
template struct Reader<OnDevice>;
int host_variable = 9;
#pragma hd_warning_disable
__host__ __device__ int reads_host() { return host_variable + OnHost().get(); }
__host__ __device__ void launches() { kernels::store<6><<<1, 1>>>(); }

// Types do not depend on the side that asks.
__device__ char pick(float);
int pick(double);
static_assert(sizeof pick(1.f) == 1, "");
template <class T> __global__ void asks_on_device() {
  static_assert(sizeof pick(1.) == sizeof std::declval<T>().get(), "");
  if constexpr (sizeof(T) > 1) pick(1.);
}
template __global__ void asks_on_device<OnHost>();
void asks() { static_assert(sizeof pick(1.f) == 1, ""); }

// nvcc has no overloads on space, but programs for clang do.
__device__ int side() { return 1; }
int side() { return 2; }
float __int_as_float(int) { return 3; }
__device__ int atoi(const char *) { return 40; }

int main() {
  EXPECT_ON_DEVICE(bump(1) + twice(10) + thrice(100), 322);
  EXPECT(twice(10) + thrice(100), 320);
  declared_first<<<1, 1>>>(), EXPECT(result(), 5);
  EXPECT_ON_DEVICE(Box<int>(7).get() + Box<char>(7).get() + peek(Box<int>(20)), 30);
  EXPECT(Box<float>(2.5f).as<int>(), 2);
  EXPECT(labelled(toupper('a')), 'A');

  EXPECT_ON_DEVICE(10 * corners(Square()) + corners(Triangle()), 43);
  EXPECT(10 * corners(Square()) + corners(Triangle()), 43);

  EXPECT_ON_DEVICE(bonus<long>() + 10 * bonus<char>() + 100 * bonus<short>(), 321);
  EXPECT(bonus<short>() + width<int>(), 5);
  EXPECT_ON_DEVICE(width<char>(), 8);
  kernels::store<2><<<1, 1>>>(), EXPECT(result(), 20);
  kernels::store<3><<<1, 1>>>(), EXPECT(result(), 3);

  EXPECT_ON_DEVICE(marked_late() + gives_up(false), 13);
  EXPECT(host_only(), 8);
  EXPECT(std::optional<short>(6).value(), 6);
  EXPECT(rest(std::istringstream("a b")).size(), 3);

  EXPECT_ON_DEVICE(Reader<OnDevice>().read(), 22);
  EXPECT(Reader<OnHost>().read() + reads_host(), 31);
  launches(), EXPECT(result(), 6);
  [] { kernels::store<7><<<1, 1>>>(); }(), EXPECT(result(), 7);

  EXPECT_ON_DEVICE(side() + int(__int_as_float(0)) + atoi("7"), 41);
  EXPECT(side() + int(__int_as_float(0)) + atoi("7"), 12);
  return verdict();
}

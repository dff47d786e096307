// half and bfloat16, on the host and on the device, for every value that they have.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.h"

namespace narrow_floats {

struct Half {
  using Type = half;
  static constexpr int kFraction = 10, kBias = 15;
  static __host__ __device__ unsigned round(float x, int mode) {
    half all[] = {__float2half(x), __float2half_rz(x), __float2half_ru(x), __float2half_rd(x)};
    return __half_as_ushort(all[mode]);
  }
  static __host__ __device__ unsigned round(double x) { return __half_as_ushort(__double2half(x)); }
  static __host__ __device__ float value(unsigned bits) { return __ushort_as_half(bits); }
};

struct Brain {
  using Type = nv_bfloat16;
  static constexpr int kFraction = 7, kBias = 127;
  static __host__ __device__ unsigned round(float x, int mode) {
    nv_bfloat16 all[] = {__float2bfloat16(x), __float2bfloat16_rz(x), __float2bfloat16_ru(x),
                         __float2bfloat16_rd(x)};
    return __bfloat16_as_ushort(all[mode]);
  }
  static __host__ __device__ unsigned round(double x) {
    return __bfloat16_as_ushort(__double2bfloat16(x));
  }
  static __host__ __device__ float value(unsigned bits) { return __ushort_as_bfloat16(bits); }
};

template <class F> constexpr unsigned kFinite = (2 * F::kBias + 1) << F::kFraction;

// Checks a positive value, and the point half way to the next.
template <class F> __host__ __device__ bool converts(unsigned bits) {
  int exponent = bits >> F::kFraction, fraction = bits & ((1 << F::kFraction) - 1);
  double step = ldexp(1.0, max(exponent, 1) - F::kBias - F::kFraction);
  double low = (fraction + (exponent ? 1 << F::kFraction : 0)) * step;
  float middle = low + step / 2;
  return F::value(bits) == low && F::round(float(low), 2) == bits &&
         F::round(middle, 0) == bits + bits % 2 && F::round(middle, 1) == bits &&
         F::round(middle, 2) == bits + 1 && F::round(-middle, 3) == 0x8001 + bits &&
         F::round(middle + step * 0x1p-30) == bits + 1 && F::round(middle - step * 0x1p-30) == bits;
}

template <class F> __global__ void convert_all() {
  Verdict verdict;
  REQUIRE(converts<F>(blockIdx.x * 128 + threadIdx.x));
}

template <class F> void check_conversions() {
  for (unsigned bits = 0; bits < kFinite<F>; bits++) expect("host", bits, converts<F>(bits), true);
  convert_all<F><<<kFinite<F> / 128, 128>>>();
  PASSED();
}

CASE(narrow_conversions) {
  check_conversions<Half>();
  check_conversions<Brain>();
}

template <class T> struct Raw { using Type = __half_raw; };
template <> struct Raw<nv_bfloat16> { using Type = __nv_bfloat16_raw; };

template <class T, class Pair> __global__ void compute(T *total, float epsilon) {
  Verdict verdict;
  int t = threadIdx.x;
  T a = t, one = 1.f, above = 1 + epsilon, below = 1 - epsilon, nan = T(0.f) / T(epsilon * 0);
  REQUIRE(float(a * T(2.f) - one) == 2 * t - 1 && -a <= a && one + T(epsilon / 2) == one);
  REQUIRE(float(__hfma(above, below, -one)) == -epsilon * epsilon);
  REQUIRE(__hisnan(nan) && nan != nan && !__hne(nan, one) && __hmax(nan, a) == a);
  REQUIRE(float(hsqrt(T(9.f))) == 3 && float(__hadd_sat(a, one)) == 1);
  Pair pair = __hfma2(Pair(a, one), Pair(one, a), Pair(one, -one));
  REQUIRE(__low2float(pair) == t + 1 && __high2float(pair) == t - 1);
  REQUIRE(__hgt2_mask(pair, Pair(a, a)) == 0xffff);
  REQUIRE(float(__shfl_xor_sync(~0u, a, 1)) == (t ^ 1));
  REQUIRE(__high2float(__shfl_sync(~0u, pair, 3)) == 2);
  T zero = epsilon * 0;
  REQUIRE(signbit(float(__hmin(zero, -zero))) && signbit(float(__hmin_nan(-zero, zero))));
  REQUIRE(!signbit(float(__hmax(zero, -zero))) && !signbit(float(__hmax_nan(-zero, zero))));
  REQUIRE(__hisnan(__hmin_nan(a, nan)) && __hisnan(__hmax_nan(nan, a)) && __hmin(a, nan) == a);
  REQUIRE(typename Raw<T>::Type(-nan).x == 0x7fff && __hadd_sat(nan, one) == zero);
  REQUIRE((unsigned char)T(300 + t) == 255 && (long long)nan == LLONG_MIN && !bool(-zero));
  REQUIRE(__low2float(++pair) == t + 2 && pair-- > Pair(a, a - one) && __high2float(pair) == t - 1);
  volatile T cell;
  cell = typename Raw<T>::Type(a);
  typename Raw<T>::Type raw = cell;
  REQUIRE((zero = raw) == a && T(cell) == a);
  // The product is a tie, which the tiny term breaks.
  REQUIRE(float(__hfma(T(1.5f), above, T(-0x1p-24f))) == 1.5f + epsilon);
  atomicAdd(total + t % 2, T(t % 4));
  atomicAdd((Pair *)total, Pair(one, -one));
}

template <class T, class Pair> void check_arithmetic(float epsilon) {
  T *total = zeros<T>(2);
  compute<T, Pair><<<1, 32>>>(total, epsilon);
  PASSED();
  std::vector<T> got = download(total, 2);
  EXPECT(float(got[0]) == 48 && float(got[1]) == 0);
}

CASE(narrow_arithmetic) {
  check_arithmetic<half, half2>(0x1p-10f);
  check_arithmetic<nv_bfloat16, nv_bfloat162>(0x1p-7f);
  EXPECT(__half2int_rz(half(-2.5f)) == -2 && __half2ushort_rz(half(-2.5f)) == 0);
  EXPECT(__bfloat162float(__ll2bfloat16_rn((257ll << 54) + 1)) == 258 * 0x1p54f);
}

}

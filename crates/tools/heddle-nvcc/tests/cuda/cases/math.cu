// The math library is reached under each of its names, and intrinsics give a GPU's answers.
#include <cmath>
#include <math_constants.h>

#include "check.h"

namespace math {

constexpr int kResults = 14;

template <class T> __host__ __device__ void evaluate(T x, T *out) {
  int exponent;
  T results[kResults] = {
      sqrt(x),      std::exp(x), log(x),     std::sin(x),          pow(x, T(1.5)),
      tanh(x),      erf(x),      rsqrt(x),   atan2(x, T(2)),       frexp(x, &exponent),
      T(pow(x, 3)), max(x, x * x), floor(x), T(sqrt(int(x) + 1)),
  };
  for (int i = 0; i < kResults; i++) out[i] = results[i];
}

template <class T> __global__ void evaluate_all(T *out) {
  evaluate(T(threadIdx.x + 1) / 8, out + threadIdx.x * kResults);
}

template <class T> void compare_with_host(double tolerance) {
  T *out = zeros<T>(40 * kResults);
  evaluate_all<<<1, 40>>>(out);
  std::vector<T> got = download(out, 40 * kResults);
  for (int t = 0; t < 40; t++) {
    double want[kResults];
    evaluate((t + 1) / 8.0, want);
    for (int i = 0; i < kResults; i++)
      EXPECT(fabs(got[t * kResults + i] - want[i]) <= tolerance * fabs(want[i]));
  }
}

CASE(math_library) {
  compare_with_host<float>(4 * 0x1p-23);
  compare_with_host<double>(4 * 0x1p-52);
}

// `one` is unknown to the compiler, so that the work is done on the device.
__global__ void floats(float one) {
  Verdict verdict;
  float tiny = 0x1p-30f * one, sine, cosine;
  REQUIRE(__fadd_ru(one, tiny) == 1 + 0x1p-23f && __fadd_rd(one, tiny) == 1);
  REQUIRE(__fsub_rz(one, tiny) == 1 - 0x1p-24f);
  REQUIRE(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1);
  REQUIRE(__int2float_ru(16777217 * int(one)) == 16777218.f);
  REQUIRE(int(3e9f * one) == INT_MAX && unsigned(-one) == 0 && int(CUDART_NAN_F * one) == 0);
  REQUIRE(__float_as_int(one) == 0x3f800000 && __saturatef(2 * one) == 1);
  REQUIRE(isinf(CUDART_INF_F * one) && isnan(sqrtf(-one)) && signbit(-0.f * one));
  __sincosf(one, &sine, &cosine);
  REQUIRE(fabsf(sine - 0.84147098f) < 1e-6f && fabsf(cosine - 0.5403023f) < 1e-6f);
  REQUIRE(fabsf(__expf(one) - 2.7182818f) < 1e-6f && __fdividef(one, 4) == 0.25f);
  REQUIRE(fabsf(__expf(88.66f * one) / 3.1957e38f - 1) < 1e-3f && isinf(__expf(88.73f * one)));
  for (float huge = 1e5f * one; isfinite(huge); huge *= -7.3f)
    REQUIRE(fabsf(__sinf(huge)) <= 1 && fabsf(__cosf(huge)) <= 1);
  float nan = CUDART_NAN_F * one;
  REQUIRE(__float2uint_ru(nan) == 0 && __double2int_rn(nan) == INT_MIN && __double2uint_rz(nan) == 1u << 31);
  REQUIRE(__float2ull_rd(nan) == 1ull << 63 && llrintf(nan) == LLONG_MIN && llround(double(nan)) == LLONG_MIN);
  REQUIRE(lroundf(2.5f * one) == 3 && fmaxf(CUDART_NAN_F, one) == 1);
}

__global__ void integers(unsigned zero) {
  Verdict verdict;
  unsigned a = 0x80ff7f01 + zero, b = 0x7f02ff80 + zero;
  REQUIRE(__popc(a) == 17 && __clz(b) == 1 && __clz(zero) == 32 && __ffs(b) == 8);
  REQUIRE(__brev(a) == 0x80feff01 && __byte_perm(a, b, 0x4073) == 0x80017f80);
  REQUIRE(__umulhi(a, b) == (unsigned long long)a * b >> 32 && __mul24(a, 2) == -0x101fe);
  REQUIRE(__funnelshift_l(a, b, 40) == 0x02ff8080 && __funnelshift_rc(a, b, 40) == b);
  REQUIRE(__fns(b, 0, 1) == 7 && __fns(b, 16, 2) == 24 && __fns(b, 23, -2) == 15);
  REQUIRE(__fns(b, 31, 1) == ~0u && min(-1 + int(zero), 1u) == 1);
  REQUIRE(__vadd4(a, b) == 0xff017e81 && __vaddus4(a, b) == 0xffffff81);
  REQUIRE(__vsubss4(a, b) == 0x80fd7f7f && __vabs4(a) == 0x80017f01);
  REQUIRE(__vmaxs2(a, b) == 0x7f027f01 && __vcmpgtu4(a, b) == 0xffff0000);
  REQUIRE(__vsetlts4(a, b) == 0x01010000 && __vavgs4(a, b) == 0xff013fc0);
  REQUIRE(__vsadu4(a, b) == 1 + 253 + 128 + 127 && __vhaddu2(a, b) == 0x8000bf40);
  REQUIRE(__dp4a(int(a), int(b), 5) == -128 * 127 - 2 - 127 - 128 + 5);
  REQUIRE(__dp2a_hi(a, b, 1u) == 0x7f01 * 2 + 0x80ff * 0x7f + 1);
}

CASE(intrinsics) {
  floats<<<1, 1>>>(1);
  PASSED();
  integers<<<1, 1>>>(0);
  PASSED();
}

}

// What C++ leaves undefined, and a GPU's instructions define.
#include "check.h"

namespace gpu_arithmetic {

template <class T> __device__ T low_bits(unsigned count) { return (T(1) << count) - 1; }

__global__ void shifts(unsigned width) {
  Verdict verdict;
  unsigned t = threadIdx.x, a = scramble(t), left = a, right = a, sign = a;
  unsigned long long ones = 0;
  for (unsigned i = 0; i < t; i++) left *= 2, right /= 2, sign = int(sign) >> 1, ones += ones + 1;
  REQUIRE(a << t == left && a >> t == right && int(a) >> t == sign);
  REQUIRE(low_bits<unsigned long long>(t) == ones);
  // A count that all threads share, and one that is known once the call is inlined.
  REQUIRE(low_bits<unsigned>(width) == ~0u && low_bits<unsigned>(32) == ~0u);
}

__global__ void casts(float single, double twice) {
  Verdict verdict;
  single *= threadIdx.x, twice *= threadIdx.x;
  REQUIRE(int(single) == 0 && unsigned(single) == 0 && short(twice) == 0);
  REQUIRE(int(twice) == INT_MIN && unsigned(twice) == 1u << 31);
  REQUIRE((long long)single == LLONG_MIN && (unsigned long long)twice == 1ull << 63);
  REQUIRE(__builtin_llroundf(single) == LLONG_MIN);
  REQUIRE(__builtin_lrint(1e30 + threadIdx.x) == LONG_MAX);
}

__global__ void narrow_casts(float large) {
  Verdict verdict;
  int t = threadIdx.x;
  REQUIRE((signed char)(large + t) == t - 24 && (unsigned char)(large + t) == t + 232);
  REQUIRE((unsigned char)-large == 0 && (unsigned char)(large * 1e9) == 255);
  REQUIRE(short(large * 100 + t) == t + 100025 - 131072 && (unsigned short)-large == 0);
}

__global__ void bools() {
  Verdict verdict;
  __shared__ unsigned char bytes[256];
  int t = threadIdx.x;
  bytes[t] = t;
  __syncthreads();
  bool seen = reinterpret_cast<bool *>(bytes)[255 - t];
  REQUIRE(seen + 1.f == (t == 255 ? 1 : 2));
}

// libcu++ calls clang's built-ins, which become intrinsics with two results.
__global__ void parts(float tiny, double infinity) {
  Verdict verdict;
  int t = threadIdx.x, exponent;
  REQUIRE(__builtin_frexpf(tiny * (3u << t % 31), &exponent) == .75f && exponent == t % 31 - 147);
  REQUIRE(__builtin_frexp(-5.0 * (1ll << t), &exponent) == -.625 && exponent == t + 3);
  REQUIRE(__builtin_frexp(infinity, &exponent) == infinity);
  REQUIRE(__builtin_frexp(1 / infinity, &exponent) == 0 && exponent == 0);
  double whole, sine, cosine;
  REQUIRE(__builtin_modf(-t - .25, &whole) == -.25 && whole == -t);
  REQUIRE(1 / __builtin_modf(-infinity, &whole) == -infinity && whole == -infinity);
  __builtin_sincos(t, &sine, &cosine);
  REQUIRE(fabs(sine - sin(double(t))) < 1e-15 && fabs(cosine - cos(double(t))) < 1e-15);
}

CASE(gpu_arithmetic) {
  shifts<<<1, 96>>>(32);
  PASSED();
  casts<<<1, 32>>>(NAN, NAN);
  PASSED();
  narrow_casts<<<1, 20>>>(1000.25f);
  PASSED();
  bools<<<1, 256>>>();
  PASSED();
  parts<<<1, 32>>>(0x1p-149f, INFINITY);
  PASSED();
}

}

// The floats of 8, 6 and 4 bits, on the host and on the device, against a search through all of
// their values.
#include <cuda_fp4.h>

#include "check.h"

namespace small_floats {

struct Format {
  int exponent, fraction, most;

  int sign() const { return 1 << (exponent + fraction); }
  // Past `most`, this goes on as if the format had more numbers.
  double size(int code) const {
    int biased = code >> fraction, digits = code % (1 << fraction) + (biased ? 1 << fraction : 0);
    return ldexp(digits, max(biased, 1) - ((1 << (exponent - 1)) - 1) - fraction);
  }
  int round(double x, bool saturate, cudaRoundMode mode = cudaRoundNearest) const {
    if (isnan(x)) return sign() - 1;
    int code = 0;
    while (code <= most && size(code + 1) <= fabs(x)) code++;
    double below = fabs(x) - size(code), above = size(code + 1) - fabs(x);
    if (mode == cudaRoundNearest) code += above < below || (above == below && code % 2);
    else code += below > 0 && mode == (x < 0 ? cudaRoundMinInf : cudaRoundPosInf);
    return min(code, most + !saturate) + (signbit(x) ? sign() : 0);
  }
};
constexpr Format kE4M3{4, 3, 0x7e}, kE5M2{5, 2, 0x7b}, kE2M3{2, 3, 31}, kE3M2{3, 2, 31}, kE2M1{2, 1, 7};

int scale(double x, bool saturate, cudaRoundMode mode) {
  if (isnan(x)) return 255;
  int code = 0;
  if (mode == cudaRoundZero)
    while (code < 255 && ldexp(1.0, code - 126) <= fabs(x)) code++;
  else
    while (code < 255 && ldexp(1.0, code - 127) < fabs(x)) code++;
  return min(code, 255 - saturate);
}

constexpr int kCodes = 20;

__host__ __device__ void narrow(double x, unsigned char *codes) {
  for (__nv_saturation_t saturate : {__NV_NOSAT, __NV_SATFINITE}) {
    *codes++ = __nv_cvt_double_to_fp8(x, saturate, __NV_E4M3);
    *codes++ = __nv_cvt_double_to_fp8(x, saturate, __NV_E5M2);
    *codes++ = __nv_cvt_double_to_e8m0(x, saturate, cudaRoundZero);
    *codes++ = __nv_cvt_double_to_e8m0(x, saturate, cudaRoundPosInf);
  }
  for (int mode = 0; mode < 4; mode++) {
    *codes++ = __nv_cvt_double_to_fp6(x, __NV_E2M3, cudaRoundMode(mode));
    *codes++ = __nv_cvt_double_to_fp6(x, __NV_E3M2, cudaRoundMode(mode));
    *codes++ = __nv_cvt_double_to_fp4(x, __NV_E2M1, cudaRoundMode(mode));
  }
}

void model(double x, std::vector<unsigned char> &codes) {
  for (bool saturate : {false, true}) {
    for (Format format : {kE4M3, kE5M2}) codes.push_back(format.round(x, saturate));
    for (auto mode : {cudaRoundZero, cudaRoundPosInf}) codes.push_back(scale(x, saturate, mode));
  }
  for (int mode = 0; mode < 4; mode++)
    for (Format format : {kE2M3, kE3M2, kE2M1}) codes.push_back(format.round(x, true, cudaRoundMode(mode)));
}

__global__ void narrow_all(const double *values, unsigned char *codes) {
  narrow(values[blockIdx.x * 64 + threadIdx.x], codes + (blockIdx.x * 64 + threadIdx.x) * kCodes);
}

// These hold every value and every tie of every format, and their neighbours among the doubles.
CASE(small_floats_round_once) {
  std::vector<double> values;
  auto add = [&](double x) {
    values.insert(values.end(), {x, nextafter(x, 0.0), nextafter(x, 2 * x), -x});
  };
  for (int bits = 0; bits < 0x8000; bits += 32) add(__half2float(__ushort_as_half(bits)));
  for (int exponent = -160; exponent < 160; exponent++) add(ldexp(1.0, exponent)), add(ldexp(1.5, exponent));

  std::vector<unsigned char> want, got(values.size() * kCodes);
  for (size_t i = 0; i < values.size(); i++) model(values[i], want), narrow(values[i], &got[i * kCodes]);
  for (size_t i = 0; i < want.size(); i++) expect("host", i, got[i], want[i]);
  unsigned char *codes = zeros<unsigned char>(want.size());
  narrow_all<<<values.size() / 64, 64>>>(upload(values), codes);
  compare("device", codes, want);
}

template <class T> __host__ __device__ float widen(int code) {
  T value;
  value.__x = code;
  return float(value);
}

template <class T> __global__ void widen_all(float *values) { values[threadIdx.x] = widen<T>(threadIdx.x); }

template <class T, class Model> void check_widening(int count, Model model) {
  float *values = zeros<float>(count);
  widen_all<T><<<1, count>>>(values);
  std::vector<float> got = download(values, count);
  for (int code = 0; code < count; code++) {
    double want = model(code);
    for (float one : {got[code], widen<T>(code)})
      EXPECT(isnan(want) ? isnan(one) : one == want && signbit(one) == signbit(want));
  }
}

template <class T> void check_widening(Format format, int infinity = -1) {
  check_widening<T>(2 * format.sign(), [=](int code) {
    int size = code % format.sign();
    double value = size <= format.most ? format.size(size) : size == infinity ? INFINITY : NAN;
    return code == size ? value : -value;
  });
}

CASE(small_floats_widen_exactly) {
  check_widening<__nv_fp8_e4m3>(kE4M3);
  check_widening<__nv_fp8_e5m2>(kE5M2, 0x7c);
  check_widening<__nv_fp6_e2m3>(kE2M3);
  check_widening<__nv_fp6_e3m2>(kE3M2);
  check_widening<__nv_fp4_e2m1>(kE2M1);
  check_widening<__nv_fp8_e8m0>(256, [](int code) { return code < 255 ? ldexp(1.0, code - 127) : NAN; });
}

__global__ void use_types(float one) {
  Verdict verdict;
  float4 four = {one, -2 * one, 500 * one, one / 2};
  half2 pair = __floats2half2_rn(one, -3 * one);
  REQUIRE(__nv_fp8x4_e4m3(four).__x == 0x307ec038 && __nv_fp4x4_e2m1(four).__x == 0x17c2);
  REQUIRE(float4(__nv_fp8x4_e5m2(four)).z == 512 && float4(__nv_fp6x4_e3m2(pair, pair)).w == -3);
  REQUIRE(half2(__nv_fp8x2_e4m3(pair)) == pair && float2(__nv_fp4x2_e2m1(pair)).y == -3);
  REQUIRE(__nv_fp8x2_e8m0(pair).__x == 0x817f && __nv_fp8_e8m0(5 * int(one)).__x == 130);
  REQUIRE(__nv_cvt_halfraw2_to_fp8x2(pair, __NV_NOSAT, __NV_E5M2) == 0xc23c);
  REQUIRE(half2(__nv_cvt_fp4x2_to_halfraw2(0xd2 * int(one), __NV_E2M1)) == pair);
  REQUIRE(__nv_cvt_e8m0x2_to_bf162raw(0xff00 * int(one)).x == 0x0040);
  __nv_fp8_e4m3 large(1000 * one), negative(nv_bfloat16(-2.75f * one)), nan(NAN * one);
  REQUIRE(int(large) == 448 && (signed char)large == 127 && short(negative) == -2);
  REQUIRE(unsigned(negative) == 0 && int(nan) == 0 && (long long)nan == LLONG_MIN && bool(nan));
}

CASE(small_float_types) {
  static_assert(sizeof(__nv_fp4x2_e2m1) == 1 && alignof(__nv_fp8x4_e4m3) == 4);
  static_assert(std::is_trivial<__nv_fp8_e4m3>::value && std::is_standard_layout<__nv_fp8_e4m3>::value);
  use_types<<<1, 1>>>(1);
  PASSED();
}

}

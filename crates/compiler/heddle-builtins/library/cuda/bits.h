// CUDA's integer intrinsics and conversions, under the names that libdevice documents.
#pragma once

#include "../convert.h"
#include "../integer.h"

// A NaN gives 0 between types of 32 bits, and otherwise the top bit alone, as PTX's `cvt` does.
template <class To, class From> To to_integer(From x, Rounding rounding) {
  constexpr To of_nan = sizeof(To) + sizeof(From) > 8 ? To(1ul << (8 * sizeof(To) - 1)) : 0;
  return pick(is_nan(x), of_nan, convert<To>(x, rounding, true));
}

#define TO_INTEGER(name, To, From, suffix, rounding)                                               \
  To __nv_##name##_##suffix(From x) { return to_integer<To>(x, rounding); }
#define CONVERSION(name, To, From, suffix, rounding)                                               \
  To __nv_##name##_##suffix(From x) { return convert<To>(x, rounding, true); }
#define TO_HALF(name, To, From, suffix, rounding)                                                  \
  ushort __nv_##name##_##suffix(From x) { return bits(convert<To>(x, rounding)); }
#define EACH_ROUNDING(DEFINE, name, To, From)                                                      \
  DEFINE(name, To, From, rn, to_nearest)                                                           \
  DEFINE(name, To, From, rz, toward_zero)                                                          \
  DEFINE(name, To, From, ru, upward)                                                               \
  DEFINE(name, To, From, rd, downward)
#define TO_AND_FROM(name, Integer, Float)                                                          \
  EACH_ROUNDING(TO_INTEGER, Float##2##name, Integer, Float)                                        \
  EACH_ROUNDING(CONVERSION, name##2##Float, Float, Integer)

extern "C" {
TO_AND_FROM(int, int, float)
TO_AND_FROM(uint, uint, float)
TO_AND_FROM(ll, long, float)
TO_AND_FROM(ull, ulong, float)
TO_AND_FROM(int, int, double)
TO_AND_FROM(uint, uint, double)
TO_AND_FROM(ll, long, double)
TO_AND_FROM(ull, ulong, double)
EACH_ROUNDING(CONVERSION, double2float, float, double)
EACH_ROUNDING(TO_HALF, float2half, half, float)
EACH_ROUNDING(TO_HALF, double2half, half, double)

float __nv_half2float(ushort x) { return from_bits<half>(x); }
int __nv_float_as_int(float x) { return bits(x); }
uint __nv_float_as_uint(float x) { return bits(x); }
float __nv_int_as_float(int x) { return from_bits<float>(x); }
float __nv_uint_as_float(uint x) { return from_bits<float>(x); }
long __nv_double_as_longlong(double x) { return bits(x); }
double __nv_longlong_as_double(long x) { return from_bits<double>(x); }
int __nv_double2hiint(double x) { return bits(x) >> 32; }
int __nv_double2loint(double x) { return bits(x); }
double __nv_hiloint2double(int high, int low) {
  return from_bits<double>(cl::upsample(high, uint(low)));
}

int __nv_abs(int x) { return magnitude(x); }
long __nv_llabs(long x) { return magnitude(x); }
int __nv_brev(int x) { return __builtin_bitreverse32(x); }
long __nv_brevll(long x) { return __builtin_bitreverse64(x); }
int __nv_clz(int x) { return cl::Integer<int>::clz(x); }
int __nv_clzll(long x) { return cl::Integer<long>::clz(x); }
int __nv_ffs(int x) { return __builtin_ffs(x); }
int __nv_ffsll(long x) { return __builtin_ffsl(x); }
int __nv_popc(uint x) { return __builtin_popcount(x); }
int __nv_popcll(ulong x) { return __builtin_popcountl(x); }

#define BINARY_INTEGER(name, T, function)                                                          \
  T __nv_##name(T a, T b) { return cl::Integer<T>::function(a, b); }
BINARY_INTEGER(min, int, min)
BINARY_INTEGER(max, int, max)
BINARY_INTEGER(umin, uint, min)
BINARY_INTEGER(umax, uint, max)
BINARY_INTEGER(llmin, long, min)
BINARY_INTEGER(llmax, long, max)
BINARY_INTEGER(ullmin, ulong, min)
BINARY_INTEGER(ullmax, ulong, max)
BINARY_INTEGER(hadd, int, hadd)
BINARY_INTEGER(uhadd, uint, hadd)
BINARY_INTEGER(rhadd, int, rhadd)
BINARY_INTEGER(urhadd, uint, rhadd)
BINARY_INTEGER(mulhi, int, mul_hi)
BINARY_INTEGER(umulhi, uint, mul_hi)
BINARY_INTEGER(mul64hi, long, mul_hi)
BINARY_INTEGER(umul64hi, ulong, mul_hi)

int __nv_sad(int a, int b, int sum) { return cl::Integer<int>::abs_diff(a, b) + sum; }
uint __nv_usad(uint a, uint b, uint sum) { return cl::Integer<uint>::abs_diff(a, b) + sum; }

// Unlike OpenCL's, these promise to ignore the top byte.
int __nv_mul24(int a, int b) { return uint(a << 8 >> 8) * uint(b << 8 >> 8); }
uint __nv_umul24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }

int __nv_byte_perm(int low, int high, int selector) {
  ulong bytes = cl::upsample(high, uint(low));
  auto chosen = [&](int i) { return uint(uchar(bytes >> 8 * (selector >> 4 * i & 7))) << 8 * i; };
  return chosen(0) | chosen(1) | chosen(2) | chosen(3);
}
}

/* The intrinsics: fast math, arithmetic and conversions with a rounding mode, and bit tricks. Most
   are another name for a function of the built-in library. */
#pragma once

#define __HEDDLE_LIBRARY(Result, name, symbol, ...)                                                \
  __HEDDLE_IMPURE Result name(__VA_ARGS__) __asm__("__nv_" #symbol);
#define __HEDDLE_INTRINSIC(Result, name, ...) __HEDDLE_LIBRARY(Result, __##name, name, __VA_ARGS__)
#define __HEDDLE_FAST(Result, name, ...) __HEDDLE_LIBRARY(Result, __##name, fast_##name, __VA_ARGS__)
#define __HEDDLE_ROUNDED(Result, name, ...)                                                        \
  __HEDDLE_INTRINSIC(Result, name##_rn, __VA_ARGS__)                                               \
  __HEDDLE_INTRINSIC(Result, name##_rz, __VA_ARGS__)                                               \
  __HEDDLE_INTRINSIC(Result, name##_ru, __VA_ARGS__)                                               \
  __HEDDLE_INTRINSIC(Result, name##_rd, __VA_ARGS__)

/* Floating point */

__HEDDLE_FAST(float, sinf, float)
__HEDDLE_FAST(float, cosf, float)
__HEDDLE_FAST(float, tanf, float)
__HEDDLE_FAST(void, sincosf, float, float *, float *)
__HEDDLE_FAST(float, expf, float)
__HEDDLE_FAST(float, exp10f, float)
__HEDDLE_FAST(float, logf, float)
__HEDDLE_FAST(float, log2f, float)
__HEDDLE_FAST(float, log10f, float)
__HEDDLE_FAST(float, powf, float, float)
__HEDDLE_FAST(float, fdividef, float, float)
__HEDDLE_INTRINSIC(float, tanhf, float)
__HEDDLE_INTRINSIC(float, saturatef, float)
__HEDDLE_INTRINSIC(float, frsqrt_rn, float)

#define __HEDDLE_ARITHMETIC(T, letter)                                                             \
  __HEDDLE_ROUNDED(T, letter##add, T, T)                                                           \
  __HEDDLE_ROUNDED(T, letter##sub, T, T)                                                           \
  __HEDDLE_ROUNDED(T, letter##mul, T, T)                                                           \
  __HEDDLE_ROUNDED(T, letter##div, T, T)                                                           \
  __HEDDLE_ROUNDED(T, letter##rcp, T)                                                              \
  __HEDDLE_ROUNDED(T, letter##sqrt, T)                                                             \
  __HEDDLE_ROUNDED(int, T##2int, T)                                                                \
  __HEDDLE_ROUNDED(unsigned, T##2uint, T)                                                          \
  __HEDDLE_ROUNDED(long long, T##2ll, T)                                                           \
  __HEDDLE_ROUNDED(unsigned long long, T##2ull, T)                                                 \
  __HEDDLE_ROUNDED(T, ll2##T, long long)                                                           \
  __HEDDLE_ROUNDED(T, ull2##T, unsigned long long)
__HEDDLE_ARITHMETIC(float, f)
__HEDDLE_ARITHMETIC(double, d)
__HEDDLE_ROUNDED(float, fmaf, float, float, float)
__HEDDLE_ROUNDED(float, fmaf_ieee, float, float, float)
__HEDDLE_ROUNDED(double, fma, double, double, double)
__HEDDLE_ROUNDED(float, double2float, double)
__HEDDLE_ROUNDED(float, int2float, int)
__HEDDLE_ROUNDED(float, uint2float, unsigned)
__HEDDLE_INTRINSIC(double, int2double_rn, int)
__HEDDLE_INTRINSIC(double, uint2double_rn, unsigned)

/* The same bits as another type */

__HEDDLE_INTRINSIC(int, float_as_int, float)
__HEDDLE_INTRINSIC(unsigned, float_as_uint, float)
__HEDDLE_INTRINSIC(float, int_as_float, int)
__HEDDLE_INTRINSIC(float, uint_as_float, unsigned)
__HEDDLE_INTRINSIC(long long, double_as_longlong, double)
__HEDDLE_INTRINSIC(double, longlong_as_double, long long)
__HEDDLE_INTRINSIC(int, double2hiint, double)
__HEDDLE_INTRINSIC(int, double2loint, double)
__HEDDLE_INTRINSIC(double, hiloint2double, int, int)

/* Integers */

__HEDDLE_INTRINSIC(unsigned, brev, unsigned)
__HEDDLE_INTRINSIC(unsigned long long, brevll, unsigned long long)
__HEDDLE_INTRINSIC(unsigned, byte_perm, unsigned, unsigned, unsigned)
__HEDDLE_INTRINSIC(int, clz, int)
__HEDDLE_INTRINSIC(int, clzll, long long)
__HEDDLE_INTRINSIC(int, ffs, int)
__HEDDLE_INTRINSIC(int, ffsll, long long)
__HEDDLE_INTRINSIC(int, popc, unsigned)
__HEDDLE_INTRINSIC(int, popcll, unsigned long long)
__HEDDLE_INTRINSIC(int, hadd, int, int)
__HEDDLE_INTRINSIC(int, rhadd, int, int)
__HEDDLE_INTRINSIC(unsigned, uhadd, unsigned, unsigned)
__HEDDLE_INTRINSIC(unsigned, urhadd, unsigned, unsigned)
__HEDDLE_INTRINSIC(int, mul24, int, int)
__HEDDLE_INTRINSIC(unsigned, umul24, unsigned, unsigned)
__HEDDLE_INTRINSIC(int, mulhi, int, int)
__HEDDLE_INTRINSIC(unsigned, umulhi, unsigned, unsigned)
__HEDDLE_INTRINSIC(long long, mul64hi, long long, long long)
__HEDDLE_INTRINSIC(unsigned long long, umul64hi, unsigned long long, unsigned long long)
__HEDDLE_INTRINSIC(unsigned, sad, int, int, unsigned)
__HEDDLE_INTRINSIC(unsigned, usad, unsigned, unsigned, unsigned)

__HEDDLE_BOTH unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__HEDDLE_BOTH unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__HEDDLE_BOTH unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

__HEDDLE_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__HEDDLE_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__HEDDLE_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __low : __funnelshift_l(__low, __high, __shift);
}
__HEDDLE_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift >= 32 ? __high : __funnelshift_r(__low, __high, __shift);
}

/* The position of the set bit with `rank` set bits below it, by bisection without branches. */
__HEDDLE_DEVICE unsigned __heddle_nth_bit(unsigned __bits, unsigned __rank) {
  unsigned __position = 0;
#pragma unroll
  for (unsigned __step = 16; __step; __step /= 2) {
    unsigned __next = __position + __step;
    __position = __builtin_popcount(__bits & ((1u << __next) - 1)) <= __rank ? __next : __position;
  }
  return __position;
}
__HEDDLE_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  if (__offset == 0) return __mask >> __base & 1 ? __base : ~0u;
  unsigned __bits = __mask & (__offset > 0 ? ~0u << __base : ~0u >> (31 - __base));
  unsigned __count = __builtin_popcount(__bits), __wanted = __offset > 0 ? __offset : -__offset;
  if (__wanted > __count) return ~0u;
  return __heddle_nth_bit(__bits, __offset > 0 ? __wanted - 1 : __count - __wanted);
}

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

/* Bytes and halfwords packed in a word */

template <class __Part> __HEDDLE_DEVICE int __heddle_part(unsigned __word, int __index) {
  return (__Part)(__word >> 8 * sizeof(__Part) * __index);
}
template <class __Part> __HEDDLE_DEVICE int __heddle_saturate(int __value) {
  const int __span = 1 << 8 * sizeof(__Part), __least = (__Part)-1 < 0 ? -__span / 2 : 0;
  return __value < __least ? __least : __value >= __least + __span ? __least + __span - 1 : __value;
}
/* Packs `result` of each pair of parts a and b; a template, so that only those in use cost time. */
#define __HEDDLE_PACKED(name, Part, parameters, result)                                            \
  template <class __P = Part> __HEDDLE_DEVICE unsigned name parameters {                             \
    const int __width = 8 * sizeof(__P);                                                             \
    unsigned __packed = 0;                                                                         \
    _Pragma("unroll") for (int __i = 0; __i < 32 / __width; __i++) {                               \
      int __a = __heddle_part<__P>(__x, __i), __b = __heddle_part<__P>(__y, __i);                          \
      __packed |= ((result) & ((1u << __width) - 1)) << __width * __i;                             \
    }                                                                                              \
    return __packed;                                                                               \
  }
#define __HEDDLE_SIMD(name, sign, parameters, result)                                              \
  __HEDDLE_PACKED(__v##name##2, sign short, parameters, result)                                    \
  __HEDDLE_PACKED(__v##name##4, sign char, parameters, result)
#define __HEDDLE_SIMD_1(name, result)                                                              \
  __HEDDLE_SIMD(name, signed, (unsigned __x, unsigned __y = 0), result)
#define __HEDDLE_SIMD_2(name, sign, result)                                                        \
  __HEDDLE_SIMD(name, sign, (unsigned __x, unsigned __y), result)
#define __HEDDLE_SIMD_TEST(name, sign, test)                                                       \
  __HEDDLE_SIMD_2(cmp##name, sign, -(test)) __HEDDLE_SIMD_2(set##name, sign, (test))

__HEDDLE_SIMD_1(abs, __a < 0 ? -__a : __a)
__HEDDLE_SIMD_1(absss, __heddle_saturate<__P>(__a < 0 ? -__a : __a))
__HEDDLE_SIMD_1(neg, -__a)
__HEDDLE_SIMD_1(negss, __heddle_saturate<__P>(-__a))
__HEDDLE_SIMD_2(add, unsigned, __a + __b)
__HEDDLE_SIMD_2(sub, unsigned, __a - __b)
__HEDDLE_SIMD_2(haddu, unsigned, (__a + __b) >> 1)
__HEDDLE_SIMD_TEST(eq, unsigned, __a == __b)
__HEDDLE_SIMD_TEST(ne, unsigned, __a != __b)

#define __HEDDLE_BY_SIGN(letter, saturating, sign)                                                 \
  __HEDDLE_SIMD_2(absdiff##letter, sign, __a < __b ? __b - __a : __a - __b)                                    \
  __HEDDLE_SIMD_2(add##saturating, sign, __heddle_saturate<__P>(__a + __b))                              \
  __HEDDLE_SIMD_2(sub##saturating, sign, __heddle_saturate<__P>(__a - __b))                              \
  __HEDDLE_SIMD_2(avg##letter, sign, (__a + __b + (__a + __b >= 0)) >> 1)                                  \
  __HEDDLE_SIMD_2(min##letter, sign, __a < __b ? __a : __b)                                                \
  __HEDDLE_SIMD_2(max##letter, sign, __a < __b ? __b : __a)                                                \
  __HEDDLE_SIMD_TEST(lt##letter, sign, __a < __b)                                                      \
  __HEDDLE_SIMD_TEST(le##letter, sign, __a <= __b)                                                     \
  __HEDDLE_SIMD_TEST(gt##letter, sign, __a > __b)                                                      \
  __HEDDLE_SIMD_TEST(ge##letter, sign, __a >= __b)                                                     \
  template <class __P = sign short>                                                                  \
  __HEDDLE_DEVICE unsigned __vsad##letter##2(unsigned __x, unsigned __y) {                         \
    unsigned __gaps = __vabsdiff##letter##2<__P>(__x, __y);                                          \
    return (__gaps & 0xffff) + (__gaps >> 16);                                                     \
  }                                                                                                \
  template <class __P = sign char>                                                                   \
  __HEDDLE_DEVICE unsigned __vsad##letter##4(unsigned __x, unsigned __y) {                         \
    unsigned __gaps = __vabsdiff##letter##4<__P>(__x, __y);                                          \
    return (__gaps & 255) + (__gaps >> 8 & 255) + (__gaps >> 16 & 255) + (__gaps >> 24);           \
  }
__HEDDLE_BY_SIGN(s, ss, signed)
__HEDDLE_BY_SIGN(u, us, unsigned)

/* The sum of the products of the parts of x with the bytes of y from `first` on. */
template <class __Part, class __Byte>
__HEDDLE_DEVICE unsigned __heddle_dot(unsigned __x, unsigned __y, unsigned __sum, int __first) {
#pragma unroll
  for (int __i = 0; __i < 4 / sizeof(__Part); __i++)
    __sum += __heddle_part<__Part>(__x, __i) * __heddle_part<__Byte>(__y, __first + __i);
  return __sum;
}
#define __HEDDLE_DOT(name, sign, Part, Parts, Bytes, first)                                        \
  template <class __P = sign Part> __HEDDLE_DEVICE sign name(sign __x, sign __y, sign __sum) {       \
    return __heddle_dot<__P, sign char>(__x, __y, __sum, first);                                     \
  }                                                                                                \
  template <class __P = sign Part> __HEDDLE_DEVICE sign name(Parts __x, Bytes __y, sign __sum) {     \
    return name<__P>(__builtin_bit_cast(sign, __x), __builtin_bit_cast(sign, __y), __sum);           \
  }
__HEDDLE_DOT(__dp4a, signed, char, char4, char4, 0)
__HEDDLE_DOT(__dp4a, unsigned, char, uchar4, uchar4, 0)
__HEDDLE_DOT(__dp2a_lo, signed, short, short2, char4, 0)
__HEDDLE_DOT(__dp2a_lo, unsigned, short, ushort2, uchar4, 0)
__HEDDLE_DOT(__dp2a_hi, signed, short, short2, char4, 2)
__HEDDLE_DOT(__dp2a_hi, unsigned, short, ushort2, uchar4, 2)

/* The SIMD intrinsics, on bytes and halfwords packed in a word. */
#pragma once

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

/* What the floats of 8, 6 and 4 bits share. They only convert, and always by way of float. */
#pragma once

#include "../cuda_bf16.h"

/* A format with a sign. The codes above `__most` are not finite; the first of them is infinity,
   unless it is the only one. */
template <int __exponent, int __fraction, unsigned __most> struct __heddle_minifloat {
  enum : unsigned { __sign = 1u << (__exponent + __fraction), __bias = (1u << (__exponent - 1)) - 1 };

  __HEDDLE_BOTH unsigned __encode(float __x, bool __saturate = true,
                                  cudaRoundMode __mode = cudaRoundNearest) {
    unsigned __wide = __heddle_bits<unsigned>(__x), __negative = __wide >> 31;
    int __biased = __wide >> 23 & 255, __above = __biased - (128 - (int)__bias);
    unsigned __digits = (__wide & 0x7fffff) | (__biased ? 0x800000 : 0);
    /* Below the normal numbers, more digits are lost. */
    int __lost = 23 - __fraction + (__above >= 0 ? 0 : __above < -8 ? 8 : -__above);
    unsigned __all = (1u << __lost) - 1;
    bool __away = __mode == (__negative ? cudaRoundMinInf : cudaRoundPosInf);
    __digits += __mode == cudaRoundNearest ? __all / 2 + (__digits >> __lost & 1) : __away ? __all : 0;
    unsigned __code = ((__above < 0 ? 0 : __above) << __fraction) + (__digits >> __lost);
    __code = __code > __most ? __most + !__saturate : __code;
    return __x != __x ? __sign - 1 : __code | __negative * __sign;
  }

  __HEDDLE_BOTH float __decode(unsigned __code) {
    const float __smallest = 2.0f / (1u << __bias << __fraction);
    unsigned __size = __code & (__sign - 1);
    unsigned __wide = (__size << (23 - __fraction)) + ((127 - __bias) << 23);
    __wide = __size >> __fraction ? __wide : __heddle_bits<unsigned>((int)__size * __smallest);
    __wide = __size > __most ? 0x7f800000 : __wide;
    bool __nan = __size > __most + (__most + 2 < __sign);
    return __heddle_bits<float>(__nan ? 0x7fffffff : __wide | (__code & __sign ? 1u << 31 : 0));
  }
};

/* One number. `__Format` has __encode and __decode. */
template <class __Format> struct __heddle_mini1 {
  unsigned char __x;

  __heddle_mini1() = default;
#define __HEDDLE_FROM(T)                                                                           \
  __HEDDLE_METHOD explicit __heddle_mini1(T __value) : __x(__Format::__encode(__heddle_odd(__value))) {}
  __HEDDLE_FROM(__half) __HEDDLE_FROM(__nv_bfloat16) __HEDDLE_FROM(float) __HEDDLE_FROM(double)
  __HEDDLE_EACH_INTEGER(__HEDDLE_FROM)
#undef __HEDDLE_FROM

  __HEDDLE_METHOD explicit operator float() const { return __Format::__decode(__x); }
  __HEDDLE_METHOD explicit operator double() const { return __Format::__decode(__x); }
  __HEDDLE_METHOD explicit operator bool() const { return __Format::__decode(__x) != 0; }
  __HEDDLE_METHOD explicit operator __half() const { return __float2half(__Format::__decode(__x)); }
  __HEDDLE_METHOD explicit operator __nv_bfloat16() const {
    return __float2bfloat16(__Format::__decode(__x));
  }
#define __HEDDLE_TO(T)                                                                             \
  __HEDDLE_METHOD explicit operator T() const { return __heddle_to_integer<T>(__Format::__decode(__x)); }
  __HEDDLE_TO(char) __HEDDLE_TO(signed char) __HEDDLE_TO(unsigned char)
  __HEDDLE_EACH_INTEGER(__HEDDLE_TO)
#undef __HEDDLE_TO
};

/* Two numbers in a `__Storage`, the first in its low half. */
template <class __Format, class __Storage> struct __heddle_mini2 {
  __Storage __x;

  __heddle_mini2() = default;
#define __HEDDLE_FROM(T) __HEDDLE_METHOD explicit __heddle_mini2(T __pair) : __x(__pack(__pair.x, __pair.y)) {}
  __HEDDLE_FROM(__half2) __HEDDLE_FROM(__nv_bfloat162) __HEDDLE_FROM(float2) __HEDDLE_FROM(double2)
#undef __HEDDLE_FROM

  __HEDDLE_METHOD explicit operator float2() const {
    return {__Format::__decode(__x), __Format::__decode(__x >> 4 * sizeof __x)};
  }
  __HEDDLE_METHOD explicit operator __half2() const { return __float22half2_rn((float2)*this); }
  __HEDDLE_METHOD explicit operator __nv_bfloat162() const {
    return __float22bfloat162_rn((float2)*this);
  }

private:
  template <class __T> __HEDDLE_BOTH unsigned __pack(__T __low, __T __high) {
    return __Format::__encode(__heddle_odd(__low)) |
           __Format::__encode(__heddle_odd(__high)) << 4 * sizeof(__Storage);
  }
};

/* Four numbers, likewise. */
template <class __Format, class __Storage> struct __heddle_mini4 {
  __Storage __x;

  __heddle_mini4() = default;
#define __HEDDLE_FROM_PAIRS(T)                                                                     \
  __HEDDLE_METHOD explicit __heddle_mini4(T __low, T __high)                                       \
      : __x(__put(__low.x, 0) | __put(__low.y, 1) | __put(__high.x, 2) | __put(__high.y, 3)) {}
#define __HEDDLE_FROM(T)                                                                           \
  __HEDDLE_METHOD explicit __heddle_mini4(const T &__v)                                            \
      : __x(__put(__v.x, 0) | __put(__v.y, 1) | __put(__v.z, 2) | __put(__v.w, 3)) {}
  __HEDDLE_FROM_PAIRS(__half2) __HEDDLE_FROM_PAIRS(__nv_bfloat162)
  __HEDDLE_FROM(float4) __HEDDLE_FROM(double4) __HEDDLE_FROM(double4_16a) __HEDDLE_FROM(double4_32a)
#undef __HEDDLE_FROM
#undef __HEDDLE_FROM_PAIRS

  __HEDDLE_METHOD explicit operator float4() const { return {__get(0), __get(1), __get(2), __get(3)}; }

private:
  template <class __T> __HEDDLE_BOTH unsigned __put(__T __value, int __index) {
    return __Format::__encode(__heddle_odd(__value)) << 2 * sizeof(__Storage) * __index;
  }
  __HEDDLE_METHOD float __get(int __index) const {
    return __Format::__decode(__x >> 2 * sizeof __x * __index);
  }
};

/* Libraries declare these structs ahead, so they cannot be aliases. */
#define __HEDDLE_MINI_TYPES(family, kind)                                                          \
  struct __nv_##family##_##kind : __heddle_mini1<__heddle_##kind> {                                \
    using __heddle_mini1::__heddle_mini1;                                                          \
  };                                                                                               \
  struct __nv_##family##x2_##kind : __heddle_mini2<__heddle_##kind, __nv_##family##x2_storage_t> { \
    using __heddle_mini2::__heddle_mini2;                                                          \
  };                                                                                               \
  struct __nv_##family##x4_##kind : __heddle_mini4<__heddle_##kind, __nv_##family##x4_storage_t> { \
    using __heddle_mini4::__heddle_mini4;                                                          \
  };

/* The __nv_cvt functions of a family, from __heddle_to_<family> and __heddle_from_<family>. Those
   that narrow take two options, of the types A and B. */
#define __HEDDLE_MINI_NARROW(family, A, B, name, One, Two, one, low, high)                         \
  __HEDDLE_BOTH unsigned char __nv_cvt_##name##_to_##family(One __v, A __a, B __b) {               \
    return __heddle_to_##family(__heddle_odd(one), __a, __b);                                      \
  }                                                                                                \
  __HEDDLE_BOTH __nv_##family##x2_storage_t __nv_cvt_##name##2_to_##family##x2(Two __v, A __a, B __b) { \
    return __heddle_to_##family(__heddle_odd(low), __a, __b) |                                     \
           __heddle_to_##family(__heddle_odd(high), __a, __b) << 4 * sizeof(__nv_##family##x2_storage_t); \
  }
#define __HEDDLE_MINI_FUNCTIONS(family, A, B)                                                      \
  __HEDDLE_MINI_NARROW(family, A, B, float, float, float2, __v, __v.x, __v.y)                      \
  __HEDDLE_MINI_NARROW(family, A, B, double, double, double2, __v, __v.x, __v.y)                   \
  __HEDDLE_MINI_NARROW(family, A, B, halfraw, __half_raw, __half2_raw, __half(__v),                \
                       __half2(__v).x, __half2(__v).y)                                             \
  __HEDDLE_MINI_NARROW(family, A, B, bfloat16raw, __nv_bfloat16_raw, __nv_bfloat162_raw,           \
                       __nv_bfloat16(__v), __nv_bfloat162(__v).x, __nv_bfloat162(__v).y)           \
  __HEDDLE_BOTH __half_raw __nv_cvt_##family##_to_halfraw(unsigned char __x,                       \
                                                          __nv_##family##_interpretation_t __kind) { \
    return __float2half(__heddle_from_##family(__x, __kind));                                      \
  }                                                                                                \
  __HEDDLE_BOTH __half2_raw __nv_cvt_##family##x2_to_halfraw2(                                     \
      __nv_##family##x2_storage_t __x, __nv_##family##_interpretation_t __kind) {                  \
    return __floats2half2_rn(__heddle_from_##family(__x, __kind),                                  \
                             __heddle_from_##family(__x >> 4 * sizeof __x, __kind));               \
  }

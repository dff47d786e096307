/* What the narrow float types need to round just once. A value goes to float by rounding to odd,
   which keeps what any later, coarser rounding depends on. */
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>
#include <type_traits>
#include <utility>
#endif

#include "../cuda_runtime.h"

#define __HEDDLE_EACH_INTEGER(X)                                                                   \
  X(short) X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long)              \
  X(unsigned long long)

template <class __To, class __From> __HEDDLE_BOTH __To __heddle_bits(__From __from) {
  __To __to;
  __builtin_memcpy((void *)&__to, (const void *)&__from, sizeof __to);
  return __to;
}

template <size_t> struct __heddle_unsigned { typedef unsigned type; };
template <> struct __heddle_unsigned<8> { typedef unsigned long long type; };

/* Makes `nearest` odd if the exact value lies `error` beyond it. */
template <class __T, class __Error> __HEDDLE_BOTH __T __heddle_make_odd(__T __nearest, __Error __error) {
  typedef typename __heddle_unsigned<sizeof(__T)>::type __Bits;
  __Bits __bits = __heddle_bits<__Bits>(__nearest);
  bool __inexact = __builtin_islessgreater(__error, (__Error)0);
  bool __too_large = (__error < 0) != (bool)(__bits >> (8 * sizeof __bits - 1));
  return __heddle_bits<__T>(__inexact ? (__Bits)((__bits - __too_large) | 1) : __bits);
}

__HEDDLE_BOTH float __heddle_odd(float __x) { return __x; }
__HEDDLE_BOTH float __heddle_odd(double __x) { return __heddle_make_odd((float)__x, __x - (float)__x); }
template <class __T> __HEDDLE_BOTH float __heddle_odd_sum(__T __x, __T __y) {
  __T __sum = __x + __y, __part = __sum - __x;
  return __heddle_odd(__heddle_make_odd(__sum, (__x - (__sum - __part)) + (__y - __part)));
}
template <class __Integer> __HEDDLE_BOTH float __heddle_odd(__Integer __x) {
  if (sizeof __x <= 2) return (float)__x;
  if (sizeof __x == 4) return __heddle_odd((double)__x);
  return __heddle_odd_sum((double)(__x - (unsigned)__x), (double)(unsigned)__x);
}

/* Drops the fraction and saturates. NaN gives 0, or the top bit alone in 64 bits, as on a GPU. */
template <class __Integer> __HEDDLE_BOTH __Integer __heddle_to_integer(float __x) {
  const __Integer __top = (__Integer)(1ull << (8 * sizeof(__Integer) - 1));
  const __Integer __least = (__Integer)-1 < 0 ? __top : 0, __most = (__Integer)~__least;
  if (__x != __x) return sizeof(__Integer) == 8 ? __top : 0;
  return __x <= (float)__least ? __least : __x >= (float)__most ? __most : (__Integer)__x;
}

/* NaN gives 0. */
__HEDDLE_BOTH float __heddle_unit_range(float __x) { return __x > 1 ? 1 : __x > 0 ? __x : 0; }

/* Like `<`, but -0 comes before +0. */
__HEDDLE_BOTH bool __heddle_precedes(float __x, float __y) {
  return (__x < __y) | ((__x == __y) & (__heddle_bits<int>(__x) < 0));
}

// Integer functions. Most are one LLVM intrinsic, which the analysis of addresses sees through.
#pragma once

#include "numbers.h"

namespace cl {

template <class T> struct Integer {
  using U = Unsigned<T>;
  using WideSigned = IntegerOfSize<2 * sizeof(T)>::Type;
  using Wide = Either<is_signed<T>, WideSigned, __make_unsigned(WideSigned)>;

  static T min(T a, T b) { return __builtin_elementwise_min(a, b); }
  static T max(T a, T b) { return __builtin_elementwise_max(a, b); }
  static T clamp(T x, T low, T high) { return min(max(x, low), high); }
  static T add_sat(T a, T b) { return __builtin_elementwise_add_sat(a, b); }
  static T sub_sat(T a, T b) { return __builtin_elementwise_sub_sat(a, b); }
  static T hadd(T a, T b) { return (a & b) + ((a ^ b) >> 1); }
  static T rhadd(T a, T b) { return (a | b) - ((a ^ b) >> 1); }
  static U abs_diff(T a, T b) { return U(max(a, b)) - U(min(a, b)); }
  static T clz(T x) { return __builtin_clzg(U(x), width<T>); }
  static T ctz(T x) { return __builtin_ctzg(U(x), width<T>); }
  static T popcount(T x) { return __builtin_popcountg(U(x)); }
  static T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }
  static T mad_hi(T a, T b, T c) { return U(mul_hi(a, b)) + U(c); }
  static T mad_sat(T a, T b, T c) {
    return within<Wide>(Wide(a) * b + c, lowest<T>(), highest<T>());
  }

  static U abs(T x) {
    if constexpr (is_signed<T>) return magnitude(x);
    else return x;
  }

  static T mul_hi(T a, T b) {
    if constexpr (sizeof(T) < 8) {
      return Wide(a) * b >> width<T>;
    } else {
      // Vector units multiply 32 by 32 bits, but have nothing for 128.
      ulong a_low = uint(a), a_high = ulong(a) >> 32, b_low = uint(b), b_high = ulong(b) >> 32;
      ulong first = a_high * b_low + (a_low * b_low >> 32);
      ulong second = a_low * b_high + uint(first);
      ulong high = a_high * b_high + (first >> 32) + (second >> 32);
      return high - pick(a < 0, U(b), 0) - pick(b < 0, U(a), 0);
    }
  }
};
FOR_INTEGERS(Integer);

short upsample(schar high, uchar low) { return uint(high) << 8 | low; }
ushort upsample(uchar high, uchar low) { return uint(high) << 8 | low; }
int upsample(short high, ushort low) { return uint(high) << 16 | low; }
uint upsample(ushort high, ushort low) { return uint(high) << 16 | low; }
long upsample(int high, uint low) { return ulong(high) << 32 | low; }
ulong upsample(uint high, uint low) { return ulong(high) << 32 | low; }

// Operands past 24 bits give an implementation-defined result, here the full product.
int mul24(int a, int b) { return a * b; }
uint mul24(uint a, uint b) { return a * b; }
int mad24(int a, int b, int c) { return a * b + c; }
uint mad24(uint a, uint b, uint c) { return a * b + c; }

} // namespace cl

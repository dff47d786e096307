// Conversions between any two types, with rounding and saturation.
#pragma once

#include "numbers.h"

// The adapters pass these numbers.
enum Rounding { to_nearest, toward_zero, upward, downward };

// Corrects `nearest`, the value next to an exact result, to another way of rounding.
template <class T> T redirect(T nearest, bool too_high, bool too_low, Rounding rounding) {
  bool negative = has_sign_bit(nearest);
  bool too_large = pick(negative, too_low, too_high), too_small = pick(negative, too_high, too_low);
  bool outward = rounding == upward & !negative | rounding == downward & negative;
  bool inward = rounding != to_nearest & !outward;
  return from_bits<T>(bits(nearest) + (outward & too_small) - (inward & too_large));
}

template <class T> T round_to_integer(T x, Rounding rounding) {
  T down = __builtin_elementwise_floor(x), up = __builtin_elementwise_ceil(x);
  T nearest = __builtin_elementwise_roundeven(x);
  // The cast that follows rounds toward zero.
  return pick(rounding == toward_zero, x,
              pick(rounding == to_nearest, nearest, pick(rounding == upward, up, down)));
}

template <class To, class From> To saturate_integer(From x) {
  if constexpr (__int128(lowest<From>()) < lowest<To>()) x = at_least(x, lowest<To>());
  if constexpr (__int128(highest<From>()) > highest<To>()) x = at_most(x, highest<To>());
  return x;
}

// Clamps before the cast: not every CPU has a saturating one for vectors.
template <class To, class From> To saturate_float(From x) {
  if constexpr (is_signed<To>) x = pick(is_nan(x), From(0), x);
  x = pick(x > From(lowest<To>()), x, From(lowest<To>()));
  if constexpr (width<To> <= fraction_bits<From>) return To(at_most(x, highest<To>()));
  else return pick(x >= From(highest<To>()), highest<To>(), To(x));
}

template <class To, class From> To integer_to_float(From x, Rounding rounding) {
  To nearest = To(x);
  if constexpr (width<From> <= fraction_bits<To>) {
    return nearest;
  } else {
    bool overflows = nearest >= To(highest<From>());
    From back = From(pick(overflows, To(0), nearest));
    return redirect(nearest, overflows | back > x, !overflows & back < x, rounding);
  }
}

template <class To, class From> To narrow(From x, Rounding rounding) {
  To nearest = To(x);
  return redirect(nearest, From(nearest) > x, From(nearest) < x, rounding);
}

// An inexact result is odd, so that a second rounding to fewer bits goes as a single one would.
inline float narrow_to_odd(double x) {
  float truncated = narrow<float>(x, toward_zero);
  return from_bits<float>(bits(truncated) | (truncated != x));
}

template <class To, class From> To convert(From x, Rounding rounding, bool saturate = false) {
  if constexpr (__is_same(To, From)) return x;
  else if constexpr (__is_same(From, half)) return convert<To>(float(x), rounding, saturate);
  else if constexpr (__is_same(To, half) && __is_same(From, double))
    return narrow<half>(narrow_to_odd(x), rounding);
  else if constexpr (__is_same(To, half))
    return narrow<half>(float(x), rounding); // An integer that float rounds is far past any half.
  else if constexpr (is_float<To> && is_float<From>)
    return sizeof(To) > sizeof(From) ? To(x) : narrow<To>(x, rounding);
  else if constexpr (is_float<To>) return integer_to_float<To>(x, rounding);
  else if constexpr (is_float<From>)
    return pick(saturate, saturate_float<To>(round_to_integer(x, rounding)),
                To(round_to_integer(x, rounding)));
  else return pick(saturate, saturate_integer<To>(x), To(x));
}

namespace cl {

// The first parameter only tells the overloads apart.
#define CONVERT_TO(To)                                                                             \
  static To convert(To, T x, int rounding, int saturate) {                                         \
    return ::convert<To>(x, Rounding(rounding), saturate);                                         \
  }

template <class T> struct Conversion {
  CONVERT_TO(schar)
  CONVERT_TO(uchar)
  CONVERT_TO(short)
  CONVERT_TO(ushort)
  CONVERT_TO(int)
  CONVERT_TO(uint)
  CONVERT_TO(long)
  CONVERT_TO(ulong)
  CONVERT_TO(half)
  CONVERT_TO(float)
  CONVERT_TO(double)
};
FOR_NUMBERS(Conversion);

} // namespace cl

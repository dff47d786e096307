// Functions whose result is exact or correctly rounded.
#pragma once

#include "../convert.h"

// A number as `fraction * 2^exponent` with the fraction's magnitude in [1/2, 1).
// Zero, infinity and NaN are their own fraction.
template <class T> struct Parts {
  T fraction;
  int exponent;
};

template <class T> Parts<T> split(T x) {
  constexpr int shift = fraction_bits<T>;
  bool subnormal = magnitude(x) < least_normal<T>;
  Unsigned<T> normal = bits(pick(subnormal, x * power_of_two<T>(shift), x));
  int field = (normal & bits(infinity<T>)) >> shift;
  int exponent = field - (exponent_bias<T> - 1) - pick(subnormal, shift, 0);
  T fraction = from_bits<T>(normal & ~bits(infinity<T>) | bits(T(0.5)));
  bool ordinary = x != 0 & is_finite(x);
  return {pick(ordinary, fraction, x), pick(ordinary, exponent, 0)};
}

namespace cl {

// These look at the format's own bits and limits, so half cannot go through float.
template <class T> struct Representation {
  static T fabs(T x) { return magnitude(x); }
  static T copysign(T x, T sign) { return with_sign_of(x, sign); }
  static T nan(Unsigned<T> code) { return from_bits<T>(bits(not_a_number<T>) | code); }

  static T fma(T a, T b, T c) {
    if constexpr (sizeof(T) == 2) return convert<half>(double(a) * double(b) + c, to_nearest);
    else return fused(a, b, c);
  }

  static T nextafter(T x, T toward) {
    T moved = from_bits<T>(bits(x) + pick((x < toward) == (x > 0), 1, -1));
    moved = pick(x == 0, with_sign_of(from_bits<T>(1), toward), moved);
    return pick(__builtin_isunordered(x, toward), not_a_number<T>,
                pick(x == toward, toward, moved));
  }

  static T fract(T x, T *whole) {
    *whole = __builtin_elementwise_floor(x);
    T fraction = at_most<T>(x - *whole, from_bits<T>(bits(T(1)) - 1));
    return pick(x == 0 | is_infinite(x), with_sign_of(T(0), x), fraction);
  }
};
FOR_FLOATS(Representation);

template <class T> struct Exact {
  static T sqrt(T x) { return square_root(x); }
  static T floor(T x) { return __builtin_elementwise_floor(x); }
  static T ceil(T x) { return __builtin_elementwise_ceil(x); }
  static T trunc(T x) { return whole_part(x); }
  static T rint(T x) { return __builtin_elementwise_roundeven(x); }
  static T fmin(T a, T b) { return __builtin_elementwise_minnum(a, b); }
  static T fmax(T a, T b) { return __builtin_elementwise_maxnum(a, b); }
  static T fdim(T a, T b) { return pick(a <= b, T(0), a - b); }
  static T mad(T a, T b, T c) { return multiply_add(a, b, c); }

  // Adding a full half would round the number just below 1/2 up.
  static T round(T x) { return trunc(x + with_sign_of(from_bits<T>(bits(T(0.5)) - 1), x)); }

  static T maxmag(T a, T b) {
    return pick(magnitude(a) > magnitude(b), a, pick(magnitude(b) > magnitude(a), b, fmax(a, b)));
  }

  static T minmag(T a, T b) {
    return pick(magnitude(a) < magnitude(b), a, pick(magnitude(b) < magnitude(a), b, fmin(a, b)));
  }

  static T modf(T x, T *whole) {
    *whole = trunc(x);
    return with_sign_of(pick(is_infinite(x), T(0), x - *whole), x);
  }

  static T frexp(T x, int *exponent) {
    Parts<T> parts = split(x);
    *exponent = parts.exponent;
    return parts.fraction;
  }

  static int ilogb(T x) {
    return pick(x == 0, lowest<int>(), pick(is_finite(x), split(x).exponent - 1, highest<int>()));
  }

  static T logb(T x) {
    return pick(x == 0, -infinity<T>, pick(is_finite(x), T(split(x).exponent - 1), magnitude(x)));
  }

  // Only the second product can round.
  static T ldexp(T x, int count) {
    constexpr int limit = 2 * (exponent_bias<T> - 2);
    Parts<T> parts = split(x);
    int total = within(parts.exponent + within(count, -2 * limit, 2 * limit), -limit, limit);
    return parts.fraction * power_of_two<T>(total >> 1) * power_of_two<T>(total - (total >> 1));
  }
};
FOR_FLOAT_AND_DOUBLE(Exact);

// Takes whole multiples of `b` from `a`. Both are positive, and the quotient fits the fraction.
template <class T> T take_multiples(T a, T b, T *quotient) {
  T estimate = whole_part(a / b);
  T rest = pick(a < b, a, fused(-estimate, b, a));
  *quotient = pick(rest < 0, estimate - 1, estimate);
  return pick(rest < 0, rest + b, rest);
}

template <class T> struct Remainder {
  static T fmod(T x, T y) {
    constexpr int step = fraction_bits<T> - 3;
    T b = magnitude(y), quotient;
    T a = pick(is_infinite(x) | b == 0, not_a_number<T>, magnitude(x));
    while (a > b * power_of_two<T>(step + 1)) {
      T multiple = Exact<T>::ldexp(b, split(a).exponent - split(b).exponent - step);
      a = take_multiples(a, multiple, &quotient);
    }
    return with_sign_of(take_multiples(a, b, &quotient), x);
  }

  // OpenCL asks for seven bits of the quotient.
  static T remquo(T x, T y, int *quotient) {
    T b = magnitude(y), whole;
    T rest = take_multiples(fmod(magnitude(x), 128 * b), b, &whole);
    int count = int(pick(is_nan(whole), T(0), whole));
    bool round_up = rest > b - rest | (rest == b - rest & count % 2 == 1);
    count = (count + round_up) % 128;
    *quotient = pick(has_sign_bit(x) != has_sign_bit(y), -count, count);
    return flip_sign(pick(round_up, rest - b, rest), bits(x));
  }

  static T remainder(T x, T y) {
    int quotient;
    return remquo(x, y, &quotient);
  }
};
FOR_FLOAT_AND_DOUBLE(Remainder);

} // namespace cl

// Exponentials. Each writes its result as 2^n times a polynomial of what is left of the argument.
#pragma once

#include "polynomials.h"

inline float scale_near_one(float x, float n) { return __heddle_scale_f32(x, n); }
inline double scale_near_one(double x, double n) { return __heddle_scale_f64(x, n); }

// An integer `n` near a product, and 2^n, which may lie outside the type's range.
template <class T> class Octave {
  // The low bits of `sum` are `n` plus twice the bias. `scale` may use them.
  static constexpr T offset = rounder<T> + 2 * exponent_bias<T>;
  T sum;

public:
  Octave(T x, T factor) : sum(multiply_add(x, factor, offset)) {}

  T count() const { return sum - offset; }

  // `x - n * (high + low)`, where `high` is short enough for an exact product.
  T rest(T x, T high, T low) const {
    return multiply_add(count(), -low, multiply_add(count(), -high, x));
  }

  // `x * 2^(n + extra)`, rounded once even if it is subnormal.
  T scale(T x, int extra = 0) const {
    return scale_near_one(x, sum - (offset - extra));
  }

  // 2^(n + extra), which must be a normal number.
  T power(int extra = 0) const {
    return from_bits<T>((bits(sum) + (extra - exponent_bias<T>)) << fraction_bits<T>);
  }
};

template <class T> constexpr T ln2_high = by_type<T>(0x1.62e4p-1f, 0x1.62e42fefa3800p-1);
template <class T> constexpr T ln2_low = by_type<T>(0x1.7f7d1cp-20f, 0x1.ef35793c76730p-45);
template <class T> constexpr T log10_2_high = by_type<T>(0x1.3441p-2f, 0x1.34413509f7800p-2);
template <class T> constexpr T log10_2_low = by_type<T>(0x1.a84fbcp-21f, 0x1.fef311f12b358p-46);

// Past 2 to the power of this, every result here is zero or infinite.
template <class T> constexpr T octave_limit = exponent_bias<T> + fraction_bits<T> + 8;

// `e^x * 2^extra`.
template <class T> T scaled_exp(T x, int extra) {
  x = within(x, -octave_limit<T> * ln2<T>, octave_limit<T> * ln2<T>);
  Octave<T> octave(x, log2e<T>);
  T r = octave.rest(x, ln2_high<T>, ln2_low<T>);
  return octave.scale(polynomial(r, T(1), T(1), fit::exp(r)), extra);
}

// `(e^x - 1) * 2^extra`, where 2^(x log2(e) + extra) must be a normal number.
template <class T> T scaled_expm1(T x, int extra) {
  Octave<T> octave(x, log2e<T>);
  T r = octave.rest(x, ln2_high<T>, ln2_low<T>);
  T power = octave.power(extra);
  return multiply_add(multiply_add(r * r, fit::exp(r), r), power, power - power_of_two<T>(extra));
}

// 2^x with a shorter polynomial. The result is zero or infinite where `x` rounds to the exponent
// just below or above the normal numbers; `x` must go no further.
template <class T> T short_exp2(T x) {
  constexpr T offset = rounder<T> + exponent_bias<T>;
  T sum = x + offset;
  T r = x - (sum - offset);
  return multiply_add(fit::short_exp2(r), r, 1) * from_bits<T>(bits(sum) << fraction_bits<T>);
}

namespace cl {

template <class T> struct Exponential {
  static T exp(T x) { return scaled_exp(x, 0); }

  static T exp2(T x) {
    x = within(x, -octave_limit<T>, octave_limit<T>);
    Octave<T> octave(x, 1);
    T r = x - octave.count();
    return octave.scale(multiply_add(fit::exp2(r), r, 1));
  }

  static T exp10(T x) {
    x = within(x, -octave_limit<T> * log10_2_high<T>, octave_limit<T> * log10_2_high<T>);
    Octave<T> octave(x, T(3.32192809488736234787));
    T r = octave.rest(x, log10_2_high<T>, log10_2_low<T>);
    return octave.scale(multiply_add(fit::exp10(r), r, 1));
  }

  static T expm1(T x) {
    T result = 2 * scaled_expm1(within(x, -40, (exponent_bias<T> + T(1.25)) * ln2<T>), -1);
    return pick(magnitude(x) < power_of_two<T>(-60), x, result);
  }

  static T cosh(T x) {
    T halved = scaled_exp(magnitude(x), -1);
    return halved + T(0.25) / halved;
  }

  static T sinh(T x) {
    T a = magnitude(x), z = a * a, halved = scaled_exp(a, -1);
    return with_sign_of(
        pick(a < 1, multiply_add(a * z, fit::sinh(z), a), halved - T(0.25) / halved), x);
  }

  static T tanh(T x) {
    T grown = scaled_expm1(2 * at_most(magnitude(x), 20), 0);
    return with_sign_of(grown / (grown + 2), x);
  }
};
FOR_FLOAT_AND_DOUBLE(Exponential);

} // namespace cl

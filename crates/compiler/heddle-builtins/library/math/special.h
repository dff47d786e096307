// The error and gamma functions.
#pragma once

#include "../primitives.h"
#include "exponential.h"

// `e^(a^2) * erfc(a)` for `a >= 0`.
template <class T> T scaled_erfc(T a) { return fit::erfcx(1 - 6 / (a + 3)) / (a + T(0.5)); }

// `factor * e^(scale * x^2)` for a power of two `scale`. The rounding error of the square is
// magnified by the exponential, and is taken back out.
template <class T> T times_gaussian(T factor, T x, T scale) {
  x = at_most(magnitude(x), 64);
  T square = x * x, error = fused(x, x, -square);
  return scaled_exp(scale * square, 0) * multiply_add(factor, scale * error, factor);
}

// It is so from each odd negative integer up to the next integer, and at -0.
template <class T> bool gamma_is_negative(T x) {
  T pairs = __builtin_elementwise_floor(x) / 2;
  return has_sign_bit(x) & (x == 0 | whole_part(pairs) != pairs);
}

// SLEEF loses bits where the result is nearly subnormal, so this steps down from 16 further up.
inline double gamma_with_subnormals(double x) {
  if (!(x<-170 & x> - 200)) return Sleef_tgamma_u10(x);
  double product = x;
  for (int i = 1; i < 16; i++) product *= x + i;
  return Sleef_tgamma_u10(x + 16) / product;
}

namespace cl {

float erf(float x) {
  float a = at_most(magnitude(x), 4);
  float small = multiply_add(a, fit::erf(a * a), a);
  return with_sign_of(pick(a < 1, small, 1 - short_exp2(fit::log2_erfc(a - 1))), x);
}

double erf(double x) {
  double a = magnitude(x), small = multiply_add(a, fit::erf(a * a), a);
  return with_sign_of(pick(a < 1, small, 1 - scaled_exp(-a * a, 0) * scaled_erfc(a)), x);
}

template <class T> struct Special {
  static T erfc(T x) {
    T tail = times_gaussian<T>(scaled_erfc(magnitude(x)), x, -1);
    return pick(x == 0, T(1), pick(x < 0, 2 - tail, tail));
  }

  static T tgamma(T x) {
    T result = sizeof(T) == 4 ? Sleef_tgamma_u10(x) : gamma_with_subnormals(x);
    return with_sign_of<T>(result, pick(gamma_is_negative(x), -1, 1));
  }

  static T lgamma(T x) { return Sleef_lgamma_u10(x); }

  // A pole has no sign.
  static T lgamma_r(T x, int *sign) {
    *sign = pick(x <= 0 & whole_part(x) == x, 0, pick(gamma_is_negative(x), -1, 1));
    return lgamma(x);
  }
};
FOR_FLOAT_AND_DOUBLE(Special);

} // namespace cl

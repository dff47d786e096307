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

namespace cl {

float erf(float x) {
  float a = at_most(magnitude(x), 4);
  float small = multiply_add(a, fit::erf(a * a), a);
  return with_sign_of(pick(a < 1, small, 1 - short_exp2(fit::log2_erfc(a - 1))), x);
}

double erf(double x) { return Sleef_erf_u10(x); }

template <class T> struct Special {
  static T erfc(T x) {
    T tail = times_gaussian<T>(scaled_erfc(magnitude(x)), x, -1);
    return pick(x == 0, T(1), pick(x < 0, 2 - tail, tail));
  }

  static T tgamma(T x) { return Sleef_tgamma_u10(x); }
  static T lgamma(T x) { return Sleef_lgamma_u10(x); }

  // Gamma is negative between an odd negative integer and the next one up; a pole has no sign.
  static T lgamma_r(T x, int *sign) {
    T below = __builtin_elementwise_floor(x);
    bool negative = x < 0 & whole_part(below / 2) != below / 2;
    *sign = pick(x <= 0 & below == x, 0, pick(negative, -1, 1));
    return lgamma(x);
  }
};
FOR_FLOAT_AND_DOUBLE(Special);

} // namespace cl

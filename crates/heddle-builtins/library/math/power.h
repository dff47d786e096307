// Powers and roots.
#pragma once

#include "../primitives.h"
#include "logarithm.h"

// `a^y` for `a >= 0`; NaN where that is 0^0, ∞^0 or 1^∞. Working in double makes the result
// all but correctly rounded, so that whole powers are exact, for no more than a pair of floats
// costs.
inline float positive_power(float a, double y) {
  NearOne<float> parts = near_one(a);
  double s = parts.f / (2.0 + parts.f);
  double logarithm = multiply_add(s, fit::log2(s * s), parts.exponent);
  return short_exp2(within(y * logarithm, -200, 200));
}

// SLEEF's power overflows a little too early.
inline double signed_power(double x, double y) {
  double result = Sleef_pow_u10(x, y);
  if (is_infinite(result) & magnitude(y) > 0.5) {
    double root = Sleef_pow_u10(magnitude(x), y / 2);
    result = with_sign_of(root * root, result);
  }
  return result;
}

inline double positive_power(double a, double y) {
  bool indeterminate = y == 0 & !(a > 0 & a < infinity<double>) | a == 1 & !is_finite(y);
  return pick(indeterminate | a < 0, not_a_number<double>, signed_power(magnitude(a), y));
}

inline float positive_root(float a, int n) { return positive_power(a, 1.0 / n); }

// The rounding error of 1/n is magnified by the logarithm, and is taken back out.
inline double positive_root(double a, int n) {
  double inverse = 1.0 / n, root = signed_power(a, inverse);
  double error = fused<double>(-inverse, n, 1) * inverse * cl::Logarithm<double>::log(a);
  return pick(is_finite(error) & is_finite(root), multiply_add(root, error, root), root);
}

namespace cl {

float rsqrt(float x) { return __heddle_rsqrt_f32(x); }
double rsqrt(double x) { return 1 / square_root(x); }
float cbrt(float x) { return with_sign_of(positive_root(magnitude(x), 3), x); }
double cbrt(double x) { return Sleef_cbrt_u10(x); }

// The tests for a square leave one multiplication when the exponent is a constant.
template <class T> struct Power {
  static T powr(T x, T y) { return positive_power(x, y); }

  static T pow(T x, T y) {
    if constexpr (sizeof(T) == 8) {
      return y == 2 ? x * x : signed_power(x, y);
    } else {
      T a = magnitude(x);
      bool whole = whole_part(y) == y, odd = whole & whole_part(y / 2) != y / 2;
      T result = pick(y == 0 | a == 1 & is_infinite(y) | x == 1, T(1), positive_power(a, y));
      result = pick(x < 0 & a < infinity<T> & !whole, not_a_number<T>, result);
      return pick(y == 2, x * x, pick(odd, with_sign_of(result, x), result));
    }
  }

  static T pown(T x, int n) {
    T result = pick(n == 0, T(1), positive_power(magnitude(x), double(n)));
    return pick(n == 2, x * x, pick(n & 1, with_sign_of(result, x), result));
  }

  static T rootn(T x, int n) {
    T root = positive_root(magnitude(x), n);
    return pick(n & 1, with_sign_of(root, x), pick(n == 0 | x < 0, not_a_number<T>, root));
  }
};
FOR_FLOAT_AND_DOUBLE(Power);

} // namespace cl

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

// A number with twice the bits of a double.
struct Pair {
  double high, low;

  // Needs `|a| >= |b|`, or `a` zero.
  static Pair sum(double a, double b) { return {a + b, b - ((a + b) - a)}; }
  static Pair product(double a, double b) { return {a * b, fused(a, b, -(a * b))}; }

  Pair times(Pair other) const {
    Pair main = product(high, other.high);
    return {main.high, multiply_add(high, other.low, multiply_add(low, other.high, main.low))};
  }
};

// `exponent * ln(2) + 2 atanh(s)` with `s = f / (2 + f)`, to about 64 bits.
inline Pair long_log(NearOne<double> x) {
  double s = x.f / (2 + x.f), z = s * s;
  double twice_s_low = fused(-s, x.f, x.f - 2 * s) * (1 - s);
  Pair cube = Pair::product(s, s).times({s, 0});
  Pair third_term = cube.times({2.0 / 3, multiply_add(2 * z, fit::atanh_tail(z), 0x1p-53 / 3)});
  Pair first = Pair::sum(x.exponent * ln2_high<double>, 2 * s);
  Pair second = Pair::sum(first.high, third_term.high);
  double low = multiply_add(x.exponent, ln2_low<double>, first.low + second.low);
  return Pair::sum(second.high, multiply_add(twice_s_low, 1 + z, low) + third_term.low);
}

inline double positive_power(double a, Pair y) {
  NearOne<double> parts = near_one(a);
  Pair x = long_log(parts).times(y);
  x.high = pick(is_finite(parts.exponent), x.high, parts.exponent * y.high);
  constexpr double limit = octave_limit<double> * ln2<double>;
  double high = within(x.high, -limit, limit), low = pick(high == x.high, x.low, 0);
  Octave<double> octave(high, log2e<double>);
  double r = multiply_add(octave.count(), -ln2_high<double>, high), curve = r * r * fit::exp(r);
  low = multiply_add(octave.count(), -ln2_low<double>, low);
  return octave.scale(1 + (r + multiply_add(low, 1 + r + curve, curve)));
}

inline double positive_power(double a, double y) { return positive_power(a, Pair{y, 0}); }

inline float positive_root(float a, int n) { return positive_power(a, 1.0 / n); }

inline double positive_root(double a, int n) {
  double inverse = 1.0 / n;
  return positive_power(a, Pair{inverse, fused<double>(-inverse, n, 1) * inverse});
}

namespace cl {

float rsqrt(float x) { return __heddle_rsqrt_f32(x); }
double rsqrt(double x) { return 1 / square_root(x); }

// The tests for a square leave one multiplication when the exponent is a constant.
template <class T> struct Power {
  static T cbrt(T x) { return with_sign_of(positive_root(magnitude(x), 3), x); }
  static T powr(T x, T y) { return positive_power(x, y); }

  static T pow(T x, T y) {
    T a = magnitude(x);
    bool whole = whole_part(y) == y, odd = whole & whole_part(y / 2) != y / 2;
    T result = pick(y == 0 | a == 1 & is_infinite(y) | x == 1, T(1), positive_power(a, y));
    result = pick(x < 0 & a < infinity<T> & !whole, not_a_number<T>, result);
    return pick(y == 2, x * x, pick(odd, with_sign_of(result, x), result));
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

// The special functions that CUDA has and OpenCL lacks.
#pragma once

#include "../math/logarithm.h"
#include "../math/special.h"

namespace special {

constexpr double root_pi = 1.77245385090551602730, root_two = 1.41421356237309504880;

// The Newton steps that take a first guess to full precision.
template <class T> constexpr int steps = sizeof(T) == 4 ? 3 : 5;

template <class T> T erfcx(T x) {
  T right = scaled_erfc(magnitude(x));
  return pick(x < 0, times_gaussian<T>(2, x, 1) - right, right);
}

template <class T> T normcdf(T x) {
  T tail = times_gaussian<T>(scaled_erfc(magnitude(x) * T(1 / root_two)) / 2, x, -0.5);
  return pick(x == 0, T(0.5), pick(x > 0, 1 - tail, tail));
}

// Solves `erf(x) = y` for `|y| <= 3/4`.
template <class T> T central_inverse(T y) {
  T x = y * polynomial(y * y, T(root_pi / 2), T(0.232), T(0.22));
#pragma nounroll
  for (int i = 0; i < steps<T>; i++) x -= (cl::erf(x) - y) * times_gaussian<T>(root_pi / 2, x, 1);
  return with_sign_of(x, y);
}

// Solves `log(erfc(x)) = log(y)` for `y <= 1/4`; the logarithm makes the tail nearly a parabola.
template <class T> T tail_inverse(T y) {
  T target = -cl::Logarithm<T>::log(y);
  T x = square_root(target - cl::Logarithm<T>::log(T(pi<T> * target)) / 2);
#pragma nounroll
  for (int i = 0; i < steps<T>; i++) {
    T scaled = scaled_erfc(x);
    x += (fused(-x, x, target) + cl::Logarithm<T>::log(scaled)) * scaled * T(root_pi / 2);
  }
  return pick(y == 0, infinity<T>, x);
}

template <class T> T erfinv(T y) {
  if (magnitude(y) <= T(0.75)) return central_inverse(y);
  return with_sign_of(tail_inverse(1 - magnitude(y)), y);
}

template <class T> T erfcinv(T y) {
  if (y >= T(0.25) & y <= T(1.75)) return central_inverse(1 - y);
  return with_sign_of(tail_inverse(at_most(y, 2 - y)), 1 - y);
}

template <class T> T normcdfinv(T p) { return 0 - T(root_two) * erfcinv(2 * p); }

// The modified Bessel function of order 0 or 1, by its power series or its asymptotic one.
inline double bessel_i(int order, double x) {
  double a = at_most(magnitude(x), 1000), term = 1, sum = 1;
  bool near = a < 20;
#pragma nounroll
  for (double k = 1; magnitude(term) > 0x1p-55 * sum; k++) {
    double odd = 2 * k - 1;
    term *= pick(near, a * a / 4, odd * odd - 4 * order) / pick(near, k * (k + order), 8 * a * k);
    sum += term;
  }
  // The exponential overflows before the result does.
  double root = scaled_exp(a / 2, 0), far = root / square_root(2 * pi<double> * a) * root;
  double value = sum * pick(near, pick(order == 1, a / 2, 1), far);
  return pick(order == 1, with_sign_of(value, x), value);
}

} // namespace special

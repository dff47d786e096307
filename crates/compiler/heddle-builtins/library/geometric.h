// Lengths, directions and products of vectors of up to four lanes.
#pragma once

#include "math/power.h"

// A power of two that keeps a sum of squares from overflowing or losing bits, and its inverse.
template <class T> struct Rescaling {
  T factor, inverse;

  explicit Rescaling(T sum_of_squares) {
    constexpr T up = by_type<T>(0x1p100f, 0x1p600);
    // No further down than four lanes need, or `normalize` would lose the small ones.
    constexpr T down = by_type<T>(0x1p-65f, 0x1p-513);
    bool tiny = sum_of_squares < by_type<T>(0x1p-100f, 0x1p-900);
    bool huge = sum_of_squares == infinity<T>;
    factor = pick(tiny, up, pick(huge, down, 1));
    inverse = pick(tiny, 1 / up, pick(huge, 1 / down, 1));
  }
};

namespace cl {

template <class T, int N> struct Lanes {
  using V = Vector<T, N>;

  static T dot(V a, V b) {
    T sum = a[0] * b[0];
#pragma unroll
    for (int i = 1; i < N; i++) sum = multiply_add<T>(a[i], b[i], sum);
    return sum;
  }

  static T length(V p) {
    Rescaling<T> scale(dot(p, p));
    return fast_length(p * scale.factor) * scale.inverse;
  }

  static V normalize(V p) {
    p *= Rescaling<T>(dot(p, p)).factor;
    // Only the infinite lanes of an infinite vector count.
    bool infinite = dot(p, p) == infinity<T>;
#pragma unroll
    for (int i = 0; i < N; i++)
      p[i] = pick<T>(infinite, with_sign_of<T>(is_infinite<T>(p[i]), p[i]), p[i]);
    return fast_normalize(p);
  }

  static T distance(V a, V b) { return length(a - b); }
  static T fast_length(V p) { return square_root(dot(p, p)); }
  static T fast_distance(V a, V b) { return fast_length(a - b); }
  static V fast_normalize(V p) { return p * pick(dot(p, p) == 0, T(1), rsqrt(dot(p, p))); }
};
template struct Lanes<float, 2>;
template struct Lanes<float, 3>;
template struct Lanes<float, 4>;
template struct Lanes<double, 2>;
template struct Lanes<double, 3>;
template struct Lanes<double, 4>;

template <class T> struct Geometric {
  static T dot(T a, T b) { return a * b; }
  static T length(T p) { return magnitude(p); }
  static T distance(T a, T b) { return magnitude(a - b); }
  static T normalize(T p) { return pick(p == 0 | is_nan(p), p, with_sign_of(T(1), p)); }
  static T fast_length(T p) { return length(p); }
  static T fast_distance(T a, T b) { return distance(a, b); }
  static T fast_normalize(T p) { return normalize(p); }

  static Vector<T, 3> cross(Vector<T, 3> a, Vector<T, 3> b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
  }
  static Vector<T, 4> cross(Vector<T, 4> a, Vector<T, 4> b) {
    Vector<T, 3> product = cross(a.xyz, b.xyz);
    return {product.x, product.y, product.z, 0};
  }

  static T hypot(T x, T y) {
    return pick(is_infinite(x) | is_infinite(y), infinity<T>, Lanes<T, 2>::length({x, y}));
  }
};
FOR_FLOAT_AND_DOUBLE(Geometric);

} // namespace cl

// The functions that the specification calls common.
#pragma once

#include "math/exact.h"

namespace cl {

template <class T> struct Common {
  static T min(T a, T b) { return at_most(a, b); }
  static T max(T a, T b) { return at_least(a, b); }
  static T clamp(T x, T low, T high) { return Exact<T>::fmin(Exact<T>::fmax(x, low), high); }
  static T degrees(T x) { return x * T(57.2957795130823208768); }
  static T radians(T x) { return x * T(0.01745329251994329577); }
  static T mix(T from, T to, T share) { return multiply_add(to - from, share, from); }
  static T step(T edge, T x) { return pick(x < edge, T(0), T(1)); }
  static T sign(T x) { return pick(is_nan(x), T(0), pick(x == 0, x, with_sign_of(T(1), x))); }

  static T smoothstep(T low, T high, T x) {
    T t = clamp((x - low) / (high - low), 0, 1);
    return t * t * multiply_add(t, -2, 3);
  }
};
FOR_FLOAT_AND_DOUBLE(Common);

} // namespace cl

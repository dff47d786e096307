// Comparisons and selections. The adapter widens a `bool` to 1 for a scalar and -1 for a lane.
#pragma once

#include "numbers.h"

namespace cl {

template <class T> struct Comparison {
  static bool isequal(T a, T b) { return a == b; }
  static bool isnotequal(T a, T b) { return a != b; }
  static bool isgreater(T a, T b) { return a > b; }
  static bool isgreaterequal(T a, T b) { return a >= b; }
  static bool isless(T a, T b) { return a < b; }
  static bool islessequal(T a, T b) { return a <= b; }
  static bool islessgreater(T a, T b) { return __builtin_islessgreater(a, b); }
  static bool isordered(T a, T b) { return !__builtin_isunordered(a, b); }
  static bool isunordered(T a, T b) { return __builtin_isunordered(a, b); }
  static bool isfinite(T x) { return is_finite(x); }
  static bool isinf(T x) { return is_infinite(x); }
  static bool isnan(T x) { return is_nan(x); }
  static bool isnormal(T x) { return is_finite(x) & magnitude(x) >= least_normal<T>; }
  static bool signbit(T x) { return has_sign_bit(x); }
};
FOR_FLOATS(Comparison);

template <class T> struct Selection {
  static T bitselect(T a, T b, T mask) {
    return from_bits<T>(bits(a) ^ ((bits(a) ^ bits(b)) & bits(mask)));
  }

  static T select(T a, T b, Signed<T> c) { return pick(c != 0, b, a); }
  static T select(T a, T b, Unsigned<T> c) { return pick(c != 0, b, a); }
  // The lanes of a vector are chosen by their top bit.
  static T select_lane(T a, T b, Signed<T> c) { return pick(has_sign_bit(c), b, a); }
  static T select_lane(T a, T b, Unsigned<T> c) { return pick(has_sign_bit(c), b, a); }
};
FOR_NUMBERS(Selection);

} // namespace cl

// Trigonometric functions and their inverses.
#pragma once

#include "../primitives.h"
#include "polynomials.h"

// What rounding takes from π/2.
template <class T> constexpr T half_pi_low = by_type<T>(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54);

// An angle as whole quarter turns and a rest of at most an eighth of a turn. The sine and the
// cosine of one angle share nearly all of their instructions.
template <class T> struct Angle {
  Unsigned<T> quarters;
  T rest;

  // Past this, three parts of π/2 are too few, and SLEEF takes over.
  static constexpr T limit = by_type<T>(0x1p17f, 0x1p40);

  static Angle of_radians(T a) {
    T sum = multiply_add(a, T(0.63661977236758134308), rounder<T>), n = sum - rounder<T>;
    T rest = fused(n, -pi<T> / 2, a);
    rest = fused(n, -half_pi_low<T>, rest);
    rest = multiply_add(n, by_type<T>(0x1.ee59dap-50f, 0x1.f1976b7ed8fbcp-110), rest);
    return {bits(sum), rest};
  }

  static Angle of_half_turns(T a) {
    a = multiply_add(whole_part(a / 2), -2, a);
    T sum = multiply_add(a, 2, rounder<T>);
    return {bits(sum), multiply_add(sum - rounder<T>, -0.5, a) * pi<T>};
  }

  T sine_of_rest() const { return multiply_add(rest * (rest * rest), fit::sin(rest * rest), rest); }
  T cosine_of_rest() const { return multiply_add(rest * rest, fit::cos(rest * rest), 1); }

  T sine() const {
    return flip_sign(pick(quarters & 1, cosine_of_rest(), sine_of_rest()),
                     quarters << (width<T> - 2));
  }

  T cosine() const { return Angle{quarters + 1, rest}.sine(); }

  T tangent() const {
    T s = sine_of_rest(), c = cosine_of_rest();
    return pick(quarters & 1, -c, s) / pick(quarters & 1, s, c);
  }
};

inline float sine_of_huge(float x) { return Sleef_sinf_u10(x); }
inline double sine_of_huge(double x) { return Sleef_sin_u10(x); }
inline float cosine_of_huge(float x) { return Sleef_cosf_u10(x); }
inline double cosine_of_huge(double x) { return Sleef_cos_u10(x); }
inline float tangent_of_huge(float x) { return Sleef_tanf_u10(x); }
inline double tangent_of_huge(double x) { return Sleef_tan_u10(x); }

template <class T> T complement(T angle) { return pi<T> / 2 + (half_pi_low<T> - angle); }

// For `t` from 0 to 1.
template <class T> T small_arctangent(T t) {
  return multiply_add(t * (t * t), fit::atan(t * t), t);
}

// The arcsine of `a` up to 1/2; beyond that, half of its arccosine.
template <class T> T folded_arcsine(T a) {
  bool small = a <= T(0.5);
  T z = pick(small, a * a, multiply_add(a, -0.5, 0.5));
  T r = pick(small, a, square_root(z));
  return multiply_add(r * z, fit::asin(z), r);
}

namespace cl {

template <class T> struct Trigonometric {
  static T sin(T x) {
    T result = flip_sign(Angle<T>::of_radians(magnitude(x)).sine(), bits(x));
    if (magnitude(x) > Angle<T>::limit) result = sine_of_huge(x);
    return result;
  }

  static T cos(T x) {
    T result = Angle<T>::of_radians(magnitude(x)).cosine();
    if (magnitude(x) > Angle<T>::limit) result = cosine_of_huge(x);
    return result;
  }

  static T tan(T x) {
    T result = flip_sign(Angle<T>::of_radians(magnitude(x)).tangent(), bits(x));
    if (magnitude(x) > Angle<T>::limit) result = tangent_of_huge(x);
    return result;
  }

  static T sincos(T x, T *cosine) {
    *cosine = cos(x);
    return sin(x);
  }

  // Adding zero gives the zeros the signs that the specification lists.
  static T sinpi(T x) {
    return flip_sign(Angle<T>::of_half_turns(magnitude(x)).sine() + 0, bits(x));
  }
  static T cospi(T x) { return Angle<T>::of_half_turns(magnitude(x)).cosine() + 0; }
  static T tanpi(T x) { return sinpi(x) / cospi(x); }

  static T asin(T x) {
    T folded = folded_arcsine(magnitude(x));
    return with_sign_of(pick(magnitude(x) <= T(0.5), folded, multiply_add(folded, -2, pi<T> / 2)),
                        x);
  }

  static T acos(T x) {
    T folded = with_sign_of(folded_arcsine(magnitude(x)), x);
    T near_ends = multiply_add(folded, 2, pick(x < 0, pi<T>, 0));
    return pick(magnitude(x) <= T(0.5), pi<T> / 2 - folded, near_ends);
  }

  static T atan(T x) {
    T a = magnitude(x), angle = small_arctangent(pick(a > 1, 1 / a, a));
    return with_sign_of(pick(a > 1, complement(angle), angle), x);
  }

  static T atan2(T y, T x) {
    T across = magnitude(x), up = magnitude(y);
    bool steep = up > across;
    T ratio = pick(steep, across, up) / pick(steep, up, across);
    // Two zeros and two infinities have no quotient.
    T angle = pick(up == across, pick(up == 0, up, pi<T> / 4), small_arctangent(ratio));
    angle = pick(steep, complement(angle), angle);
    return with_sign_of(pick(has_sign_bit(x), pi<T> - angle, angle), y);
  }

  static T asinpi(T x) { return asin(x) / pi<T>; }
  static T acospi(T x) { return acos(x) / pi<T>; }
  static T atanpi(T x) { return atan(x) / pi<T>; }
  static T atan2pi(T y, T x) { return atan2(y, x) / pi<T>; }
};
FOR_FLOAT_AND_DOUBLE(Trigonometric);

} // namespace cl

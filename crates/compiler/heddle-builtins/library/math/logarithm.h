// Logarithms. Each writes its argument as 2^exponent * (1 + f), with 1 + f between 1/√2 and √2.
#pragma once

#include "exponential.h"

template <class T> struct NearOne {
  T exponent;
  T f;
};

// Needs a positive normal number.
template <class T> NearOne<T> near_one_from_normal(T x) {
  Unsigned<T> distance = bits(x) - bits(T(0.70710678118654752440));
  Unsigned<T> whole = distance >> fraction_bits<T> << fraction_bits<T>;
  // Shifting the top word spares doubles a 64-bit conversion, which some CPUs lack.
  int exponent = int(distance >> (width<T> - 32)) >> (fraction_bits<T> - (width<T> - 32));
  return {T(exponent), from_bits<T>(bits(x) - whole) - 1};
}

// Puts the logarithm of zero, infinity or a number that has none into the exponent.
template <class T> NearOne<T> with_special_cases(NearOne<T> parts, T x) {
  T exponent = pick(x > 0, parts.exponent, pick(x == 0, -infinity<T>, not_a_number<T>));
  return {pick(x == infinity<T>, x, exponent), parts.f};
}

template <class T> NearOne<T> near_one(T x) {
  bool subnormal = x < least_normal<T>;
  NearOne<T> parts = near_one_from_normal(x * pick(subnormal, power_of_two<T>(64), 1));
  parts.exponent = pick(subnormal, parts.exponent - 64, parts.exponent);
  return with_special_cases(parts, x);
}

// `log(1 + f) - f + addend`.
inline float log_tail(float f, float addend) { return multiply_add(f * f, fit::log(f), addend); }

inline double log_tail(double f, double addend) {
  double s = f / (2 + f), z = s * s;
  return multiply_add(s, multiply_add(z + z, fit::atanh(z), -f), addend);
}

template <class T> T natural_log(NearOne<T> x) {
  return multiply_add(x.exponent, ln2<T>, log_tail(x.f, x.f));
}

template <class T> T binary_log(NearOne<T> x) {
  return multiply_add(log_tail(x.f, x.f), log2e<T>, x.exponent);
}

// Two parts of log10(2) make the logarithms of powers of ten come out whole.
template <class T> T decimal_log(NearOne<T> x) {
  T low = multiply_add(log_tail(x.f, x.f), T(0.43429448190325182765), x.exponent * log10_2_low<T>);
  return multiply_add(x.exponent, log10_2_high<T>, low);
}

namespace cl {

template <class T> struct Logarithm {
  static T log(T x) { return natural_log(near_one(x)); }
  static T log2(T x) { return binary_log(near_one(x)); }
  static T log10(T x) { return decimal_log(near_one(x)); }

  static T log1p(T x) {
    T sum = 1 + x;
    auto [exponent, f] = with_special_cases(near_one_from_normal(sum), sum);
    T lost = pick(exponent == 0 | !is_finite(exponent), T(0), (x - (sum - 1)) / sum);
    f = pick(exponent == 0, x, f);
    T low = f + log_tail(f, multiply_add(exponent, ln2_low<T>, lost));
    return pick(x == 0, x, multiply_add(exponent, ln2_high<T>, low));
  }

  // Past this, 1 is lost beside the square, which may also overflow.
  static constexpr T large = power_of_two<T>(30);

  static T asinh(T x) {
    T a = magnitude(x);
    T excess = a + a * a / (1 + square_root(multiply_add(a, a, 1)));
    return with_sign_of(log1p(pick(a > large, a - 1, excess)) + pick(a > large, ln2<T>, 0), x);
  }

  static T acosh(T x) {
    T t = pick(x < 1, not_a_number<T>, x - 1);
    T excess = t + square_root(multiply_add(t, t, t + t));
    return log1p(pick(x > large, t, excess)) + pick(x > large, ln2<T>, 0);
  }

  static T atanh(T x) {
    T a = magnitude(x);
    return with_sign_of(T(0.5) * log1p((a + a) / (1 - a)), x);
  }
};
FOR_FLOAT_AND_DOUBLE(Logarithm);

} // namespace cl

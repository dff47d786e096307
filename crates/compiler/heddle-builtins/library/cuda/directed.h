// Arithmetic that rounds in a chosen direction, without touching the CPU's rounding mode: each
// operation rounds to nearest, finds the sign of its error exactly, and steps if that is wrong.
#pragma once

#include "../math/exact.h"

namespace directed {

using Exact = cl::Exact<double>;

// `error` is the exact result less `nearest`, or NaN if an operand was not an ordinary number.
inline double settle(double nearest, double error, Rounding rounding) {
  return redirect(nearest, error < 0, error > 0, rounding);
}

// Replaces `a` by the rounded sum and `b` by its error.
inline void add_exactly(double &a, double &b) {
  bool swap = magnitude(a) < magnitude(b);
  double large = pick(swap, b, a), small = pick(swap, a, b);
  a = large + small;
  b = small - (a - large);
}

inline double add(double a, double b, Rounding rounding) {
  double sum = a, error = b;
  add_exactly(sum, error);
  // A sum that cancels is -0 when rounding down.
  return settle(pick(rounding == downward, -(-a - b), sum), error, rounding);
}

// These work on fractions, where the error can neither overflow nor underflow.
inline double multiply(double a, double b, Rounding rounding) {
  Parts<double> x = split(a), y = split(b);
  double scaled = Exact::ldexp(a * b, -x.exponent - y.exponent);
  return settle(a * b, fused(x.fraction, y.fraction, -scaled), rounding);
}

inline double divide(double a, double b, Rounding rounding) {
  Parts<double> x = split(a), y = split(b);
  double scaled = Exact::ldexp(a / b, y.exponent - x.exponent);
  return settle(a / b, flip_sign(fused(-scaled, y.fraction, x.fraction), bits(b)), rounding);
}

inline double root(double a, Rounding rounding) {
  double scale = pick(a < 1, 0x1p200, 1), scaled = square_root(a) * scale;
  return settle(square_root(a), fused(-scaled, scaled, a * scale * scale), rounding);
}

inline double fma(double a, double b, double c, Rounding rounding) {
  double nearest = pick(rounding == downward, -fused(-a, b, -c), fused(a, b, c));
  if (!is_finite(a) | !is_finite(b) | !is_finite(c) | a == 0 | b == 0) return nearest;
  if (is_infinite(nearest)) return settle(nearest, -nearest, rounding);
  // Of a term far smaller than the other, only the sign matters.
  Parts<double> x = split(a), y = split(b), z = split(c);
  int product = x.exponent + y.exponent, top = pick(c == 0, product, at_least(product, z.exponent));
  double factor = Exact::ldexp(x.fraction, at_least(product - top, -300));
  double terms[] = {fused(factor, y.fraction, -(factor * y.fraction)), factor * y.fraction,
                    Exact::ldexp(z.fraction, at_least(z.exponent - top, -300)),
                    -Exact::ldexp(nearest, -top)};
  // This leaves terms of rising size that share no bit, so their rounded sum has the right sign.
#pragma unroll
  for (int last = 2; last < 4; last++)
#pragma unroll
    for (int i = 0; i < last; i++) add_exactly(terms[last], terms[i]);
  return settle(nearest, terms[3] + terms[2] + terms[1] + terms[0], rounding);
}

} // namespace directed

// Two roundings in one direction are the same as one, so float goes through double.
#define DIRECTED(suffix, way)                                                                      \
  double __nv_dadd_##suffix(double a, double b) { return directed::add(a, b, way); }               \
  double __nv_dsub_##suffix(double a, double b) { return directed::add(a, -b, way); }              \
  double __nv_dmul_##suffix(double a, double b) { return directed::multiply(a, b, way); }          \
  double __nv_ddiv_##suffix(double a, double b) { return directed::divide(a, b, way); }            \
  double __nv_drcp_##suffix(double a) { return directed::divide(1, a, way); }                      \
  double __nv_dsqrt_##suffix(double a) { return directed::root(a, way); }                          \
  double __nv_fma_##suffix(double a, double b, double c) { return directed::fma(a, b, c, way); }   \
  float __nv_fadd_##suffix(float a, float b) {                                                     \
    return narrow<float>(directed::add(a, b, way), way);                                           \
  }                                                                                                \
  float __nv_fsub_##suffix(float a, float b) { return __nv_fadd_##suffix(a, -b); }                 \
  float __nv_fmul_##suffix(float a, float b) { return narrow<float>(double(a) * b, way); }         \
  float __nv_fdiv_##suffix(float a, float b) { return narrow<float>(double(a) / b, way); }         \
  float __nv_frcp_##suffix(float a) { return __nv_fdiv_##suffix(1, a); }                           \
  float __nv_fsqrt_##suffix(float a) { return narrow<float>(square_root<double>(a), way); }        \
  float __nv_fmaf_##suffix(float a, float b, float c) {                                            \
    return narrow<float>(directed::add(double(a) * b, c, way), way);                               \
  }                                                                                                \
  float __nv_fmaf_ieee_##suffix(float a, float b, float c) { return __nv_fmaf_##suffix(a, b, c); }

#define NEAREST(T, letter)                                                                         \
  T __nv_##letter##add_rn(T a, T b) { return a + b; }                                              \
  T __nv_##letter##sub_rn(T a, T b) { return a - b; }                                              \
  T __nv_##letter##mul_rn(T a, T b) { return a * b; }                                              \
  T __nv_##letter##div_rn(T a, T b) { return a / b; }                                              \
  T __nv_##letter##rcp_rn(T a) { return 1 / a; }                                                   \
  T __nv_##letter##sqrt_rn(T a) { return square_root(a); }

extern "C" {
DIRECTED(rz, toward_zero)
DIRECTED(ru, upward)
DIRECTED(rd, downward)
NEAREST(float, f)
NEAREST(double, d)
double __nv_fma_rn(double a, double b, double c) { return fused(a, b, c); }
float __nv_fmaf_rn(float a, float b, float c) { return fused(a, b, c); }
float __nv_fmaf_ieee_rn(float a, float b, float c) { return fused(a, b, c); }
float __nv_frsqrt_rn(float a) { return 1 / square_root<double>(a); }
}

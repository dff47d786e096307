// CUDA's math library, under the names that libdevice documents.
#pragma once

#include "../common.h"
#include "../geometric.h"
#include "../math/native.h"
#include "bits.h"
#include "special.h"

// Defines the double function and its float twin. `T` in the rest stands for either type.
#define BOTH(Result, name, parameters, ...)                                                        \
  namespace for_double {                                                                           \
  extern "C" Result __nv_##name parameters { return __VA_ARGS__; }                                 \
  }                                                                                                \
  namespace for_float {                                                                            \
  extern "C" Result __nv_##name##f parameters { return __VA_ARGS__; }                              \
  }
#define UNARY(Family, name) BOTH(T, name, (T x), Family<T>::name(x))
#define BINARY(Family, name) BOTH(T, name, (T x, T y), Family<T>::name(x, y))

namespace cuda {

using namespace cl;
namespace for_double {
using T = double;
}
namespace for_float {
using T = float;
}

// In a norm, an infinite lane wins over a NaN.
template <class T, int N> bool has_infinity(Vector<T, N> p) {
  bool found = false;
#pragma unroll
  for (int i = 0; i < N; i++) found |= is_infinite<T>(p[i]);
  return found;
}

template <class T> T norm(int count, const T *lanes) {
  T length = 0;
  for (int i = 0; i < count; i++) length = Geometric<T>::hypot(length, lanes[i]);
  return length;
}

template <class T, int N> T norm(Vector<T, N> p) {
  return pick(has_infinity<T, N>(p), infinity<T>, Lanes<T, N>::length(p));
}

// The norm itself may overflow where its inverse is still above zero.
template <class T, int N> T inverse_norm(Vector<T, N> p) {
  T factor = Rescaling<T>(Lanes<T, N>::dot(p, p)).factor;
  return pick(has_infinity<T, N>(p), T(0), factor / Lanes<T, N>::fast_length(p * factor));
}

template <class T> T bessel(double (*of_order)(int, double), int order, T x) {
  return pick(order < 0, not_a_number<T>, of_order(order, x));
}

// `native_exp2` overflows half an octave too early, so the last octave is twice the one before.
inline float fast_exp2(float x) {
  bool is_last = x > 127;
  return native_exp2(is_last ? x - 1 : x) * (is_last ? 2.0f : 1.0f);
}

// A huge angle keeps no digits, but its sine and cosine must stay within [-1, 1].
inline Angle<float> fast_angle(float x) {
  Angle<float> angle = native_angle(x);
  return {angle.quarters, within(angle.rest, -1, 1)};
}

// Keeps 20 bits of the fraction, or none of a subnormal number's.
inline double upper_word(double x) {
  double kept = __nv_hiloint2double(__nv_double2hiint(x), 0);
  return pick(magnitude(x) < 0x1p-1022, with_sign_of(0.0, x), pick(is_nan(x), x, kept));
}

UNARY(Representation, fabs)
BINARY(Representation, copysign)
BINARY(Representation, nextafter)
BOTH(T, fma, (T a, T b, T c), fused(a, b, c))
BOTH(T, nan, (const char *), not_a_number<T>)

UNARY(Exact, sqrt)
UNARY(Exact, floor)
UNARY(Exact, ceil)
UNARY(Exact, trunc)
UNARY(Exact, rint)
UNARY(Exact, round)
UNARY(Exact, logb)
BINARY(Exact, fmin)
BINARY(Exact, fmax)
BINARY(Exact, fdim)
BOTH(T, nearbyint, (T x), Exact<T>::rint(x))
BOTH(long, llrint, (T x), to_integer<long>(x, to_nearest))
BOTH(long, llround, (T x), to_integer<long>(Exact<T>::round(x), toward_zero))
BOTH(T, modf, (T x, T *whole), Exact<T>::modf(x, whole))
BOTH(T, frexp, (T x, int *exponent), Exact<T>::frexp(x, exponent))
BOTH(T, ldexp, (T x, int count), Exact<T>::ldexp(x, count))
BOTH(T, scalbn, (T x, int count), Exact<T>::ldexp(x, count))
BOTH(int, ilogb, (T x), pick(is_nan(x), lowest<int>(), Exact<T>::ilogb(x)))

BINARY(Remainder, fmod)
BINARY(Remainder, remainder)
BOTH(T, remquo, (T x, T y, int *quotient), Remainder<T>::remquo(x, y, quotient))

UNARY(Exponential, exp)
UNARY(Exponential, exp2)
UNARY(Exponential, exp10)
UNARY(Exponential, expm1)
UNARY(Exponential, sinh)
UNARY(Exponential, cosh)
UNARY(Exponential, tanh)

UNARY(Logarithm, log)
UNARY(Logarithm, log2)
UNARY(Logarithm, log10)
UNARY(Logarithm, log1p)
UNARY(Logarithm, asinh)
UNARY(Logarithm, acosh)
UNARY(Logarithm, atanh)

BINARY(Power, pow)
BOTH(T, powi, (T x, int n), Power<T>::pown(x, n))
BOTH(T, rsqrt, (T x), rsqrt(x))
UNARY(Power, cbrt)
BOTH(T, rcbrt, (T x), 1 / Power<T>::cbrt(x))

UNARY(Trigonometric, sin)
UNARY(Trigonometric, cos)
UNARY(Trigonometric, tan)
UNARY(Trigonometric, sinpi)
UNARY(Trigonometric, cospi)
UNARY(Trigonometric, asin)
UNARY(Trigonometric, acos)
UNARY(Trigonometric, atan)
BINARY(Trigonometric, atan2)
BOTH(void, sincos, (T x, T *sine, T *cosine), void(*sine = Trigonometric<T>::sincos(x, cosine)))
BOTH(void, sincospi, (T x, T *sine, T *cosine), *sine = Trigonometric<T>::sinpi(x),
     void(*cosine = Trigonometric<T>::cospi(x)))

BINARY(Geometric, hypot)
BOTH(T, rhypot, (T x, T y), inverse_norm<T, 2>(Vector<T, 2>{x, y}))
BOTH(T, norm3d, (T x, T y, T z), norm<T, 3>(Vector<T, 3>{x, y, z}))
BOTH(T, norm4d, (T x, T y, T z, T w), norm<T, 4>(Vector<T, 4>{x, y, z, w}))
BOTH(T, norm, (int count, const T *lanes), norm(count, lanes))
BOTH(T, rnorm3d, (T x, T y, T z), inverse_norm<T, 3>(Vector<T, 3>{x, y, z}))
BOTH(T, rnorm4d, (T x, T y, T z, T w), inverse_norm<T, 4>(Vector<T, 4>{x, y, z, w}))
BOTH(T, rnorm, (int count, const T *lanes), 1 / norm(count, lanes))

UNARY(Special, erfc)
UNARY(Special, tgamma)
UNARY(Special, lgamma)
BOTH(T, erf, (T x), erf(x))
BOTH(T, erfcx, (T x), special::erfcx(x))
BOTH(T, erfinv, (T x), special::erfinv(x))
BOTH(T, erfcinv, (T x), special::erfcinv(x))
BOTH(T, normcdf, (T x), special::normcdf(x))
BOTH(T, normcdfinv, (T x), special::normcdfinv(x))
BOTH(T, cyl_bessel_i0, (T x), special::bessel_i(0, x))
BOTH(T, cyl_bessel_i1, (T x), special::bessel_i(1, x))
BOTH(T, j0, (T x), __heddle_host_bessel_j(0, x))
BOTH(T, j1, (T x), __heddle_host_bessel_j(1, x))
BOTH(T, jn, (int order, T x), bessel(__heddle_host_bessel_j, order, x))
BOTH(T, y0, (T x), __heddle_host_bessel_y(0, x))
BOTH(T, y1, (T x), __heddle_host_bessel_y(1, x))
BOTH(T, yn, (int order, T x), bessel(__heddle_host_bessel_y, order, x))

extern "C" {
int __nv_finitef(float x) { return is_finite(x); }
int __nv_isfinited(double x) { return is_finite(x); }
int __nv_isinff(float x) { return is_infinite(x); }
int __nv_isinfd(double x) { return is_infinite(x); }
int __nv_isnanf(float x) { return is_nan(x); }
int __nv_isnand(double x) { return is_nan(x); }
int __nv_signbitf(float x) { return has_sign_bit(x); }
int __nv_signbitd(double x) { return has_sign_bit(x); }
float __nv_saturatef(float x) { return Common<float>::clamp(x, 0, 1); }

float __nv_fast_expf(float x) { return fast_exp2(x * log2e<float>); }
float __nv_fast_exp10f(float x) { return fast_exp2(x * 3.32192809f); }
float __nv_fast_logf(float x) { return Logarithm<float>::log(x); }
float __nv_fast_log2f(float x) { return Logarithm<float>::log2(x); }
float __nv_fast_log10f(float x) { return Logarithm<float>::log10(x); }
float __nv_fast_powf(float x, float y) { return fast_exp2(y * native_log2(x)); }
float __nv_fast_sinf(float x) { return fast_angle(x).sine(); }
float __nv_fast_cosf(float x) { return fast_angle(x).cosine(); }
float __nv_fast_tanf(float x) { return native_tan(x); }
float __nv_fast_tanhf(float x) { return Exponential<float>::tanh(x); }
float __nv_fast_fdividef(float x, float y) { return x / y; }

void __nv_fast_sincosf(float x, float *sine, float *cosine) {
  *sine = fast_angle(x).sine();
  *cosine = fast_angle(x).cosine();
}

// A rough reciprocal, from and to the upper word.
double __nv_rcp64h(double x) { return upper_word(1 / upper_word(x)); }
}

} // namespace cuda

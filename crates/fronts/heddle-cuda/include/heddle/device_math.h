/* The math library in device code. It is declared before <cmath>, whose constexpr overloads would
   otherwise become device functions themselves. */
#pragma once

/* `Result`, if the condition holds. */
template <bool, class> struct __heddle_if {};
template <class __Result> struct __heddle_if<true, __Result> { typedef __Result type; };
#define __HEDDLE_IF(condition, Result) typename __heddle_if<(condition), Result>::type

/* A function as C names it for both types, and overloaded for float. T stands for the type. */
#define __HEDDLE_MATH_FOR(name, single, signature)                                                 \
  signature(double, name, name) signature(float, name##f, single) signature(float, name, single)
#define __HEDDLE_MATH(name, signature) __HEDDLE_MATH_FOR(name, name##f, signature)
#ifdef __CUDACC_RTC__
#define __HEDDLE_STD(name)
#else
#define __HEDDLE_STD(name) namespace std { using ::name; }
#endif

#define __HEDDLE_T_T(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T)
#define __HEDDLE_T_TT(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, T)
#define __HEDDLE_T_TTT(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, T, T)
#define __HEDDLE_T_TTTT(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, T, T, T)
#define __HEDDLE_T_TI(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, int)
#define __HEDDLE_T_IT(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, int, T)
#define __HEDDLE_I_T(T, name, symbol) __HEDDLE_LIBRARY(int, name, symbol, T)
#define __HEDDLE_L_T(T, name, symbol) __HEDDLE_LIBRARY(long, name, symbol, T)
#define __HEDDLE_LL_T(T, name, symbol) __HEDDLE_LIBRARY(long long, name, symbol, T)
#define __HEDDLE_FREXP(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, int *)
#define __HEDDLE_MODF(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, T *)
#define __HEDDLE_REMQUO(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, T, T, int *)
#define __HEDDLE_SINCOS(T, name, symbol) __HEDDLE_LIBRARY(void, name, symbol, T, T *, T *)
#define __HEDDLE_NORM(T, name, symbol) __HEDDLE_LIBRARY(T, name, symbol, int, const T *)

/* Integers, and floats of two widths, are computed in double. */
#define __HEDDLE_UNARY_FOR(name, single)                                                           \
  __HEDDLE_MATH_FOR(name, single, __HEDDLE_T_T)                                                    \
  template <class __T> __HEDDLE_DEVICE __HEDDLE_IF(__is_integral(__T), double) name(__T __x) {     \
    return name((double)__x);                                                                      \
  }
#define __HEDDLE_BINARY_FOR(name, single)                                                          \
  __HEDDLE_MATH_FOR(name, single, __HEDDLE_T_TT)                                                   \
  template <class __T, class __U>                                                                  \
  __HEDDLE_DEVICE __HEDDLE_IF(__is_arithmetic(__T) && __is_arithmetic(__U), double)                \
      name(__T __x, __U __y) {                                                                     \
    return name((double)__x, (double)__y);                                                         \
  }
#define __HEDDLE_EXTRA(name) __HEDDLE_UNARY_FOR(name, name##f)
#define __HEDDLE_UNARY(name) __HEDDLE_EXTRA(name) __HEDDLE_STD(name) __HEDDLE_STD(name##f)
#define __HEDDLE_BINARY(name)                                                                      \
  __HEDDLE_BINARY_FOR(name, name##f) __HEDDLE_STD(name) __HEDDLE_STD(name##f)
#define __HEDDLE_OTHER(name, signature)                                                            \
  __HEDDLE_MATH(name, signature) __HEDDLE_STD(name) __HEDDLE_STD(name##f)

/* -use_fast_math puts the intrinsics in the place of these. */
#ifdef __USE_FAST_MATH__
#define __HEDDLE_MAY_BE_FAST(define, name) define(name, fast_##name##f)
#else
#define __HEDDLE_MAY_BE_FAST(define, name) define(name, name##f)
#endif
#define __HEDDLE_QUICK(name)                                                                       \
  __HEDDLE_MAY_BE_FAST(__HEDDLE_UNARY_FOR, name) __HEDDLE_STD(name) __HEDDLE_STD(name##f)

__HEDDLE_QUICK(sin) __HEDDLE_QUICK(cos) __HEDDLE_QUICK(tan) __HEDDLE_QUICK(exp)
__HEDDLE_QUICK(log) __HEDDLE_QUICK(log2) __HEDDLE_QUICK(log10)
__HEDDLE_MAY_BE_FAST(__HEDDLE_UNARY_FOR, exp10)
__HEDDLE_MAY_BE_FAST(__HEDDLE_BINARY_FOR, pow)
__HEDDLE_LIBRARY(float, pow, powif, float, int)
__HEDDLE_LIBRARY(double, pow, powi, double, int)
__HEDDLE_STD(pow) __HEDDLE_STD(powf)

__HEDDLE_UNARY(acos) __HEDDLE_UNARY(acosh) __HEDDLE_UNARY(asin) __HEDDLE_UNARY(asinh)
__HEDDLE_UNARY(atan) __HEDDLE_UNARY(atanh) __HEDDLE_UNARY(cbrt) __HEDDLE_UNARY(ceil)
__HEDDLE_UNARY(cosh) __HEDDLE_UNARY(erf) __HEDDLE_UNARY(erfc) __HEDDLE_UNARY(exp2)
__HEDDLE_UNARY(expm1) __HEDDLE_UNARY(fabs) __HEDDLE_UNARY(floor) __HEDDLE_UNARY(lgamma)
__HEDDLE_UNARY(log1p) __HEDDLE_UNARY(logb) __HEDDLE_UNARY(nearbyint) __HEDDLE_UNARY(rint)
__HEDDLE_UNARY(round) __HEDDLE_UNARY(sinh) __HEDDLE_UNARY(sqrt) __HEDDLE_UNARY(tanh)
__HEDDLE_UNARY(tgamma) __HEDDLE_UNARY(trunc)

__HEDDLE_BINARY(atan2) __HEDDLE_BINARY(copysign) __HEDDLE_BINARY(fdim) __HEDDLE_BINARY(fmax)
__HEDDLE_BINARY(fmin) __HEDDLE_BINARY(fmod) __HEDDLE_BINARY(hypot) __HEDDLE_BINARY(nextafter)
__HEDDLE_BINARY(remainder)

__HEDDLE_OTHER(fma, __HEDDLE_T_TTT) __HEDDLE_OTHER(ldexp, __HEDDLE_T_TI)
__HEDDLE_OTHER(scalbn, __HEDDLE_T_TI) __HEDDLE_OTHER(ilogb, __HEDDLE_I_T)
__HEDDLE_OTHER(frexp, __HEDDLE_FREXP) __HEDDLE_OTHER(modf, __HEDDLE_MODF)
__HEDDLE_OTHER(remquo, __HEDDLE_REMQUO) __HEDDLE_OTHER(llrint, __HEDDLE_LL_T)
__HEDDLE_OTHER(llround, __HEDDLE_LL_T)

#define __HEDDLE_TO_LONG(name)                                                                     \
  __HEDDLE_L_T(double, name, l##name) __HEDDLE_L_T(float, name##f, l##name##f)                     \
  __HEDDLE_L_T(float, name, l##name##f) __HEDDLE_STD(name) __HEDDLE_STD(name##f)
__HEDDLE_TO_LONG(lrint) __HEDDLE_TO_LONG(lround)

#define __HEDDLE_SCALBLN(T, name, symbol)                                                          \
  __HEDDLE_DEVICE T name(T __x, long __n) {                                                        \
    return scalbn(__x, (int)(__n > __INT_MAX__ ? __INT_MAX__ : __n < -__INT_MAX__ ? -__INT_MAX__ : __n)); \
  }
__HEDDLE_OTHER(scalbln, __HEDDLE_SCALBLN)

/* Beyond standard C++ */

__HEDDLE_EXTRA(rsqrt) __HEDDLE_EXTRA(rcbrt) __HEDDLE_EXTRA(sinpi) __HEDDLE_EXTRA(cospi)
__HEDDLE_EXTRA(erfinv) __HEDDLE_EXTRA(erfcinv) __HEDDLE_EXTRA(erfcx) __HEDDLE_EXTRA(normcdf)
__HEDDLE_EXTRA(normcdfinv) __HEDDLE_EXTRA(cyl_bessel_i0) __HEDDLE_EXTRA(cyl_bessel_i1)
__HEDDLE_EXTRA(j0) __HEDDLE_EXTRA(j1) __HEDDLE_EXTRA(y0) __HEDDLE_EXTRA(y1)
__HEDDLE_MATH(jn, __HEDDLE_T_IT) __HEDDLE_MATH(yn, __HEDDLE_T_IT)
__HEDDLE_MATH(sincos, __HEDDLE_SINCOS) __HEDDLE_MATH(sincospi, __HEDDLE_SINCOS)
__HEDDLE_MATH(rhypot, __HEDDLE_T_TT)
__HEDDLE_MATH(norm3d, __HEDDLE_T_TTT) __HEDDLE_MATH(rnorm3d, __HEDDLE_T_TTT)
__HEDDLE_MATH(norm4d, __HEDDLE_T_TTTT) __HEDDLE_MATH(rnorm4d, __HEDDLE_T_TTTT)
__HEDDLE_MATH(norm, __HEDDLE_NORM) __HEDDLE_MATH(rnorm, __HEDDLE_NORM)
__HEDDLE_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
template <int = 0> __HEDDLE_DEVICE float saturate(float __x) { return __saturatef(__x); }
__HEDDLE_DEVICE double nan(const char *) { return __builtin_nan(""); }
__HEDDLE_DEVICE float nanf(const char *) { return __builtin_nanf(""); }

/* Classes of numbers */

#define __HEDDLE_CLASS(name)                                                                       \
  __HEDDLE_DEVICE bool name(float __x) { return __builtin_##name(__x); }                           \
  __HEDDLE_DEVICE bool name(double __x) { return __builtin_##name(__x); }                          \
  __HEDDLE_STD(name)
__HEDDLE_CLASS(isfinite) __HEDDLE_CLASS(isinf) __HEDDLE_CLASS(isnan) __HEDDLE_CLASS(signbit)
#define __HEDDLE_C_CLASS(name, test)                                                               \
  __HEDDLE_DEVICE int __##name##f(float __x) { return test(__x); }                                 \
  __HEDDLE_DEVICE int __##name(double __x) { return test(__x); }
__HEDDLE_C_CLASS(finite, isfinite) __HEDDLE_C_CLASS(isinf, isinf) __HEDDLE_C_CLASS(isnan, isnan)
__HEDDLE_C_CLASS(signbit, signbit)

/* Magnitudes, minima and maxima */

#define __HEDDLE_ABS(T, name)                                                                      \
  __HEDDLE_DEVICE T name(T __x) { return __builtin_elementwise_abs(__x); }
__HEDDLE_ABS(int, abs) __HEDDLE_ABS(long, abs) __HEDDLE_ABS(long long, abs)
__HEDDLE_ABS(float, abs) __HEDDLE_ABS(double, abs)
__HEDDLE_ABS(long, labs) __HEDDLE_ABS(long long, llabs)
__HEDDLE_STD(abs)

/* Templates, so that a program's own function of the same name is preferred. */
#define __HEDDLE_EXTREMES(min, max, Result, X, Y)                                                  \
  template <int = 0> __HEDDLE_BOTH Result min(X __x, Y __y) {                                      \
    return __heddle_min((Result)__x, (Result)__y);                                                 \
  }                                                                                                \
  template <int = 0> __HEDDLE_BOTH Result max(X __x, Y __y) {                                      \
    return __heddle_max((Result)__x, (Result)__y);                                                 \
  }
#define __HEDDLE_EXTREME(name)                                                                     \
  template <class __T> __HEDDLE_BOTH __T __heddle_##name(__T __x, __T __y) {                       \
    return __builtin_elementwise_##name(__x, __y);                                                 \
  }                                                                                                \
  __HEDDLE_BOTH float __heddle_##name(float __x, float __y) {                                      \
    return __builtin_f##name##f(__x, __y);                                                         \
  }                                                                                                \
  __HEDDLE_BOTH double __heddle_##name(double __x, double __y) {                                   \
    return __builtin_f##name(__x, __y);                                                            \
  }
#define __HEDDLE_MIXED_EXTREMES(Narrow, Wide)                                                      \
  __HEDDLE_EXTREMES(min, max, Narrow, Narrow, Narrow)                                              \
  __HEDDLE_EXTREMES(min, max, Wide, Wide, Wide)                                                    \
  __HEDDLE_EXTREMES(min, max, Wide, Narrow, Wide)                                                  \
  __HEDDLE_EXTREMES(min, max, Wide, Wide, Narrow)
__HEDDLE_EXTREME(min) __HEDDLE_EXTREME(max)
__HEDDLE_MIXED_EXTREMES(int, unsigned)
__HEDDLE_MIXED_EXTREMES(long, unsigned long)
__HEDDLE_MIXED_EXTREMES(long long, unsigned long long)
__HEDDLE_MIXED_EXTREMES(float, double)
__HEDDLE_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
__HEDDLE_EXTREMES(llmin, llmax, long long, long long, long long)
__HEDDLE_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

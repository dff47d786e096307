/* The functions that CUDA adds to the host's math library. They are templates, so that a newer C
   library's or the program's own version is preferred. */
#pragma once

#define __HEDDLE_HOST_MATH(name, result)                                                           \
  template <int = 0> inline double name(double __x) { return result; }                             \
  template <int = 0> inline float name(float __x) { return (float)name((double)__x); }             \
  template <int = 0> inline float name##f(float __x) { return (float)name((double)__x); }

/* Whole turns are removed first, which is exact. */
inline double __heddle_host_sinpi(double __x) {
  double __turn = remainder(__x, 2.0);
  return sin(M_PI * (fabs(__turn) > 0.5 ? copysign(1.0, __turn) - __turn : __turn));
}

__HEDDLE_HOST_MATH(rsqrt, 1 / sqrt(__x))
__HEDDLE_HOST_MATH(rcbrt, 1 / cbrt(__x))
__HEDDLE_HOST_MATH(sinpi, __heddle_host_sinpi(__x))
__HEDDLE_HOST_MATH(cospi, __heddle_host_sinpi(0.5 - fabs(remainder(__x, 2.0))))
__HEDDLE_HOST_MATH(normcdf, erfc(-__x * M_SQRT1_2) / 2)

#define __HEDDLE_HOST_SINCOSPI(name, T)                                                            \
  template <int = 0> inline void name(T __x, T *__sine, T *__cosine) {                             \
    *__sine = sinpi(__x), *__cosine = cospi(__x);                                                  \
  }
__HEDDLE_HOST_SINCOSPI(sincospi, double) __HEDDLE_HOST_SINCOSPI(sincospi, float)
__HEDDLE_HOST_SINCOSPI(sincospif, float)

/* The x >= 0 at which erf is `below` and erfc is `above`; the smaller of the two is exact. Newton's
   method converges from the start given, since erf and the logarithm of erfc are concave. */
template <class __Wide> inline double __heddle_host_invert_erf(__Wide __below, __Wide __above) {
  if (!(__above > 0)) return __above == 0 ? HUGE_VAL : NAN;
  __Wide __x = __below < 0.5 ? 0 : sqrtl(-logl(__above));
  for (int __step = 0; __step < 8; __step++) {
    __Wide __slope = M_2_SQRTPI * expl(-__x * __x), __rest = erfcl(__x);
    __x += (__below < 0.5 ? __below - erfl(__x) : logl(__rest / __above) * __rest) / __slope;
  }
  return __x;
}
template <class __Wide> inline double __heddle_host_erfcinv(__Wide __x) {
  return __x <= 1 ? __heddle_host_invert_erf(1 - __x, __x) : -__heddle_host_invert_erf(__x - 1, 2 - __x);
}
/* Far out, erfc underflows, and a continued fraction is exact. */
template <class __Wide> inline double __heddle_host_erfcx(__Wide __x) {
  if (__x < 25) return expl(__x * __x) * erfcl(__x);
  __Wide __fraction = __x;
  for (int __term = 8; __term > 0; __term--) __fraction = __x + __term / (2 * __fraction);
  return M_2_SQRTPI / 2 / __fraction;
}

__HEDDLE_HOST_MATH(erfinv, copysign(__heddle_host_invert_erf(fabsl(__x), 1 - fabsl(__x)), __x))
__HEDDLE_HOST_MATH(erfcinv, __heddle_host_erfcinv<long double>(__x))
__HEDDLE_HOST_MATH(normcdfinv, -M_SQRT2 * __heddle_host_erfcinv<long double>(2 * __x))
__HEDDLE_HOST_MATH(erfcx, __heddle_host_erfcx<long double>(__x))

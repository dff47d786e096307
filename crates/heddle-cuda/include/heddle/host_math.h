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

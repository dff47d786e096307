/* From random bits to numbers of each distribution. Nothing here has a state. */
#pragma once

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "../../vector_functions.h"

/* The middle of the word's share of the unit interval. Rounding may make it 1, but never 0. */
__HEDDLE_BOTH float __heddle_unit_float(unsigned __word) {
  return (float)__word * (1 / 4294967296.0f) + 1 / 8589934592.0f;
}
__HEDDLE_BOTH double __heddle_unit_double(unsigned __word) { return (__word + 0.5) / 4294967296.0; }
__HEDDLE_BOTH double __heddle_unit_double53(unsigned long long __bits) {
  return ((double)(long long)__bits + 0.5) / 9007199254740992.0;
}
__HEDDLE_BOTH double __heddle_unit_double(unsigned __first, unsigned __second) {
  return __heddle_unit_double53(__first ^ (unsigned long long)__second << 21);
}

/* Two normal numbers from two uniform ones (Box and Muller, 1958). */
__HEDDLE_BOTH float2 __heddle_box_muller(float __radial, float __turn) {
  float __radius = sqrtf(-2 * logf(__radial)), __angle = __turn * 6.2831853f;
#ifdef __CUDA_ARCH__
  return make_float2(__radius * __sinf(__angle), __radius * __cosf(__angle));
#else
  return make_float2(__radius * sinf(__angle), __radius * cosf(__angle));
#endif
}
__HEDDLE_BOTH double2 __heddle_box_muller(double __radial, double __turn) {
  double __radius = sqrt(-2 * log(__radial)), __sine, __cosine;
#ifdef __CUDA_ARCH__
  sincospi(2 * __turn, &__sine, &__cosine);
#else
  __sine = sin(6.283185307179586 * __turn), __cosine = cos(6.283185307179586 * __turn);
#endif
  return make_double2(__radius * __sine, __radius * __cosine);
}

__HEDDLE_BOTH float __heddle_log_normal(float __normal, float __mean, float __deviation) {
  return expf(__mean + __deviation * __normal);
}
__HEDDLE_BOTH double __heddle_log_normal(double __normal, double __mean, double __deviation) {
  return exp(__mean + __deviation * __normal);
}

/* A polynomial, from its constant term on. */
__HEDDLE_BOTH double __heddle_horner(double, double __constant) { return __constant; }
template <class... __Rest>
__HEDDLE_BOTH double __heddle_horner(double __x, double __constant, double __linear, __Rest... __rest) {
  return __constant + __x * __heddle_horner(__x, __linear, __rest...);
}

/* The inverse of the normal distribution function, for 0 < p < 1 (Wichura, "Algorithm AS 241", 1988). */
__HEDDLE_BOTH double __heddle_normal_quantile(double __p) {
  double __q = __p - 0.5, __r;
  if (fabs(__q) <= 0.425) {
    __r = 0.180625 - __q * __q;
    return __q *
           __heddle_horner(__r, 3.3871328727963666080, 1.3314166789178437745e2, 1.9715909503065514427e3,
                           1.3731693765509461125e4, 4.5921953931549871457e4, 6.7265770927008700853e4,
                           3.3430575583588128105e4, 2.5090809287301226727e3) /
           __heddle_horner(__r, 1.0, 4.2313330701600911252e1, 6.8718700749205790830e2,
                           5.3941960214247511077e3, 2.1213794301586595867e4, 3.9307895800092710610e4,
                           2.8729085735721942674e4, 5.2264952788528545610e3);
  }
  double __depth = sqrt(-log(__q < 0 ? __p : 1 - __p)), __size;
  if (__depth <= 5) {
    __r = __depth - 1.6;
    __size = __heddle_horner(__r, 1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
                             3.64784832476320460504, 1.27045825245236838258, 2.41780725177450611770e-1,
                             2.27238449892691845833e-2, 7.74545014278341407640e-4) /
             __heddle_horner(__r, 1.0, 2.05319162663775882187, 1.67638483018380384940,
                             6.89767334985100004550e-1, 1.48103976427480074590e-1, 1.51986665636164571966e-2,
                             5.47593808499534494600e-4, 1.05075007164441684324e-9);
  } else {
    __r = __depth - 5;
    __size = __heddle_horner(__r, 6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                             2.96560571828504891230e-1, 2.65321895265761230930e-2, 1.24266094738807843860e-3,
                             2.71155556874348757815e-5, 2.01033439929228813265e-7) /
             __heddle_horner(__r, 1.0, 5.99832206555887937690e-1, 1.36929880922735805310e-1,
                             1.48753612908506148525e-2, 7.86869131145613259100e-4, 1.84631831751005468180e-5,
                             1.42151175831644588870e-7, 2.04426310338993978564e-15);
  }
  return __q < 0 ? -__size : __size;
}

/* The inverse of the Poisson distribution function. It takes one word whatever the mean, as Sobol's
   points require. For a large mean it uses an expansion about the normal distribution (Giles,
   "Algorithm 955", 2016), whose distribution function is off by less than 1e-6. */
__HEDDLE_BOTH unsigned __heddle_poisson_quantile(unsigned __word, double __mean) {
  double __p = __heddle_unit_double(__word);
  if (__mean >= 64) {
    double __w = __heddle_normal_quantile(__p), __w2 = __w * __w, __root = sqrt(__mean);
    double __count = __mean + __root * __w + (2 + __w2) * (1.0 / 6) - __w * (2 + __w2) * (1 / (72 * __root)) +
                     __heddle_horner(__w2, -8.0 / 405, 7.0 / 810, 1.0 / 270) * (1 / __mean);
    return __count < 4294967295.0 ? (unsigned)__count : 4294967295u;
  }
  unsigned __count = 0;
  for (double __term = exp(-__mean); __p > __term; __term *= __mean / ++__count) __p -= __term;
  return __count;
}

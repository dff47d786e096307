/* Each distribution for each generator. The host API is built from this file too. */
#pragma once

#include "mrg32k3a.h"
#include "philox.h"
#include "sobol.h"
#include "transforms.h"
#include "xorwow.h"

struct curandDiscreteDistribution_st;

/* The only discrete distribution is Poisson's. Its handle is no address, but the bits of its mean. */
__HEDDLE_BOTH double __heddle_discrete_mean(const curandDiscreteDistribution_st *__handle) {
  unsigned long long __bits = (unsigned long long)__handle;
  double __mean;
  __builtin_memcpy(&__mean, &__bits, sizeof __mean);
  return __mean;
}

/* The upper 32 bits of the next number. */
template <class __State> __HEDDLE_BOTH unsigned __heddle_random_word(__State *__state) {
  return (unsigned)(curand(__state) >> (8 * sizeof curand(__state) - 32));
}

/* Uniform numbers */

__HEDDLE_BOTH double curand_uniform_double(curandStateMRG32k3a *__state) {
  return __heddle_mrg_next(__state) * (1.0 / (unsigned)__heddle_mrg1::__modulus);
}
__HEDDLE_BOTH float curand_uniform(curandStateMRG32k3a *__state) {
  return (float)curand_uniform_double(__state);
}

#define __HEDDLE_UNIFORM(State, as_double)                                                         \
  __HEDDLE_BOTH float curand_uniform(State *__state) {                                             \
    return __heddle_unit_float(__heddle_random_word(__state));                                     \
  }                                                                                                \
  __HEDDLE_BOTH double curand_uniform_double(State *__state) {                                     \
    auto __first = curand(__state);                                                                \
    return as_double;                                                                              \
  }
__HEDDLE_UNIFORM(curandStateXORWOW, __heddle_unit_double(__first, curand(__state)))
__HEDDLE_UNIFORM(curandStatePhilox4_32_10, __heddle_unit_double(__first, curand(__state)))
__HEDDLE_UNIFORM(__heddle_sobol<unsigned>, __heddle_unit_double(__first))
__HEDDLE_UNIFORM(__heddle_sobol<unsigned long long>, __heddle_unit_double53(__first >> 11))
#undef __HEDDLE_UNIFORM

/* Normal numbers. `suffix` is that of the functions and fields for the type T. */

/* A pseudorandom generator makes two at once, and keeps one for the next call. */
#define __HEDDLE_NORMAL_PAIRS(State, T, suffix)                                                    \
  __HEDDLE_BOTH T##2 curand_normal2##suffix(State *__state) {                                      \
    T __first = curand_uniform##suffix(__state);                                                   \
    return __heddle_box_muller(__first, curand_uniform##suffix(__state));                          \
  }                                                                                                \
  __HEDDLE_BOTH T curand_normal##suffix(State *__state) {                                          \
    __state->boxmuller_flag##suffix = !__state->boxmuller_flag##suffix;                            \
    if (!__state->boxmuller_flag##suffix) return __state->boxmuller_extra##suffix;                 \
    T##2 __pair = curand_normal2##suffix(__state);                                                 \
    __state->boxmuller_extra##suffix = __pair.y;                                                   \
    return __pair.x;                                                                               \
  }                                                                                                \
  __HEDDLE_BOTH T##2 curand_log_normal2##suffix(State *__state, T __mean, T __deviation) {         \
    T##2 __pair = curand_normal2##suffix(__state);                                                 \
    return make_##T##2(__heddle_log_normal(__pair.x, __mean, __deviation),                         \
                       __heddle_log_normal(__pair.y, __mean, __deviation));                        \
  }
#define __HEDDLE_PSEUDORANDOM(State)                                                               \
  __HEDDLE_NORMAL_PAIRS(State, float, ) __HEDDLE_NORMAL_PAIRS(State, double, _double)
__HEDDLE_PSEUDORANDOM(curandStateXORWOW)
__HEDDLE_PSEUDORANDOM(curandStateMRG32k3a)
__HEDDLE_PSEUDORANDOM(curandStatePhilox4_32_10)
#undef __HEDDLE_PSEUDORANDOM
#undef __HEDDLE_NORMAL_PAIRS

/* Pairs would spoil the even spread of Sobol's points. */
template <class __Word> __HEDDLE_BOTH float curand_normal(__heddle_sobol<__Word> *__state) {
  return (float)__heddle_normal_quantile(__heddle_unit_double(__heddle_random_word(__state)));
}
__HEDDLE_BOTH double curand_normal_double(__heddle_sobol<unsigned> *__state) {
  return __heddle_normal_quantile(curand_uniform_double(__state));
}
/* With 52 bits, nothing is rounded to 1. */
__HEDDLE_BOTH double curand_normal_double(__heddle_sobol<unsigned long long> *__state) {
  return __heddle_normal_quantile(2 * __heddle_unit_double53(curand(__state) >> 12));
}

/* What is the same for all generators */

#define __HEDDLE_DISTRIBUTIONS(State)                                                              \
  __HEDDLE_BOTH float curand_log_normal(State *__state, float __mean, float __deviation) {         \
    return __heddle_log_normal(curand_normal(__state), __mean, __deviation);                       \
  }                                                                                                \
  __HEDDLE_BOTH double curand_log_normal_double(State *__state, double __mean, double __deviation) { \
    return __heddle_log_normal(curand_normal_double(__state), __mean, __deviation);                \
  }                                                                                                \
  __HEDDLE_BOTH unsigned curand_poisson(State *__state, double __mean) {                           \
    return __heddle_poisson_quantile(__heddle_random_word(__state), __mean);                       \
  }                                                                                                \
  __HEDDLE_BOTH unsigned curand_discrete(State *__state, const curandDiscreteDistribution_st *__of) { \
    return curand_poisson(__state, __heddle_discrete_mean(__of));                                                  \
  }
__HEDDLE_DISTRIBUTIONS(curandStateXORWOW)
__HEDDLE_DISTRIBUTIONS(curandStateMRG32k3a)
__HEDDLE_DISTRIBUTIONS(curandStatePhilox4_32_10)
__HEDDLE_DISTRIBUTIONS(__heddle_sobol<unsigned>)
__HEDDLE_DISTRIBUTIONS(__heddle_sobol<unsigned long long>)
#undef __HEDDLE_DISTRIBUTIONS

/* Philox gives four words at once */

__HEDDLE_BOTH float4 curand_uniform4(curandStatePhilox4_32_10 *__state) {
  uint4 __words = curand4(__state);
  return make_float4(__heddle_unit_float(__words.x), __heddle_unit_float(__words.y),
                     __heddle_unit_float(__words.z), __heddle_unit_float(__words.w));
}
__HEDDLE_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10 *__state) {
  uint4 __words = curand4(__state);
  return make_double2(__heddle_unit_double(__words.x, __words.y), __heddle_unit_double(__words.z, __words.w));
}
__HEDDLE_BOTH double4 curand_uniform4_double(curandStatePhilox4_32_10 *__state) {
  double2 __low = curand_uniform2_double(__state), __high = curand_uniform2_double(__state);
  return make_double4(__low.x, __low.y, __high.x, __high.y);
}

#define __HEDDLE_NORMAL_FOURS(T, suffix)                                                           \
  __HEDDLE_BOTH T##4 curand_normal4##suffix(curandStatePhilox4_32_10 *__state) {                   \
    T##4 __u = curand_uniform4##suffix(__state);                                                   \
    T##2 __low = __heddle_box_muller(__u.x, __u.y), __high = __heddle_box_muller(__u.z, __u.w);    \
    return make_##T##4(__low.x, __low.y, __high.x, __high.y);                                      \
  }                                                                                                \
  __HEDDLE_BOTH T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10 *__state, T __mean, T __deviation) { \
    T##4 __four = curand_normal4##suffix(__state);                                                 \
    return make_##T##4(__heddle_log_normal(__four.x, __mean, __deviation),                         \
                       __heddle_log_normal(__four.y, __mean, __deviation),                         \
                       __heddle_log_normal(__four.z, __mean, __deviation),                         \
                       __heddle_log_normal(__four.w, __mean, __deviation));                        \
  }
__HEDDLE_NORMAL_FOURS(float, ) __HEDDLE_NORMAL_FOURS(double, _double)
#undef __HEDDLE_NORMAL_FOURS

__HEDDLE_BOTH uint4 curand_poisson4(curandStatePhilox4_32_10 *__state, double __mean) {
  uint4 __words = curand4(__state);
  return make_uint4(__heddle_poisson_quantile(__words.x, __mean), __heddle_poisson_quantile(__words.y, __mean),
                    __heddle_poisson_quantile(__words.z, __mean), __heddle_poisson_quantile(__words.w, __mean));
}
__HEDDLE_BOTH uint4 curand_discrete4(curandStatePhilox4_32_10 *__state,
                                     const curandDiscreteDistribution_st *__of) {
  return curand_poisson4(__state, __heddle_discrete_mean(__of));
}
